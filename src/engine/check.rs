//! Finding faults in a file without running it.

use crate::diag::{Error, Place, Source, Span};
use crate::interp::{Found, Interp, assigned_names, each_expression, each_statement};
use crate::syntax::ast::{Expr, ExprKind, Program, Statement, StatementKind, StepKind};
use crate::value::Value;
use crate::{io, syntax};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Functions whose effect on the variables cannot be seen in the text.
const MAKERS: &[&str] = &["load", "eval", "evalin", "assignin", "run"];

/// The syntax error in a file, or else the functions that it needs and that are nowhere to be found.
pub fn check(interp: &mut Interp, file: &Path) -> Vec<Error> {
    let source = io::read_script(file).map(|text| Source::new(file.display().to_string(), Some(file.into()), text));
    let program = match source.and_then(|source| interp.parse(source)) {
        Ok(program) => program,
        Err(error) => return vec![error],
    };
    let folder = interp.path.resolve(file.parent().unwrap_or(file));
    interp.path.add(folder.clone(), false);
    let mut missing = BTreeMap::new();
    let bodies = program.functions.iter().map(|function| (&function.body, Some(function)));
    for (body, function) in [(&program.statements, None)].into_iter().chain(bodies) {
        let mut known: BTreeSet<String> = assigned_names(body).into_iter().chain(["ans"]).map(String::from).collect();
        let relatives = program.functions.iter().filter(|other| {
            function.is_some_and(|function| {
                std::ptr::eq(function, *other) || function.parent.is_some() || other.parent.is_some()
            })
        });
        for relative in relatives {
            known.extend(assigned_names(&relative.body).into_iter().map(String::from).chain(relative.inputs.clone()));
        }
        let uses = uses(body, &mut known);
        let is_opaque = learn_variables(interp, &uses, &mut known);
        for Use { name, span, .. } in uses.iter().filter(|used| !is_opaque || used.is_call) {
            if !known.contains(*name) && !defines(&program, name) && interp.find_function(name).is_none() {
                missing.entry(*name).or_insert(*span);
            }
        }
    }
    let mut errors: Vec<_> =
        missing.into_iter().map(|(name, span)| interp.undefined(name).at(Place::new(&program.source, span))).collect();
    errors.sort_by_key(|error| error.place.as_ref().map(|place| place.span.start));
    interp.path.remove(&folder);
    errors
}

fn defines(program: &Program, name: &str) -> bool {
    program.functions.iter().any(|function| function.name == name)
}

struct Use<'a> {
    name: &'a str,
    span: Span,
    /// Whether it cannot be a variable: it is a command, a handle, or has text or nothing in its parentheses.
    is_call: bool,
    /// The first argument, if that is plain text.
    first_word: Option<&'a str>,
}

/// The names that statements use. The inputs of anonymous functions are added to `known`.
fn uses<'a>(body: &'a [Statement], known: &mut BTreeSet<String>) -> Vec<Use<'a>> {
    let (mut uses, mut expressions): (_, Vec<&Expr>) = (Vec::new(), Vec::new());
    each_statement(body, &mut |statement| match &statement.kind {
        StatementKind::Expression { value, .. }
        | StatementKind::While { condition: value, .. }
        | StatementKind::For { values: value, .. } => {
            expressions.push(value);
        }
        StatementKind::Assign { targets, value, .. } => expressions.extend(targets.iter().chain([value])),
        StatementKind::If { branches, .. } => expressions.extend(branches.iter().map(|branch| &branch.test)),
        StatementKind::Switch { subject, cases, .. } => {
            expressions.extend(cases.iter().map(|case| &case.test).chain([subject]))
        }
        StatementKind::Command { name, words, .. } => {
            uses.push(Use { name, span: statement.span, is_call: true, first_word: words.first().map(String::as_str) });
        }
        _ => {}
    });
    for expression in expressions {
        let mut pending = (false, None);
        each_expression(expression, &mut |expr| match &expr.kind {
            ExprKind::Lambda { inputs, .. } => known.extend(inputs.iter().cloned()),
            ExprKind::Handle(name) => uses.push(Use { name, span: expr.span, is_call: true, first_word: None }),
            // The base of an access is visited right after it.
            ExprKind::Access(_, steps) => {
                let StepKind::Paren(arguments) = &steps[0].kind else { return };
                let word = arguments.first().and_then(|first| match &first.kind {
                    ExprKind::Chars(text) | ExprKind::String(text) => Some(text.as_str()),
                    _ => None,
                });
                pending = (word.is_some() || arguments.is_empty(), word);
            }
            ExprKind::Name(name) => {
                let (is_call, first_word) = std::mem::take(&mut pending);
                uses.push(Use { name, span: expr.span, is_call, first_word });
            }
            _ => pending = (false, None),
        });
    }
    uses
}

/// Adds the variables that loaded files and called scripts make. Says whether there may be yet others.
fn learn_variables(interp: &mut Interp, uses: &[Use], known: &mut BTreeSet<String>) -> bool {
    let mut is_opaque = false;
    for used in uses {
        if let ("load", Some(file)) = (used.name, used.first_word)
            && let Ok(loaded) = interp.call_builtin("load", [Value::from(file)].into_iter().collect(), 1)
        {
            known.extend(loaded.record().iter().flat_map(|record| record.names()).map(|name| name.to_string()));
            known.extend(Path::new(file).file_stem().map(|stem| stem.to_string_lossy().into_owned()));
        } else if let Some(Found::File(file)) = interp.find_function(used.name) {
            let script = io::read_script(&file).and_then(|text| syntax::parse(Source::new("", None, text)));
            known.extend(script.iter().flat_map(|script| assigned_names(&script.statements)).map(String::from));
        } else {
            is_opaque |= MAKERS.contains(&used.name);
        }
    }
    is_opaque
}
