//! Machine code for the heads and ends of loops, which keeps each [`Counter`] as the machine would.

use super::emit::{Address, Emitter, FUEL};
use super::routine::EMPTY;
use super::scope::{Kind, Scope};
use super::support;
use super::translate::Translator;
use crate::interp::code::{Label, Op, Reg};
use crate::interp::counter::Counter;
use crate::value::Value;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8};
use cranelift_codegen::ir::{self, Block, InstBuilder};
use cranelift_frontend::Variable;
use std::mem::offset_of;

/// The fields of a counter that are kept in the processor's registers.
const STATE: [usize; 4] =
    [offset_of!(Counter, start), offset_of!(Counter, step), offset_of!(Counter, passes), offset_of!(Counter, limit)];

#[derive(Clone, Copy)]
pub struct OpenLoop {
    counter: u16,
    variable: Option<Reg>,
    /// The start of the body.
    top: Block,
    /// One for each of [`STATE`].
    state: [Variable; 4],
    /// The translator's `extra_work` at the start of the body.
    work_before: usize,
}

impl OpenLoop {
    fn new(out: &mut Emitter, counter: u16, variable: Option<Reg>) -> Self {
        let state = std::array::from_fn(|_| out.builder.declare_var(F64));
        Self { counter, variable, top: out.builder.create_block(), state, work_before: 0 }
    }

    fn field(self, out: &Emitter, offset: usize) -> Address {
        (out.counters, usize::from(self.counter) * size_of::<Counter>() + offset)
    }

    fn load(self, out: &mut Emitter) {
        for (variable, offset) in self.state.into_iter().zip(STATE) {
            let number = out.load(F64, self.field(out, offset));
            out.builder.def_var(variable, number);
        }
    }

    fn start_any(self, out: &mut Emitter, [start, step, stop]: [ir::Value; 3]) {
        let counter = out.pointer(self.field(out, 0));
        out.call(support::start_range as _, &[counter, start, step, stop]);
        self.load(out);
    }

    /// For a range that goes up by one from a whole number to another.
    fn start_whole(self, out: &mut Emitter, [start, one, stop]: [ir::Value; 3]) {
        let (span, no) = (out.ins().fsub(stop, start), out.ins().iconst(I8, 0));
        let count = out.ins().fadd(span, one);
        for ((variable, offset), number) in self.state.into_iter().zip(STATE).zip([start, one, one, count]) {
            out.builder.def_var(variable, number);
            out.store(self.field(out, offset), number);
        }
        out.store(self.field(out, offset_of!(Counter, count)), count);
        out.store(self.field(out, offset_of!(Counter, is_watched)), no);
    }

    fn start_upwards(self, out: &mut Emitter, range @ [start, _, stop]: [ir::Value; 3]) {
        let (first, (stops_whole, _)) = (out.position(start), out.whole(stop));
        let after_zero = out.ins().iadd_imm_s(first, 1);
        let (starts_whole, _) = out.whole(start);
        let starts_low = out.ins().icmp_imm_u(IntCC::UnsignedLessThan, after_zero, 1 << 40);
        let are_whole = out.ins().band(starts_whole, stops_whole);
        let is_plain = out.ins().band(are_whole, starts_low);
        out.either(is_plain, |out| self.start_whole(out, range), |out| self.start_any(out, range));
    }
}

impl Translator<'_, '_> {
    /// Takes up the outermost loop, which is already running, from the instruction that repeats it.
    pub fn join_loop(&mut self, last: Op) -> Option<()> {
        let open = match last {
            Op::NextInRange { counter, variable, .. } | Op::NextColumn { counter, variable, .. } => {
                OpenLoop::new(self.out, counter, Some(variable))
            }
            Op::Repeat { counter, .. } => OpenLoop::new(self.out, counter, None),
            _ => return None,
        };
        open.load(self.out);
        self.enter(open);
        Some(())
    }

    /// Whether a register is the variable of a loop around this place.
    pub fn is_counting(&self, reg: Reg) -> bool {
        self.loops.iter().any(|open| open.variable == Some(reg))
    }

    pub fn looping(&mut self, scope: &mut Scope, op: Op, pc: usize) -> Option<()> {
        match op {
            Op::ForRange { counter, variable, start, step, stop, to } if scope.accepts(variable, Kind::Number) => {
                let range = [self.number(scope, start)?, self.number(scope, step)?, self.number(scope, stop)?];
                let open = OpenLoop::new(self.out, counter, Some(variable));
                match scope.constant(step) {
                    Some(Value::Num(1.0)) => open.start_upwards(self.out, range),
                    _ => open.start_any(self.out, range),
                }
                let [first, _, passes, limit] = open.state.map(|variable| self.out.builder.use_var(variable));
                let is_entered = self.out.ins().fcmp(FloatCC::LessThanOrEqual, passes, limit);
                if self.is_counting(variable) {
                    self.out.require(is_entered);
                } else {
                    let (empty, after) = (self.out.number(EMPTY), self.landing(scope, to as usize));
                    self.assign(scope, variable, (empty, Kind::Number));
                    self.out.jump_unless(is_entered, after);
                }
                self.assign(scope, variable, (first, Kind::Number));
                self.enter(open);
            }
            Op::While { counter } => {
                let range = [1.0, 1.0, f64::INFINITY].map(|number| self.out.number(number));
                let open = OpenLoop::new(self.out, counter, None);
                open.start_whole(self.out, range);
                self.enter(open);
            }
            Op::NextInRange { variable, body, .. } if scope.accepts(variable, Kind::Number) => {
                self.repeat(scope, body, pc, None)?
            }
            Op::NextColumn { variable, values, body, .. }
                if pc == *scope.body.end() && scope.accepts(variable, Kind::Number) =>
            {
                self.repeat(scope, body, pc, Some(values))?
            }
            Op::Repeat { to, .. } => self.repeat(scope, to, pc, None)?,
            _ => return None,
        }
        Some(())
    }

    fn enter(&mut self, open: OpenLoop) {
        self.out.jump(open.top);
        self.out.begin(open.top);
        self.loops.push(OpenLoop { work_before: self.extra_work, ..open });
    }

    /// Does what [`Counter::advance`] does. The machine itself ends the outermost loop, which it may be watching.
    fn repeat(&mut self, scope: &mut Scope, top: Label, pc: usize, row: Option<Reg>) -> Option<()> {
        let (is_outermost, open) = (pc == *scope.body.end(), *self.loops.last()?);
        let [start, step, passes, limit] = open.state.map(|variable| self.out.builder.use_var(variable));
        let runs_on = self.out.ins().fcmp(FloatCC::LessThan, passes, limit);
        let after = if is_outermost { self.out.exit(pc) } else { self.landing(scope, pc + 1) };
        self.out.jump_unless(runs_on, after);
        // The way back in is at the outermost loop, so an inner one may overdraw.
        let work = pc + 1 - top as usize + self.extra_work - open.work_before;
        self.out.burn(work, if is_outermost { 0 } else { -4 * FUEL });
        let one = self.out.number(1.0);
        let next = self.out.ins().fadd(passes, one);
        let number = match row {
            Some(row) => self.element_of_row(scope, row, next)?,
            None => {
                let gone = self.out.ins().fmul(passes, step);
                self.out.ins().fadd(start, gone)
            }
        };
        self.out.builder.def_var(open.state[2], next);
        self.out.store(open.field(self.out, offset_of!(Counter, passes)), next);
        if let Some(variable) = open.variable {
            self.assign(scope, variable, (number, Kind::Number));
        }
        self.out.jump(open.top);
        Some(())
    }
}
