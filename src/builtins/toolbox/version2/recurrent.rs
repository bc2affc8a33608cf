//! Version 2 Hopfield and Elman networks.

use super::super::convert::{as_series, matrix_value, series_value, several, to_count};
use super::super::single_layer::neuron_count;
use super::{assemble, descent, errors_and_rates, fit, settings, weight_values};
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::{Data, Network, PerformFn, Port, Series, TrainFn, Transfer, build, design};
use crate::numeric::{Matrix, reserve};
use crate::value::{Array, Value};

builtins! {
    /// Version 2: the weights and biases of a Hopfield network whose stable states are the columns of T.
    ///
    /// >> [W, b] = solvehop([1 -1; -1 1]); fprintf('%g %g\n', simuhop([0.4; -0.2], W, b, 30))
    /// 1 -1
    "[W, b] = solvehop(T)" => |call| several(weight_values(&design::hopfield(call.matrix(0)?.view())?));

    /// Version 2: the states of a Hopfield network some steps (1) after A. `path` has A and the states of every step.
    ///
    /// >> [a, path] = simuhop(0.3, 2, 0, 2); fprintf('%g %g %g\n', path)
    /// 0.3 0.6 1
    "[A, path] = simuhop(A, W, b)" | "[A, path] = simuhop(A, W, b, steps)" => simuhop;

    /// Version 2: first weights for an Elman network of S1 `tansig` neurons and a linear output.
    ///
    /// W1 has a column for each input, and then one for each neuron that is fed back. T may be a number of outputs.
    ///
    /// >> [W1, b1, W2, b2] = initelm([0 1], 3, 1); fprintf('%d %d\n', size(W1))
    /// 3 4
    "[W1, b1, W2, b2] = initelm(P, S1, T)" => |call| {
        let mut network = elman(call.convert(1, |count| to_count(count, 1))?, call.convert(2, neuron_count)?)?;
        network.configure(&[Some(as_series(&*call.matrix(0)?))], &[], &mut call.interp.random)?;
        several(elman_values(&network))
    };

    /// Version 2: the outputs of an Elman network for the sequence P or, with two results, those of each layer.
    ///
    /// `A0` is the first layer's output before the start (zeros).
    ///
    /// >> fprintf('%.4f %.4f\n', simuelm([1 0], [1 1], 0, 1, 0))
    /// 0.7616 0.6420
    "A2 = simuelm(P, W1, b1, W2, b2)" | "[A1, A2] = simuelm(P, W1, b1, W2, b2, A0)" => simuelm;

    /// Version 2: trains an Elman network on a sequence, with momentum and an adaptive rate.
    ///
    /// `tp` is as for `trainbpx`, by default `[5 500 0.01 0.001 1.05 0.7 0.95 1.04]`.
    ///
    /// >> [W1, b1, W2, b2, te, tr] = trainelm([1 0], 0, 1, 0, [1 0 1], [2 0 2], [5 50]); disp(tr(1, end) < tr(1, 1))
    /// 1
    "[W1, b1, W2, b2, te, tr] = trainelm(W1, b1, W2, b2, P, T)"
        | "[W1, b1, W2, b2, te, tr] = trainelm(W1, b1, W2, b2, P, T, tp)" => |call| {
        let (inputs, targets) = (call.matrix(4)?, call.matrix(5)?);
        let mut network = given_elman(call, 0, inputs.rows())?;
        network.train = descent(TrainFn::Gdx, settings(call, 6, [5.0, 500.0, 0.01, 0.001, 1.05, 0.7, 0.95, 1.04])?);
        let record = fit(call, &mut network, &Data::new(sequence(&inputs), Some(sequence(&targets))))?;
        several(elman_values(&network).into_iter().chain([record.epoch().into(), errors_and_rates(record)]))
    };
}

