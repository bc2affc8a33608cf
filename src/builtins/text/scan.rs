//! Reading values from text by a format: the format itself, and `sscanf`.

use crate::diag::Result;
use crate::display::unescape;
use crate::interp::Call;
use crate::value::{Array, Class, Value};
use crate::{bail, builtins, error, numeric};

builtins! {
    /// Reads numbers or characters from text by a format, which is used again until it no longer fits.
    ///
    /// The size is a count, or `[rows columns]` where the columns may be Inf.
    ///
    /// >> disp(mat2str(sscanf('1,2.5', '%f,')))
    /// [1;2.5]
    "[A, count, message, next] = sscanf(text, format)" | "[A, count, message, next] = sscanf(text, format, size)" => |call| {
        let text = match call.arg(0)? {
            Value::Char(units) => String::from_utf16_lossy(units),
            _ => call.text(0)?,
        };
        let scanned = scan(&text, &call.text(1)?, Size::of(call, 2)?)?;
        let message = if scanned.failed { "Matching failure in format." } else { "" };
        let next = super::units(&text[..scanned.used]) + 1;
        Ok(Value::list(vec![scanned.value, scanned.count.into(), message.into(), next.into()]))
    };
}

#[derive(Clone, Debug)]
pub enum Piece {
    Blank,
    Literal(String),
    Field(Field),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub letter: char,
    pub kept: bool,
    pub width: Option<usize>,
    /// What `textscan` stores a number as; `None` is double.
    pub class: Option<Class>,
    /// For `%[...]`: the ranges of characters, and whether they are the ones to stop at.
    set: (Vec<(char, char)>, bool),
}

impl Field {
    pub fn is_text(&self) -> bool {
        "sqc[".contains(self.letter)
    }

    pub fn in_set(&self, c: char) -> bool {
        self.set.0.iter().any(|&(low, high)| (low..=high).contains(&c)) != self.set.1
    }

    /// The start of a text, as far as the field's width allows.
    pub fn window<'a>(&self, text: &'a str) -> &'a str {
        let width = self.width.or((self.letter == 'c').then_some(1));
        width.and_then(|width| text.char_indices().nth(width)).map_or(text, |(end, _)| &text[..end])
    }
}

/// With `has_classes`, as for `textscan`, digits after a letter give a class: `%d8`, `%f32`.
pub fn parse_format(format: &str, has_classes: bool) -> Result<Vec<Piece>> {
    let format = unescape(format);
    let (mut pieces, mut rest) = (Vec::new(), format.as_str());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if c == '%' && !rest.starts_with('%') {
            pieces.push(Piece::Field(parse_field(&mut rest, has_classes)?));
            continue;
        }
        rest = &rest[usize::from(c == '%')..];
        match pieces.last_mut() {
            Some(Piece::Blank) if c.is_whitespace() => {}
            _ if c.is_whitespace() => pieces.push(Piece::Blank),
            Some(Piece::Literal(text)) => text.push(c),
            _ => pieces.push(Piece::Literal(c.into())),
        }
    }
    Ok(pieces)
}

fn parse_field(rest: &mut &str, has_classes: bool) -> Result<Field> {
    let kept = !rest.starts_with('*');
    let text = &rest[usize::from(!kept)..];
    let width = text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok();
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | 'l' | 'h'));
    let Some(letter) = text.chars().next().filter(|&letter| "dinufegEGxXosqc[".contains(letter)) else {
        let found: String = text.chars().take(1).collect();
        return Err(error!("`%{found}` is not a conversion for reading")
            .with_hint("use %f or %d for a number, and %s for text"));
    };
    *rest = &text[1..];
    let mut field =
        Field { letter, kept, width: width.filter(|&width| width > 0), class: None, set: Default::default() };
    if letter == '[' {
        let text = rest.strip_prefix('^').inspect(|_| field.set.1 = true).unwrap_or(rest);
        let Some((end, _)) = text.char_indices().skip(1).find(|&(_, c)| c == ']') else {
            bail!("a `%[` in the format is never closed")
        };
        let members: Vec<char> = text[..end].chars().collect();
        let mut members = &members[..];
        while let [low, '-', high, later @ ..] | [low @ high, later @ ..] = members {
            field.set.0.push((*low, *high));
            members = later;
        }
        *rest = &text[end + 1..];
    } else if has_classes && "duf".contains(letter) {
        let bits = ["8", "16", "32", "64"].into_iter().find(|bits| rest.starts_with(bits));
        *rest = &rest[bits.map_or(0, str::len)..];
        field.class = match letter {
            'f' => (bits == Some("32")).then_some(Class::Single),
            _ => Class::named(&format!("{}int{}", if letter == 'u' { "u" } else { "" }, bits.unwrap_or("32"))),
        };
    }
    Ok(field)
}

/// The number that starts a text, and its length.
pub fn leading_number(text: &str) -> Option<(f64, usize)> {
    fast_float2::parse_partial(text).ok()
}

