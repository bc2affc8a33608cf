//! The older readers, which textbooks use: `csvread`, `dlmread` and `xlsread`.

use super::readers::{region_of, sheet_of};
use super::{find, first_bytes, has_extension, within};
use crate::diag::Result;
use crate::interp::Call;
use crate::io;
use crate::io::table::{Delimiter, Dialect, Entry, Grid, Notation, parse_number};
use crate::io::workbook::{self, Region, Workbook};
use crate::value::{Array, Text, Value};
use crate::{builtins, error};
use std::ops::Range;

const WORKBOOK_EXTENSIONS: [&str; 5] = ["", ".xls", ".xlsx", ".xlsm", ".csv"];

builtins! {
    /// The numbers of a text file, from a row and a column counted from 0. A gap is 0, and text is an error.
    ///
    /// `csvread` splits at commas. `dlmread` works the delimiter out unless it is given.
    /// A range is `[row col last_row last_col]`.
    ///
    /// >> csvwrite('d.csv', [1 2; 3 4]); disp(mat2str(csvread('d.csv', 1, 0)))
    /// [3 4]
    "A = csvread(file)" | "A = csvread(file, row, col, range)" | "A = dlmread(file)" | "A = dlmread(file, delimiter, row, col, range)"
        | "A = dlmread(file, delimiter, range)" => dlmread;

    /// A worksheet: its numbers, its texts, and both together. Text among the numbers is NaN.
    ///
    /// The sheet is a name or a number, and the range is written as 'B2:D9'.
    ///
    /// >> xlswrite('d.xlsx', {'x', 'y'; 1, 2}); disp(mat2str(xlsread('d.xlsx')))
    /// [1 2]
    "[numbers, texts, raw] = xlsread(file)" | "[numbers, texts, raw] = xlsread(file, sheet, range, 'basic')" => xlsread;

    /// The names of a workbook's sheets.
    ///
    /// >> writematrix(1, 'd.xlsx'); disp(sheetnames('d.xlsx'))
    /// Sheet1
    "names = sheetnames(file)" | "[kind, names] = xlsfinfo(file)" => |call| {
        let names = Workbook::open(&find(call.interp, &call.text(0)?, &WORKBOOK_EXTENSIONS)?)?.names();
        Ok(match call.name {
            "sheetnames" => Array::column(names.into_iter().map(Text::from).collect()).into(),
            _ => Value::list(vec!["Microsoft Excel Spreadsheet".into(), Array::row(names.into_iter().map(Value::from).collect()).into()]),
        })
    };
}

/// The start of a field, for a message.
pub(super) fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}

pub(super) fn refuse_text(grid: &Grid, rows: Range<usize>, cols: Range<usize>, hint: &str) -> Result<()> {
    let Some((row, col, text)) = grid.texts(rows, cols).next() else { return Ok(()) };
    let hint =
        if text.contains([';', '\t']) { "the file has another delimiter, which readmatrix works out" } else { hint };
    Err(error!("`{}` on line {}, field {} is text, not a number", shortened(text), grid.line(row), col + 1)
        .with_hint(hint))
}

fn dlmread(call: &mut Call) -> Result<Value> {
    let path = find(call.interp, &call.text(0)?, &[""])?;
    let text = io::read_text(&path)?;
    let mut dialect = Dialect::default();
    if call.name == "csvread" {
        let has_commas = text.contains(',') || text.contains(';');
        dialect.delimiter = Some(if has_commas { Delimiter::Byte(b',') } else { Delimiter::Blanks });
    } else if call.len() > 1 {
        dialect.delimiter = call.given(1).map(|_| call.text(1)).transpose()?.map(|text| Delimiter::named(&[text]));
        call.args.remove(1);
    }
    let region = match call.rest(1) {
        [.., range @ (Value::Char(_) | Value::String(_))] => {
            region_of(range.text().map(|text| text.replace("..", ":").into()).as_ref())?
        }
        [.., range] if range.len() == 4 => region_of(Some(&range.real()?.map(|corner| corner + 1.0).into()))?,
        _ => {
            let offset = |index| call.given(index).map_or(Ok(0), |_| call.count(index));
            Region { rows: offset(1)?..usize::MAX, cols: offset(2)?..usize::MAX }
        }
    };
    dialect.skipped_lines = region.rows.start;
    let grid = within(&path, dialect.read(&text))?;
    drop(text);
    let (rows, cols) = (grid.rows_of_lines(region.rows), region.cols.start..region.cols.end.min(grid.cols()));
    let form = if call.name == "csvread" { "csvread(file, 1, 0)" } else { "dlmread(file, '', 1, 0)" };
    let hint = format!("skip a header line with {form}, or use readmatrix, which reads text as NaN");
    within(&path, refuse_text(&grid, rows.clone(), cols.clone(), &hint))?;
    grid.numbers(rows, cols, 0.0).map(Value::from)
}

