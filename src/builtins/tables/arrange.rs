//! Joining tables, and sorting their rows.

use super::convert::from_cell;
use super::table::{cell_row, positions_value, texts_of};
use super::{Categorical, Table};
use crate::bail;
use crate::diag::Result;
use crate::value::{Value, concat};

fn as_table(part: &Value) -> Result<Table> {
    part.as_object::<Table>().map_or_else(|| from_cell(part, "Var"), |table| Ok(table.clone()))
}

impl Table {
    pub(super) fn stacked(parts: &[Value]) -> Result<Self> {
        let first = parts.iter().filter_map(Value::as_object::<Self>).find(|table| !table.names.is_empty());
        let Some(first) = first else { return Ok(Self::default()) };
        let mut tables = Vec::new();
        for part in parts.iter().filter(|part| part.cols() > 0) {
            let table = as_table(part)?;
            if table.names.len() != first.names.len() {
                bail!("cannot stack a table of {} variables on one of {}", table.names.len(), first.names.len());
            }
            let is_named = part.as_object::<Self>().is_some();
            tables.push(if is_named {
                table.with_variables(&table.variables(&cell_row(&first.names))?)
            } else {
                table
            });
        }
        let column = |at: usize| concat(0, &tables.iter().map(|table| table.columns[at].clone()).collect::<Vec<_>>());
        let mut stacked = Self::new(first.names.clone(), (0..first.names.len()).map(column).collect::<Result<_>>()?)?;
        stacked.row_names = tables.iter().flat_map(|table| table.row_names.clone()).collect();
        stacked.even_out().map(|()| stacked)
    }

    pub(super) fn side_by_side(parts: &[Value]) -> Result<Self> {
        let (mut names, mut columns, mut row_names) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts.iter().filter(|part| part.cols() > 0) {
            let mut table = as_table(part)?;
            if part.as_object::<Self>().is_none() {
                table.names = (1..=table.names.len()).map(|at| format!("Var{}", names.len() + at).into()).collect();
            }
            names.extend(table.names);
            columns.extend(table.columns);
            row_names = if row_names.is_empty() { table.row_names } else { row_names };
        }
        Ok(Self { row_names, ..Self::new(names, columns)? })
    }

    /// `sortrows(T, variables, direction)`. NaN goes last when rising.
    pub(super) fn sorted(&self, arguments: &[Value], outputs: usize) -> Result<Vec<Value>> {
        let signs = arguments.get(1).filter(|keys| keys.is_numeric()).map(Value::real).transpose()?;
        let keys = signs.as_ref().map(|signs| Value::from(signs.map(|key| key.abs()))).or(arguments.get(1).cloned());
        let keys = self.variables(&keys.unwrap_or(Value::Colon))?;
        let directions = arguments.get(2).map(texts_of).transpose()?.unwrap_or_default();
        if let Some(word) =
            directions.iter().find(|word| !"ascend".starts_with(&***word) && !"descend".starts_with(&***word))
        {
            bail!("a direction is 'ascend' or 'descend', not '{word}'");
        }
        if arguments.len() > 3 {
            bail!("`sortrows` of a table takes the variables and their directions, and no further option");
        }
        let mut order: Vec<usize> = (0..self.rows).collect();
        for (turn, &key) in keys.iter().enumerate().rev() {
            let falls = signs.as_ref().is_some_and(|signs| signs[turn] < 0.0)
                || directions.get(turn).or(directions.first()).is_some_and(|word| word.starts_with('d'));
            let column = &self.columns[key];
            let ranks = column.real().map_or_else(
                |_| Categorical::of(column).map(|levels| levels.codes),
                |numbers| Ok((*numbers).clone()),
            )?;
            let rank = |row: usize| {
                ranks.get(row).map_or(f64::INFINITY, |&rank| if rank.is_nan() { f64::NAN } else { rank + 0.0 })
            };
            order.sort_by(|&a, &b| if falls { rank(b).total_cmp(&rank(a)) } else { rank(a).total_cmp(&rank(b)) });
        }
        Ok([Value::object(self.with_rows(&order)?), positions_value(&order)][..outputs.clamp(1, 2)].to_vec())
    }
}
