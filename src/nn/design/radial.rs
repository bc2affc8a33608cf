//! Radial basis networks with a neuron on each chosen sample.

use super::least_squares;
use crate::diag::Result;
use crate::nn::{Data, NetInput, Network, Series, Source, Transfer, Weighting, build};
use crate::numeric::{Matrix, View};

/// The bias with which a neuron gives 0.5 at the distance `spread`.
pub(super) fn sharpness(spread: f64) -> Result<f64> {
    if spread <= 0.0 || spread.is_nan() {
        crate::bail!("the spread must be a positive number, not {spread}");
    }
    Ok(std::f64::consts::LN_2.sqrt() / spread)
}

/// The output of a neuron at each row of `centres`, for each column of `inputs`.
pub(super) fn responses(centres: View, inputs: View, sharpness: f64) -> Result<Matrix> {
    let mut outputs = Weighting::Dist.of(centres, inputs)?;
    outputs *= sharpness;
    Transfer::Radbas.apply(outputs.as_mut_slice(), 1);
    Ok(outputs)
}

/// Both layers, the second with zero weights. `centres` has a row for each neuron.
pub(super) fn layers(name: &str, centres: Matrix, sharpness: f64, data: &Data, targets: &Series) -> Result<Network> {
    let mut network = build::chain(name, [(centres.nrows(), Transfer::Radbas), (targets.rows, Transfer::Purelin)])?;
    network.inputs[0].fit(&data.inputs)?;
    network.layers[1].output.iter_mut().try_for_each(|port| port.fit(targets))?;
    let first = &mut network.layers[0];
    first.net_input = NetInput::Product;
    first.connect(Source::Bias).values.fill(sharpness);
    let weight = first.connect(Source::Input(0));
    (weight.function, weight.values) = (Weighting::Dist, centres);
    Ok(network)
}

/// Sets the second layer from `[W b]`.
pub(super) fn set_output(network: &mut Network, solution: &Matrix) {
    let neurons = solution.ncols() - 1;
    network.layers[1].connect(Source::Layer(0)).values = solution.columns(0, neurons).into();
    network.layers[1].connect(Source::Bias).values = solution.columns(neurons, 1).into();
}

/// `newrbe`: passes through every sample.
pub fn exact_radial(data: &Data, spread: f64) -> Result<Network> {
    let (inputs, targets, sharpness) = (data.inputs.view(), super::checked(data)?, sharpness(spread)?);
    let solution = least_squares((&responses(inputs.t(), inputs, sharpness)?).into(), targets.view(), true)?;
    let mut network = layers("Radial Basis Network, Exact", inputs.t().to_matrix(), sharpness, data, targets)?;
    set_output(&mut network, &solution);
    Ok(network)
}

fn voting(name: &str, data: &Data, spread: f64, function: Weighting, transfer: Transfer) -> Result<Network> {
    let targets = super::checked(data)?;
    let mut network = layers(name, data.inputs.view().t().to_matrix(), sharpness(spread)?, data, targets)?;
    let second = &mut network.layers[1];
    second.transfer = transfer;
    second.disconnect(Source::Bias);
    let weight = second.connect(Source::Layer(0));
    (weight.function, weight.values) = (function, targets.view().to_matrix());
    Ok(network)
}

/// `newgrnn`: the mean of the targets, weighted by nearness (Specht, 1991).
pub fn regression_radial(data: &Data, spread: f64) -> Result<Network> {
    voting("Generalized Regression Neural Network", data, spread, Weighting::Normprod, Transfer::Purelin)
}

/// `newpnn`: the class whose samples are nearest in sum (Specht, 1990).
pub fn probabilistic(data: &Data, spread: f64) -> Result<Network> {
    voting("Probabilistic Neural Network", data, spread, Weighting::Dotprod, Transfer::Compet)
}
