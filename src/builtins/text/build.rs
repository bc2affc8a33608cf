//! Making text, and moving it between char arrays, cells and strings.

use super::{Holder, is_space, map_texts};
use crate::diag::Result;
use crate::display::{number_text, unescape};
use crate::interp::Call;
use crate::syntax::KEYWORDS;
use crate::value::{Array, Shape, Text, Value, ops};
use crate::{bail, builtins, error};
use encoding_rs::Encoding;

builtins! {
    /// Characters from their codes, or a char matrix with one padded row for each text.
    ///
    /// `strvcat` leaves out empty texts.
    ///
    /// >> disp(char([72 105]))
    /// Hi
    "C = char(A, ...)" | "C = strvcat(A, ...)" | "C = str2mat(A, ...)" | "C = setstr(A)" => |call| {
        if let [one] = call.rest(0)
            && !matches!(one, Value::Cell(_) | Value::String(_) | Value::Function(_))
        {
            return call.convert(0, Value::chars).map(Value::Char);
        }
        let mut rows = Vec::new();
        (0..call.len()).try_for_each(|index| call.convert(index, |value| push_rows(&mut rows, value, true)))?;
        rows.retain(|row| call.name != "strvcat" || !row.is_empty());
        if matches!(&rows[..], [one] if one.is_empty()) { Ok("".into()) } else { Value::char_rows(&rows) }
    };

    /// A cell with one text for each row or string. Rows lose their trailing blanks.
    ///
    /// >> c = cellstr(['ab'; 'c ']); fprintf('[%s]\n', c{2})
    /// [c]
    "C = cellstr(A)" => |call| match call.arg(0)? {
        Value::Char(_) => Holder::Cell.hold(call.texts(0)?.map(|row| row.trim_end_matches(is_space).into())),
        _ => Holder::Cell.hold(call.texts(0)?),
    };

    /// A string array from text, numbers, logicals or a cell.
    ///
    /// >> disp("run " + string(3))
    /// run 3
    "S = string(A)" => |call| call.convert(0, strings).map(Value::from);

    /// An array of empty strings.
    ///
    /// >> disp(mat2str(size(strings(2, 3))))
    /// [2 3]
    "S = strings(...)" => |call| Array::filled(call.size(0)?, Text::default()).map(Value::from);

    /// Turns the strings among its arguments into char rows or cells, or the other way round.
    ///
    /// >> disp(class(convertStringsToChars("a")))
    /// char
    "[B, ...] = convertStringsToChars(A, ...)" | "[B, ...] = convertCharsToStrings(A, ...)" => |call| {
        let converted = call.args.iter().map(|value| match (value.texts(), call.name) {
            (Some(texts), "convertCharsToStrings") => Ok(texts.into()),
            (Some(texts), _) if Holder::of(value) == Holder::String => {
                if texts.len() == 1 { Holder::Char } else { Holder::Cell }.hold(texts)
            }
            _ => Ok(value.clone()),
        });
        converted.collect::<Result<_>>().map(Value::list)
    };

    /// A row of blanks.
    ///
    /// >> disp(['[' blanks(2) ']'])
    /// [  ]
    "text = blanks(n)" => |call| Array::filled(Shape::matrix(1, call.count(0)?), u16::from(b' ')).map(Value::from);

    /// The character that ends a line.
    ///
    /// >> disp(['a' newline 'b'])
    /// a
    /// b
    "c = newline" => |_| Ok("\n".into());

    /// Joins texts side by side, element by element. `strcat` drops the trailing blanks of char arguments.
    ///
    /// >> disp(strcat('net ', '.mat'))
    /// net.mat
    "text = strcat(A, ...)" | "text = append(A, ...)" => |call| {
        let holder = call.args.iter().map(Holder::of).max().unwrap_or(Holder::Char);
        let mut joined = Array::scalar(Text::default());
        for (index, value) in call.args.iter().enumerate() {
            let mut texts = match value {
                Value::Cell(_) | Value::String(_) => call.convert(index, strings)?,
                _ if value.is_empty() => continue,
                _ if holder == Holder::String => call.convert(index, strings)?,
                _ => strings(&Value::Char(call.convert(index, Value::chars)?))?,
            };
            if call.name == "strcat" && Holder::of(value) == Holder::Char && holder != Holder::String {
                texts = texts.map(|text| text.trim_ascii_end().into());
            }
            if joined.shape().broadcast(texts.shape()).is_none() {
                bail!("`{}` cannot join {} texts to {} texts: the sizes must agree", call.name, texts.shape(), joined.shape());
            }
            joined = ops::broadcast(&joined, &texts, |left, right| [&**left, right].concat().into())?;
        }
        holder.hold(joined)
    };

    /// Joins the texts of a cell or a string array into one, with a blank or a delimiter between them.
    ///
    /// >> disp(strjoin({'a', 'b'}, ', '))
    /// a, b
    "text = strjoin(C)" | "text = strjoin(C, delimiter)" => |call| {
        if Holder::of(call.arg(0)?) == Holder::Char {
            return Err(call.expected(0, "a cell array of texts or a string array"));
        }
        let text = joined(&call.texts(0)?, &delimiters(call)?.map(|delimiter| unescape(delimiter).into()))?;
        Ok(if Holder::of(call.arg(0)?) == Holder::String { Value::string(&text) } else { text.into() })
    };

    /// Joins texts along a dimension, by default the last that is longer than 1.
    ///
    /// >> disp(join(["a" "b"], "-"))
    /// a-b
    "S = join(A)" | "S = join(A, delimiter, dim)" => |call| {
        let texts = call.texts(0)?;
        let last_long = texts.shape().iter().rposition(|&extent| extent != 1).unwrap_or(0);
        let axis = if call.args.last().is_some_and(Value::is_numeric) { call.axis(call.len() - 1)? } else { None };
        call.args.truncate(call.len() - usize::from(axis.is_some()));
        if call.len() > 2 {
            return Err(call.expected(2, "a dimension"));
        }
        let delimiters = delimiters(call)?;
        let mut fault = None;
        let lanes = texts.reduce(axis.unwrap_or(last_long), |lane| {
            joined(lane, &delimiters).map_err(|error| fault = Some(error)).unwrap_or_default().into()
        })?;
        fault.map_or_else(|| Holder::of(call.arg(0)?).hold(lanes), Err)
    };

    /// The bytes of a text in an encoding, UTF-8 unless another is named, or the text of such bytes.
    ///
    /// >> fprintf('%d\n', numel(unicode2native('神经', 'GBK')))
    /// 4
    "bytes = unicode2native(text)" | "bytes = unicode2native(text, encoding)"
        | "text = native2unicode(bytes)" | "text = native2unicode(bytes, encoding)" => |call| {
        let label = if call.len() > 1 { call.text(1)? } else { "UTF-8".into() };
        let encoding = Encoding::for_label(label.as_bytes()).ok_or_else(|| error!("unknown encoding '{label}'"))?;
        if call.name == "unicode2native" {
            let bytes = encoding.encode(&call.text(0)?).0.iter().map(|&byte| byte.into()).collect();
            return Ok(Value::of_class(Some(crate::value::Class::UInt8), Array::row(bytes)));
        }
        match call.arg(0)? {
            text @ Value::Char(_) => Ok(text.clone()),
            _ => Ok((*encoding.decode(&call.real(0)?.map(|&byte| byte as u8)).0).into()),
        }
    };

    /// The nearest valid variable name to each text.
    ///
    /// >> disp(genvarname('2 layers'))
    /// x2Layers
    "names = genvarname(texts)" => |call| map_texts(call, |text| Ok(valid_name(text)));
}

