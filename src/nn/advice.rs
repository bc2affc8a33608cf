//! Notes on training that went wrong for a reason a student can mend. None changes a result.

use super::design::stable_rate;
use super::{
    Data, DivideFn, Named, Network, Param, Record, Rule, Series, Source, Split, Stop, TrainFn, Transfer, Tunable,
};
use crate::diag::closest;
use crate::numeric::{Matrix, basic_solution, vector};

/// The largest set from which a random division is likely to take something that cannot be spared.
const TINY_SET: usize = 8;

pub struct Advice {
    /// Names the kind of note, so that each is given once.
    pub topic: &'static str,
    pub text: String,
}

/// Everything worth saying after `train`, or after `adapt`, which has no split.
pub fn review(network: &Network, data: &Data, record: &Record, split: Option<&Split>) -> Vec<Advice> {
    let unreachable = split.and_then(|_| unreachable_targets(network, data));
    let inseparable = if unreachable.is_none() && split.is_some() { inseparable(network, data, record) } else { None };
    [
        ("divergence", divergence(network, data, record, split.is_some())),
        ("targetRange", unreachable),
        ("inseparable", inseparable),
        ("tinySet", split.and_then(|split| tiny_division(network, split))),
        ("misspelt", split.and_then(|_| misspelt_parameter(network))),
    ]
    .into_iter()
    .filter_map(|(topic, text)| Some(Advice { topic, text: text? }))
    .collect()
}

fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    if rounded == 0.0 || (1e-4..1e6).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

fn divergence(network: &Network, data: &Data, record: &Record, trained: bool) -> Option<String> {
    data.targets.as_ref()?;
    let (first, last) = (record.perf[0], record.perf[record.epoch()]);
    let overflowed = network.weights().flat_map(|weight| &weight.values).any(|w| w.is_nan() || w.abs() > 1e50);
    let rising = record.perf.iter().rev().take(3).all(|&perf| perf > 100.0 * first || perf.is_nan());
    if !overflowed && !(trained && first > 1e-8 && rising && (last.is_nan() || last > 1e3 * first)) {
        return None;
    }
    let function = network.train.function.filter(|_| trained);
    if matches!(function, Some(TrainFn::Gd | TrainFn::Gdm)) {
        let rate = short(network.train.params.number("lr").ok()?);
        return Some(format!(
            "training diverged: the learning rate {rate} is too large. Lower net.trainParam.lr, or scale the data."
        ));
    }
    let rule = &network.weights().find(|_| function.is_none_or(TrainFn::uses_rules))?.rule;
    let text = format!("training diverged: the learning rate {} is too large.", short(rule.params.number("lr").ok()?));
    let linear = rule.function == Some(Rule::WidrowHoff) && network.input_delays() == 0;
    Some(match stable_rate(data.inputs.view(), true).ok().filter(|_| linear) {
        Some(rate) => format!("{text} For these inputs maxlinlr(P, 'bias') gives {}.", short(rate)),
        None if rule.function == Some(Rule::WidrowHoff) => {
            format!("{text} maxlinlr of the delayed inputs gives a safe one.")
        }
        None => format!("{text} Lower learnParam.lr, or scale the data."),
    })
}

fn unreachable_targets(network: &Network, data: &Data) -> Option<String> {
    let (targets, mut first_row) = (data.targets.as_ref()?, 0);
    network.outputs().find_map(|(layer, port)| {
        first_row += port.size();
        let transfer = network.layers[layer].transfer;
        let [low, high] = Some(transfer.output_range()).filter(|range| range[0].is_finite())?;
        let ranges = port.processed(targets.band(first_row - port.size(), port.size())).ok()?.ranges();
        let [least, most] = ranges
            .iter()
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], range| [least.min(range[0]), most.max(range[1])]);
        let scaled = if port.processing.is_empty() { "" } else { ", once the network has scaled them," };
        (least < low - 0.1 || most > high + 0.1).then(|| {
            let (name, [least, most, low, high]) = (transfer.name(), [least, most, low, high].map(short));
            let remedy =
                if transfer.is_step() { "Recode the targets" } else { "Scale the targets, or end with purelin" };
            format!("the targets{scaled} run from {least} to {most}, but {name} gives only {low} to {high}. {remedy}.")
        })
    })
}

