//! Numbers to text and back.

use crate::diag::Result;
use crate::display::{Template, general, number_text, right_aligned};
use crate::interp::{Call, Scope};
use crate::io::table::parse_number;
use crate::value::{Array, Complex64, Value};
use crate::{bail, builtins, error};

builtins! {
    /// A number or a matrix as text: with four digits after the first, with so many digits, or by a format.
    ///
    /// >> disp(['pi is ' num2str(pi)])
    /// pi is 3.1416
    "text = num2str(A)" | "text = num2str(A, digits)" | "text = num2str(A, format)" => num2str;

    /// Rounds to whole numbers, and writes them as text.
    ///
    /// >> disp(int2str([1.2 3.7]))
    /// 1  4
    "text = int2str(A)" => |call| {
        call.args[0] = call.real(0)?.map(|number| number.round()).into();
        num2str(call)
    };

    /// A matrix as the text that would make it again, to 15 digits or to so many.
    ///
    /// >> disp(mat2str([1 2.5; 3 4]))
    /// [1 2.5;3 4]
    "text = mat2str(A)" | "text = mat2str(A, digits, 'class')" => mat2str;

    /// Evaluates text as the inside of square brackets. Gives `[]` if that fails.
    ///
    /// >> fprintf('%g\n', sum(str2num('1 2 3')))
    /// 6
    "[A, ok] = str2num(text)" => |call| {
        let code = format!("[{}\n]", call.texts(0)?.join("\n"));
        Ok(Value::list(match call.interp.guarded(|interp| interp.eval(&code, Scope::Current, 1)) {
            Ok(value) if !matches!(value, Value::Char(_) | Value::Cell(_)) => vec![value, true.into()],
            Err(error) if !error.is_catchable() => return Err(error),
            _ => vec![Value::empty(), false.into()],
        }))
    };

    /// The number that each text spells, or NaN.
    ///
    /// >> disp(mat2str(str2double({'1e3', 'x'})))
    /// [1000 NaN]
    "A = str2double(text)" => |call| {
        let one = |text: Option<String>| text.and_then(|text| parse_complex(&text)).unwrap_or(f64::NAN.into());
        Ok(match call.arg(0)? {
            Value::Cell(items) => items.map(|item| one(item.text())).into(),
            other => other.texts().map_or(f64::NAN.into(), |texts| texts.map(|text| one(Some(text.to_string()))).into()),
        })
    };

    /// Whole numbers in base 2, base 16 or any base up to 36, one to a row, with at least so many digits.
    ///
    /// >> disp(dec2bin(5, 4))
    /// 0101
    "text = dec2bin(D)" | "text = dec2bin(D, digits)" | "text = dec2hex(D)" | "text = dec2hex(D, digits)"
        | "text = dec2base(D, base)" | "text = dec2base(D, base, digits)" => in_base;

    /// The number that each row or text spells in base 2, base 16 or another base.
    ///
    /// >> fprintf('%d\n', bin2dec('1101'))
    /// 13
    "D = bin2dec(text)" | "D = hex2dec(text)" | "D = base2dec(text, base)" => |call| {
        let base = base(call)?;
        let number = |text: &crate::value::Text| {
            let digits = text.trim().trim_start_matches(match base { 2 => "0b", 16 => "0x", _ => " " });
            digits.chars().filter(|&c| c != ' ').try_fold(0.0, |number, c| {
                let digit = c.to_digit(base).ok_or_else(|| error!("`{c}` is not a digit in base {base}"))?;
                Ok(number * f64::from(base) + f64::from(digit))
            })
        };
        let numbers = call.texts(0)?.try_map(number)?;
        Ok(match call.arg(0)? {
            Value::String(_) => numbers.into(),
            other if other.is_empty() => Value::empty(),
            _ => Value::column(numbers.into_data()),
        })
    };
}

fn digits(call: &Call, index: usize) -> Result<Option<usize>> {
    match call.optional(index, Call::count)? {
        Some(1001..) => Err(call.blame(index, error!("the limit is 1000 digits"))),
        digits => Ok(digits),
    }
}

fn complex_text(z: Complex64, digits: usize) -> String {
    format!("{}{}{}i", general(z.re, digits), if z.im < 0.0 { '-' } else { '+' }, general(z.im.abs(), digits))
}

