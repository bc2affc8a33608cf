//! Fast paths on small real matrices. A result is written into the buffer that its register held last time.

use super::{number, set_number};
use crate::interp::code::{Code, Reg};
use crate::numeric::{self, View};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::index::{position, wrapped_position};
use crate::value::ops::scalar::{power, power_is_real};
use crate::value::{Array, Range, Value};
use crate::{with_arithmetic, with_comparison};
use std::rc::Rc;

/// Above this many elements, the general code is as fast, and frees its temporaries.
pub const SMALL: usize = 4096;
const SCALAR: [usize; 2] = [1, 1];

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub data: &'a [f64],
    pub dims: [usize; 2],
}

/// A real matrix that is not empty.
#[inline(always)]
fn matrix(value: &Value) -> Option<Matrix<'_>> {
    match value {
        Value::Real(array) if !array.is_empty() => Some(Matrix { data: array, dims: array.shape().as_matrix()? }),
        Value::Num(number) => Some(Matrix { data: std::slice::from_ref(number), dims: SCALAR }),
        _ => None,
    }
}

#[inline(always)]
pub fn small(value: &Value) -> Option<Matrix<'_>> {
    matrix(value).filter(|matrix| matrix.data.len() <= SMALL)
}

/// As [`small`], for operators, to which a logical scalar is a number.
#[inline(always)]
fn operand(value: &Value) -> Option<Matrix<'_>> {
    match value {
        Value::Bool(flag) => Some(Matrix { data: if *flag { &[1.0] } else { &[0.0] }, dims: SCALAR }),
        other => small(other),
    }
}

/// Whether a value is a small buffer that nothing else holds.
#[inline(always)]
pub fn is_spare(value: &Value) -> bool {
    matches!(value, Value::Real(array) if Rc::strong_count(array) == 1 && array.len() <= SMALL)
}

/// The elements of a register that is about to hold a matrix of the given size.
#[inline(always)]
pub fn output(slot: &mut Value, dims: [usize; 2]) -> &mut [f64] {
    #[cold]
    fn renew(slot: &mut Value) {
        *slot = Value::Real(Rc::new(Array::empty()));
    }
    if dims == SCALAR {
        set_number(slot, 0.0);
    } else if !is_spare(slot) {
        renew(slot);
    }
    match slot {
        Value::Real(array) => Rc::get_mut(array).map_or(&mut [], |array| array.recycle(dims)),
        Value::Num(number) => std::slice::from_mut(number),
        _ => unreachable!("set just above"),
    }
}

/// Lends `compute` the register `dst` and `N` others. If `dst` is one of them, it gets a new value to fill instead.
#[inline(always)]
pub fn with_registers<const N: usize>(
    regs: &mut [Value],
    dst: Reg,
    sources: [Reg; N],
    compute: impl FnOnce(&mut Value, [&Value; N]) -> Option<()>,
) -> Option<()> {
    let (before, rest) = regs.split_at_mut(dst as usize);
    let (slot, after) = rest.split_first_mut()?;
    let (mut fresh, mut is_source) = (Value::Unset, false);
    for reg in sources {
        is_source |= reg == dst;
    }
    let (out, old) = if is_source { (&mut fresh, &*slot) } else { (&mut *slot, &Value::Unset) };
    let mut values = [old; N];
    for (value, reg) in values.iter_mut().zip(sources) {
        if reg != dst {
            *value = if reg < dst { &before[reg as usize] } else { &after[(reg - dst - 1) as usize] };
        }
    }
    let outcome = compute(out, values);
    if is_source && outcome.is_some() {
        std::mem::swap(slot, &mut fresh);
    }
    // Dropping is a call, which the common case has no need of.
    if is_source {
        drop(fresh)
    } else {
        std::mem::forget(fresh)
    }
    outcome
}

#[inline(always)]
pub fn zip_into(slot: &mut Value, a: Matrix, b: Matrix, combine: impl Fn(f64, f64) -> f64) -> Option<()> {
    match paired(a, b) {
        Some(dims) => zip_runs(output(slot, dims), a.data, b.data, combine),
        None => expand_into(slot, a, b, combine)?,
    }
    Some(())
}

