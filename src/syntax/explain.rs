//! Words a statement that the grammar refused, from the tokens around the place where it gave up.

use super::scan::{Class, Scanner, Token};
use super::{Grammar, Rule, fault};
use crate::diag::{Error, Kind, Source, Span};
use pest::Parser;
use pest::error::InputLocation;
use std::sync::Arc;

/// The grammar's `shallow` rule holds the same limit.
const MAX_BRACKETS: usize = 200;

/// The error for the statement that starts at `start`.
pub(super) fn explain(source: &Arc<Source>, start: usize) -> Error {
    let reached = start
        + match Grammar::parse(Rule::lone, &source.text[start..]).map_err(|error| error.location) {
            Err(InputLocation::Pos(at) | InputLocation::Span((at, _))) => at,
            Ok(_) => 0,
        };
    let mut scene = Scene { source, open: Vec::new(), first: None, previous: None };
    for token in Scanner::new(&source.text, start) {
        let opens_statement = token.class == Class::Keyword && scene.first.is_none();
        let is_late = token.span.end as usize > reached && !opens_statement;
        match token.class {
            Class::Blank if source.slice(token.span).starts_with([' ', '\t']) => continue,
            Class::Comment | Class::OpenComment => continue,
            Class::Continuation if token.span.end as usize == source.text.len() => {
                return fault(source, token.span, "the line that should follow `...` is missing")
                    .of_kind(Kind::Incomplete);
            }
            Class::Continuation => continue,
            Class::LineEnd if is_late && scene.expects_rows() => continue,
            Class::Symbol('(' | '[' | '{') if scene.open.len() >= MAX_BRACKETS => {
                return fault(source, token.span, format!("brackets are nested more than {MAX_BRACKETS} deep"));
            }
            _ if is_late => return scene.at_token(token),
            Class::Symbol('(' | '[' | '{') => scene.open.push(token),
            Class::Symbol(')' | ']' | '}') => drop(scene.open.pop()),
            _ => {}
        }
        scene.first.get_or_insert(token);
        scene.previous = Some(token);
    }
    scene.at_line_end(true)
}

/// What the statement held before the place of the fault.
struct Scene<'a> {
    source: &'a Arc<Source>,
    open: Vec<Token>,
    first: Option<Token>,
    previous: Option<Token>,
}

