//! tree-sitter's query engine, bound directly. The crate's own `Query` links a regular-expression
//! engine for `#match?`, which our queries do not use and which would fill the playground's module.

#![expect(unsafe_code, reason = "the binding to the query engine")]

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::NonNull;

use tree_sitter::{Language, Node, ffi};

/// A compiled query. It is never changed or freed, so what it lends lasts for ever.
pub struct Query(NonNull<ffi::TSQuery>);

// SAFETY: the engine only reads a query. All the state of a search is in its cursor.
unsafe impl Send for Query {}
// SAFETY: as for `Send`.
unsafe impl Sync for Query {}

/// A node that a pattern has captured.
pub struct Capture {
    pub name: &'static str,
    pub pattern: u16,
    pub range: Range<usize>,
}

/// # Safety
///
/// Unless `length` is 0, `start` must point to that many values, which outlive the slice.
unsafe fn slice<'a, T>(start: *const T, length: u32) -> &'a [T] {
    // SAFETY: the caller's promise.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length as usize) } }
}

type Lookup = unsafe extern "C" fn(*const ffi::TSQuery, u32, *mut u32) -> *const c_char;

impl Query {
    /// `None` if `source` is not a query for the language.
    pub fn new(language: Language, source: &str) -> Option<Query> {
        let (mut offset, mut error, length) = (0, ffi::TSQueryErrorNone, source.len() as u32);
        // SAFETY: the language is valid, and the source has this length and is only read in the call.
        let query = unsafe {
            ffi::ts_query_new(
                language.into_raw(),
                source.as_ptr().cast(),
                length,
                &mut offset,
                &mut error,
            )
        };
        NonNull::new(query).map(Query)
    }

    /// # Safety
    ///
    /// The engine must have given `id` for the table that `lookup` reads.
    unsafe fn text(&self, lookup: Lookup, id: u32) -> &'static str {
        let mut length = 0;
        // SAFETY: the id is in the table, and the engine gives the start and length of its own bytes.
        let bytes = unsafe { slice(lookup(self.0.as_ptr(), id, &mut length).cast(), length) };
        str::from_utf8(bytes).unwrap_or_default()
    }

    /// The words of a pattern's predicate, which the engine leaves to its caller: `any-of?` or `eq?`,
    /// and then the texts that the capture may have.
    ///
    /// # Safety
    ///
    /// The engine must have given `pattern`.
    unsafe fn predicate(&self, pattern: u16) -> Vec<&'static str> {
        let (query, mut count) = (self.0.as_ptr(), 0);
        // SAFETY: the pattern exists, and the engine gives the start and number of its own steps.
        let steps = unsafe {
            slice(ffi::ts_query_predicates_for_pattern(query, pattern.into(), &mut count), count)
        };
        let strings = steps.iter().filter(|step| step.type_ == ffi::TSQueryPredicateStepTypeString);
        // SAFETY: a step of that type holds the id of a string.
        strings
            .map(|step| unsafe { self.text(ffi::ts_query_string_value_for_id, step.value_id) })
            .collect()
    }

    /// Every capture under `root`, which is the tree of `source`.
    pub fn captures(&self, root: Node, source: &str) -> Vec<Capture> {
        let mut found = Vec::new();
        // SAFETY: `root` keeps its tree alive, and the cursor is used only here. A call that gives `true`
        // fills in the match, with ids of this query and with captures that last until the next call.
        unsafe {
            let (cursor, mut matched) = (ffi::ts_query_cursor_new(), MaybeUninit::uninit());
            ffi::ts_query_cursor_exec(cursor, self.0.as_ptr(), root.into_raw());
            while ffi::ts_query_cursor_next_match(cursor, matched.as_mut_ptr()) {
                let ffi::TSQueryMatch { pattern_index: pattern, capture_count, captures, .. } =
                    matched.assume_init_read();
                let predicate = self.predicate(pattern);
                for capture in slice(captures, capture_count.into()) {
                    let range = Node::from_raw(capture.node).byte_range();
                    if predicate.is_empty() || predicate[1..].contains(&&source[range.clone()]) {
                        let name = self.text(ffi::ts_query_capture_name_for_id, capture.index);
                        found.push(Capture { name, pattern, range });
                    }
                }
            }
            ffi::ts_query_cursor_delete(cursor);
        }
        found
    }
}