/// The size of the result, if the operands have one size or either is a scalar.
#[inline(always)]
fn paired(a: Matrix, b: Matrix) -> Option<[usize; 2]> {
    if a.data.len() == 1 { Some(b.dims) } else { (b.data.len() == 1 || a.dims == b.dims).then_some(a.dims) }
}

#[inline(always)]
fn zip_runs<T>(out: &mut [T], xs: &[f64], ys: &[f64], combine: impl Fn(f64, f64) -> T) {
    match (xs, ys) {
        (xs, &[y]) => out.iter_mut().zip(xs).for_each(|(out, &x)| *out = combine(x, y)),
        (&[x], ys) => out.iter_mut().zip(ys).for_each(|(out, &y)| *out = combine(x, y)),
        (xs, ys) => out.iter_mut().zip(xs).zip(ys).for_each(|((out, &x), &y)| *out = combine(x, y)),
    }
}

/// Pairs a matrix with a row or a column, or a row with a column.
#[inline(never)]
fn expand_into(slot: &mut Value, a: Matrix, b: Matrix, combine: impl Fn(f64, f64) -> f64) -> Option<()> {
    let [rows, cols] = [a.dims[0].max(b.dims[0]), a.dims[1].max(b.dims[1])];
    let fits =
        |[own_rows, own_cols]: [usize; 2]| (own_rows == rows || own_rows == 1) && (own_cols == cols || own_cols == 1);
    (fits(a.dims) && fits(b.dims) && rows * cols <= SMALL).then_some(())?;
    for (col, out) in output(slot, [rows, cols]).chunks_exact_mut(rows).enumerate() {
        let [xs, ys] = [a, b].map(|Matrix { data, dims }| &data[col.min(dims[1] - 1) * dims[0]..][..dims[0]]);
        zip_runs(out, xs, ys, &combine);
    }
    Some(())
}

/// An operator that works element by element on any sizes. `x = x + y` and its like work in place, for any size of `x`.
#[inline(never)]
pub fn elementwise(regs: &mut [Value], dst: Reg, a: Reg, b: Reg, combine: impl Fn(f64, f64) -> f64) -> Option<()> {
    if dst == a
        && let Ok([Value::Real(array), change]) = regs.get_disjoint_mut([dst as usize, b as usize])
        && let Some((array, change)) = Rc::get_mut(array).zip(small(change))
        && array.shape().as_matrix() == Some(change.dims)
    {
        array.iter_mut().zip(change.data).for_each(|(x, &y)| *x = combine(*x, y));
        return Some(());
    }
    with_registers(regs, dst, [a, b], |slot, [a, b]| zip_into(slot, operand(a)?, operand(b)?, combine))
}

#[inline(never)]
pub fn binary(op: BinaryOp, regs: &mut [Value], dst: Reg, a: Reg, b: Reg) -> Option<()> {
    let (left, right) = (operand(&regs[a as usize])?, operand(&regs[b as usize])?);
    match (op, left.data, right.data) {
        (BinaryOp::Power, _, [2.0]) | (BinaryOp::MatrixPower, [_], [2.0]) => {
            return elementwise(regs, dst, a, b, |x, _| power(x, 2.0));
        }
        (BinaryOp::Power, bases, exponents) | (BinaryOp::MatrixPower, bases @ [_], exponents @ [_])
            if power_is_real(bases, exponents) => {}
        (BinaryOp::MatrixDivide, _, [_]) | (BinaryOp::MatrixLeftDivide, [_], _) => {}
        (BinaryOp::Power | BinaryOp::MatrixPower | BinaryOp::MatrixDivide | BinaryOp::MatrixLeftDivide, ..) => {
            return None;
        }
        _ => {}
    }
    with_arithmetic!(op, |combine| elementwise(regs, dst, a, b, combine), {
        let ([x], [y]) = (left.data, right.data) else { return compare(op, regs, dst, a, b) };
        regs[dst as usize] = Value::Bool(with_comparison!(op, f64, |compare| compare(x, y), return None));
        Some(())
    })
}

