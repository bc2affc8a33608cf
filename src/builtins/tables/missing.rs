//! Finding, dropping and filling the gaps in data.

use super::{Categorical, Table};
use crate::builtins;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Array, Subscript, Value};

builtins! {
    /// Where an array or a table has NaN, empty text or no category.
    ///
    /// >> disp(mat2str(ismissing([1 NaN])))
    /// [false true]
    "tf = ismissing(A)" | "tf = anymissing(A)" => |call| {
        let gaps = gaps(call.arg(0)?)?;
        Ok(if call.name == "anymissing" { gaps.contains(&true).into() } else { gaps.into() })
    };

    /// Drops the rows that have a gap, or with `dim` 2 the columns. From a vector it drops elements.
    ///
    /// >> disp(mat2str(rmmissing([1 NaN; 3 4])))
    /// [3 4]
    "[B, dropped] = rmmissing(A)" | "[B, dropped] = rmmissing(A, dim)" => |call| {
        let (data, gaps) = (call.arg(0)?, gaps(call.arg(0)?)?);
        let is_row = gaps.shape().is_row() && data.as_object::<Table>().is_none();
        let axis = call.axis(1)?.unwrap_or(usize::from(is_row)).min(1);
        let dropped = gaps.reduce(1 - axis, |lane| lane.contains(&true))?;
        let mut subscripts = [Value::Colon, Value::Colon];
        subscripts[axis] = dropped.map(|gap| !gap).into();
        Ok(Value::list(vec![value::read(data, &[Subscript::Paren(subscripts.into_iter().collect())])?, dropped.into()]))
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

fn gaps(data: &Value) -> Result<Array<bool>> {
    if let Some(table) = data.as_object::<Table>() {
        let columns = table.columns.iter().map(gaps).collect::<Result<Vec<_>>>()?;
        let has_gap = |row, col: usize| columns[col].iter().skip(row).step_by(table.rows).any(|&gap| gap);
        return Array::from_fn(table.rows, columns.len(), has_gap);
    }
    match data {
        _ if let Some(labels) = data.as_object::<Categorical>() => Ok(labels.codes.map(|code| code.is_nan())),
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
