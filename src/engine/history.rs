//! What is kept for the user between runs, and the history of statements that both prompts share.

use rustyline::history::{FileHistory, History};
use std::path::PathBuf;

/// A file in the user's data folder, or in the folder that `NNLAB_HOME` names. The folder is made if need be.
pub fn data_file(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("NNLAB_HOME").map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("nnlab")))?;
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join(name))
}

pub fn load_history() -> FileHistory {
    let mut history = FileHistory::new();
    let _ = history.set_max_len(1000);
    let _ = data_file("history").map(|file| history.load(&file));
    history
}

/// Adds a statement, and saves at once so that a crash loses nothing. History is not worth an error.
pub fn remember(history: &mut FileHistory, statement: &str) {
    if !statement.trim().is_empty() && history.add(statement).is_ok() {
        let _ = data_file("history").map(|file| history.append(&file));
    }
}
