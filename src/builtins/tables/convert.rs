//! Making tables, from variables and from files, and taking them apart.

use super::table::{cell_row, texts_of};
use super::{Table, table};
use crate::builtins::files::{Block, READ_OPTIONS, Sheet, write_block};
use crate::builtins::text::{Holder, valid_name};
use crate::diag::Result;
use crate::interp::{Call, Options};
use crate::io::table::Entry;
use crate::value::{self, Array, Class, Shape, Struct, Subscript, Text, Value, concat};
use crate::{bail, builtins};
use rustc_hash::FxHashSet;

const NAMING: [&str; 2] = ["VariableNames", "RowNames"];

builtins! {
    /// A table of columns with equal height. `T.name` is a column, `T{rows, cols}` a matrix and `T(rows, cols)` a table.
    ///
    /// Options: 'VariableNames', 'RowNames', and 'Size' with 'VariableTypes' for a blank table.
    ///
    /// >> x = [1; 2]; y = [3; 4]; T = table(x, y); disp(mat2str(T.y))
    /// [3;4]
    "T = table(...)" => |call| {
        let known = [&NAMING[..], &["Size", "VariableTypes"]].concat();
        let is_option = |value: &Value| value.text().is_some_and(|word| known.iter().any(|name| name.eq_ignore_ascii_case(&word)));
        let count = call.args.iter().take_while(|value| !is_option(value)).count();
        let options = call.options(count, &known)?;
        let columns = match (options.get("Size"), options.get("VariableTypes")) {
            (Some(size), Some(types)) => blank_columns(size.real()?.first().map_or(0, |&rows| rows as usize), &texts_of(types)?)?,
            (None, None) => call.args[..count].to_vec(),
            _ => bail!("'Size' and 'VariableTypes' must be given together"),
        };
        let given = (0..columns.len()).map(|at| call.variable_name(at).filter(|_| at < count).unwrap_or_default().to_string());
        named(Table::new(distinct(given), columns)?, &options)
    };

    /// A table from the columns of a matrix or a cell array, or from the fields of a struct.
    ///
    /// >> T = array2table([1 2; 3 4], 'VariableNames', {'x', 'y'}); disp(mat2str(T.x))
    /// [1;3]
    "T = array2table(A, ...)" | "T = cell2table(C, ...)" | "T = struct2table(S, ...)" => |call| {
        let options = call.options(1, &[&NAMING[..], &["AsArray"]].concat())?;
        let (source, stem) = (call.arg(0)?, call.variable_name(0).unwrap_or("Var".into()));
        let table = match call.name {
            "array2table" => {
                crate::numeric::reserve::<[Value; 16]>(source.cols())?;
                let column = |col: usize| value::read(source, &[Subscript::Paren([Value::Colon, col.into()].into_iter().collect())]);
                Table::new(numbered(&stem, source.cols()), (1..=source.cols()).map(column).collect::<Result<_>>()?)?
            }
            "cell2table" => from_cell(source, &stem)?,
            _ => {
                let record = call.convert(0, Value::record)?;
                let is_columns = record.len() == 1 && !options.flag("AsArray", false)?;
                let columns = record.fields().map(|(_, values)| if is_columns { values[0].clone() } else { gathered(values) });
                Table::new(record.names().cloned().collect(), columns.collect())?
            }
        };
        named(table, &options)
    };

    /// A table's content as one matrix, as a cell array, or as a struct array with an element for each row.
    ///
    /// >> disp(mat2str(table2array(table([1; 2], [3; 4]))))
    /// [1 3;2 4]
    "A = table2array(T)" | "C = table2cell(T)" | "S = table2struct(T, ...)" => |call| {
        let table = table(call, 0)?;
        let items = |col| (0..table.rows).map(|row| table.item(row, col)).collect::<Result<Vec<_>>>();
        match call.name {
            "table2array" => table.array(),
            "table2cell" => {
                let columns = (0..table.names.len()).map(items).collect::<Result<Vec<_>>>()?;
                Ok(Array::matrix(table.rows, columns.len(), columns.concat()).into())
            }
            _ if call.options(1, &["ToScalar"])?.flag("ToScalar", false)? => {
                Ok(Struct::from_iter(table.names.iter().cloned().zip(table.columns.iter().cloned())).into())
            }
            _ => {
                let mut record = Struct::of_shape(Shape::matrix(table.rows, 1));
                for (col, name) in table.names.iter().enumerate() {
                    record.set_field(name, items(col)?);
                }
                Ok(record.into())
            }
        }
    };

    /// A text file or a worksheet as a table. Headings become the names; a column of words becomes a cell of texts.
    ///
    /// It takes the options of `readmatrix`, and 'ReadVariableNames', 'ReadRowNames', 'TextType' as 'string',
    /// and 'VariableNamingRule' as 'preserve' to keep headings that are not valid names.
    ///
    /// >> writelines({'size,kind', '1.5,a', '2,b'}, 'd.csv'); T = readtable('d.csv'); disp(mat2str(T.size))
    /// [1.5;2]
    "T = readtable(file, ...)" => |call| readtable(call).map(Value::object);

    /// How `readtable` would read a file, as a struct to change and give to `readtable` after the file's name.
    ///
    /// Its `VariableNames` and `SelectedVariableNames` may be set. It takes the options of `readtable`.
    ///
    /// >> writelines({'x,y', '1,2'}, 'd.csv'); how = detectImportOptions('d.csv');
    /// >> how.SelectedVariableNames = {'y'}; T = readtable('d.csv', how); disp(mat2str(T{:, :}))
    /// 2
    "how = detectImportOptions(file, ...)" => |call| {
        let table = readtable(call)?;
        let (names, given) = (cell_row(&table.names), Array::row(call.rest(1).to_vec()).into());
        Ok(Struct::from_iter([("VariableNames", names), ("SelectedVariableNames", Value::empty()), ("Options", given)]).into())
    };

    /// Writes a table under its headings, as text or into a worksheet.
    ///
    /// It takes the options of `writematrix`, and 'WriteVariableNames' and 'WriteRowNames'.
    ///
    /// >> x = [1; 2]; writetable(table(x), 'd.csv'); type d.csv
    /// x
    /// 1
    /// 2
    "writetable(T)" | "writetable(T, file, ...)" => |call| {
        let options = call.options(2, &[&Block::OPTIONS[..], &["WriteVariableNames", "WriteRowNames"]].concat())?;
        let mut table = table(call, 0)?.clone();
        if options.flag("WriteRowNames", false)? && !table.row_names.is_empty() {
            table.names.insert(0, "Row".into());
            table.columns.insert(0, Value::cell_of_texts(&table.row_names));
        }
        let headings = table.names.iter().zip(&table.columns).flat_map(|(name, column)| match column.cols() {
            cols if cols == 1 || matches!(column, Value::Char(_)) => vec![name.to_string()],
            cols => (1..=cols).map(|col| format!("{name}_{col}")).collect(),
        });
        let has_headings = options.flag("WriteVariableNames", options.text("WriteMode")?.as_deref() != Some("append"))?;
        let block = Block::of(&table.columns, has_headings.then(|| headings.collect()))?;
        write_block(call, &block, &options)
    };
}

