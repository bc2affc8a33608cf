//! Hopfield networks with given stable points (Li, Michel and Porod, 1989).

use crate::bail;
use crate::diag::Result;
use crate::nn::{Network, Source, Transfer, build};
use crate::numeric::{Matrix, View, product, rank, svd};

/// The time step, and how much faster states decay off the span of the patterns than they grow within it.
const STEP: f64 = 0.15;
const DECAY: f64 = 10.0;

/// Each column of `patterns` is to be a stable state.
pub fn hopfield(patterns: View) -> Result<Network> {
    let (size, count) = (patterns.rows(), patterns.cols());
    if size == 0 || count == 0 {
        bail!("the patterns are empty: a Hopfield network needs at least one to store");
    }
    let last = Matrix::from_fn(size, 1, |row, _| patterns.get(row, count - 1));
    let offsets = Matrix::from_fn(size, count - 1, |row, column| patterns.get(row, column) - last[row]);
    let directions = svd((&offsets).into(), true)?.u;
    let span = View::new(directions.as_slice(), size, rank((&offsets).into(), None)?);
    let mut weights = product(span, span.t())?;
    let (growth, fading) = (STEP.exp(), (-DECAY * STEP).exp());
    let bias = (&last - &weights * &last) * ((1.0 + 1.0 / DECAY) * (1.0 - fading));
    weights *= growth - fading;
    (0..size).for_each(|neuron| weights[(neuron, neuron)] += fading);
    let mut network = build::chain("Hopfield Network", [(size, Transfer::Satlins)])?;
    network.set_counts(0, 1)?;
    network.layers[0].connect(Source::Bias).values = bias;
    let recurrence = network.layers[0].connect(Source::Layer(0));
    (recurrence.delays, recurrence.values) = (vec![1], weights);
    Ok(network)
}
