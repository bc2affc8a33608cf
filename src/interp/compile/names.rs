//! Walks over the tree, and the names found in it.

use crate::syntax::ast::{Expr, ExprKind, Statement, StatementKind, StepKind};
use rustc_hash::FxHashSet;

/// Visits each statement, and those inside it.
pub fn each_statement<'a>(statements: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in statements {
        visit(statement);
        match &statement.kind {
            StatementKind::If { branches, otherwise } | StatementKind::Switch { cases: branches, otherwise, .. } => {
                branches.iter().for_each(|branch| each_statement(&branch.body, visit));
                each_statement(otherwise, visit);
            }
            StatementKind::While { body, .. } | StatementKind::For { body, .. } => each_statement(body, visit),
            StatementKind::Try { body, handler, .. } => {
                each_statement(body, visit);
                each_statement(handler, visit);
            }
            _ => {}
        }
    }
}

/// Visits an expression, and those inside it.
pub fn each_expression<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    visit(expr);
    let mut enter = |inner: &'a Expr| each_expression(inner, visit);
    match &expr.kind {
        ExprKind::Paren(inner) | ExprKind::Unary(_, inner) | ExprKind::Lambda { body: inner, .. } => enter(inner),
        ExprKind::Chain(first, rest) => {
            enter(first);
            rest.iter().for_each(|(_, operand)| enter(operand));
        }
        ExprKind::Range { start, step, stop } => {
            [start].into_iter().chain(step).chain([stop]).for_each(|part| enter(part))
        }
        ExprKind::Access(base, steps) => {
            enter(base);
            for step in steps {
                match &step.kind {
                    StepKind::Paren(arguments) | StepKind::Brace(arguments) => arguments.iter().for_each(&mut enter),
                    StepKind::DynamicField(name) => enter(name),
                    StepKind::Field(_) => {}
                }
            }
        }
        ExprKind::Matrix(rows) | ExprKind::Cell(rows) => rows.iter().flatten().for_each(enter),
        _ => {}
    }
}

/// The variable that an assignment target writes to.
pub fn root_name(target: &Expr) -> Option<&str> {
    match &target.kind {
        ExprKind::Name(name) => Some(name),
        ExprKind::Access(base, _) => root_name(base),
        _ => None,
    }
}

/// The names that some statement gives a value.
pub fn assigned_names(statements: &[Statement]) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    each_statement(statements, &mut |statement| match &statement.kind {
        StatementKind::Assign { targets, .. } => names.extend(targets.iter().filter_map(root_name)),
        StatementKind::For { variable, .. } | StatementKind::Try { variable: Some(variable), .. } => {
            names.insert(variable.as_str());
        }
        StatementKind::Global(declared) | StatementKind::Persistent(declared) => {
            names.extend(declared.iter().map(String::as_str));
        }
        _ => {}
    });
    names
}
