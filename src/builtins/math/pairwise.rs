//! Functions of two numbers, and the operators as functions.

use crate::diag::Result;
use crate::interp::{Call, Kernel};
use crate::numeric::vector;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::value::{Class, Complex64, Value, ops};
use crate::{bail, builtins};

builtins! {
    /// The remainder after division, with the sign of the divisor.
    ///
    /// >> disp(mod([7 -7], 3))
    /// 1 2
    "R = mod(X, M)" => |call| pairwise(call, modulo), fast Kernel::Pair(modulo);

    /// The remainder after division, with the sign of the dividend.
    ///
    /// >> disp(rem([7 -7], 3))
    /// 1 -1
    "R = rem(X, M)" => |call| pairwise(call, remainder), fast Kernel::Pair(remainder);

    /// The angle of the point (X, Y), in radians from -pi to pi.
    ///
    /// >> disp(atan2(1, -1))
    /// 2.3562
    "A = atan2(Y, X)" => |call| pairwise(call, f64::atan2), fast Kernel::Pair(f64::atan2);

    /// The square root of the sum of two squares.
    ///
    /// >> disp(hypot(3, 4))
    /// 5
    "C = hypot(A, B)" => |call| {
        for value in &mut call.args {
            if let Value::Complex(numbers) = value {
                *value = numbers.map(|z| z.norm()).into();
            }
        }
        pairwise(call, f64::hypot)
    }, fast Kernel::Pair(f64::hypot);

    /// The real n-th root.
    ///
    /// >> disp(nthroot(-27, 3))
    /// -3
    "Y = nthroot(X, n)" => |call| pairwise(call, |x, n| {
        let root = if x < 0.0 && n.rem_euclid(2.0) != 1.0 { f64::NAN } else { x.abs().powf(n.recip()).copysign(x) };
        if root.round().powf(n) == x { root.round() } else { root }
    });

    /// Rounds to the nearest whole number, or to n decimals or 'significant' digits. Halves go away from zero.
    ///
    /// >> disp(round([2.5 pi], 2))
    /// 2.5000 3.1400
    "Y = round(X)" | "Y = round(X, n, 'significant')" => round, fast Kernel::Map(vector::round);

    /// The greatest common divisor, or the least common multiple.
    ///
    /// >> disp([gcd(12, 18) lcm(12, 18)])
    /// 6 36
    "[G, U, V] = gcd(A, B)" | "L = lcm(A, B)" => |call| {
        check_whole(call, f64::MIN)?;
        if call.outputs > 1 {
            let (a, b) = (call.real(0)?, call.real(1)?);
            let part = |nth: usize| ops::broadcast(&a, &b, |&a, &b| bezout(a, b)[nth]).map(Value::from);
            return (0..3).map(part).collect::<Result<_>>().map(Value::list);
        }
        if call.name == "gcd" { pairwise(call, divisor) } else { pairwise(call, |a, b| if a == 0.0 { 0.0 } else { (a / divisor(a, b) * b).abs() }) }
    };

    /// Bit by bit: and, or, exclusive or, a shift left by n places, or the n-th lowest bit.
    ///
    /// >> disp([bitxor(12, 10) bitshift(1, 3)])
    /// 6 8
    "C = bitand(A, B)" | "C = bitor(A, B)" | "C = bitxor(A, B)" | "C = bitshift(A, n)" | "b = bitget(A, n)" => |call| {
        let is_signed = call.args.iter().filter_map(Value::typed_class).any(|class| class.is_integer() && class.limits().0 < 0.0);
        check_whole(call, if is_signed || call.name == "bitshift" { f64::MIN } else { 0.0 })?;
        let (name, room) = (call.name, call.args[0].typed_class().map_or(f64::INFINITY, |class| class.limits().1 + 1.0));
        let are_logical = call.args.iter().all(Value::is_logical);
        let bits = pairwise(call, |a, b| match name {
            "bitand" => (a as i128 & b as i128) as f64,
            "bitor" => (a as i128 | b as i128) as f64,
            "bitxor" => (a as i128 ^ b as i128) as f64,
            "bitshift" => (a * b.exp2()).floor() % room,
            _ => (a / (b - 1.0).exp2()).floor().rem_euclid(2.0),
        })?;
        Ok(if are_logical { bits.real()?.map(|&bit| bit != 0.0).into() } else { bits })
    };

    /// Division of integers, rounded by 'fix' (the default), 'floor', 'ceil' or 'round'.
    ///
    /// >> disp(idivide(int32(7), int32(2)))
    /// 3
    "C = idivide(A, B)" | "C = idivide(A, B, rounding)" => |call| {
        let rounding = match if call.len() > 2 { call.choice(2, &["fix", "floor", "ceil", "round"])? } else { "fix" } {
            "fix" => f64::trunc,
            "floor" => f64::floor,
            "ceil" => f64::ceil,
            _ => f64::round,
        };
        pairwise(call, |a, b| rounding(a / b))
    };

    /// Complex numbers from their real and imaginary parts.
    ///
    /// >> disp(abs(complex(3, 4)))
    /// 5
    "Z = complex(re)" | "Z = complex(re, im)" => |call| {
        let im = if call.len() > 1 { call.real(1)? } else { Value::Num(0.0).real()? };
        match &call.args[..] {
            [same @ Value::Complex(_)] => Ok(same.clone()),
            // It stays complex even where every imaginary part is zero.
            _ => Ok(Value::Complex(ops::broadcast(&*call.real(0)?, &im, |&re, &im| Complex64::new(re, im))?.into())),
        }
    };

    /// True where exactly one of the two is true.
    ///
    /// >> disp(xor([0 0 1 1], [0 1 0 1]))
    /// 0 1 1 0
    "C = xor(A, B)" => |call| Ok(ops::broadcast(&*call.convert(0, Value::logical)?, &*call.convert(1, Value::logical)?, bool::ne)?.into());

    /// The binary operators as functions, for use as handles.
    ///
    /// >> disp(cellfun(@times, {2, 3}, {10, 100}))
    /// 20 300
    "C = plus(A, B)" | "C = minus(A, B)" | "C = times(A, B)" | "C = rdivide(A, B)" | "C = ldivide(A, B)" | "C = power(A, B)"
    | "C = mtimes(A, B)" | "C = mrdivide(A, B)" | "C = mldivide(A, B)" | "C = mpower(A, B)" | "C = eq(A, B)" | "C = ne(A, B)"
    | "C = lt(A, B)" | "C = le(A, B)" | "C = gt(A, B)" | "C = ge(A, B)" | "C = and(A, B)" | "C = or(A, B)" => |call| {
        use BinaryOp::*;
        let all = [Add, Subtract, Multiply, Divide, LeftDivide, Power, MatrixMultiply, MatrixDivide, MatrixLeftDivide, MatrixPower,
            Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, And];
        let (op, mut trouble) = (all.into_iter().find(|&op| ops::function_name(op) == call.name).unwrap_or(Or), None);
        let result = ops::binary(op, call.take(0)?, call.take(1)?, &mut trouble);
        call.interp.warn_of(trouble);
        result
    };

    /// The unary operators as functions.
    ///
    /// >> disp(transpose([1; 2]))
    /// 1 2
    "B = not(A)" | "B = uminus(A)" | "B = uplus(A)" | "B = transpose(A)" | "B = ctranspose(A)" => |call| {
        let op = match call.name {
            "not" => UnaryOp::Not,
            "uminus" => UnaryOp::Minus,
            "uplus" => UnaryOp::Plus,
            "transpose" => UnaryOp::Transpose,
            _ => UnaryOp::ConjugateTranspose,
        };
        ops::unary(op, call.take(0)?)
    };

    /// Sets the n-th bit of each number to 1, or to the value given.
    ///
    /// >> disp(bitset(8, 1))
    /// 9
    "C = bitset(A, n)" | "C = bitset(A, n, value)" => |call| {
        check_whole(call, 0.0)?;
        let wanted = f64::from(call.scalar_or(2, 1.0)? != 0.0);
        pairwise(call, |a, n| a + (wanted - (a / (n - 1.0).exp2()).floor() % 2.0) * (n - 1.0).exp2())
    };

    /// Flips every bit of integers.
    ///
    /// >> disp(bitcmp(uint8(5)))
    /// 250
    "C = bitcmp(A)" => |call| {
        let class = call.args[0].typed_class().filter(|class| class.is_integer());
        let (low, high) = class.ok_or_else(|| call.expected(0, "an integer class, such as uint8"))?.limits();
        Ok(Value::of_class(class, call.real(0)?.map(|x| low + high - x)))
    };
}

