//! Arithmetic on arrays: element by element, and along a dimension.

mod elementary;
mod reduce;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[elementary::BUILTINS, reduce::BUILTINS];
