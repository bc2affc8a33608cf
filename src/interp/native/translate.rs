//! From bytecode to Cranelift's instructions: arithmetic and branches.
//!
//! A method that gives `None` has found an instruction that is not scalar, and the code leaves there.

use super::emit::{Address, Emitter};
use super::loops::OpenLoop;
use super::routine::{Layout, Slot};
use super::support;
use crate::interp::code::{Code, Op, Reg, Role};

use crate::interp::fast::Machine;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::Value;
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{self, Block, InstBuilder};
use cranelift_frontend::Variable;
use rustc_hash::FxHashMap;

use std::ops::RangeInclusive;

/// The most instructions in one routine, with those of the functions that it calls.
const MAX_LENGTH: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number,
    Flag,
}

pub type Scalar = (ir::Value, Kind);

/// What a register holds at some place in the code.
#[derive(Clone, Copy, PartialEq)]
pub enum Held {
    Scalar(Kind),
    /// What it holds in [`Scope::values`].
    Initial,
    /// What a register of the loop's own frame holds, which is no scalar.
    Borrowed(Reg),
    /// It depends on the way there.
    Unknown,
}

/// The loop, or a function that is written out within it.
pub struct Scope<'a> {
    pub code: &'a Code,
    pub values: &'a [Value],
    pub body: RangeInclusive<usize>,
    /// How many calls deep it is. The loop itself has 0.
    pub depth: usize,
    /// The variables of the `for` loops within it.
    counting: Vec<Reg>,
    held: FxHashMap<Reg, Held>,
    variables: FxHashMap<Reg, Variable>,
    /// Those that the present instruction has read.
    operands: Vec<Reg>,
    /// The instructions further on that are jumped to, and what the registers hold there.
    landings: FxHashMap<usize, (Block, FxHashMap<Reg, Held>)>,
}

impl<'a> Scope<'a> {
    pub fn new(code: &'a Code, values: &'a [Value], body: RangeInclusive<usize>, depth: usize) -> Self {
        let (held, variables, operands, landings) = Default::default();
        let variable = |op: &Op| if let Op::ForRange { variable, .. } = *op { Some(variable) } else { None };
        let counting = code.ops[body.clone()].iter().filter_map(variable).collect();
        Self { code, values, body, depth, counting, held, variables, operands, landings }
    }

    fn is_loop_variable(&self, reg: Reg) -> bool {
        self.depth == 0 && matches!(self.code.roles[reg as usize], Role::Variable(_))
    }

    /// A variable of the loop keeps the kind that it has on the way in.
    pub fn held(&self, reg: Reg) -> Held {
        match self.values[reg as usize] {
            _ if !self.is_loop_variable(reg) => self.held.get(&reg).copied().unwrap_or(Held::Initial),
            Value::Num(_) => Held::Scalar(Kind::Number),
            Value::Bool(_) => Held::Scalar(Kind::Flag),
            ref value if value.is_null() && value.is_set() && self.counting.contains(&reg) => {
                Held::Scalar(Kind::Number)
            }
            _ => Held::Borrowed(reg),
        }
    }

    pub fn accepts(&self, reg: Reg, kind: Kind) -> bool {
        !self.is_loop_variable(reg) || self.held(reg) == Held::Scalar(kind)
    }

    pub fn hold(&mut self, reg: Reg, held: Held) {
        self.held.insert(reg, held);
    }

    /// The value of a register that is the same in every run.
    pub fn constant(&self, reg: Reg) -> Option<&'a Value> {
        let is_fixed = self.depth > 0 || self.code.initial[reg as usize].is_set();
        (is_fixed && self.held(reg) == Held::Initial).then(|| &self.values[reg as usize])
    }
}

pub struct Translator<'a, 'b> {
    pub out: &'a mut Emitter<'b>,
    pub layout: Layout,
    /// The loop's own instructions, and its registers as they are now.
    pub ops: &'a [Op],
    pub regs: &'a [Value],
    pub generation: u32,
    pub loops: Vec<OpenLoop>,
    length: usize,
    /// Whether some loop never gets to its next pass, so that machine code would gain nothing.
    is_futile: bool,
}

