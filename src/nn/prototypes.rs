//! Competing neurons that learn from one sample at a time, with no network around them.

use super::{Extent, Learner, Signals, Weighting, largest};
use crate::diag::Result;
use crate::numeric::{Matrix, View};

/// For each sample, the row of `weights` that is nearest once the biases, if there are any, have been added.
pub fn winners(weights: View, biases: &[f64], inputs: View) -> Result<Vec<usize>> {
    let closeness = Weighting::Negdist.of(weights, inputs)?;
    let bias = |neuron: usize| biases.get(neuron).copied().unwrap_or(0.0);
    let winner = |sample| largest((0..weights.rows()).map(|neuron| closeness[(neuron, sample)] + bias(neuron)));
    Ok((0..inputs.cols()).map(winner).collect())
}

/// Lets the neurons compete for a sample, and makes one update. `is_wrong` judges the winner, for the LVQ rule.
pub fn present(
    learner: &mut Learner,
    weights: &mut Matrix,
    sample: &[f64],
    is_wrong: impl Fn(usize) -> bool,
) -> Result<()> {
    let (neurons, elements) = weights.shape();
    let winner = winners((&*weights).into(), &[], View::new(sample, sample.len(), 1))?[0];
    let (mut outputs, mut errors) = (vec![0.0; neurons], vec![0.0; neurons]);
    (outputs[winner], errors[winner]) = (1.0, -f64::from(is_wrong(winner)));
    learner.gather(&Signals {
        extent: Extent { lanes: 1, neurons, elements },
        weights: weights.as_slice(),
        inputs: sample,
        net_inputs: &[],
        outputs: &outputs,
        errors: &errors,
    });
    learner.conclude(weights.as_slice());
    weights.iter_mut().zip(&learner.change).for_each(|(weight, change)| *weight += change);
    Ok(())
}
