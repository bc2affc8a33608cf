//! `datetime` and `duration`: arrays of day numbers that show as dates or as spans of time.

use super::Holder;
use super::dates::{self, Codes, DAY_SECONDS};
use crate::diag::Result;
use crate::interp::Call;
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Array, Object, Shape, Struct, Subscript, Text, Value, ops};
use crate::{bail, builtins};

const DATETIME_CODES: Codes = &[
    ("yyyy", "%Y"),
    ("uuuu", "%Y"),
    ("yy", "%y"),
    ("y", "%Y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("eeee", "%A"),
    ("eee", "%a"),
    ("dd", "%d"),
    ("d", "%-d"),
    ("HH", "%H"),
    ("H", "%-H"),
    ("hh", "%I"),
    ("h", "%-I"),
    ("mm", "%M"),
    ("ss", "%S"),
    ("SSS", "%3f"),
    ("a", "%p"),
    ("'", ""),
];
const PARTS: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];
/// Each unit of a duration, its length in days, and how it is shown.
const UNITS: [(&str, f64, &str); 4] = [
    ("seconds", 1.0 / DAY_SECONDS, "sec"),
    ("minutes", 1.0 / 1440.0, "min"),
    ("hours", 1.0 / 24.0, "hr"),
    ("days", 1.0, "days"),
];

builtins! {
    /// Points in time: now, 'today', from text or from their parts. Subtracting two gives a duration.
    ///
    /// Options: 'Format' and 'InputFormat', written with yyyy, MM, dd, HH, mm and ss, and 'ConvertFrom'.
    ///
    /// >> disp(char(datetime(2024, 3, 1) + days(1)))
    /// 02-Mar-2024
    "t = datetime" | "t = datetime(text, ...)" | "t = datetime(Y, M, D, ...)" => datetime;

    /// A part of a date.
    ///
    /// >> fprintf('%d\n', month(datetime('2024-03-01')))
    /// 3
    "n = year(t)" | "n = month(t)" | "n = day(t)" | "n = hour(t)" | "n = minute(t)" | "n = second(t)" => |call| {
        let which = PARTS.iter().position(|&part| part == call.name).unwrap_or(0);
        Ok(dates::day_numbers(call.arg(0)?, None, false)?.map(|&day| dates::part(day, which)).into())
    };

    /// A duration of so many units, or the number of units in a duration.
    ///
    /// >> fprintf('%g\n', minutes(hours(2)))
    /// 120
    "d = seconds(n)" | "d = minutes(n)" | "d = hours(n)" | "d = days(n)" => |call| {
        let (_, length, _) = UNITS.into_iter().find(|unit| unit.0 == call.name).unwrap_or(UNITS[0]);
        Ok(match call.arg(0)?.as_object::<Moments>().filter(|moments| moments.is_span) {
            Some(span) => span.days.map(|&days| in_units(days, length)).into(),
            None => Value::object(Moments { days: call.real(0)?.map(|n| n * length), is_span: true, format: call.name.into() }),
        })
    };
}

/// A day number is exact only to some microseconds, so what is finer is noise.
fn in_units(days: f64, length: f64) -> f64 {
    (days * DAY_SECONDS * 1e4).round() / (length * DAY_SECONDS * 1e4).round()
}

fn datetime(call: &mut Call) -> Result<Value> {
    let data = call.args.iter().take_while(|value| value.is_numeric()).count().max(1).min(call.len());
    let options = call.options(data, &["Format", "InputFormat", "ConvertFrom"])?;
    let now = dates::day_number(jiff::ZonedDateTime::now().datetime());
    let days = match (call.text_at(0).as_deref(), options.text("ConvertFrom")?.as_deref()) {
        _ if data == 0 => Array::scalar(now),
        (Some("now"), _) => Array::scalar(now),
        (Some("today"), _) => Array::scalar(now.floor()),
        (_, Some("datenum")) => call.take_real(0)?,
        (_, Some("excel")) => call.real(0)?.map(|day| day + 693_960.0),
        (_, Some("posixtime")) => call.real(0)?.map(|seconds| seconds / DAY_SECONDS + 719_529.0),
        (_, Some(other)) => bail!("`datetime` converts from 'datenum', 'excel' or 'posixtime', not from '{other}'"),
        _ if data > 1 => dates::from_arrays(&call.args[..data])?,
        _ => match options.text("InputFormat")?.map(|format| dates::translated(&format, DATETIME_CODES)) {
            Some(pattern) => call.texts(0)?.try_map(|text| dates::parsed(text, Some(&pattern)))?,
            None => dates::day_numbers(call.arg(0)?, None, true)?,
        },
    };
    Ok(Value::object(Moments { days, is_span: false, format: options.text("Format")?.unwrap_or_default() }))
}

#[derive(Clone, Debug)]
pub struct Moments {
    pub(super) days: Array<f64>,
    is_span: bool,
    /// Empty for the default. For a duration, the name of its unit.
    format: String,
}

impl Moments {
    /// The inverse of `to_struct`.
    pub fn revive(class: &str, record: &Struct) -> Option<Value> {
        let (days, format) = (record.get("days")?.clone().into_real().ok()?, record.get("Format")?.text()?);
        Some(Value::object(Self { days, is_span: class == "duration", format }))
    }

