//! The plain terminal: script output, the prompt, and lessons at the prompt.

mod editor;
mod lesson;
mod output;
mod progress;
mod prompt;
mod terminal;

pub use lesson::learn;
pub use prompt::prompt;
pub use terminal::{Settings, Terminal};