fn num2str(call: &mut Call) -> Result<Value> {
    let value = call.arg(0)?;
    match value {
        Value::Num(number) if call.len() == 1 => return Ok(number_text(*number).into()),
        Value::Char(_) => return Ok(value.clone()),
        Value::String(texts) => return Value::char_rows(texts),
        _ => {}
    }
    let numbers = call.convert(0, Value::complex)?;
    let (rows, cols) = (numbers.rows(), numbers.cols());
    if numbers.is_empty() {
        return Ok("".into());
    }
    let row_of = |row: usize| numbers[row..].iter().step_by(rows).take(cols);
    let lines: Vec<String> = if let Some(format) = call.text_at(1) {
        let template = Template::parse(&format);
        (0..rows)
            .map(|row| template.apply(&[Value::row(row_of(row).map(|z| z.re).collect())]))
            .collect::<Result<_>>()?
    } else {
        let parts = || numbers.iter().flat_map(|z| [z.re, z.im]);
        let largest = parts().filter(|x| x.is_finite()).fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let before_point = largest.max(1.0).log10().floor() as usize + 1;

        let (digits, width) = match digits(call, 1)? {
            Some(digits) => (digits, digits + 7),
            None if parts().all(|x| x.fract() == 0.0 || !x.is_finite()) && largest < 1e16 => {
                (16, before_point.max(if parts().all(f64::is_finite) { 1 } else { 3 }) + 2)
            }
            None => ((before_point + 4).min(16), (before_point + 4).min(16) + 7),
        };
        let item = |z: &Complex64| match value {
            Value::Complex(_) => right_aligned(&complex_text(*z, digits), 2 * width + 1),
            _ => right_aligned(&general(z.re, digits), width),
        };
        (0..rows).map(|row| row_of(row).map(item).collect()).collect()
    };
    let margin = lines.iter().map(|line| line.len() - line.trim_ascii_start().len()).min().unwrap_or(0);
    Value::char_rows(&lines.iter().map(|line| line[margin..].trim_end()).collect::<Vec<_>>())
}

fn mat2str(call: &mut Call) -> Result<Value> {
    let with_class = call.take_flag("class");
    if call.len() > 2 {
        return Err(call.expected(2, "'class'"));
    }
    let (value, digits) = (call.arg(0)?, digits(call, 1)?.unwrap_or(15));
    let [rows, cols] = value.shape().as_matrix().ok_or_else(|| call.expected(0, "a matrix"))?;
    let items: Array<String> = match value {
        Value::Char(_) => call.texts(0)?.map(|text| format!("'{}'", text.replace('\'', "''"))),
        Value::String(texts) => texts.map(|text| format!("\"{}\"", text.replace('"', "\"\""))),
        Value::Complex(numbers) => numbers.map(|&z| complex_text(z, digits)),
        _ if value.is_logical() => value.logical()?.map(bool::to_string),
        _ => call.real(0)?.map(|&number| general(number, digits)),
    };
    let text = match items.data() {
        [] if value.is_null() => "[]".into(),
        [] if value.is_logical() => format!("false({rows},{cols})"),
        [] => format!("zeros({rows},{cols})"),
        [one] => one.clone(),
        _ => format!(
            "[{}]",
            items.transposed()?.chunks(items.cols()).map(|row| row.join(" ")).collect::<Vec<_>>().join(";")
        ),
    };
    Ok(if with_class && value.is_numeric() { format!("{}({text})", value.class_name()) } else { text }.into())
}

/// Commas are taken as thousands separators, as MATLAB takes them.
fn parse_complex(text: &str) -> Option<Complex64> {
    let text = text.trim();
    if let Some(number) = parse_number(text) {
        return Some(number.into());
    }
    let compact = text.replace(',', "").replace(" +", "+").replace("+ ", "+").replace(" -", "-").replace("- ", "-");
    let Some(body) = compact.strip_suffix(['i', 'j']) else { return parse_number(&compact).map(Into::into) };
    let is_sign = |&(at, _): &(usize, &str)| !body[..at].ends_with(['e', 'E']);
    let (real, imaginary) = body.split_at(body.rmatch_indices(['+', '-']).find(is_sign).map_or(0, |(at, _)| at));
    let imaginary = match imaginary.trim_end_matches('*') {
        "" | "+" => 1.0,
        "-" => -1.0,
        digits => parse_number(digits)?,
    };
    Some(Complex64::new(if real.is_empty() { 0.0 } else { parse_number(real)? }, imaginary))
}

fn base(call: &Call) -> Result<u32> {
    match call.name {
        "dec2bin" | "bin2dec" => Ok(2),
        "dec2hex" | "hex2dec" => Ok(16),
        _ => match call.count(1)? {
            base @ 2..=36 => Ok(base as u32),
            base => Err(call.blame(1, error!("a base must be from 2 to 36, not {base}"))),
        },
    }
}

fn in_base(call: &mut Call) -> Result<Value> {
    let (base, numbers) = (base(call)?, call.real(0)?);
    let lowest = numbers.iter().copied().fold(0.0, f64::min);
    // Negative numbers are in two's complement, in the narrowest integer class that holds them.
    let wrap = [8, 16, 32, 64].into_iter().find(|&bits| lowest >= -(2f64.powi(bits - 1))).map(|bits| 1i128 << bits);
    let spelled = numbers.try_map(|&number| {
        let mut rest = match wrap {
            _ if (0.0..=u64::MAX as f64).contains(&number) => number as u64,
            Some(wrap) if number < 0.0 && call.name != "dec2base" => (wrap + number.floor() as i128) as u64,
            _ => bail!("`{}` cannot convert {}", call.name, number_text(number)),
        };
        let mut digits = Vec::new();
        while rest > 0 || digits.is_empty() {
            digits.extend(char::from_digit((rest % u64::from(base)) as u32, base));
            rest /= u64::from(base);
        }
        Ok(digits.iter().rev().collect::<String>().to_uppercase())
    })?;
    let least = digits(call, if call.name == "dec2base" { 2 } else { 1 })?.unwrap_or(0);
    let width = spelled.iter().map(String::len).fold(least, usize::max);
    Value::char_rows(&spelled.map(|digits| format!("{digits:0>width$}")))
}
