//! The performance over one set of samples as a function of the weights, with its gradient.

use super::Split;
use crate::bail;
use crate::diag::Result;
use crate::nn::engine::{Batch, Batches, Grouping, PARALLEL_WORK, Plan, Tape};
use crate::nn::{Data, Loss};
use crate::numeric::vector;
use rayon::prelude::*;

/// The most shares into which a pass is cut. It depends on the problem alone, so sums do not depend on the threads.
const SHARES: usize = 8;

/// How a set is cut into blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    /// Whatever is quickest.
    Efficient,
    /// One sample in each; each time step apart, unless the network has memory.
    Single,
    /// One whole sequence in each.
    Sequences,
    /// One block of all the sequences.
    Whole,
}

/// Loads one set of a split.
pub fn load(plan: &Plan, loss: Loss, data: &Data, (split, set): (&Split, usize), blocks: Blocks) -> Result<Batches> {
    let (mut batches, mut lanes, inputs) = (Batches::default(), split.columns(set), &data.inputs);
    let in_order = inputs.steps > 1 && (plan.memory > 0 || matches!(blocks, Blocks::Sequences | Blocks::Whole));
    if in_order {
        lanes.iter_mut().for_each(|lane| *lane %= inputs.samples);
        lanes.sort_unstable();
        lanes.dedup();
    }
    let steps = if in_order { inputs.steps } else { 1 };
    let grouping = |count: usize| match blocks {
        Blocks::Efficient => {
            // An even number of blocks shares out evenly.
            let blocks = count.div_ceil(plan.block_lanes(steps));
            let even = count.div_ceil(if blocks > 1 { blocks.next_multiple_of(2) } else { 1 });
            Grouping { lanes: if even < 16 { even } else { even.next_multiple_of(8) }, steps }
        }
        Blocks::Whole => Grouping { lanes: count, steps },
        _ => Grouping { lanes: 1, steps },
    };
    batches.load(plan, data, &lanes, grouping(lanes.len()))?;
    if batches.has_unknown_inputs() {
        if in_order || blocks == Blocks::Whole {
            bail!("the inputs contain NaN, which would spoil every later step: fill in the missing values first");
        }
        // Such a sample has a NaN error, and those are left out of the performance.
        lanes.retain(|&lane| plan.is_complete(data, lane, &mut batches).unwrap_or(false));
        batches.load(plan, data, &lanes, grouping(lanes.len()))?;
    }
    if let Some(targets) = &data.targets {
        let row_weights = plan.network.row_weights(loss);
        let belongs = split.membership(set);
        batches.load_targets(targets, &lanes, |row, column| {
            let weight = data.error_weights.as_ref().map_or(1.0, |weights| weights.column(column)[row]);
            (belongs(row, column) && !weight.is_nan()).then(|| row_weights[row] * weight)
        });
    }
    Ok(batches)
}

/// The weights, with the performance and its gradient there.
#[derive(Clone, Default)]
pub struct Point {
    pub x: Vec<f64>,
    pub f: f64,
    pub g: Vec<f64>,
}

pub struct Objective<'a> {
    pub plan: &'a Plan<'a>,
    pub loss: Loss,
    pub batches: Batches,
    workers: Vec<Worker>,
}

/// The working space of one share of the blocks.
#[derive(Clone)]
pub struct Worker {
    pub tape: Tape,
    /// The sum of the terms, and its gradient.
    pub sum: f64,
    pub gradient: Vec<f64>,
}

impl Worker {
    pub fn new(plan: &Plan, batches: &Batches) -> Result<Self> {
        let (lanes, steps) = batches.iter().next().map_or((0, 0), |batch| (batch.lanes, batch.steps));
        Ok(Self { tape: Tape::new(plan, lanes, steps)?, sum: 0.0, gradient: vec![0.0; plan.weight_count] })
    }

    pub fn reset(&mut self) {
        self.sum = 0.0;
        self.gradient.fill(0.0);
    }

