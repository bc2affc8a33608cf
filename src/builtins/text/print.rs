//! Printing values, plainly or by a format.

use super::{Holder, strings};
use crate::builtins::files::write_text;
use crate::builtins::tables::Table;
use crate::diag::Result;
use crate::display::{self, Template};
use crate::interp::Call;
use crate::value::{Array, Text, Value};
use crate::{builtins, error};

builtins! {
    /// Prints a value without its name.
    ///
    /// >> disp('done')
    /// done
    "disp(X)" | "text = disp(X)" => |call| {
        let text = match call.arg(0)?.as_object::<Table>() {
            Some(table) => table.body(),
            None => display::bare(call.arg(0)?, &call.interp.format),
        };
        call.give_or_print(text)
    };

    /// Prints a variable under its name, as a statement without `;` does.
    ///
    /// >> display('done')
    /// done
    "display(X)" | "display(X, name)" => |call| {
        let text = match call.optional(1, Call::text)?.map(Text::from).or_else(|| call.variable_name(0)) {
            Some(name) => display::named(&name, call.arg(0)?, &call.interp.format),
            None => display::bare(call.arg(0)?, &call.interp.format),
        };
        call.interp.print(&text).map(|()| Value::Unset)
    };

    /// Sets how numbers are shown: short or long, either with e, g or eng; bank; rat; and compact or loose.
    ///
    /// >> format long; disp(pi); format
    ///    3.141592653589793
    "format" | "format style ..." => |call| {
        let words = call.words(0)?;
        call.interp.format.apply(&words).map(|()| Value::Unset)
    };

    /// Writes values into text by a format, which is used again until the values run out.
    ///
    /// `%d` is a whole number, `%f` fixed point, `%e` an exponent, `%g` the shorter of those, and `%s` text.
    /// `%8.3f` sets the width and the decimals, `\n` ends a line, and `%%` is a percent sign.
    ///
    /// >> disp(sprintf('epoch %d: %.2f', 3, 0.126))
    /// epoch 3: 0.13
    "[text, message] = sprintf(format, ...)" => |call| {
        let text = formatted(call, 0)?;
        let text = match call.arg(0)? {
            Value::String(_) => Value::string(&text),
            _ => Array::<u16>::row(text.encode_utf16().collect()).into(),
        };
        Ok(if call.outputs > 1 { Value::list(vec![text, "".into()]) } else { text })
    };

    /// Prints values by a format, as `sprintf` writes them, to the screen or to a file from `fopen`.
    ///
    /// File 1 is standard output and file 2 is standard error.
    ///
    /// >> fprintf('%d squared is %d\n', [2 3; 4 9])
    /// 2 squared is 4
    /// 3 squared is 9
    "bytes = fprintf(format, ...)" | "bytes = fprintf(fid, format, ...)" | "printf(format, ...)" => |call| {
        let to_file = call.arg(0)?.is_numeric();
        let file = if to_file { call.scalar(0)? } else { 1.0 };
        let text = if to_file && call.len() == 1 { String::new() } else { formatted(call, usize::from(to_file))? };
        write_text(call.interp, file, &text)?;
        Ok(if call.outputs > 0 { text.len().into() } else { Value::Unset })
    };

    /// Prints text as it is, to the screen or to a file.
    ///
    /// >> puts(['100%' newline])
    /// 100%
    "puts(text)" | "fputs(fid, text)" => |call| {
        let file = if call.name == "puts" { 1.0 } else { call.scalar(0)? };
        let text = call.text(call.len() - 1)?;
        write_text(call.interp, file, &text).map(|()| Value::Unset)
    };

    /// Applies a format to each row of its arguments, and gives one text for each.
    ///
    /// >> disp(strjoin(compose('x%d', 1:3), ' '))
    /// x1 x2 x3
    "texts = compose(format, ...)" => compose;
}

fn template(call: &mut Call, index: usize) -> Result<Template> {
    let template = Template::parse(&match call.arg(index)? {
        Value::Char(units) => String::from_utf16_lossy(units),
        other if other.is_null() => String::new(),
        _ => call.text(index).map_err(|error| error.with_hint("the format comes first, as in fprintf('%g\\n', x)"))?,
    });
    if let Some(flaw) = &template.flaw {
        call.interp.warn("MATLAB:printf:BadEscapeSequenceInFormat", &format!("The format stops early: {flaw}."));
    }
    Ok(template)
}

/// The format at an index, applied to the arguments after it.
fn formatted(call: &mut Call, index: usize) -> Result<String> {
    for argument in call.args.iter_mut().skip(index + 1).filter(|argument| matches!(argument, Value::Object(_))) {
        *argument = strings(argument)?.into();
    }
    template(call, index)?.apply(call.rest(index + 1))
}

fn compose(call: &mut Call) -> Result<Value> {
    let holder = Holder::of_pieces(call.arg(0)?);
    if call.len() == 1 {
        return holder.hold(call.texts(0)?.map(|text| display::unescape(text).into()));
    }
    let template = template(call, 0)?;
    let column = |value: &Value| match value {
        Value::Char(_) | Value::Cell(_) | Value::Object(_) => strings(value).map(Value::from),
        _ => Ok(value.clone()),
    };
    let data = call.rest(1).iter().map(column).collect::<Result<Vec<_>>>()?;
    let rows = data.iter().map(Value::rows).find(|&rows| rows != 1).unwrap_or(1);
    if data.iter().any(|value| value.rows() != rows && value.rows() != 1) {
        return Err(error!("the arguments of `compose` must have the same number of rows"));
    }
    let (cols, taken) = (data.iter().map(Value::cols).sum::<usize>(), template.conversions().max(1));
    let mut texts = Array::filled(crate::value::Shape::matrix(rows, cols.div_ceil(taken)), Text::default())?;
    for row in 0..if texts.is_empty() { 0 } else { rows } {
        let of_row = |value: &Value, col| value.element(row % value.rows() + col * value.rows());
        let items = data.iter().flat_map(|value| (0..value.cols()).map(move |col| of_row(value, col)));
        for (col, items) in items.collect::<Result<Vec<_>>>()?.chunks(taken).enumerate() {
            texts[row + col * rows] = template.apply(items)?.into();
        }
    }
    holder.hold(texts)
}
