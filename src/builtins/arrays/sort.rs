//! Sorting numbers and text.

use super::rearrange::along;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Text, Value};
use crate::{bail, builtins};
use std::cmp::Ordering;
use std::rc::Rc;

builtins! {
    /// Sorts each column, or along a dimension, and gives the order. Equal elements keep their order, and NaN counts as largest.
    ///
    /// >> [s, order] = sort([3 1 2], 'descend'); disp([s; order])
    /// 3 2 1
    /// 1 3 2
    "[B, I] = sort(A)" | "[B, I] = sort(A, dim, 'descend')" => |call| {
        let (descending, _) = (call.take_flag("descend"), call.take_flag("ascend"));
        if call.text_at(1).is_some() {
            call.choice(1, &["ascend", "descend"])?;
        }
        let axis = call.axis(1)?.unwrap_or(call.args[0].shape().first_long_axis());
        sorted(call, axis, descending, usize::MAX)
    };

    /// The k largest or smallest elements of each column, and where they are.
    ///
    /// >> disp(maxk([3 9 4 7], 2))
    /// 9 7
    "[B, I] = maxk(A, k)" | "[B, I] = maxk(A, k, dim)" | "[B, I] = mink(A, k)" | "[B, I] = mink(A, k, dim)" => |call| {
        let (axis, count) = (call.axis(2)?.unwrap_or(call.args[0].shape().first_long_axis()), call.count(1)?);
        sorted(call, axis, call.name == "maxk", count)
    };

    /// Sorts whole rows, by all columns or by those listed. A negative column sorts downwards.
    ///
    /// >> disp(sortrows([2 1; 1 5; 2 7], [1 -2]))
    /// 1 5
    /// 2 7
    /// 2 1
    "[B, I] = sortrows(A)" | "[B, I] = sortrows(A, columns, 'descend')" => sort_rows;

    /// Whether a vector is in ascending order, or with 'descend' the opposite.
    ///
    /// >> disp(issorted([1 2 2 5]))
    /// 1
    "tf = issorted(v)" | "tf = issorted(v, direction)" => |call| {
        let descending = call.len() > 1 && call.choice(1, &["ascend", "descend"])? == "descend";
        let keys = call.convert(0, keys)?;
        Ok(keys.is_sorted_by(|&a, &b| if descending { compare(b, a).is_le() } else { compare(a, b).is_le() }).into())
    };
}

/// An integer that sorts as the number does, with NaN last and the two zeros equal.
#[inline]
fn rank(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    if number.is_nan() { u64::MAX } else { bits ^ ((bits as i64 >> 63) as u64 | 1 << 63) }
}

#[inline]
pub(super) fn compare(a: f64, b: f64) -> Ordering {
    rank(a).cmp(&rank(b))
}

/// The zero-based order that sorts numbers, keeping equal ones as they come.
pub fn sorted_order(numbers: &[f64], descending: bool) -> Vec<usize> {
    let flip = if descending { u64::MAX } else { 0 };
    let mut keyed: Vec<u128> =
        numbers.iter().zip(0..).map(|(&number, at)| u128::from(rank(number) ^ flip) << 64 | at).collect();
    keyed.sort_unstable();
    keyed.into_iter().map(|key| key as usize).collect()
}

/// Numbers that sort as the elements do, and are equal where they are.
pub(super) fn keys(value: &Value) -> Result<Rc<Array<f64>>> {
    fn ranks<T: crate::value::Element>(items: &Array<T>, order: impl Fn(&T, &T) -> Ordering) -> Rc<Array<f64>> {
        let mut sorted: Vec<&T> = items.iter().collect();
        sorted.sort_unstable_by(|a, b| order(a, b));
        Rc::new(items.map(|item| sorted.partition_point(|other| order(other, item).is_lt()) as f64))
    }
    match value {
        Value::Cell(items) if value.texts().is_none() && items.iter().all(|item| matches!(item, Value::Num(_))) => {
            items.try_map(Value::scalar).map(Rc::new)
        }
        Value::Cell(_) | Value::String(_) => {
            Ok(ranks(&value.texts().ok_or_else(|| value.mismatch("numbers, or a cell array of texts"))?, Text::cmp))
        }
        Value::Complex(numbers) => {
            Ok(ranks(numbers, |a, b| compare(a.norm(), b.norm()).then(compare(a.arg(), b.arg()))))
        }
        other => other.real(),
    }
}

fn sorted(call: &mut Call, axis: usize, descending: bool, limit: usize) -> Result<Value> {
    let keys = call.convert(0, keys)?;
    let (before, along, _) = keys.shape().split_at_axis(axis);
    let length = along.min(limit);
    if call.outputs < 2 && length == along && matches!(call.args[0], Value::Real(_)) {
        return keys
            .map_lanes(axis, along, |lane, out| {
                out.copy_from_slice(lane);
                out.sort_unstable_by_key(|&number| if descending { !rank(number) } else { rank(number) });
            })
            .map(Value::from);
    }
    let order = keys.map_lanes(axis, length, |lane, out| {
        let mut order = sorted_order(lane, descending);
        if limit != usize::MAX {
            order.sort_by_key(|&at| lane[at].is_nan());
        }
        out.copy_from_slice(&order[..length]);
    })?;
    let source = |(at, step): (usize, &usize)| at % before + before * (step + along * (at / (before * length)));
    let positions: Vec<usize> = order.iter().enumerate().map(source).collect();
    Ok(Value::list(vec![
        call.args[0].gather(order.shape().clone(), &positions)?,
        order.map(|&at| at as f64 + 1.0).into(),
    ]))
}

/// Compares two rows of a matrix by columns, each with whether it sorts downwards.
pub(super) fn compare_rows(
    keys: &Array<f64>,
    a: usize,
    b: usize,
    columns: impl Iterator<Item = (usize, bool)>,
) -> Ordering {
    let in_column = |(col, downwards): (usize, bool)| {
        let order = compare(*keys.at(a, col), *keys.at(b, col));
        if downwards { order.reverse() } else { order }
    };
    columns.map(in_column).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn sort_rows(call: &mut Call) -> Result<Value> {
    let (descending, _) = (call.take_flag("descend"), call.take_flag("ascend"));
    let (value, cols) = (&call.args[0], call.args[0].cols());
    // The columns of a cell array may differ in kind, so each is ranked by itself.
    let key_columns = (0..cols).map(|col| keys(&along(value, 1, vec![col])?).map(Value::from));
    let keys = crate::value::concat(1, &key_columns.collect::<Result<Vec<_>>>()?)?.real()?;
    let listed = if call.len() > 1 { call.real(1)?.to_vec() } else { (1..=cols).map(|col| col as f64).collect() };
    if value.shape().len() > 2 || listed.iter().any(|col| !(1.0..=cols as f64).contains(&col.abs())) {
        bail!("`sortrows` needs a matrix and columns from 1 to {cols}");
    }
    let mut order: Vec<usize> = (0..value.rows()).collect();
    order.sort_by(|&a, &b| {
        compare_rows(&keys, a, b, listed.iter().map(|col| (col.abs() as usize - 1, descending || *col < 0.0)))
    });
    let numbers = Value::column(order.iter().map(|&row| row as f64 + 1.0).collect());
    Ok(Value::list(vec![along(value, 0, order)?, numbers]))
}
