//! Chooses one notation, width and scale factor for a numeric matrix, and lays it out.

use super::digits::{is_whole, push_exponent, push_fixed, push_general};
use super::format::Notation;
use super::{Format, grid};
use crate::value::{Class, Complex64, Value};
use std::fmt::Write;

#[derive(Clone, Copy)]
struct Style {
    form: Form,
    decimals: usize,
    width: usize,
    /// The power of ten that is taken out of every element.
    factor: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Whole,
    Fixed,
    Other(Notation),
}

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(f64::abs).filter(|size| size.is_finite()).fold(0.0, f64::max)
}

impl Style {
    fn of(value: &Value, format: &Format) -> Self {
        let plain = |form, decimals, width| Self { form, decimals, width, factor: 0 };
        let (size, whole, is_complex) = match (value, value.real()) {
            (Value::Complex(numbers), _) => (largest(numbers.iter().flat_map(|z| [z.re, z.im])), false, true),
            _ if value.is_logical() => return plain(Form::Whole, 0, 4),
            (Value::Typed(class, numbers), _) if class.is_integer() => {
                let ends = [f64::min, f64::max].map(|pick| format!("{:.0}", numbers.iter().copied().fold(0.0, pick)));
                return plain(Form::Whole, 0, 3 + ends[0].len().max(ends[1].len()));
            }
            (_, Ok(numbers)) => (largest(numbers.iter().copied()), numbers.iter().all(|&x| is_whole(x)), false),
            (_, Err(_)) => (0.0, true, false),
        };
        let decimals = match (format.long, value.typed_class()) {
            (false, _) => 4,
            (true, Some(Class::Single)) => 7,
            (true, _) => 15,
        };
        let wide = decimals + if format.long { 11 } else { 9 };
        let fixed = plain(Form::Fixed, decimals, decimals + if format.long || is_complex { 5 } else { 6 });
        let too_large = if format.long || is_complex { 100.0 } else { 1000.0 };
        match format.notation {
            Notation::Bank => plain(Form::Other(Notation::Bank), 2, 14.max(format!("{size:.2}").len() + 3)),
            Notation::Ratio => plain(Form::Other(Notation::Ratio), 0, 15),
            Notation::Engineering => plain(Form::Other(Notation::Engineering), decimals, decimals + 12),
            _ if whole && size < 1e9 => plain(Form::Whole, 0, if size < 1000.0 { 6 } else { 12 }),
            Notation::Scaled if size == 0.0 || (size > 0.001 && size < too_large) => fixed,
            Notation::Scaled if value.len() > 1 => {
                let power = if size < 1.0 { size.log10().ceil() } else { size.log10().floor() };
                Self { factor: power as i32, ..fixed }
            }
            Notation::Scaled => plain(Form::Other(Notation::Exponent), decimals, wide),
            notation => plain(Form::Other(notation), decimals, wide),
        }
    }

    fn push(&self, out: &mut String, number: f64) {
        let decimals = self.decimals;
        match self.form {
            Form::Other(Notation::Bank) => push_fixed(out, number, 2),
            _ if !number.is_finite() => push_fixed(out, number, 0),
            _ if number == 0.0 => out.push('0'),
            Form::Whole => push_fixed(out, number, 0),
            Form::Fixed => push_fixed(out, self.scaled(number), decimals),
            Form::Other(Notation::General) => push_general(out, number, decimals.max(5), false),
            Form::Other(Notation::Ratio) => out.push_str(&ratio(number)),
            Form::Other(Notation::Engineering) => {
                let factor = 3 * (number.abs().log10() / 3.0).floor() as i32;
                push_fixed(out, Self { factor, ..*self }.scaled(number), decimals.min(14));
                let _ = write!(out, "e{factor:+04}");
            }
            Form::Other(_) => push_exponent(out, number, decimals),
        }
    }

    /// In two steps, since the factor of a subnormal number is not itself a double.
    fn scaled(&self, number: f64) -> f64 {
        let half = self.factor / 2;
        number / 10f64.powi(half) / 10f64.powi(self.factor - half)
    }

    /// One part of a complex number, where a zero keeps its decimals.
    fn part(&self, number: f64) -> String {
        let mut text = String::new();
        match self.form {
            Form::Fixed if number == 0.0 => push_fixed(&mut text, 0.0, self.decimals),
            Form::Other(Notation::Exponent) => push_exponent(&mut text, number + 0.0, self.decimals),
            _ => self.push(&mut text, number),
        }
        text
    }

    fn complex(&self, z: Complex64) -> String {
        let (width, rest) = (self.width, self.width - 2);
        let sign = if z.im < 0.0 { '-' } else { '+' };
        format!("{:>width$} {sign}{:>rest$}i", self.part(z.re), self.part(z.im.abs()))
    }
}

/// The simplest fraction within a millionth, by continued fractions.
fn ratio(number: f64) -> String {
    let (mut top, mut bottom, mut last_top, mut last_bottom) = (number.round(), 1.0, 1.0, 0.0);
    let mut rest = number - top;
    while rest != 0.0 && (top / bottom - number).abs() > 1e-6 * number.abs() {
        let step = rest.recip().round();
        rest = rest.recip() - step;
        (top, last_top) = (step * top + last_top, top);
        (bottom, last_bottom) = (step * bottom + last_bottom, bottom);
    }
    let text = if bottom.abs() == 1.0 {
        format!("{}", top * bottom)
    } else {
        format!("{}/{}", top * bottom.signum(), bottom.abs())
    };
    if text.len() > 13 || !top.is_finite() { "*".into() } else { text }
}

/// The lines of a numeric or logical matrix that is not empty.
pub(super) fn body(value: &Value, format: &Format) -> String {
    let style = Style::of(value, format);
    let (rows, cols) = (value.rows(), value.cols());
    let lines = if let Value::Complex(numbers) = value {
        grid(rows, cols, format, |_| 2 * style.width + 1, |out, row, col| *out += &style.complex(*numbers.at(row, col)))
    } else if let Ok(numbers) = value.real() {
        let mut text = String::new();
        let item = |out: &mut String, row: usize, col: usize| {
            text.clear();
            style.push(&mut text, numbers[row + col * rows]);
            out.extend(std::iter::repeat_n(' ', style.width.saturating_sub(text.len()).max(1)));
            out.push_str(&text);
        };
        grid(rows, cols, format, |_| style.width, item)
    } else {
        String::new()
    };
    if style.factor == 0 { lines } else { format!("   1.0e{:+03} *\n{}{lines}", style.factor, format.gap()) }
}

/// A 1x1 number with no padding.
pub(super) fn scalar_text(value: &Value, format: &Format) -> String {
    body(value, format).trim().to_owned()
}

/// Each element as a table shows it: five significant digits, and whole numbers in full.
pub fn column_texts(numbers: &[f64]) -> Vec<String> {
    numbers.iter().map(|&x| super::general(x, if is_whole(x) && x.abs() < 1e9 { 9 } else { 5 })).collect()
}
