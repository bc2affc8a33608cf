//! The user, the clock, the search path and the end of the run.

use crate::builtins;
use crate::diag::{Error, Kind, Result};
use crate::display::unescape;
use crate::error;
use crate::interp::{Call, Scope};
use crate::value::{Array, Class, Value};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

builtins! {
    /// Asks the user for a value, or with 's' for text. It is an error if standard input is closed.
    ///
    /// >> try, n = input('How many? '); catch, disp('no answer'), end
    /// How many? no answer
    "x = input(prompt)" | "text = input(prompt, 's')" => |call| {
        call.interp.show_everything()?;
        let prompt = unescape(&call.text(0)?);
        let line = call.interp.host.ask(&prompt)?.ok_or_else(|| error!("`input` needs a typed line, but standard input is closed"))?;
        match call.len() {
            1 if line.trim().is_empty() => Ok(Value::empty()),
            1 => call.interp.eval(&line, Scope::Current, 1),
            _ => Ok(line.into()),
        }
    };

    /// Shows the figures, then waits for a key or for some seconds. `pause off` makes it return at once.
    ///
    /// >> pause(0.01); disp('done')
    /// done
    "pause" | "pause(seconds)" | "pause off" => pause;

    /// Clears the screen.
    ///
    /// >> clc
    "clc" | "home" => |call| {
        call.interp.host.clear_screen();
        Ok(Value::Unset)
    };

    /// Prints each statement of the script before it runs, or stops doing so.
    ///
    /// >> echo on
    /// >> x = 1;
    /// x = 1;
    "echo on" | "echo off all" | "echo" => |call| {
        let on = (!call.is_empty()).then(|| call.choice(0, &["on", "off"])).transpose()?;
        call.interp.set_echo(on.map(|word| word == "on"));
        Ok(Value::Unset)
    };

    /// Accepted, and has no effect here: there is no browser, pager, bell or debugger to act on.
    ///
    /// >> web('https://example.org'); more off
    "web(url, ...)" | "more off" | "beep" | "beep off" | "dbstop if error" | "dbclear all" | "rehash" | "pack" | "commandwindow" => |_| Ok(Value::Unset);

    /// Starts a stopwatch, or gives a mark that `toc` measures from.
    ///
    /// >> tic; disp(toc < 60)
    /// 1
    "tic" | "mark = tic" => |call| {
        if call.outputs > 0 {
            return Ok(Value::of_class(Some(Class::UInt64), Array::scalar(seconds() * 1e6)));
        }
        call.interp.state::<Stopwatch>().0 = Some(seconds());
        Ok(Value::Unset)
    };

    /// Seconds since `tic`.
    ///
    /// >> mark = tic; disp(toc(mark) < 60)
    /// 1
    "seconds = toc" | "seconds = toc(mark)" => |call| {
        let start = if call.is_empty() { call.interp.state::<Stopwatch>().0 } else { Some(call.scalar(0)? / 1e6) };
        let elapsed = (seconds() - start.ok_or_else(|| error!("`toc` needs a `tic` before it"))?).max(0.0);
        if call.outputs > 0 {
            return Ok(elapsed.into());
        }
        call.interp.print(&format!("Elapsed time is {elapsed:.6} seconds.\n")).map(|()| Value::Unset)
    };

    /// Seconds of running time, for taking differences.
    ///
    /// >> t = cputime; disp(cputime >= t)
    /// 1
    "seconds = cputime" => |_| Ok(seconds().into());

    /// Adds folders to those in which functions and data are found, or removes them.
    ///
    /// >> addpath(pwd); disp(contains(path, pwd))
    /// 1
    "addpath(folder, ...)" | "rmpath(folder, ...)" => |call| {
        let (at_end, _) = (call.take_flag("-end"), call.take_flag("-begin"));
        for list in call.words(0)?.iter().rev() {
            change_path(call, list, call.name == "addpath", at_end);
        }
        Ok(Value::Unset)
    };

    /// The search path as one text. `path(path, folder)` adds a folder at its end.
    ///
    /// >> disp(ischar(path))
    /// 1
    "text = path" | "path(first, second)" => |call| {
        if call.is_empty() {
            return Ok(joined(call.interp.path.folders().skip(1)).into());
        }
        for list in call.words(0)? {
            change_path(call, &list, true, true);
        }
        Ok(Value::Unset)
    };

    /// A folder and all those below it, as a text for `addpath`.
    ///
    /// >> addpath(genpath(pwd))
    "text = genpath(folder)" => |call| {
        let mut folders = vec![call.interp.path.resolve(call.text(0)?.replace('\\', "/"))];
        let mut next = 0;
        while let Some(folder) = folders.get(next) {
            call.interp.check_interrupt()?;
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let is_plain = |name: String| !name.starts_with(['.', '@', '+']) && name != "private";
            let inside = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()) && entry.file_name().into_string().is_ok_and(is_plain));
            let mut inside: Vec<PathBuf> = inside.map(|entry| entry.path()).collect();
            inside.sort();
            folders.extend(inside);
            next += 1;
        }
        Ok(joined(folders.iter().map(PathBuf::as_path).filter(|folder| folder.is_dir())).into())
    };

    /// Which kind of system this is.
    ///
    /// >> disp(ispc ~= isunix)
    /// 1
    "tf = ispc" | "tf = isunix" | "tf = ismac" => |call| Ok(Value::Bool(match call.name {
        "ispc" => cfg!(windows),
        "isunix" => cfg!(unix),
        _ => cfg!(target_os = "macos"),
    }));

    /// The version of nnlab.
    ///
    /// >> disp(ischar(version))
    /// 1
    "text = version" => |_| Ok(concat!("nnlab ", env!("CARGO_PKG_VERSION")).into());

    /// Ends nnlab, with an exit status.
    ///
    /// >> if false, exit(3), end
    "exit" | "exit(status)" | "quit" | "quit(status)" => |call| {
        let status = if call.text_at(0).is_some() { 0.0 } else { call.scalar_or(0, 0.0)? };
        Err(Error::new("exit").of_kind(Kind::Exit(status as u8)))
    };
}