fn simuhop(call: &mut Call) -> Result<Value> {
    let (network, mut states) = (assemble(call, &[(1, Transfer::Satlins)])?, call.matrix(0)?.view().to_matrix());
    let (neurons, steps) = (states.nrows(), call.optional(3, Call::count)?.unwrap_or(1));
    if states.is_empty() || [network.input_rows(), network.output_rows()] != [neurons; 2] {
        return Err(call.expected(1, &format!("{neurons}x{neurons} weights, for states that are not empty")));
    }
    let kept = if call.outputs > 1 { steps + 1 } else { 0 };
    let mut path = reserve::<f64>(states.len().saturating_mul(kept))?;
    for step in 0..=steps {
        call.interp.check_interrupt()?;
        if step > 0 {
            let before = network.simulate((&states).into()).map(|next| std::mem::replace(&mut states, next))?;
            if kept == 0 && before == states {
                break;
            }
        }
        if kept > 0 {
            path.extend_from_slice(states.as_slice());
        }
    }
    several([matrix_value(states), Value::matrix(neurons, path.len() / neurons, path)])
}

/// Each column as a time step.
pub(super) fn sequence(columns: &Array<f64>) -> Series<'_> {
    Series { samples: 1, steps: columns.cols(), ..as_series(columns) }
}

fn elman(hidden: usize, outputs: usize) -> Result<Network> {
    let mut network = build::multilayer(&[(hidden, Transfer::Tansig), (outputs, Transfer::Purelin)], TrainFn::Gdx)?;
    network.perform = PerformFn::Sse.into();
    network.recur(&[1], true)?;
    Ok(network)
}

/// `W1`, `b1`, `W2` and `b2`. In a layer's part of the weight vector, the bias comes before the columns of its `W`.
fn elman_values(network: &Network) -> Vec<Value> {
    let parts = network.layers.iter().flat_map(|layer| {
        let columns: Vec<f64> = layer.weights[1..].iter().flat_map(|weight| &weight.values).copied().collect();
        [Matrix::from_vec(layer.size(), columns.len() / layer.size(), columns), layer.weights[0].values.clone()]
    });
    parts.map(matrix_value).collect()
}

/// The inverse of [`elman_values`], from argument `first` on.
fn given_elman(call: &Call, first: usize, elements: usize) -> Result<Network> {
    let (hidden, outputs) = (call.arg(first)?.rows().max(1), call.arg(first + 2)?.rows().max(1));
    let mut vector = Vec::new();
    for (offset, rows, cols) in [(1, hidden, 1), (0, hidden, elements + hidden), (3, outputs, 1), (2, outputs, hidden)]
    {
        let values = call.matrix(first + offset)?;
        if (values.rows(), values.cols()) != (rows, cols) {
            return Err(call.expected(first + offset, &format!("a {rows}x{cols} matrix")));
        }
        vector.extend_from_slice(values.data());
    }
    let mut network = elman(hidden, outputs)?;
    network.inputs[0].set_size(elements)?;
    network.resize()?;
    network.set_weight_vector(&vector);
    Ok(network)
}

fn simuelm(call: &mut Call) -> Result<Value> {
    let inputs = call.matrix(0)?;
    let mut network = given_elman(call, 1, inputs.rows())?;
    let (hidden, all) = (network.layers[0].size(), network.neuron_count());
    network.layers[0].output = Some(Port::new("Hidden"));
    network.resize()?;
    let mut data = Data::new(sequence(&inputs), None);
    if let Some(start) = call.optional(5, Call::real)? {
        if start.len() != hidden {
            return Err(call.expected(5, &format!("{hidden} numbers, one for each neuron of the first layer")));
        }
        let mut states = start.to_vec();
        states.resize(all, 0.0);
        data.layer_states = Some(Series::matrix(states, all, 1));
    }
    let outputs = network.run(&data)?.outputs;
    let layers = [outputs.band(0, hidden), outputs.band(hidden, all - hidden)];
    several(layers.into_iter().skip(usize::from(call.outputs < 2)).map(series_value))
}
