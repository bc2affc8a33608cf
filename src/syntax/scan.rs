//! A forgiving tokeniser for text that may not parse. Colouring, paste repair and error wording share it.
//! It reads a pasted look-alike as the character that was meant.

use super::repair::meant;
use super::{KEYWORDS, is_letter};
use crate::diag::Span;

/// What `highlight` colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    Number,
    Text,
    Comment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Keyword,
    Name,
    Number,
    Text {
        closed: bool,
    },
    Comment,
    /// A `%{` with no `%}`, and all that follows it.
    OpenComment,
    /// `...` and the rest of its line, with the line end.
    Continuation,
    Blank,
    LineEnd,
    Symbol(char),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub class: Class,
    pub span: Span,
}

/// The coloured stretches of a line, which need not be finished.
pub fn highlight(line: &str) -> Vec<(Span, TokenKind)> {
    let kind = |class| match class {
        Class::Keyword => Some(TokenKind::Keyword),
        Class::Number => Some(TokenKind::Number),
        Class::Text { .. } => Some(TokenKind::Text),
        Class::Comment | Class::OpenComment | Class::Continuation => Some(TokenKind::Comment),
        _ => None,
    };
    Scanner::new(line, 0).filter_map(|token| Some((token.span, kind(token.class)?))).collect()
}

/// Whether the text stops after `...` or inside a block comment.
pub(super) fn ends_open(text: &str) -> bool {
    Scanner::new(text, 0).last().is_some_and(|token| matches!(token.class, Class::Continuation | Class::OpenComment))
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    at: usize,
    brackets: usize,
    /// A quote here is a transpose.
    after_value: bool,
    at_line_start: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, brackets: 0, after_value: false, at_line_start: true }
    }

    /// The class and the length in bytes of the token that starts `rest`, whose first character is `first`.
    fn classify(&self, rest: &str, first: char) -> (Class, usize) {
        let line = || rest.find('\n').unwrap_or(rest.len());
        match meant(first) {
            Some('\n') => (Class::LineEnd, first.len_utf8()),
            None | Some(' ' | '\t') => (Class::Blank, first.len_utf8()),
            Some('%' | '#') if self.at_line_start && is_fence(&rest[..line()], '{') => block_comment(rest),
            Some('%' | '#') => (Class::Comment, line()),
            Some('.') if rest.starts_with("...") => (Class::Continuation, rest.len().min(line() + 1)),
            Some('\'') if self.after_value => (Class::Symbol('\''), first.len_utf8()),
            Some(quote @ ('\'' | '"')) => quoted(rest, first, quote),
            _ if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                (Class::Number, number_length(rest))
            }
            _ if first.is_ascii_alphabetic() => {
                let word = &rest[..rest.find(|c| !is_letter(c)).unwrap_or(rest.len())];
                let is_value = self.text[..self.at].ends_with('.') || (word == "end" && self.brackets > 0);
                (if KEYWORDS.contains(&word) && !is_value { Class::Keyword } else { Class::Name }, word.len())
            }
            Some(symbol) => (Class::Symbol(symbol), first.len_utf8()),
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let rest = &self.text[self.at..];
        let first = rest.chars().next()?;
        let (class, length) = self.classify(rest, first);
        let span = Span::new(self.at, self.at + length);
        self.at += length;
        match class {
            Class::Symbol('(' | '[' | '{') => self.brackets += 1,
            Class::Symbol(')' | ']' | '}') => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
        self.at_line_start = match class {
            Class::LineEnd | Class::Continuation => true,
            Class::Blank => self.at_line_start,
            _ => false,
        };
        if meant(first).is_some() {
            self.after_value = matches!(
                class,
                Class::Name | Class::Number | Class::Text { .. } | Class::Symbol(')' | ']' | '}' | '\'' | '.')
            );
        }
        Some(Token { class, span })
    }
}

fn is_fence(line: &str, bracket: char) -> bool {
    line.trim().strip_prefix(['%', '#']).and_then(|rest| rest.strip_prefix(bracket)) == Some("")
}

fn block_comment(rest: &str) -> (Class, usize) {
    let (mut depth, mut length) = (0, 0);
    for line in rest.split_inclusive('\n') {
        depth += i64::from(is_fence(line, '{')) - i64::from(is_fence(line, '}'));
        if depth == 0 {
            return (Class::Comment, length + line.trim_end_matches('\n').len());
        }
        length += line.len();
    }
    (Class::OpenComment, length)
}

fn number_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    if let [b'0', b'x' | b'X' | b'b' | b'B', b'0'..=b'9' | b'a'..=b'f' | b'A'..=b'F', ..] = bytes {
        return bytes.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    }
    let digits = |from: usize| from + bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = digits(0);
    if matches!(bytes[end..], [b'.', ..]) && !matches!(bytes[end + 1..], [b'*' | b'/' | b'\\' | b'^' | b'.', ..]) {
        end = digits(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits(end + 2),
        _ => {}
    }
    end + usize::from(matches!(bytes[end..], [b'i' | b'j', ..]))
}

/// Text that opens and closes with plain quotes is valid as it stands, so curly quotes inside it are content.
fn quoted(rest: &str, opening: char, quote: char) -> (Class, usize) {
    let mut first_curly = None;
    let mut characters = rest.char_indices().skip(1).peekable();
    let mut line_end = rest.len();
    while let Some((at, c)) = characters.next() {
        if c == '\n' {
            line_end = at;
            break;
        }
        if meant(c) != Some(quote) {
            continue;
        }
        let next = characters.peek().map(|&(_, next)| next);
        let end = at + c.len_utf8();
        let before_word = next.is_some_and(is_letter);
        if next == Some(c) && (c == quote || opening != quote) {
            characters.next();
        } else if c == quote {
            return (Class::Text { closed: true }, first_curly.filter(|_| before_word).unwrap_or(end));
        } else if opening == quote {
            first_curly = first_curly.or(Some(end).filter(|_| !before_word));
        } else if !before_word {
            return (Class::Text { closed: true }, end);
        }
    }
    (Class::Text { closed: first_curly.is_some() }, first_curly.unwrap_or(line_end))
}
