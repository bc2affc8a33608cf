//! Processing settings as the structs that `mapminmax` and its relatives return.

use super::convert::{counts_value, indices_value, matrix_value, param_value, to_count, to_counts, to_matrix};
use crate::bail;
use crate::diag::Result;
use crate::nn::{Named, Params, ProcessFn, Settings};
use crate::numeric::filled;
use crate::value::{Struct, Value};

pub fn settings_value(function: ProcessFn, params: &Params, settings: &Settings) -> Value {
    let (rows, processed_rows) = (settings.rows(), settings.processed_rows());
    let column = |of: &dyn Fn(usize) -> f64| Value::column((0..rows).map(of).collect());
    let which = |marks: &[Option<f64>], marked: bool| {
        indices_value(&(0..rows).filter(|&row| marks[row].is_some() == marked).collect::<Vec<_>>())
    };
    let map = |row| settings.affine(row);
    let maps = || {
        let unchanged = (0..rows).all(|row| map(row).gain == 1.0 && map(row).from == map(row).to);
        let offset = move |row, level: f64| map(row).from + (level - map(row).to) / map(row).gain;
        (column(&|row| map(row).gain), offset, Value::Bool(unchanged))
    };
    let mut fields = vec![("name", function.name().into()), ("xrows", rows.into())];
    match settings {
        Settings::MinMax { from, to } => {
            let (gain, offset, unchanged) = maps();
            fields.extend([("xmax", column(&|row| from[row][1])), ("xmin", column(&|row| from[row][0]))]);
            fields.extend([("xrange", column(&|row| from[row][1] - from[row][0])), ("yrows", rows.into())]);
            fields.extend([("ymax", to[1].into()), ("ymin", to[0].into()), ("yrange", (to[1] - to[0]).into())]);
            fields.extend([("gain", gain), ("xoffset", column(&|row| offset(row, to[0]))), ("no_change", unchanged)]);
        }
        Settings::Standard { from, to } => {
            let (gain, offset, unchanged) = maps();
            fields.extend([
                ("yrows", rows.into()),
                ("xmean", column(&|row| from[row][0])),
                ("xstd", column(&|row| from[row][1])),
            ]);
            fields.extend([("ymean", to[0].into()), ("ystd", to[1].into())]);
            fields.extend([("gain", gain), ("xoffset", column(&|row| offset(row, to[0]))), ("no_change", unchanged)]);
        }
        Settings::Remove { dropped } => {
            let names = if function == ProcessFn::RemoveRows { ["keep_ind", "remove_ind"] } else { ["keep", "remove"] };
            fields.extend([
                ("yrows", processed_rows.into()),
                (names[0], which(dropped, false)),
                (names[1], which(dropped, true)),
            ]);
            fields.push(("constants", Value::column(dropped.iter().flatten().copied().collect())));
        }
        Settings::Components { transform } => {
            fields.extend([("yrows", processed_rows.into()), ("transform", matrix_value(transform.clone()))]);
            fields.push(("inverseTransform", matrix_value(transform.transpose())));
        }
        Settings::Unknowns { means } => {
            fields.extend([
                ("yrows", processed_rows.into()),
                ("unknown", which(means, true)),
                ("known", which(means, false)),
            ]);
            fields.push(("shift", counts_value((0..rows).map(|row| means[..row].iter().flatten().count()))));
            fields.push(("xmeans", column(&|row| means[row].unwrap_or(f64::NAN))));
        }
    }
    let mut record: Struct = fields.into_iter().collect();
    for (name, param) in params.iter() {
        if record.get(name).is_none() {
            record.set(name, param_value(param));
        }
    }
    record.into()
}

pub fn to_settings(function: ProcessFn, value: &Value) -> Result<Settings> {
    let record =
        value.record().map_err(|_| value.mismatch(&format!("the settings that {} returned", function.name())))?;
    let field = |name: &str| record.get(name).ok_or_else(|| record.no_such_field(name));
    let pairs = |first: &str, second: &str| -> Result<Vec<[f64; 2]>> {
        let (a, b) = (field(first)?.real()?, field(second)?.real()?);
        if a.len() != b.len() {
            bail!("the settings have {} values in {first} but {} in {second}", a.len(), b.len());
        }
        Ok(a.iter().zip(b.iter()).map(|(&a, &b)| [a, b]).collect())
    };
    let pair =
        |first: &str, second: &str| -> Result<[f64; 2]> { Ok([field(first)?.scalar()?, field(second)?.scalar()?]) };
    // `value(order, row)` is the number that belongs to a listed row.
    let marks = |listed: &str, value: &dyn Fn(usize, usize) -> Option<f64>| -> Result<Vec<Option<f64>>> {
        let mut marks = filled(to_count(field("xrows")?, 0)?, None)?;
        for (order, row) in to_counts(field(listed)?, 1)?.into_iter().enumerate() {
            let Some(mark) = marks.get_mut(row - 1) else { bail!("the settings name row {row}, which is past xrows") };
            *mark = Some(value(order, row - 1).unwrap_or(f64::NAN));
        }
        Ok(marks)
    };
    Ok(match function {
        ProcessFn::MinMax => Settings::MinMax { from: pairs("xmin", "xmax")?, to: pair("ymin", "ymax")? },
        ProcessFn::Standard => Settings::Standard { from: pairs("xmean", "xstd")?, to: pair("ymean", "ystd")? },
        ProcessFn::RemoveConstant => {
            let constants = field("constants").or_else(|_| field("value"))?.real()?;
            Settings::Remove { dropped: marks("remove", &|order, _| constants.get(order).copied())? }
        }
        ProcessFn::RemoveRows => Settings::Remove { dropped: marks("remove_ind", &|_, _| None)? },
        ProcessFn::Components => Settings::Components { transform: to_matrix(field("transform")?)? },
        ProcessFn::FixUnknowns => {
            let means = field("xmeans")?.real()?;
            Settings::Unknowns { means: marks("unknown", &|_, row| means.get(row).copied())? }
        }
    })
}
