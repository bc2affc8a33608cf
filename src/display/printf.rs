//! MATLAB's `sprintf`: C's conversions, recycled over the elements of every argument.

use super::digits::{push_exponent, push_fixed, push_general};
use crate::diag::Result;
use crate::value::{Array, Text, Value};
use crate::{bail, error};
use smallvec::SmallVec;
use std::fmt::Write;
use std::iter::{Peekable, repeat_n};
use std::rc::Rc;
use std::str::Chars;

/// The largest field width or precision.
const MAX_FIELD: usize = 50_000;

pub fn sprintf(template: &str, arguments: &[Value]) -> Result<String> {
    Template::parse(template).apply(arguments)
}

/// The text with `\n`, `\t` and their like resolved. An unknown escape stays as it is.
pub fn unescape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        out.push(if c == '\\' { escape(&mut rest).unwrap_or(c) } else { c });
    }
    out
}

/// Takes what follows a backslash, if it is a known escape.
fn escape(rest: &mut Peekable<Chars>) -> Option<char> {
    let code = |rest: &mut Peekable<Chars>, radix| {
        let digits = std::iter::from_fn(|| rest.next_if(|c| c.is_digit(radix))?.to_digit(radix));
        char::from_u32(digits.take(if radix == 8 { 6 } else { 4 }).fold(0, |code, digit| code * radix + digit))
    };
    let meaning = match rest.peek()? {
        '0'..='7' => return code(rest, 8),
        'x' => return rest.next().and_then(|_| code(rest, 16)),
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'v' => '\x0b',
        &same @ ('\\' | '\'' | '"') => same,
        _ => return None,
    };
    rest.next();
    Some(meaning)
}

/// A parsed format.
#[derive(Debug, Default)]
pub struct Template {
    /// All of the literal text.
    text: String,
    conversions: SmallVec<[Conversion; 4]>,
    /// Why the format was cut short. MATLAB prints what comes before an invalid part, and no more.
    pub flaw: Option<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Conversion {
    /// How much of the literal text comes before it.
    after: usize,
    /// The `2` of `%2$s`.
    argument: Option<usize>,
    left: bool,
    zeros: bool,
    alternate: bool,
    sign: Option<char>,
    width: Option<Amount>,
    precision: Option<Amount>,
    letter: char,
}

#[derive(Clone, Copy, Debug)]
enum Amount {
    Given(usize),
    /// `*`.
    FromData,
}

impl Template {
    pub fn parse(source: &str) -> Self {
        let mut template = Self { text: String::with_capacity(source.len()), ..Self::default() };
        let mut rest = source.chars().peekable();
        while template.flaw.is_none()
            && let Some(c) = rest.next()
        {
            match c {
                '\\' => match escape(&mut rest) {
                    Some(meaning) => template.text.push(meaning),
                    None => {
                        let next = rest.peek().map(char::to_string).unwrap_or_default();
                        template.flaw = Some(format!("`\\{next}` is no escape; write \\\\ for a backslash"));
                    }
                },
                '%' if rest.next_if_eq(&'%').is_some() => template.text.push('%'),
                '%' => match Conversion::parse(&mut rest) {
                    Some(conversion) => {
                        template.conversions.push(Conversion { after: template.text.len(), ..conversion })
                    }
                    None => template.flaw = Some("a `%` starts no conversion; write %% for a percent sign".into()),
                },
                _ => template.text.push(c),
            }
        }
        template
    }

    /// How many values one pass over the format takes.
    pub fn conversions(&self) -> usize {
        self.conversions.len()
    }

