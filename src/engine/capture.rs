//! A host with no user, which keeps what is printed.

use crate::diag::Result;
use crate::interp::{Host, Interp};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub output: String,
    pub notes: String,
}

#[derive(Clone, Default)]
pub struct Captured(Rc<RefCell<Transcript>>);

/// A fresh interpreter, and the way to read what it prints.
pub fn capture() -> (Interp, Captured) {
    let captured = Captured::default();
    (super::start(captured.clone()), captured)
}

impl Captured {
    /// What has been printed since the last call.
    pub fn take(&self) -> Transcript {
        self.0.take()
    }
}

impl Host for Captured {
    fn print(&mut self, text: &str) -> Result<()> {
        self.0.borrow_mut().output.push_str(text);
        Ok(())
    }

    fn note(&mut self, text: &str) {
        self.0.borrow_mut().notes.push_str(text);
    }

    fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        self.print(prompt).map(|()| None)
    }

    fn pause(&mut self, _seconds: Option<f64>) -> Result<()> {
        Ok(())
    }
}