    fn with(&self, days: Value) -> Result<Value> {
        Ok(Value::object(Self { days: days.into_real()?, is_span: self.is_span, format: self.format.clone() }))
    }

    fn texts(&self) -> Result<Array<Text>> {
        let pattern = match self.format.as_str() {
            "" if self.days.iter().all(|day| day.is_nan() || day.fract() == 0.0) => "%d-%b-%Y".into(),
            "" => "%d-%b-%Y %H:%M:%S".into(),
            format => dates::translated(format, DATETIME_CODES),
        };
        self.days.try_map(|&days| {
            let seconds = in_units(days.abs(), 1.0 / DAY_SECONDS) as u64;
            let sign = if days < 0.0 { "-" } else { "" };
            Ok(Text::from(match UNITS.iter().find(|unit| unit.0 == self.format) {
                _ if !days.is_finite() => "NaT".into(),
                _ if !self.is_span => dates::written(days, &pattern)?,
                Some((_, length, label)) => format!("{} {label}", crate::display::general(in_units(days, *length), 5)),
                None => format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
            }))
        })
    }

    fn operate(&self, op: BinaryOp, arguments: &[Value]) -> Result<Value> {
        let [left, right] = arguments else { bail!("`{}` takes two arguments", ops::function_name(op)) };
        let result = ops::apply(op, plain(left)?, plain(right)?)?;
        let sides = [left, right].map(Value::as_object::<Self>);
        match (op, sides) {
            _ if result.is_logical() => Ok(result),
            (BinaryOp::Subtract, [Some(a), Some(b)]) if !a.is_span && !b.is_span => {
                Ok(Value::object(Self { days: result.into_real()?, is_span: true, format: String::new() }))
            }
            (BinaryOp::MatrixDivide | BinaryOp::Divide, [Some(_), Some(_)]) => Ok(result),
            _ => sides.into_iter().flatten().find(|side| !side.is_span).unwrap_or(self).with(result),
        }
    }
}

fn plain(value: &Value) -> Result<Value> {
    dates::day_numbers(value, None, false).map(Value::from)
}

impl Object for Moments {
    fn class_name(&self) -> &str {
        if self.is_span { "duration" } else { "datetime" }
    }

    fn shape(&self) -> Shape {
        self.days.shape().clone()
    }

    fn get(&self, path: &[Subscript]) -> Result<(Value, usize)> {
        let reached = match &path[0] {
            Subscript::Field(name) if &**name == "Format" => self.format.as_str().into(),
            Subscript::Field(name) => match PARTS.iter().position(|part| part.eq_ignore_ascii_case(name)) {
                Some(which) => self.days.map(|&day| dates::part(day, which)).into(),
                None => bail!("a {} has no property `{name}`", self.class_name()),
            },
            _ => self.with(value::read(&self.days.clone().into(), &path[..1])?)?,
        };
        Ok((reached, 1))
    }

    fn set(&mut self, path: &[Subscript], value: Value) -> Result<()> {
        match path {
            [Subscript::Field(name)] if &**name == "Format" => {
                self.format = value.text().ok_or_else(|| value.mismatch("text"))?
            }
            [Subscript::Paren(_)] => {
                let mut days = self.days.clone().into();
                if value.is_null() {
                    value::delete(&mut days, path)?
                } else {
                    value::store(&mut days, path, plain(&value)?)?
                }
                self.days = days.into_real()?;
            }
            _ => bail!("only the elements and the Format of a {} can be set", self.class_name()),
        }
        Ok(())
    }

    fn method(&self, name: &str, arguments: &[Value], _: usize) -> Option<Result<Vec<Value>>> {
        use BinaryOp::*;
        let known = [
            Add,
            Subtract,
            Equal,
            NotEqual,
            Less,
            LessEqual,
            Greater,
            GreaterEqual,
            MatrixMultiply,
            Multiply,
            MatrixDivide,
            Divide,
        ];
        let joined = |axis| self.with(value::concat(axis, &arguments.iter().map(plain).collect::<Result<Vec<_>>>()?)?);
        let result = match name {
            "char" => self.texts().and_then(|texts| Holder::Char.hold(texts)),
            "cellstr" => self.texts().and_then(|texts| Holder::Cell.hold(texts)),
            "string" => self.texts().map(Value::from),
            "transpose" => self.days.transposed().and_then(|days| self.with(days.into())),
            "vertcat" => joined(0),
            "horzcat" => joined(1),
            _ => self.operate(known.into_iter().find(|&op| ops::function_name(op) == name)?, arguments),
        };
        Some(result.map(|value| vec![value]))
    }

    fn duplicate(&self) -> Box<dyn Object> {
        Box::new(self.clone())
    }

    fn display(&self) -> String {
        let texts = self.texts().unwrap_or_else(|error| Array::scalar(error.message.as_str().into()));
        let line =
            |row| (0..texts.cols()).flat_map(|col| ["   ", texts.at(row, col)]).chain(["\n"]).collect::<String>();
        (0..if texts.is_empty() { 0 } else { texts.rows() }).map(line).collect()
    }

    fn to_struct(&self) -> Struct {
        Struct::from_iter([("days", self.days.clone().into()), ("Format", Value::from(self.format.as_str()))])
    }
}
