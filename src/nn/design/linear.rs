//! Linear layers by least squares, and the rate at which they can be trained.

use crate::diag::Result;
use crate::nn::{Data, Network, Port, Source, build};
use crate::numeric::{Matrix, View, basic_solution, product, symmetric_eigenvalues, zeros};

/// The basic solution `[W b]` of `W * inputs + b = targets`; `W` alone if there is to be no bias.
pub fn least_squares(inputs: View, targets: View, bias: bool) -> Result<Matrix> {
    let mut system = inputs.t().to_matrix();
    if bias {
        system = system.insert_column(inputs.rows(), 1.0);
    }
    let solution = basic_solution((&system).into(), targets.t())?;
    Ok(View::new(&solution.x, system.ncols(), targets.rows()).t().to_matrix())
}

/// `newlind`. The rows of the data belong to inputs and outputs of these sizes; input states call for delays.
pub fn linear(data: &Data, input_sizes: &[usize], output_sizes: &[usize]) -> Result<Network> {
    let (inputs, targets) = (&data.inputs, super::checked(data)?);
    let delays: Vec<usize> = (0..=data.input_states.as_ref().map_or(0, |states| states.steps)).collect();
    let mut network = Network { name: "Linear Neural Network".into(), ..build::linear(0, &delays, 0.01)? };
    network.set_counts(input_sizes.len(), output_sizes.len())?;
    let (template, mut ranges) = (network.layers[0].clone(), inputs.ranges().into_iter());
    for (port, &size) in network.inputs.iter_mut().zip(input_sizes) {
        port.set_range(&ranges.by_ref().take(size).collect::<Vec<_>>())?;
    }
    for (index, &size) in output_sizes.iter().enumerate() {
        network.layers[index] =
            crate::nn::Layer { dimensions: vec![size], output: Some(Port::new("Output")), ..template.clone() };
        (0..input_sizes.len()).try_for_each(|input| network.tap(index, Source::Input(input), &delays))?;
    }
    network.check(data)?;
    let mut taps = zeros(inputs.rows * delays.len(), inputs.columns())?;
    for (column, mut slots) in taps.as_mut_slice().chunks_mut(inputs.rows * delays.len()).enumerate() {
        let mut first = 0;
        for &size in input_sizes {
            for &delay in &delays {
                slots
                    .split_off_mut(..size)
                    .unwrap_or_default()
                    .copy_from_slice(&data.delayed(column, delay)[first..][..size]);
            }
            first += size;
        }
    }
    let (solution, mut row) = (least_squares((&taps).into(), targets.view(), true)?, 0);
    for layer in &mut network.layers {
        let mut column = 0;
        for weight in &mut layer.weights {
            let first = if weight.source == Source::Bias { taps.nrows() } else { column };
            weight.values = solution.view((row, first), weight.values.shape()).into();
            column += if weight.source == Source::Bias { 0 } else { weight.values.ncols() };
        }
        row += layer.size();
    }
    Ok(network)
}

/// `maxlinlr`: half the rate at which summed batch training of a linear layer diverges.
pub fn stable_rate(inputs: View, bias: bool) -> Result<f64> {
    let mut inputs = inputs.to_matrix();
    if bias {
        let rows = inputs.nrows();
        inputs = inputs.insert_row(rows, 1.0);
    }
    // Both products have the same largest eigenvalue, so the smaller will do.
    let short = if inputs.nrows() <= inputs.ncols() { View::from(&inputs) } else { View::from(&inputs).t() };
    let values = symmetric_eigenvalues((&product(short, short.t())?).into())?;
    values.last().map(|largest| 0.9999 / largest).ok_or_else(|| crate::error!("the inputs are empty"))
}
