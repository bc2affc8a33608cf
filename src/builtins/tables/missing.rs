//! Finding, dropping and filling the gaps in data.

use super::{Categorical, Table};
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Array, Missing, Subscript, Value};

builtins! {
    /// A gap, which becomes NaN among numbers and empty text among strings.
    ///
    /// >> x = [1 2 3]; x(2) = missing; disp([x missing])
    /// 1 NaN 3 NaN
    "m = missing" => |_| Ok(Value::object(Missing));

    /// Makes a gap of each of some values, in an array or in the variables of a table.
    ///
    /// >> disp(standardizeMissing([1 -99 3], -99))
    /// 1 NaN 3
    "B = standardizeMissing(A, values)" => |call| {
        let standardized = |data: &Value| {
            let mut data = data.clone();
            let gap = if data.cell().is_ok() { Value::cell_of_texts([""]) } else { Value::object(Missing) };
            let found = marked(&data, &call.args[1])?;
            if found.contains(&true) {
                value::store(&mut data, &[Subscript::Paren([found.into()].into_iter().collect())], gap)?;
            }
            Ok(data)
        };
        let Some(mut table) = call.args[0].as_object::<Table>().cloned() else { return standardized(&call.args[0]) };
        table.columns = table.columns.iter().map(standardized).collect::<Result<_>>()?;
        Ok(Value::object(table))
    };

    /// Where an array or a table has NaN, empty text or no category; or else one of the given values.
    ///
    /// >> disp(mat2str(ismissing([1 NaN])))
    /// [false true]
    "tf = ismissing(A)" | "tf = ismissing(A, values)" | "tf = anymissing(A)" => |call| {
        let gaps = match call.args.get(1) {
            Some(marks) => by_variable(&call.args[0], &|data| marked(data, marks))?,
            None => by_variable(&call.args[0], &gaps)?,
        };
        Ok(if call.name == "anymissing" { gaps.contains(&true).into() } else { gaps.into() })
    };

    /// Drops the rows that have a gap, or with `dim` 2 the columns. From a vector it drops elements.
    ///
    /// >> disp(mat2str(rmmissing([1 NaN; 3 4])))
    /// [3 4]
    "[B, dropped] = rmmissing(A)" | "[B, dropped] = rmmissing(A, dim)" => |call| {
        without_marked(call.arg(0)?, &by_variable(call.arg(0)?, &gaps)?, call.axis(1)?)
    };

    /// Drops the elements of a vector, or the rows, in which `isoutlier` finds one.
    ///
    /// >> disp(rmoutliers([1 2 100 3]))
    /// 1 2 3
    "[B, dropped] = rmoutliers(A)" | "[B, dropped] = rmoutliers(A, method)" => |call| {
        if call.len() > 1 {
            call.text(1)?;
        }
        let outliers = call.interp.call_builtin("isoutlier", call.args.clone(), 1)?.logical()?;
        without_marked(call.arg(0)?, &outliers, None)
    };

    /// Replaces what `isoutlier` finds, by a number or as `fillmissing` would.
    ///
    /// >> disp(filloutliers([1 2 100 4], 'linear'))
    /// 1 2 3 4
    "[B, replaced] = filloutliers(A, fill)" | "[B, replaced] = filloutliers(A, fill, method)" => |call| {
        let (data, fill) = (call.real(0)?, call.args.remove(1));
        if call.len() > 1 {
            call.text(1)?;
        }
        let outliers = call.interp.call_builtin("isoutlier", call.args.clone(), 1)?.logical()?;
        let gapped = Value::from(value::ops::broadcast(&data, &outliers, |&x, &is_out| if is_out { f64::NAN } else { x })?);
        let how = if fill.is_numeric() { vec!["constant".into(), fill] } else { vec![fill] };
        let filled = call.interp.call_builtin("fillmissing", [gapped].into_iter().chain(how).collect(), 1)?.real()?;
        // The gaps that were there before stay.
        let result = value::ops::broadcast(&data, &filled, |&old, &new| if old.is_nan() { old } else { new })?;
        Ok(Value::list(vec![Value::of_class(call.args[0].typed_class(), result), Value::Logical(outliers)]))
    };

    /// Fills each NaN of a column: with a 'constant', or from the 'previous', 'next' or 'nearest' value, or 'linear'.
    ///
    /// In a table it fills the numeric variables.
    ///
    /// >> disp(mat2str(fillmissing([1 NaN 3], 'linear')))
    /// [1 2 3]
    "B = fillmissing(A, method)" | "B = fillmissing(A, method, dim)" | "B = fillmissing(A, 'constant', value, dim)" => |call| {
        let Some(mut table) = call.arg(0)?.as_object::<Table>().cloned() else { return filled(call, call.arg(0)?, None) };
        for column in table.columns.iter_mut().filter(|column| column.is_numeric()) {
            *column = filled(call, column, Some(0))?;
        }
        Ok(Value::object(table))
    };
}

