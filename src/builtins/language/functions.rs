//! Calling functions, and running text and files as code.

use super::workspace::scope;
use crate::diag::Result;
use crate::interp::{Call, Scope};
use crate::value::Value;
use crate::{bail, builtins, error};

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
