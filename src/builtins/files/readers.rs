//! The readers that work out a table's layout: `readmatrix`, `readcell` and `importdata`.

use super::workspace::read_mat;
use super::{find, first_bytes, has_extension, legacy, within};
use crate::builtins::text::{Holder, valid_name};
use crate::diag::Result;
use crate::interp::{Call, Interp, Options};
use crate::io::table::{Delimiter, Dialect, Entry, Grid, Notation, is_missing, lines, parse_number};
use crate::io::workbook::{self, Region, Workbook};
use crate::io::{self, mat};
use crate::value::{Array, Class, Shape, Struct, Text, Value};
use crate::{bail, builtins, error};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const READ_OPTIONS: [&str; 16] = [
    "Delimiter",
    "NumHeaderLines",
    "HeaderLines",
    "Range",
    "Sheet",
    "DecimalSeparator",
    "ThousandsSeparator",
    "TreatAsMissing",
    "TreatAsEmpty",
    "CommentStyle",
    "ConsecutiveDelimitersRule",
    "MultipleDelimsAsOne",
    "FileType",
    "Encoding",
    "TextType",
    "UseExcel",
];

builtins! {
    /// The numbers of a text file or a worksheet. Titles and headings are skipped; gaps and text become NaN.
    ///
    /// The delimiter and the decimal mark are worked out from the file. Options: 'Delimiter', 'NumHeaderLines',
    /// 'Range', 'Sheet', 'DecimalSeparator', 'ThousandsSeparator', 'TreatAsMissing', 'CommentStyle', 'OutputType'.
    ///
    /// >> writecell({'x', 'y'; 1, 2}, 'd.csv'); disp(mat2str(readmatrix('d.csv')))
    /// [1 2]
    "A = readmatrix(file, ...)" => |call| {
        let options = call.options(1, &[&READ_OPTIONS[..], &["OutputType"]].concat())?;
        let class = options.text("OutputType")?.unwrap_or("double".into());
        let sheet = Sheet::read(call, &options)?;
        let (rows, cols) = (sheet.data_rows(), sheet.cols.clone());
        let holder = match class.as_str() {
            "string" => Holder::String,
            "char" => Holder::Cell,
            _ if class != "double" && Class::named(&class).is_none() => bail!("'{class}' is not an 'OutputType'"),
            _ => return Ok(Value::of_class(Class::named(&class), sheet.numbers(call.interp, rows, cols)?)),
        };
        let text = |row, col| Text::from(sheet.grid.at(rows.start + row, cols.start + col).text());
        holder.hold(Array::from_fn(rows.len(), cols.len(), text)?)
    };

    /// A text file or a worksheet as a cell array, headings included. A gap is NaN.
    ///
    /// It takes the options of `readmatrix`.
    ///
    /// >> writecell({'x', 1}, 'd.csv'); c = readcell('d.csv'); disp(c{1})
    /// x
    "C = readcell(file, ...)" => |call| {
        let options = call.options(1, &READ_OPTIONS)?;
        let (sheet, as_strings) = (Sheet::read(call, &options)?, options.text("TextType")?.as_deref() == Some("string"));
        sheet.grid.items(sheet.rows, sheet.cols, |entry| match entry {
            Entry::Text(text) if as_strings => Value::string(text),
            other => other.value(),
        })
    };

    /// The lines of a text file as a column of strings, or with `fileread` all of it as one char row.
    ///
    /// >> writelines(["a" "b"], 'd.txt'); lines = readlines('d.txt'); disp(lines(2))
    /// b
    "lines = readlines(file, ...)" | "text = fileread(file, ...)" => |call| {
        let options = call.options(1, &["Encoding", "EmptyLineRule"])?;
        let text = decoded(&find(call.interp, &call.text(0)?, &[""])?, &options)?;
        if call.name == "fileread" {
            return Ok(text.into());
        }
        let skips_empty = options.text("EmptyLineRule")?.as_deref() == Some("skip");
        let all = lines(&text).map(|(_, line)| line).chain((text.is_empty() || text.ends_with('\n')).then_some(""));
        Ok(Array::column(all.filter(|line| !skips_empty || !line.trim().is_empty()).map(Text::from).collect()).into())
    };

    /// Reads a data file of any kind: text, workbook, MAT file or picture.
    ///
    /// Plain numbers give a matrix. With headings it gives a struct of `data`, `textdata` and `colheaders`.
    ///
    /// >> writecell({'x', 'y'; 1, 2}, 'd.csv'); s = importdata('d.csv'); disp(mat2str(s.data))
    /// [1 2]
    "[A, delimiter, headings] = importdata(file)" | "A = importdata(file, delimiter, headings)" => importdata;
}

