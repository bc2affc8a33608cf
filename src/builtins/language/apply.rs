//! Applying a function to each element, cell or field.

use crate::builtins::arrays::{along, sorted_order};
use crate::diag::Result;
use crate::interp::Call;
use crate::value::{self, Arguments, Array, Shape, Struct, Value, ops};
use crate::{bail, builtins, numeric};
use smallvec::smallvec;

builtins! {
    /// Calls a function on the content of each cell. With 'UniformOutput' false, the results come in a cell array.
    ///
    /// >> disp(cellfun(@numel, {[1 2 3], [], 'ab'}))
    /// 3 0 2
    "[A, ...] = cellfun(f, C, ...)" => each;

    /// Calls a function on each element. With 'UniformOutput' false, the results come in a cell array.
    ///
    /// >> disp(arrayfun(@(n) sum(1:n), 1:4))
    /// 1 3 6 10
    "[A, ...] = arrayfun(f, X, ...)" => each;

    /// Calls a function on each field of a struct. With 'UniformOutput' false, the results come in a struct.
    ///
    /// >> disp(structfun(@(x) 2 * x, struct('a', 1, 'b', 5))')
    /// 2 10
    "A = structfun(f, S, ...)" => |call| {
        let record = call.convert(1, Value::record)?.clone();
        if record.len() != 1 {
            return Err(call.expected(1, "a 1x1 struct"));
        }
        call.args[1] = Array::column(record.fields().map(|(_, values)| values[0].clone()).collect()).into();
        Ok(match each(call)? {
            Value::Cell(results) => record.names().cloned().zip(results.iter().cloned()).collect::<Struct>().into(),
            uniform => uniform,
        })
    };

    /// Applies a function to two arrays after repeating each along the dimensions where it has one element.
    ///
    /// >> disp(bsxfun(@minus, [1 2; 3 4], [1 2]))
    /// 0 0
    /// 2 2
    "C = bsxfun(f, A, B)" => |call| {
        let (function, mut a, mut b) = (call.take(0)?, call.take(1)?, call.take(2)?);
        if !matches!(&function, Value::Function(handle) if call.interp.library.get(&handle.text).is_some()) {
            let positions = |value: &Value| Array::collect(value.shape(), 0..value.len());
            let (from_a, from_b) = (positions(&a)?, positions(&b)?);
            let spread = |value: &Value, picks: Array<usize>| value.gather(picks.shape().clone(), &picks);
            a = spread(&a, ops::broadcast(&from_a, &from_b, |&at, _| at)?)?;
            b = spread(&b, ops::broadcast(&from_a, &from_b, |_, &at| at)?)?;
        }
        call.interp.call(&function, smallvec![a, b], 1)
    };

    /// Calls a function on each group of rows, or of the elements of a row, that `findgroups` has numbered.
    ///
    /// >> disp(splitapply(@mean, [1 3 10], [1 1 2]))
    /// 2 10
    "Y = splitapply(f, X, G, ...)" => |call| {
        let (last, function) = (call.len() - 1, call.args[0].clone());
        let groups = call.real(last)?;
        let axis = usize::from(groups.rows() == 1);
        if let Some(at) = (1..last).find(|&at| call.args[at].shape().extent(axis) != groups.len()) {
            return Err(call.expected(at, &format!("data for each of the {} group numbers", groups.len())));
        }
        let mut order = sorted_order(&groups, false);
        order.retain(|&at| !groups[at].is_nan());
        let mut results = Vec::new();
        for members in order.chunk_by(|&a, &b| groups[a] == groups[b]) {
            if groups[members[0]] != results.len() as f64 + 1.0 {
                return Err(call.expected(last, "group numbers that count from 1 without a gap"));
            }
            let parts = call.args[1..last].iter().map(|data| along(data, axis, members.to_vec())).collect::<Result<_>>()?;
            results.push(call.interp.call(&function, parts, 1)?);
        }
        value::concat(axis, &results)
    };
}