impl Scene<'_> {
    fn text(&self, token: Option<Token>) -> &str {
        token.map_or("", |token| self.source.slice(token.span))
    }

    fn expects_rows(&self) -> bool {
        self.text(self.open.last().copied()) == "[" && self.dangling().is_none()
    }

    /// The operator or keyword just before the fault, if a value had to follow it.
    fn dangling(&self) -> Option<Token> {
        self.previous.filter(|token| match token.class {
            Class::Symbol(symbol) => "+-*/\\^<>=&|~!:@.".contains(symbol),
            class => class == Class::Keyword,
        })
    }

    fn missing_value(&self, after: Token) -> Error {
        let before = &self.source.text[..after.span.end as usize];
        let error = fault(self.source, after.span, format!("a value is missing after `{}`", self.text(Some(after))));
        if before.ends_with("++") || before.ends_with("--") {
            error.with_hint("there is no ++ or --: write x = x + 1 or x = x - 1")
        } else if before.ends_with("..") {
            error.with_hint("it takes three dots, `...`, to continue on the next line")
        } else {
            error
        }
    }

    fn never_closed(&self, bracket: Token) -> Error {
        fault(self.source, bracket.span, format!("this `{}` is never closed", self.text(Some(bracket))))
    }

    /// The error for a `for` or `function` line that goes wrong outside its expression.
    fn bad_head(&self, span: Span) -> Option<Error> {
        let first = self.first?;
        let has_equals = self.source.slice(first.span.to(self.previous?.span)).contains('=');
        let (word, form) = match self.text(self.first) {
            "function" => ("function", "function [out1, out2] = name(in1, in2)"),
            word @ ("for" | "parfor") if !has_equals => (word, "for k = 1:10"),
            word @ ("global" | "persistent") => (word, "global a b"),
            _ => return None,
        };
        Some(fault(self.source, span, format!("invalid `{word}` line")).with_hint(format!("the form is: {form}")))
    }

    fn at_line_end(&self, is_last: bool) -> Error {
        let span = self.previous.map_or(Span::default(), |token| token.span);
        if let Some(error) = self.bad_head(span) {
            return error;
        }
        match (self.dangling(), self.open.last()) {
            (Some(after), _) => self.missing_value(after),
            (None, Some(&bracket)) if is_last && bracket.class != Class::Symbol('(') => {
                self.never_closed(bracket).of_kind(Kind::Incomplete)
            }
            (None, Some(&bracket)) => {
                self.never_closed(bracket).with_hint("close it on this line, or end the line with ... to continue it")
            }
            (None, None) => fault(self.source, span, "unexpected end of the line"),
        }
    }

    fn at_token(&self, token: Token) -> Error {
        let text = self.source.slice(token.span);
        let here = |message: String| fault(self.source, token.span, message);
        let bracket = self.open.last().copied();
        let first = text.chars().next().unwrap_or_default();
        match token.class {
            Class::LineEnd => return self.at_line_end(false),
            Class::Text { closed: false } => {
                return here(format!("this text is never closed: a `{first}` is missing on the line"));
            }
            Class::Symbol(_) | Class::Blank if !first.is_ascii_graphic() || "?$`_".contains(first) => {
                return invalid_character(self.source, token.span, first);
            }
            _ => {}
        }
        if let Some(error) = self.bad_head(token.span) {
            return error;
        }
        let after_value = self.dangling().is_none() && !matches!(self.text(self.previous), "" | "," | "(" | "[" | "{");
        let previous_span = self.previous.map_or(token.span, |previous| previous.span);
        let pair = self.source.slice(previous_span.to(token.span));
        let on_later_line = |open: Token| self.source.slice(open.span.to(token.span)).contains('\n');
        let unexpected = || here(format!("unexpected `{text}`"));
        match (token.class, bracket) {
            (Class::Keyword | Class::Symbol('='), Some(open)) if on_later_line(open) => self.never_closed(open),
            (Class::Keyword, _) => unexpected().with_hint(format!("`{text}` is a keyword, so it cannot be a name")),
            (Class::Symbol(')' | ']' | '}'), None) => {
                here(format!("unexpected `{text}`: nothing is open for it to close"))
            }
            _ if pair == "**" => unexpected().with_hint("write a power as x ^ 2, or x .^ 2 for each element"),
            _ if pair == "<>" => unexpected().with_hint("write \"not equal\" as ~="),
            _ if pair == "=>" || pair == "=<" => unexpected().with_hint("write the comparison as >= or <="),
            (Class::Symbol('/'), _) if !after_value => unexpected().with_hint("a comment starts with %"),
            (Class::Symbol('='), _) if after_value || self.previous.is_none() => {
                unexpected().with_hint("`=` assigns to a variable; to compare, write ==")
            }
            (Class::Symbol(')' | ']' | '}' | ',' | ';'), _) if !after_value => {
                self.previous.map_or_else(unexpected, |after| self.missing_value(after))
            }
            (Class::Symbol(')' | ']' | '}'), Some(open)) => {
                here(format!("unexpected `{text}`: the `{}` before it is not closed", self.text(bracket)))
                    .with_label(open.span, "opened here")
            }
            (Class::Symbol(';'), Some(open)) => self.never_closed(open),
            (Class::Symbol(','), Some(_)) => unexpected().with_hint("to list values, use square brackets: [1, 2]"),
            (Class::Symbol('['), _) if after_value => {
                unexpected().with_hint("index with round brackets, as in x(1); square brackets build a matrix")
            }
            (Class::Name | Class::Number | Class::Text { .. }, _) if after_value => {
                let error = here("an operator or a comma is missing before this".into());
                match self.previous.map(|previous| previous.class) {
                    Some(Class::Number) if token.class == Class::Name && previous_span.end == token.span.start => {
                        error.with_hint(format!("to multiply, write {}*{text}", self.text(self.previous)))
                    }
                    Some(Class::Text { .. }) => error.with_hint("a quote inside text is written twice: 'it''s'"),
                    _ => error,
                }
            }
            (Class::Text { .. }, _) => here("unexpected text".into()),
            _ => unexpected(),
        }
    }
}

fn invalid_character(source: &Arc<Source>, span: Span, c: char) -> Error {
    if c.is_control() || c == char::REPLACEMENT_CHARACTER {
        return fault(source, span, format!("invalid character U+{:04X}", c as u32))
            .with_hint("this looks like a binary file, not the text of a script");
    }
    let hint = match c {
        '?' => "a Greek letter or another symbol may have been lost in copying",
        '_' => "a name starts with a letter",
        _ if c.is_alphabetic() => "names use A-Z, digits and _ only; put other text in quotes, or after % as a comment",
        _ => "it can stand only in quotes, or after % as a comment",
    };
    fault(source, span, format!("invalid character `{c}`")).with_hint(hint)
}