/// A comparison of arrays, into the logical array that it made last time.
#[inline(never)]
fn compare(op: BinaryOp, regs: &mut [Value], dst: Reg, a: Reg, b: Reg) -> Option<()> {
    with_registers(regs, dst, [a, b], |slot, [a, b]| {
        let (a, b, Value::Logical(flags)) = (operand(a)?, operand(b)?, slot) else { return None };
        let out = Rc::get_mut(flags)
            .filter(|flags| paired(a, b).is_some_and(|dims| flags.shape().as_matrix() == Some(dims)))?;
        with_comparison!(op, f64, |holds| zip_runs(out, a.data, b.data, |x, y| holds(&x, &y)), return None);
        Some(())
    })
}

#[inline(never)]
pub fn product(regs: &mut [Value], dst: Reg, (a, flip_a): (Reg, bool), (b, flip_b): (Reg, bool)) -> Option<()> {
    with_registers(regs, dst, [a, b], |slot, [a, b]| {
        let (mut a, mut b) = (operand(a)?, operand(b)?);
        let view = |matrix: Matrix<'_>, flip| {
            let [rows, cols] = matrix.dims;
            if flip { [cols, rows] } else { [rows, cols] }
        };
        let (a_dims, b_dims) = (view(a, flip_a), view(b, flip_b));
        if a_dims == SCALAR || b_dims == SCALAR {
            // Transposing a vector leaves its elements in order.
            let in_order = |dims: [usize; 2], flip: bool| !flip || dims.contains(&1);
            (in_order(a_dims, flip_a) && in_order(b_dims, flip_b)).then_some(())?;
            (a.dims, b.dims) = (a_dims, b_dims);
            return zip_into(slot, a, b, |x, y| x * y);
        }
        if a_dims[1] != b_dims[0] || a_dims[0] * b_dims[1] > SMALL {
            return None;
        }
        let (a, b) = (View::new(a.data, a.dims[0], a.dims[1]), View::new(b.data, b.dims[0], b.dims[1]));
        let out = output(slot, [a_dims[0], b_dims[1]]);
        numeric::multiply(if flip_a { a.t() } else { a }, if flip_b { b.t() } else { b }, out);
        Some(())
    })
}

#[inline(never)]
pub fn unary(op: UnaryOp, regs: &mut [Value], dst: Reg, a: Reg) -> Option<()> {
    with_registers(regs, dst, [a], |slot, [a]| {
        let Matrix { data, dims: [rows, cols] } = small(a)?;
        match op {
            UnaryOp::Minus => output(slot, [rows, cols]).iter_mut().zip(data).for_each(|(out, x)| *out = -x),
            UnaryOp::Transpose | UnaryOp::ConjugateTranspose if rows == 1 || cols == 1 => {
                output(slot, [cols, rows]).copy_from_slice(data);
            }
            _ => return None,
        }
        Some(())
    })
}

/// Whether a comparison holds for every element.
#[inline(never)]
pub fn all_compare(op: BinaryOp, a: &Value, b: &Value) -> Option<bool> {
    let (xs, &[y]) = (operand(a)?.data, operand(b)?.data) else { return None };
    with_comparison!(op, f64, |compare| Some(xs.iter().all(|x| compare(x, &y))), None)
}

#[inline(never)]
pub fn range(slot: &mut Value, range: Range) -> Option<()> {
    (1.0..=SMALL as f64).contains(&range.count).then(|| range.fill(output(slot, [1, range.count as usize])))
}

/// Joins matrices side by side, or one above another.
#[inline(never)]
pub fn concat(regs: &mut [Value], dst: Reg, axis: u8, items: &[Reg]) -> Option<()> {
    let (along, across) = (usize::from(axis), usize::from(1 - axis));
    let mut dims = small(&regs[*items.first()? as usize])?.dims;
    for &item in &items[1..] {
        let more = small(&regs[item as usize]).filter(|more| more.dims[across] == dims[across])?;
        dims[along] += more.dims[along];
    }
    if items.contains(&dst) || dims[0] * dims[1] > SMALL {
        return None;
    }
    let mut slot = std::mem::take(&mut regs[dst as usize]);
    let (out, mut start) = (output(&mut slot, dims), 0);
    for part in items.iter().filter_map(|&item| small(&regs[item as usize])) {
        let run = if axis == 0 { part.dims[0] } else { part.data.len() };
        let (mut from, mut to) = (0, start);
        while from < part.data.len() {
            (0..run).for_each(|nth| out[to + nth] = part.data[from + nth]);
            (from, to) = (from + run, to + dims[0]);
        }
        start += run;
    }
    regs[dst as usize] = slot;
    Some(())
}

