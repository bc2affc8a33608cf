//! Mathematics: element by element, along a dimension, and on whole matrices.

mod calculus;
mod elementary;
mod fitting;
mod geometry;
mod interpolate;
mod linear;
mod ode;
mod pairwise;
mod polynomial;
mod reduce;
mod signal;
mod special;

pub use linear::{value_of, vector_norm};
pub use reduce::Reduction;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[
    calculus::BUILTINS,
    elementary::BUILTINS,
    fitting::BUILTINS,
    geometry::BUILTINS,
    interpolate::BUILTINS,
    linear::BUILTINS,
    ode::BUILTINS,
    pairwise::BUILTINS,
    polynomial::BUILTINS,
    reduce::BUILTINS,
    signal::BUILTINS,
    special::BUILTINS,
];
