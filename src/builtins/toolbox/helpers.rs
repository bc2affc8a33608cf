//! Small functions that shape data for networks.

use super::convert::{cell_row, optional, ranges_value, series_value, several, to_count, to_ranges};
use super::selection::as_cell;
use super::signals::{Signals, cell_value};
use crate::diag::Result;
use crate::interp::Call;
use crate::nn::{Series, largest};
use crate::numeric::{Random, vector};
use crate::syntax::ast::BinaryOp;
use crate::value::{Array, Shape, Value, ops};
use crate::{builtins, error};

builtins! {
    /// The smallest and largest value of each row, as two columns.
    ///
    /// >> fprintf('%d %d\n', minmax([3 1 2; 7 9 8])')
    /// 1 3
    /// 7 9
    "PR = minmax(P)" => |call| {
        let data = call.convert(0, Signals::new)?;
        let mut ranges: Vec<Value> = data.apart().iter().map(|signal| ranges_value(&signal.ranges())).collect();
        Ok(if data.in_cell { Array::column(ranges).into() } else { ranges.swap_remove(0) })
    };

    /// Turns concurrent samples, the columns of a matrix, into a sequence: a cell with one of them at each time step.
    ///
    /// >> S = con2seq([1 2 3]); fprintf('%d %d\n', numel(S), S{2})
    /// 3 2
    "S = con2seq(P)" | "S = con2seq(P, steps)" => |call| {
        let data = call.convert(0, Signals::new)?;
        let columns = data.series().columns();
        let steps = optional(call, 1, columns, |steps| to_count(steps, 1))?;
        if columns > 0 && !columns.is_multiple_of(steps) {
            return Err(call.blame(1, error!("{columns} columns do not divide into {steps} time steps")));
        }
        cell_value(&Series { samples: columns / steps.max(1), steps: steps.min(columns), ..data.series() }, &data.sizes)
    };

    /// Turns a sequence into a cell that holds one matrix, with the time steps side by side.
    ///
    /// >> C = seq2con({1 2 3}); fprintf('%d %d %d\n', C{1})
    /// 1 2 3
    "C = seq2con(S)" => seq2con;

    /// Turns a matrix into a sequence (`tonndata`) and back (`fromnndata`).
    ///
    /// Time runs along the columns if `byColumn` is true, and else along the rows.
    ///
    /// >> S = tonndata([1; 2; 3], false, false); fprintf('%d %d\n', size(S))
    /// 1 3
    "[S, wasMatrix] = tonndata(X)" | "[S, wasMatrix] = tonndata(X, byColumn, cellTime)" | "X = fromnndata(S)"
        | "X = fromnndata(S, toMatrix, byColumn, cellTime)" => nndata;

    /// Turns class numbers into columns that have a 1 in that row. `N` is the number of rows.
    ///
    /// >> fprintf('%d %d %d\n', ind2vec([1 3]))
    /// 1 0 0
    /// 0 0 1
    "V = ind2vec(ind)" | "V = ind2vec(ind, N)" => ind2vec;

    /// The row of the largest element of each column, and the number of rows.
    ///
    /// >> fprintf('%d %d\n', vec2ind([0.1 0.7; 0.9 0.3]))
    /// 2 1
    "[ind, N] = vec2ind(V)" => vec2ind;

    /// Every way to stack one column from each argument, the first varying fastest.
    ///
    /// >> fprintf('%d%d %d%d %d%d %d%d\n', combvec([0 1], [0 1]))
    /// 00 10 01 11
    "C = combvec(A, ...)" => combvec;

    /// Scales each column (`normc`) or each row (`normr`) to length 1.
    ///
    /// >> fprintf('%g %g\n', normc([3; 4]))
    /// 0.6 0.8
    "N = normc(M)" | "N = normr(M)" => |call| each_cell(call, &|matrix| {
        let flip = |matrix: Array<f64>| if call.name == "normr" { matrix.transposed() } else { Ok(matrix) };
        let mut columns = flip(matrix.clone().into_real()?)?;
        let rows = columns.rows().max(1);
        for column in columns.chunks_mut(rows) {
            let length = vector::norm(column);
            column.iter_mut().for_each(|x| *x = if length == 0.0 { (rows as f64).sqrt().recip() } else { *x / length });
        }
        Ok(flip(columns)?.into())
    });

    /// Rounds to the nearest multiple of `q`.
    ///
    /// >> fprintf('%g %g\n', quant([1.33 2.68], 0.5))
    /// 1.5 2.5
    "Y = quant(X, q)" => |call| {
        let step = call.scalar(1)?;
        each_cell(call, &|values| Ok(values.real()?.map(|x| (x / step).round() * step).into()))
    };

    /// The square root or the negative of a matrix, or of each matrix in a cell.
    ///
    /// >> Y = gsqrt({4 9}); fprintf('%d %d\n', Y{:})
    /// 2 3
    "Y = gsqrt(X)" | "Y = gnegate(X)" => |call| {
        let apply = if call.name == "gsqrt" { f64::sqrt } else { |x: f64| -x };
        each_cell(call, &|values| Ok(values.real()?.map(|&x| apply(x)).into()))
    };

    /// Adds a row that gives each column the length `r`, so that scaling to one length loses nothing.
    ///
    /// >> fprintf('%g %g\n', pnormc(3, 5))
    /// 3 4
    "Y = pnormc(X, r)" => |call| {
        let (columns, length) = (call.matrix(0)?, call.scalar(1)?);
        if columns.is_empty() {
            return Ok(Value::empty());
        }
        let rest = |col: usize| (length * length - vector::dot(columns.col(col), columns.col(col))).sqrt();
        if (0..columns.cols()).any(|col| rest(col).is_nan()) {
            return Err(call.expected(1, "a length that no column exceeds"));
        }
        let element = |row, col| if row < columns.rows() { *columns.at(row, col) } else { rest(col) };
        Ok(Array::from_fn(columns.rows() + 1, columns.cols(), element)?.into())
    };

    /// Q copies of a bias column, side by side.
    ///
    /// >> fprintf('%d %d\n', size(concur([1; 2], 3)))
    /// 2 3
    "B = concur(b, Q)" => |call| {
        let copies = call.count(1)?;
        each_cell(call, &|bias| {
            let bias = bias.real()?;
            let shape = Shape::matrix(bias.rows(), bias.cols().saturating_mul(copies));
            Ok(Array::collect(shape.clone(), bias.iter().copied().cycle().take(shape.checked_count()?))?.into())
        })
    };

    /// Arithmetic element by element, on matrices or on cells of them.
    ///
    /// >> E = gsubtract({5 7}, {1 2}); fprintf('%d %d\n', E{:})
    /// 4 5
    "C = gadd(A, B)" | "C = gsubtract(A, B)" | "C = gmultiply(A, B)" | "C = gdivide(A, B)" => generalised;

    /// Random points in `C` clusters of `N` (10) each, with centres within the ranges `PR` and the deviation `sd` (1).
    ///
    /// >> fprintf('%d %d\n', size(nngenc([0 1; 0 1], 3, 5, 0.05)))
    /// 2 15
    "P = nngenc(PR, C)" | "P = nngenc(PR, C, N, sd)" => nngenc;

    /// Seeds the random numbers, as `rng(seed)` does.
    ///
    /// >> setdemorandstream(0); fprintf('%.4f\n', rand)
    /// 0.8147
    "setdemorandstream(seed)" => |call| {
        call.interp.random = Random::new(call.scalar(0)? as u32);
        Ok(Value::Unset)
    };

    /// Does nothing: there are no warnings about old functions to switch.
    ///
    /// >> nntwarn off
    "nntwarn" | "nntwarn(state)" => |_| Ok(Value::Unset);
}

