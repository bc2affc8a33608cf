//! The error that every layer returns.

use super::{Place, Span};
use std::fmt;
use std::ops::{Deref, DerefMut};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Boxed, so that a `Result` costs no more than its value on the common path.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A failure while running, which `try` can catch.
    #[default]
    Runtime,
    Syntax,
    /// A syntax error that further lines could mend, such as an open `for`.
    Incomplete,
    /// Ctrl-C, or a closed output. `try` does not catch it.
    Interrupt,
    /// `exit` or `quit`, with the status. `try` does not catch it.
    Exit(u8),
}

#[derive(Clone, Debug, Default)]
pub struct Details {
    pub kind: Kind,
    /// MATLAB's message identifier, such as `MATLAB:UndefinedFunction`, or empty.
    pub identifier: String,
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<Place>,
    /// Remarks on other spans in the source of `place`.
    pub labels: Vec<Label>,
    /// The calls that led to `place`, innermost first.
    pub trace: Vec<TraceEntry>,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct TraceEntry {
    /// The function or script that made the call.
    pub caller: String,
    pub place: Place,
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub fn interrupt() -> Self {
        Self::new("stopped by the user").of_kind(Kind::Interrupt)
    }

    pub fn of_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    pub fn identified(mut self, identifier: impl Into<String>) -> Self {
        self.identifier = identifier.into();
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Sets the place, unless a more exact one is known already.
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }

    pub fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn is_catchable(&self) -> bool {
        !matches!(self.kind, Kind::Interrupt | Kind::Exit(_))
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] with a formatted message.
#[macro_export]
macro_rules! error {
    ($($format:tt)*) => { $crate::diag::Error::new(format!($($format)*)) };
}

/// Returns an [`Error`] with a formatted message.
#[macro_export]
macro_rules! bail {
    ($($format:tt)*) => { return Err($crate::error!($($format)*)) };
}
