//! The shape of trees, the wording of faults, and paste repair.

use super::ast::{Expr, ExprKind, StatementKind, StepKind, UnaryOp};
use super::*;

fn parsed(text: &str) -> Result<Program> {
    parse(Source::new("t.m", None, text))
}

/// The tree with every grouping written out.
fn grouped(expr: &Expr) -> String {
    let list = |items: &[Expr]| items.iter().map(grouped).collect::<Vec<_>>().join(",");
    let rows = |rows: &[Vec<Expr>]| rows.iter().map(|row| list(row)).collect::<Vec<_>>().join(";");
    match &expr.kind {
        ExprKind::Number(x) => x.to_string(),
        ExprKind::Name(name) => name.clone(),
        ExprKind::Chars(text) => format!("<{text}>"),
        ExprKind::Paren(inner) => grouped(inner),
        ExprKind::Unary(UnaryOp::Minus, x) => format!("(-{})", grouped(x)),
        ExprKind::Unary(UnaryOp::Not, x) => format!("(~{})", grouped(x)),
        ExprKind::Unary(UnaryOp::ConjugateTranspose, x) => format!("({}')", grouped(x)),
        ExprKind::Chain(first, links) => {
            links.iter().fold(grouped(first), |left, (op, right)| format!("({left}{}{})", op.symbol(), grouped(right)))
        }
        ExprKind::Range { start, step, stop } => {
            let parts: Vec<_> =
                [Some(start), step.as_ref(), Some(stop)].into_iter().flatten().map(|x| grouped(x)).collect();
            format!("({})", parts.join(":"))
        }
        ExprKind::Access(base, steps) => steps.iter().fold(grouped(base), |left, step| match &step.kind {
            StepKind::Paren(arguments) => format!("{left}({})", list(arguments)),
            other => format!("{left}{other:?}"),
        }),
        ExprKind::Matrix(items) => format!("[{}]", rows(items)),
        ExprKind::Cell(items) => format!("{{{}}}", rows(items)),
        ExprKind::Lambda { inputs, body } => format!("@({}){}", inputs.join(","), grouped(body)),
        other => format!("{other:?}"),
    }
}

#[test]
fn precedence_and_blanks() {
    for (text, tree) in [
        ("-2^2", "(-(2^2))"),
        ("2^-1^2", "((2^(-1))^2)"),
        ("a.^2'", "((a.^2)')"),
        ("a*-b^2+c", "((a*(-(b^2)))+c)"),
        ("1:2:n+1 == 2", "((1:2:(n+1))==2)"),
        ("~a == b || c && d", "(((~a)==b)||(c&&d))"),
        ("[a -b + 1, c - d (1)]", "[a,((-b)+1),(c-d),1]"),
        ("[a' 'it''s' ...\n % note\n 1.e2\n\n f(1 -2, end)]", "[(a'),<it's>,100;f((1-2),End)]"),
        ("{@(x,~) x + 1, 2}", "{@(x,~)(x+1),2}"),
        ("f(Color = 1, :)", "f(<Color>,1,All)"),
    ] {
        let program = parsed(&format!("y = {text};")).unwrap();
        let StatementKind::Assign { value, shown: false, .. } = &program.statements[0].kind else { panic!("{text}") };
        assert_eq!(grouped(value), tree);
    }
}

#[test]
fn commands_keep_both_readings() {
    for (text, expected, is_expression) in [
        ("hold on % note", vec!["on"], false),
        ("disp 'it''s; 5%' b", vec!["it's; 5%", "b"], false),
        ("x -f(1, 2);", vec!["-f(1, 2)"], true),
        ("load -ascii ../d.txt, y = 1", vec!["-ascii", "../d.txt"], false),
    ] {
        let program = parsed(text).unwrap();
        let StatementKind::Command { words, as_expression, .. } = &program.statements[0].kind else { panic!("{text}") };
        assert_eq!(*words, expected);
        assert_eq!(as_expression.is_some(), is_expression);
    }
}