/// Empties a temporary that has been read, unless it has a buffer to fill again. Left there, another's array would be
/// kept alive, and copied at its next change.
#[inline(always)]
pub fn release(code: &Code, regs: &mut [Value], reg: Reg) {
    let value = &mut regs[reg as usize];
    let is_harmless = match &*value {
        Value::Num(_) => true,
        Value::Logical(flags) => Rc::strong_count(flags) == 1 && flags.len() <= SMALL,
        other => is_spare(other),
    };
    if !is_harmless && code.is_temporary(reg) {
        *value = Value::Unset;
    }
}

/// `base(i)` for a matrix of positions, or for `:`.
#[inline(never)]
pub fn gather(regs: &mut [Value], (dst, is_temporary): (Reg, bool), base: Reg, i: Reg) -> Option<()> {
    with_registers(regs, dst, [base, i], |slot, [base, i]| {
        let source = matrix(base)?;
        if let Value::Colon = i {
            return small(base).map(|source| output(slot, [source.data.len(), 1]).copy_from_slice(source.data));
        }
        let picks = small(i)?;
        let dims = match source.dims {
            _ if source.dims == SCALAR || !picks.dims.contains(&1) => picks.dims,
            [1, _] => [1, picks.data.len()],
            [_, 1] => [picks.data.len(), 1],
            _ => picks.dims,
        };
        // A variable must stay as it was if an index turns out to be bad.
        if !is_temporary
            && !picks.data.iter().fold(true, |valid, &pick| valid & (wrapped_position(pick) < source.data.len()))
        {
            return None;
        }
        for (out, &pick) in output(slot, dims).iter_mut().zip(picks.data) {
            *out = *source.data.get(wrapped_position(pick))?;
        }
        Some(())
    })
}

/// The start, stride and size of `(:, j)` or `(i, :)` in a matrix.
#[inline(always)]
fn line([rows, cols]: [usize; 2], i: &Value, j: &Value) -> Option<(usize, usize, [usize; 2])> {
    match (i, j) {
        (Value::Colon, &Value::Num(j)) => Some((position(j).filter(|&j| j < cols)? * rows, 1, [rows, 1])),
        (&Value::Num(i), Value::Colon) => Some((position(i).filter(|&i| i < rows)?, rows, [1, cols])),
        _ => None,
    }
}

#[inline(never)]
pub fn read_line(regs: &mut [Value], dst: Reg, base: Reg, i: Reg, j: Reg) -> Option<()> {
    with_registers(regs, dst, [base, i, j], |slot, [base, i, j]| {
        let source = matrix(base)?;
        let (start, stride, dims) = line(source.dims, i, j).filter(|(_, _, dims)| dims[0] * dims[1] <= SMALL)?;
        for (nth, out) in output(slot, dims).iter_mut().enumerate() {
            *out = source.data[start + nth * stride];
        }
        Some(())
    })
}

#[inline(never)]
pub fn store_line(regs: &mut [Value], base: Reg, i: Reg, j: Reg, src: Reg) -> Option<()> {
    let (start, stride, dims) = line(matrix(&regs[base as usize])?.dims, &regs[i as usize], &regs[j as usize])?;
    let fill = number(regs, src);
    let [Value::Real(array), source] = regs.get_disjoint_mut([base as usize, src as usize]).ok()? else { return None };
    let (array, source, count) = (Rc::get_mut(array)?, small(source)?, dims[0] * dims[1]);
    if fill.is_none() && !(source.dims.contains(&1) && source.data.len() == count) {
        return None;
    }
    for nth in 0..count {
        array[start + nth * stride] = fill.unwrap_or_else(|| source.data[nth]);
    }
    Some(())
}