/// The elements as strings, as `string` converts them.
pub fn strings(value: &Value) -> Result<Array<Text>> {
    match value {
        Value::Object(object) => match object.method("string", std::slice::from_ref(value), 1) {
            Some(converted) => Value::list(converted?).strings(),
            None => Err(value.mismatch("text or numbers")),
        },
        Value::Cell(items) => items.try_map(|item| match item {
            Value::Cell(_) => Err(item.mismatch("text or a number in each cell")),
            _ => match strings(item)?.data() {
                [] => Ok(Text::default()),
                [one] => Ok(one.clone()),
                _ => Err(item.mismatch("one text or one number in each cell")),
            },
        }),
        Value::Complex(numbers) => Ok(numbers.map(|z| {
            format!("{}{}{}i", number_text(z.re), if z.im < 0.0 { "" } else { "+" }, number_text(z.im)).into()
        })),
        _ => value.strings(),
    }
}

/// As MATLAB makes a name of a heading: a blank goes and capitalises what follows, and other symbols become `_`.
pub fn valid_name(text: &str) -> String {
    let mut name = String::new();
    for (index, word) in text.split_whitespace().enumerate() {
        for (at, c) in word.char_indices() {
            let c = if index > 0 && at == 0 { c.to_ascii_uppercase() } else { c };
            name.push(if c.is_ascii_alphanumeric() { c } else { '_' });
        }
    }
    if KEYWORDS.contains(&name.as_str()) {
        name[..1].make_ascii_uppercase();
    } else if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return name;
    }
    format!("x{name}")
}

fn push_rows(rows: &mut Vec<Text>, value: &Value, may_be_cell: bool) -> Result<()> {
    match value {
        Value::Cell(items) if may_be_cell => return items.iter().try_for_each(|item| push_rows(rows, item, false)),
        Value::Function(handle) => rows.push(handle.text.clone()),
        Value::String(texts) => rows.extend_from_slice(texts),
        _ if value.is_empty() => rows.push(Text::default()),
        _ => rows.extend_from_slice(&strings(&Value::Char(value.chars()?))?),
    }
    Ok(())
}

fn delimiters(call: &Call) -> Result<Array<Text>> {
    if call.len() > 1 { call.texts(1) } else { Ok(Array::scalar(" ".into())) }
}

/// There is one delimiter, or one for each gap.
fn joined(texts: &[Text], delimiters: &[Text]) -> Result<String> {
    match delimiters {
        [one] => Ok(texts.join(one)),
        _ if texts.is_empty() || delimiters.len() + 1 == texts.len() => {
            let after = delimiters.iter().map(|delimiter| &**delimiter).chain([""]);
            Ok(texts.iter().zip(after).flat_map(|(text, delimiter)| [text, delimiter]).collect())
        }
        _ => bail!("{} texts need one delimiter or {}, not {}", texts.len(), texts.len() - 1, delimiters.len()),
    }
}