fn each(call: &mut Call) -> Result<Value> {
    // These two older forms take one more argument, which is the same for every cell.
    if let (Some(name @ ("size" | "isclass")), "cellfun", 3) = (call.text_at(0).as_deref(), call.name, call.len()) {
        call.args[0] = if name == "size" { name } else { "isa" }.into();
        call.args[2] = Array::filled(call.args[1].shape(), call.take(2)?)?.into();
    }
    const OPTIONS: &[&str] = &["UniformOutput", "ErrorHandler"];
    let is_option = |at: &usize| {
        call.text_at(*at).is_some_and(|word| {
            word.len() > 1 && OPTIONS.iter().any(|name| name.to_lowercase().starts_with(&word.to_lowercase()))
        })
    };
    let options_at = (2..call.len().saturating_sub(1)).find(is_option).unwrap_or(call.len());
    let options = call.options(options_at, OPTIONS)?;
    let (is_uniform, in_cells) = (options.flag("UniformOutput", true)?, call.name != "arrayfun");
    let function = match call.text_at(0).as_deref() {
        Some("prodofsize") => call.interp.handle_to("numel")?,
        Some(name) => call.interp.handle_to(name)?,
        None => call.take(0)?,
    };
    let shape = call.args[1].shape();
    for at in 1..options_at {
        if in_cells {
            call.convert(at, Value::cell)?;
        }
        if call.args[at].shape() != shape {
            bail!(
                "the arrays given to `{}` must have one size, but they are {shape} and {}",
                call.name,
                call.args[at].shape()
            );
        }
    }
    let mut results: Vec<Vec<Value>> =
        (0..call.outputs.max(1)).map(|_| numeric::reserve(shape.count())).collect::<Result<_>>()?;
    for position in 0..shape.count() {
        call.interp.check_interrupt()?;
        let pick = |input: &Value| if in_cells { Ok(input.cell()?[position].clone()) } else { input.element(position) };
        let (inputs, outputs): (Arguments, _) =
            (call.args[1..options_at].iter().map(pick).collect::<Result<_>>()?, call.outputs);
        let result = match options.get("ErrorHandler") {
            None => call.interp.call(&function, inputs, outputs)?,
            Some(handler) => match call.interp.guarded(|interp| interp.call(&function, inputs.clone(), outputs)) {
                Err(error) if error.is_catchable() => {
                    let fault = [
                        ("identifier", error.identifier.as_str().into()),
                        ("message", error.message.as_str().into()),
                        ("index", (position + 1).into()),
                    ];
                    call.interp.call(
                        handler,
                        [Struct::from_iter(fault).into()].into_iter().chain(inputs).collect(),
                        outputs,
                    )?
                }
                result => result?,
            },
        };
        match result {
            Value::List(values) => {
                results.iter_mut().zip(values.iter()).for_each(|(column, value)| column.push(value.clone()))
            }
            Value::Unset => {}
            one => results[0].push(one),
        }
    }
    if results.iter().any(|column| column.len() < shape.count()) {
        return Ok(Value::Unset);
    }
    let gathered = |column: Vec<Value>| {
        if is_uniform { uniform(call.name, &column, &shape) } else { Ok(Array::new(shape.clone(), column).into()) }
    };
    results.into_iter().map(gathered).collect::<Result<_>>().map(Value::list)
}

fn uniform(name: &str, results: &[Value], shape: &Shape) -> Result<Value> {
    if let Some(odd) = results.iter().find(|result| result.len() != 1 || matches!(result, Value::Cell(_))) {
        return Err(crate::error!("`{name}` needs one number from each call, but got {}", odd.describe())
            .identified("MATLAB:cellfun:NotAScalarOutput")
            .with_hint("add 'UniformOutput', false to collect the results in a cell array"));
    }
    let is_text = |result: &Value| matches!(result, Value::Char(_));
    if results.iter().any(is_text) && !results.iter().all(is_text) {
        return Err(crate::error!("`{name}` got both numbers and text from the calls")
            .with_hint("add 'UniformOutput', false to collect the results in a cell array"));
    }
    value::concat(1, results)?.reshaped(shape.clone())
}
