//! Making arrays of every class, and asking about them.

mod create;
mod inspect;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[create::BUILTINS, inspect::BUILTINS];
