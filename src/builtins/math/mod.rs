//! Mathematics: element by element, along a dimension, and on whole matrices.

mod elementary;
mod linear;
mod pairwise;
mod reduce;
mod special;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] =
    &[elementary::BUILTINS, linear::BUILTINS, pairwise::BUILTINS, reduce::BUILTINS, special::BUILTINS];
