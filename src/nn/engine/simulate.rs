//! Simulation: outputs and final states, in memory for the data and one block a thread.

use super::{Batches, Grouping, Lane, PARALLEL_WORK, Plan, Tape};
use crate::diag::Result;
use crate::nn::{Data, Network, Series};
use crate::numeric::{Matrix, View};
use rayon::prelude::*;

pub struct Simulation {
    pub outputs: Series<'static>,
    /// The outputs of all layers at the last steps, ready to be the next call's `layer_states`.
    pub layer_states: Series<'static>,
}

impl Network {
    /// The outputs for a matrix of concurrent samples.
    pub fn simulate(&self, inputs: View) -> Result<Matrix> {
        let outputs = self.run(&Data::new(inputs.to_matrix().into(), None))?.outputs;
        Ok(Matrix::from_vec(outputs.rows, outputs.samples, outputs.values.into_owned()))
    }

    pub fn run(&self, data: &Data) -> Result<Simulation> {
        self.check(data)?;
        let (plan, x) = (Plan::new(self)?, self.weight_vector());
        let mut simulation = Simulation::blank(&plan, data)?;
        if plan.memory > 0 {
            simulation.run_sequences(&plan, &x, data)?;
        } else if plan.output_rows > 0 {
            run_columns(&plan, &x, data, simulation.outputs.values.to_mut())?;
        }
        Ok(simulation)
    }

    /// The last inputs, ready to be the next call's `input_states`.
    pub fn final_input_states(&self, data: &Data) -> Result<Series<'static>> {
        let (inputs, steps) = (&data.inputs, self.input_delays());
        let mut states = Series::filled(inputs.rows, inputs.samples, steps, 0.0)?;
        for (index, column) in states.values.to_mut().chunks_mut(inputs.rows.max(1)).enumerate() {
            let given = data.delayed(inputs.columns() + index % inputs.samples, steps - index / inputs.samples);
            column[..given.len()].copy_from_slice(given);
        }
        Ok(states)
    }
}

/// Without memory in the layers, every column stands alone, whatever its time step.
fn run_columns(plan: &Plan, x: &[f64], data: &Data, outputs: &mut [f64]) -> Result<()> {
    const BLOCKS_IN_A_SHARE: usize = 8;
    let grouping = Grouping { lanes: plan.block_lanes(1).min(data.inputs.columns()).max(1), steps: 1 };
    let block_len = grouping.lanes * plan.output_rows;
    let run_share = |(share, outputs): (usize, &mut [f64])| {
        let (mut tape, mut batches, mut lanes) = (Tape::new(plan, grouping.lanes, 1)?, Batches::default(), Vec::new());
        for (block, outputs) in outputs.chunks_mut(block_len).enumerate() {
            let first = (share * BLOCKS_IN_A_SHARE + block) * grouping.lanes;
            lanes.clear();
            lanes.extend(first..first + outputs.len() / plan.output_rows);
            batches.load(plan, data, &lanes, grouping)?;
            let batch = batches.get(0);
            tape.start(plan, &batch);
            tape.forward(plan, x, &batch, 0);
            tape.read_outputs(plan, 0);
            scatter(&tape.outputs, lanes.len(), outputs, plan.output_rows);
        }
        Ok(())
    };
    let share_len = block_len * BLOCKS_IN_A_SHARE;
    if outputs.len() > share_len && data.inputs.columns().saturating_mul(x.len()) >= 4 * PARALLEL_WORK {
        outputs.par_chunks_mut(share_len).enumerate().try_for_each(run_share)
    } else {
        outputs.chunks_mut(share_len).enumerate().try_for_each(run_share)
    }
}

impl Simulation {
    pub(in crate::nn) fn blank(plan: &Plan, data: &Data) -> Result<Self> {
        let Series { samples, steps, .. } = data.inputs;
        Ok(Self {
            outputs: Series::filled(plan.output_rows, samples, steps, 0.0)?,
            layer_states: Series::filled(plan.network.neuron_count(), samples, plan.memory, 0.0)?,
        })
    }

    fn run_sequences(&mut self, plan: &Plan, x: &[f64], data: &Data) -> Result<()> {
        let Series { samples, steps, .. } = data.inputs;
        let grouping = Grouping { lanes: plan.block_lanes(steps).min(samples).max(1), steps };
        let (mut tape, mut batches) = (Tape::new(plan, grouping.lanes, steps)?, Batches::default());
        for first in (0..samples).step_by(grouping.lanes) {
            let lanes: Vec<Lane> = (first..samples.min(first + grouping.lanes)).collect();
            batches.load(plan, data, &lanes, grouping)?;
            let batch = batches.get(0);
            tape.start(plan, &batch);
            for step in 0..steps {
                tape.forward(plan, x, &batch, step);
                tape.read_outputs(plan, step);
                self.keep_outputs(&tape, first, batch.lanes, step);
            }
            self.keep_states(plan, &tape, first, batch.lanes);
        }
        Ok(())
    }

    /// Copies the tape's outputs for the samples from `first` on.
    pub(in crate::nn) fn keep_outputs(&mut self, tape: &Tape, first: usize, lanes: usize, step: usize) {
        let Series { rows, samples, ref mut values, .. } = self.outputs;
        scatter(&tape.outputs, lanes, &mut values.to_mut()[(step * samples + first) * rows..], rows);
    }

    pub(in crate::nn) fn keep_states(&mut self, plan: &Plan, tape: &Tape, first: usize, lanes: usize) {
        let Series { rows, samples, ref mut values, .. } = self.layer_states;
        for step in 0..plan.memory {
            let mut at = (step * samples + first) * rows;
            for (layer, stage) in plan.stages.iter().enumerate() {
                let state = tape.output_of(plan, layer, self.outputs.steps, plan.memory - step);
                scatter(state, lanes, &mut values.to_mut()[at..], rows);
                at += stage.size;
            }
        }
    }
}

/// Writes a block into columns that are `stride` apart.
fn scatter(block: &[f64], lanes: usize, columns: &mut [f64], stride: usize) {
    for (row, values) in block.chunks_exact(lanes).enumerate() {
        columns[row..].iter_mut().step_by(stride).zip(values).for_each(|(slot, value)| *slot = *value);
    }
}
