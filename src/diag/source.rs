//! Script text, and positions in it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// A range of bytes in a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The text of a file or of a typed statement. Lines end in `\n`.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// What an error message calls it.
    pub name: String,
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), path, text: text.into() })
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The line, counted from 1, that holds a byte offset.
    pub fn line_at(&self, offset: u32) -> usize {
        1 + self.text.bytes().take(offset as usize).filter(|&byte| byte == b'\n').count()
    }
}

/// A span together with the source it belongs to.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: source.clone(), span }
    }

    pub fn line(&self) -> usize {
        self.source.line_at(self.span.start)
    }

    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }
}
