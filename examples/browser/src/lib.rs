//! plyward in the browser. A request is a JSON object of a form's fields, and the answer is JSON too.
//!
//! To put your own game on the web, copy this folder, keep this file, `form.rs`, `site/engine.js` and
//! `site/worker.js`, and write your game's like of `connect4.rs` and `site/connect4.js`.

mod connect4;
mod experiment;
mod form;
mod orders;
mod search;
mod trace;

use std::cell::RefCell;

use form::{Fault, Form};
use serde_json::{Value, json};

thread_local! {
    /// The bytes of a request, and then those of its answer. JavaScript reaches them by their address.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

fn answer(form: &Form) -> Result<Value, Fault> {
    match form.text("task") {
        "generate" => trace::generate(form),
        "trace" => trace::trace(form),
        "orders" => orders::compare(form),
        "experiment" => experiment::run(form),
        "board" => connect4::board(form),
        "reply" => connect4::reply(form),
        other => Err(Fault::new("task", format!("there is no task {other:?}"))),
    }
}

/// Makes room for a request of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn prepare(length: usize) {
    MESSAGE.set(vec![0; length]);
}

/// Where the request goes, and after `run` where the answer is.
#[unsafe(no_mangle)]
extern "C" fn address() -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

/// Replaces the request with its answer, and returns the length of that.
#[unsafe(no_mangle)]
extern "C" fn run() -> usize {
    let form = Form(serde_json::from_slice(&MESSAGE.take()).unwrap_or_default());
    let fault =
        |Fault { field, message }| json!({ "fault": { "field": field, "message": message } });
    MESSAGE.set(answer(&form).unwrap_or_else(fault).to_string().into_bytes());
    MESSAGE.with_borrow(Vec::len)
}