/// The rows and columns of a sheet's grid that a region covers. Where it is open, they end with the content.
pub(super) fn extent(grid: &Grid, region: &Region) -> [Range<usize>; 2] {
    let [rows, cols] = grid.bounds(0..grid.rows(), 0..grid.cols(), |entry| entry != Entry::Blank);
    let chosen = |given: &Range<usize>, used: Range<usize>| match (given.start, given.end) {
        (0, usize::MAX) => used,
        (_, usize::MAX) => 0..used.end,
        _ => 0..given.len(),
    };
    [chosen(&region.rows, rows), chosen(&region.cols, cols)]
}

/// The first two outputs of `xlsread`. The texts keep their places in the third.
pub(super) fn numbers_and_texts(grid: &Grid, region: &Region) -> Result<[Value; 2]> {
    let [rows, cols] = extent(grid, region);
    let [number_rows, number_cols] = grid.bounds(rows.clone(), cols.clone(), |entry| entry.number().is_some());
    let [text_rows, text_cols] = grid.bounds(rows.clone(), cols.clone(), |entry| matches!(entry, Entry::Text(_)));
    let blank = Value::from("");
    let text = |entry: Entry| if let Entry::Text(text) = entry { text.into() } else { blank.clone() };
    Ok([
        grid.numbers(number_rows, number_cols, f64::NAN)?.into(),
        grid.items(rows.start..text_rows.end, cols.start..text_cols.end, text)?,
    ])
}

fn xlsread(call: &mut Call) -> Result<Value> {
    let path = find(call.interp, &call.text(0)?, &WORKBOOK_EXTENSIONS)?;
    let (sheet, range) = match call.text_at(1) {
        Some(text) if text.contains(':') => (None, call.given(1)),
        _ => (call.given(1), call.given(2)),
    };
    let mut region = region_of(range)?;
    if range.and_then(Value::text).is_some_and(|text| !text.contains(':')) {
        (region.rows.end, region.cols.end) = (region.rows.start + 1, region.cols.start + 1);
    }
    let grid = if has_extension(&path, &["csv", "txt"]) && !workbook::is_workbook(&first_bytes(&path)?) {
        within(
            &path,
            Dialect::default().read(&io::read_text(&path)?).and_then(|grid| grid.part(&region.rows, &region.cols)),
        )?
    } else {
        Workbook::open(&path)?.grid(&sheet_of(sheet)?, &region, false)?
    };
    let [rows, cols] = extent(&grid, &region);
    let spells_number =
        |text: &str| parse_number(text.trim()).or(Notation::COMMA.parse(text)).is_some_and(f64::is_finite);
    if let Some((row, _, text)) = grid.texts(rows.clone(), cols.clone()).find(|(.., text)| spells_number(text)) {
        let message = format!("`{text}` in row {} is stored as text, so it is not among the numbers.", grid.line(row));
        call.interp.warn("nnlab:notANumber", &message);
    }
    let mut results = numbers_and_texts(&grid, &region)?.to_vec();
    if results[0].is_empty() && call.outputs <= 1 {
        let message = format!("No numbers were found in {}; is it the right sheet?", call.text(0)?);
        call.interp.warn("nnlab:notANumber", &message);
    }
    if call.outputs > 2 {
        results.push(grid.items(rows, cols, |entry| entry.value())?);
    }
    Ok(Value::list(results))
}
