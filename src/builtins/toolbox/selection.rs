//! Counting, picking and joining along the four directions of network data: elements, samples, time steps and signals.

use super::convert::several;
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Array, Subscript, Value};

builtins! {
    /// The sizes of network data. A cell has a row for each signal and a column for each time step, and each matrix
    /// in it a row for each element and a column for each sample.
    ///
    /// >> [n, q, ts, m] = nnsize({[1; 2] [3; 4] [5; 6]}); fprintf('%d %d %d %d\n', n, q, ts, m)
    /// 2 1 3 1
    "[elements, samples, steps, signals] = nnsize(X)" | "n = numelements(X)" | "n = numsamples(X)"
        | "n = numtimesteps(X)" | "n = numsignals(X)" => |call| {
        let data = as_cell(call.arg(0)?);
        let elements = Value::column(data.iter().take(data.rows()).map(|item| item.rows() as f64).collect());
        let sizes = [elements, data.first().map_or(0, Value::cols).into(), data.cols().into(), data.rows().into()];
        several(sizes.into_iter().skip(Direction::of(call) as usize))
    };

    /// The chosen elements, samples, time steps or signals of network data.
    ///
    /// >> Y = getsamples({[1 2 3] [4 5 6]}, 2); fprintf('%d %d\n', Y{:})
    /// 2 5
    "Y = getelements(X, ind)" | "Y = getsamples(X, ind)" | "Y = gettimesteps(X, ind)" | "Y = getsignals(X, ind)"
        => |call| {
        let (direction, data) = (Direction::of(call), call.arg(0)?);
        let path = direction.path(call.arg(1)?);
        match data {
            _ if !direction.is_inside() => value::read(&as_cell(data).into(), &path),
            Value::Cell(items) => Ok(items.try_map(|item| value::read(item, &path))?.into()),
            _ => value::read(data, &path),
        }
    };

    /// Joins network data along their elements, samples, time steps or signals.
    ///
    /// `catsamples(..., 'pad')` first lengthens the shorter series with NaN.
    ///
    /// >> Y = catsamples({1 2}, {3}, 'pad'); fprintf('%d %d\n', Y{:})
    /// 1 3
    /// 2 NaN
    "Y = catelements(X1, ...)" | "Y = catsamples(X1, ...)" | "Y = cattimesteps(X1, ...)" | "Y = catsignals(X1, ...)"
        => join;

    /// Network data with the chosen elements, samples, time steps or signals replaced.
    ///
    /// >> Y = setsamples({[1 2] [3 4]}, 2, {8 9}); fprintf('%d %d\n', Y{:})
    /// 1 8
    /// 3 9
    "Y = setelements(X, ind, V)" | "Y = setsamples(X, ind, V)" | "Y = settimesteps(X, ind, V)" | "Y = setsignals(X, ind, V)"
        => replace;

    /// Cuts a series to a number of time steps, or lengthens it with a value (NaN).
    ///
    /// >> Y = extendts({1 2}, 3, 0); fprintf('%d %d %d\n', Y{:})
    /// 1 2 0
    "Y = extendts(X, steps)" | "Y = extendts(X, steps, value)" => |call| {
        Ok(lengthened(&as_cell(call.arg(0)?), call.count(1)?, call.scalar_or(2, f64::NAN)?)?.into())
    };
}

#[derive(Clone, Copy)]
enum Direction {
    Elements,
    Samples,
    Steps,
    Signals,
}

impl Direction {
    fn of(call: &Call) -> Self {
        match &call.name[3..] {
            "samples" => Self::Samples,
            "timesteps" => Self::Steps,
            "signals" => Self::Signals,
            _ => Self::Elements,
        }
    }

    fn axis(self) -> usize {
        usize::from(matches!(self, Self::Samples | Self::Steps))
    }

    fn path(self, indices: &Value) -> [Subscript; 1] {
        let subscript = |axis| if axis == self.axis() { indices.clone() } else { Value::Colon };
        [Subscript::Paren((0..2).map(subscript).collect())]
    }

    /// Whether it runs inside each matrix, and not along the cell.
    fn is_inside(self) -> bool {
        matches!(self, Self::Elements | Self::Samples)
    }
}

/// A matrix is one signal at one time step.
pub fn as_cell(data: &Value) -> Array<Value> {
    data.cell().map_or_else(|_| Array::scalar(data.clone()), |items| (**items).clone())
}

fn lengthened(data: &Array<Value>, steps: usize, filler: f64) -> Result<Array<Value>> {
    let blank = |item: &Value| Array::filled(item.shape(), filler).map(Value::from);
    let blanks = data.iter().take(data.rows()).map(blank).collect::<Result<Vec<_>>>()?;
    let item = |signal: usize, step| if step < data.cols() { data.at(signal, step) } else { &blanks[signal] }.clone();
    if blanks.is_empty() { Ok(data.clone()) } else { Array::from_fn(blanks.len(), steps, item) }
}

fn replace(call: &mut Call) -> Result<Value> {
    let (direction, data, new) = (Direction::of(call), call.arg(0)?, as_cell(call.arg(2)?));
    let path = direction.path(call.arg(1)?);
    let stored = |mut whole: Value, part: Value| value::store(&mut whole, &path, part).map(|()| whole);
    match data {
        _ if !direction.is_inside() => stored(as_cell(data).into(), new.into()),
        Value::Cell(items) if new.len() == 1 || new.shape() == items.shape() => {
            let changed = items.iter().zip(new.iter().cycle()).map(|(item, part)| stored(item.clone(), part.clone()));
            Ok(Array::new(items.shape().clone(), changed.collect::<Result<_>>()?).into())
        }
        Value::Cell(items) => Err(call.expected(2, &format!("a {} cell, like the data", items.shape()))),
        _ => stored(data.clone(), call.arg(2)?.clone()),
    }
}

fn join(call: &mut Call) -> Result<Value> {
    let (direction, pads) = (Direction::of(call), call.take_flag("pad"));
    if direction.is_inside() && call.args.iter().all(|data| data.cell().is_err()) {
        return value::concat(direction.axis(), &call.args);
    }
    let mut parts: Vec<_> = call.args.iter().map(as_cell).collect();
    if !direction.is_inside() {
        return value::concat(direction.axis(), &parts.into_iter().map(Value::from).collect::<Vec<_>>());
    }
    if pads {
        let steps = parts.iter().map(Array::cols).max().unwrap_or(0);
        parts = parts.iter().map(|part| lengthened(part, steps, f64::NAN)).collect::<Result<_>>()?;
    }
    let shape = parts[0].shape().clone();
    if let Some(odd) = parts.iter().position(|part| *part.shape() != shape) {
        return Err(call.expected(odd, &format!("a {shape} cell, like the first")));
    }
    let joined =
        |at: usize| value::concat(direction.axis(), &parts.iter().map(|part| part[at].clone()).collect::<Vec<_>>());
    Ok(Array::new(shape.clone(), (0..shape.count()).map(joined).collect::<Result<_>>()?).into())
}
