//! What each operator does to two real numbers. The array code and the machine's fast paths both come here.

/// Evaluates `$body` with `$f` bound to the operator's `fn(f64, f64) -> f64`, or `$otherwise` if it is not arithmetic.
/// The body is compiled once for each operator, so its loop vectorises.
#[macro_export]
macro_rules! with_arithmetic {
    ($op:expr, |$f:ident| $body:expr, $otherwise:expr) => {{
        use $crate::syntax::ast::BinaryOp as Op;
        macro_rules! using {
            ($function:expr) => {{
                let $f = $function;
                $body
            }};
        }
        match $op {
            Op::Add => using!(|x: f64, y: f64| x + y),
            Op::Subtract => using!(|x: f64, y: f64| x - y),
            Op::Multiply | Op::MatrixMultiply => using!(|x: f64, y: f64| x * y),
            Op::Divide | Op::MatrixDivide => using!(|x: f64, y: f64| x / y),
            Op::LeftDivide | Op::MatrixLeftDivide => using!(|x: f64, y: f64| y / x),
            Op::Power | Op::MatrixPower => using!($crate::value::ops::scalar::power),
            _ => $otherwise,
        }
    }};
}

/// As [`with_arithmetic`], for comparisons of anything that has an order.
#[macro_export]
macro_rules! with_comparison {
    ($op:expr, $operand:ty, |$f:ident| $body:expr, $otherwise:expr) => {{
        use $crate::syntax::ast::BinaryOp as Op;
        macro_rules! using {
            ($function:expr) => {{
                let $f = $function;
                $body
            }};
        }
        match $op {
            Op::Equal => using!(<$operand as PartialEq>::eq),
            Op::NotEqual => using!(<$operand as PartialEq>::ne),
            Op::Less => using!(<$operand as PartialOrd>::lt),
            Op::LessEqual => using!(<$operand as PartialOrd>::le),
            Op::Greater => using!(<$operand as PartialOrd>::gt),
            Op::GreaterEqual => using!(<$operand as PartialOrd>::ge),
            _ => $otherwise,
        }
    }};
}

/// NaN where the result is complex; see [`power_is_real`].
#[inline]
pub fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        3.0 => base * base * base,
        _ => base.powf(exponent),
    }
}

#[inline]
pub fn power_is_real(bases: &[f64], exponents: &[f64]) -> bool {
    let is_whole = |exponent: &f64| *exponent as i64 as f64 == *exponent || !exponent.is_finite();
    exponents.iter().all(is_whole) || !bases.iter().fold(false, |any, &base| any | (base < 0.0))
}
