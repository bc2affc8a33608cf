//! Writing matrices and cells as text files and worksheets.

use super::sheet::{FILE_TYPES, region_of, sheet_of};
use super::{has_extension, status, target};
use crate::builtins::text::strings;
use crate::diag::Result;
use crate::display::{Template, general, unescape};
use crate::interp::{Call, Options};
use crate::io;
use crate::io::table::{Delimiter, Entry, Grid, quoted};
use crate::io::workbook::{self, Mode, Placement};
use crate::value::Value;
use crate::{bail, builtins, error};
use std::path::Path;

builtins! {
    /// Writes a matrix or a cell array as text, to 15 digits, or into a worksheet if the name ends in .xlsx or .xls.
    ///
    /// Options: 'Delimiter', 'QuoteStrings', 'Sheet', 'Range', and 'WriteMode' as 'append'.
    ///
    /// >> writematrix([1 2.5], 'd.csv'); type d.csv
    /// 1,2.5
    "writematrix(A)" | "writematrix(A, file, ...)" | "writecell(C)" | "writecell(C, file, ...)" => |call| {
        let options = call.options(2, &Block::OPTIONS)?;
        let block = Block::of(&[call.arg(0)?.clone()], None)?;
        write_block(call, &block, &options)
    };

    /// Writes a matrix as text, to five digits unless 'precision' gives more digits or a format.
    ///
    /// `dlmwrite` also takes '-append', 'delimiter', 'roffset', 'coffset' and 'newline'.
    ///
    /// >> dlmwrite('d.txt', [pi 2], ';'); type d.txt
    /// 3.1416;2
    "csvwrite(file, A)" | "csvwrite(file, A, row, col)" | "dlmwrite(file, A, ...)" => dlmwrite;

    /// Writes a matrix or a cell array into a worksheet, keeping the workbook's other cells.
    ///
    /// >> xlswrite('d.xlsx', [1 2], 'Run', 'B2'); disp(mat2str(xlsread('d.xlsx', 'Run')))
    /// [1 2]
    "[ok, message] = xlswrite(file, A)" | "[ok, message] = xlswrite(file, A, sheet, range)" => |call| {
        let name = call.text(0)?;
        let path = target(call.interp, &name, ".xls")?;
        let (sheet, range) = match call.text_at(2) {
            Some(text) if text.contains(':') => (None, call.given(2)),
            _ => (call.given(2), call.given(3)),
        };
        let placement = Placement { sheet: sheet_of(sheet)?, region: region_of(range)?, mode: Mode::InPlace };
        let block = Block::of(&[call.arg(1)?.clone()], None)?;
        let written = match has_extension(&path, &["csv", "txt"]) {
            true => write_lines(&path, false, &block.text(",", "minimal")),
            false => workbook::write(&path, &block.grid, &placement),
        };
        status(call, written)
    };

    /// Writes each text as a line of a file. 'WriteMode' may be 'append'.
    ///
    /// >> writelines({'a', 'b'}, 'd.txt'); type d.txt
    /// a
    /// b
    "writelines(lines, file, ...)" => |call| {
        let appends = call.options(2, &["WriteMode"])?.choice("WriteMode", &["overwrite", "append"])? == "append";
        let (text, name): (String, _) = (call.texts(0)?.iter().flat_map(|line| [line, "\n"]).collect(), call.text(1)?);
        write_lines(&target(call.interp, &name, "")?, appends, &text).map(|()| Value::Unset)
    };
}

/// Rows of numbers and texts on their way to a file.
pub struct Block {
    grid: Grid,
    cols: usize,
    /// Singles are written with fewer digits.
    digits: usize,
}

impl Block {
    pub const OPTIONS: [&str; 9] = [
        "Delimiter",
        "QuoteStrings",
        "Sheet",
        "Range",
        "WriteMode",
        "FileType",
        "Encoding",
        "UseExcel",
        "AutoFitWidth",
    ];

