//! Calling functions, running text as code, and a function's view of its own call.

use super::workspace::scope;
use crate::diag::{Result, Source};
use crate::interp::{Call, Caller, Scope, each_expression};
use crate::syntax::ast::{ExprKind, StatementKind};
use crate::value::{Array, Value};
use crate::{bail, builtins, error, syntax};

builtins! {
    /// Calls a function that is given as a handle or by name.
    ///
    /// >> disp(feval('max', [2 7 1]))
    /// 7
    "[y, ...] = feval(f, ...)" => |call| {
        let function = call.args.remove(0);
        call.interp.call(&function, std::mem::take(&mut call.args), call.outputs)
    };

    /// Calls a built-in function, even if a file of the same name hides it.
    ///
    /// >> disp(builtin('abs', -3))
    /// 3
    "[y, ...] = builtin(name, ...)" => |call| {
        let name = call.text(0)?;
        call.interp.call_builtin(&name, call.rest(1).into(), call.outputs)
    };

    /// Runs text as code. If that fails, the second text is run.
    ///
    /// >> eval(['w' num2str(1) ' = 4;']); disp(w1)
    /// 4
    "[y, ...] = eval(code)" | "[y, ...] = eval(code, fallback)" => |call| eval(call, 0, Scope::Current);

    /// Runs text as code, and gives what it would have printed, then its results.
    ///
    /// >> text = evalc('disp(7)'); disp(strtrim(text))
    /// 7
    "[text, ...] = evalc(code)" => |call| {
        let (code, outputs) = (call.text(0)?, call.outputs.saturating_sub(1));
        let (text, results) = call.interp.capture(|interp| interp.eval(&code, Scope::Current, outputs))?;
        let results = if let Value::List(several) = results { several.to_vec() } else { vec![results] };
        Ok(Value::list([text.into()].into_iter().chain(results.into_iter().take(outputs)).collect()))
    };

    /// Runs text as code in the 'base' or the 'caller' workspace.
    ///
    /// >> x = 2; disp(evalin('base', 'x + 1'))
    /// 3
    "[y, ...] = evalin(workspace, code)" | "[y, ...] = evalin(workspace, code, fallback)" => |call| eval(call, 1, scope(call, 0)?);

    /// Runs a script file, with its folder as the working folder meanwhile.
    ///
    /// >> f = fopen('hello.m', 'w'); fprintf(f, 'disp(1)'); fclose(f);
    /// >> run('hello.m')
    /// 1
    "run(file)" => |call| {
        let name = call.text(0)?;
        let found = crate::builtins::files::search(call.interp, &name, &[".m", ""]);
        let file = found.ok_or_else(|| error!("cannot find the script '{name}'"))?;
        let before = call.interp.path.working_folder().to_owned();
        call.interp.path.set_working_folder(file.parent().unwrap_or(&before).into());
        let outcome = call.interp.run_file(&file);
        call.interp.path.set_working_folder(before);
        outcome.map(|()| Value::Unset)
    };

    /// The text of a function handle.
    ///
    /// >> disp(func2str(@(x) x + 1))
    /// @(x)x+1
    "text = func2str(f)" | "text = formula(f)" => |call| match call.arg(0)? {
        Value::Function(handle) if call.name == "formula" => Ok(handle.text.split_once(')').map_or(&*handle.text, |(_, body)| body).into()),
        Value::Function(handle) => Ok(Value::from(&*handle.text)),
        _ => Err(call.expected(0, "a function handle")),
    };

    /// What a function handle holds: its text, its type, and the variables that an anonymous one has captured.
    ///
    /// >> rate = 2; about = functions(@(x) rate * x); disp(about.workspace{1}.rate)
    /// 2
    "about = functions(f)" => |call| {
        let Value::Function(handle) = call.arg(0)? else { return Err(call.expected(0, "a function handle")) };
        let kind = if handle.is_anonymous() { "anonymous" } else { "simple" };
        let mut about = crate::value::Struct::from_iter([("function", Value::from(&*handle.text)), ("type", kind.into()), ("file", "".into())]);
        if handle.is_anonymous() {
            let captured = Value::from(handle.captured.iter().cloned().collect::<crate::value::Struct>());
            about.set("workspace", crate::value::Array::scalar(captured).into());
        }
        Ok(about.into())
    };

    /// The names of the inputs of a function that `inline` made.
    ///
    /// >> names = argnames(inline('x + y')); disp(names{2})
    /// y
    "names = argnames(f)" => |call| {
        let Value::Function(handle) = call.arg(0)? else { return Err(call.expected(0, "an inline function")) };
        let inputs = handle.text.strip_prefix("@(").and_then(|rest| rest.split_once(')')).unwrap_or_default().0;
        Ok(Value::cell_of_texts(inputs.split_terminator(',').map(str::trim)))
    };

    /// The function handle that a text names or spells.
    ///
    /// >> f = str2func('@(x) 2 * x'); disp(f(4))
    /// 8
    "f = str2func(text)" => |call| {
        let text = call.text(0)?;
        let name = text.trim().trim_start_matches('@');
        if name.trim_start().starts_with('(') { call.interp.lambda_from(&text, &[]) } else { call.interp.handle_to(name) }
    };

    /// A function handle from a handle, a name or a formula, for older code that takes any of them.
    ///
    /// >> f = fcnchk('x^2'); g = fcnchk('abs'); disp(f(g(-3)))
    /// 9
    "f = fcnchk(f, ...)" => |call| match call.text_at(0) {
        Some(name) if syntax::is_name(&name) => call.interp.handle_to(&name),
        Some(formula) => call.interp.call_builtin("inline", smallvec::smallvec![formula.into()], 1),
        None if matches!(call.args[0], Value::Function(_) | Value::Object(_)) => call.take(0),
        None => Err(call.expected(0, "a function handle, a name or a formula")),
    };

    /// A function made from a formula. Its inputs are the names given, or else its unknown names in alphabetical order.
    ///
    /// >> f = inline('x.^2 + 1'); disp(f([1 2]))
    /// 2 5
    "f = inline(formula, ...)" => inline;

    /// A formula with a dot before each *, / and ^.
    ///
    /// >> disp(vectorize('x^2*y'))
    /// x.^2.*y
    "g = vectorize(f)" => |call| {
        let dotted = |text: &str| ["*", "/", "^"].iter().fold(text.to_string(), |text, sign| {
            text.replace(&format!(".{sign}"), sign).replace(sign, &format!(".{sign}"))
        });
        match call.arg(0)?.clone() {
            Value::Function(handle) => call.interp.lambda_from(&dotted(&handle.text), &handle.captured),
            _ => Ok(dotted(&call.text(0)?).into()),
        }
    };

    /// How many inputs or outputs the running function was called with, or how many another function declares.
    ///
    /// >> disp(nargin(@(a, b) a + b))
    /// 2
    "n = nargin" | "n = nargin(f)" | "n = nargout" | "n = nargout(f)" => |call| {
        let (inputs, outputs) = match call.args.first().cloned() {
            Some(function) => call.interp.arity(&function)?,
            None => caller(call).map(|caller| (caller.inputs as f64, caller.outputs as f64))?,
        };
        Ok(if call.name == "nargin" { inputs } else { outputs }.into())
    };

    /// Fails unless the running function got from `low` to `high` inputs, or outputs.
    /// `nargchk` instead gives the message, or [] if the count n is right.
    ///
    /// >> disp(nargchk(1, 2, 3))
    /// Too many input arguments.
    "narginchk(low, high)" | "nargoutchk(low, high)" | "message = nargchk(low, high, n, ...)" => |call| {
        let (count, kind) = match call.name {
            "nargchk" => (call.scalar(2)?, "input"),
            "narginchk" => (caller(call)?.inputs as f64, "input"),
            _ => (caller(call)?.outputs as f64, "output"),
        };
        let fault = if count < call.scalar(0)? { Some("Not enough") } else { (count > call.scalar(1)?).then_some("Too many") };
        match fault.map(|fault| format!("{fault} {kind} arguments.")) {
            message if call.name == "nargchk" => Ok(message.map_or_else(Value::empty, Value::from)),
            Some(message) => bail!("{message}"),
            None => Ok(Value::Unset),
        }
    };

    /// The name of the variable that the running function got as its n-th argument.
    ///
    /// >> name = @(x) inputname(1); rate = 2; disp(name(rate))
    /// rate
    "name = inputname(n)" => |call| {
        let index = caller(call).and(call.count(0))?.wrapping_sub(1);
        Ok(call.interp.argument_name(1, index).as_deref().unwrap_or_default().into())
    };

    /// The name of the running file, or with 'fullpath' its whole path; both without the extension.
    ///
    /// >> disp(ischar(mfilename))
    /// 1
    "name = mfilename" | "path = mfilename('fullpath')" => |call| {
        let file = call.interp.running_file().map(|file| file.with_extension("")).unwrap_or_default();
        let shown = if call.is_empty() { file.file_name().unwrap_or_default() } else { call.choice(0, &["fullpath"]).map(|_| file.as_os_str())? };
        Ok(shown.to_string_lossy().into_owned().into())
    };

    /// Copies its inputs to its outputs, or its one input to all of them.
    ///
    /// >> [a, b] = deal(1, 2); disp([b a])
    /// 2 1
    "[a, ...] = deal(x, ...)" => |call| match (call.len(), call.outputs.max(1)) {
        (1, outputs) => Ok(Value::list(crate::numeric::filled(outputs, call.take(0)?)?)),
        (inputs, outputs) if inputs == outputs => Ok(Value::list(call.args.to_vec())),
        (inputs, outputs) => bail!("`deal` has {inputs} inputs but {outputs} outputs"),
    };
}

