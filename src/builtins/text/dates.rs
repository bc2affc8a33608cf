//! Dates as day numbers, as vectors of six numbers and as text.

use super::strings;
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{Array, Value, ops};
use crate::{bail, builtins, error};
use jiff::civil::{Date, DateTime, Time, date};
use jiff::fmt::strtime;
use jiff::{SignedDuration, ZonedDateTime};

/// The day number of 1 January 1970; day 1 is 1 January of the year 0.
const EPOCH_DAY: f64 = 719_529.0;
const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);
pub(super) const DAY_SECONDS: f64 = 86_400.0;

/// The formats that `datestr` knows by number.
const NUMBERED: [&str; 32] = [
    "dd-mmm-yyyy HH:MM:SS",
    "dd-mmm-yyyy",
    "mm/dd/yy",
    "mmm",
    "m",
    "mm",
    "mm/dd",
    "dd",
    "ddd",
    "d",
    "yyyy",
    "yy",
    "mmmyy",
    "HH:MM:SS",
    "HH:MM:SS PM",
    "HH:MM",
    "HH:MM PM",
    "QQ-yy",
    "QQ",
    "dd/mm",
    "dd/mm/yy",
    "mmm.dd,yyyy HH:MM:SS",
    "mmm.dd,yyyy",
    "mm/dd/yyyy",
    "dd/mm/yyyy",
    "yy/mm/dd",
    "yyyy/mm/dd",
    "QQ-yyyy",
    "mmmyyyy",
    "yyyy-mm-dd",
    "yyyymmddTHHMMSS",
    "yyyy-mm-dd HH:MM:SS",
];

builtins! {
    /// The time now: as `[year month day hour minute seconds]`, as a day number, or today's date as text.
    ///
    /// >> fprintf('%d\n', numel(clock))
    /// 6
    "c = clock" | "t = now" | "text = date" => |call| {
        let now = ZonedDateTime::now().datetime();
        Ok(match call.name {
            "clock" => Value::row(parts(now).to_vec()),
            "now" => day_number(now).into(),
            _ => now.strftime("%d-%b-%Y").to_string().into(),
        })
    };

    /// The seconds from one `clock` vector to a later one.
    ///
    /// >> fprintf('%g\n', etime([2024 1 1 0 1 30], [2024 1 1 0 0 0]))
    /// 90
    "seconds = etime(later, earlier)" => |call| {
        // Days and seconds are kept apart, since a day number holds no better than ten microseconds.
        let split = |index| match call.matrix(index)? {
            clocks if clocks.cols() == 6 => Ok((
                Array::from_fn(clocks.rows(), 1, |row, _| from_parts(&[0, 1, 2].map(|col| *clocks.at(row, col))))?,
                Array::from_fn(clocks.rows(), 1, |row, _| (3..6).fold(0.0, |sum, col| sum * 60.0 + clocks.at(row, col)))?,
            )),
            _ => Err(call.expected(index, "a vector of six numbers, as `clock` gives")),
        };
        let (later, earlier) = (split(0)?, split(1)?);
        let days = ops::broadcast(&later.0, &earlier.0, |a, b| (a - b) * DAY_SECONDS)?;
        ops::broadcast(&days, &ops::broadcast(&later.1, &earlier.1, |a, b| a - b)?, |a, b| a + b).map(Value::from)
    };

    /// Day numbers, counted from the year 0, from text, from date vectors or from their parts.
    ///
    /// >> fprintf('%d\n', datenum(2024, 3, 1) - datenum('2024-02-01'))
    /// 29
    "t = datenum(text)" | "t = datenum(text, format)" | "t = datenum(Y, M, D, h, m, s)" => |call| {
        if call.len() > 2 { from_arrays(call.rest(0)) } else { day_numbers(call.arg(0)?, text_format(call)?, true) }.map(Value::from)
    };

    /// The year, month, day, hour, minute and second of each date.
    ///
    /// >> disp(mat2str(datevec('2024-03-01 12:30:00')))
    /// [2024 3 1 12 30 0]
    "V = datevec(t)" | "[Y, M, D, h, m, s] = datevec(text, format)" => |call| {
        let days = day_numbers(call.arg(0)?, text_format(call)?, false)?;
        if call.outputs > 1 {
            return Ok(Value::list((0..6).map(|which| days.map(|&day| part(day, which)).into()).collect()));
        }
        Array::from_fn(days.len(), 6, |row, col| part(days[row], col)).map(Value::from)
    };

    /// Dates as text, by a format of yyyy, mm, mmm, dd, ddd, HH, MM, SS, FFF and PM, or by a format's number.
    ///
    /// >> disp(datestr(datenum(2024, 3, 1), 'yyyy-mm-dd'))
    /// 2024-03-01
    "text = datestr(t)" | "text = datestr(t, format)" => datestr;

    /// The day of the week, from 1 for Sunday, and its short name.
    ///
    /// >> fprintf('%d\n', weekday('2024-03-01'))
    /// 6
    "[n, name] = weekday(t)" | "[n, name] = weekday(t, 'long')" => |call| {
        let days = day_numbers(call.arg(0)?, None, false)?;
        let is_long = call.len() > 1 && call.choice(1, &["short", "long"])? == "long";
        let names = days.try_map(|&day| written(day, if is_long { "%A" } else { "%a" }))?;
        Ok(Value::list(vec![days.map(|day| (day.floor() + 5.0).rem_euclid(7.0) + 1.0).into(), Value::char_rows(&names)?]))
    };

    /// The last day of a month.
    ///
    /// >> fprintf('%d\n', eomday(2024, 2))
    /// 29
    "day = eomday(year, month)" => |call| {
        let length = |&year: &f64, &month: &f64| from_parts(&[year, month + 1.0, 1.0]) - from_parts(&[year, month, 1.0]);
        ops::broadcast(&*call.real(0)?, &*call.real(1)?, length).map(Value::from)
    };

    /// A day number moved by some 'year', 'month', 'day', 'hour', 'minute' or 'second'.
    ///
    /// >> disp(datestr(addtodate(datenum(2024, 1, 31), 1, 'month')))
    /// 29-Feb-2024
    "t = addtodate(t, amount, unit)" => |call| {
        let unit = call.choice(2, &["year", "month", "day", "hour", "minute", "second", "millisecond"])?;
        let by_months = |day: f64, months: f64| {
            let count = 12.0 * part(day, 0) + part(day, 1) - 1.0 + months;
            let on = |later: f64, date: f64| from_parts(&[0.0, count + later + 1.0, date]);
            on(0.0, part(day, 2)).min(on(1.0, 0.0)) + day.fract()
        };
        ops::broadcast(&*call.real(0)?, &*call.real(1)?, |&day, &amount| match unit {
            "year" => by_months(day, 12.0 * amount),
            "month" => by_months(day, amount),
            "day" => day + amount,
            "hour" => day + amount / 24.0,
            "minute" => day + amount / 1440.0,
            "second" => day + amount / DAY_SECONDS,
            _ => day + amount / (1e3 * DAY_SECONDS),
        }).map(Value::from)
    };
}

