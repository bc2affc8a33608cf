//! Excel workbooks: one sheet read as a grid, and a block of cells written into a sheet.

use super::table::{Entry, Grid};
use super::{failure, read_bytes, write_atomically};
use crate::diag::{Error, Result};
use crate::{bail, error};
use calamine::{Data, DataType, Reader, Sheets};
use rust_xlsxwriter::{Format, Formula, Worksheet, XlsxError};
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MAX_ROWS: usize = 1 << 20;
const MAX_COLS: usize = 1 << 14;
/// The most cells in the rectangle around a sheet's content.
const MAX_CELLS: usize = 100_000_000;

#[derive(Clone, Debug)]
pub enum Sheet {
    /// Counted from 0.
    Index(usize),
    Named(String),
}

/// Rows and columns counted from 0. An end of `usize::MAX` stands for the end of the data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Region {
    pub const ALL: Self = Self { rows: 0..usize::MAX, cols: 0..usize::MAX };

    /// `B2:D9`, `B:D`, `2:9`, or a corner `B2` from which the region runs to the end.
    pub fn parse(text: &str) -> Option<Self> {
        let corner = |text: &str| {
            let text = text.trim().replace('$', "").to_ascii_uppercase();
            let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_uppercase()).unwrap_or(text.len()));
            let col = letters.bytes().take(4).fold(0, |col, letter| col * 26 + usize::from(letter - b'A') + 1);
            let row = if digits.is_empty() { None } else { Some(digits.parse::<u32>().ok()?.checked_sub(1)? as usize) };
            (col <= MAX_COLS && !text.is_empty()).then_some((row, col.checked_sub(1)))
        };
        let between = |ends: (Option<usize>, Option<usize>)| match ends {
            (Some(a), Some(b)) => a.min(b)..a.max(b) + 1,
            (start, end) => start.unwrap_or(0)..end.map_or(usize::MAX, |end| end + 1),
        };
        match text.split_once(':') {
            Some((from, to)) => {
                let (from, to) = (corner(from)?, corner(to)?);
                Some(Self { rows: between((from.0, to.0)), cols: between((from.1, to.1)) })
            }
            None => corner(text).and_then(|(row, col)| Some(Self { rows: row?..usize::MAX, cols: col?..usize::MAX })),
        }
    }
}

/// Whether a file that starts with these bytes is a zip or an OLE container.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
}

pub struct Workbook {
    path: PathBuf,
    sheets: Sheets<Cursor<Rc<[u8]>>>,
}

/// The row, the column and the content.
type Filled = (usize, usize, Data);

