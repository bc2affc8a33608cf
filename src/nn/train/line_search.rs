//! Searches along a line for a lower performance.

use super::interval::Interval;
use super::{Objective, Point, SearchFn};
use crate::diag::Result;
use crate::nn::Params;
use crate::numeric::vector::{dot, norm};

/// The most points that one search tries.
pub const TRIALS: usize = 40;

pub struct LineSearch {
    function: SearchFn,
    /// The fraction of the decrease foretold by the first slope that a step must achieve.
    alpha: f64,
    /// The fraction to which the slope must have flattened.
    beta: f64,
    first_length: f64,
    /// The length to which an interval is narrowed.
    tolerance: f64,
    shrink: [f64; 2],
    longest: f64,
    /// The decrease that the last search achieved.
    decrease: Option<f64>,
    trial: Point,
}

/// A step along the line, with the performance and the slope there.
#[derive(Clone, Copy)]
pub struct Sample {
    pub step: f64,
    pub f: f64,
    pub slope: f64,
}

impl LineSearch {
    pub fn new(params: &Params) -> Result<Self> {
        // Releases before R2010b spell it `scal_tol`.
        let parts = params.number_or("scal_tol", params.number("scale_tol")?)?;
        Ok(Self {
            function: params.choice("searchFcn")?,
            alpha: params.number("alpha")?,
            beta: params.number("beta")?,
            first_length: params.number("delta")?,
            tolerance: params.number("delta")? / parts,
            shrink: [params.number("low_lim")?, params.number("up_lim")?],
            longest: params.number("maxstep")?,
            decrease: None,
            trial: Point::default(),
        })
    }

    /// Sets `to` to a point that is lower than `from`, and tells whether one was found.
    pub fn search(&mut self, objective: &mut Objective, from: &Point, direction: &[f64], to: &mut Point) -> bool {
        let start = Sample { step: 0.0, f: from.f, slope: dot(&from.g, direction) };
        if start.slope >= 0.0 || start.slope.is_nan() {
            return false;
        }
        let (length, alpha, mut trial) = (norm(direction), self.alpha, std::mem::take(&mut self.trial));
        let mut lowest = from.f;
        // Gives the sample, and whether it is both low enough and the lowest so far.
        let mut visit = |step: f64| {
            objective.evaluate_along(from, step, direction, &mut trial);
            let sample = Sample { step, f: trial.f, slope: dot(&trial.g, direction) };
            let better = sample.f < lowest && sample.f <= start.f + alpha * step * start.slope;
            if better {
                lowest = sample.f;
                std::mem::swap(to, &mut trial);
            }
            (sample, better)
        };
        match self.function {
            SearchFn::Backtracking => self.backtrack(start, length, &mut visit),
            SearchFn::Charalambous => self.bracket(start, length, &mut visit),
            function => {
                let [first, farthest, tolerance] =
                    [self.first_length, self.longest, self.tolerance].map(|distance| distance / length);
                let mut sample = |step| visit(step).0;
                match (Interval::locate(start, first, farthest, &mut sample), function) {
                    (None, _) => {}
                    (Some(interval), SearchFn::Golden) => interval.golden(tolerance, &mut sample),
                    (Some(interval), SearchFn::Brent) => interval.brent(tolerance, &mut sample),
                    (Some(interval), _) => interval.hybrid(tolerance, &mut sample),
                }
            }
        }
        self.trial = trial;
        self.decrease = Some(from.f - lowest).filter(|&decrease| decrease > 0.0);
        self.decrease.is_some()
    }

    /// Dennis and Schnabel (1983): shortens a full step until it is low enough.
    fn backtrack(&self, start: Sample, length: f64, visit: &mut impl FnMut(f64) -> (Sample, bool)) {
        let mut step = (self.longest / length).min(1.0);
        for _ in 0..TRIALS {
            let (sample, better) = visit(step);
            if better {
                return;
            }
            step = cubic_minimum(start, sample).max(self.shrink[0] * step).min(self.shrink[1] * step);
        }
    }

    /// Charalambous (1992): widens until a minimum is enclosed, then narrows by cubics until the line is nearly flat.
    fn bracket(&self, start: Sample, length: f64, visit: &mut impl FnMut(f64) -> (Sample, bool)) {
        let farthest = self.longest / length;
        let mut step =
            self.decrease.map_or(self.first_length / length, |decrease| -2.0 * decrease / start.slope).min(farthest);
        let (mut low, mut beyond) = (start, None::<Sample>);
        for _ in 0..TRIALS {
            let (sample, better) = visit(step);
            if better && (sample.slope.abs() <= self.beta * -start.slope || (step >= farthest && sample.slope < 0.0)) {
                return;
            }
            let before = low;
            if better {
                beyond = if sample.slope * (step - low.step) >= 0.0 { Some(low) } else { beyond };
                low = sample;
            } else {
                beyond = Some(sample);
            }
            step = match beyond {
                Some(other) => {
                    let (from, to) = (low.step.min(other.step), low.step.max(other.step));
                    if to - from <= 1e-9 * to {
                        return;
                    }
                    cubic_minimum(low, other).max(from + 0.05 * (to - from)).min(to - 0.05 * (to - from))
                }
                None => {
                    let ahead = Some(cubic_minimum(before, low)).filter(|&ahead| ahead > step).unwrap_or(f64::INFINITY);
                    ahead.max(1.2 * step).min(8.0 * step).min(farthest)
                }
            };
        }
    }
}

/// The minimum of the cubic through two samples; NaN if it has none.
pub fn cubic_minimum(a: Sample, b: Sample) -> f64 {
    let bend = a.slope + b.slope - 3.0 * (a.f - b.f) / (a.step - b.step);
    let root = (bend * bend - a.slope * b.slope).sqrt().copysign(b.step - a.step);
    b.step - (b.step - a.step) * (b.slope + root - bend) / (b.slope - a.slope + 2.0 * root)
}