    /// Arrays of equal height side by side, under an optional row of headings.
    pub fn of(arrays: &[Value], headings: Option<Vec<String>>) -> Result<Self> {
        let plain = |array: &Value| match array {
            Value::Cell(_) => Ok(array.clone()),
            Value::Char(_) | Value::Object(_) | Value::Complex(_) => strings(array).map(Value::from),
            Value::String(_) => Ok(array.clone()),
            _ => array.real().map(Value::Real),
        };
        let digits = if arrays.iter().all(|array| array.class_name() == "single") { 7 } else { 15 };
        let arrays = arrays.iter().map(plain).collect::<Result<Vec<_>>>()?;
        let (mut grid, cols) = (Grid::default(), arrays.iter().map(Value::cols).sum());
        if let Some(headings) = headings {
            grid.start_row(0, cols)?;
            headings.iter().for_each(|heading| grid.push(Entry::Text(heading)));
        }
        let rows = if cols == 0 { 0 } else { arrays[0].rows() };
        for row in 0..rows {
            grid.start_row(row, cols)?;
            for array in &arrays {
                for at in (row..array.len()).step_by(rows) {
                    match array {
                        Value::Real(numbers) => grid.push(Entry::Number(numbers[at])),
                        Value::String(texts) => grid.push(Entry::Text(&texts[at])),
                        _ => push_item(&mut grid, &array.cell()?[at])?,
                    }
                }
            }
        }
        Ok(Self { grid, cols, digits })
    }

    /// `quotes` is which texts get them: 'minimal', 'all' or 'none'.
    fn text(&self, delimiter: &str, quotes: &str) -> String {
        let mut out = String::new();
        for row in 0..self.grid.rows() {
            for col in 0..self.cols.max(self.grid.length(row)) {
                out += if col > 0 { delimiter } else { "" };
                match self.grid.at(row, col) {
                    Entry::Blank => {}
                    Entry::Number(number) => out += &general(number, self.digits),
                    Entry::Text(text) if quotes == "none" => out += text,
                    Entry::Text(text) => out += &quoted(text, if quotes == "all" { "" } else { delimiter }),
                }
            }
            out.push('\n');
        }
        out
    }
}

/// An item that is a vector takes a field for each element.
fn push_item(grid: &mut Grid, item: &Value) -> Result<()> {
    match item {
        _ if item.is_empty() => grid.push(Entry::Blank),
        Value::Char(_) | Value::String(_) | Value::Object(_) | Value::Complex(_) => {
            strings(item)?.iter().for_each(|text| grid.push(Entry::Text(text)));
        }
        _ => {
            let numbers = item.real().map_err(|_| item.mismatch("a number or text in each cell to write"))?;
            numbers.iter().for_each(|&number| grid.push(Entry::Number(number)));
        }
    }
    Ok(())
}

/// Appending adds to the file in place, which a loop can afford, and takes back what a failure leaves.
fn write_lines(path: &Path, appends: bool, text: &str) -> Result<()> {
    if !appends || !path.is_file() {
        return io::write_atomically(path, |out| out.write_all(text.as_bytes()));
    }
    let append = || {
        let mut file = std::fs::OpenOptions::new().append(true).open(path)?;
        let length = file.metadata()?.len();
        std::io::Write::write_all(&mut file, text.as_bytes()).inspect_err(|_| drop(file.set_len(length)))
    };
    append().map_err(|cause| io::failure("write", path, cause))
}