    pub fn apply(&self, arguments: &[Value]) -> Result<String> {
        let mut data = Data::new(arguments)?;
        let mut out = String::with_capacity(self.text.len() + 12 * self.conversions.len());
        let is_positional = self.conversions.iter().any(|conversion| conversion.argument.is_some());
        loop {
            let mut written = 0;
            for conversion in &self.conversions {
                out.push_str(&self.text[written..conversion.after]);
                written = conversion.after;
                if let Some(position) = conversion.argument {
                    (data.argument, data.element) = (position.saturating_sub(1), 0);
                }
                if data.is_spent() && !arguments.is_empty() {
                    return Ok(out);
                }
                out.try_reserve(self.text.len() + 64).map_err(|_| error!("out of memory: the text is too long"))?;
                conversion.write(&mut out, &mut data)?;
            }
            out.push_str(&self.text[written..]);
            if data.is_spent() || self.conversions.is_empty() || is_positional || self.flaw.is_some() {
                return Ok(out);
            }
        }
    }
}

enum Argument<'a> {
    Number(f64),
    Numbers(Rc<Array<f64>>),
    Units(&'a [u16]),
    Strings(&'a [Text]),
}

enum Item<'a> {
    Number(f64),
    Units(&'a [u16]),
    Text(&'a str),
}

struct Data<'a> {
    arguments: SmallVec<[Argument<'a>; 4]>,
    argument: usize,
    element: usize,
}

impl<'a> Data<'a> {
    fn new(values: &'a [Value]) -> Result<Self> {
        let argument = |value: &'a Value| match value {
            Value::Num(number) => Ok(Argument::Number(*number)),
            Value::Char(units) => Ok(Argument::Units(units)),
            Value::String(texts) => Ok(Argument::Strings(texts)),
            Value::Complex(numbers) => Ok(Argument::Numbers(Rc::new(numbers.map(|z| z.re)))),
            Value::Cell(_) => Err(error!("cannot print {} with a format", value.describe())
                .with_hint("take the cell's contents with braces, as in c{1} or c{:}")),
            _ => value.real().map(Argument::Numbers).map_err(|_| value.mismatch("numbers or text to print")),
        };
        Ok(Self { arguments: values.iter().map(argument).collect::<Result<_>>()?, argument: 0, element: 0 })
    }

    fn is_spent(&self) -> bool {
        self.argument >= self.arguments.len()
    }

    /// The next element; for `%s`, the rest of a char array. An empty argument fills one conversion with nothing.
    fn next(&mut self, wants_text: bool) -> Item<'a> {
        let at = self.element;
        let (item, length) = match self.arguments.get(self.argument) {
            Some(Argument::Number(number)) => (Some(Item::Number(*number)), 1),
            Some(Argument::Numbers(numbers)) => (numbers.get(at).copied().map(Item::Number), numbers.len()),
            Some(&Argument::Units(units)) if wants_text => (Some(Item::Units(&units[at..])), 0),
            Some(&Argument::Units(units)) => (units.get(at).map(|&unit| Item::Number(unit.into())), units.len()),
            Some(&Argument::Strings(texts)) => (texts.get(at).map(|text| Item::Text(text)), texts.len()),
            None => (None, 0),
        };
        self.element += 1;
        if self.element >= length {
            (self.argument, self.element) = (self.argument + 1, 0);
        }
        item.unwrap_or(Item::Text(""))
    }

    fn amount(&mut self, amount: Option<Amount>) -> Result<Option<f64>> {
        let amount = match amount {
            None => return Ok(None),
            Some(Amount::Given(amount)) => amount as f64,
            Some(Amount::FromData) => match self.next(false) {
                Item::Number(amount) => amount,
                _ => 0.0,
            },
        };
        if amount.abs() > MAX_FIELD as f64 {
            bail!("a field width or precision of {amount} is too large: the limit is {MAX_FIELD}");
        }
        Ok(Some(amount))
    }
}

impl Conversion {
    fn parse(rest: &mut Peekable<Chars>) -> Option<Self> {
        fn amount(rest: &mut Peekable<Chars>) -> Option<Amount> {
            if rest.next_if_eq(&'*').is_some() {
                return Some(Amount::FromData);
            }
            let digits = std::iter::from_fn(|| rest.next_if(char::is_ascii_digit).map(|c| c as usize - '0' as usize));
            digits.reduce(|number, digit| number.saturating_mul(10).saturating_add(digit)).map(Amount::Given)
        }
        let mut conversion = Self::default();
        loop {
            while let Some(flag) = rest.next_if(|c| matches!(c, '-' | '+' | ' ' | '0' | '#')) {
                match flag {
                    '-' => conversion.left = true,
                    '0' => conversion.zeros = true,
                    '#' => conversion.alternate = true,
                    _ => conversion.sign = conversion.sign.max(Some(flag)),
                }
            }
            conversion.width = amount(rest);
            match conversion.width {
                Some(Amount::Given(position)) if rest.next_if_eq(&'$').is_some() => {
                    conversion.argument = Some(position)
                }
                _ => break,
            }
        }
        conversion.precision = rest.next_if_eq(&'.').map(|_| amount(rest).unwrap_or(Amount::Given(0)));
        while rest.next_if(|c| matches!(c, 'l' | 'h')).is_some() {}
        conversion.letter = rest.next().filter(|&letter| "diuoxXfFeEgGcs".contains(letter))?;
        Some(conversion)
    }

