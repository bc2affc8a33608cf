//! A value in a few words: as a struct's field, as a cell's item, and as a preview.

use super::numbers::scalar_text;
use super::{Format, general, left_aligned, right_aligned, size_text};
use crate::diag::printable;
use crate::value::Value;

/// A longer row is shown as its size.
const SHORT_ROW: usize = 10;
const PREVIEW_ITEMS: usize = 24;
const PREVIEW_CHARACTERS: usize = 120;

fn size_and_class(value: &Value) -> String {
    format!("{} {}", size_text(&value.shape()), value.class_name())
}

fn is_short_row(value: &Value) -> bool {
    value.shape().is_row() && (1..=SHORT_ROW).contains(&value.len())
}

fn elements(value: &Value) -> impl Iterator<Item = Value> {
    (0..value.len()).filter_map(|at| value.element(at).ok())
}

/// The value itself, without brackets, if it is small enough to stand in a line.
fn content(value: &Value, format: &Format) -> Option<String> {
    match value {
        Value::Char(units) if units.shape().is_row() && !units.is_empty() => Some(format!("'{}'", value.text()?)),
        Value::Function(handle) if handle.is_anonymous() => Some(handle.text.to_string()),
        Value::Function(handle) => Some(format!("@{}", handle.text)),
        _ if !is_short_row(value) => None,
        Value::String(texts) => Some(texts.iter().map(|text| format!("\"{text}\"")).collect::<Vec<_>>().join("    ")),
        _ if value.is_numeric() || value.is_logical() => {
            Some(elements(value).map(|number| scalar_text(&number, format)).collect::<Vec<_>>().join(" "))
        }
        _ => None,
    }
}

/// What follows `name: ` in a struct's display.
pub(super) fn field(value: &Value, format: &Format) -> String {
    match (value, content(value, format)) {
        (Value::Char(_), Some(text)) => text,
        (_, Some(text)) if value.len() == 1 => text,
        (_, Some(text)) => format!("[{text}]"),
        (Value::Char(units), _) if units.is_empty() => "''".into(),
        (Value::Cell(items), _) if items.rows() + items.cols() == 0 => "{}".into(),
        (Value::Cell(items), _) if is_short_row(value) => {
            let item = |item| match (item, content(item, format)) {
                (_, None) if !Value::is_null(item) && !matches!(item, Value::Cell(_)) => field(item, format),
                (Value::Cell(_), _) => format!("{{{}}}", size_and_class(item)),
                (_, None) => "[]".into(),
                _ => cell_item(item, format),
            };
            format!("{{{}}}", items.iter().map(item).collect::<Vec<_>>().join("  "))
        }
        (Value::Cell(_), _) => format!("{{{}}}", size_and_class(value)),
        _ if value.is_null() => "[]".into(),
        _ => format!("[{}]", size_and_class(value)),
    }
}

/// What stands between the braces in a cell's display.
pub fn cell_item(value: &Value, format: &Format) -> String {
    match (value, content(value, format)) {
        (Value::Char(_) | Value::Function(_), Some(text)) => text,
        (_, Some(text)) => format!("[{text}]"),
        (_, None) => size_and_class(value),
    }
}

/// A cell's item in its braces, padded inside them: numbers on the left, the rest on the right.
pub fn braced(item: &str, width: usize) -> String {
    match item.strip_prefix('[') {
        Some(rest) if let Some(text) = rest.strip_suffix(']').filter(|text| text.starts_with('"')) => {
            format!("{{[{}]}}", left_aligned(text, width - 2))
        }
        Some(rest) => format!("{{[{}}}", right_aligned(rest, width - 1)),
        None => format!("{{{}}}", left_aligned(item, width)),
    }
}

/// A one-line preview, whose cost does not grow with the value.
pub fn brief(value: &Value) -> String {
    let text = preview(value, true);
    let mut line: String = printable(&text).replace(['\n', '\t'], " ").chars().take(PREVIEW_CHARACTERS).collect();
    if text.chars().nth(PREVIEW_CHARACTERS).is_some() {
        line += "...";
    }
    line
}

fn preview(value: &Value, opens_containers: bool) -> String {
    match value {
        Value::Num(number) => general(*number, if number.fract() == 0.0 { 15 } else { 5 }),
        Value::Bool(flag) => flag.to_string(),
        Value::Char(units) if units.rows() == 1 || units.is_empty() => {
            format!("'{}'", String::from_utf16_lossy(&units[..units.len().min(PREVIEW_CHARACTERS)]))
        }
        Value::String(texts) if texts.len() == 1 => {
            format!("\"{}\"", texts[0].chars().take(PREVIEW_CHARACTERS).collect::<String>())
        }
        Value::Typed(_, numbers) if numbers.len() == 1 => preview(&Value::Num(numbers[0]), false),
        Value::Complex(z) if z.len() == 1 => {
            format!("{}{}{}i", general(z[0].re, 5), if z[0].im < 0.0 { "" } else { "+" }, general(z[0].im, 5))
        }
        Value::Function(_) => field(value, &Format::default()),
        Value::Struct(record) if opens_containers && record.names().len() > 0 => {
            record.names().take(PREVIEW_ITEMS).map(|name| &**name).collect::<Vec<_>>().join(", ")
        }
        Value::Cell(items) if opens_containers => format!("{{{}}}", listed(value, |at| items[at].clone())),
        Value::Cell(_) | Value::Struct(_) | Value::Object(_) | Value::Char(_) => {
            format!("{} {}", value.shape(), value.class_name())
        }
        _ => {
            let element = |at| match value.element(at).unwrap_or_default() {
                Value::Bool(flag) => Value::Num(flag.into()),
                other => other,
            };
            format!("[{}]", listed(value, element))
        }
    }
}

/// The first elements, row by row.
fn listed(value: &Value, element: impl Fn(usize) -> Value) -> String {
    let (rows, cols) = (value.rows(), value.cols());
    let mut text = String::new();
    for at in 0..value.len().min(PREVIEW_ITEMS) {
        text += if at == 0 {
            ""
        } else if at % cols == 0 {
            "; "
        } else {
            " "
        };
        text += &preview(&element(at / cols + at % cols * rows), false);
    }
    text + if value.len() > PREVIEW_ITEMS { " ..." } else { "" }
}
