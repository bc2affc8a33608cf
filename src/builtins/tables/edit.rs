//! The size of a table, and adding, removing and renaming its variables.

use super::table::texts_of;
use super::{Table, table};
use crate::value::{Text, Value};
use crate::{bail, builtins};

builtins! {
    /// Whether a value is a table, or a categorical array.
    ///
    /// >> disp(mat2str(istable(1)))
    /// false
    "tf = istable(A)" | "tf = iscategorical(A)" => |call| Ok((call.arg(0)?.class_name() == &call.name[2..]).into());

    /// A table without some variables, given by name or by number.
    ///
    /// >> fprintf('%d\n', width(removevars(table(1, 2, 3), 'Var2')))
    /// 2
    "T = removevars(T, variables)" => |call| {
        let table = table(call, 0)?;
        Ok(Value::object(table.without_variables(&table.variables(call.arg(1)?)?)))
    };

    /// A table with new names for some variables.
    ///
    /// >> T = renamevars(table(7), 'Var1', 'x'); fprintf('%d\n', T.x)
    /// 7
    "T = renamevars(T, variables, names)" => |call| {
        let (mut table, new) = (table(call, 0)?.clone(), call.texts(2)?);
        let (positions, mut names) = (table.variables(call.arg(1)?)?, table.names.clone());
        if positions.len() != new.len() {
            bail!("`renamevars` got {} variables but {} names", positions.len(), new.len());
        }
        positions.into_iter().zip(new.iter()).for_each(|(at, name)| names[at] = name.clone());
        table.rename(names).map(|()| Value::object(table))
    };

    /// A table with more variables, or with some moved: at the end, or 'Before' or 'After' another.
    ///
    /// 'NewVariableNames' names those that are added.
    ///
    /// >> y = 2; T = addvars(table(1), y, 'Before', 1); disp(mat2str(T{1, :}))
    /// [2 1]
    "T = addvars(T, column, ...)" | "T = movevars(T, variables, ...)" => |call| {
        let known = ["Before", "After", "NewVariableNames"];
        let end = call.first_option(2, &known);
        let (old, options) = (table(call, 0)?, call.options(end, &known)?);
        let (mut names, mut columns) = (old.names.clone(), old.columns.clone());
        let moved: Vec<usize> = if call.name == "movevars" {
            old.variables(call.arg(1)?)?
        } else {
            let default = |at| call.variable_name(at).unwrap_or_else(|| Text::from(format!("Var{}", old.names.len() + at)));
            names.extend(options.get("NewVariableNames").map_or_else(|| Ok((1..end).map(default).collect()), texts_of)?);
            columns.extend_from_slice(&call.args[1..end]);
            (old.names.len()..columns.len()).collect()
        };
        let place = |name| options.get(name).map(|variable| old.variables(variable)).transpose().map(|at| at?.first().copied());
        let split = place("Before")?.or(place("After")?.map(|at| at + 1)).unwrap_or(old.names.len());
        let kept = |range: std::ops::Range<usize>| range.filter(|at| !moved.contains(at));
        let order: Vec<usize> = kept(0..split).chain(moved.iter().copied()).chain(kept(split..old.names.len())).collect();
        Ok(Value::object(Table { row_names: old.row_names.clone(), ..Table::new(names, columns)? }.with_variables(&order)))
    };

    /// A table of what a function gives for each variable, or for the 'InputVariables'.
    /// With 'OutputFormat' as 'uniform' it gives a row, and as 'cell' a cell array.
    ///
    /// >> disp(varfun(@mean, table([1; 3], [2; 6]), 'OutputFormat', 'uniform'))
    /// 2 4
    "B = varfun(f, T, ...)" => |call| {
        let (options, function) = (call.options(2, &["InputVariables", "OutputFormat"])?, call.take(0)?);
        let whole = table(call, 1)?;
        let chosen = whole.with_variables(&whole.variables(options.get("InputVariables").unwrap_or(&Value::Colon))?);
        let apply = |column: Value| call.interp.call(&function, [column].into_iter().collect(), 1);
        let results = chosen.columns.into_iter().map(apply).collect::<crate::diag::Result<Vec<_>>>()?;
        let prefix = match &function {
            Value::Function(handle) if crate::syntax::is_name(&handle.text) => &handle.text,
            _ => "Fun",
        };
        match options.choice("OutputFormat", &["table", "uniform", "cell"])? {
            "uniform" => crate::value::concat(1, &results),
            "cell" => Ok(crate::value::Array::row(results).into()),
            _ => super::Table::new(chosen.names.iter().map(|name| format!("{prefix}_{name}").into()).collect(), results).map(Value::object),
        }
    };
}
