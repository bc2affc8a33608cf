//! Methods that choose a direction and search along it: conjugate gradients, BFGS and the one-step secant.

use super::line_search::LineSearch;
use super::{Objective, Point, Stop, TrainFn, Trainer};
use crate::diag::Result;
use crate::nn::Params;
use crate::numeric::vector::{add_scaled, dot};
use crate::numeric::{Matrix, View, multiply, zeros};

pub struct Searcher {
    function: TrainFn,
    search: LineSearch,
    direction: Vec<f64>,
    /// Epochs since the direction was last straight downhill.
    run: usize,
    /// BFGS's estimate of the inverse Hessian.
    inverse: Matrix,
    next: Point,
}

impl Searcher {
    pub fn new(function: TrainFn, params: &Params, weights: usize) -> Result<Self> {
        let order = if function == TrainFn::Bfg { weights } else { 0 };
        let inverse = zeros(order, order).map_err(|error| error.with_hint(super::marquardt::LEANER_METHODS))?;
        Ok(Self {
            function,
            search: LineSearch::new(params)?,
            direction: Vec::new(),
            run: 0,
            inverse,
            next: Point::default(),
        })
    }

    fn restart(&mut self, g: &[f64]) {
        self.direction.clear();
        self.direction.extend(g.iter().map(|g| -g));
        self.inverse.fill_with_identity();
        self.run = 0;
    }

    /// Chooses the direction after the step from `old` to `new`, and tells whether there is one better than downhill.
    fn turn(&mut self, old: &Point, new: &Point) -> bool {
        let difference = |a: &[f64], b: &[f64]| -> Vec<f64> { a.iter().zip(b).map(|(a, b)| a - b).collect() };
        let (s, y, g) = (difference(&new.x, &old.x), difference(&new.g, &old.g), &new.g[..]);
        let sy = dot(&s, &y);
        self.run += 1;
        let beta = match self.function {
            TrainFn::Bfg | TrainFn::Oss if sy <= 0.0 => return false,
            TrainFn::Bfg => {
                self.update_inverse(&s, &y, sy);
                multiply((&self.inverse).into(), View::new(g, g.len(), 1), &mut self.direction);
                self.direction.iter_mut().for_each(|d| *d = -*d);
                return true;
            }
            // Battiti (1992).
            TrainFn::Oss => {
                let b = dot(&s, g) / sy;
                let a = dot(&y, g) / sy - (1.0 + dot(&y, &y) / sy) * b;
                self.direction = s.iter().zip(&y).zip(g).map(|((s, y), g)| a * s + b * y - g).collect();
                return true;
            }
            _ if self.run >= g.len() => return false,
            TrainFn::Cgf => dot(g, g) / dot(&old.g, &old.g),
            TrainFn::Cgp => dot(&y, g) / dot(&old.g, &old.g),
            // Powell (1977): start again when successive gradients are far from orthogonal.
            _ if dot(&old.g, g).abs() >= 0.2 * dot(g, g) => return false,
            _ => dot(&y, g) / dot(&self.direction, &y),
        };
        self.direction.iter_mut().zip(g).for_each(|(d, g)| *d = beta * *d - g);
        true
    }

    fn update_inverse(&mut self, s: &[f64], y: &[f64], sy: f64) {
        let mut hy = vec![0.0; y.len()];
        multiply((&self.inverse).into(), View::new(y, y.len(), 1), &mut hy);
        let stretch = (1.0 + dot(y, &hy) / sy) / sy;
        for (j, column) in self.inverse.as_mut_slice().chunks_mut(s.len()).enumerate() {
            add_scaled(column, stretch * s[j] - hy[j] / sy, s);
            add_scaled(column, -s[j] / sy, &hy);
        }
    }
}

impl Trainer for Searcher {
    fn step(&mut self, objective: &mut Objective, point: &mut Point) -> Result<Option<Stop>> {
        let mut next = std::mem::take(&mut self.next);
        if self.run == 0 || !self.search.search(objective, point, &self.direction, &mut next) {
            self.restart(&point.g);
            if !self.search.search(objective, point, &self.direction, &mut next) {
                return Ok(Some(Stop::StepSize));
            }
        }
        if !self.turn(point, &next) {
            self.run = 0;
        }
        self.next = std::mem::replace(point, next);
        Ok(None)
    }
}
