//! Networks whose weights are worked out directly, with no training.

mod growth;
mod hopfield;
mod linear;
mod radial;

pub use growth::{Growth, grow_radial};
pub use hopfield::hopfield;
pub use linear::{least_squares, linear, stable_rate};
pub use radial::{exact_radial, probabilistic, regression_radial};

use super::{Data, Series};
use crate::diag::Result;

/// Checks the data of a design, in which NaN has no meaning, and gives the targets.
fn checked<'a>(data: &'a Data) -> Result<&'a Series<'a>> {
    data.check_for_learning()?;
    data.refuse(f64::is_nan, "NaN")?;
    let complete = |targets: &&Series| targets.rows > 0 && data.inputs.rows > 0;
    data.targets.as_ref().filter(complete).ok_or_else(|| crate::error!("the inputs and targets cannot be empty"))
}
