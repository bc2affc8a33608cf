//! Network data as scripts write it: a matrix of samples, or a cell with a row a signal and a column a time step.

use super::convert::series_value;
use crate::diag::Result;
use crate::nn::Series;
use crate::value::{Array, Value};
use crate::{bail, error};
use std::rc::Rc;

pub struct Signals {
    values: Rc<Array<f64>>,
    samples: usize,
    steps: usize,
    /// The rows of each signal. A matrix is one signal.
    pub sizes: Vec<usize>,
    pub in_cell: bool,
}

impl Signals {
    pub fn new(value: &Value) -> Result<Self> {
        let Value::Cell(cell) = value else {
            if value.shape().len() > 2 {
                return Err(value.mismatch("a matrix with one sample in each column"));
            }
            let values = value.real()?;
            return Ok(Self { samples: values.cols(), steps: 1, sizes: vec![values.rows()], values, in_cell: false });
        };
        let (steps, samples) = (cell.cols(), cell.first().map_or(0, Value::cols));
        let sizes: Vec<usize> = cell.iter().take(cell.rows()).map(Value::rows).collect();
        let (rows, mut first_row) = (sizes.iter().sum(), 0);
        let mut values = Series::filled(rows, samples, steps, 0.0)?.values.into_owned();
        for (signal, &size) in sizes.iter().enumerate() {
            for step in 0..steps {
                let (item, at) = (cell.at(signal, step), step * samples * rows + first_row);
                if (item.rows(), item.cols()) != (size, samples) {
                    bail!(
                        "cell {{{},{}}} is {}, but its size must be {size}x{samples} to match the others",
                        signal + 1,
                        step + 1,
                        item.shape()
                    );
                }
                match item {
                    Value::Num(number) => values[at] = *number,
                    _ => place(&item.real()?, size, &mut values[at..], rows),
                }
            }
            first_row += size;
        }
        Ok(Self { values: Rc::new(Array::matrix(rows, samples * steps, values)), samples, steps, sizes, in_cell: true })
    }

    /// Samples and steps with no rows, for a network that has no input.
    pub fn without_rows(samples: usize, steps: usize, in_cell: bool) -> Self {
        Self { values: Rc::new(Array::empty()), samples, steps, sizes: Vec::new(), in_cell }
    }

    pub fn series(&self) -> Series<'_> {
        Series { values: self.values.data().into(), rows: self.values.rows(), samples: self.samples, steps: self.steps }
    }

    /// A series for each signal.
    pub fn apart(&self) -> Vec<Series<'_>> {
        self.cut(&self.sizes)
    }

    /// A series for each of the inputs or outputs, whose sizes are 0 if not yet known.
    pub fn for_ports(&self, known: &[usize], kind: &str) -> Result<Vec<Series<'_>>> {
        match known.len() {
            count if count == self.sizes.len() => Ok(self.apart()),
            _ if known.iter().sum::<usize>() == self.values.rows() => Ok(self.cut(known)),
            1 => Ok(vec![self.series()]),
            count => Err(error!("the network has {count} {kind}s, but the data hold {}", self.sizes.len())
                .with_hint(format!("give a cell with a row for each {kind}; preparets arranges a time series so"))),
        }
    }

    fn cut(&self, sizes: &[usize]) -> Vec<Series<'_>> {
        let (whole, mut next) = (self.series(), 0);
        let band = |&size: &usize| {
            next += size;
            if size == whole.rows { self.series() } else { whole.band(next - size, size).into_owned() }
        };
        sizes.iter().map(band).collect()
    }

    /// Results in the form that these data had.
    pub fn alike(&self, results: Series, sizes: &[usize]) -> Result<Value> {
        if self.in_cell { cell_value(&results, sizes) } else { Ok(series_value(results)) }
    }
}

/// Copies columns of `size` rows to columns that are `stride` apart.
fn place(from: &[f64], size: usize, to: &mut [f64], stride: usize) {
    for (from, to) in from.chunks(size.max(1)).zip(to.chunks_mut(stride.max(1))) {
        to[..size].copy_from_slice(from);
    }
}

/// A cell with a row for each of the stacked signals.
pub fn cell_value(series: &Series, sizes: &[usize]) -> Result<Value> {
    let starts: Vec<usize> = sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size))).collect();
    let item = |signal: usize, step: usize| {
        let columns = series.step(step).chunks(series.rows.max(1));
        let values = columns.flat_map(|column| &column[starts[signal]..][..sizes[signal]]);
        Value::matrix(sizes[signal], series.samples, values.copied().collect())
    };
    Ok(Array::from_fn(sizes.len(), series.steps, item)?.into())
}

/// A cell with a row for each series. They have this many steps.
pub fn cell_of_rows(rows: &[Series], steps: usize) -> Result<Value> {
    let item = |row: usize, step| Value::matrix(rows[row].rows, rows[row].samples, rows[row].step(step).to_vec());
    Ok(Array::from_fn(rows.len(), steps, item)?.into())
}

/// Initial delay states for signals of these sizes. Nothing, or an empty cell among others, means zeros.
pub fn to_states(value: &Value, sizes: &[usize], samples: usize) -> Result<Option<Series<'static>>> {
    if value.is_empty() {
        return Ok(None);
    }
    let states = match value {
        Value::Cell(cell) if cell.rows() == sizes.len() && cell.iter().any(Value::is_empty) => {
            let zeros = |row: usize| Series::filled(sizes[row], samples, 1, 0.0).map(series_value);
            let items = cell
                .iter()
                .enumerate()
                .map(|(at, item)| if item.is_empty() { zeros(at % sizes.len()) } else { Ok(item.clone()) });
            Signals::new(&Array::new(cell.shape().clone(), items.collect::<Result<_>>()?).into())?
        }
        _ => Signals::new(value)?,
    };
    let mut series = states.series().into_owned();
    if !states.in_cell && samples > 0 && series.samples.is_multiple_of(samples) {
        (series.samples, series.steps) = (samples, series.samples / samples);
    }
    Ok(Some(series))
}

/// Error weights, spread over the shape of the targets.
pub fn to_error_weights(value: &Value, targets: &Series) -> Result<Option<Series<'static>>> {
    if value.is_empty() {
        return Ok(None);
    }
    let given = Signals::new(value)?;
    let (weights, &Series { rows, samples, steps, .. }) = (given.series(), targets);
    if *weights.values == [1.0] {
        return Ok(None);
    }
    if [(weights.rows, rows), (weights.samples, samples), (weights.steps, steps)]
        .iter()
        .any(|&(has, needs)| has != 1 && has != needs)
    {
        bail!(
            "the error weights are {}x{}, which does not fit targets of {rows}x{samples}",
            weights.rows,
            weights.samples
        );
    }
    let weight = |at: usize| {
        let (row, sample, step) = (at % rows, at / rows % samples, at / rows / samples);
        weights.column(step % weights.steps * weights.samples + sample % weights.samples)[row % weights.rows]
    };
    Ok(Some(Series { values: (0..targets.values.len()).map(weight).collect(), rows, samples, steps }))
}
