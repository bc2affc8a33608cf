//! Which targets belong to the training, validation and test sets.

use crate::diag::Result;
use crate::nn::{Data, DivideFn, DivideMode, Division, Network, Series};
use crate::numeric::Random;

#[derive(Clone, Debug)]
pub struct Split {
    pub sets: Division,
    mode: DivideMode,
    rows: usize,
    samples: usize,
    steps: usize,
}

impl Split {
    /// Everything in the training set.
    pub(super) fn undivided(data: &Data) -> Self {
        let (rows, Series { samples, steps, .. }) = (data.targets.as_ref().map_or(0, |t| t.rows), &data.inputs);
        let sets = [(0..samples * steps).collect(), Vec::new(), Vec::new()];
        Self { sets, mode: DivideMode::SampleTime, rows, samples: *samples, steps: *steps }
    }

    pub(super) fn new(network: &Network, data: &Data, random: &mut Random) -> Result<Self> {
        let mut split = Self::undivided(data);
        if network.divide_mode == DivideMode::None || data.targets.is_none() {
            return Ok(split);
        }
        split.mode = network.divide_mode;
        let count = match split.mode {
            DivideMode::Sample => split.samples,
            DivideMode::Time => split.steps,
            DivideMode::Value | DivideMode::All => split.rows * split.samples * split.steps,
            _ => split.samples * split.steps,
        };
        split.sets =
            network.divide.function.unwrap_or(DivideFn::AllTrain).divide(&network.divide.params, count, random)?;
        Ok(split)
    }

    fn by_value(&self) -> bool {
        matches!(self.mode, DivideMode::Value | DivideMode::All)
    }

    /// The columns of the data that a set draws on.
    pub(super) fn columns(&self, set: usize) -> Vec<usize> {
        let (members, samples) = (self.sets[set].iter().copied(), self.samples);
        match self.mode {
            DivideMode::Sample => (0..self.steps).flat_map(|t| members.clone().map(move |q| t * samples + q)).collect(),
            DivideMode::Time => members.flat_map(|t| t * samples..(t + 1) * samples).collect(),
            _ if self.by_value() => {
                let mut columns: Vec<usize> = members.map(|value| value / self.rows).collect();
                columns.sort_unstable();
                columns.dedup();
                columns
            }
            _ => members.collect(),
        }
    }

    /// Tells for a row and a column whether that target is in the set.
    pub(super) fn membership(&self, set: usize) -> impl Fn(usize, usize) -> bool + use<> {
        let rows = if self.by_value() { self.rows } else { 1 };
        let mut marks = vec![false; rows * self.samples * self.steps];
        let members = if self.by_value() { self.sets[set].clone() } else { self.columns(set) };
        members.into_iter().for_each(|index| marks[index] = true);
        move |row, column| marks[column * rows + row.min(rows - 1)]
    }

    /// Shaped as the targets: 1 in the set and NaN elsewhere.
    pub fn mask(&self, set: usize) -> Series<'static> {
        let (belongs, Self { rows, samples, steps, .. }) = (self.membership(set), self);
        let mark = |index: usize| if belongs(index % rows, index / rows) { 1.0 } else { f64::NAN };
        Series {
            values: (0..rows * samples * steps).map(mark).collect(),
            rows: *rows,
            samples: *samples,
            steps: *steps,
        }
    }
}
