//! What the module exports and imports. The worker calls `reserve`, writes a request there, and
//! calls `respond`, which calls `send` with each message.
#![expect(unsafe_code, reason = "symbols are named, and some are imported")]

use std::cell::RefCell;
use std::panic;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::Playground;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static PLAYGROUND: RefCell<Playground> = RefCell::default();
}

// SAFETY: the worker's functions have these signatures, and write only where `reserve` says.
#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    safe fn send(start: *const u8, length: usize);
    /// Delivers the long table as the worker delivers a request.
    #[link_name = "loadTable"]
    safe fn load_table();
}

fn send_json(message: Value) {
    let text = message.to_string();
    send(text.as_ptr(), text.len());
}

/// Makes room for a request of `length` bytes.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        *request = vec![0; length];
        request.as_mut_ptr()
    })
}

/// Answers the request.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn respond() {
    panic::set_hook(Box::new(|panic| send_json(json!({ "crash": panic.to_string() }))));
    PLAYGROUND.with_borrow_mut(|playground| playground.respond(&REQUEST.take(), &send_json));
}

/// The table that the library leaves out under `--cfg binade_supplied_table`.
// SAFETY: the library declares it with this signature.
#[unsafe(no_mangle)]
fn binade_inverse_two_pi() -> &'static [u8] {
    static TABLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        load_table();
        REQUEST.take()
    });
    &TABLE
}