impl Workbook {
    /// The kind of workbook is told by its content, since many an .xls is an .xlsx inside.
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = read_bytes(path)?;
        let cause = if is_workbook(&bytes) {
            "the workbook is damaged, cut short or protected by a password"
        } else {
            "it is not a valid workbook"
        };
        let sheets = calamine::open_workbook_auto_from_rs(Cursor::new(Rc::from(bytes)));
        Ok(Self { path: path.into(), sheets: sheets.map_err(|_| failure("read", path, cause))? })
    }

    pub fn names(&self) -> Vec<String> {
        self.sheets.sheet_names()
    }

    fn name_of(&self, sheet: &Sheet) -> Result<String> {
        let names = self.names();
        let (found, wanted) = match sheet {
            Sheet::Index(index) => (names.get(*index), (index + 1).to_string()),
            Sheet::Named(wanted) => (names.iter().find(|name| same_name(name, wanted)), format!("`{wanted}`")),
        };
        found.cloned().ok_or_else(|| {
            failure("read", &self.path, format!("it has no sheet {wanted}"))
                .with_hint(format!("its sheets are {}", names.join(", ")))
        })
    }

    fn cells(&mut self, name: &str) -> Result<Vec<Filled>> {
        let path = &self.path;
        let damaged =
            |cause: &dyn std::fmt::Display| failure("read", path, format!("the workbook is damaged ({cause})"));
        let mut cells = Vec::new();
        if let Sheets::Xlsx(book) = &mut self.sheets {
            // Cell by cell, since a stray entry far from the rest would make the full rectangle huge.
            let mut reader = book.worksheet_cells_reader(name).map_err(|cause| damaged(&cause))?;
            while let Some(cell) = reader.next_cell().map_err(|cause| damaged(&cause))? {
                let (row, col) = cell.get_position();
                if !cell.get_value().is_empty() {
                    cells.try_reserve(1).map_err(|_| error!("out of memory"))?;
                    cells.push((row as usize, col as usize, cell.get_value().clone().into()));
                }
            }
            cells.sort_by_key(|&(row, col, _)| (row, col));
        } else {
            let range = self.sheets.worksheet_range(name).map_err(|cause| damaged(&cause))?;
            let (top, left) = range.start().unwrap_or_default();
            cells.extend(
                range.used_cells().map(|(row, col, data)| (top as usize + row, left as usize + col, data.clone())),
            );
        }
        match cells.iter().any(|&(row, col, _)| row >= MAX_ROWS || col >= MAX_COLS) {
            true => Err(damaged(&"a cell lies outside the sheet")),
            false => Ok(cells),
        }
    }

    /// A region of a sheet, with its corner at the grid's own. A date is Excel's day number, or else ISO text.
    pub fn grid(&mut self, sheet: &Sheet, region: &Region, dates_as_text: bool) -> Result<Grid> {
        let mut cells = self.cells(&self.name_of(sheet)?)?;
        cells.retain(|(row, col, _)| region.rows.contains(row) && region.cols.contains(col));
        let (top, left) = (region.rows.start, region.cols.start);
        let (rows, cols) =
            cells.iter().fold((0, 0), |(rows, cols), cell| (rows.max(cell.0 + 1 - top), cols.max(cell.1 + 1 - left)));
        if rows * cols > MAX_CELLS {
            return Err(failure("read", &self.path, format!("a sheet of {rows} rows and {cols} columns is too large"))
                .with_hint("a stray cell may lie far from the data; give a range such as 'A1:D100'"));
        }
        let mut grid = Grid::default();
        let mut rest = &cells[..];
        for row in top..top + rows {
            let (line, later) = rest.split_at(rest.iter().take_while(|cell| cell.0 == row).count());
            grid.start_row(row + 1, line.last().map_or(0, |cell| cell.1 + 1 - left))?;
            let mut next = left;
            for (_, col, data) in line {
                if *col >= next {
                    (next..*col).for_each(|_| grid.push(Entry::Blank));
                    push(&mut grid, data, dates_as_text);
                    next = col + 1;
                }
            }
            rest = later;
        }
        Ok(grid)
    }

    /// Copies a sheet's values, dates and formulas.
    fn copy(&mut self, name: &str, sheet: &mut Worksheet, is_covered: &dyn Fn(usize, usize) -> bool) -> Result<()> {
        let formulas = self.sheets.worksheet_formula(name).unwrap_or_default();
        let date = Format::new().set_num_format("yyyy-mm-dd hh:mm:ss");
        for (row, col, data) in self.cells(name)?.into_iter().filter(|&(row, col, _)| !is_covered(row, col)) {
            let (row, col) = (row as u32, col as u16);
            let formula = formulas.get_value((row, col.into())).filter(|formula| !formula.is_empty());
            let written = match (formula, &data) {
                (Some(formula), _) => sheet.write_formula(row, col, Formula::new(formula).set_result(data.to_string())),
                (_, Data::Bool(flag)) => sheet.write_boolean(row, col, *flag),
                (_, Data::DateTime(moment)) => sheet.write_number_with_format(row, col, moment.as_f64(), &date),
                (_, Data::Int(_) | Data::Float(_)) => sheet.write_number(row, col, data.as_f64().unwrap_or_default()),
                _ => sheet.write_string(row, col, data.to_string()),
            };
            written.map_err(refused)?;
        }
        Ok(())
    }
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

