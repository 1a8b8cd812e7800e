//! The operation cases of the book, run on the library.

use anyhow::Result;
use binade_interp::Engine;
use binade_softfloat::EngineOnly;
use binade_spec::OperationCase;

use super::describe;
use super::notation::{read_answer, read_request, written_answer};
use super::protocol::Request;
use crate::results::Failure;

/// A case as lines of the protocol.
pub struct Stated {
    pub request: String,
    pub reply: String,
}

impl Stated {
    pub fn read(case: &OperationCase) -> Result<Stated> {
        let (call, request) = read_request(&case.request)?;
        Ok(Stated { request, reply: read_answer(&call, &case.answer)? })
    }
}

/// The library's answer to a request in the notation of the book: first in that notation, and then as
/// a reply of the protocol.
///
/// ```
/// let (answer, reply) = binade_conformance::operations::answer("add f16 ties_even 2048 1")?;
/// assert_eq!((&*answer, &*reply), ("2048 inexact", "6800 01"));
/// # anyhow::Ok(())
/// ```
///
/// # Errors
///
/// If the request is malformed, or the library refuses it.
pub fn answer(request: &str) -> Result<(String, String)> {
    let (call, line) = read_request(request)?;
    let request = Request::read(&line)?;
    let (outcome, mut reply) = (request.apply(request.head.env)?, String::new());
    request.head.write_reply(&outcome, &mut reply);
    let flags = outcome.flags & request.head.shown;
    Ok((written_answer(call.target(), outcome.values(), flags), reply))
}

/// How the library fails to give the stated answer of `case` bit for bit, if it does on any of `engines`.
///
/// # Errors
///
/// If the case is not in the notation of the book.
pub fn check(case: &OperationCase, engines: &[Engine]) -> Result<Option<Failure>> {
    let stated = Stated::read(case)?;
    let request = Request::read(&stated.request)?;
    for engine in engines {
        let env = &request.head.env;
        let reply = match engine {
            Engine::Soft => request.reply(EngineOnly(env)),
            Engine::Host => request.reply(env),
        };
        let reply = reply.unwrap_or_else(|error| format!("error {error}"));
        if reply != stated.reply && !(stated.reply == "error" && reply.starts_with("error ")) {
            let mut failure = describe::failure(&stated.request, &stated.reply, &reply);
            failure.details.push(format!("on the {engine} engine"));
            return Ok(Some(failure));
        }
    }
    Ok(None)
}