fn decoded(path: &Path, options: &Options) -> Result<String> {
    match options.text("Encoding")?.filter(|label| !matches!(label.as_str(), "" | "system")) {
        Some(label) => Ok(super::streams::encoding(&label)?.decode(&io::read_bytes(path)?).0.into_owned()),
        None => io::read_text(path),
    }
}

/// A sheet by its name or its number.
pub(super) fn sheet_of(value: Option<&Value>) -> Result<workbook::Sheet> {
    let Some(value) = value.filter(|value| !value.is_empty()) else { return Ok(workbook::Sheet::Index(0)) };
    match value.text() {
        Some(name) => Ok(workbook::Sheet::Named(name)),
        None => match value.scalar()? {
            number if number >= 1.0 && number.fract() == 0.0 => Ok(workbook::Sheet::Index(number as u32 as usize - 1)),
            number => bail!("a sheet is given by its name or by a number from 1, not {number}"),
        },
    }
}

/// A range as `'B2:D9'`, as a first row, as `[row col]`, or as `[row col last_row last_col]`.
pub(super) fn region_of(value: Option<&Value>) -> Result<Region> {
    let Some(value) = value.filter(|value| !value.is_empty()) else { return Ok(Region::ALL) };
    let invalid = || error!("invalid range").with_hint("write it as 'B2:D9', 'B:D', '2:9' or 'B2'");
    if let Some(text) = value.text() {
        return Region::parse(&text).ok_or_else(invalid);
    }
    let corners: Vec<usize> = value.real()?.iter().map(|&number| number as u32 as usize).collect();
    match corners[..] {
        _ if corners.contains(&0) => Err(invalid()),
        [row] => Ok(Region { rows: row - 1..usize::MAX, ..Region::ALL }),
        [row, col] => Ok(Region { rows: row - 1..usize::MAX, cols: col - 1..usize::MAX }),
        [top, left, bottom, right] if top <= bottom && left <= right => {
            Ok(Region { rows: top - 1..bottom, cols: left - 1..right })
        }
        _ => Err(invalid()),
    }
}

fn dialect_of(options: &Options) -> Result<Dialect> {
    let texts = |names: &[&str]| -> Result<Vec<String>> {
        let Some(value) = names.iter().find_map(|name| options.get(name)) else { return Ok(Vec::new()) };
        Ok(value.strings()?.iter().filter(|text| !text.is_empty()).map(|text| text.to_string()).collect())
    };
    let mark = |name| Ok::<_, crate::diag::Error>(options.text(name)?.and_then(|text| text.chars().next()));
    let notation = match (mark("DecimalSeparator")?, mark("ThousandsSeparator")?) {
        (None, None) => None,
        (None, Some('.')) => Some(Notation::COMMA),
        (decimal, thousands) => Some(Notation { decimal: decimal.unwrap_or('.'), thousands }),
    };
    Ok(Dialect {
        delimiter: Some(texts(&["Delimiter"])?).filter(|texts| !texts.is_empty()).map(|texts| Delimiter::named(&texts)),
        notation,
        comment_marks: texts(&["CommentStyle"])?,
        joins_delimiters: options.flag("MultipleDelimsAsOne", false)?
            || texts(&["ConsecutiveDelimitersRule"])? == ["join"],
        missing: texts(&["TreatAsMissing", "TreatAsEmpty"])?,
        ..Dialect::default()
    })
}

/// The part of a text file or a worksheet that holds a table.
pub struct Sheet {
    pub grid: Grid,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    /// Whether the script said where the table starts.
    pub is_placed: bool,
    path: PathBuf,
    /// `None` for a worksheet.
    dialect: Option<Dialect>,
}

impl Sheet {
    /// The file that the first argument names.
    pub fn read(call: &Call, options: &Options) -> Result<Self> {
        let path = find(call.interp, &call.text(0)?, &["", ".txt", ".dat", ".csv", ".xls", ".xlsx"])?;
        let mut region = region_of(options.get("Range"))?;
        let skipped = options.get("NumHeaderLines").or(options.get("HeaderLines")).map(Value::scalar).transpose()?;
        let is_placed = skipped.is_some() || options.get("Range").is_some();
        region.rows.start = region.rows.start.max(skipped.unwrap_or(0.0) as u32 as usize).min(region.rows.end);
        let start = first_bytes(&path)?;
        if mat::is_mat(&start) {
            return Err(io::failure("read", &path, "it is a MAT file").with_hint("read it with load"));
        }
        if workbook::is_workbook(&start) || has_extension(&path, &["xlsx"]) {
            let grid =
                Workbook::open(&path)?.grid(&sheet_of(options.get("Sheet"))?, &region, call.name != "readmatrix")?;
            let [rows, cols] = legacy::extent(&grid, &region);
            return Ok(Self { grid, rows, cols, is_placed, path, dialect: None });
        }
        let mut dialect = Dialect { skipped_lines: region.rows.start, ..dialect_of(options)? };
        let grid = within(&path, dialect.read(&decoded(&path, options)?))?;
        let rows = grid.rows_of_lines(region.rows);
        let cols = region.cols.start..if region.cols.end == usize::MAX { grid.cols() } else { region.cols.end };
        let mut sheet = Self { grid, rows, cols, is_placed, path, dialect: Some(dialect) };
        if region.cols.end == usize::MAX && sheet.grid.has_text() {
            // A title of many words must not add columns.
            let widest = sheet.data_rows().map(|row| sheet.grid.length(row)).max().unwrap_or(sheet.cols.end);
            let is_spaced = sheet.dialect.as_ref().is_some_and(|dialect| dialect.delimiter == Some(Delimiter::Blanks));
            sheet.cols.end = if is_spaced && call.name != "readcell" { widest } else { sheet.cols.end };
        }
        Ok(sheet)
    }

