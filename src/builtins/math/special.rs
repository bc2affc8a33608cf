//! Special functions, angles in degrees, and whole-number mathematics.

use super::elementary::apply;
use super::pairwise::pairwise;
use crate::diag::Result;
use crate::interp::{Call, Kernel};
use crate::value::{Array, Shape, Value, ops};
use crate::{bail, builtins, numeric};
use statrs::function::{beta, erf, gamma};

const LOG2: Kernel = Kernel::PartialMap(|numbers| numbers.iter_mut().for_each(|x| *x = x.log2()));

builtins! {
    /// The error function, its complement 1 - erf(X), and their inverses.
    ///
    /// >> disp(erf(1))
    /// 0.8427
    "Y = erf(X)" | "Y = erfc(X)" | "X = erfinv(Y)" | "X = erfcinv(Y)" => |call| each(call, match call.name {
        "erf" => libm::erf,
        "erfc" => libm::erfc,
        "erfinv" => |y| if y.abs() <= 1.0 { erf::erf_inv(y) } else { f64::NAN },
        _ => |y| if (0.0..=2.0).contains(&y) { erf::erfc_inv(y) } else { f64::NAN },
    });

    /// The gamma function, its logarithm, and the derivative of that.
    ///
    /// >> disp(gamma(5))
    /// 24
    "Y = gamma(X)" | "Y = gammaln(X)" | "Y = psi(X)" => |call| each(call, match call.name {
        "gamma" => |x| if x <= 0.0 && x.fract() == 0.0 { f64::INFINITY } else { libm::tgamma(x) },
        "gammaln" => libm::lgamma,
        _ => gamma::digamma,
    });

    /// The beta function, and its logarithm.
    ///
    /// >> disp(beta(2, 3))
    /// 0.0833
    "B = beta(Z, W)" | "L = betaln(Z, W)" => |call| {
        let finish = if call.name == "beta" { f64::exp } else { std::convert::identity };
        pairwise(call, |z, w| finish(libm::lgamma(z) + libm::lgamma(w) - libm::lgamma(z + w)))
    };

    /// sin(pi x)/(pi x), which is 1 at 0.
    ///
    /// >> disp(sinc([0 0.5]))
    /// 1.0000 0.6366
    "Y = sinc(X)" => |call| each(call, |x| if x == 0.0 { 1.0 } else { (x * std::f64::consts::PI).sin() / (x * std::f64::consts::PI) });

    /// A square or a sawtooth wave between -1 and 1, with period 2 pi.
    /// The second argument is the percentage that is high, or the fraction that rises.
    ///
    /// >> disp(square([1 4]))
    /// 1 -1
    "Y = square(T)" | "Y = square(T, duty)" | "Y = sawtooth(T)" | "Y = sawtooth(T, width)" => |call| {
        let is_square = call.name == "square";
        let turn = if is_square { call.scalar_or(1, 50.0)? / 100.0 } else { call.scalar_or(1, 1.0)? };
        Ok(call.real(0)?.map(|t| match (t.rem_euclid(std::f64::consts::TAU) / std::f64::consts::TAU, is_square) {
            (phase, true) => if phase < turn { 1.0 } else { -1.0 },
            (phase, false) => if phase < turn { 2.0 * phase / turn - 1.0 } else { 1.0 - 2.0 * (phase - turn) / (1.0 - turn) },
        }).into())
    };

    /// Sine, cosine and tangent of degrees, and their inverses in degrees.
    ///
    /// >> disp([sind(180) cosd(60) atand(1)])
    /// 0 0.5000 45.0000
    "Y = sind(X)" | "Y = cosd(X)" | "Y = tand(X)" | "X = asind(Y)" | "X = acosd(Y)" | "X = atand(Y)" => |call| each(call, match call.name {
        "sind" => sine_of_degrees,
        "cosd" => |x| sine_of_degrees(x + 90.0),
        "tand" => |x| sine_of_degrees(x) / sine_of_degrees(x + 90.0),
        "asind" => |y| y.asin().to_degrees(),
        "acosd" => |y| y.acos().to_degrees(),
        _ => |y| y.atan().to_degrees(),
    });

    /// Converts between degrees and radians.
    ///
    /// >> disp(rad2deg(pi))
    /// 180
    "R = deg2rad(D)" | "D = rad2deg(R)" => |call| each(call, if call.name == "deg2rad" { f64::to_radians } else { f64::to_degrees });

    /// Converts between Cartesian and polar coordinates.
    ///
    /// >> [theta, r] = cart2pol(3, 4); disp(r)
    /// 5
    "[theta, r] = cart2pol(x, y)" | "[theta, r, z] = cart2pol(x, y, z)" | "[x, y] = pol2cart(theta, r)" | "[x, y, z] = pol2cart(theta, r, z)" => |call| {
        let (a, b) = (call.real(0)?, call.real(1)?);
        let parts: [fn(&f64, &f64) -> f64; 2] = match call.name {
            "cart2pol" => [|x, y| y.atan2(*x), |x, y| x.hypot(*y)],
            _ => [|theta, r| r * theta.cos(), |theta, r| r * theta.sin()],
        };
        let plane = parts.into_iter().map(|part| ops::broadcast(&a, &b, part).map(Value::from));
        plane.chain(call.rest(2).iter().cloned().map(Ok)).collect::<Result<_>>().map(Value::list)
    };

    /// 2^X, or the exponent of the first power of two that is at least abs(X).
    ///
    /// >> disp(pow2(nextpow2(100)))
    /// 128
    "Y = pow2(X)" | "Y = pow2(F, E)" | "P = nextpow2(X)" => |call| {
        if call.len() == 2 {
            return pairwise(call, |f, e| f * e.trunc().exp2());
        }
        each(call, if call.name == "pow2" { f64::exp2 } else { |x| if x == 0.0 { 0.0 } else { x.abs().log2().ceil() } })
    };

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

    /// The logarithm to base 2. With two outputs, X = F .* 2.^E, where F is from 0.5 to 1 in size.
    ///
    /// >> disp(log2([8 0.5]))
    /// 3 -1
    "Y = log2(X)" | "[F, E] = log2(X)" => |call| {
        if call.outputs < 2 {
            return apply(call, LOG2, |z| z.ln() / std::f64::consts::LN_2);
        }
        let x = call.real(0)?;
        Ok(Value::list(vec![x.map(|&x| libm::frexp(x).0).into(), x.map(|&x| f64::from(libm::frexp(x).1)).into()]))
    }, fast LOG2;

    /// As `sqrt`, `log` and `power`, but a result that is not real is an error.
    ///
    /// >> disp(realsqrt(9))
    /// 3
    "Y = realsqrt(X)" | "Y = reallog(X)" | "Z = realpow(X, Y)" => |call| {
        let plain = if call.name == "realpow" { "power" } else { &call.name[4..] };
        match call.interp.call_builtin(plain, std::mem::take(&mut call.args), 1)? {
            Value::Complex(_) => bail!("the result of `{}` would be complex", call.name),
            real => Ok(real),
        }
    };

    /// The regularised incomplete gamma and beta functions, which rise from 0 to 1 with X.
    ///
    /// >> disp(betainc(0.3, 2, 3))
    /// 0.3483
    "P = gammainc(X, A)" | "P = betainc(X, a, b)" => |call| {
        let is_shape = |a: f64| a > 0.0 && a < 1e9;
        if call.name == "gammainc" {
            return pairwise(call, |x, a| match x {
                _ if !is_shape(a) || x.is_nan() => f64::NAN,
                0.0 | f64::INFINITY => x.min(1.0),
                _ => gamma::checked_gamma_lr(a, x).unwrap_or(f64::NAN),
            });
        }
        let (a, b) = (call.scalar(1)?, call.scalar(2)?);
        let share = |x: f64| (is_shape(a) && is_shape(b)).then(|| beta::checked_beta_reg(a, b, x).ok()).flatten();
        Ok(call.real(0)?.map(|&x| share(x).unwrap_or(f64::NAN)).into())
    };

    /// Bessel functions of the first and second kind, of a whole order.
    ///
    /// >> disp(besselj(1, 2.5))
    /// 0.4971
    "J = besselj(n, X)" | "Y = bessely(n, X)" => |call| {
        if call.real(0)?.iter().any(|n| n.fract() != 0.0 || n.abs() > 1e5) {
            return Err(call.expected(0, "whole orders up to 1e5"));
        }
        let bessel = if call.name == "besselj" { libm::jn } else { libm::yn };
        pairwise(call, |n, x| bessel(n as i32, x))
    };

    /// The secant, cosecant and cotangent of degrees, and the angle of a point in degrees.
    ///
    /// >> disp(atan2d(1, -1))
    /// 135
    "A = atan2d(Y, X)" | "Y = secd(X)" | "Y = cscd(X)" | "Y = cotd(X)" => |call| match call.name {
        "secd" => each(call, |x| sine_of_degrees(x + 90.0).recip()),
        "cscd" => each(call, |x| sine_of_degrees(x).recip()),
        "cotd" => each(call, |x| sine_of_degrees(x + 90.0) / sine_of_degrees(x)),
        _ => pairwise(call, |y, x| y.atan2(x).to_degrees()),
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

fn each(call: &mut Call, function: fn(f64) -> f64) -> Result<Value> {
    let (class, mut numbers) = (call.args[0].typed_class(), call.take_real(0)?);
    crate::numeric::vector::map_shared(&mut numbers, |part| part.iter_mut().for_each(|x| *x = function(*x)));
    Ok(Value::of_class(class, numbers))
}

/// Exact at multiples of 90.
fn sine_of_degrees(degrees: f64) -> f64 {
    let turned = (degrees + 90.0).rem_euclid(360.0) - 90.0;
    if turned > 90.0 { 180.0 - turned } else { turned }.to_radians().sin()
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
