//! The Gauss-Newton model of a sum of squared errors, and the damped steps that minimise it.

use super::jacobian::Rows;
use super::kronecker::{Kronecker, Sums};
use super::objective::{Objective, Point, Worker, share_count, share_out};
use super::set::{Blocks, Set};
use crate::diag::Result;
use crate::numeric::{self, Matrix, View, add_gram, multiply, multiply_add, vector, zeros};

/// Jacobian rows that are multiplied at once.
const ROWS: usize = 128;
/// The most sums that shares beyond the second may hold together.
const SPARE_SUMS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `J' * J` from the structure of a plain network.
    Layered,
    /// `J' * J` from blocks of rows.
    ByRows,
    /// `J * J'`, which is the smaller when there are fewer errors than weights, and gives the same step.
    Dual,
}

impl Form {
    pub fn best_for(objective: &Objective) -> Self {
        match objective.plan {
            plan if plan.weight_count >= 64 && 2 * objective.batches.terms <= plan.weight_count => Self::Dual,
            plan if plan.is_plain() => Self::Layered,
            _ => Self::ByRows,
        }
    }
}

pub struct Curvature<'a> {
    builder: Builder<'a>,
    /// The lower triangle of `J' * J`, or of `J * J'`.
    gram: Matrix,
    factor: Matrix,
    /// The sum of the squared errors.
    pub sum: f64,
    /// `J' * e`.
    pull: Vec<f64>,
}