    /// The rows below any titles and headings.
    pub fn data_rows(&self) -> Range<usize> {
        let first = if self.is_placed { 0 } else { self.grid.first_data_row() };
        first.clamp(self.rows.start, self.rows.end)..self.rows.end
    }

    /// Whether most of a column's entries are words. A worksheet's text is text even where it spells a number.
    pub fn is_text_column(&self, rows: Range<usize>, col: usize) -> bool {
        let words = self.grid.texts(rows.clone(), col..col + 1).filter(|(.., text)| !is_missing(text)).count();
        words > 0 && words >= rows.filter(|&row| self.grid.at(row, col).number().is_some()).count()
    }

    /// Reads a text file again so that, in the given columns, `007` stays as it was written.
    pub fn keep_as_text(&mut self, columns: Vec<bool>, options: &Options) -> Result<()> {
        if let Some(dialect) = &mut self.dialect {
            dialect.text_columns = columns;
            self.grid = within(&self.path, dialect.read(&decoded(&self.path, options)?))?;
        }
        Ok(())
    }

    /// A block as a matrix. It warns when text that may have been meant as a number becomes NaN.
    pub fn numbers(&self, interp: &mut Interp, rows: Range<usize>, cols: Range<usize>) -> Result<Array<f64>> {
        let mut numbers = self.grid.numbers(rows.clone(), cols.clone(), f64::NAN)?;
        let (mut lost, mut holds_labels) = (None, FxHashMap::default());
        for (row, col, text) in self.grid.texts(rows.clone(), cols.clone()) {
            let mut is_label = || {
                !text.contains(char::is_numeric)
                    && *holds_labels.entry(col).or_insert_with(|| self.is_text_column(rows.clone(), col))
            };
            match parse_number(text.trim()).filter(|_| self.dialect.is_none()) {
                Some(number) => numbers[row - rows.start + (col - cols.start) * rows.len()] = number,
                None if lost.is_none() && !is_missing(text) && !is_label() => lost = Some((row, text)),
                None => {}
            }
        }
        let name = self.path.file_name().unwrap_or_default().display();
        if let Some((row, text)) = lost {
            let (text, line) = (legacy::shortened(text), self.grid.line(row));
            interp.warn(
                "nnlab:notANumber",
                &format!("`{text}` on line {line} of {name} is not a number, so it is read as NaN."),
            );
        } else if cols == self.cols && numbers.iter().all(|number| number.is_nan()) {
            interp.warn("nnlab:notANumber", &format!("No numbers were found in {name}."));
        }
        let has_number = |row: &usize| self.cols.clone().any(|col| self.grid.at(*row, col).number().is_some());
        if let Some(row) =
            rows.start.checked_sub(1).filter(|row| !self.is_placed && self.rows.contains(row)).filter(has_number)
        {
            let message = format!("line {} of {name} has numbers, but was taken as a heading.", self.grid.line(row));
            interp.advise(&message, &message);
        }
        Ok(numbers)
    }
}

fn importdata(call: &mut Call) -> Result<Value> {
    let path = find(call.interp, &call.text(0)?, &[""])?;
    let start = first_bytes(&path)?;
    let value = if mat::is_mat(&start) || has_extension(&path, &["mat"]) {
        let mut variables = read_mat(call.interp, &path, &|_| true)?;
        if variables.len() == 1 { variables.remove(0).1 } else { Struct::from_iter(variables).into() }
    } else if workbook::is_workbook(&start) {
        import_workbook(&path)?
    } else if has_extension(&path, &["png", "jpg", "jpeg", "bmp", "gif", "tif", "tiff"]) {
        io::image::read(&path)?.pixels
    } else {
        return import_text(call, path);
    };
    Ok(Value::list(vec![value, f64::NAN.into(), 0.0.into()]))
}