/// The second argument, which says how to read the first.
fn text_format(call: &Call) -> Result<Option<String>> {
    if call.given(1).is_some() && call.args[0].is_numeric() {
        bail!("`{}` takes a format only for dates that are text", call.name);
    }
    call.optional(1, Call::text)
}

pub(super) fn day_number(moment: DateTime) -> f64 {
    EPOCH_DAY + moment.duration_since(EPOCH).as_secs_f64() / DAY_SECONDS
}

/// To the nearest millisecond.
fn moment(day: f64) -> Option<DateTime> {
    let millis = ((day - EPOCH_DAY) * DAY_SECONDS * 1e3).round();
    EPOCH.checked_add(SignedDuration::from_millis(millis as i64)).ok().filter(|_| day.is_finite())
}

fn parts(at: DateTime) -> [f64; 6] {
    let seconds = f64::from(at.second()) + f64::from(at.subsec_nanosecond()) / 1e9;
    [at.year().into(), at.month().into(), at.day().into(), at.hour().into(), at.minute().into(), seconds]
}

/// The year, month, day, hour, minute or second.
pub(super) fn part(day: f64, which: usize) -> f64 {
    moment(day).map_or(f64::NAN, |moment| parts(moment)[which])
}

/// From three or six parts, any of which may run past its usual range.
fn from_parts(parts: &[f64]) -> f64 {
    let months = parts[0] * 12.0 + parts[1].max(1.0) - 1.0;
    let first = Date::new((months / 12.0).floor() as i16, months.rem_euclid(12.0) as i8 + 1, 1)
        .ok()
        .filter(|_| months.is_finite());
    let seconds = parts[3..].iter().fold(0.0, |sum, part| sum * 60.0 + part);
    first.map_or(f64::NAN, |first| day_number(first.into()) + parts[2] - 1.0 + seconds / DAY_SECONDS)
}

pub(super) fn from_arrays(values: &[Value]) -> Result<Array<f64>> {
    let arrays = values.iter().map(Value::real).collect::<Result<Vec<_>>>()?;
    let shape =
        arrays.iter().find(|array| array.len() != 1).map_or(crate::value::Shape::SCALAR, |array| array.shape().clone());
    if !matches!(arrays.len(), 3 | 6) || arrays.iter().any(|array| array.len() != 1 && array.len() != shape.count()) {
        bail!("a date needs three or six parts, each one number or all of one size");
    }
    let day = |at: usize| from_parts(&arrays.iter().map(|array| array[at % array.len()]).collect::<Vec<_>>());
    Array::collect(shape.clone(), (0..shape.count()).map(day))
}