    /// Adds a block's terms and, if `sloped`, their gradient by backpropagation through time.
    pub fn add(&mut self, plan: &Plan, loss: Loss, x: &[f64], batch: &Batch, sloped: bool) {
        let tape = &mut self.tape;
        tape.start(plan, batch);
        if sloped {
            tape.clear_slopes(plan, 0..batch.steps);
        }
        for step in 0..batch.steps {
            tape.forward(plan, x, batch, step);
            tape.read_outputs(plan, step);
            let binary = plan.output_rows == 1;
            self.sum += loss.sum_and_slopes(batch.targets(step), &mut tape.outputs, batch.importance(step), binary);
            if sloped {
                tape.seed(plan, step);
            }
        }
        for step in (0..batch.steps).rev().filter(|_| sloped) {
            tape.backward(plan, x, batch, step, &mut self.gradient);
        }
    }
}

/// How many shares a pass of about `work` multiplications a sample deserves.
pub fn share_count(batches: &Batches, work: usize) -> usize {
    let worthwhile = batches.columns().saturating_mul(work) / (PARALLEL_WORK / 2);
    // Each share has sums of its own to clear and add, so it should get two blocks or more.
    let available = if batches.len() < 4 { batches.len() } else { batches.len() / 2 };
    1 << worthwhile.min(available).clamp(1, SHARES).ilog2()
}

/// Gives each worker its own run of the blocks.
pub fn share_out<W: Send>(workers: &mut [W], batches: &Batches, work: impl Fn(&mut W, &Batch) + Sync) {
    let (shares, blocks) = (workers.len(), batches.len());
    let run = |(share, worker): (usize, &mut W)| {
        (share * blocks / shares..(share + 1) * blocks / shares).for_each(|block| work(worker, &batches.get(block)));
    };
    match workers {
        [only] => (0..blocks).for_each(|block| work(only, &batches.get(block))),
        _ => workers.par_iter_mut().enumerate().for_each(run),
    }
}

impl<'a> Objective<'a> {
    pub fn new(plan: &'a Plan, loss: Loss, batches: Batches) -> Result<Self> {
        // A transfer function costs about as much as twenty multiplications.
        let shares = share_count(&batches, plan.weight_count + 20 * plan.network.neuron_count());
        Ok(Self { plan, loss, workers: vec![Worker::new(plan, &batches)?; shares], batches })
    }

    fn pass(&mut self, x: &[f64], sloped: bool) -> f64 {
        let Self { plan, loss, .. } = *self;
        self.workers.iter_mut().for_each(Worker::reset);
        share_out(&mut self.workers, &self.batches, |worker, batch| worker.add(plan, loss, x, batch, sloped));
        self.workers.iter().map(|worker| worker.sum).sum()
    }

    /// The sum of the terms, before it is averaged or regularised.
    pub fn sum(&mut self, x: &[f64]) -> f64 {
        self.pass(x, false)
    }

    pub fn value(&mut self, x: &[f64]) -> f64 {
        self.sum(x) * self.scale() + self.loss.penalty(x)
    }

    pub fn scale(&self) -> f64 {
        self.loss.weigh(1.0, self.batches.terms)
    }

    /// Sets the performance and the gradient of a point from its weights.
    pub fn evaluate(&mut self, point: &mut Point) {
        let sum = self.pass(&point.x, true);
        point.g.clone_from(&self.workers[0].gradient);
        self.workers[1..].iter().for_each(|worker| vector::add_scaled(&mut point.g, 1.0, &worker.gradient));
        self.finish(sum, point);
    }

    /// Turns the sum of the terms, and its gradient in `point.g`, into the performance and its gradient.
    pub fn finish(&self, sum: f64, point: &mut Point) {
        let (scale, decay) = (self.scale(), 2.0 * self.loss.regularization / point.x.len() as f64);
        point.f = sum * scale + self.loss.penalty(&point.x);
        point.g.iter_mut().zip(&point.x).for_each(|(g, x)| *g = *g * scale + decay * x);
        self.freeze(&mut point.g);
    }

    /// Zeroes the entries of the weights that do not learn.
    pub fn freeze(&self, by_weight: &mut [f64]) {
        self.plan.links().filter(|link| !link.weight.learns).for_each(|link| by_weight[link.span.clone()].fill(0.0));
    }

    /// Evaluates `to` at `from.x + length * direction`.
    pub fn evaluate_along(&mut self, from: &Point, length: f64, direction: &[f64], to: &mut Point) {
        to.x.clone_from(&from.x);
        vector::add_scaled(&mut to.x, length, direction);
        self.evaluate(to);
    }
}
