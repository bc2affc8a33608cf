//! All contact with the user goes through these two traits.

use super::Interp;
use crate::diag::{Error, Place, Result};
use crate::figure::Figures;
use crate::nn::{Flow, Progress};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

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

    /// Called at every epoch, so it must be quick.
    fn training(&mut self, _progress: &Progress) -> Flow {
        Flow::Continue
    }

    /// `clc`.
    fn clear_screen(&mut self) {}

    /// The script wants its figures shown. Unless `is_final`, more frames may follow at once.
    fn draw(&mut self, _figures: &mut Figures, _is_final: bool) -> Result<()> {
        Ok(())
    }
}

/// Watches a run from inside, with access to its variables.
pub trait Monitor {
    /// Called at every epoch, every few hundred passes of any loops, and with `is_waiting` before a wait for the user.
    fn poll(&self, interp: &mut Interp, is_waiting: bool);

    /// Called after the first and the last pass of a frame's outermost loop. Returns the pass after which to call again.
    fn looped(&self, interp: &mut Interp, pass: f64, is_last: bool) -> f64;

    /// Called before each statement of a stepped run.
    fn statement(&self, interp: &mut Interp, place: Place) -> Result<()>;

    /// Called in a stepped run when an error that nothing will catch happens, while its frame still stands.
    fn failed(&self, interp: &mut Interp, error: &Error);
}

/// Waits, for a host's `pause`, until the time is up or the flag is raised.
pub fn sleep(seconds: f64, interrupt: &AtomicBool) -> Result<()> {
    let start = Instant::now();
    while !interrupt.load(Ordering::Relaxed) {
        let left = seconds - start.elapsed().as_secs_f64();
        if left.is_nan() || left <= 0.0 {
            return Ok(());
        }
        std::thread::sleep(Duration::from_secs_f64(left.min(0.02)));
    }
    Err(Error::interrupt())
}
