//! Watching a script learn: which network and samples to show, and a bounded record of how they changed.

mod recorder;
mod subject;

pub use recorder::{Moment, Recorder, Recording};
pub use subject::{Owner, Samples, Subject};