    fn write(&self, out: &mut String, data: &mut Data) -> Result<()> {
        let width = data.amount(self.width)?.unwrap_or(0.0);
        let precision = data.amount(self.precision)?.filter(|&amount| amount >= 0.0).map(|amount| amount as usize);
        let start = out.len();
        let kept = precision.filter(|_| self.letter == 's').unwrap_or(usize::MAX);
        // Where zeros may be put: after the sign.
        let digits = match data.next(self.letter == 's') {
            Item::Number(number) => self.write_number(out, number, precision),
            Item::Units(units) => {
                let decoded = char::decode_utf16(units.iter().copied()).take(kept);
                out.extend(decoded.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
                Some(start)
            }
            Item::Text(text) => {
                out.extend(text.chars().take(kept));
                None
            }
        };
        if width != 0.0 {
            let padding = (width.abs() as usize).saturating_sub(out[start..].chars().count());
            match digits {
                _ if self.left || width < 0.0 => out.extend(repeat_n(' ', padding)),
                Some(digits) if self.zeros => insert_repeated(out, digits, '0', padding),
                _ => insert_repeated(out, start, ' ', padding),
            }
        }
        Ok(())
    }

    /// Returns where the digits start, if zeros may pad them.
    fn write_number(&self, out: &mut String, number: f64, precision: Option<usize>) -> Option<usize> {
        let is_whole = number.fract() == 0.0 && number.abs() <= u64::MAX as f64;
        let character = || char::from_u32(number as u32).filter(|_| is_whole && number >= 0.0);
        // A number that its conversion cannot hold is shown with %e.
        let letter = match self.letter {
            'c' | 's' if let Some(c) = character() => {
                out.push(c);
                return None;
            }
            'd' | 'i' if is_whole => 'd',
            'u' | 'o' | 'x' | 'X' if is_whole && number >= 0.0 => self.letter,
            'f' | 'F' | 'E' | 'g' | 'G' => self.letter,
            _ => 'e',
        };
        if number < 0.0 || (number == 0.0 && number.is_sign_negative() && "fFeEgG".contains(letter)) {
            out.push('-');
        } else {
            out.extend(self.sign);
        }
        let (start, size, least) = (out.len(), number.abs(), precision.unwrap_or(0));
        let _ = match (letter, self.alternate) {
            ('d' | 'u', _) => write!(out, "{:0least$}", size as u64),
            ('o', false) => write!(out, "{:0least$o}", size as u64),
            ('o', true) => write!(out, "0{:o}", size as u64),
            ('x' | 'X', false) => write!(out, "{:0least$x}", size as u64),
            ('x' | 'X', true) => write!(out, "0x{:0least$x}", size as u64),
            _ => {
                let precision = precision.unwrap_or(6);
                match letter {
                    'f' | 'F' => push_fixed(out, size, precision),
                    'e' | 'E' => push_exponent(out, size, precision),
                    _ => push_general(out, size, precision, self.alternate),
                }
                Ok(())
            }
        };
        if letter.is_ascii_uppercase() && number.is_finite() {
            out[start..].make_ascii_uppercase();
        }
        number.is_finite().then_some(start)
    }
}

fn insert_repeated(out: &mut String, at: usize, fill: char, count: usize) {
    match count {
        0..=8 => (0..count).for_each(|_| out.insert(at, fill)),
        _ => out.insert_str(at, &fill.to_string().repeat(count)),
    }
}