enum Builder<'a> {
    Layered(Kronecker, Vec<(Worker, Sums)>),
    ByRows(Set<'a>, Vec<RowShare>),
    Dual(Set<'a>, Box<RowShare>),
}

#[derive(Clone)]
struct RowShare {
    worker: Worker,
    rows: Rows,
    /// Rows of the Jacobian, one after another, with their errors.
    jacobian: Vec<f64>,
    errors: Vec<f64>,
    /// Empty if the rows are all kept.
    gram: Vec<f64>,
}

impl RowShare {
    fn add(&mut self, objective: &Objective, x: &[f64], batch: &crate::nn::engine::Batch) {
        let Self { worker, rows, jacobian, errors, gram } = self;
        worker.add(objective.plan, objective.loss, x, batch, false);
        rows.each(objective.plan, x, batch, &mut worker.tape, |row, error| {
            vector::add_scaled(&mut worker.gradient, -2.0 * error, row);
            jacobian.extend_from_slice(row);
            objective.freeze(&mut jacobian[errors.len() * row.len()..]);
            errors.push(error);
            if errors.len() == ROWS && !gram.is_empty() {
                fold_rows(jacobian, errors, gram);
            }
        });
    }
}

fn fold_rows(jacobian: &mut Vec<f64>, errors: &mut Vec<f64>, gram: &mut [f64]) {
    add_gram(View::new(jacobian, gram.len().isqrt(), errors.len()).t(), gram);
    jacobian.clear();
    errors.clear();
}

impl<'a> Curvature<'a> {
    pub fn new(form: Form, objective: &Objective, regroup: impl Fn(Blocks) -> Result<Set<'a>>) -> Result<Self> {
        let (plan, weights) = (objective.plan, objective.plan.weight_count);
        let shares = |batches: &Set, sums: usize| share_count(batches, sums).min(2 + SPARE_SUMS / sums.max(1) / 2 * 2);
        let order = if form == Form::Dual { objective.batches.terms } else { weights };
        let (gram, factor) = (zeros(order, order)?, zeros(order, order)?);
        let builder = if form == Form::Layered {
            let layout = Kronecker::new(plan);
            let share = |_| Ok((Worker::new(plan, &objective.batches)?, layout.sums()?));
            let shares = (0..shares(&objective.batches, layout.len())).map(share).collect::<Result<_>>()?;
            Builder::Layered(layout, shares)
        } else {
            let batches = regroup(Blocks::Single)?;
            let share = |sums: usize| {
                let (worker, rows, gram) =
                    (Worker::new(plan, &batches)?, Rows::new(plan)?, numeric::filled(sums, 0.0)?);
                Ok(RowShare { worker, rows, jacobian: Vec::new(), errors: Vec::new(), gram })
            };
            if form == Form::Dual {
                let share = Box::new(share(0)?);
                Builder::Dual(batches, share)
            } else {
                let shares = (0..shares(&batches, gram.len())).map(|_| share(gram.len())).collect::<Result<_>>()?;
                Builder::ByRows(batches, shares)
            }
        };
        Ok(Self { builder, gram, factor, sum: 0.0, pull: vec![0.0; weights] })
    }

    /// Builds the model at a point's weights, and sets its performance and gradient.
    pub fn measure(&mut self, objective: &Objective, point: &mut Point) {
        let (plan, x) = (objective.plan, &point.x[..]);
        let mut workers: Vec<&mut Worker> = match &mut self.builder {
            Builder::Layered(layout, shares) => {
                share_out(shares, &objective.batches, |(worker, sums), batch| {
                    worker.add(plan, objective.loss, x, batch, true);
                    layout.add(plan, x, batch, &mut worker.tape, sums);
                });
                layout.drain(plan, shares.iter_mut().map(|(_, sums)| sums), &mut self.gram);
                for frozen in plan.links().filter(|link| !link.weight.learns) {
                    self.gram.rows_range_mut(frozen.span.clone()).fill(0.0);
                    self.gram.columns_range_mut(frozen.span.clone()).fill(0.0);
                }
                shares.iter_mut().map(|(worker, _)| worker).collect()
            }
            Builder::ByRows(batches, shares) => {
                share_out(shares, batches, |share, batch| share.add(objective, x, batch));
                self.gram.fill(0.0);
                for RowShare { jacobian, errors, gram, .. } in shares.iter_mut() {
                    fold_rows(jacobian, errors, gram);
                    self.gram.iter_mut().zip(gram).for_each(|(total, part)| *total += std::mem::take(part));
                }
                shares.iter_mut().map(|share| &mut share.worker).collect()
            }
            Builder::Dual(batches, share) => {
                share.jacobian.clear();
                share.errors.clear();
                batches.visit_all(|batch| share.add(objective, x, batch));
                // Terms of no importance have no rows, yet count towards the order.
                share.errors.resize(self.gram.nrows(), 0.0);
                share.jacobian.resize(self.gram.nrows() * x.len(), 0.0);
                self.gram.fill(0.0);
                add_gram(View::new(&share.jacobian, x.len(), share.errors.len()), self.gram.as_mut_slice());
                vec![&mut share.worker]
            }
        };
        self.sum = 0.0;
        point.g.clear();
        point.g.resize(x.len(), 0.0);
        for worker in &mut workers {
            self.sum += worker.sum;
            vector::add_scaled(&mut point.g, 1.0, &worker.gradient);
            worker.reset();
        }
        self.pull.iter_mut().zip(&point.g).for_each(|(pull, g)| *pull = -g / 2.0);
        objective.finish(self.sum, point);
    }

    /// Factorises `scale * gram + shift * I`, and tells whether that is positive definite.
    fn factorise(&mut self, scale: f64, shift: f64) -> bool {
        let order = self.gram.nrows().max(1);
        let columns = self.factor.as_mut_slice().chunks_mut(order).zip(self.gram.as_slice().chunks(order));
        for (index, (to, from)) in columns.enumerate() {
            to[index..].iter_mut().zip(&from[index..]).for_each(|(to, from)| *to = scale * from);
            to[index] += shift;
        }
        numeric::cholesky_in_place(&mut self.factor).is_ok()
    }

    /// Solves `(beta * J' * J + (alpha + mu) * I) * step = beta * J' * e - alpha * x`, and tells whether it could.
    pub fn solve(&mut self, [beta, alpha, mu]: [f64; 3], x: &[f64], step: &mut Vec<f64>) -> bool {
        if !self.factorise(beta, alpha + mu) {
            return false;
        }
        step.clear();
        let Builder::Dual(_, share) = &self.builder else {
            step.extend(self.pull.iter().zip(x).map(|(pull, x)| beta * pull - alpha * x));
            numeric::cholesky_solve(&self.factor, step);
            return true;
        };
        // The decay alone would take this step; the rest lies in the span of the rows.
        step.extend(x.iter().map(|x| -alpha / (alpha + mu) * x));
        let (rows, transposed) = (share.errors.len(), View::new(&share.jacobian, x.len(), share.errors.len()));
        let mut left = vec![0.0; rows];
        multiply(transposed.t(), View::new(step, x.len(), 1), &mut left);
        left.iter_mut().zip(&share.errors).for_each(|(moved, error)| *moved = beta * (error - *moved));
        numeric::cholesky_solve(&self.factor, &mut left);
        multiply_add(transposed, View::new(&left, rows, 1), step);
        true
    }

    /// How many of the weights the data determine (MacKay, 1992).
    pub fn effective_parameters(&mut self, beta: f64, alpha: f64) -> Option<f64> {
        self.factorise(beta, alpha).then(|| self.gram.nrows() as f64 - alpha * numeric::inverse_trace(&self.factor))
    }
}