fn caller(call: &Call) -> Result<Caller> {
    call.interp.caller().ok_or_else(|| error!("`{}` can only be used inside a function", call.name))
}

fn eval(call: &mut Call, index: usize, scope: Scope) -> Result<Value> {
    let (code, outputs) = (call.text(index)?, call.outputs);
    if call.len() == index + 1 {
        return call.interp.eval(&code, scope, outputs);
    }
    match call.interp.guarded(|interp| interp.eval(&code, scope, outputs)) {
        Err(error) if error.is_catchable() => {
            call.interp.last_error = Some(error);
            let fallback = call.text(index + 1)?;
            call.interp.eval(&fallback, scope, outputs)
        }
        outcome => outcome,
    }
}

fn inline(call: &mut Call) -> Result<Value> {
    let (formula, mut inputs) = (call.text(0)?, call.words(1)?);
    if inputs.is_empty() {
        let text = format!("({formula})");
        let program = syntax::parse(Source::new("inline", None, text.clone()))?;
        // Without parentheses after it, a name such as `beta` is an input even where a function has it too.
        let is_input =
            |name: &str, end: usize| match text.get(end..).is_some_and(|rest| rest.trim_start().starts_with('(')) {
                true => call.interp.find_function(name).is_none(),
                false => !["i", "j", "pi", "eps", "Inf", "inf", "NaN", "nan"].contains(&name),
            };
        for statement in &program.statements {
            let StatementKind::Expression { value, .. } = &statement.kind else { continue };
            each_expression(value, &mut |expr| match &expr.kind {
                ExprKind::Name(name) if is_input(name, expr.span.end as usize) => inputs.push(name.clone()),
                _ => {}
            });
        }
        inputs.sort();
        inputs.dedup();
    }
    let inputs = if inputs.is_empty() { Array::scalar("x".to_string()) } else { Array::row(inputs) };
    call.interp.lambda_from(&format!("@({}) {formula}", inputs.join(",")), &[])
}
