//! Data as a network takes it: samples in columns, time steps side by side.

use crate::diag::Result;
use crate::numeric::{Matrix, View, filled};
use std::borrow::Cow;

/// `rows` by `samples * steps` values; sample `q` of step `t` is column `t * samples + q`.
/// The rows of several inputs, layers or outputs are stacked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series<'a> {
    pub values: Cow<'a, [f64]>,
    pub rows: usize,
    pub samples: usize,
    pub steps: usize,
}

impl<'a> Series<'a> {
    /// Concurrent samples, in one time step.
    pub fn matrix(values: impl Into<Cow<'a, [f64]>>, rows: usize, samples: usize) -> Self {
        Self { values: values.into(), rows, samples, steps: 1 }
    }

    pub fn filled(rows: usize, samples: usize, steps: usize, value: f64) -> Result<Self> {
        let values = filled(rows.saturating_mul(samples).saturating_mul(steps), value)?.into();
        Ok(Self { values, rows, samples, steps })
    }

    pub fn columns(&self) -> usize {
        self.samples * self.steps
    }

    pub fn column(&self, index: usize) -> &[f64] {
        &self.values[index * self.rows..][..self.rows]
    }

    pub fn step(&self, step: usize) -> &[f64] {
        &self.values[step * self.samples * self.rows..][..self.samples * self.rows]
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> + Clone + '_ {
        self.values.iter().skip(row).step_by(self.rows).copied()
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.values, self.rows, self.columns())
    }

    pub fn borrowed(&self) -> Series<'_> {
        Series { values: Cow::Borrowed(&self.values), ..*self }
    }

    pub fn into_owned(self) -> Series<'static> {
        Series { values: self.values.into_owned().into(), rows: self.rows, samples: self.samples, steps: self.steps }
    }

    /// The rows that belong to one of the stacked signals.
    pub fn band(&self, first: usize, rows: usize) -> Series<'_> {
        if rows == self.rows {
            return self.borrowed();
        }
        let values = (0..self.columns()).flat_map(|column| &self.column(column)[first..][..rows]).copied().collect();
        Series { values, rows, ..*self }
    }

    /// The smallest and largest value of each row, NaN aside.
    pub fn ranges(&self) -> Vec<[f64; 2]> {
        let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; self.rows];
        for column in self.values.chunks_exact(self.rows.max(1)) {
            for ([low, high], &x) in ranges.iter_mut().zip(column) {
                (*low, *high) = (if x < *low { x } else { *low }, if x > *high { x } else { *high });
            }
        }
        ranges.into_iter().map(|[low, high]| if low > high { [f64::NAN; 2] } else { [low, high] }).collect()
    }

    /// `self - other`, which has the same shape.
    pub fn minus(&self, other: &Series) -> Series<'static> {
        Series { values: self.values.iter().zip(&*other.values).map(|(a, b)| a - b).collect(), ..*self }
    }

    /// Ranges as two samples, the lows and the highs.
    pub fn of_ranges(ranges: &[[f64; 2]]) -> Self {
        let values: Vec<f64> = (0..2).flat_map(|end| ranges.iter().map(move |range| range[end])).collect();
        Self::matrix(values, ranges.len(), 2)
    }
}

impl<'a> From<&'a Matrix> for Series<'a> {
    fn from(matrix: &'a Matrix) -> Self {
        Self::matrix(matrix.as_slice(), matrix.nrows(), matrix.ncols())
    }
}

impl From<Matrix> for Series<'_> {
    fn from(matrix: Matrix) -> Self {
        let (rows, samples) = matrix.shape();
        Self::matrix(Vec::from(matrix.data), rows, samples)
    }
}

/// Everything that one call of `sim`, `train` or `adapt` is given.
#[derive(Clone, Debug, Default)]
pub struct Data<'a> {
    pub inputs: Series<'a>,
    /// The inputs before the first step, oldest first. Zeros if absent.
    pub input_states: Option<Series<'a>>,
    /// The same for the outputs of all layers.
    pub layer_states: Option<Series<'a>>,
    pub targets: Option<Series<'a>>,
    /// A factor for each target's term of the performance.
    pub error_weights: Option<Series<'a>>,
}

impl<'a> Data<'a> {
    pub fn new(inputs: Series<'a>, targets: Option<Series<'a>>) -> Self {
        Self { inputs, targets, ..Self::default() }
    }

    /// The inputs `delay` steps before those of a column; empty if they are zero.
    #[inline]
    pub(super) fn delayed(&self, column: usize, delay: usize) -> &[f64] {
        let back = delay * self.inputs.samples;
        match &self.input_states {
            _ if column >= back => self.inputs.column(column - back),
            Some(states) => states.column(states.columns() + column - back),
            None => &[],
        }
    }
}
