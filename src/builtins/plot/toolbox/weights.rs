//! Pictures of a network itself: its layers and its weights.

use super::super::context::Plot;
use crate::builtins;
use crate::diag::Result;
use crate::value::Value;

builtins! {}

pub fn view(plot: &mut Plot) -> Result<Value> {
    Err(plot.expected(0, "a direction of view"))
}