/// Builds the code for a loop's body, which ends in the instruction that repeats it.
pub fn translate(out: &mut Emitter, code: &Code, machine: &Machine, body: RangeInclusive<usize>) -> Option<Layout> {
    let (regs, generation, layout) = (&*machine.regs, machine.generation, Layout::default());
    let mut translator = Translator {
        out,
        layout,
        ops: &code.ops[body.clone()],
        regs,
        generation,
        loops: vec![],
        length: 0,
        is_futile: false,
    };
    let mut scope = Scope::new(code, regs, body, 0);
    let start = translator.out.builder.create_block();
    translator.out.begin(start);
    translator.join_loop(code.ops[*scope.body.end()])?;
    translator.block(&mut scope);
    if translator.is_futile || translator.length > MAX_LENGTH {
        return None;
    }
    let Translator { out, layout, .. } = translator;
    out.begin(out.prologue);
    for (nth, slot) in layout.slots.iter().enumerate().filter(|(_, slot)| slot.is_variable) {
        let number = out.load(F64, (out.slots, nth * size_of::<f64>()));
        out.builder.def_var(scope.variables[&slot.reg], number);
    }
    out.jump(start);
    Some(layout)
}

impl Translator<'_, '_> {
    pub fn block(&mut self, scope: &mut Scope) {
        // For each loop that is open, whether it is reached.
        let mut entered = vec![true];
        for pc in scope.body.clone() {
            if self.out.is_reached && scope.landings.contains_key(&pc) {
                self.jump(scope, pc);
            }
            if let Some((block, held)) = scope.landings.remove(&pc) {
                self.out.resume(block);
                scope.held = held;
            }
            self.length += 1;
            if scope.depth == 0 {
                self.prepare_exit(scope, pc);
            }
            let (op, was_reached) = (scope.code.ops[pc], self.out.is_reached);
            let is_done = was_reached && self.length <= MAX_LENGTH && self.instruction(scope, op, pc).is_some();
            if !is_done && self.out.is_reached {
                let exit = self.out.exit(self.out.pc);
                self.out.jump(exit);
            }
            let is_read_again = matches!(op, Op::End { .. } | Op::Shortcut { strict: false, .. });
            for reg in scope
                .operands
                .drain(..)
                .filter(|&reg| scope.depth == 0 && !is_read_again && scope.code.is_temporary(reg))
            {
                scope.held.remove(&reg);
            }
            match op {
                Op::ForRange { .. } | Op::While { .. } => entered.push(is_done),
                Op::NextInRange { .. } | Op::Repeat { .. } if entered.pop() == Some(true) => {
                    self.loops.pop();
                    self.is_futile |= !is_done;
                }
                _ => {}
            }
        }
    }

    fn prepare_exit(&mut self, scope: &Scope, pc: usize) {
        let pending = scope.held.iter().filter_map(|(&reg, &held)| match held {
            Held::Scalar(kind) => Some((scope.variables[&reg], self.slot(scope, reg, kind))),
            _ => None,
        });
        (self.out.pending, self.out.pc) = (pending.collect(), pc);
    }

    fn instruction(&mut self, scope: &mut Scope, op: Op, pc: usize) -> Option<()> {
        let (dst, result) = match op {
            Op::Move { dst, src } => (dst, self.scalar(scope, src)?),
            Op::Add { dst, a, b } => (dst, self.binary(scope, BinaryOp::Add, a, b)?),
            Op::Subtract { dst, a, b } => (dst, self.binary(scope, BinaryOp::Subtract, a, b)?),
            Op::Divide { dst, a, b } => (dst, self.binary(scope, BinaryOp::Divide, a, b)?),
            Op::Product { dst, a, b, .. } => (dst, self.binary(scope, BinaryOp::Multiply, a, b)?),
            Op::Binary { op, dst, a, b } => (dst, self.binary(scope, op, a, b)?),
            Op::Unary { op, dst, a } => (dst, self.unary(scope, op, a)?),
            Op::Truth { dst, src } => {
                let truth = self.truth(scope, src)?;
                (dst, (self.out.flag(truth), Kind::Flag))
            }
            Op::End { dst, end } => (dst, (self.end(scope, &scope.code.ends[end as usize])?, Kind::Number)),
            Op::Read { dst, path } | Op::Read1 { dst, path, .. } | Op::Read2 { dst, path, .. } => {
                // A random number must not be drawn for an instruction that the machine then runs again.
                (dst, self.read(scope, path, scope.depth == 0 && scope.accepts(dst, Kind::Number))?)
            }
            Op::Store { src, path } | Op::Store1 { src, path, .. } | Op::Store2 { src, path, .. } => {
                return self.store(scope, path, src);
            }
            _ => return self.control(scope, op, pc),
        };
        scope.accepts(dst, result.1).then(|| self.assign(scope, dst, result))
    }

