//! Function handles.

use super::{Element, Text, Value};
use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Debug)]
pub struct Handle {
    /// As `func2str` gives it: `sin`, or `@(x)x+a`.
    pub text: Text,
    /// The variables that an anonymous function took from where it was made.
    pub captured: Vec<(Text, Value)>,
    /// What the interpreter runs. A handle read from a file has only its text until it is first called.
    pub target: OnceCell<Rc<dyn Any>>,
}

impl Handle {
    pub fn new(text: impl Into<Text>, captured: Vec<(Text, Value)>) -> Self {
        Self { text: text.into(), captured, target: OnceCell::new() }
    }

    pub fn is_anonymous(&self) -> bool {
        self.text.starts_with('@')
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        Value::release(&mut self.captured.drain(..).map(|(_, value)| value).collect());
    }
}
