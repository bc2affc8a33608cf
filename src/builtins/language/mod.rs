//! Functions about the running program: its variables, functions, errors and user.

mod workspace;

use crate::interp::Builtin;

pub const FILES: &[&[Builtin]] = &[workspace::BUILTINS];