    fn variable(&mut self, scope: &mut Scope, reg: Reg) -> Variable {
        *scope.variables.entry(reg).or_insert_with(|| self.out.builder.declare_var(F64))
    }

    /// Where a register of the loop is handed over. A temporary in a loop serves one instruction, so it too has one kind.
    fn slot(&mut self, scope: &Scope, reg: Reg, kind: Kind) -> Address {
        let slots = &mut self.layout.slots;
        let nth = slots.iter().position(|slot| slot.reg == reg).unwrap_or_else(|| {
            let (is_variable, may_be_empty) = (scope.is_loop_variable(reg), scope.counting.contains(&reg));
            slots.push(Slot { reg, kind, is_variable, may_be_empty });
            slots.len() - 1
        });
        (self.out.slots, nth * size_of::<f64>())
    }

    pub fn scalar(&mut self, scope: &mut Scope, reg: Reg) -> Option<Scalar> {
        let kind = match (scope.held(reg), scope.constant(reg)) {
            (Held::Scalar(kind), _) => kind,
            (_, Some(&Value::Num(number))) => return Some((self.out.number(number), Kind::Number)),
            _ => return None,
        };
        let variable = self.variable(scope, reg);
        let number = self.out.builder.use_var(variable);
        scope.operands.push(reg);
        if scope.is_loop_variable(reg) {
            self.slot(scope, reg, kind);
            if scope.counting.contains(&reg) && !self.is_counting(reg) {
                self.out.require_known(number);
            }
        }
        Some((number, kind))
    }

    /// A scalar whose class matters, and so must be double.
    pub fn number(&mut self, scope: &mut Scope, reg: Reg) -> Option<ir::Value> {
        self.scalar(scope, reg).filter(|&(_, kind)| kind == Kind::Number).map(|(number, _)| number)
    }

    /// The scope must accept the kind.
    pub fn assign(&mut self, scope: &mut Scope, reg: Reg, (number, kind): Scalar) {
        if scope.is_loop_variable(reg) {
            // Stored at once, which costs less than keeping every variable at hand for each way out.
            let slot = self.slot(scope, reg, kind);
            self.out.store(slot, number);
        } else {
            scope.hold(reg, Held::Scalar(kind));
        }
        let variable = self.variable(scope, reg);
        self.out.builder.def_var(variable, number);
    }

    fn truth(&mut self, scope: &mut Scope, reg: Reg) -> Option<ir::Value> {
        self.scalar(scope, reg).map(|(number, _)| self.out.truth(number))
    }

    fn unary(&mut self, scope: &mut Scope, op: UnaryOp, a: Reg) -> Option<Scalar> {
        Some(match op {
            UnaryOp::Minus => {
                let x = self.number(scope, a)?;
                (self.out.ins().fneg(x), Kind::Number)
            }
            UnaryOp::Not => {
                let truth = self.truth(scope, a)?;
                let opposite = self.out.ins().bxor_imm_u(truth, 1);
                (self.out.flag(opposite), Kind::Flag)
            }
            UnaryOp::Plus => (self.number(scope, a)?, Kind::Number),
            UnaryOp::Transpose | UnaryOp::ConjugateTranspose => self.scalar(scope, a)?,
        })
    }

