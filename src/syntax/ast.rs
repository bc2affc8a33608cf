//! The tree that the parser builds and the compiler reads.

use crate::diag::{Source, Span};
use std::sync::Arc;

/// A parsed file, prompt line or `eval` string.
#[derive(Clone, Debug)]
pub struct Program {
    /// The text that the spans refer to: the mended one, if it needed mending.
    pub source: Arc<Source>,
    /// Empty in a function file.
    pub statements: Vec<Statement>,
    /// In the order written. A function nested in another follows it here.
    pub functions: Vec<Function>,
    /// What paste repair changed, in words for the user.
    pub repairs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// An input written `~` has the name `~`.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub body: Vec<Statement>,
    /// The index in `Program::functions` of the function that this one is nested in.
    pub parent: Option<usize>,
    pub header: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// For a block, its opening line alone.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `shown` is false after a semicolon.
    Expression {
        value: Expr,
        shown: bool,
    },
    /// One target, or several from `[a, b] = ...`. Each is a `Name`, an `Access` on a `Name`, or `Ignored`.
    /// `x += 1` arrives as `x = x + (1)`.
    Assign {
        targets: Vec<Expr>,
        value: Expr,
        shown: bool,
    },
    /// `hold on`. Text such as `x -1` is an expression when `x` is a variable, so that reading comes along.
    Command {
        name: String,
        words: Vec<String>,
        as_expression: Option<Expr>,
        shown: bool,
    },
    If {
        branches: Vec<Branch>,
        otherwise: Vec<Statement>,
    },
    While {
        condition: Expr,
        body: Vec<Statement>,
    },
    For {
        variable: String,
        values: Expr,
        body: Vec<Statement>,
    },
    Switch {
        subject: Expr,
        cases: Vec<Branch>,
        otherwise: Vec<Statement>,
    },
    Try {
        body: Vec<Statement>,
        variable: Option<String>,
        handler: Vec<Statement>,
    },
    Global(Vec<String>),
    Persistent(Vec<String>),
    Break,
    Continue,
    Return,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub test: Expr,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(f64),
    Imaginary(f64),
    /// `0x1F` or `0b101`: the name of its integer class, and its value.
    Integer(String, f64),
    /// `'text'`, with doubled quotes resolved. `f(Name=value)` arrives as two arguments, the first of this kind.
    Chars(String),
    /// `"text"`.
    String(String),
    Name(String),
    /// `end` inside an index.
    End,
    /// A bare `:` as an argument.
    All,
    /// `~` among assignment targets.
    Ignored,
    Paren(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Applied from left to right: `a*b + c` is `a`, then `* b`, then `+ c`. Flat, so a long sum is not deep.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Range {
        start: Box<Expr>,
        step: Option<Box<Expr>>,
        stop: Box<Expr>,
    },
    /// `base(1).name{2}`, with at least one step.
    Access(Box<Expr>, Vec<Step>),
    /// Rows of items. Empty rows are left out.
    Matrix(Vec<Vec<Expr>>),
    Cell(Vec<Vec<Expr>>),
    /// `@name`.
    Handle(String),
    Lambda {
        inputs: Vec<String>,
        body: Box<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Paren(Vec<Expr>),
    Brace(Vec<Expr>),
    Field(String),
    /// `.(name)`.
    DynamicField(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    /// `.'`
    Transpose,
    /// `'`
    ConjugateTranspose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    MatrixMultiply,
    MatrixDivide,
    MatrixLeftDivide,
    MatrixPower,
    Multiply,
    Divide,
    LeftDivide,
    Power,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    And,
    Or,
    ShortAnd,
    ShortOr,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::MatrixMultiply => "*",
            Self::MatrixDivide => "/",
            Self::MatrixLeftDivide => "\\",
            Self::MatrixPower => "^",
            Self::Multiply => ".*",
            Self::Divide => "./",
            Self::LeftDivide => ".\\",
            Self::Power => ".^",
            Self::Equal => "==",
            Self::NotEqual => "~=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::And => "&",
            Self::Or => "|",
            Self::ShortAnd => "&&",
            Self::ShortOr => "||",
        }
    }
}
