//! Import options in which a script states the names and types of a file's columns, as MATLAB's import tool writes them.

use super::table::{cell_row, texts_of};
use super::{Categorical, Table};
use crate::builtins::files::{READ_OPTIONS, Sheet};
use crate::builtins::text::Holder;
use crate::diag::Result;
use crate::interp::{Call, Options};
use crate::io::table::Entry;
use crate::value::{Array, Class, Struct, Text, Value};
use crate::{bail, builtins};
use std::ops::Range;

builtins! {
    /// A struct that tells `readtable` or `readmatrix` the layout of a worksheet or a text file, so that nothing is guessed.
    ///
    /// Set its `VariableNames`, `VariableTypes` and `SelectedVariableNames`; `Sheet` and `DataRange`, or `Delimiter` and
    /// `DataLines`; and `MissingRule` or `ImportErrorRule` ('fill', 'omitrow', 'error'), `ExtraColumnsRule` ('addvars',
    /// 'ignore', 'error'), `EmptyLineRule` ('skip', 'read') or `LeadingDelimitersRule` ('keep', 'ignore').
    ///
    /// >> writecell({'a', 'b'; 1, 2}, 'd.xlsx'); how = spreadsheetImportOptions('NumVariables', 2); how.DataRange = 'A2';
    /// >> how.VariableNames = ["x" "y"]; how.VariableTypes = ["double" "double"]; T = readtable('d.xlsx', how); disp(T.y)
    /// 2
    "how = spreadsheetImportOptions(...)" | "how = delimitedTextImportOptions(...)" => declare;

    /// Sets the type in which some variables of import options, or all, are read.
    ///
    /// The types are the numeric classes, 'char', 'string' and 'categorical'.
    ///
    /// >> writelines({'id', '007'}, 'd.csv'); T = readtable('d.csv', setvartype(detectImportOptions('d.csv'), 'id', 'char'));
    /// >> disp(T.id{1})
    /// 007
    "how = setvartype(how, type)" | "how = setvartype(how, variables, type)" => |call| {
        call.args.insert(call.len() - 1, "Type".into());
        set_options(call)
    };

    /// Sets how some variables of import options, or all, are read.
    ///
    /// Options: 'Type', 'FillValue', 'TreatAsMissing', 'TrimNonNumeric', 'DecimalSeparator', 'ThousandsSeparator',
    /// 'EmptyFieldRule' ('missing' or 'auto': empty text) and 'WhitespaceRule' (blanks around a field are always dropped).
    ///
    /// >> writelines({'x,y', '1,', '2,3'}, 'd.csv'); how = setvaropts(detectImportOptions('d.csv'), 'y', 'FillValue', 0);
    /// >> T = readtable('d.csv', how); disp(mat2str(T.y))
    /// [0;3]
    "how = setvaropts(how, name, value)" | "how = setvaropts(how, variables, name, value, ...)" => set_options;
}

/// The fields that are read here, and so are no options of `readtable`.
pub(super) const FIELDS: [&str; 8] = [
    "VariableTypes",
    "VariableOptions",
    "MissingRule",
    "ImportErrorRule",
    "ExtraColumnsRule",
    "EmptyLineRule",
    "LeadingDelimitersRule",
    "TrailingDelimitersRule",
];
const VARIABLE_OPTIONS: [&str; 8] = [
    "Type",
    "FillValue",
    "TreatAsMissing",
    "TrimNonNumeric",
    "DecimalSeparator",
    "ThousandsSeparator",
    "WhitespaceRule",
    "EmptyFieldRule",
];
/// As many as a worksheet has columns.
const MOST_VARIABLES: usize = 16_384;