    fn binary(&mut self, scope: &mut Scope, op: BinaryOp, a: Reg, b: Reg) -> Option<Scalar> {
        use BinaryOp::*;
        let (x, y) = (self.scalar(scope, a)?.0, self.scalar(scope, b)?.0);
        let number = match op {
            Add => self.out.ins().fadd(x, y),
            Subtract => self.out.ins().fsub(x, y),
            Multiply | MatrixMultiply => self.out.ins().fmul(x, y),
            Divide | MatrixDivide => self.out.ins().fdiv(x, y),
            LeftDivide | MatrixLeftDivide => self.out.ins().fdiv(y, x),
            Power | MatrixPower if matches!(scope.constant(b), Some(Value::Num(2.0))) => self.out.ins().fmul(x, x),
            Power | MatrixPower => self.out.try_call(support::power as _, &[x, y]),
            _ => return self.test(scope, op, a, b).map(|holds| (self.out.flag(holds), Kind::Flag)),
        };
        Some((number, Kind::Number))
    }

    fn test(&mut self, scope: &mut Scope, op: BinaryOp, a: Reg, b: Reg) -> Option<ir::Value> {
        let (x, y) = (self.scalar(scope, a)?.0, self.scalar(scope, b)?.0);
        let comparison = match op {
            BinaryOp::Equal => FloatCC::Equal,
            BinaryOp::NotEqual => FloatCC::NotEqual,
            BinaryOp::Less => FloatCC::LessThan,
            BinaryOp::LessEqual => FloatCC::LessThanOrEqual,
            BinaryOp::Greater => FloatCC::GreaterThan,
            BinaryOp::GreaterEqual => FloatCC::GreaterThanOrEqual,
            BinaryOp::And | BinaryOp::Or => {
                let (x, y) = (self.out.truth(x), self.out.truth(y));
                return Some(if op == BinaryOp::And { self.out.ins().band(x, y) } else { self.out.ins().bor(x, y) });
            }
            _ => return None,
        };
        Some(self.out.ins().fcmp(comparison, x, y))
    }

    /// The block of an instruction further on, for a jump from here.
    pub fn landing(&mut self, scope: &mut Scope, to: usize) -> Block {
        if to > *scope.body.end() {
            return self.out.exit(to);
        }
        let Some((block, there)) = scope.landings.get_mut(&to) else {
            let block = self.out.builder.create_block();
            scope.landings.insert(to, (block, scope.held.clone()));
            return block;
        };
        for &reg in scope.held.keys() {
            there.entry(reg).or_insert(Held::Unknown);
        }
        there
            .iter_mut()
            .filter(|(reg, held)| scope.held.get(reg) != Some(held))
            .for_each(|(_, held)| *held = Held::Unknown);
        *block
    }

    pub fn jump(&mut self, scope: &mut Scope, to: usize) {
        let block = self.landing(scope, to);
        self.out.jump(block);
    }

    fn control(&mut self, scope: &mut Scope, op: Op, pc: usize) -> Option<()> {
        let (goes_on, to) = match op {
            Op::Return if scope.depth > 0 && pc == *scope.body.end() => return Some(()),
            Op::Jump { .. } | Op::Return => {
                let to = if let Op::Jump { to } = op {
                    to as usize
                } else {
                    (scope.depth > 0).then_some(*scope.body.end())?
                };
                self.jump(scope, to);
                return Some(());
            }
            Op::JumpUnless { test, to } => (self.truth(scope, test)?, to),
            Op::JumpUnlessCompare { op, a, b, to } => (self.test(scope, op, a, b)?, to),
            Op::JumpUnlessCase { subject, case, to } => (self.test(scope, BinaryOp::Equal, subject, case)?, to),
            Op::Shortcut { dst, src, when, to, .. } if scope.accepts(dst, Kind::Flag) => {
                let (truth, undecided) = (self.truth(scope, src)?, self.out.builder.create_block());
                let decides = self.out.ins().bxor_imm_u(truth, i64::from(!when));
                self.out.jump_unless(decides, undecided);
                let (before, outcome) = (scope.held.clone(), self.out.number(when.into()));
                self.assign(scope, dst, (outcome, Kind::Flag));
                self.jump(scope, to as usize);
                scope.held = before;
                self.out.resume(undecided);
                return Some(());
            }
            _ if scope.depth == 0 => return self.looping(scope, op, pc),
            _ => return None,
        };
        let block = self.landing(scope, to as usize);
        self.out.jump_unless(goes_on, block);
        Some(())
    }
}
