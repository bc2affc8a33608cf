//! Gradient descent with momentum and an adaptive rate, and resilient backpropagation.

use super::{Objective, Point, Record, Stop, TrainFn, Trainer};
use crate::diag::Result;
use crate::nn::Params;

/// Hagan, Demuth and Beale, *Neural Network Design*, chapter 12.
pub struct Descent {
    rate: f64,
    momentum: f64,
    adaption: Option<Adaption>,
    /// The last step, or empty if the next is to be a plain one.
    step: Vec<f64>,
    trial: Point,
}

struct Adaption {
    increase: f64,
    decrease: f64,
    tolerated_rise: f64,
}

impl Descent {
    pub fn new(function: TrainFn, params: &Params) -> Result<Self> {
        let momentum = if matches!(function, TrainFn::Gdm | TrainFn::Gdx) { params.number("mc")? } else { 0.0 };
        let adaption = match function {
            TrainFn::Gda | TrainFn::Gdx => Some(Adaption {
                increase: params.number("lr_inc")?,
                decrease: params.number("lr_dec")?,
                tolerated_rise: params.number("max_perf_inc")?,
            }),
            _ => None,
        };
        Ok(Self { rate: params.number("lr")?, momentum, adaption, step: Vec::new(), trial: Point::default() })
    }
}

impl Trainer for Descent {
    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        let Self { rate, momentum, .. } = *self;
        if self.step.is_empty() {
            self.step.extend(point.g.iter().map(|g| -rate * g));
        } else {
            self.step.iter_mut().zip(&point.g).for_each(|(dx, g)| *dx = momentum * *dx - (1.0 - momentum) * rate * g);
        }
        objective.evaluate_along(point, 1.0, &self.step, &mut self.trial);
        if let Some(adaption) = &self.adaption {
            if self.trial.f > point.f * adaption.tolerated_rise || self.trial.f.is_nan() {
                self.rate *= adaption.decrease;
                self.step.clear();
                return Ok(None);
            }
            if self.trial.f < point.f {
                self.rate *= adaption.increase;
            }
        }
        std::mem::swap(point, &mut self.trial);
        Ok(None)
    }

    fn note(&self, record: &mut Record) {
        record.lr.extend(self.adaption.as_ref().map(|_| self.rate));
    }
}

/// Riedmiller and Braun (1993), without weight backtracking.
pub struct Resilient {
    increase: f64,
    decrease: f64,
    longest: f64,
    /// For each weight, the length of its step and its last gradient.
    history: Vec<(f64, f64)>,
}

impl Resilient {
    pub fn new(params: &Params, weights: usize) -> Result<Self> {
        Ok(Self {
            increase: params.number("delt_inc")?,
            decrease: params.number("delt_dec")?,
            longest: params.number("deltamax")?,
            history: vec![(params.number("delta0")?, 0.0); weights],
        })
    }
}

impl Trainer for Resilient {
    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        for ((x, &g), (length, last)) in point.x.iter_mut().zip(&point.g).zip(&mut self.history) {
            let turn = g * *last;
            let factor = if turn > 0.0 {
                self.increase
            } else if turn < 0.0 {
                self.decrease
            } else {
                1.0
            };
            (*length, *last) = ((*length * factor).min(self.longest), g);
            *x -= if g == 0.0 { 0.0 } else { length.copysign(g) };
        }
        objective.evaluate(point);
        Ok(None)
    }
}