fn tiny_division(network: &Network, split: &Split) -> Option<String> {
    let (kept, total) = (split.sets[0].len(), split.sets.iter().map(Vec::len).sum::<usize>());
    (network.divide.function == Some(DivideFn::Random) && kept < total && total <= TINY_SET).then(|| {
        format!(
            "the random division left only {kept} of the {total} samples to train on. \
             Set net.divideFcn = '' to use all."
        )
    })
}

fn misspelt_parameter(network: &Network) -> Option<String> {
    let own = network.train.function?.defaults();
    let is_known = |name: &str| own.get(name).is_some() || name == "scal_tol";
    let mut added =
        network.train.params.iter().filter(|(name, value)| !is_known(name) && !matches!(value, Param::Text(_)));
    added.find_map(|(name, _)| {
        let likely = closest(name, own.iter().map(|(name, _)| name))?;
        let foreign = TrainFn::ALL.iter().any(|function| function.defaults().get(name).is_some());
        (!foreign).then(|| format!("trainParam.{name} has no effect. Did you mean trainParam.{likely}?"))
    })
}

fn inseparable(network: &Network, data: &Data, record: &Record) -> Option<String> {
    let ([layer], targets) = (&network.layers[..], data.targets.as_ref()?) else { return None };
    let perceptron =
        matches!(layer.transfer, Transfer::Hardlim | Transfer::Hardlims) && layer.weight(Source::Bias).is_some();
    // The proof is skipped where it could cost more than the training did.
    let affordable = data.inputs.rows.pow(2) <= 100 * record.epoch().min(25);
    if !perceptron || !affordable || record.stop != Some(Stop::Epochs) || network.input_delays() > 0 {
        return None;
    }
    (0..targets.rows).any(|row| hulls_meet(&data.inputs, targets.row(row))).then(|| {
        "no straight line separates these classes, so the perceptron cycles for ever. \
         A hidden layer (newff) can learn them."
            .into()
    })
}

/// Whether the convex hulls of the two classes share a point, by non-negative least squares (Lawson and Hanson, 1974).
fn hulls_meet(inputs: &Series, targets: impl Iterator<Item = f64>) -> bool {
    let (ranges, rows) = (inputs.ranges(), inputs.rows + 2);
    let mut columns = Vec::new();
    for (sample, target) in targets.enumerate().filter(|&(q, t)| !(t + vector::sum(inputs.column(q))).is_nan()) {
        let sign = if target > 0.5 { 1.0 } else { -1.0 };
        let scaled =
            inputs.column(sample).iter().zip(&ranges).map(|(x, [low, high])| (x - low) / (high - low).max(1e-300));
        columns.extend(scaled.chain([1.0]).map(|x| sign * x).chain([1.0]));
    }
    let system = Matrix::from_vec(rows, columns.len() / rows, columns);
    let goal = Matrix::from_fn(rows, 1, |row, _| f64::from(row + 1 == rows));
    let (mut active, mut shares, mut residual) = (Vec::new(), Vec::<f64>::new(), goal.clone());
    for _ in 0..10 * rows {
        let pulls = system.tr_mul(&residual);
        let next = super::largest(pulls.iter().copied());
        if pulls.is_empty() || pulls[next] <= 1e-15 || active.contains(&next) {
            break;
        }
        active.push(next);
        shares.push(0.0);
        while let Ok(free) = basic_solution((&system.select_columns(&active)).into(), (&goal).into()) {
            let limits = shares.iter().zip(&free.x).map(|(&old, &new)| if new < 0.0 { old / (old - new) } else { 1.0 });
            let (blocking, step) =
                limits.enumerate().fold((0, 1.0), |least, limit| if limit.1 < least.1 { limit } else { least });
            shares.iter_mut().zip(&free.x).for_each(|(old, new)| *old += step * (new - *old));
            if step == 1.0 {
                break;
            }
            active.remove(blocking);
            shares.remove(blocking);
        }
        residual = &goal - system.select_columns(&active) * Matrix::from_column_slice(shares.len(), 1, &shares);
    }
    residual.norm() < 1e-11
}
