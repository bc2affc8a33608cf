//! Loops that only do scalar arithmetic on numbers and array elements, run on bare doubles.
//!
//! The types are checked once, on the way in. Whatever is unusual, such as an index out of range, puts the numbers
//! back in their registers and leaves that instruction to the general code.

use super::set_number;
use crate::interp::Kernel;
use crate::interp::code::{Code, Label, Op, Reg};
use crate::interp::counter::Counter;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::index::wrapped_position;
use crate::value::ops::scalar::power_is_real;
use crate::value::{Range, Value};
use crate::{with_arithmetic, with_comparison};
use smallvec::SmallVec;
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// An index into the 256 numbers, which therefore needs no check.
type Slot = u8;

/// Jumps back between two looks at the interrupt flag.
const FUEL: u32 = 1 << 18;
/// Passes to leave to the boxed code after a try that did not pay.
const REST: u32 = 256;

/// One for each instruction of the loop. Labels count from its first.
#[derive(Clone, Copy, Debug)]
enum Step {
    Copy(Slot, Slot),
    Negate(Slot, Slot),
    /// Such as `pi`.
    Constant {
        dst: Slot,
        base: u8,
    },
    Add(Slot, Slot, Slot),
    Subtract(Slot, Slot, Slot),
    Multiply(Slot, Slot, Slot),
    Divide(Slot, Slot, Slot),
    Other(BinaryOp, Slot, Slot, Slot),
    Read1 {
        dst: Slot,
        base: u8,
        i: Slot,
    },
    Read2 {
        dst: Slot,
        base: u8,
        i: Slot,
        j: Slot,
    },
    Store1 {
        src: Slot,
        base: u8,
        i: Slot,
    },
    Store2 {
        src: Slot,
        base: u8,
        i: Slot,
        j: Slot,
    },
    Jump(u16),
    JumpUnless(Slot, u16),
    JumpUnlessCompare(BinaryOp, Slot, Slot, u16),
    Shortcut {
        dst: Slot,
        src: Slot,
        when: bool,
        to: u16,
    },
    Truth(Slot, Slot),
    For {
        counter: u8,
        variable: Slot,
        range: [Slot; 3],
    },
    While(u8),
    Next {
        counter: u8,
        variable: Slot,
        body: u16,
    },
    /// For the general code, if it is ever reached.
    Leave,
}

#[derive(Debug, Default)]
struct Plan {
    first: usize,
    steps: Vec<Step>,
    /// The register behind each slot.
    numbers: Vec<Reg>,
    /// The temporaries among them that hold a logical value.
    flags: Vec<Reg>,
    /// Those that an instruction other than a loop's head writes.
    assigned: Vec<Reg>,
    /// For each slot, whether it is not one of those.
    is_steady: Vec<bool>,
    /// Each name that is indexed or called: its register, one of its paths, and whether it is stored to.
    bases: Vec<(Reg, u32, bool)>,
}

/// What is known of one loop.
#[derive(Debug, Default)]
pub struct Unboxed {
    plan: OnceCell<Option<Plan>>,
    rest: Cell<u32>,
}

impl Plan {
    fn new(code: &Code, first: usize, last: usize) -> Option<Self> {
        let mut plan = Self { first, ..Self::default() };
        for &op in &code.ops[first..=last] {
            let step = plan.translate(code, op, last)?;
            plan.steps.push(step);
        }
        plan.is_steady = plan.numbers.iter().map(|reg| !plan.assigned.contains(reg)).collect();
        // The last slot takes the unused value of a `while` loop's counter.
        (plan.numbers.len() < 256 && plan.bases.iter().all(|(base, ..)| !plan.numbers.contains(base))).then_some(plan)
    }

    fn slot(&mut self, reg: Reg) -> Option<Slot> {
        let known = self.numbers.iter().position(|&number| number == reg);
        self.numbers.extend(known.is_none().then_some(reg));
        known.unwrap_or(self.numbers.len() - 1).try_into().ok()
    }

    fn target(&mut self, reg: Reg) -> Option<Slot> {
        self.assigned.push(reg);
        self.slot(reg)
    }

    /// A slot whose class matters, and so must be double.
    fn double(&mut self, reg: Reg) -> Option<Slot> {
        self.slot(reg).filter(|_| !self.flags.contains(&reg))
    }

    fn flag(&mut self, code: &Code, reg: Reg) -> Option<Slot> {
        self.flags.push(reg);
        self.target(reg).filter(|_| code.is_temporary(reg))
    }

