//! Polynomials, as rows of coefficients with the highest power first.

use super::factors::eigenvalues;
use super::linear::{check_square, value_of};
use crate::diag::Result;
use crate::interp::Call;
use crate::numeric::{self, View};
use crate::syntax::ast::BinaryOp;
use crate::value::{Array, Complex64, Struct, Value, ops};
use crate::{bail, builtins};

builtins! {
    /// The polynomial of degree n that fits points best. With a third output, x is first centred and scaled by mu.
    ///
    /// >> disp(polyfit([1 2 3], [3 5 7], 1))
    /// 2.0000 1.0000
    "[p, S, mu] = polyfit(x, y, n)" => fit;

    /// The values of a polynomial, and with S from `polyfit` the standard error of a prediction.
    ///
    /// >> disp(polyval([1 -3 2], [0 3]))
    /// 2 2
    "y = polyval(p, x)" | "[y, delta] = polyval(p, x, S, mu)" => |call| {
        call.optional(2, |call, at| call.convert(at, Value::record).map(drop))?;
        let (centre, scale) = match call.optional(3, Call::real)?.as_deref().map(Array::data) {
            None => (0.0, 1.0),
            Some(&[centre, scale]) => (centre, scale),
            Some(_) => return Err(call.expected(3, "the two numbers from `polyfit`")),
        };
        if let (Ok(p), Ok(x)) = (call.real(0), call.real(1)) {
            let y = x.map(|x| horner(&p, (x - centre) / scale)).into();
            return Ok(if call.outputs > 1 { Value::list(vec![y, prediction_errors(call, &x.map(|x| (x - centre) / scale))?]) } else { y });
        }
        let p = call.convert(0, Value::complex)?;
        Ok(call.convert(1, Value::complex)?.map(|z| horner(&p, (z - centre) / scale)).into())
    };

    /// The roots of a polynomial.
    ///
    /// >> disp(roots([1 -4 3.75])')
    /// 2.5000 1.5000
    "r = roots(p)" => |call| {
        let given = call.convert(0, Value::complex)?;
        let p = &given[given.iter().position(|&c| c != Complex64::ZERO).unwrap_or(given.len())..];
        let degree = p.iter().rposition(|&c| c != Complex64::ZERO).unwrap_or(0);
        let companion = Array::from_fn(degree, degree, |row, col| if row == 0 { -p[col + 1] / p[0] } else { f64::from(row == col + 1).into() })?;
        let mut roots = eigenvalues(&companion.into())?.into_data();
        roots.sort_by(|a, b| b.norm().total_cmp(&a.norm()).then(b.im.total_cmp(&a.im)));
        roots.resize(p.len().saturating_sub(1), Complex64::ZERO);
        Ok(Array::column(roots).into())
    };

    /// The polynomial that has the given roots, or the characteristic polynomial of a matrix.
    ///
    /// >> disp(poly([1 2]))
    /// 1 -3 2
    "p = poly(r)" => |call| {
        let given = &call.args[0];
        let roots = match given.shape().is_vector() || given.is_empty() {
            true => call.convert(0, Value::complex)?,
            false => call.interp.call_builtin("eig", call.args.clone(), 1)?.complex()?,
        };
        let mut p = vec![Complex64::ONE];
        for root in roots.iter() {
            p.push(Complex64::ZERO);
            (1..p.len()).rev().for_each(|at| p[at] = p[at] - root * p[at - 1]);
        }
        let are_paired = roots.iter().all(|root| roots.contains(&root.conj()));
        Ok(if are_paired { Value::row(p.iter().map(|c| c.re).collect()) } else { Array::row(p).into() })
    };

    /// The derivative of a polynomial, of the product of two, or with two outputs of their quotient.
    ///
    /// >> disp(polyder([1 2 3]))
    /// 2 2
    "d = polyder(p)" | "d = polyder(a, b)" | "[q, d] = polyder(a, b)" => |call| {
        let a = call.real(0)?;
        if call.len() == 1 {
            return Ok(Value::row(derivative(&a)));
        }
        let b = call.real(1)?;
        if call.outputs < 2 {
            return Ok(Value::row(derivative(&product(&a, &b))));
        }
        let (left, right) = (product(&derivative(&a), &b), product(&a, &derivative(&b)));
        let term = |p: &[f64], power: usize| p.iter().nth_back(power).copied().unwrap_or(0.0);
        let powers = (0..left.len().max(right.len())).rev();
        let mut above: Vec<f64> = powers.map(|power| term(&left, power) - term(&right, power)).skip_while(|&c| c == 0.0).collect();
        above.resize(above.len().max(1), 0.0);
        Ok(Value::list(vec![Value::row(above), Value::row(product(&b, &b))]))
    };

    /// The integral of a polynomial, with the constant k or 0.
    ///
    /// >> disp(polyint([2 1]))
    /// 1 1 0
    "q = polyint(p)" | "q = polyint(p, k)" => |call| {
        let p = call.real(0)?;
        let terms = p.iter().zip((1..=p.len()).rev()).map(|(c, power)| c / power as f64);
        Ok(Value::row(terms.chain([call.scalar_or(1, 0.0)?]).collect()))
    };

    /// The quotient and remainder of two polynomials.
    ///
    /// >> disp(deconv([1 -3 2], [1 -1]))
    /// 1 -2
    "[q, r] = deconv(u, v)" => |call| {
        let (mut rest, divisor) = (call.real(0)?.to_vec(), call.real(1)?);
        if divisor.first().is_none_or(|&c| c == 0.0) {
            return Err(call.expected(1, "a polynomial whose first coefficient is not 0"));
        }
        let mut quotient = Vec::new();
        for at in 0..(rest.len() + 1).saturating_sub(divisor.len()) {
            quotient.push(rest[at] / divisor[0]);
            numeric::vector::add_scaled(&mut rest[at..], -quotient[at], &divisor);
            rest[at] = 0.0;
        }
        let shaped = if call.args[0].rows() > 1 { Value::column } else { Value::row };
        Ok(Value::list(vec![if quotient.is_empty() { 0.0.into() } else { shaped(quotient) }, shaped(rest)]))
    };

    /// A polynomial of a square matrix, with matrix powers.
    ///
    /// >> disp(polyvalm([1 0 1], [0 1; -1 0]))
    /// 0 0
    /// 0 0
    "Y = polyvalm(p, A)" => |call| {
        check_square(call, 1)?;
        let (p, a) = (call.convert(0, Value::complex)?, &call.args[1]);
        let scalar = |c: Complex64| Array::from_fn(a.rows(), a.rows(), |row, col| c * f64::from(row == col)).map(Value::from);
        p.iter().try_fold(scalar(Complex64::ZERO)?, |sum, &c| ops::apply(BinaryOp::Add, ops::multiply(sum, false, a.clone(), false)?, scalar(c)?))
    };
}