fn numbered(stem: &str, count: usize) -> Vec<Text> {
    (1..=count).map(|at| if count == 1 && stem != "Var" { stem.into() } else { format!("{stem}{at}").into() }).collect()
}

/// An empty name becomes `Var3`, and a repeated one gets `_1`.
fn distinct(names: impl Iterator<Item = String>) -> Vec<Text> {
    let (mut taken, mut repeats) = (FxHashSet::default(), rustc_hash::FxHashMap::<String, usize>::default());
    let unique = |(name, at): (String, usize)| {
        let stem = if name.is_empty() { format!("Var{at}") } else { name };
        let mut name = stem.clone();
        while !taken.insert(name.clone()) {
            name = format!("{stem}_{}", repeats.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1));
        }
        Text::from(name)
    };
    names.zip(1..).map(unique).collect()
}

fn named(mut table: Table, options: &Options) -> Result<Value> {
    options.get("VariableNames").map(|names| table.rename(texts_of(names)?)).transpose()?;
    options.get("RowNames").map(|names| table.name_rows(names)).transpose()?;
    Ok(Value::object(table))
}

fn blank_columns(rows: usize, types: &[Text]) -> Result<Vec<Value>> {
    let shape = || Shape::matrix(rows, 1);
    let column = |class: &Text| match &**class {
        "string" => Array::filled(shape(), Text::default()).map(Value::from),
        "logical" => Array::filled(shape(), false).map(Value::from),
        "cell" => Array::filled(shape(), Value::empty()).map(Value::from),
        "cellstr" | "char" => Array::filled(shape(), Value::from("")).map(Value::from),
        "categorical" => super::Categorical::of(&Array::filled(shape(), f64::NAN)?.into()).map(Value::object),
        _ if &**class == "double" || Class::named(class).is_some() => {
            Ok(Value::of_class(Class::named(class), Array::filled(shape(), 0.0)?))
        }
        _ => bail!("a table cannot have a variable of type '{class}'"),
    };
    types.iter().map(column).collect()
}

/// Rows of one class and size are stacked; anything else, and all char, stays a cell.
fn gathered(items: &[Value]) -> Value {
    let is_alike = |item: &Value| {
        item.rows() == 1 && item.shape() == items[0].shape() && item.class_name() == items[0].class_name()
    };
    let stacks = !items.is_empty() && items.iter().all(is_alike) && !matches!(items[0], Value::Char(_));
    stacks.then(|| concat(0, items).ok()).flatten().unwrap_or_else(|| Array::column(items.to_vec()).into())
}

