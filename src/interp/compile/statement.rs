//! Compiling statements.

use super::names::root_name;
use super::{Compiler, OpenLoop, enter};
use crate::diag::Span;
use crate::interp::code::{Label, Op, Reg, Step, Wanted};
use crate::syntax::ast::{Branch, Expr, ExprKind, Statement, StatementKind, StepKind};
use crate::value::Value;

impl Compiler {
    pub(super) fn block(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
            self.spare_temporaries.append(&mut self.busy_temporaries);
        }
    }

    fn mark(&mut self, span: Span) {
        if self.stepped {
            self.emit(Op::Statement, span);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        if !matches!(statement.kind, StatementKind::While { .. }) {
            self.mark(span);
        }
        match &statement.kind {
            StatementKind::Expression { value, shown } => self.expression_statement(value, *shown),
            StatementKind::Assign { targets, value, shown } => {
                match targets.as_slice() {
                    [target] if !spreads(target, self.code.source.slice(span)) => self.assign(target, value, span),
                    _ => self.unpack(targets, value, span),
                }
                for name in targets.iter().filter_map(root_name).filter(|_| *shown) {
                    let variable = self.variable(name);
                    self.emit(Op::Show { variable }, span);
                }
            }
            StatementKind::Command { name, words, as_expression, shown } => {
                let base = self.variable(name);
                let is_variable =
                    as_expression.as_ref().map(|_| self.emit(Op::JumpIfSet { variable: base, to: 0 }, span));
                let words = words.iter().map(|word| self.constant(word.as_str().into())).collect();
                let (src, path) = (self.temporary(), self.path(base, vec![Step::Paren(words)], Wanted::Nothing));
                self.emit(Op::Read { dst: src, path }, span);
                self.answer(src, *shown, span);
                if let Some((is_variable, value)) = is_variable.zip(as_expression.as_ref()) {
                    let done = self.emit(Op::Jump { to: 0 }, span);
                    self.land(is_variable);
                    self.expression_statement(value, *shown);
                    self.land(done);
                }
            }
            StatementKind::If { branches, otherwise } => self.branches(branches, otherwise, Self::jump_unless),
            StatementKind::Switch { subject, cases, otherwise } => {
                let held = self.held();
                self.expression_into(subject, held, Wanted::One);
                self.branches(cases, otherwise, |compiler, case| {
                    let op = Op::JumpUnlessCase { subject: held, case: compiler.expression(case), to: 0 };
                    compiler.emit(op, case.span)
                });
            }
            StatementKind::While { condition, body } => {
                let counter = self.counter();
                let top = self.emit(Op::While { counter }, span) + 1;
                self.mark(span);
                self.open_loop();
                let leave = self.jump_unless(condition);
                let hot_loop = enter(&mut self.code.hot_loops, Default::default());
                self.close_loop(body, leave, Op::Repeat { counter, to: top, hot_loop }, span);
            }
            StatementKind::For { variable, values, body } => self.for_loop(variable, values, body, span),
            StatementKind::Try { body, variable, handler } => {
                let caught = variable.as_ref().map(|name| self.variable(name));
                let failed = self.emit(Op::Try { handler: 0, caught }, span);
                self.open_tries += 1;
                self.block(body);
                self.open_tries -= 1;
                self.emit(Op::EndTry, span);
                let done = self.emit(Op::Jump { to: 0 }, span);
                self.land(failed);
                self.block(handler);
                self.land(done);
            }
            StatementKind::Global(names) | StatementKind::Persistent(names) => {
                for name in names {
                    let variable = self.variable(name);
                    let is_global = matches!(statement.kind, StatementKind::Global(_));
                    self.emit(if is_global { Op::Global { variable } } else { Op::Persistent { variable } }, span);
                }
            }
            StatementKind::Break | StatementKind::Continue if let Some(open) = self.loops.last() => {
                for _ in open.tries_outside..self.open_tries {
                    self.emit(Op::EndTry, span);
                }
                let jump = self.emit(Op::Jump { to: 0 }, span);
                if let Some(open) = self.loops.last_mut() {
                    let is_break = matches!(statement.kind, StatementKind::Break);
                    if is_break { &mut open.breaks } else { &mut open.continues }.push(jump);
                }
            }
            // Old MATLAB ends a script at a `break` that is in no loop, and old scripts use that.
            StatementKind::Break | StatementKind::Continue | StatementKind::Return => {
                self.emit(Op::Return, span);
            }
        }
    }

    fn expression_statement(&mut self, value: &Expr, shown: bool) {
        let bare = if let ExprKind::Name(name) = &value.kind { Some(self.variable(name)) } else { None };
        let is_variable = bare.map(|variable| self.emit(Op::JumpIfSet { variable, to: 0 }, value.span));
        let src = self.temporary();
        self.expression_into(value, src, Wanted::Nothing);
        self.answer(src, shown, value.span);
        if let Some((variable, is_variable)) = bare.zip(is_variable) {
            let done = self.emit(Op::Jump { to: 0 }, value.span);
            self.land(is_variable);
            if shown {
                self.emit(Op::Show { variable }, value.span);
            }
            self.land(done);
        }
    }

    fn answer(&mut self, src: Reg, shown: bool, span: Span) {
        let ans = self.variable("ans");
        self.emit(Op::Answer { ans, src, shown }, span);
    }

    fn assign(&mut self, target: &Expr, value: &Expr, span: Span) {
        if let ExprKind::Name(name) = &target.kind {
            let dst = self.variable(name);
            if !self.append(dst, name, value) {
                self.expression_into(value, dst, Wanted::First);
            }
            return;
        }
        let ends_in_parens = matches!(last_step(target), Some(StepKind::Paren(_)));
        let is_null = match &value.kind {
            ExprKind::Matrix(rows) => rows.is_empty(),
            ExprKind::Chars(text) => text.is_empty(),
            _ => false,
        };
        if ends_in_parens && is_null {
            if let Some(path) = self.target(target) {
                self.emit(Op::Delete { path }, span);
            }
            return;
        }
        let src = self.operand(value, Wanted::First);
        let Some(path) = self.target(target) else { return };
        let entry = &self.code.paths[path as usize];
        let op = match (entry.base, entry.steps.as_slice()) {
            (base, [Step::Paren(regs)]) if let [i] = regs[..] => Op::Store1 { src, base, i, path },
            (base, [Step::Paren(regs)]) if let [i, j] = regs[..] => Op::Store2 { src, base, i, j, path },
            _ => Op::Store { src, path },
        };
        self.emit(op, span);
    }

    /// Compiles `v = [v x]` and `v = [v; x]` as growth in place. Says whether the assignment had that form.
    fn append(&mut self, dst: Reg, name: &str, value: &Expr) -> bool {
        let ExprKind::Matrix(rows) = &value.kind else { return false };
        let is_target = |item: &Expr| matches!(&item.kind, ExprKind::Name(first) if first == name);
        let (axis, tail) = match rows.as_slice() {
            [row] if row.len() > 1 && is_target(&row[0]) => (1, self.arguments(&row[1..])),
            [first, rest @ ..] if !rest.is_empty() && first.len() == 1 && is_target(&first[0]) => {
                (0, rest.iter().map(|row| self.row(row, value.span)).collect())
            }
            _ => return false,
        };
        let items = enter(&mut self.code.items, tail);
        self.emit(Op::Append { dst, axis, items }, value.span);
        true
    }

    fn unpack(&mut self, targets: &[Expr], value: &Expr, span: Span) {
        let path = self.path_of(value, Wanted::List);
        let targets = targets.iter().map(|target| self.target(target)).collect();
        let targets = enter(&mut self.code.targets, targets);
        self.emit(Op::Unpack { targets, path }, span);
    }

    fn branches(&mut self, branches: &[Branch], otherwise: &[Statement], test: impl Fn(&mut Self, &Expr) -> Label) {
        let mut exits = Vec::new();
        for (index, branch) in branches.iter().enumerate() {
            let skip = test(self, &branch.test);
            self.block(&branch.body);
            if index + 1 < branches.len() || !otherwise.is_empty() {
                exits.push(self.emit(Op::Jump { to: 0 }, branch.test.span));
            }
            self.land(skip);
        }
        self.block(otherwise);
        exits.into_iter().for_each(|exit| self.land(exit));
    }

    fn for_loop(&mut self, name: &str, mut values: &Expr, body: &[Statement], span: Span) {
        while let ExprKind::Paren(inner) = &values.kind {
            values = inner;
        }
        let (variable, counter) = (self.variable(name), self.counter());
        let hot_loop = enter(&mut self.code.hot_loops, Default::default());
        let (start, next) = if let ExprKind::Range { start, step, stop } = &values.kind {
            let [start, step, stop] = self.range_parts(start, step.as_deref(), stop);
            let body = self.here() + 1;
            (
                Op::ForRange { counter, variable, start, step, stop, to: 0 },
                Op::NextInRange { counter, variable, body, hot_loop },
            )
        } else {
            let held = self.held();
            self.expression_into(values, held, Wanted::One);
            let (values, body) = (held, self.here() + 1);
            (
                Op::ForColumns { counter, variable, values, to: 0 },
                Op::NextColumn { counter, variable, values, body, hot_loop },
            )
        };
        let leave = self.emit(start, values.span);
        self.open_loop();
        self.close_loop(body, leave, next, span);
    }

    /// Loops at one depth share a counter; the outermost has number 0.
    fn counter(&mut self) -> u16 {
        self.code.counters = self.code.counters.max(self.loops.len() + 1);
        self.loops.len() as u16
    }

    fn open_loop(&mut self) {
        self.loops.push(OpenLoop { tries_outside: self.open_tries, ..OpenLoop::default() });
    }

    fn close_loop(&mut self, body: &[Statement], leave: Label, repeat: Op, span: Span) {
        self.block(body);
        let open = self.loops.pop().unwrap_or_default();
        open.continues.into_iter().for_each(|jump| self.land(jump));
        self.emit(repeat, span);
        open.breaks.into_iter().chain([leave]).for_each(|jump| self.land(jump));
    }

    pub(super) fn range_parts(&mut self, start: &Expr, step: Option<&Expr>, stop: &Expr) -> [Reg; 3] {
        let start = self.expression(start);
        let step = match step {
            Some(step) => self.expression(step),
            None => self.constant(Value::Num(1.0)),
        };
        [start, step, self.expression(stop)]
    }
}

fn last_step(target: &Expr) -> Option<&StepKind> {
    let ExprKind::Access(_, steps) = &target.kind else { return None };
    steps.last().map(|step| &step.kind)
}

/// Whether a lone target such as `[c{:}]` or `[s.x]` may stand for several places.
fn spreads(target: &Expr, statement: &str) -> bool {
    statement.starts_with('[') && last_step(target).is_some_and(|step| !matches!(step, StepKind::Paren(_)))
}