#[derive(Default)]
struct Stopwatch(Option<f64>);

#[derive(Default)]
struct PausesOff(bool);

fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

fn pause(call: &mut Call) -> Result<Value> {
    let seconds = match call.text_at(0).map(|word| word.parse().ok()) {
        Some(None) => {
            call.interp.state::<PausesOff>().0 = call.choice(0, &["on", "off"])? == "off";
            return Ok(Value::Unset);
        }
        Some(spelt_out) => spelt_out,
        None => call.given(0).map(|_| call.scalar(0)).transpose()?,
    };
    if seconds.is_some() {
        call.interp.draw_figures()?
    } else {
        call.interp.show_everything()?
    }
    if !call.interp.state::<PausesOff>().0 {
        call.interp.host.pause(seconds)?;
    }
    Ok(Value::Unset)
}

fn joined<'a>(folders: impl Iterator<Item = &'a Path>) -> String {
    folders.map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(LIST_SEPARATOR)
}

fn change_path(call: &mut Call, list: &str, add: bool, at_end: bool) {
    for name in list.split([';']).flat_map(|part| part.split(LIST_SEPARATOR)).filter(|name| !name.is_empty()) {
        let name = name.replace('\\', "/");
        let found = call.interp.path.folders().map(|folder| folder.join(&name)).find(|folder| folder.is_dir());
        match found {
            Some(folder) if add => call.interp.path.add(folder, at_end),
            Some(folder) => call.interp.path.remove(&folder),
            None => {
                call.interp.warn("MATLAB:mpath:nameNonexistentOrNotADirectory", &format!("'{name}' is not a folder."))
            }
        }
    }
}
