//! Fast paths for calls of built-ins that declare a kernel.

use super::arrays::zip_into;
use super::registers::{Matrix, SMALL, output, release, small, with_registers};
use super::set_number;
use crate::interp::Kernel;
use crate::interp::code::{Code, Reg};
use crate::numeric::vector::LANES;
use crate::value::Value;
use crate::value::index::position;

#[inline(never)]
pub fn with_one(code: &Code, regs: &mut [Value], dst: Reg, argument: Reg, kernel: Kernel) -> Option<()> {
    if let Some(result) = kernel.of_value(&regs[argument as usize]) {
        release(code, regs, argument);
        set_number(&mut regs[dst as usize], result);
        return Some(());
    }
    with_registers(regs, dst, [argument], |slot, [argument]| match kernel {
        Kernel::Map(_) | Kernel::PartialMap(_) => {
            let argument = small(argument)?;
            let out = output(slot, argument.size);
            out.iter_mut().zip(argument.data).for_each(|(out, &x)| *out = x);
            kernel.map(out)
        }
        Kernel::Reduce(_) | Kernel::Extreme(..) => each_column(slot, small(argument)?, kernel),
        _ => None,
    })
}

#[inline(never)]
pub fn with_two(code: &Code, regs: &mut [Value], dst: Reg, [a, b]: [Reg; 2], kernel: Kernel) -> Option<()> {
    if let Value::Num(second) = regs[b as usize]
        && let Some(result) = kernel.of_pair(&regs[a as usize], second)
    {
        release(code, regs, a);
        set_number(&mut regs[dst as usize], result);
        return Some(());
    }
    with_registers(regs, dst, [a, b], |slot, arguments| match (kernel, arguments) {
        (Kernel::Pair(function) | Kernel::Extreme(function, _), [a, b]) => {
            zip_into(slot, small(a)?, small(b)?, function)
        }
        (Kernel::Reduce(_), [a, Value::Num(1.0)]) => each_column(slot, small(a)?, kernel),
        (Kernel::Reduce(_), [a, Value::Num(2.0)]) => each_row(slot, small(a)?, kernel),
        (Kernel::Fill(number), [&Value::Num(rows), &Value::Num(cols)]) => {
            let (rows, cols) = (position(rows)? + 1, position(cols)? + 1);
            (rows.saturating_mul(cols) <= SMALL).then(|| output(slot, (rows, cols)).fill(number))
        }
        _ => None,
    })
}

fn each_column(slot: &mut Value, Matrix { data, size: (rows, cols) }: Matrix, kernel: Kernel) -> Option<()> {
    for (out, column) in output(slot, (1, cols)).iter_mut().zip(data.chunks_exact(rows)) {
        *out = kernel.fold(column)?;
    }
    Some(())
}

/// Only for short rows, which a kernel adds in the same order as the general code.
fn each_row(slot: &mut Value, Matrix { data, size: (rows, cols) }: Matrix, kernel: Kernel) -> Option<()> {
    let mut buffer = [0.0; LANES - 1];
    let lane = buffer.get_mut(..cols)?;
    for (row, out) in output(slot, (rows, 1)).iter_mut().enumerate() {
        lane.iter_mut().enumerate().for_each(|(col, x)| *x = data[row + col * rows]);
        *out = kernel.fold(lane)?;
    }
    Some(())
}
