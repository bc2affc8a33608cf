//! Fast paths through fields, cells and scalar subscripts, as in `s.w{k}(i,j)`.

use super::arrays::is_spare;
use super::{number, set_number};
use crate::interp::Kernel;
use crate::interp::code::{Code, Path, Reg, Step};
use crate::value::index::position;
use crate::value::{Shape, Value};
use std::rc::Rc;

/// The linear position of an element that exists in a matrix.
#[inline(always)]
pub fn offset(shape: &Shape, i: f64, j: f64) -> Option<usize> {
    let ([rows, cols], row, col) = (shape.as_matrix()?, position(i)?, position(j)?);
    (row < rows && col < cols).then(|| row + col * rows)
}

#[inline(always)]
fn locate(regs: &[Value], shape: &Shape, subscripts: &[Reg]) -> Option<usize> {
    match *subscripts {
        [i] => position(number(regs, i)?).filter(|&at| at < shape.count()),
        [i, j] => offset(shape, number(regs, i)?, number(regs, j)?),
        _ => None,
    }
}

#[inline(never)]
pub fn read(regs: &mut [Value], dst: Reg, path: &Path) -> Option<()> {
    let (mut value, mut steps) = (&regs[path.base as usize], path.steps.as_slice());
    let number = loop {
        (value, steps) = match (value, steps) {
            (&Value::Num(number), []) => break number,
            (Value::Unset, []) if let Kernel::Constant(number) = path.kernel.get() => break number,
            (Value::Unset, _) => return None,
            (_, []) => {
                regs[dst as usize] = value.clone();
                return Some(());
            }
            (Value::Real(array), [Step::Paren(at)]) => break array[locate(regs, array.shape(), at)?],
            (Value::Cell(items), [Step::Brace(at), rest @ ..]) => (&items[locate(regs, items.shape(), at)?], rest),
            (Value::Struct(record), [Step::Field(name), rest @ ..]) if record.len() == 1 => (record.get(name)?, rest),
            (Value::Struct(record), [Step::Paren(at), Step::Field(name), rest @ ..]) => {
                (&record.field(name)?[locate(regs, record.shape(), at)?], rest)
            }
            _ => return None,
        };
    };
    set_number(&mut regs[dst as usize], number);
    Some(())
}

#[inline(never)]
pub fn store(code: &Code, regs: &mut [Value], path: &Path, src: Reg) -> Option<()> {
    let mut base = std::mem::take(&mut regs[path.base as usize]);
    let done = store_within(&mut base, &path.steps, code, regs, src);
    regs[path.base as usize] = base;
    done
}

fn store_within(mut target: &mut Value, mut steps: &[Step], code: &Code, regs: &mut [Value], src: Reg) -> Option<()> {
    loop {
        (target, steps) = match (target, steps) {
            (target, []) => {
                match &mut regs[src as usize] {
                    Value::Unset => return None,
                    // The temporary gets the old buffer to fill next time.
                    source @ Value::Real(_) if code.is_temporary(src) && is_spare(target) => {
                        std::mem::swap(target, source)
                    }
                    source if code.is_temporary(src) => *target = std::mem::take(source),
                    source => *target = source.clone(),
                }
                return Some(());
            }
            (Value::Real(array), [Step::Paren(at)]) => {
                let at = locate(regs, array.shape(), at)?;
                return Rc::get_mut(array)?.put(at, number(regs, src)?);
            }
            (Value::Cell(items), [Step::Brace(at), rest @ ..]) => {
                let at = locate(regs, items.shape(), at)?;
                (&mut Rc::get_mut(items)?[at], rest)
            }
            (Value::Struct(record), [Step::Field(name), rest @ ..]) => {
                let [only] = Rc::get_mut(record)?.field_mut(name)? else { return None };
                (only, rest)
            }
            (Value::Struct(record), [Step::Paren(at), Step::Field(name), rest @ ..]) => {
                let at = locate(regs, record.shape(), at)?;
                (&mut Rc::get_mut(record)?.field_mut(name)?[at], rest)
            }
            _ => return None,
        };
    }
}
