//! One number as digits, in C's three notations. Inf and NaN are spelled as MATLAB spells them.

use std::fmt::Write;

pub(super) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 || !number.is_finite()
}

/// Writes Inf or NaN, and says whether it did.
fn push_special(out: &mut String, number: f64) -> bool {
    if number.is_nan() {
        out.push_str("NaN");
    } else if number.is_infinite() {
        out.push_str(if number < 0.0 { "-Inf" } else { "Inf" });
    }
    !number.is_finite()
}

/// `%.{decimals}f`.
pub(super) fn push_fixed(out: &mut String, number: f64, decimals: usize) {
    if push_special(out, number) {
        return;
    }
    let bits = number.to_bits();
    let shift = 1075 - (bits >> 52 & 0x7ff) as i32;
    // The significand times a power of ten fits 128 bits, so everyday numbers round exactly without long arithmetic.
    if decimals <= 19 && (1..128).contains(&shift) {
        let unit = 10u64.pow(decimals as u32);
        let scaled = u128::from(bits & ((1 << 52) - 1) | 1 << 52) * u128::from(unit);
        let (floor, rest, half) = (scaled >> shift, scaled & ((1 << shift) - 1), 1u128 << (shift - 1));
        if let Ok(rounded) = u64::try_from(floor + u128::from(rest > half || (rest == half && floor & 1 == 1))) {
            let sign = if number < 0.0 { "-" } else { "" };
            let _ = match decimals {
                0 => write!(out, "{sign}{rounded}"),
                _ => write!(out, "{sign}{}.{:02$}", rounded / unit, rounded % unit, decimals),
            };
            return;
        }
    }
    let _ = write!(out, "{number:.decimals$}");
}

/// Writes the digits before the `e`, and returns the power of ten.
fn push_significand(out: &mut String, number: f64, decimals: usize) -> i32 {
    let _ = write!(out, "{number:.decimals$e}");
    let mark = out.rfind('e').unwrap_or(out.len());
    let power = out.get(mark + 1..).and_then(|power| power.parse().ok()).unwrap_or(0);
    out.truncate(mark);
    power
}

/// `%.{decimals}e`.
pub(super) fn push_exponent(out: &mut String, number: f64, decimals: usize) {
    if !push_special(out, number) {
        let power = push_significand(out, number, decimals);
        let _ = write!(out, "e{power:+03}");
    }
}

/// `%.{digits}g`, or `%#.{digits}g` to keep trailing zeros.
pub(super) fn push_general(out: &mut String, number: f64, digits: usize, keep_zeros: bool) {
    if push_special(out, number) {
        return;
    }
    let (start, digits) = (out.len(), digits.max(1));
    if !keep_zeros && number.fract() == 0.0 && number.abs() < 10f64.powi(digits.min(15) as i32) {
        return push_fixed(out, number, 0);
    }
    let power = push_significand(out, number, digits - 1);
    let is_plain = (-4..digits as i32).contains(&power);
    if is_plain {
        out.truncate(start);
        push_fixed(out, number, (digits as i32 - 1 - power) as usize);
    }
    if !keep_zeros && out[start..].contains('.') {
        out.truncate(out.trim_end_matches('0').trim_end_matches('.').len());
    }
    if !is_plain {
        let _ = write!(out, "e{power:+03}");
    }
}

/// `%.{digits}g`.
pub fn general(number: f64, digits: usize) -> String {
    let mut text = String::new();
    push_general(&mut text, number + 0.0, digits, false);
    text
}

/// A number as `num2str` writes it: a whole number in full, another with four digits after the first.
pub fn number_text(number: f64) -> String {
    let digits = if is_whole(number) { 16 } else { (number.abs().log10().floor() as i32 + 5).clamp(5, 16) };
    general(number, digits as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponent_and_general_agree_with_c() {
        for (number, precision, exponent, plain) in [
            (-9.8065e-14, 3, "-9.806e-14", "-9.81e-14"),
            (0.0001, 6, "1.000000e-04", "0.0001"),
            (9.999999e-05, 4, "1.0000e-04", "0.0001"),
            (999999.5, 6, "9.999995e+05", "1e+06"),
            (2.5, 0, "2e+00", "2"),
            (100000.0, 6, "1.000000e+05", "100000"),
            (1e+100, 2, "1.00e+100", "1e+100"),
            (0.1, 17, "1.00000000000000006e-01", "0.10000000000000001"),
        ] {
            let mut ours = String::new();
            push_exponent(&mut ours, number, precision);
            assert_eq!([ours, general(number, precision)], [exponent, plain]);
        }
    }

    proptest::proptest! {
        #[test]
        fn the_short_path_rounds_exactly(significand in -99_999i32..99_999, power in -30..30, decimals in 0usize..21) {
            for number in [f64::from(significand) * 10f64.powi(power), f64::from(significand) / 64.0] {
                let mut ours = String::new();
                push_fixed(&mut ours, number, decimals);
                assert_eq!(ours, format!("{number:.decimals$}"));
            }
        }
    }
}
