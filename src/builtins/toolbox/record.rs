//! The training record as the struct `tr`, and as the lines that `showCommandLine` asks for.

use super::convert::{cell_row, counts_value, indices_value, params_value};
use super::running::output_sizes;
use super::signals::cell_value;
use crate::diag::Result;
use crate::display::number_text;
use crate::interp::Interp;
use crate::nn::{Named, Network, Params, Record, Split};
use crate::value::{Struct, Value};

/// The division is not known to an observer of the training, and is then left out.
pub fn record_value(network: &Network, record: Record, split: Option<&Split>) -> Result<Value> {
    let (epochs, best) = (record.epoch(), record.best_epoch);
    let bests =
        [("best_perf", record.perf[best]), ("best_vperf", record.vperf[best]), ("best_tperf", record.tperf[best])];
    let mut fields = vec![
        ("trainFcn", network.train.name().into()),
        ("trainParam", params_value(&network.train.params)),
        ("performFcn", network.perform.name().into()),
        ("performParam", params_value(&network.perform.params)),
        ("derivFcn", network.derivative.name().into()),
        ("divideFcn", network.divide.name().into()),
        ("divideMode", network.divide_mode.name().into()),
        ("divideParam", params_value(&network.divide.params)),
    ];
    let indices = |set: &Vec<usize>| if set.is_empty() { Value::empty() } else { indices_value(set) };
    fields.extend(
        ["trainInd", "valInd", "testInd"].into_iter().zip(split.iter().flat_map(|split| &split.sets).map(indices)),
    );
    fields.extend([("stop", record.stop.map_or("", |stop| stop.message()).into()), ("num_epochs", epochs.into())]);
    for (set, name) in ["trainMask", "valMask", "testMask"].into_iter().enumerate() {
        let Some(mask) = split.map(|split| split.mask(set)) else { break };
        fields.push((name, cell_value(&mask, &if mask.rows == 0 { vec![0] } else { output_sizes(network) })?));
    }
    let Record { time, perf, vperf, tperf, mu, gradient, gamk, ssx, val_fail, lr, .. } = record;
    let states = [("time", time), ("perf", perf), ("vperf", vperf), ("tperf", tperf), ("mu", mu)].into_iter();
    let states =
        states.chain([("gradient", gradient), ("gamk", gamk), ("ssX", ssx), ("val_fail", val_fail), ("lr", lr)]);
    let states = states.filter(|(_, values)| !values.is_empty()).map(|(name, values)| (name, Value::row(values)));
    let states: Vec<_> = [("epoch", counts_value(0..=epochs))].into_iter().chain(states).collect();
    fields.extend([("best_epoch", best.into()), ("goal", record.goal.into())]);
    fields.push(("states", cell_row(states.iter().map(|&(name, _)| name.into()))));
    fields.extend(states.into_iter().chain(bests.map(|(name, perf)| (name, perf.into()))));
    Ok(fields.into_iter().collect::<Struct>().into())
}

/// Prints epoch 0, every `show`-th epoch, and the last.
pub fn print_progress(interp: &mut Interp, record: &Record, params: &Params) -> Result<()> {
    let (epoch, name) = (record.epoch(), record.function.to_uppercase());
    if epoch == 0 {
        interp.print(&format!("Training with {name}.\n"))?;
    }
    if epoch as f64 % params.number("show")? == 0.0 || epoch == 0 || record.stop.is_some() {
        let mut line =
            format!("Epoch {epoch}/{}, Time {}", number_text(record.epoch_limit), number_text(record.time[epoch]));
        let figures = [("Performance", &record.perf, "goal"), ("Gradient", &record.gradient, "min_grad")];
        for (label, values, limit) in figures
            .into_iter()
            .chain([("Mu", &record.mu, "mu_max"), ("Validation Checks", &record.val_fail, "max_fail")])
        {
            if let Some(&value) = values.last() {
                line += &format!(", {label} {}/{}", number_text(value), number_text(params.number(limit)?));
            }
        }
        interp.print(&(line + "\n"))?;
    }
    record.stop.map_or(Ok(()), |stop| interp.print(&format!("Training with {name} completed: {}\n", stop.message())))
}

/// The record of the last `train`, for `nntraintool`.
#[derive(Default)]
pub struct LastTraining(pub Option<Record>);
