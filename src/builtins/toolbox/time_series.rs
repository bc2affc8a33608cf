//! Time series: lining data up with a network's delays, and its feedback loops.

use super::convert::{optional, several};
use super::object::NetworkObject;
use super::running::{input_sizes, layer_sizes};
use super::signals::{Signals, cell_of_rows, to_states};
use crate::builtins::math::lagged_sums;
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::{Feedback, Network, Series};
use crate::value::{Array, Value};
use crate::{bail, builtins};

builtins! {
    /// Uses the first steps of a time series to fill a network's delays, and returns the rest for `train` or `sim`.
    ///
    /// Targets that the network feeds back go in `Tf`, and others in `T`.
    ///
    /// >> [Xs, Xi] = preparets(timedelaynet(1:2), {1 2 3 4 5}, {0 0 1 1 0}); fprintf('%d %d; %d %d %d\n', Xi{:}, Xs{:})
    /// 1 2; 3 4 5
    "[Xs, Xi, Ai, Ts] = preparets(net, X, T)" | "[Xs, Xi] = preparets(net, X)"
        | "[Xs, Xi, Ai, Ts, EWs, shift] = preparets(net, X, {}, Tf, EW)" => preparets;

    /// Makes a network read its own outputs in place of the past targets, so that it can predict many steps ahead.
    ///
    /// `openloop` undoes that. Both also convert delay states. `sp2narx` is the older name.
    ///
    /// >> net = closeloop(narxnet); fprintf('%d %d\n', net.numInputs, net.numLayerDelays)
    /// 1 2
    "net = closeloop(net)" | "[net, Xi, Ai] = closeloop(net, Xi, Ai)" | "net = openloop(net)"
        | "[net, Xi, Ai] = openloop(net, Xi, Ai)" | "net = sp2narx(net)" => switch_loops;

    /// Lowers or raises every input delay by `n` (1), so that outputs come that much earlier or later.
    ///
    /// >> net = removedelay(timedelaynet(1:2)); fprintf('%d %d\n', net.inputWeights{1}.delays)
    /// 0 1
    "net = removedelay(net)" | "net = removedelay(net, n)" | "net = adddelay(net)"
        | "net = adddelay(net, n)" => |call| {
        let mut object = NetworkObject::argument(call, 0)?.clone();
        let steps = optional(call, 1, 1, |steps| super::convert::to_count(steps, 0))? as isize;
        object.network.remove_delay(if call.name == "adddelay" { -steps } else { steps })?;
        Ok(Value::object(object))
    };

    /// The correlation of each row of one time series with each row of another, at the lags from `-mostLag` to `mostLag`.
    ///
    /// Several rows give a cell. `scale` is 'none', 'biased', 'unbiased' or 'coeff', as for `xcorr`.
    ///
    /// >> fprintf('%g %g %g\n', nncorr({1 2 3}, {1 2 3}, 1))
    /// 8 14 8
    "c = nncorr(a, b, mostLag)" | "c = nncorr(a, b, mostLag, scale)" => nncorr;
}

fn nncorr(call: &mut Call) -> Result<Value> {
    let scale = call.optional(3, |call, index| call.choice(index, &["none", "biased", "unbiased", "coeff"]))?;
    let (signals, most) = ([call.convert(0, Signals::new)?, call.convert(1, Signals::new)?], call.count(2)?);
    let [a, b] = signals.each_ref().map(Signals::series);
    if a.columns() != b.columns() || a.columns() == 0 || [&a, &b].iter().any(|one| one.steps > 1 && one.samples > 1) {
        bail!("`nncorr` needs two single sequences of the same length");
    }
    let positions = Array::from_fn(a.rows, b.rows, |row, col| (row + col * a.rows) as f64)?;
    let results = positions.try_map(|&position| {
        let at = position as usize;
        let (x, y): (Vec<f64>, Vec<f64>) = a.row(at % a.rows).zip(b.row(at / a.rows)).unzip();
        lagged_sums(call.interp, &x, &y, most, scale.unwrap_or("none")).map(|[sums, _]| Value::from(sums))
    })?;
    Ok(if results.len() == 1 { results[0].clone() } else { results.into() })
}