fn leading_integer(text: &str, letter: char) -> Option<(f64, usize)> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let after_prefix = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X"));
    let (radix, digits) = match (letter, after_prefix) {
        ('x' | 'X' | 'i', Some(digits)) => (16, digits),
        ('x' | 'X', _) => (16, unsigned),
        _ if letter == 'o' || (letter == 'i' && unsigned.starts_with('0')) => (8, unsigned),
        _ => (10, unsigned),
    };
    let digit_values = digits.chars().map_while(|c| c.to_digit(radix));
    let (size, count) =
        digit_values.fold((0.0, 0), |(size, count), digit| (size * f64::from(radix) + f64::from(digit), count + 1));
    (count > 0).then(|| (if text.starts_with('-') { -size } else { size }, text.len() - digits.len() + count))
}

/// How much to read: so many elements at most, in columns of a height if one is given.
#[derive(Clone, Copy)]
pub struct Size {
    pub most: usize,
    rows: Option<usize>,
}

impl Size {
    pub fn of(call: &Call, index: usize) -> Result<Self> {
        match *call.optional(index, Call::real)?.as_deref().map_or(&[f64::INFINITY][..], Array::data) {
            [most] if most >= 0.0 => Ok(Self { most: most as usize, rows: None }),
            [rows, cols] if rows.is_finite() && rows >= 0.0 && cols >= 0.0 => {
                Ok(Self { most: (rows as usize).saturating_mul(cols as usize), rows: Some(rows as usize) })
            }
            _ => Err(call.expected(index, "a count, Inf, or [rows columns]")),
        }
    }

    fn has_rows(self) -> bool {
        self.rows.is_some()
    }

    /// A last column that is not full is filled with zeros.
    pub fn arrange(self, mut numbers: Vec<f64>) -> Result<Array<f64>> {
        numbers.truncate(self.most);
        match self.rows.filter(|&rows| rows < numbers.len()) {
            _ if numbers.is_empty() => Ok(Array::empty()),
            Some(rows) => {
                let cols = numbers.len().div_ceil(rows);
                numbers.extend(numeric::filled(rows * cols - numbers.len(), 0.0)?);
                Ok(Array::matrix(rows, cols, numbers))
            }
            None => Ok(Array::column(numbers)),
        }
    }
}

pub struct Scanned {
    pub value: Value,
    pub count: usize,
    /// Bytes of the text.
    pub used: usize,
    pub failed: bool,
}

pub fn scan(text: &str, format: &str, size: Size) -> Result<Scanned> {
    let pieces = parse_format(format, false)?;
    let (mut rest, mut numbers, mut count, mut fields) = (text, Vec::new(), 0, 0);
    let mut failed = false;
    'passes: loop {
        let before = rest.len();
        for piece in &pieces {
            let field = match piece {
                Piece::Field(field) if field.kept && (numbers.len() >= size.most) => break 'passes,
                Piece::Field(field) => field,
                Piece::Blank => {
                    rest = rest.trim_start();
                    continue;
                }
                Piece::Literal(literal) => match rest.trim_start().strip_prefix(literal) {
                    Some(after) => {
                        rest = after;
                        continue;
                    }
                    None => {
                        failed = !rest.trim_start().is_empty();
                        break 'passes;
                    }
                },
            };
            rest = if matches!(field.letter, 'c' | '[') { rest } else { rest.trim_start() };
            let window = field.window(rest);
            let until = |stops: &dyn Fn(char) -> bool| Some((0.0, window.find(stops).unwrap_or(window.len())));
            let read = match field.letter {
                'c' => until(&|_| false),
                's' | 'q' => until(&char::is_whitespace),
                '[' => until(&|c| !field.in_set(c)),
                'd' | 'i' | 'u' | 'o' | 'x' | 'X' => leading_integer(window, field.letter),
                _ => leading_number(window),
            };
            let Some((number, length @ 1..)) = read else {
                failed = !rest.is_empty();
                break 'passes;
            };
            match (field.kept, field.is_text()) {
                (true, true) => numbers.extend(rest[..length].encode_utf16().map(f64::from)),
                (true, false) => numbers.push(number),
                (false, _) => {}
            }
            (count, fields) = (count + usize::from(field.kept), fields + 1);
            rest = &rest[length..];
        }
        if rest.len() == before || numbers.len() >= size.most || fields == 0 {
            break;
        }
    }
    let is_number = |piece: &Piece| matches!(piece, Piece::Field(field) if field.kept && !field.is_text());
    let value = match pieces.iter().any(is_number) {
        true => size.arrange(numbers)?.into(),
        false if size.has_rows() || numbers.is_empty() => size.arrange(numbers)?.map(|&code| code as u16).into(),
        false => Array::row(numbers.iter().map(|&code| code as u16).collect()).into(),
    };
    Ok(Scanned { value, count, used: text.len() - rest.len(), failed })
}