pub(super) fn pairwise(call: &mut Call, combine: impl Fn(f64, f64) -> f64 + Sync) -> Result<Value> {
    let class = Class::of_result(call.args[0].typed_class(), call.args[1].typed_class())?;
    let (a, b) = (call.real(0)?, call.real(1)?);
    call.args.clear();
    Ok(Value::of_class(class, ops::broadcast_real(a, b, combine)?))
}

fn check_whole(call: &Call, least: f64) -> Result<()> {
    for at in 0..2 {
        if call.real(at)?.iter().any(|&x| x.fract() != 0.0 || x < least) {
            bail!("`{}` needs whole numbers{}", call.name, if least == 0.0 { " that are not negative" } else { "" });
        }
    }
    Ok(())
}

fn remainder(x: f64, m: f64) -> f64 {
    let (whole_x, whole_m) = (x as i32, m as i32);
    if f64::from(whole_x) == x && f64::from(whole_m) == m && whole_m > 0 {
        return f64::from(whole_x % whole_m);
    }
    // MATLAB makes up for rounding in a divisor such as 0.1, so that mod(0.3, 0.1) is 0.
    let quotient = x / m;
    let divides =
        m.fract() != 0.0 && m.is_finite() && (quotient - quotient.round()).abs() <= f64::EPSILON * quotient.abs();
    if divides { 0.0 } else { x % m + 0.0 }
}

