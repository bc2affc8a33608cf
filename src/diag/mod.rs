//! Sources, spans and errors as data, and the one place that draws them.

mod error;
mod render;
mod source;

pub use error::{Details, Error, Kind, Label, Result, TraceEntry};
pub use render::{closest, printable, render};
pub use source::{Place, Source, Span};