    fn base(&mut self, reg: Reg, path: u32, is_stored: bool) -> Option<u8> {
        let at = self.bases.iter().position(|&(base, ..)| base == reg).unwrap_or(self.bases.len());
        self.bases.extend((at == self.bases.len()).then_some((reg, path, false)));
        self.bases[at].2 |= is_stored;
        at.try_into().ok()
    }

    fn translate(&mut self, code: &Code, op: Op, last: usize) -> Option<Step> {
        let first = self.first;
        let label =
            |to: Label| u16::try_from((to as usize).checked_sub(first)?).ok().filter(|_| to as usize <= last + 1);
        Some(match op {
            Op::Move { dst, src } => Step::Copy(self.target(dst)?, self.double(src)?),
            Op::Read { dst, path } => {
                let name = Some(&code.paths[path as usize]).filter(|path| path.steps.is_empty())?;
                match name.kernel.get() {
                    Kernel::Constant(_) => {
                        Step::Constant { dst: self.target(dst)?, base: self.base(name.base, path, false)? }
                    }
                    _ => Step::Copy(self.target(dst)?, self.double(name.base)?),
                }
            }
            Op::Unary { op: UnaryOp::Minus, dst, a } => Step::Negate(self.target(dst)?, self.slot(a)?),
            Op::Unary { op: UnaryOp::Not, .. } => return None,
            Op::Unary { dst, a, .. } => Step::Copy(self.target(dst)?, self.double(a)?),
            Op::Add { dst, a, b } => Step::Add(self.target(dst)?, self.slot(a)?, self.slot(b)?),
            Op::Subtract { dst, a, b } => Step::Subtract(self.target(dst)?, self.slot(a)?, self.slot(b)?),
            Op::Product { dst, a, b, .. } => Step::Multiply(self.target(dst)?, self.slot(a)?, self.slot(b)?),
            Op::Divide { dst, a, b } => Step::Divide(self.target(dst)?, self.slot(a)?, self.slot(b)?),
            Op::Binary { op, dst, a, b } => {
                let dst = with_arithmetic!(
                    op,
                    |_combine| self.target(dst)?,
                    with_comparison!(op, f64, |_compare| self.flag(code, dst)?, return None)
                );
                Step::Other(op, dst, self.slot(a)?, self.slot(b)?)
            }
            Op::Read1 { dst, base, i, path } => {
                Step::Read1 { dst: self.target(dst)?, base: self.base(base, path, false)?, i: self.double(i)? }
            }
            Op::Read2 { dst, base, i, j, path } => Step::Read2 {
                dst: self.target(dst)?,
                base: self.base(base, path, false)?,
                i: self.double(i)?,
                j: self.double(j)?,
            },
            Op::Store1 { src, base, i, path } => {
                Step::Store1 { src: self.slot(src)?, base: self.base(base, path, true)?, i: self.double(i)? }
            }
            Op::Store2 { src, base, i, j, path } => Step::Store2 {
                src: self.slot(src)?,
                base: self.base(base, path, true)?,
                i: self.double(i)?,
                j: self.double(j)?,
            },
            Op::Jump { to } => Step::Jump(label(to)?),
            Op::JumpUnless { test, to } => Step::JumpUnless(self.slot(test)?, label(to)?),
            Op::JumpUnlessCompare { op, a, b, to } => {
                Step::JumpUnlessCompare(op, self.slot(a)?, self.slot(b)?, label(to)?)
            }
            Op::Shortcut { dst, src, when, to, .. } => {
                Step::Shortcut { dst: self.flag(code, dst)?, src: self.slot(src)?, when, to: label(to)? }
            }
            Op::Truth { dst, src } => Step::Truth(self.flag(code, dst)?, self.slot(src)?),
            Op::ForRange { counter, variable, start, step, stop, .. } => Step::For {
                counter: counter.try_into().ok()?,
                variable: self.slot(variable)?,
                range: [self.slot(start)?, self.slot(step)?, self.slot(stop)?],
            },
            Op::While { counter } => Step::While(counter.try_into().ok()?),
            Op::NextInRange { counter, variable, body, .. } => {
                Step::Next { counter: counter.try_into().ok()?, variable: self.slot(variable)?, body: label(body)? }
            }
            Op::Repeat { counter, to, .. } => {
                Step::Next { counter: counter.try_into().ok()?, variable: Slot::MAX, body: label(to)? }
            }
            Op::Return => Step::Leave,
            _ => return None,
        })
    }
}

/// What an indexed name stands for. The parts that do not apply are empty, so that an index into them fails.
#[derive(Clone, Copy, Default)]
struct Base<'a> {
    fixed: &'a [f64],
    changing: &'a [Cell<f64>],
    dims: [usize; 2],
    kernel: Kernel,
}

