//! The one engine that runs a network forwards and backwards, on blocks of samples that stay in cache.
//!
//! Inside the engine a signal is stored row by row, each row holding the `lanes` samples of its block.
//! Loops then run along the samples, however few neurons there are.

mod batch;
mod plan;
mod simulate;
mod tape;
mod trace;

pub(super) use batch::{Batch, Batches, Grouping, Lane};
pub(super) use plan::{Link, Plan};
pub use simulate::Simulation;
pub(super) use tape::Tape;

/// Multiplications in one pass over the data from which threads pay.
pub(super) const PARALLEL_WORK: usize = 1 << 20;