/// With several sheets, the numbers and the texts each become a struct with a field for each sheet.
fn import_workbook(path: &Path) -> Result<Value> {
    let mut book = Workbook::open(path)?;
    let (mut data, mut textdata) = (Vec::new(), Vec::new());
    for name in book.names() {
        let grid = book.grid(&workbook::Sheet::Named(name.clone()), &Region::ALL, false)?;
        let [numbers, texts] = legacy::numbers_and_texts(&grid, &Region::ALL)?;
        data.extend(Some((valid_name(&name), numbers)).filter(|(_, numbers)| !numbers.is_empty()));
        textdata.extend(Some((valid_name(&name), texts)).filter(|(_, texts)| !texts.is_empty()));
    }
    let is_single =
        data.iter().chain(&textdata).all(|(name, _)| data.iter().chain(&textdata).all(|(other, _)| other == name));
    let gathered = |mut sheets: Vec<(String, Value)>| match sheets.len() {
        0 => None,
        1 if is_single => sheets.pop().map(|(_, value)| value),
        _ => Some(Struct::from_iter(sheets).into()),
    };
    Ok(match (gathered(data), gathered(textdata)) {
        (Some(data), Some(texts)) => {
            let is_heading = texts.shape() == Shape::matrix(1, data.cols()) && matches!(texts, Value::Cell(_));
            let heading = is_heading.then(|| ("colheaders", texts.clone()));
            Struct::from_iter([("data", data), ("textdata", texts)].into_iter().chain(heading)).into()
        }
        (data, texts) => data.or(texts).unwrap_or_else(Value::empty),
    })
}

fn import_text(call: &mut Call, path: PathBuf) -> Result<Value> {
    let delimiter = call.given(1).map(|_| call.text(1)).transpose()?.map(|text| Delimiter::named(&[text]));
    let given_lines = call.given(2).map(|_| call.count(2)).transpose()?;
    let mut dialect = Dialect { delimiter, ..Dialect::default() };
    let text = io::read_text(&path)?;
    let grid = within(&path, dialect.read(&text))?;
    let text = if grid.has_text() || given_lines.is_some() { text } else { String::new() };
    let first = given_lines.map_or_else(|| grid.first_data_row(), |count| grid.rows_of_lines(0..count).end);
    // As in MATLAB, the data ends with its last number, above any closing remark or stray prompt.
    let last =
        grid.bounds(first..grid.rows(), 0..grid.cols(), |entry| entry != Entry::Blank && !entry.is_word())[0].end;
    let rows = first..if last > first { last } else { grid.rows() };
    let width = rows.clone().map(|row| grid.length(row)).max().unwrap_or(0);
    let delimiter = dialect.delimiter.as_ref().map(Delimiter::text).unwrap_or_default();
    let sheet = Sheet {
        grid,
        rows: 0..rows.end,
        cols: 0..width,
        is_placed: given_lines.is_some(),
        path,
        dialect: Some(dialect),
    };
    let labels = (0..width).rfind(|&col| sheet.is_text_column(rows.clone(), col)).map_or(0, |last| last + 1);
    let filled_lines = || lines(&text).map(|(_, line)| line).filter(|line| !line.trim().is_empty());
    let value = if first == 0 && labels == 0 {
        sheet.numbers(call.interp, rows, 0..width)?.into()
    } else if labels == width {
        Value::cell_of_texts(filled_lines())
    } else {
        let grid = &sheet.grid;
        let has_heading = first > 0 && grid.length(first - 1) == width;
        let above: Vec<&str> = lines(&text).map(|(_, line)| line).take(grid.line(first) - 1).collect();
        let item = |row: usize, col| match row {
            _ if row + usize::from(has_heading) < first => if col == 0 { above[grid.line(row) - 1] } else { "" }.into(),
            _ if row >= first && col >= labels => Value::from(""),
            _ => grid.at(row, col).text().into(),
        };
        let texts = Array::from_fn(
            if labels > 0 { rows.end } else { first },
            if has_heading { width } else { labels.max(1) },
            item,
        )?;
        let extra = match labels {
            0 if has_heading => {
                Some(("colheaders", Array::row((0..width).map(|col| item(first - 1, col)).collect()).into()))
            }
            1 if first == 0 => Some(("rowheaders", texts.clone().into())),
            _ => None,
        };
        let data = sheet.numbers(call.interp, rows, labels..width)?;
        Struct::from_iter([("data", data.into()), ("textdata", Value::from(texts))].into_iter().chain(extra)).into()
    };
    Ok(Value::list(vec![value, delimiter.into(), first.into()]))
}