fn declare(call: &mut Call) -> Result<Value> {
    let own =
        ["NumVariables", "VariableNames", "SelectedVariableNames", "DataRange", "DataLines", "VariableNamingRule"];
    let known = [&own[..], &FIELDS, &READ_OPTIONS].concat();
    let options = call.options(0, &known)?;
    let count = options.count("NumVariables")?.or(options.get("VariableNames").map(Value::len)).unwrap_or(1);
    if count > MOST_VARIABLES {
        bail!("{count} variables are too many: the limit is {MOST_VARIABLES}");
    }
    let names: Vec<Text> = (1..=count).map(|number| format!("Var{number}").into()).collect();
    let mut how = Struct::from_iter([
        ("VariableNames", cell_row(&names)),
        ("VariableTypes", cell_row(&vec![Text::from("char"); count])),
        ("SelectedVariableNames", Value::empty()),
    ]);
    if call.name == "spreadsheetImportOptions" {
        how.set("Sheet", Value::empty());
        how.set("DataRange", "A1".into());
    } else {
        how.set("Delimiter", ",".into());
        how.set("DataLines", Value::row(vec![1.0, f64::INFINITY]));
    }
    for (name, value) in known[1..].iter().filter_map(|name| Some((name, options.get(name)?))) {
        how.set(name, value.clone());
    }
    Ok(how.into())
}

fn list(how: &Struct, name: &str) -> Result<Vec<Text>> {
    how.get(name).filter(|value| !value.is_empty()).map_or(Ok(Vec::new()), texts_of)
}

/// For each variable, a struct of its options or nothing.
fn variable_options(how: &Struct) -> Result<Vec<Value>> {
    how.get("VariableOptions").map_or(Ok(Vec::new()), |each| Ok(each.cell()?.to_vec()))
}

fn set_options(call: &mut Call) -> Result<Value> {
    let mut how = Struct::clone(call.convert(0, Value::record)?);
    let (names, mut types, mut each) =
        (list(&how, "VariableNames")?, list(&how, "VariableTypes")?, variable_options(&how)?);
    types.resize(names.len(), "auto".into());
    each.resize(names.len(), Value::empty());
    let has_choice = call.len().is_multiple_of(2);
    let options = call.options(1 + usize::from(has_choice), &VARIABLE_OPTIONS)?;
    if options.choice("WhitespaceRule", &["trim", "preserve"])? == "preserve" {
        let message = "nnlab drops the blanks around a field, even with 'WhitespaceRule' as 'preserve'.";
        call.interp.advise(message, message);
    }
    options.choice("EmptyFieldRule", &["missing", "auto"])?;
    let table = Table::new(names, each.iter().map(|_| Value::empty()).collect())?;
    for variable in table.variables(if has_choice { &call.args[1] } else { &Value::Colon })? {
        let old = each[variable].record().into_iter().flat_map(|old| old.fields());
        let mut own: Struct = old.filter_map(|(name, values)| Some((&**name, values.first()?.clone()))).collect();
        for (name, value) in VARIABLE_OPTIONS[1..].iter().filter_map(|name| Some((name, options.get(name)?))) {
            own.set(name, value.clone());
        }
        each[variable] = own.into();
        if let Some(kind) = options.text("Type")? {
            types[variable] = kind.into();
        }
    }
    how.set("VariableTypes", cell_row(&types));
    how.set("VariableOptions", Array::row(each).into());
    Ok(how.into())
}

