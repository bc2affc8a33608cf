//! A table as text, and a first look at one.

use super::{Categorical, Table, table};
use crate::builtins;
use crate::builtins::text::strings;
use crate::diag::printable;
use crate::display::{self, Format, cell_item, column_texts, left_aligned, number_text, right_aligned};
use crate::value::{self, Subscript, Value};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

builtins! {
    /// The first or the last rows of a table or a matrix: eight, or so many.
    ///
    /// >> x = [1; 2; 3]; head(table(x), 2)
    ///     x
    ///     _
    ///     1
    ///     2
    "B = head(T)" | "B = head(T, rows)" | "B = tail(T)" | "B = tail(T, rows)" => |call| {
        let rows = call.arg(0)?.rows();
        let count = if call.len() > 1 { call.count(1)? } else { 8 }.min(rows);
        let first = if call.name == "head" { 0 } else { rows - count };
        let picked = Value::row((first..first + count).map(|row| row as f64 + 1.0).collect());
        let part = value::read(call.arg(0)?, &[Subscript::Paren([picked, Value::Colon].into_iter().collect())])?;
        if call.outputs > 0 { Ok(part) } else { call.interp.call_builtin("disp", [part].into_iter().collect(), 0) }
    };

    /// Prints the size, the class and the range or the counts of each variable of a table, or of a categorical array.
    ///
    /// >> summary(categorical({'a', 'b', 'a'}))
    ///     a    2
    ///     b    1
    "summary(T)" => |call| {
        let mut out = String::new();
        if call.arg(0)?.as_object::<Categorical>().is_some() {
            out = overview(call.arg(0)?);
        } else {
            let table = table(call, 0)?;
            for (name, column) in table.names.iter().zip(&table.columns) {
                let _ = writeln!(out, "{name}: {} {}\n{}", display::size_text(&column.shape()), column.class_name(), overview(column));
            }
        }
        call.interp.print(&printable(&out)).map(|()| Value::Unset)
    };
}

fn overview(column: &Value) -> String {
    let mut lines: Vec<(String, f64)> = Vec::new();
    if let Some(levels) = column.as_object::<Categorical>() {
        lines.extend(levels.names.iter().map(|name| name.to_string()).zip(levels.counts(&levels.codes)));
    } else if let Ok(numbers) = column.real() {
        let mut known: Vec<f64> = numbers.iter().copied().filter(|number| !number.is_nan()).collect();
        known.sort_by(f64::total_cmp);
        if let Some(last) = known.len().checked_sub(1) {
            let median = known[last / 2].midpoint(known[last.div_ceil(2)]);
            lines.extend([("Min".into(), known[0]), ("Median".into(), median), ("Max".into(), known[last])]);
        }
        lines.extend(Some(("NumMissing".into(), (numbers.len() - known.len()) as f64)).filter(|line| line.1 > 0.0));
    }
    let width = lines.iter().map(|(name, _)| name.width()).max().unwrap_or(0);
    lines
        .iter()
        .map(|(name, number)| format!("    {}    {}\n", left_aligned(name, width), number_text(*number)))
        .collect()
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).max().unwrap_or(0)
}

/// The rows of one variable, all of one width.
fn lines_of(column: &Value, rows: usize) -> Vec<String> {
    let texts = |write: fn(&str) -> String| strings(column).map(|texts| texts.iter().map(|text| write(text)).collect());
    let items: Vec<String> = match column {
        Value::Cell(items) => Ok(items.iter().map(|item| cell_item(item, &Format::default())).collect()),
        Value::String(_) => texts(|text| format!("\"{text}\"")),
        _ if column.is_numeric()
            && let Ok(numbers) = column.real() =>
        {
            Ok(column_texts(&numbers))
        }
        _ => texts(str::to_owned),
    }
    .ok()
    .filter(|items: &Vec<String>| items.len().is_multiple_of(rows))
    .unwrap_or_else(|| vec![format!("1×{} {}", column.cols(), column.class_name()); rows]);
    let pad: fn(&str, usize) -> String = match column {
        Value::Cell(_) => display::braced,
        _ if column.is_numeric() => right_aligned,
        _ => left_aligned,
    };
    let widths: Vec<usize> = items.chunks(rows).map(widest).collect();
    let line = |row: usize| {
        widths.iter().enumerate().map(|(col, &width)| pad(&items[row + col * rows], width)).collect::<Vec<_>>()
    };
    (0..rows).map(|row| line(row).join("    ")).collect()
}

fn centred(text: &str, width: usize) -> String {
    left_aligned(&right_aligned(text, text.width() + (width - text.width()) / 2), width)
}

impl Table {
    /// The headings, a rule and the rows.
    pub fn body(&self) -> String {
        if self.rows == 0 || self.names.is_empty() {
            return String::new();
        }
        let mut lines = vec![String::new(); self.rows + 3];
        if !self.row_names.is_empty() {
            let labels: Vec<String> =
                ["", "", ""].into_iter().chain(self.row_names.iter().map(|name| &**name)).map(String::from).collect();
            let width = widest(&labels);
            lines = labels.iter().map(|label| format!("    {}", left_aligned(label, width))).collect();
        }
        for (name, column) in self.names.iter().zip(&self.columns) {
            let items = lines_of(column, self.rows);
            let width = widest(&items).max(name.width());
            for (line, item) in
                lines.iter_mut().zip([name.to_string(), "_".repeat(width), String::new()].iter().chain(&items))
            {
                let _ = write!(line, "    {}", centred(item, width));
            }
        }
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}
