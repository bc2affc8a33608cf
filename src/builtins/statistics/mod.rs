//! Describing data, distances between samples, and probability distributions.

mod describe;
mod distributions;
mod fuzzy;
mod grouping;
mod partition;
mod relate;
mod series;

use crate::interp::Builtin;

pub use describe::percentile;

pub const FILES: &[&[Builtin]] = &[
    describe::BUILTINS,
    distributions::BUILTINS,
    fuzzy::BUILTINS,
    grouping::BUILTINS,
    partition::BUILTINS,
    relate::BUILTINS,
    series::BUILTINS,
];