/// Applies a function to the first argument, or to each matrix in it if it is a cell.
fn each_cell(call: &Call, apply: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    call.convert(0, |value| match value {
        Value::Cell(items) => Ok(items.try_map(apply)?.into()),
        _ => apply(value),
    })
}

fn generalised(call: &mut Call) -> Result<Value> {
    let op = match call.name {
        "gadd" => BinaryOp::Add,
        "gsubtract" => BinaryOp::Subtract,
        "gmultiply" => BinaryOp::Multiply,
        _ => BinaryOp::Divide,
    };
    let (left, right) = (call.take(0)?, call.take(1)?);
    if left.cell().is_err() && right.cell().is_err() {
        return ops::apply(op, left, right);
    }
    let [left, right] = [&left, &right].map(as_cell);
    let Some(shape) = left.shape().broadcast(right.shape()) else {
        return Err(error!("`{}` cannot pair a {} cell with a {} cell", call.name, left.shape(), right.shape()));
    };
    let pick = |items: &Array<Value>, at: usize| {
        items.at(at % shape.rows() % items.rows(), at / shape.rows() % items.cols()).clone()
    };
    let results = (0..shape.checked_count()?).map(|at| ops::apply(op, pick(&left, at), pick(&right, at)));
    Ok(Array::new(shape.clone(), results.collect::<Result<_>>()?).into())
}

