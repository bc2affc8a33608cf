//! The scaled conjugate gradient method (Moller, 1993).

use super::{Objective, Point, Stop, Trainer};
use crate::diag::Result;
use crate::nn::Params;
use crate::numeric::vector::dot;

pub struct ScaledConjugate {
    sigma: f64,
    lambda: f64,
    direction: Vec<f64>,
    /// The second derivative along the direction, while that is unchanged.
    curvature: Option<f64>,
    kept_steps: usize,
    trial: Point,
}

impl ScaledConjugate {
    pub fn new(params: &Params) -> Result<Self> {
        let (sigma, lambda) = (params.number("sigma")?, params.number("lambda")?);
        Ok(Self { sigma, lambda, direction: Vec::new(), curvature: None, kept_steps: 0, trial: Point::default() })
    }
}

impl Trainer for ScaledConjugate {
    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        let Self { direction, trial, lambda, .. } = self;
        if dot(direction, &point.g) == 0.0 {
            *direction = point.g.iter().map(|g| -g).collect();
        }
        let (squared_length, fall) = (dot(direction, direction), -dot(direction, &point.g));
        let curvature = *self.curvature.get_or_insert_with(|| {
            let probe = self.sigma / squared_length.sqrt();
            objective.evaluate_along(point, probe, direction, trial);
            (dot(direction, &trial.g) + fall) / probe
        });
        if curvature + *lambda * squared_length <= 0.0 {
            *lambda = (-2.0 * curvature / squared_length).max(f64::MIN_POSITIVE);
        }
        let delta = curvature + *lambda * squared_length;
        objective.evaluate_along(point, fall / delta, direction, trial);
        // How well the quadratic model foretold the change. An overflow counts as a plain failure.
        let agreement =
            Some(2.0 * delta * (point.f - trial.f) / (fall * fall)).filter(|x| x.is_finite()).unwrap_or(-1.0);
        if agreement >= 0.0 {
            self.kept_steps += 1;
            let restart = self.kept_steps.is_multiple_of(point.x.len());
            let beta = if restart { 0.0 } else { (dot(&trial.g, &trial.g) - dot(&trial.g, &point.g)) / fall };
            direction.iter_mut().zip(&trial.g).for_each(|(d, g)| *d = beta * *d - g);
            std::mem::swap(point, trial);
            self.curvature = None;
        }
        if agreement >= 0.75 {
            *lambda /= 4.0;
        } else if agreement < 0.25 {
            *lambda = (*lambda + delta * (1.0 - agreement) / squared_length).min(1e100);
        }
        Ok(None)
    }
}
