//! Describing data, distances between samples, and probability distributions.

mod describe;
mod distributions;
mod grouping;
mod relate;

use crate::interp::Builtin;

pub use describe::percentile;

pub const FILES: &[&[Builtin]] = &[describe::BUILTINS, distributions::BUILTINS, grouping::BUILTINS, relate::BUILTINS];