impl Base<'_> {
    #[inline(always)]
    fn offset(&self, row: usize, col: usize) -> usize {
        let [rows, cols] = self.dims;
        if row < rows && col < cols {
            return row + col * rows;
        }
        std::hint::cold_path();
        usize::MAX
    }

    #[inline(always)]
    fn get(&self, at: usize) -> Option<f64> {
        self.changing.get(at).map(Cell::get).or_else(|| self.fixed.get(at).copied())
    }

    fn call_pair(&self, x: f64, y: f64) -> Option<f64> {
        if let Kernel::Pair(function) = self.kernel { Some(function(x, y)) } else { None }
    }

    fn call(&self, x: f64) -> Option<f64> {
        let (Kernel::Map(apply) | Kernel::PartialMap(apply)) = self.kernel else { return None };
        let mut result = [x];
        apply(&mut result);
        Some(result[0]).filter(|result| !result.is_nan())
    }
}

impl Unboxed {
    /// Takes over at the instruction `last` that ends the loop's body, and returns where to go on.
    #[inline(always)]
    pub fn try_run(
        &self,
        code: &Code,
        regs: &mut [Value],
        counters: &mut [Counter],
        [first, last]: [usize; 2],
        fuel: &mut u32,
    ) -> Option<usize> {
        if let Some(rest) = self.rest.get().checked_sub(1) {
            self.rest.set(rest);
            return None;
        }
        self.rest.set(REST);
        self.plan.get_or_init(|| Plan::new(code, first, last)).as_ref()?.enter(code, regs, counters, fuel, &self.rest)
    }
}

impl Plan {
    #[inline(never)]
    fn enter(
        &self,
        code: &Code,
        regs: &mut [Value],
        counters: &mut [Counter],
        fuel: &mut u32,
        rest: &Cell<u32>,
    ) -> Option<usize> {
        let mut numbers = [0.0; 256];
        for (number, &reg) in numbers.iter_mut().zip(&self.numbers).filter(|&(_, &reg)| !code.is_temporary(reg)) {
            *number = super::number(regs, reg)?;
        }
        let mut arrays: SmallVec<[Value; 8]> =
            self.bases.iter().map(|&(reg, ..)| std::mem::take(&mut regs[reg as usize])).collect();
        let bases = arrays.iter_mut().zip(&self.bases).map(|(value, &(_, path, is_stored))| match value {
            Value::Real(array) => {
                let dims = array.shape().as_matrix().unwrap_or_default();
                Some(match is_stored {
                    true => Base {
                        changing: Cell::from_mut(&mut **Rc::get_mut(array)?).as_slice_of_cells(),
                        dims,
                        ..Base::default()
                    },
                    false => Base { fixed: array, dims, ..Base::default() },
                })
            }
            Value::Unset => Some(Base { kernel: code.paths[path as usize].kernel.get(), ..Base::default() }),
            _ => None,
        });
        let outcome =
            bases.collect::<Option<SmallVec<[Base; 8]>>>().map(|bases| self.run(&mut numbers, &bases, counters));
        self.bases.iter().zip(arrays).for_each(|(&(reg, ..), array)| regs[reg as usize] = array);

        let (step, fuel_left) = outcome?;
        for (&number, &reg) in numbers.iter().zip(&self.numbers) {
            match self.flags.contains(&reg) {
                true => regs[reg as usize] = Value::Bool(number != 0.0),
                false => set_number(&mut regs[reg as usize], number),
            }
        }
        // Going in and out costs about as much as a few passes save.
        if FUEL - fuel_left >= 16 {
            rest.set(0);
        }
        *fuel = fuel.saturating_sub(FUEL - fuel_left);
        Some(self.first + step)
    }

