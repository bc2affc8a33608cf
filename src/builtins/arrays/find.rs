//! Finding elements, and converting between positions and subscripts.

use crate::diag::Result;
use crate::interp::Call;
use crate::value::index::position;
use crate::value::{Array, Shape, Value, ops};
use crate::{bail, builtins, numeric};
use smallvec::smallvec;
use std::rc::Rc;

builtins! {
    /// The positions of the elements that are not zero: all, or the first or last n. Or their rows, columns and values.
    ///
    /// >> disp(find([0 3 0 5]))
    /// 2 4
    "k = find(A)" | "k = find(A, n, 'last')" | "[row, col, v] = find(A)" => find;

    /// How many elements are not zero.
    ///
    /// >> disp(nnz([0 3 0 5]))
    /// 2
    "n = nnz(A)" => |call| Ok(nonzero(call)?.iter().filter(|&&flag| flag).count().into());

    /// The elements that are not zero, as a column.
    ///
    /// >> disp(nonzeros([0 3 0 5])')
    /// 3 5
    "v = nonzeros(A)" => |call| {
        let positions: Vec<usize> = nonzero(call)?.iter().enumerate().filter_map(|(at, &flag)| flag.then_some(at)).collect();
        call.args[0].gather(Shape::matrix(positions.len(), 1), &positions)
    };

    /// Which elements are NaN, infinite, or neither.
    ///
    /// >> disp(isfinite([1 Inf NaN]))
    /// 1 0 0
    "tf = isnan(A)" | "tf = isinf(A)" | "tf = isfinite(A)" => |call| Ok(match (call.arg(0)?, call.name) {
        (Value::Complex(numbers), "isnan") => numbers.map(|z| z.is_nan()),
        (Value::Complex(numbers), "isinf") => numbers.map(|z| z.re.is_infinite() || z.im.is_infinite()),
        (Value::Complex(numbers), _) => numbers.map(|z| z.is_finite()),
        (_, "isnan") => call.real(0)?.map(|x| x.is_nan()),
        (_, "isinf") => call.real(0)?.map(|x| x.is_infinite()),
        _ => call.real(0)?.map(|x| x.is_finite()),
    }.into());

    /// The positions that subscripts stand for in an array of the given size.
    ///
    /// >> disp(sub2ind([3 4], 2, 3))
    /// 8
    "k = sub2ind(size, row, ...)" => |call| {
        let shape = Shape::new(&call.real(0)?.map(|&extent| extent as usize));
        let (mut positions, mut stride) = (Array::scalar(1.0), 1.0);
        for at in 1..call.len() {
            let (subscripts, extent) = (call.real(at)?, shape.indexed_extent(at - 1, call.len() - 1));
            if subscripts.iter().any(|&subscript| position(subscript).is_none_or(|at| at >= extent)) {
                return Err(call.expected(at, &format!("whole subscripts from 1 to {extent}")));
            }
            positions = ops::broadcast(&positions, &subscripts, |sum, subscript| sum + (subscript - 1.0) * stride)?;
            stride *= extent as f64;
        }
        Ok(positions.into())
    };

    /// The subscripts of positions in an array of the given size.
    ///
    /// >> [row, col] = ind2sub([3 4], 8); disp([row col])
    /// 2 3
    "[row, ...] = ind2sub(size, k)" => |call| {
        let (extents, mut rest) = (call.real(0)?, call.real(1)?.map(|position| position - 1.0));
        if rest.iter().any(|&before| position(before + 1.0).is_none()) {
            return Err(call.expected(1, "whole positions from 1"));
        }
        let mut subscripts = Vec::new();
        for axis in 1..call.outputs {
            let extent = extents.get(axis - 1).copied().unwrap_or(1.0);
            subscripts.push(rest.map(|rest| rest % extent + 1.0).into());
            rest = rest.map(|rest| (rest / extent).floor());
        }
        subscripts.push(rest.map(|rest| rest + 1.0).into());
        Ok(Value::list(subscripts))
    };

    /// Collects values by their subscripts, one row of `subs` each, and sums each group or applies a function to it.
    ///
    /// >> disp(accumarray([1; 3; 1], [10; 20; 5])')
    /// 15 0 20
    "A = accumarray(subs, values)" | "A = accumarray(subs, values, size, f, fill)" => accumulate;

    /// There is no sparse type: `sparse` builds an ordinary matrix, adding up the values v at rows i and columns j.
    ///
    /// >> disp(full(sparse([2 1], [1 2], 5)))
    /// 0 5
    /// 5 0
    "S = sparse(A)" | "S = sparse(m, n)" | "S = sparse(i, j, v, m, n, room)" | "A = full(S)" => |call| match call.len() {
        1 => call.take(0),
        2 => Ok(Array::filled(call.size(0)?, 0.0)?.into()),
        4 => bail!("`sparse` takes the numbers of rows and of columns together"),
        count => {
            let (rows, cols) = (call.real(0)?, call.real(1)?);
            let pairs = rows.len().max(cols.len());
            if [rows.len(), cols.len()].iter().any(|&given| given != 1 && given != pairs) {
                bail!("`sparse` needs as many rows as columns, but got {} and {}", rows.len(), cols.len());
            }
            let subscripts = Array::from_fn(pairs, 2, |at, axis| [&rows, &cols][axis][at % [&rows, &cols][axis].len()])?;
            let size = if count > 4 { Value::row(vec![call.scalar(3)?, call.scalar(4)?]) } else { Value::empty() };
            call.args = smallvec![subscripts.into(), call.take(2)?, size];
            accumulate(call)
        }
    };

    /// An m-by-n matrix with the columns of B on its diagonals d, where 0 is the main one and 1 that above it.
    ///
    /// >> disp(spdiags([1 4; 2 5; 3 6], [0 1], 3, 3))
    /// 1 5 0
    /// 0 2 6
    /// 0 0 3
    "S = spdiags(B, d, m, n)" => |call| {
        let (bands, offsets, rows, cols) = (call.matrix(0)?, call.real(1)?, call.count(2)?, call.count(3)?);
        if bands.cols() != offsets.len() || bands.rows() < rows.min(cols) {
            return Err(call.expected(0, &format!("a column of {} numbers for each diagonal", rows.min(cols))));
        }
        let element = |row: usize, col: usize| {
            let here = (0..offsets.len()).filter(|&band| offsets[band] == col as f64 - row as f64);
            here.fold(0.0, |sum, band| sum + bands.at(if rows >= cols { col } else { row }, band))
        };
        Ok(Array::from_fn(rows, cols, element)?.into())
    };

    /// Always false, as there is no sparse type.
    ///
    /// >> disp(issparse(eye(2)))
    /// 0
    "tf = issparse(A)" => |_| Ok(false.into());
}

