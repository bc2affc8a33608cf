//! Describing data, distances between samples, and probability distributions.

mod clustering;
mod describe;
mod distances;
mod distributions;
mod estimate;
mod forest;
mod fuzzy;
mod grouping;
mod partial;
mod partition;
mod relate;
mod series;
mod tree;

use crate::interp::Builtin;

pub use describe::{mean, percentile, variance};
pub use forest::Forest;

pub const FILES: &[&[Builtin]] = &[
    clustering::BUILTINS,
    distances::BUILTINS,
    estimate::BUILTINS,
    describe::BUILTINS,
    distributions::BUILTINS,
    forest::BUILTINS,
    fuzzy::BUILTINS,
    grouping::BUILTINS,
    partial::BUILTINS,
    partition::BUILTINS,
    relate::BUILTINS,
    series::BUILTINS,
];
