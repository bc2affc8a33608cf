//! Performance functions: how far outputs are from their targets.

use super::named::named;
use super::{Method, Network, Param, Params, Series, Tunable};
use crate::diag::Result;
use crate::numeric::vector;

named! {
    PerformFn "performance function" {
        Mse = "mse", Sse = "sse", Mae = "mae", Sae = "sae", CrossEntropy = "crossentropy", MseReg = "msereg",
    }
}

named! {
    Normalization "normalization" { None = "none", Standard = "standard", Percent = "percent" }
}

impl Tunable for PerformFn {
    fn defaults(self) -> Params {
        match self {
            Self::MseReg => Params::of(&[("ratio", 0.9)]),
            _ => Params::of(&[("regularization", 0.0)]).with("normalization", Param::Text("none".into())),
        }
    }
}

/// A performance function with its parameters read.
#[derive(Clone, Copy)]
pub struct Loss {
    pub function: PerformFn,
    /// The share that the mean square of the weights has in the performance.
    pub regularization: f64,
    normalization: Normalization,
}

impl From<PerformFn> for Loss {
    fn from(function: PerformFn) -> Self {
        Self { function, regularization: 0.0, normalization: Normalization::None }
    }
}

impl Loss {
    /// With no function chosen, `mse`.
    pub fn new(method: &Method<PerformFn>) -> Result<Self> {
        let (function, params) = (method.function.unwrap_or(PerformFn::Mse), &method.params);
        let regularization = match function {
            PerformFn::MseReg => 1.0 - params.number("ratio")?,
            _ => params.number_or("regularization", 0.0)?,
        };
        if !(0.0..=1.0).contains(&regularization) {
            crate::bail!("the regularization of the performance must be between 0 and 1, not {regularization}");
        }
        let normalization = params.get("normalization").map(|_| params.choice("normalization")).transpose()?;
        Ok(Self { function, regularization, normalization: normalization.unwrap_or(Normalization::None) })
    }

    pub fn is_squared(self) -> bool {
        matches!(self.function, PerformFn::Mse | PerformFn::Sse | PerformFn::MseReg)
    }

    /// The factor on the terms of a target row that has this range.
    fn row_weight(self, [low, high]: [f64; 2]) -> f64 {
        let scale = match self.normalization {
            Normalization::None => 1.0,
            Normalization::Standard => 2.0 / (high - low),
            Normalization::Percent => 1.0 / (high - low),
        };
        let usable = scale.is_finite() && scale > 0.0 && self.function != PerformFn::CrossEntropy;
        if usable { scale.powi(1 + i32::from(self.is_squared())) } else { 1.0 }
    }

    /// The part that the sum of `count` terms has in the performance.
    pub fn weigh(self, sum: f64, count: usize) -> f64 {
        let summed = matches!(self.function, PerformFn::Sse | PerformFn::Sae);
        (1.0 - self.regularization) * sum / if summed { 1.0 } else { count as f64 }
    }

    /// The weights' part of the performance.
    pub fn penalty(self, weights: &[f64]) -> f64 {
        if self.regularization == 0.0 {
            return 0.0;
        }
        self.regularization * vector::dot(weights, weights) / weights.len().max(1) as f64
    }

    /// One term, and its derivative with respect to the output. `binary` says that there is a single row.
    #[inline]
    fn term(self, target: f64, output: f64, binary: bool) -> (f64, f64) {
        let excess = output - target;
        match self.function {
            PerformFn::Mae | PerformFn::Sae => (excess.abs(), if excess == 0.0 { 0.0 } else { excess.signum() }),
            PerformFn::CrossEntropy => {
                let (t, y) = (target.clamp(0.0, 1.0), output.clamp(f64::EPSILON, 1.0 - f64::EPSILON));
                let part = |t: f64, y: f64| if t == 0.0 { 0.0 } else { -t * y.ln() };
                if binary {
                    (part(t, y) + part(1.0 - t, 1.0 - y), (y - t) / (y * (1.0 - y)))
                } else {
                    (part(t, y), -t / y)
                }
            }
            _ => (excess * excess, 2.0 * excess),
        }
    }

    /// The sum of the terms. Each output is replaced by the derivative of that sum.
    /// `importance` is a factor for each term, or empty; a term whose factor is 0 is left out even if it is NaN.
    pub fn sum_and_slopes(self, targets: &[f64], outputs: &mut [f64], importance: &[f64], binary: bool) -> f64 {
        if importance.is_empty() && self.is_squared() {
            outputs.iter_mut().zip(targets).for_each(|(y, t)| *y = 2.0 * (*y - t));
            return vector::dot(outputs, outputs) / 4.0;
        }
        let mut sum = 0.0;
        for (index, (output, &target)) in outputs.iter_mut().zip(targets).enumerate() {
            let factor = importance.get(index).copied().unwrap_or(1.0);
            let (term, slope) = if factor == 0.0 { (0.0, 0.0) } else { self.term(target, *output, binary) };
            sum += factor * term;
            *output = factor * slope;
        }
        sum
    }

    /// The performance of errors alone, without the penalty.
    pub fn of_errors(self, errors: &[f64]) -> f64 {
        match self.is_squared().then(|| vector::dot(errors, errors)).filter(|sum| !sum.is_nan()) {
            Some(sum) => self.weigh(sum, errors.len()),
            None => self.measure(errors.iter().map(|&error| (error, 0.0, 1.0)), false),
        }
    }

    /// The performance, without the penalty, over `(target, output, factor)` triples. NaN errors are left out.
    pub fn measure(self, terms: impl Iterator<Item = (f64, f64, f64)>, binary: bool) -> f64 {
        let (sum, count) = terms
            .filter(|(t, y, _)| !(t - y).is_nan())
            .fold((0.0, 0), |(sum, count), (t, y, factor)| (sum + factor * self.term(t, y, binary).0, count + 1));
        self.weigh(sum, count)
    }
}

impl Network {
    /// The weights' part of the performance.
    pub fn penalty(&self, loss: Loss) -> f64 {
        if loss.regularization == 0.0 { 0.0 } else { loss.penalty(&self.weight_vector()) }
    }

    /// The factor on the terms of each output row.
    pub(super) fn row_weights(&self, loss: Loss) -> Vec<f64> {
        self.outputs().flat_map(|(_, port)| &port.range).map(|&range| loss.row_weight(range)).collect()
    }

    /// The performance of outputs. The series all have one shape, which need not be the network's.
    pub fn performance(&self, loss: Loss, targets: &Series, outputs: &Series, error_weights: Option<&Series>) -> f64 {
        let mut row_weights = self.row_weights(loss);
        if row_weights.len() != targets.rows {
            row_weights = targets.ranges().into_iter().map(|range| loss.row_weight(range)).collect();
        }
        let terms = targets.values.iter().zip(&*outputs.values).zip(row_weights.iter().cycle()).enumerate();
        let terms = terms
            .map(|(at, ((&t, &y), factor))| (t, y, factor * error_weights.map_or(1.0, |weights| weights.values[at])));
        loss.measure(terms, targets.rows == 1) + self.penalty(loss)
    }
}