fn nonzero(call: &Call) -> Result<Rc<Array<bool>>> {
    match call.arg(0)? {
        Value::Logical(_) | Value::Complex(_) => call.args[0].logical(),
        _ => Ok(call.real(0)?.map(|&x| x != 0.0).into()),
    }
}

fn find(call: &mut Call) -> Result<Value> {
    let (flags, limit) = (nonzero(call)?, if call.len() > 1 { call.scalar(1)? as usize } else { usize::MAX });
    let found = (0..flags.len()).filter(|&at| flags[at]);
    let mut positions: Vec<usize> = match call.len() > 2 && call.choice(2, &["first", "last"])? == "last" {
        _ if limit >= flags.len() => crate::value::index::true_positions(&flags)?,
        true => found.rev().take(limit).collect(),
        false => found.take(limit).collect(),
    };
    if positions.first() > positions.last() {
        positions.reverse();
    }
    let shape = match (flags.shape().as_matrix(), positions.len()) {
        (Some([0, 0] | [1, 1]), 0) => Shape::EMPTY,
        (Some([1, _]), count) => Shape::matrix(1, count),
        (_, count) => Shape::matrix(count, 1),
    };
    let numbered = |part: &dyn Fn(usize) -> usize| {
        Array::collect(shape.clone(), positions.iter().map(|&at| part(at) as f64 + 1.0)).map(Value::from)
    };
    if call.outputs < 2 {
        return Array::collect(shape, positions.iter().map(|&at| at as i64 as f64 + 1.0)).map(Value::from);
    }
    let rows = flags.rows();
    Ok(Value::list(vec![
        numbered(&|at| at % rows)?,
        numbered(&|at| at / rows)?,
        call.args[0].gather(shape.clone(), &positions)?,
    ]))
}

fn accumulate(call: &mut Call) -> Result<Value> {
    if let Value::Cell(lists) = &call.args[0] {
        let columns = lists.try_map(|list| list.clone().reshaped(Shape::matrix(list.len(), 1)))?;
        call.args[0] = crate::value::concat(1, &columns)?;
    }
    let (subscripts, values) = (call.matrix(0)?, call.real(1)?);
    if subscripts.iter().any(|&subscript| position(subscript).is_none())
        || (subscripts.cols() == 0 && subscripts.rows() > 0)
    {
        return Err(call.expected(0, "positive whole subscripts"));
    }
    if values.len() != 1 && values.len() != subscripts.rows() {
        return Err(call.expected(1, &format!("one value, or {} of them", subscripts.rows())));
    }
    let needed: Vec<usize> =
        (0..subscripts.cols()).map(|axis| subscripts.col(axis).iter().fold(0.0, |a, &b| b.max(a)) as usize).collect();
    let shape = Shape::new(&if call.given(2).is_some() {
        call.real(2)?.iter().map(|&extent| extent as usize).collect()
    } else {
        needed.clone()
    });
    if needed.iter().enumerate().any(|(axis, &need)| need > shape.indexed_extent(axis, needed.len())) {
        bail!("the subscripts given to `{}` exceed the size {shape}", call.name);
    }
    let place = |row: usize| {
        (0..needed.len()).rev().fold(0, |at, axis| at * shape.extent(axis) + *subscripts.at(row, axis) as usize - 1)
    };
    let mut result = Array::filled(shape.clone(), call.scalar_or(4, 0.0)?)?;
    let each = (0..subscripts.rows()).map(|row| (place(row), values[row.min(values.len() - 1)]));
    let Some(function) = call.given(3).cloned() else {
        if call.given(4).is_some() {
            each.clone().for_each(|(at, _)| result[at] = 0.0);
        }
        each.for_each(|(at, value)| result[at] += value);
        return Ok(result.into());
    };
    let mut members = numeric::reserve(subscripts.rows())?;
    members.extend(each);
    members.sort_by_key(|&(at, _)| at);
    let mut cells = None;
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        match call.interp.call(&function, smallvec![Value::column(group.iter().map(|member| member.1).collect())], 1)? {
            Value::Cell(item) if item.len() == 1 => {
                let cells = match &mut cells {
                    Some(cells) => cells,
                    none => none.insert(Array::filled(shape.clone(), Value::empty())?),
                };
                cells[group[0].0] = item[0].clone();
            }
            number => result[group[0].0] = number.scalar()?,
        }
    }
    Ok(cells.map_or_else(|| result.into(), Value::from))
}
