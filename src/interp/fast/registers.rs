//! Small real matrices in registers. A result is written into the buffer that its register held last time.

use super::set_number;
use crate::interp::code::{Code, Reg};
use crate::value::{Array, Element, Value};
use std::rc::Rc;

/// Above this many elements, the general code is as fast, and frees its temporaries.
pub const SMALL: usize = 4096;
pub const SCALAR: Size = (1, 1);

/// Rows and columns. Unlike an array of two, a pair stays in the processor's registers.
pub type Size = (usize, usize);

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub data: &'a [f64],
    pub size: Size,
}

#[inline(always)]
pub fn size_of<T: Element>(array: &Array<T>) -> Option<Size> {
    array.shape().as_matrix().map(|[rows, cols]| (rows, cols))
}

/// A real matrix that is not empty.
#[inline(always)]
pub fn matrix(value: &Value) -> Option<Matrix<'_>> {
    match value {
        Value::Real(array) if !array.is_empty() => Some(Matrix { data: array, size: size_of(array)? }),
        Value::Num(number) => Some(Matrix { data: std::slice::from_ref(number), size: SCALAR }),
        _ => None,
    }
}

#[inline(always)]
pub fn small(value: &Value) -> Option<Matrix<'_>> {
    matrix(value).filter(|matrix| matrix.data.len() <= SMALL)
}

/// As [`small`], for operators, to which a logical scalar is a number.
#[inline(always)]
pub fn operand(value: &Value) -> Option<Matrix<'_>> {
    match value {
        Value::Bool(flag) => Some(Matrix { data: if *flag { &[1.0] } else { &[0.0] }, size: SCALAR }),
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
pub fn output(slot: &mut Value, size: Size) -> &mut [f64] {
    #[cold]
    fn renew(slot: &mut Value) {
        *slot = Value::Real(Rc::new(Array::empty()));
    }
    if size == SCALAR {
        set_number(slot, 0.0);
    } else if !is_spare(slot) {
        renew(slot);
    }
    match slot {
        Value::Real(array) => Rc::get_mut(array).map_or(&mut [], |array| array.recycle(size.0, size.1)),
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