/// Day numbers from text, from a datetime, or from numbers, where rows of three or six may be date vectors.
pub(super) fn day_numbers(value: &Value, format: Option<String>, takes_vectors: bool) -> Result<Array<f64>> {
    if let Some(moments) = value.as_object::<super::Moments>() {
        return Ok(moments.days.clone());
    }
    if value.texts().is_some() {
        let pattern = format.map(|format| translated(&format, DATESTR_CODES));
        return strings(value)?.try_map(|text| parsed(text, pattern.as_deref()));
    }
    let numbers = value.real()?;
    if takes_vectors && matches!(numbers.cols(), 3 | 6) && numbers.col(0).iter().all(|&year| year <= 9999.0) {
        let row = |row, _| from_parts(&(0..numbers.cols()).map(|col| *numbers.at(row, col)).collect::<Vec<_>>());
        return Array::from_fn(numbers.rows(), 1, row);
    }
    Ok((*numbers).clone())
}

/// Each code of a date format, longest first, with its equal in `strftime`.
pub(super) type Codes = &'static [(&'static str, &'static str)];

const DATESTR_CODES: Codes = &[
    ("yyyy", "%Y"),
    ("YYYY", "%Y"),
    ("yy", "%y"),
    ("YY", "%y"),
    ("mmmm", "%B"),
    ("mmm", "%b"),
    ("mm", "%m"),
    ("dddd", "%A"),
    ("ddd", "%a"),
    ("dd", "%d"),
    ("DD", "%d"),
    ("HH", "%H"),
    ("hh", "%H"),
    ("MM", "%M"),
    ("SS", "%S"),
    ("ss", "%S"),
    ("FFF", "%3f"),
    ("AM", "%p"),
    ("PM", "%p"),
    ("QQ", "Q%q"),
];

pub(super) fn translated(format: &str, codes: Codes) -> String {
    let (mut pattern, mut rest) = (String::new(), format);
    while let Some(c) = rest.chars().next() {
        let literal = &rest[..c.len_utf8()];
        let (code, equal) =
            codes.iter().find(|(code, _)| rest.starts_with(code)).copied().unwrap_or((literal, literal));
        pattern += if code == "%" { "%%" } else { equal };
        rest = &rest[code.len()..];
    }
    if pattern.contains("%p") { pattern.replace("%H", "%l") } else { pattern }
}

/// By a `strftime` pattern, or by any of the usual ones.
pub(super) fn parsed(text: &str, pattern: Option<&str>) -> Result<f64> {
    let by = |pattern: &str| {
        let found = strtime::parse(pattern, text.trim()).ok()?;
        let year = found.year().unwrap_or_else(|| ZonedDateTime::now().year());
        let day = Date::new(year, found.month().unwrap_or(1), found.day().unwrap_or(1)).ok()?;
        Some(day_number(day.to_datetime(found.to_time().unwrap_or(Time::midnight()))))
    };
    let dates = ["%d-%b-%Y", "%m/%d/%y", "%m/%d/%Y", "%Y-%m-%d", "%Y/%m/%d", "%b %d, %Y", "%B %d, %Y", "%Y%m%d", ""];
    let times = ["", " %H:%M:%S%.f", " %H:%M", "T%H:%M:%S%.f", "T%H%M%S", " %I:%M:%S %p", " %I:%M %p"];
    let mut usual =
        dates.iter().flat_map(|date| times.map(|time| format!("{date}{time}"))).filter(|pattern| !pattern.is_empty());
    pattern
        .map_or_else(|| usual.find_map(|pattern| by(&pattern)), by)
        .ok_or_else(|| error!("cannot read '{text}' as a date"))
}

pub(super) fn written(day: f64, pattern: &str) -> Result<String> {
    let moment = moment(day).ok_or_else(|| error!("{day} is not the day number of a date from the year 0 to 9999"))?;
    strtime::format(pattern, moment).map_err(|cause| error!("invalid date format: {cause}"))
}

fn datestr(call: &mut Call) -> Result<Value> {
    let days = day_numbers(call.arg(0)?, None, call.arg(0)?.cols() == 6)?;
    let format = match call.given(1) {
        Some(number) if number.is_numeric() => NUMBERED
            .get(call.count(1)?)
            .ok_or_else(|| call.expected(1, "a format, or its number from 0 to 31"))?
            .to_string(),
        Some(_) => call.text(1)?,
        None if days.iter().all(|day| day.fract() == 0.0) => NUMBERED[1].into(),
        None if days.iter().all(|day| day.floor() == 0.0) => NUMBERED[16].into(),
        None => NUMBERED[0].into(),
    };
    Value::char_rows(&days.try_map(|&day| match format.as_str() {
        "m" => written(day, "%b").map(|name| name[..1].into()),
        "d" => written(day, "%a").map(|name| name[..1].into()),
        _ => written(day, &translated(&format, DATESTR_CODES)),
    })?)
}

/// When a file was changed, as text and as a day number.
pub fn file_time(time: Option<std::time::SystemTime>) -> (String, f64) {
    let day =
        time.and_then(|time| ZonedDateTime::try_from(time).ok()).map_or(f64::NAN, |time| day_number(time.datetime()));
    (written(day, "%d-%b-%Y %H:%M:%S").unwrap_or_default(), day)
}
