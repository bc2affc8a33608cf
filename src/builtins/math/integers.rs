//! Whole-number mathematics: counting choices, primes and fractions.

use super::special::each;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Shape, Value};
use crate::{bail, builtins, numeric};

builtins! {
    /// The product of the numbers 1 to n.
    ///
    /// >> disp(factorial(5))
    /// 120
    "F = factorial(N)" => |call| {
        check_natural(call)?;
        each(call, |n| (1..=n.min(171.0) as u32).map(f64::from).product())
    };

    /// The number of ways to choose k of n things, or all the choices of k elements of a vector, one in each row.
    ///
    /// >> disp(nchoosek(5, 2))
    /// 10
    "b = nchoosek(n, k)" | "C = nchoosek(v, k)" => choose;

    /// All the orders of a vector's elements, one in each row.
    ///
    /// >> disp(perms([1 2]))
    /// 2 1
    /// 1 2
    "P = perms(v)" => |call| {
        let count = call.args[0].len();
        let rows = (1..=count.min(30)).fold(1usize, usize::saturating_mul);
        let mut picks = Array::filled(Shape::matrix(rows, count), 0)?;
        for row in 0..rows {
            let (mut left, mut block): (Vec<usize>, _) = ((0..count).rev().collect(), rows);
            for col in 0..count {
                block /= count - col;
                picks[row + col * rows] = left.remove(row / block % (count - col));
            }
        }
        call.args[0].gather(picks.shape().clone(), &picks)
    };

    /// The primes up to n.
    ///
    /// >> disp(primes(12))
    /// 2 3 5 7 11
    "p = primes(n)" => |call| {
        let limit = call.scalar(0)? as usize;
        let mut is_prime = numeric::filled(limit.saturating_add(1), true)?;
        for factor in 2..=limit.isqrt() {
            if is_prime[factor] {
                call.interp.check_interrupt()?;
                is_prime[factor * factor..].iter_mut().step_by(factor).for_each(|flag| *flag = false);
            }
        }
        Ok(Value::row((2..=limit).filter(|&n| is_prime[n]).map(|n| n as f64).collect()))
    };

    /// Which elements are prime.
    ///
    /// >> disp(isprime([1 2 9 11]))
    /// 0 1 0 1
    "tf = isprime(N)" => |call| {
        check_natural(call)?;
        Ok(call.real(0)?.map(|&n| n >= 2.0 && least_factor(n as u64) == n as u64).into())
    };

    /// The prime factors of a number.
    ///
    /// >> disp(factor(60))
    /// 2 2 3 5
    "f = factor(n)" => |call| {
        let (mut rest, mut factors) = (call.count(0)? as u64, Vec::new());
        while rest > 1 || factors.is_empty() {
            let factor = least_factor(rest);
            factors.push(factor as f64);
            rest /= factor.max(1);
        }
        Ok(Value::row(factors))
    };

    /// Fractions N ./ D that are within a tolerance of X, by default a millionth of its sum of sizes.
    ///
    /// >> [n, d] = rat(pi); disp([n d])
    /// 355 113
    "[N, D] = rat(X)" | "[N, D] = rat(X, tolerance)" => |call| {
        if call.outputs < 2 {
            bail!("`rat` gives two outputs here, as in [N, D] = rat(X)");
        }
        let x = call.real(0)?;
        let tolerance = call.scalar_or(1, 1e-6 * x.iter().filter(|x| x.is_finite()).map(|x| x.abs()).sum::<f64>())?;
        Ok(Value::list([0, 1].map(|part| x.map(|&x| fraction(x, tolerance)[part]).into()).into()))
    };
}

fn check_natural(call: &Call) -> Result<()> {
    let is_natural = call.real(0)?.iter().all(|&n| n.fract() == 0.0 && (0.0..=9.1e15).contains(&n));
    if is_natural { Ok(()) } else { Err(call.expected(0, "whole numbers that are not negative")) }
}

fn least_factor(number: u64) -> u64 {
    [2].into_iter()
        .chain((3..=number.isqrt()).step_by(2))
        .find(|&factor| number > 1 && number.is_multiple_of(factor))
        .unwrap_or(number)
}

fn binomial(n: usize, k: usize) -> f64 {
    let Some(rest) = n.checked_sub(k) else { return 0.0 };
    // Past a thousand factors the result is infinite anyway.
    (1..=k.min(rest).min(1100)).fold(1.0, |ways, at| (ways * (n + 1 - at) as f64 / at as f64).round())
}

fn choose(call: &mut Call) -> Result<Value> {
    let (count, wanted) = (call.args[0].len(), call.count(1)?);
    if count == 1 {
        let total = call.count(0)?;
        if wanted > total {
            bail!("cannot choose {wanted} of {total}");
        }
        return Ok(binomial(total, wanted).into());
    }
    let rows = binomial(count, wanted) as usize;
    let mut picks = Array::filled(Shape::matrix(rows, wanted), 0)?;
    let mut chosen: Vec<usize> = (0..wanted.min(count)).collect();
    for row in 0..rows {
        chosen.iter().enumerate().for_each(|(col, &pick)| picks[row + col * rows] = pick);
        if let Some(movable) = (0..wanted).rfind(|&col| chosen[col] < count - wanted + col) {
            let next = chosen[movable] + 1;
            chosen[movable..].iter_mut().zip(next..).for_each(|(pick, next)| *pick = next);
        }
    }
    call.args[0].gather(picks.shape().clone(), &picks)
}

/// The first convergent of the continued fraction that is close enough.
fn fraction(x: f64, tolerance: f64) -> [f64; 2] {
    if !x.is_finite() {
        return [if x.is_nan() { 0.0 } else { x.signum() }, 0.0];
    }
    let (mut before, mut now, mut rest) = ([0.0, 1.0], [1.0, 0.0], x);
    loop {
        let whole = rest.round();
        (before, now) = (now, [0, 1].map(|part| whole * now[part] + before[part]));
        rest = (rest - whole).recip();
        if !rest.is_finite() || (x - now[0] / now[1]).abs() <= tolerance.max(x.abs() * 1e-15) || now[1].abs() > 1e15 {
            return now.map(|part| part * now[1].signum());
        }
    }
}
