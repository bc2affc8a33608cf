//! The Jacobian of any network, one row at a time. With memory, this is real-time recurrent learning.

use crate::diag::Result;
use crate::nn::Source;
use crate::nn::engine::{Batch, Plan, Tape};
use crate::numeric::{filled, vector};

#[derive(Clone)]
pub struct Rows {
    /// For each layer that is remembered, the derivatives of its outputs at recent steps, in a ring.
    history: Vec<Vec<f64>>,
    row: Vec<f64>,
}

impl Rows {
    pub fn new(plan: &Plan) -> Result<Self> {
        let history = |(index, size): (usize, usize)| {
            let mut readers = plan.links().filter(|link| link.weight.source == Source::Layer(index));
            let remembered = plan.through_time() && readers.any(|link| link.weight.delays != [0]);
            filled(if remembered { (size * (plan.memory + 1)).saturating_mul(plan.weight_count) } else { 0 }, 0.0)
        };
        let history = plan.stages.iter().map(|stage| stage.size).enumerate().map(history).collect::<Result<_>>()?;
        Ok(Self { history, row: vec![0.0; plan.weight_count] })
    }

    /// Calls `take` with each row and its error, both scaled by the root of their importance.
    /// The batch has one lane, and the tape has run forwards over it.
    pub fn each(&mut self, plan: &Plan, x: &[f64], batch: &Batch, tape: &mut Tape, mut take: impl FnMut(&[f64], f64)) {
        for step in 0..batch.steps {
            for layer in 0..plan.stages.len() {
                for neuron in (0..plan.stages[layer].size).take(self.history[layer].len()) {
                    tape.clear_slopes(plan, step..step + 1);
                    tape.slopes_mut(plan, layer, step)[neuron] = 1.0;
                    self.differentiate(plan, x, batch, tape, step);
                    self.history[layer][slot(plan, layer, step, neuron)].copy_from_slice(&self.row);
                }
            }
            for output in 0..plan.output_rows {
                let scale = batch.importance(step).get(output).map_or(1.0, |importance| importance.sqrt());
                if scale == 0.0 {
                    continue;
                }
                tape.read_outputs(plan, step);
                let error = scale * (batch.targets(step)[output] - tape.outputs[output]);
                tape.outputs.fill(0.0);
                tape.outputs[output] = scale;
                tape.clear_slopes(plan, step..step + 1);
                tape.seed(plan, step);
                self.differentiate(plan, x, batch, tape, step);
                take(&self.row, error);
            }
        }
    }

    /// The derivative of what was seeded: directly through this step, and through each remembered output.
    fn differentiate(&mut self, plan: &Plan, x: &[f64], batch: &Batch, tape: &mut Tape, step: usize) {
        self.row.fill(0.0);
        tape.backward(plan, x, batch, step, &mut self.row);
        for (layer, history) in self.history.iter().enumerate().filter(|(_, history)| !history.is_empty()) {
            for delay in 1..=plan.memory.min(step) {
                for (neuron, &slope) in tape.slopes_of(plan, layer, step, delay).iter().enumerate() {
                    if slope != 0.0 {
                        vector::add_scaled(&mut self.row, slope, &history[slot(plan, layer, step - delay, neuron)]);
                    }
                }
            }
        }
    }
}

fn slot(plan: &Plan, layer: usize, step: usize, neuron: usize) -> std::ops::Range<usize> {
    let index = step % (plan.memory + 1) * plan.stages[layer].size + neuron;
    index * plan.weight_count..(index + 1) * plan.weight_count
}
