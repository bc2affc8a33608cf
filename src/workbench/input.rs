//! The prompt's text, with history and completion.

use crate::engine::{self, Vocabulary};
use ratatui_textarea::{CursorMove, TextArea};
use rustyline::history::{FileHistory, History};

pub struct Input {
    pub area: TextArea<'static>,
    history: FileHistory,
    is_private: bool,
    /// How many entries back the text was recalled from, and what had been typed before.
    recalled: Option<(usize, String)>,
}

impl Input {
    pub fn new(is_private: bool) -> Self {
        let history = if is_private { FileHistory::new() } else { engine::load_history() };
        Self { area: TextArea::default(), history, is_private, recalled: None }
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn is_empty(&self) -> bool {
        self.area.is_empty()
    }

    /// The line and the number of characters before the caret.
    pub fn caret(&self) -> (usize, usize) {
        let cursor = self.area.cursor();
        (cursor.0, cursor.1)
    }

    pub fn before_caret(&self) -> String {
        let (row, column) = self.caret();
        self.area.lines()[row].chars().take(column).collect()
    }

    pub fn replace(&mut self, text: &str) {
        self.area = TextArea::default();
        self.paste(text);
    }

    pub fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
        self.area.insert_str(crate::diag::printable(&text));
    }

    /// Empties the prompt, and gives what it held.
    pub fn take(&mut self) -> String {
        let text = self.text();
        self.replace("");
        self.recalled = None;
        text
    }

    pub fn remember(&mut self, text: &str) {
        if self.is_private { drop(self.history.add(text)) } else { engine::remember(&mut self.history, text) }
    }

    /// Moves within the text, or from its first or last line to the next entry that starts as the typed text does.
    pub fn move_vertically(&mut self, up: bool) {
        if self.caret().0 != if up { 0 } else { self.area.lines().len() - 1 } {
            return self.area.move_cursor(if up { CursorMove::Up } else { CursorMove::Down });
        }
        let (back, typed) = self.recalled.take().unwrap_or_else(|| (0, self.text()));
        let entries = self.history.iter().rev().filter(|entry| entry.starts_with(&typed));
        let choices: Vec<String> = [&typed].into_iter().chain(entries).cloned().collect();
        let back = if up { (back + 1).min(choices.len() - 1) } else { back.saturating_sub(1) };
        self.replace(&choices[back]);
        self.recalled = Some((back, typed)).filter(|_| back > 0);
    }

    /// Extends the word before the caret as far as it is certain. Gives the choices if that was not far.
    pub fn complete(&mut self, vocabulary: &Vocabulary) -> Vec<String> {
        let before = self.before_caret();
        let (start, names) = vocabulary.complete(&before);
        let shared =
            rustyline::completion::longest_common_prefix(&names).and_then(|shared| shared.get(before.len() - start..));
        if self.area.insert_str(shared.unwrap_or_default()) || names.len() < 2 { Vec::new() } else { names }
    }
}