fn nndata(call: &mut Call) -> Result<Value> {
    let first = 1 + usize::from(call.name == "fromnndata");
    let (by_column, cell_time) =
        (optional(call, first, true, Value::is_true)?, optional(call, first + 1, false, Value::is_true)?);
    let flip = |value: &Value| if by_column { Ok(value.clone()) } else { value.real()?.transposed().map(Value::from) };
    match call.arg(0)? {
        Value::Cell(steps) if first == 1 || cell_time => {
            several([cell_row(steps.iter().map(flip).collect::<Result<Vec<_>>>()?), Value::Bool(false)])
        }
        matrix if first == 1 => {
            let data = call.convert(0, |_| Signals::new(&flip(matrix)?))?;
            let series = Series { samples: 1, steps: data.series().samples, ..data.series() };
            several([cell_value(&series, &data.sizes)?, Value::Bool(true)])
        }
        _ => flip(&series_value(call.convert(0, Signals::new)?.series())),
    }
}

fn seq2con(call: &mut Call) -> Result<Value> {
    Ok(Array::column(call.convert(0, Signals::new)?.apart().into_iter().map(series_value).collect()).into())
}

fn ind2vec(call: &mut Call) -> Result<Value> {
    each_cell(call, &|indices| {
        let indices = indices.real()?;
        if let Some(wrong) = indices.iter().find(|&&index| index < 1.0 || index.fract() != 0.0) {
            return Err(error!("class numbers must be positive whole numbers, but there is {wrong}")
                .with_hint("if they start at 0, add 1"));
        }
        let largest = indices.iter().fold(0.0, |most: f64, &index| most.max(index)) as usize;
        let rows = call.given(1).map_or(Ok(largest), |rows| to_count(rows, largest))?;
        let mut vectors = Array::filled(Shape::matrix(rows, indices.len()), 0.0)?;
        indices.iter().enumerate().for_each(|(column, &index)| vectors[column * rows + index as usize - 1] = 1.0);
        Ok(vectors.into())
    })
}

fn vec2ind(call: &mut Call) -> Result<Value> {
    let indices = each_cell(call, &|vectors| {
        let vectors = vectors.real()?;
        Ok(Value::row(
            vectors.chunks(vectors.rows().max(1)).map(|column| (largest(column.iter().copied()) + 1) as f64).collect(),
        ))
    })?;
    several([indices, call.arg(0)?.rows().into()])
}

fn combvec(call: &mut Call) -> Result<Value> {
    let parts = (0..call.len()).map(|index| call.matrix(index)).collect::<Result<Vec<_>>>()?;
    let count = parts.iter().fold(1usize, |count, part| count.saturating_mul(part.cols()));
    let column = |combination: usize| {
        parts
            .iter()
            .scan(combination, |rest, part| Some(part.col(std::mem::replace(rest, *rest / part.cols()) % part.cols())))
            .flatten()
    };
    let rows = parts.iter().map(|part| part.rows()).sum();
    Ok(Array::collect(Shape::matrix(rows, count), (0..if rows == 0 { 0 } else { count }).flat_map(column).copied())?
        .into())
}

fn nngenc(call: &mut Call) -> Result<Value> {
    let (ranges, clusters) = (call.convert(0, to_ranges)?, call.count(1)?);
    let (each, deviation) = (optional(call, 2, 10, |count| to_count(count, 0))?, call.scalar_or(3, 1.0)?);
    let random = &mut call.interp.random;
    let centres = Array::from_fn(ranges.len(), clusters, |row, _| {
        ranges[row][0] + random.uniform() * (ranges[row][1] - ranges[row][0])
    })?;
    let point = |row, column| centres.at(row, column % clusters) + deviation * random.normal();
    Ok(Array::from_fn(ranges.len(), clusters.saturating_mul(each), point)?.into())
}
