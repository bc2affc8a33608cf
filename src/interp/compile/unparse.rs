//! An expression as `func2str` writes it: with commas, and without spaces.

use crate::diag::Source;
use crate::syntax::ast::{Expr, ExprKind, StepKind, UnaryOp};

pub fn unparse(expr: &Expr, source: &Source) -> String {
    let text = |inner: &Expr| unparse(inner, source);
    let list = |items: &[Expr]| items.iter().map(text).collect::<Vec<_>>().join(",");
    let grid = |rows: &[Vec<Expr>]| rows.iter().map(|row| list(row)).collect::<Vec<_>>().join(";");
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::Imaginary(_) | ExprKind::Integer(..) => source.slice(expr.span).trim().into(),
        ExprKind::Chars(chars) => format!("'{}'", chars.replace('\'', "''")),
        ExprKind::String(chars) => format!("\"{}\"", chars.replace('"', "\"\"")),
        ExprKind::Name(name) => name.clone(),
        ExprKind::Handle(name) => format!("@{name}"),
        ExprKind::End => "end".into(),
        ExprKind::All => ":".into(),
        ExprKind::Ignored => "~".into(),
        ExprKind::Paren(inner) => format!("({})", text(inner)),
        ExprKind::Unary(UnaryOp::Plus, inner) => format!("+{}", text(inner)),
        ExprKind::Unary(UnaryOp::Minus, inner) => format!("-{}", text(inner)),
        ExprKind::Unary(UnaryOp::Not, inner) => format!("~{}", text(inner)),
        ExprKind::Unary(UnaryOp::Transpose, inner) => format!("{}.'", text(inner)),
        ExprKind::Unary(UnaryOp::ConjugateTranspose, inner) => format!("{}'", text(inner)),
        ExprKind::Chain(first, rest) => {
            rest.iter().fold(text(first), |out, (op, next)| out + op.symbol() + &text(next))
        }
        ExprKind::Range { start, step, stop } => {
            [start].into_iter().chain(step).chain([stop]).map(|part| text(part)).collect::<Vec<_>>().join(":")
        }
        ExprKind::Access(base, steps) => steps.iter().fold(text(base), |out, step| match &step.kind {
            StepKind::Paren(arguments) => format!("{out}({})", list(arguments)),
            StepKind::Brace(arguments) => format!("{out}{{{}}}", list(arguments)),
            StepKind::Field(name) => format!("{out}.{name}"),
            StepKind::DynamicField(name) => format!("{out}.({})", text(name)),
        }),
        ExprKind::Matrix(rows) => format!("[{}]", grid(rows)),
        ExprKind::Cell(rows) => format!("{{{}}}", grid(rows)),
        ExprKind::Lambda { inputs, body } => format!("@({}){}", inputs.join(","), text(body)),
    }
}