/// Writes to the file that the second argument names, or else to one named after the first.
pub fn write_block(call: &mut Call, block: &Block, options: &Options) -> Result<Value> {
    let is_sheet =
        Some(options.choice("FileType", &FILE_TYPES)?).filter(|&kind| kind != "auto").map(|kind| kind == "spreadsheet");
    let name = if call.len() > 1 { call.text(1)? } else { call.variable_name(0).as_deref().unwrap_or("data").into() };
    let path = target(call.interp, &name, if is_sheet == Some(true) { ".xlsx" } else { ".txt" })?;
    let mode = match options.text("WriteMode")?.map(|mode| mode.to_lowercase()).as_deref() {
        None | Some("inplace") => Mode::InPlace,
        Some("append") => Mode::Append,
        Some("overwritesheet") => Mode::ReplaceSheet,
        Some("overwrite" | "replacefile") => Mode::ReplaceFile,
        Some(other) => {
            bail!("'WriteMode' is 'overwrite', 'append', 'inplace', 'overwritesheet' or 'replacefile', not '{other}'")
        }
    };
    if is_sheet.unwrap_or_else(|| has_extension(&path, &["xls", "xlsx", "xlsm"])) {
        options.refuse(&["Delimiter", "QuoteStrings"], "text files")?;
        let placement =
            Placement { sheet: sheet_of(options.get("Sheet"))?, region: region_of(options.get("Range"))?, mode };
        return workbook::write(&path, &block.grid, &placement).map(|()| Value::Unset);
    }
    options.refuse(&["Sheet", "Range"], "workbooks, whose names end in .xlsx")?;
    if is_sheet.is_none() && has_extension(&path, &["mat", "json", "xml", "html", "ods"]) {
        return Err(io::failure("write", &path, "tables are written as delimited text or workbooks only")
            .with_hint("end the name in .csv, .txt or .xlsx"));
    }
    if options.text("Encoding")?.is_some_and(|label| super::streams::encoding(&label).ok() != Some(encoding_rs::UTF_8))
    {
        return Err(error!("tables are written in UTF-8 only").with_hint("for another encoding, use fopen and fprintf"));
    }
    let delimiter = options.text("Delimiter")?.map_or(",".into(), |text| Delimiter::named(&[text]).text());
    let quotes = match options.get("QuoteStrings") {
        Some(flag) if flag.text().is_none() => {
            if flag.is_true()? {
                "all"
            } else {
                "minimal"
            }
        }
        _ => options.choice("QuoteStrings", &["minimal", "all", "none"])?,
    };
    write_lines(&path, mode == Mode::Append, &block.text(&delimiter, quotes)).map(|()| Value::Unset)
}

fn dlmwrite(call: &mut Call) -> Result<Value> {
    const OPTIONS: [&str; 5] = ["delimiter", "roffset", "coffset", "precision", "newline"];
    let appends = call.take_flag("-append");
    if call.name == "csvwrite" && call.len() > 1 {
        call.args.insert(2, ",".into());
    }
    // A longer word in the delimiter's place is a misspelt option.
    let is_word = |value: &Value| {
        value.text().is_some_and(|word| {
            word.trim_start_matches('-').len() > 1 && word.trim_start_matches('-').starts_with(char::is_alphabetic)
        })
    };
    let placed = call.rest(2).iter().take(3).take_while(|value| !is_word(value)).count();
    let options = call.options(2 + placed, &OPTIONS)?;
    let setting = |at: usize| options.get(OPTIONS[at]).or(call.rest(2)[..placed].get(at));
    let delimiter =
        setting(0).map_or(Ok(",".into()), |value| value.text().ok_or_else(|| value.mismatch("a delimiter")))?;
    let delimiter = unescape(&delimiter).replace('\\', "\\\\").replace('%', "%%");
    let [top, left] = [1, 2].map(|at| setting(at).map_or(Ok(0.0), Value::scalar).map(|offset| offset as u16 as usize));
    let field = match options.get("precision") {
        Some(precision) => {
            precision.text().map_or_else(|| precision.scalar().map(|digits| format!("%.{}g", digits as u8)), Ok)?
        }
        None => "%.5g".into(),
    };
    let end = if options.choice("newline", &["unix", "pc"])? == "pc" { "\r\n" } else { "\n" };
    let (numbers, left) = (call.matrix(1)?, left?);
    let field = if matches!(call.arg(1)?, Value::Char(_)) { "%c" } else { &field };
    let mut text = String::new();
    if !numbers.is_empty() {
        let blank = Template::parse(&(delimiter.repeat(left + numbers.cols() - 1) + end)).apply(&[])?;
        let line = delimiter.repeat(left) + &vec![field; numbers.cols()].join(&delimiter) + end;
        text = blank.repeat(top?) + &Template::parse(&line).apply(&[numbers.transposed()?.into()])?;
    }
    let name = call.text(0)?;
    write_lines(&target(call.interp, &name, "")?, appends, &text).map(|()| Value::Unset)
}