fn without_marked(data: &Value, gaps: &Array<bool>, axis: Option<usize>) -> Result<Value> {
    let is_row = gaps.shape().is_row() && data.as_object::<Table>().is_none();
    let axis = axis.unwrap_or(usize::from(is_row)).min(1);
    let dropped = gaps.reduce(1 - axis, |lane| lane.contains(&true))?;
    let mut subscripts = [Value::Colon, Value::Colon];
    subscripts[axis] = dropped.map(|gap| !gap).into();
    Ok(Value::list(vec![value::read(data, &[Subscript::Paren(subscripts.into_iter().collect())])?, dropped.into()]))
}

/// A test of each element of an array, or of each row of each variable of a table.
fn by_variable(data: &Value, test: &dyn Fn(&Value) -> Result<Array<bool>>) -> Result<Array<bool>> {
    let Some(table) = data.as_object::<Table>() else { return test(data) };
    let columns = table.columns.iter().map(test).collect::<Result<Vec<_>>>()?;
    let has_gap = |row, col: usize| columns[col].iter().skip(row).step_by(table.rows).any(|&gap| gap);
    Array::from_fn(table.rows, columns.len(), has_gap)
}

/// Where the data has one of some numbers or texts, which may come mixed in a cell array.
fn marked(data: &Value, marks: &Value) -> Result<Array<bool>> {
    let marks = marks.cell().map_or_else(|_| vec![marks.clone()], |items| items.to_vec());
    if data.is_numeric() {
        let numbers: Vec<_> = marks.iter().filter(|mark| mark.is_numeric()).map(Value::real).collect::<Result<_>>()?;
        let is_mark =
            |x: &f64| numbers.iter().flat_map(|listed| listed.iter()).any(|y| x == y || (x.is_nan() && y.is_nan()));
        return Ok(data.real()?.map(is_mark));
    }
    let words: Vec<_> = marks.iter().filter_map(Value::texts).flat_map(Array::into_data).collect();
    match data.texts().filter(|texts| texts.len() == data.len()) {
        Some(texts) => Ok(texts.map(|text| words.contains(text))),
        None => Array::filled(data.shape(), false),
    }
}

fn gaps(data: &Value) -> Result<Array<bool>> {
    match data {
        _ if let Some(labels) = data.as_object::<Categorical>() => Ok(labels.codes.map(|code| code.is_nan())),
        _ if data.as_object::<Missing>().is_some() => Ok(Array::scalar(true)),
        Value::String(texts) => Ok(texts.map(|text| text.is_empty())),
        Value::Cell(items) => Ok(items.map(|item| matches!(item, Value::Char(units) if units.is_empty()))),
        _ if data.is_numeric() => Ok(data.complex()?.map(|z| z.is_nan())),
        _ => Array::filled(data.shape(), false),
    }
}

fn filled(call: &Call, data: &Value, axis: Option<usize>) -> Result<Value> {
    let method = call.choice(1, &["constant", "previous", "next", "nearest", "linear"])?;
    let numbers = data.real().map_err(|error| call.blame(0, error))?;
    let constants = if method == "constant" { call.real(2)?.to_vec() } else { vec![f64::NAN] };
    let axis = axis.or(call.axis(2 + usize::from(method == "constant"))?).unwrap_or(numbers.shape().first_long_axis());
    let length = numbers.shape().extent(axis);
    if constants.len() != 1 && constants.len() * length != numbers.len() {
        return Err(call.expected(2, "one value, or one for each column"));
    }
    let mut constants = constants.into_iter().cycle();
    let result = numbers.map_lanes(axis, length, |lane, out| {
        let constant = constants.next().unwrap_or(f64::NAN);
        let known: Vec<usize> = (0..lane.len()).filter(|&at| !lane[at].is_nan()).collect();
        for (at, slot) in out.iter_mut().enumerate() {
            let after = known.partition_point(|&other| other < at);
            let (previous, next) = (after.checked_sub(1).map(|before| known[before]), known.get(after).copied());
            let source = match method {
                _ if next == Some(at) => next,
                "previous" => previous,
                "next" => next,
                "nearest" => next.into_iter().chain(previous).min_by_key(|other| other.abs_diff(at)),
                _ => None,
            };
            *slot = match source {
                Some(source) => lane[source],
                // Beyond the ends, the nearest two values give the line.
                None if method == "linear" && known.len() > 1 => {
                    let second = after.clamp(1, known.len() - 1);
                    let (left, right) = (known[second - 1], known[second]);
                    lane[left] + (lane[right] - lane[left]) * (at as f64 - left as f64) / (right - left) as f64
                }
                None => constant,
            };
        }
    })?;
    Ok(Value::of_class(data.typed_class(), result))
}
