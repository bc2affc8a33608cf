//! Sums, means and their like of a table, variable by variable.

use super::Table;
use crate::diag::Result;
use crate::error;
use crate::interp::Call;
use crate::value::Value;

/// If the first argument is a table: a table of what the called function gives for each of its variables.
pub fn each_variable(call: &mut Call) -> Option<Result<Value>> {
    let table = call.args[0].as_object::<Table>()?.clone();
    Some(reduced(call, table))
}

fn reduced(call: &mut Call, table: Table) -> Result<Value> {
    let name = call.name;
    let is_across = |option: &Value| {
        option.text().map_or_else(|| option.scalar().is_ok_and(|dim| dim == 2.0), |word| word == "all")
    };
    if call.rest(1).iter().any(is_across) {
        return Err(error!("`{name}` of a table works down each variable")
            .with_hint("to work across them, take the numbers out first: T{:, :}"));
    }
    let mut results = Vec::new();
    for (variable, column) in table.names.iter().zip(table.columns) {
        if !(column.is_numeric() || column.is_logical()) || column.cols() != 1 {
            return Err(error!(
                "`{name}` of a table needs columns of numbers, but `{variable}` is {}",
                column.describe()
            )
            .with_hint("choose the numeric variables, as in T(:, 1:4)"));
        }
        call.args[0] = column;
        results.push(call.interp.call_builtin(name, call.args.clone(), 1)?);
    }
    Table::new(table.names, results).map(Value::object)
}