fn refused(cause: XlsxError) -> Error {
    error!("cannot write the workbook: {cause}")
}

fn push(grid: &mut Grid, data: &Data, dates_as_text: bool) {
    match data {
        Data::Int(number) => grid.push(Entry::Number(*number as f64)),
        Data::Float(number) => grid.push(Entry::Number(*number)),
        Data::Bool(flag) => grid.push(Entry::Number(f64::from(*flag))),
        Data::DateTime(moment) if dates_as_text && moment.is_datetime() && (1.0..3e6).contains(&moment.as_f64()) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
            grid.push(Entry::Text(text.trim_end_matches(" 00:00:00")));
        }
        Data::DateTime(moment) => grid.push(Entry::Number(moment.as_f64())),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) if !text.is_empty() => {
            grid.push(Entry::Text(text));
        }
        _ => grid.push(Entry::Blank),
    }
}

/// Where a block goes, and what happens to the cells that are there.
pub struct Placement {
    pub sheet: Sheet,
    pub region: Region,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    InPlace,
    Append,
    ReplaceSheet,
    ReplaceFile,
}

/// Writes a block into a workbook, keeping its other cells and sheets. Text is never taken as a formula.
pub fn write(path: &Path, block: &Grid, placement: &Placement) -> Result<()> {
    let keeps_old = path.exists() && placement.mode != Mode::ReplaceFile;
    let mut old = keeps_old.then(|| Workbook::open(path)).transpose()?;
    let mut names = old.as_ref().map(Workbook::names).unwrap_or_default();
    let kept = names.len();
    let target = match &placement.sheet {
        Sheet::Index(index @ 0..1000) => *index,
        Sheet::Index(index) => bail!("sheet number {} is too large: the limit is 1000", index + 1),
        Sheet::Named(wanted) => names.iter().position(|name| same_name(name, wanted)).unwrap_or_else(|| {
            names.push(wanted.clone());
            kept
        }),
    };
    for name in (1..).map(|number| format!("Sheet{number}")) {
        if names.len() > target {
            break;
        } else if !names.iter().any(|taken| same_name(taken, &name)) {
            names.push(name);
        }
    }
    let Region { mut rows, cols } = placement.region.clone();
    if let Some(old) = old.as_mut().filter(|_| placement.mode == Mode::Append && target < kept) {
        rows.start = old.cells(&names[target])?.last().map_or(0, |cell| cell.0 + 1);
    }
    let rows = rows.start..rows.end.min(rows.start + block.rows());
    let cols = cols.start..cols.end.min(cols.start + block.cols());
    if rows.end > MAX_ROWS || cols.end > MAX_COLS {
        bail!("the data is too large for a sheet, which has {MAX_ROWS} rows and {MAX_COLS} columns");
    }
    let mut book = rust_xlsxwriter::Workbook::new();
    for (index, name) in names.iter().enumerate() {
        let sheet = book.add_worksheet().set_name(name).map_err(refused)?;
        let is_covered = |row, col| {
            index == target && (placement.mode == Mode::ReplaceSheet || (rows.contains(&row) && cols.contains(&col)))
        };
        if let Some(old) = old.as_mut().filter(|_| index < kept) {
            old.copy(name, sheet, &is_covered)?;
        }
        for row in rows.clone().filter(|_| index == target) {
            for col in cols.clone() {
                let written = match block.at(row - rows.start, col - cols.start) {
                    Entry::Number(number) if number.is_finite() => sheet.write_number(row as u32, col as u16, number),
                    Entry::Number(number) if number.is_nan() => continue,
                    other => sheet.write_string(row as u32, col as u16, other.text()),
                };
                written.map_err(refused)?;
            }
        }
    }
    let bytes = book.save_to_buffer().map_err(refused)?;
    write_atomically(path, |out| out.write_all(&bytes))
}