fn horner<T: Copy + Default + std::ops::Add<Output = T> + std::ops::Mul<Output = T>>(p: &[T], x: T) -> T {
    p.iter().copied().reduce(|sum, c| sum * x + c).unwrap_or_default()
}

fn fit(call: &mut Call) -> Result<Value> {
    let (x, y, degree) = (call.real(0)?, call.real(1)?, call.count(2)?);
    if x.len() != y.len() {
        bail!("`polyfit` needs as many x as y values, but got {} and {}", x.len(), y.len());
    }
    let count = x.len() as f64;
    let centre = numeric::vector::sum(&x) / count;
    let deviation = (x.iter().map(|x| (x - centre).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    let x = if call.outputs > 2 { x.map(|x| (x - centre) / deviation).into() } else { x };
    let mut powers = Array::from_fn(x.len(), degree + 1, |row, col| x[row].powi((degree - col) as i32))?;
    // Columns of equal length keep high powers from hiding the low ones.
    let lengths = powers
        .reduce(0, |column| Some(numeric::vector::norm(column)).filter(|length| length.is_normal()).unwrap_or(1.0))?;
    powers.iter_mut().enumerate().for_each(|(at, power)| *power /= lengths[at / x.len()]);
    let scaled = numeric::basic_solution(powers.view(), View::new(&y, y.len(), 1))?.x;
    let p: Vec<f64> = scaled.iter().zip(lengths.iter()).map(|(c, length)| c / length).collect();
    if degree >= x.len() {
        call.interp.warn(
            "MATLAB:polyfit:PolyNotUnique",
            "The polynomial is not unique: its degree is not below the number of points.",
        );
    }
    if call.outputs < 2 {
        return Ok(Value::row(p));
    }
    let residual = x.iter().zip(y.iter()).map(|(&x, y)| (y - horner(&p, x)).powi(2)).sum::<f64>().sqrt();
    let mut triangle = numeric::qr(powers.view(), true, false)?.r;
    triangle.column_iter_mut().zip(lengths.iter()).for_each(|(mut column, &length)| column *= length);
    let quality = Struct::from_iter([
        ("R", value_of(triangle)),
        ("df", x.len().saturating_sub(degree + 1).into()),
        ("normr", residual.into()),
    ]);
    Ok(Value::list(vec![Value::row(p), quality.into(), Value::column(vec![centre, deviation])]))
}

fn prediction_errors(call: &Call, x: &Array<f64>) -> Result<Value> {
    let quality = call.convert(2, Value::record)?;
    let field = |name| quality.get(name).ok_or_else(|| quality.no_such_field(name));
    let (triangle, freedom) = (field("R")?.real()?, field("df")?.scalar()?);
    let spread = if freedom > 0.0 { field("normr")?.scalar()? / freedom.sqrt() } else { f64::INFINITY };
    let terms = triangle.cols();
    let powers = Array::from_fn(terms, x.len(), |row, col| x[col].powi((terms - 1 - row) as i32))?;
    let solved = Array::matrix(triangle.rows(), x.len(), numeric::solve(triangle.view().t(), powers.view())?.x);
    let errors = solved.reduce(0, |column| spread * numeric::vector::norm(column).hypot(1.0))?;
    Ok(errors.reshaped(x.shape().clone()).into())
}

fn derivative(p: &[f64]) -> Vec<f64> {
    if p.len() < 2 { vec![0.0] } else { p.iter().zip((1..p.len()).rev()).map(|(c, power)| c * power as f64).collect() }
}

fn product(a: &[f64], b: &[f64]) -> Vec<f64> {
    let mut out = vec![0.0; a.len().max(1) + b.len().max(1) - 1];
    a.iter().enumerate().for_each(|(at, &c)| numeric::vector::add_scaled(&mut out[at..], c, b));
    out
}