fn preparets(call: &mut Call) -> Result<Value> {
    let network = &NetworkObject::argument(call, 0)?.network;
    let read = |index| optional(call, index, None, |value| Signals::new(value).map(Some));
    let given = [read(1)?, read(2)?, read(3)?];
    let [inputs, mut plain, mut fed_back] =
        given.each_ref().map(|signals| signals.as_ref().map_or(Vec::new(), Signals::apart));
    if fed_back.is_empty() && network.outputs().all(|(_, port)| port.feedback != Feedback::None) {
        std::mem::swap(&mut plain, &mut fed_back);
    }
    let prepared = network.prepare(&inputs, &plain, &fed_back)?;
    let steps = given.iter().flatten().next().map_or(0, |signals| signals.series().steps) - prepared.shift;
    let weights = match call.given(4) {
        Some(Value::Cell(weights)) if weights.cols() == steps + prepared.shift => {
            Array::from_fn(weights.rows(), steps, |row, step| weights.at(row, step + prepared.shift).clone())?.into()
        }
        Some(weights) => weights.clone(),
        None => Array::scalar(Value::Num(1.0)).into(),
    };
    let results = [
        cell_of_rows(&prepared.inputs, steps)?,
        cell_of_rows(&prepared.input_states, network.input_delays())?,
        cell_of_rows(&prepared.layer_states, network.layer_delays())?,
        cell_of_rows(&prepared.targets, steps)?,
    ];
    several(results.into_iter().chain([weights, prepared.shift.into()]))
}

fn switch_loops(call: &mut Call) -> Result<Value> {
    let before = NetworkObject::argument(call, 0)?;
    let (mut object, before, closing) = (before.clone(), &before.network, call.name != "openloop");
    for (layer, _) in before.outputs().filter(|(_, port)| port.feedback != Feedback::None) {
        if closing { object.network.close_loop(layer)? } else { object.network.open_loop(layer)? }
    }
    let states = if call.outputs > 1 { converted_states(call, before, &object.network)?.to_vec() } else { Vec::new() };
    several([Value::object(object)].into_iter().chain(states))
}

/// The input and layer states of the second and third arguments, for the network with its loops switched.
fn converted_states(call: &Call, before: &Network, after: &Network) -> Result<[Value; 2]> {
    let first = call.rest(1).iter().filter_map(|states| states.cell().ok()?.first()).next();
    let samples = first.map_or(1, Value::cols);
    let split = |index: usize, sizes: Vec<usize>| -> Result<Vec<Series>> {
        let states = optional(call, index, None, |states| to_states(states, &sizes, samples))?;
        let (rows, mut next) = (sizes.iter().sum(), 0);
        let states = states.map_or_else(|| Series::filled(rows, samples, 0, 0.0), Ok)?;
        if (states.rows, states.samples) != (rows, samples) {
            bail!(
                "the states are {}x{} at each step, but the network needs {rows}x{samples}",
                states.rows,
                states.samples
            );
        }
        Ok(sizes
            .iter()
            .map(|&size| {
                next += size;
                states.band(next - size, size).into_owned()
            })
            .collect())
    };
    let (inputs, mut layers) = (split(1, input_sizes(before))?, split(2, layer_sizes(before))?);
    let mut kept: Vec<Option<Series>> = inputs.iter().map(|states| Some(states.borrowed())).collect();
    for ((layer, old), (_, new)) in before.outputs().zip(after.outputs()) {
        match (old.feedback, new.feedback) {
            (Feedback::Open(input), Feedback::Closed) => {
                layers[layer] = old.processed(inputs[input].clone())?;
                kept[input] = None;
            }
            (Feedback::Closed, Feedback::Open(_)) => kept.push(Some(old.restored(layers[layer].clone())?)),
            _ => {}
        }
    }
    let inputs: Vec<Series> = kept.into_iter().flatten().collect();
    Ok([latest(&inputs, after.input_delays())?, latest(&layers, after.layer_delays())?])
}

/// The last steps of each series, with zeros before its start.
fn latest(all: &[Series], steps: usize) -> Result<Value> {
    let cut = |series: &Series| {
        let mut states = Series::filled(series.rows, series.samples, steps, 0.0)?;
        states
            .values
            .to_mut()
            .iter_mut()
            .rev()
            .zip(series.values.iter().rev())
            .for_each(|(slot, value)| *slot = *value);
        Ok(states)
    };
    cell_of_rows(&all.iter().map(cut).collect::<Result<Vec<_>>>()?, steps)
}