fn modulo(x: f64, m: f64) -> f64 {
    if m == 0.0 {
        return x;
    }
    let rest = remainder(x, m);
    if (m > 0.0 && rest < 0.0) || (m < 0.0 && rest > 0.0) { rest + m } else { rest }
}

fn divisor(a: f64, b: f64) -> f64 {
    if b == 0.0 { a.abs() } else { divisor(b, a % b) }
}

fn round(call: &mut Call) -> Result<Value> {
    if call.len() == 1 {
        return super::elementary::apply(call, Kernel::Map(vector::round), |z| {
            Complex64::new(z.re.round(), z.im.round())
        });
    }
    let is_significant = call.len() > 2 && call.choice(2, &["decimals", "significant"])? == "significant";
    call.integer(1)?;
    pairwise(call, |x, digits| {
        let decimals = if is_significant { digits - 1.0 - x.abs().log10().floor() } else { digits };
        let scale = 10f64.powf(decimals.abs());
        let rounded = if decimals < 0.0 { (x / scale).round() * scale } else { (x * scale).round() / scale };
        if rounded.is_finite() { rounded } else { x }
    })
}

/// The greatest common divisor g, with u and v such that a u + b v = g.
fn bezout(a: f64, b: f64) -> [f64; 3] {
    if b == 0.0 {
        return [a.abs(), if a < 0.0 { -1.0 } else { 1.0 }, 0.0];
    }
    let [g, u, v] = bezout(b, a % b);
    [g, v, u - (a / b).trunc() * v]
}
