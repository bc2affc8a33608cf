//! The one door for front ends: starts an interpreter, runs code in it, and answers questions about it.

mod capture;
mod check;
mod complete;
mod history;
pub mod inspect;
pub mod watch;

pub use capture::{Captured, Transcript, capture};
pub use check::check;
pub use complete::Vocabulary;
pub use history::{data_file, load_history, remember};

use crate::builtins::LIBRARY;
use crate::diag::{Result, Source};
use crate::error;
use crate::interp::{Host, Interp, STACK_BYTES};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};

/// An interpreter must be made and used on a thread from [`spawn`].
pub fn start(host: impl Host + 'static) -> Interp {
    Interp::new(&LIBRARY, Box::new(host))
}

/// Starts a thread with the stack that an interpreter needs.
pub fn spawn<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    let builder = thread::Builder::new().name("interpreter".into()).stack_size(STACK_BYTES);
    let enlisted = || {
        let _workers = crate::numeric::threads::enlist();
        job()
    };
    builder.spawn(enlisted).expect("the system has room for one more thread")
}

/// Runs a job on such a thread, and waits for it.
pub fn run_on_thread<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> T {
    spawn(job).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs something at the top level. A bug that panics becomes an error, and the variables survive it.
pub fn attempt(interp: &mut Interp, job: impl FnOnce(&mut Interp) -> Result<()>) -> Result<()> {
    interp.interrupt.store(false, Ordering::Relaxed);
    catch_unwind(AssertUnwindSafe(|| job(interp))).unwrap_or_else(|panic| {
        interp.unwind();
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Err(error!("nnlab panicked: {}", cause.unwrap_or("no cause given"))
            .identified(PANIC)
            .with_hint("this is a bug in nnlab, not in the script; the variables are kept"))
    })
}

/// The identifier of the error that stands for a bug in nnlab.
pub const PANIC: &str = "nnlab:panic";

/// Runs typed statements.
pub fn run(interp: &mut Interp, code: &str) -> Result<()> {
    attempt(interp, |interp| {
        interp.run_source(Source::new("input", None, code.replace("\r\n", "\n").replace('\r', "\n")))
    })
}
