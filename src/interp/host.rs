//! All contact with the user goes through these two traits.

use super::Interp;
use crate::diag::{Error, Place, Result};
use crate::figure::Figures;

/// The terminal, the workbench and the tests are each a host.
pub trait Host {
    /// Standard output. Fails if its reader has gone.
    fn print(&mut self, text: &str) -> Result<()>;

    /// Standard error: warnings and advice.
    fn note(&mut self, text: &str);

    /// One typed line, or `None` if input is closed.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>>;

    /// Waits for some seconds, or for a key.
    fn pause(&mut self, seconds: Option<f64>) -> Result<()>;

    /// `clc`.
    fn clear_screen(&mut self) {}

    /// The script wants its figures shown now.
    fn draw(&mut self, _figures: &mut Figures) -> Result<()> {
        Ok(())
    }
}

/// Watches a run from inside, with access to its variables.
pub trait Monitor {
    /// Called at the end of a loop's pass. Returns how many passes to leave before the next call.
    fn looped(&self, interp: &mut Interp) -> Result<u32>;

    /// Called before each statement of a stepped run.
    fn statement(&self, interp: &mut Interp, place: Place) -> Result<()>;

    /// Called in a stepped run when an error that nothing will catch happens, while its frame still stands.
    fn failed(&self, interp: &mut Interp, error: &Error);
}
