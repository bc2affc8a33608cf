//! The workbench: panes around a prompt.
//!
//! A key becomes a command, a command changes the [`App`], and drawing only reads it. The interpreter runs on
//! its own thread behind a `Link`, so the screen answers whatever a script is doing.

mod app;
mod command;
mod draw;
mod input;
mod keys;
mod layout;
mod link;
mod mouse;
mod panes;
mod screen;
mod scrollback;
mod touch;
mod worker;

pub use app::App;
pub use screen::run;

use crate::course::{Lang, Lesson};
use crate::figure::Look;
use std::path::PathBuf;

/// What the workbench shows first.
pub enum Opening {
    Prompt,
    Script(PathBuf),
    Course,
    Lesson(Box<Lesson>),
}

#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub look: Look,
    pub lang: Lang,
    pub no_pause: bool,
    /// Keeps history and progress out of the user's data folder, for tests.
    pub is_private: bool,
}