#[test]
fn functions_nest_only_when_they_end() {
    let parents = |text| parsed(text).unwrap().functions.iter().map(|f| f.parent).collect::<Vec<_>>();
    assert_eq!(parents("function a\nif 1, end\nfunction [x y] = b(~, z)\n"), [None, None]);
    assert_eq!(parents("function a\nfunction b\nend\nend\nfunction c\nend"), [None, Some(0), None]);
}

#[test]
fn faults_are_named() {
    for (text, words, line) in [
        ("a = 1;\nx = (1 + 2;", "this `(` is never closed", 2),
        ("y = max(1,\n2);", "this `(` is never closed", 1),
        ("x = [1 2\ny = 3", "this `[` is never closed", 1),
        ("x = [1 2\n", "this `[` is never closed", 1),
        ("x = 'abc", "this text is never closed", 1),
        ("x = 1 +\n2", "a value is missing after `+`", 1),
        ("x = f(1,)", "a value is missing after `,`", 1),
        ("x = 2y", "an operator or a comma is missing", 1),
        ("y = x[1]", "unexpected `[`", 1),
        ("y = (1 + 2]", "the `(` before it is not closed", 1),
        ("if x = 1\nend", "unexpected `=`", 1),
        ("w = w + ? * p", "invalid character `?`", 1),
        ("x + 1 = 2", "the left of `=` must be a variable", 1),
        ("for k = 1:3\nx = k;", "this `for` is missing its `end`", 1),
        ("for k in x\nend", "invalid `for` line", 1),
        ("x = 1;\nend", "no block is open", 2),
        ("classdef A\nproperties\nend\nend", "out of scope", 1),
        ("x = 1;\n!ls", "out of scope", 2),
    ] {
        let error = parsed(text).unwrap_err();
        assert!(error.message.contains(words), "{text}: {error}");
        assert_eq!(error.place.as_ref().unwrap().line(), line, "{text}");
    }
}

#[test]
fn open_text_asks_for_more() {
    for text in
        ["for k = 1:3", "x = [1 2", "c = {1,\n", "x = 1 + ...", "x = 1 ...\n", "%{\n", "f([1", "function f", ">> if x"]
    {
        assert!(!is_complete(text), "{text}");
    }
    for text in ["", "x = (1", "x = 1 +", "if x disp(1), end", "x = 'a", "end", "try x; catch e, end", "x = 1 %{"] {
        assert!(is_complete(text), "{text}");
    }
}

#[test]
fn nesting_is_capped() {
    let check = || {
        for (opening, closing) in [("[", "]"), ("(", ")"), ("{", "}"), ("x(", ")"), ("-", ""), ("", "'"), ("@()", "")] {
            let nested = |depth| parsed(&format!("y = {}1{};", opening.repeat(depth), closing.repeat(depth)));
            assert!(nested(200).is_ok(), "{opening}");
            assert!(nested(5000).unwrap_err().message.contains("nested"), "{opening}");
        }
        assert!(parsed(&format!("y = {}1;", "x + ".repeat(20_000))).is_ok());
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn repair_leaves_text_and_comments_alone() {
    for (pasted, mended) in [
        (">> disp（‘a，b’）； % （c）", " disp('a，b'); % （c）"),
        ("x ＝ p’ * –1; disp('“a” –')", "x = p' * -1; disp('“a” –')"),
        ("hold on；", "hold on;"),
        ("1:  f(1, ...\n\n2:  2)", "  f(1, ...\n...\n  2)"),
        ("x＝[\n1 5\n2 6\n3 7\n]", "x=[\n1 5\n2 6\n3 7\n]"),
    ] {
        let program = parsed(pasted).unwrap();
        assert_eq!(program.source.text, mended);
        assert!(!program.repairs.is_empty());
    }
}

#[test]
fn unfinished_lines_are_coloured() {
    let line = "if x(end)' > 1e-3, disp('a % b";
    let found: Vec<_> = highlight(line).into_iter().map(|(span, kind)| (&line[span.range()], kind)).collect();
    assert_eq!(found, [("if", TokenKind::Keyword), ("1e-3", TokenKind::Number), ("'a % b", TokenKind::Text)]);
}