    /// Runs from the last step. Returns the step that it could not do, or the one after the loop, and the fuel left.
    #[inline(never)]
    fn run(&self, numbers: &mut [f64; 256], bases: &[Base], counters: &mut [Counter]) -> (usize, u32) {
        let (steps, mut fuel) = (self.steps.as_slice(), FUEL);
        let mut at = steps.len() - 1;
        macro_rules! n {
            ($slot:expr) => {
                numbers[usize::from($slot)]
            };
        }
        // A loop variable is turned into a position once for each pass, and not at each use.
        let mut positions = [usize::MAX; 256];
        macro_rules! note_position {
            ($slot:expr) => {
                if self.is_steady.get(usize::from($slot)) == Some(&true) {
                    positions[usize::from($slot)] = wrapped_position(n!($slot));
                }
            };
        }
        macro_rules! position {
            ($slot:expr) => {
                match positions[usize::from($slot)] {
                    usize::MAX => wrapped_position(n!($slot)),
                    known => known,
                }
            };
        }
        (0..self.numbers.len()).for_each(|slot| note_position!(slot as Slot));
        macro_rules! or_leave {
            ($attempt:expr) => {
                match $attempt {
                    Some(outcome) => outcome,
                    None => return (at, fuel),
                }
            };
        }
        macro_rules! each {
            ($step:pat => $work:expr) => {
                while let Some(&$step) = steps.get(at) {
                    $work;
                    at += 1;
                }
            };
        }
        let truth = |number: f64| (!number.is_nan()).then_some(number != 0.0);
        loop {
            // The commonest steps are tried in the order in which they tend to come: read, multiply, add, store, repeat.
            // Processors predict such tests better than one jump through a table.
            each!(Step::Read2 { dst, base, i, j } => {
                let base = &bases[usize::from(base)];
                n!(dst) = or_leave!(base.get(base.offset(position!(i), position!(j))).or_else(|| base.call_pair(n!(i), n!(j))));
            });
            each!(Step::Read1 { dst, base, i } => {
                let base = &bases[usize::from(base)];
                n!(dst) = or_leave!(base.get(position!(i)).or_else(|| base.call(n!(i))));
            });
            each!(Step::Multiply(dst, a, b) => n!(dst) = n!(a) * n!(b));
            each!(Step::Add(dst, a, b) => n!(dst) = n!(a) + n!(b));
            each!(Step::Store2 { src, base, i, j } => {
                let base = &bases[usize::from(base)];
                or_leave!(base.changing.get(base.offset(position!(i), position!(j)))).set(n!(src));
            });
            let step = *or_leave!(steps.get(at));
            if let Step::Next { counter, variable, body } = step {
                let counter = &mut counters[usize::from(counter)];
                at = if counter.runs_on() && fuel > 0 {
                    fuel -= 1;
                    n!(variable) = counter.advance();
                    note_position!(variable);
                    body.into()
                } else {
                    or_leave!(counter.ends_quietly().then_some(at + 1))
                };
                continue;
            }
            if matches!(step, Step::Read2 { .. } | Step::Read1 { .. } | Step::Multiply(..) | Step::Add(..)) {
                continue;
            }
            let mut jump = None;
            match step {
                Step::Copy(dst, a) => n!(dst) = n!(a),
                Step::Negate(dst, a) => n!(dst) = -n!(a),
                Step::Constant { dst, base } => {
                    let Kernel::Constant(constant) = bases[usize::from(base)].kernel else { return (at, fuel) };
                    n!(dst) = constant;
                }
                Step::Subtract(dst, a, b) => n!(dst) = n!(a) - n!(b),
                Step::Divide(dst, a, b) => n!(dst) = n!(a) / n!(b),
                Step::Other(op, dst, a, b) => n!(dst) = or_leave!(other(op, n!(a), n!(b))),
                Step::Store1 { src, base, i } => {
                    or_leave!(bases[usize::from(base)].changing.get(position!(i))).set(n!(src))
                }
                Step::Jump(to) => jump = Some(to),
                Step::JumpUnless(test, to) => jump = (!or_leave!(truth(n!(test)))).then_some(to),
                Step::JumpUnlessCompare(op, a, b, to) => {
                    jump = (!with_comparison!(op, f64, |compare| compare(&n!(a), &n!(b)), return (at, fuel)))
                        .then_some(to);
                }
                Step::Shortcut { dst, src, when, to } => {
                    jump = (or_leave!(truth(n!(src))) == when).then_some(to);
                    n!(dst) = when.into();
                }
                Step::Truth(dst, src) => n!(dst) = or_leave!(truth(n!(src))).into(),
                Step::For { counter, variable, range: [start, step, stop] } => {
                    let range =
                        or_leave!(Some(Range::new(n!(start), n!(step), n!(stop))).filter(|range| range.count > 0.0));
                    (counters[usize::from(counter)], n!(variable)) = (Counter::over(range, false), range.start);
                    note_position!(variable);
                }
                Step::While(counter) => counters[usize::from(counter)] = Counter::endless(false),
                _ => return (at, fuel),
            }
            at = jump.map_or(at + 1, usize::from);
        }
    }
}

fn other(op: BinaryOp, x: f64, y: f64) -> Option<f64> {
    if matches!(op, BinaryOp::Power | BinaryOp::MatrixPower) && !power_is_real(&[x], &[y]) {
        return None;
    }
    Some(with_arithmetic!(
        op,
        |combine| combine(x, y),
        with_comparison!(op, f64, |compare| compare(&x, &y).into(), return None)
    ))
}
