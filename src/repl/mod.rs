//! The plain terminal: script output, and the prompt.

mod output;
mod terminal;

pub use terminal::{Settings, Terminal};