pub(super) fn from_cell(cell: &Value, stem: &str) -> Result<Table> {
    let items = cell.cell().map_err(|_| cell.mismatch("a table or a cell array"))?;
    crate::numeric::reserve::<[Value; 16]>(items.cols())?;
    let column = |col| if items.is_empty() { Value::matrix(0, 1, Vec::new()) } else { gathered(items.col(col)) };
    Table::new(numbered(stem, items.cols()), (0..items.cols()).map(column).collect())
}

/// With a struct from `detectImportOptions`, whose further fields are taken as options.
fn readtable(call: &mut Call) -> Result<Table> {
    let Some(Value::Struct(how)) = call.args.get(1).cloned() else { return read_by_options(call) };
    let others = how.names().filter(|name| !["VariableNames", "SelectedVariableNames", "Options"].contains(&&***name));
    let field = |name: &str| how.get(name).filter(|value| !value.is_empty());
    let mut given = field("Options").map(Value::cell).transpose()?.map(|items| items.to_vec()).unwrap_or_default();
    given.extend(others.filter_map(|name| Some([Value::from(&**name), field(name)?.clone()])).flatten());
    call.args.remove(1);
    call.args.insert_many(1, given);
    let mut table = read_by_options(call)?;
    field("VariableNames").map(|names| table.rename(texts_of(names)?)).transpose()?;
    Ok(table.with_variables(&table.variables(field("SelectedVariableNames").unwrap_or(&Value::Colon))?))
}

fn read_by_options(call: &mut Call) -> Result<Table> {
    let own = ["ReadVariableNames", "ReadRowNames", "VariableNamingRule", "PreserveVariableNames"];
    let options = call.options(1, &[&READ_OPTIONS[..], &own].concat())?;
    let mut sheet = Sheet::read(call, &options)?;
    let (all, cols) = (sheet.rows.clone(), sheet.cols.clone());
    let detected = sheet.grid.first_data_row().clamp(all.start, all.end);
    let mut first = if sheet.is_placed { detected.min(all.start + 1) } else { detected };
    let filled = |row: usize| cols.clone().filter(|&col| sheet.grid.at(row, col) != Entry::Blank).count();
    let is_all_words = |row: usize| cols.clone().all(|col| sheet.grid.at(row, col).is_word());
    // Headings stand right above the data, or above a row of units. Where all is text, the first row is taken.
    let mut heading = (all.start..first).find(|&row| filled(row) + 1 >= cols.len() && filled(row) >= filled(first - 1));
    heading = heading.filter(|&row| filled(row) > 1 || cols.len() == 1).or(heading.and(first.checked_sub(1)));
    let reads_names = options.get("ReadVariableNames").map(Value::is_true).transpose()?;
    if heading.is_none() && first < all.end && reads_names.unwrap_or_else(|| all.len() > 1 && is_all_words(first)) {
        (heading, first) = (Some(first), first + 1);
    }
    let heading = heading.filter(|_| reads_names != Some(false));
    let rows = first..all.end;
    let is_text: Vec<bool> =
        (0..cols.end).map(|col| col >= cols.start && sheet.is_text_column(rows.clone(), col)).collect();
    let has_number = |col| rows.clone().any(|row| sheet.grid.at(row, col).number().is_some());
    if cols.clone().any(|col| is_text[col] && has_number(col)) {
        sheet.keep_as_text(is_text.clone(), &options)?;
    }
    let preserves =
        options.flag("PreserveVariableNames", options.text("VariableNamingRule")?.as_deref() == Some("preserve"))?;
    let headings: Vec<String> =
        cols.clone().map(|col| heading.map(|row| sheet.grid.at(row, col).text()).unwrap_or_default()).collect();
    let names = distinct(
        headings.iter().map(|text| if preserves || text.is_empty() { text.clone() } else { valid_name(text) }),
    );
    if let Some((old, new)) = headings.iter().zip(&names).find(|(old, new)| !old.is_empty() && ***old != ***new) {
        let message = format!(
            "Headings were changed into valid names, such as '{old}' into {new}. 'VariableNamingRule', 'preserve' keeps them."
        );
        call.interp.warn("MATLAB:table:ModifiedAndSavedVarnames", &message);
    }
    let holder = if options.text("TextType")?.as_deref() == Some("string") { Holder::String } else { Holder::Cell };
    let column = |col: usize| match is_text[col] {
        true => {
            holder.hold(Array::from_fn(rows.len(), 1, |row, _| sheet.grid.at(rows.start + row, col).text().into())?)
        }
        false => sheet.numbers(call.interp, rows.clone(), col..col + 1).map(Value::from),
    };
    let mut table = Table::new(names, cols.map(column).collect::<Result<_>>()?)?;
    if options.flag("ReadRowNames", false)? && !table.columns.is_empty() {
        let labels = table.columns[0].strings()?.into();
        table = table.without_variables(&[0]);
        table.name_rows(&labels)?;
    }
    Ok(table)
}
