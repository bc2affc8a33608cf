//! Reading whole statements: through rustyline on a terminal, and line by line from a pipe.

use super::terminal::read_line;
use crate::diag::printable;
use crate::engine::{self, Vocabulary};
use crate::interp::Interp;
use crate::syntax::{self, TokenKind};
use crossterm::style::Stylize;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Editor};
use std::borrow::Cow;
use std::io::IsTerminal;

#[derive(Default)]
struct Assistant {
    vocabulary: Vocabulary,
    color: bool,
}

impl rustyline::Helper for Assistant {}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.vocabulary.complete(&line[..cursor]))
    }
}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if syntax::is_complete(context.input()) {
            ValidationResult::Valid(None)
        } else {
            ValidationResult::Incomplete
        })
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _cursor: usize) -> Cow<'l, str> {
        let (mut colored, mut done) = (String::new(), 0);
        for (span, kind) in syntax::highlight(line).into_iter().filter(|_| self.color) {
            let word = &line[span.range()];
            let styled = match kind {
                TokenKind::Keyword => word.blue().bold(),
                TokenKind::Number => word.dark_cyan(),
                TokenKind::Text => word.dark_magenta(),
                TokenKind::Comment => word.dark_green(),
            };
            colored += &format!("{}{styled}", &line[done..span.range().start]);
            done = span.range().end;
        }
        (colored + &line[done..]).into()
    }

    fn highlight_char(&self, _line: &str, _cursor: usize, kind: CmdKind) -> bool {
        self.color && kind != CmdKind::MoveCursor
    }
}

pub struct Reader(Option<Editor<Assistant, FileHistory>>);

impl Reader {
    pub fn new(color: bool) -> Self {
        let config = Config::builder().completion_type(CompletionType::List).build();
        let editor = std::io::stdin().is_terminal().then(|| Editor::with_history(config, engine::load_history()).ok());
        let mut editor = editor.flatten();
        editor.iter_mut().for_each(|editor| editor.set_helper(Some(Assistant { color, ..Assistant::default() })));
        Self(editor)
    }

    pub fn is_interactive(&self) -> bool {
        self.0.is_some()
    }

    /// The next statement, or `None` when the input has ended.
    pub fn read(&mut self, interp: &Interp) -> Option<String> {
        let Some(editor) = &mut self.0 else { return read_piped() };
        if let Some(assistant) = editor.helper_mut() {
            assistant.vocabulary = Vocabulary::of(interp);
        }
        loop {
            match editor.readline(">> ") {
                Ok(text) => {
                    engine::remember(editor.history_mut(), &printable(&text));
                    return Some(text);
                }
                Err(ReadlineError::Interrupted) => {}
                Err(_) => return None,
            }
        }
    }
}

fn read_piped() -> Option<String> {
    let mut text = read_line()?;
    let mut is_open = !syntax::is_complete(&text);
    while is_open && let Some(line) = read_line() {
        // Parsing again after every line would be quadratic, and only such a line can close anything.
        let may_close = text.rsplit('\n').next().is_some_and(|last| last.contains("..."))
            || line.contains("end")
            || line.contains([']', '}']);
        text.extend(["\n", &line]);
        is_open = !may_close || !syntax::is_complete(&text);
    }
    Some(text)
}