/// Which of some words a field is. The first is the default.
fn rule(how: &Struct, name: &str, choices: &[&'static str]) -> Result<&'static str> {
    let Some(given) = how.get(name) else { return Ok(choices[0]) };
    let found = choices.iter().find(|choice| given.text().is_some_and(|word| word.eq_ignore_ascii_case(choice)));
    found.copied().ok_or_else(|| crate::error!("{name} must be one of '{}'", choices.join("', '")))
}

/// How one column is read.
struct Variable {
    kind: Text,
    fill: Option<Value>,
    missing: Vec<Text>,
    trims_words: bool,
    decimal: Option<String>,
    thousands: Option<String>,
}

impl Variable {
    fn new(kind: Text, options: Option<&Value>) -> Result<Self> {
        let options = options.and_then(|options| options.record().ok());
        let get = |name: &str| options.and_then(|options| options.get(name));
        let variable = Self {
            kind,
            fill: get("FillValue").cloned(),
            missing: get("TreatAsMissing").map_or(Ok(Vec::new()), texts_of)?,
            trims_words: get("TrimNonNumeric").map_or(Ok(false), Value::is_true)?,
            decimal: get("DecimalSeparator").and_then(Value::text),
            thousands: get("ThousandsSeparator").and_then(Value::text),
        };
        if !variable.is_text() && &*variable.kind != "double" && Class::named(&variable.kind).is_none() {
            bail!(
                "a variable cannot be read as '{}': use a numeric class, 'char', 'string' or 'categorical'",
                variable.kind
            );
        }
        Ok(variable)
    }

    fn is_text(&self) -> bool {
        matches!(&*self.kind, "char" | "string" | "categorical")
    }

    fn is_missing(&self, entry: Entry) -> bool {
        !entry.is_visible() || (!self.missing.is_empty() && self.missing.contains(&entry.text().trim().into()))
    }

    fn number(&self, entry: Entry) -> Option<f64> {
        let Entry::Text(text) = entry else { return entry.number() };
        let mut text = self.thousands.as_ref().map_or(text.into(), |mark| text.replace(mark, ""));
        if let Some(mark) = &self.decimal {
            text = text.replace(mark, ".");
        }
        let mut digits = text.trim();
        if self.trims_words {
            digits = digits.trim_start_matches(|c: char| !c.is_ascii_digit() && !"+-.".contains(c));
            digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
        }
        digits.parse().ok()
    }

    fn column(&self, entries: &[Entry]) -> Result<Value> {
        let present = |row: usize| Some(entries[row]).filter(|&entry| !self.is_missing(entry));
        if !self.is_text() {
            let fill = self.fill.as_ref().map_or(Ok(f64::NAN), Value::scalar)?;
            let number = |row, _| present(row).and_then(|entry| self.number(entry)).unwrap_or(fill);
            return Ok(Value::of_class(Class::named(&self.kind), Array::from_fn(entries.len(), 1, number)?));
        }
        let fill = self.fill.as_ref().and_then(Value::text).unwrap_or_default();
        let texts = Array::from_fn(entries.len(), 1, |row, _| {
            Text::from(present(row).map_or_else(|| fill.clone(), Entry::text))
        })?;
        match &*self.kind {
            "char" => Holder::Cell.hold(texts),
            "string" => Holder::String.hold(texts),
            _ => Categorical::of(&texts.into()).map(Value::object),
        }
    }
}

/// The whole table, for options that were not detected from a file.
pub(super) fn read_declared(mut sheet: Sheet, options: &Options, how: &Struct) -> Result<Table> {
    let (mut names, mut types) = (list(how, "VariableNames")?, list(how, "VariableTypes")?);
    if names.len() != types.len() {
        bail!("the import options have {} VariableNames but {} VariableTypes", names.len(), types.len());
    }
    let is_text_file = how.get("Delimiter").is_some();
    let extra = rule(how, "ExtraColumnsRule", &["addvars", "ignore", "error"])?;
    let trims_end = rule(how, "TrailingDelimitersRule", &["keep", "ignore"])? == "ignore";
    if is_text_file && extra != "ignore" {
        let skips_start = skips_leading(how)?;
        let width = |row: usize| {
            let length = sheet.grid.length(row);
            let blanks = (0..length).rev().take_while(|&col| trims_end && sheet.grid.at(row, col) == Entry::Blank);
            (length - blanks.count()).saturating_sub(indent(&sheet, row, skips_start))
        };
        let surplus = sheet.rows.clone().map(width).max().unwrap_or(0).saturating_sub(names.len());
        if surplus > 0 && extra == "error" {
            bail!("the file has {surplus} more columns than the import options have variables");
        }
        names.extend((1..=surplus).map(|number| Text::from(format!("ExtraVar{number}"))));
        types.resize(names.len(), "char".into());
    }
    let rows = if is_text_file { sheet.rows.clone() } else { 0..sheet.rows.end };
    Table::new(names, typed(&mut sheet, options, how, (rows, 0), types)?)
}

/// The columns of a block whose place was detected. Those that were given no type keep the one that they seem to have.
pub(super) fn retyped(sheet: &mut Sheet, options: &Options, how: &Struct, rows: Range<usize>) -> Result<Vec<Value>> {
    let (given, words) = (list(how, "VariableTypes")?, options.choice("TextType", &["char", "string"])?);
    let kind = |(at, col): (usize, usize)| match given.get(at).filter(|kind| &***kind != "auto") {
        Some(kind) => kind.clone(),
        None => Text::from(if sheet.grid.is_text_column(rows.clone(), col) { words } else { "double" }),
    };
    let (types, first) = (sheet.cols.clone().enumerate().map(kind).collect(), sheet.cols.start);
    typed(sheet, options, how, (rows, first), types)
}

fn skips_leading(how: &Struct) -> Result<bool> {
    Ok(rule(how, "LeadingDelimitersRule", &["keep", "ignore"])? == "ignore")
}

/// How many empty fields at the start of a row are passed over.
fn indent(sheet: &Sheet, row: usize, skips: bool) -> usize {
    (0..sheet.grid.length(row)).take_while(|&col| skips && sheet.grid.at(row, col) == Entry::Blank).count()
}

/// A column for each type, from these rows and this first column.
fn typed(
    sheet: &mut Sheet,
    options: &Options,
    how: &Struct,
    (rows, first): (Range<usize>, usize),
    types: Vec<Text>,
) -> Result<Vec<Value>> {
    let each = variable_options(how)?;
    let variables = types.into_iter().enumerate().map(|(at, kind)| Variable::new(kind, each.get(at)));
    let variables = variables.collect::<Result<Vec<_>>>()?;
    let as_written = variables.iter().map(|own| own.is_text() || own.decimal.is_some() || own.thousands.is_some());
    let as_written: Vec<bool> = std::iter::repeat_n(false, first).chain(as_written).collect();
    if as_written.contains(&true) {
        sheet.keep_as_text(as_written, options)?;
    }
    let (sheet, skips) = (&*sheet, skips_leading(how)?);
    let rules = ["fill", "omitrow", "error"];
    let (on_missing, on_error) = (rule(how, "MissingRule", &rules)?, rule(how, "ImportErrorRule", &rules)?);
    let reads_empty = rule(how, "EmptyLineRule", &["skip", "read"])? == "read" && on_missing == "fill";
    let mut columns = vec![Vec::new(); variables.len()];
    for row in rows.clone() {
        if reads_empty && row > rows.start {
            // A quoted field may run over several lines, which are then not empty ones.
            let texts = sheet.grid.texts(row - 1..row, 0..sheet.grid.length(row - 1));
            let spanned = 1 + texts.map(|(.., text)| text.matches('\n').count()).sum::<usize>();
            let empty = sheet.grid.line(row).saturating_sub(sheet.grid.line(row - 1) + spanned);
            columns.iter_mut().for_each(|column| column.extend(std::iter::repeat_n(Entry::Blank, empty)));
        }
        let (start, mut is_kept) = (first + indent(sheet, row, skips), true);
        for (at, variable) in variables.iter().enumerate().filter(|_| (on_missing, on_error) != ("fill", "fill")) {
            let (action, fault) = match sheet.grid.at(row, start + at) {
                entry if variable.is_missing(entry) => (on_missing, "missing"),
                entry if !variable.is_text() && variable.number(entry).is_none() => (on_error, "not a number"),
                _ => continue,
            };
            if action == "error" {
                bail!("variable {} on line {} is {fault}", at + 1, sheet.grid.line(row));
            }
            is_kept &= action == "fill";
        }
        if is_kept {
            columns.iter_mut().enumerate().for_each(|(at, column)| column.push(sheet.grid.at(row, start + at)));
        }
    }
    variables.iter().zip(&columns).map(|(variable, entries)| variable.column(entries)).collect()
}
