//! The read-run loop.

use super::editor::Reader;
use super::{Settings, Terminal};
use crate::diag::{Kind, Result};
use crate::engine;
use crate::interp::Interp;

/// Reads statements until the input ends, going on after errors. Gives the exit status:
/// for piped input, 1 if any statement failed.
pub fn prompt(settings: Settings) -> u8 {
    let (mut interp, mut reader) = (Terminal::start(settings), Reader::new(settings.look.color));
    if reader.is_interactive() {
        interp.host.note(concat!(
            "nnlab ",
            env!("CARGO_PKG_VERSION"),
            ". `help` lists the functions; Ctrl-D leaves.\n"
        ));
    }
    let mut has_failed = false;
    while let Some(code) = reader.read(&interp) {
        let outcome = engine::run(&mut interp, &code);
        let was_stopped = outcome.as_ref().is_err_and(|error| error.kind == Kind::Interrupt);
        has_failed |= outcome.is_err() && !reader.is_interactive();
        match report(&mut interp, outcome) {
            Some(status) => return status,
            None if was_stopped && !reader.is_interactive() => break,
            None => {}
        }
    }
    has_failed.into()
}

/// Shows what a statement has left. Gives the exit status if it asked to leave.
pub(super) fn report(interp: &mut Interp, outcome: Result<()>) -> Option<u8> {
    let leaves = outcome.as_ref().is_err_and(|error| matches!(error.kind, Kind::Exit(_)));
    let status = Terminal::finish(interp, outcome);
    leaves.then_some(status)
}
