//! Every signal in a network for one sample, as the engine itself computes them.

use super::{Batches, Grouping, Plan, Tape};
use crate::diag::Result;
use crate::nn::{Data, Network};

pub struct LayerTrace {
    pub index: usize,
    pub net_input: Vec<f64>,
    pub output: Vec<f64>,
    /// The derivative of the mean squared error with respect to the net input.
    pub sensitivity: Vec<f64>,
}

pub struct Trace {
    /// In the order in which they are computed.
    pub layers: Vec<LayerTrace>,
    /// In the targets' units.
    pub outputs: Vec<f64>,
    pub errors: Vec<f64>,
}

impl Network {
    /// Runs the first sample forwards and backwards.
    pub fn trace(&self, data: &Data, target: &[f64]) -> Result<Trace> {
        self.check(data)?;
        let (plan, x, mut batches) = (Plan::new(self)?, self.weight_vector(), Batches::default());
        batches.load(&plan, data, &[0], Grouping { lanes: 1, steps: 1 })?;
        let (batch, mut tape) = (batches.get(0), Tape::new(&plan, 1, 1)?);
        tape.start(&plan, &batch);
        tape.forward(&plan, &x, &batch, 0);
        tape.read_outputs(&plan, 0);
        let outputs = tape.outputs.clone();
        let errors: Vec<f64> = target.iter().zip(&outputs).map(|(t, y)| t - y).collect();
        tape.outputs.iter_mut().zip(&errors).for_each(|(slope, e)| *slope = -2.0 * e / errors.len() as f64);
        tape.clear_slopes(&plan, 0..1);
        tape.seed(&plan, 0);
        tape.backward(&plan, &x, &batch, 0, &mut vec![0.0; x.len()]);
        let layer = |&index: &usize| LayerTrace {
            index,
            net_input: tape.net_input_of(&plan, index, 0).to_vec(),
            output: tape.output_of(&plan, index, 0, 0).to_vec(),
            sensitivity: tape.deltas[index].clone(),
        };
        Ok(Trace { layers: plan.order.iter().map(layer).collect(), outputs, errors })
    }
}
