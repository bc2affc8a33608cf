//! The folders in which functions and data are found.

use crate::interp::Call;
use crate::value::Value;
use crate::{builtins, io};
use std::path::{Path, PathBuf};

const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

builtins! {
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
        let mut folders = Vec::from_iter(folder_named(call, &call.text(0)?));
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
        Ok(joined(folders.iter().map(PathBuf::as_path)).into())
    };
}

fn folder_named(call: &Call, name: &str) -> Option<PathBuf> {
    call.interp.path.folders().find_map(|folder| io::locate(folder, name).filter(|found| found.is_dir()))
}

fn joined<'a>(folders: impl Iterator<Item = &'a Path>) -> String {
    folders.map(|folder| folder.to_string_lossy()).collect::<Vec<_>>().join(LIST_SEPARATOR)
}

fn change_path(call: &mut Call, list: &str, add: bool, at_end: bool) {
    for name in list.split([';']).flat_map(|part| part.split(LIST_SEPARATOR)).filter(|name| !name.is_empty()) {
        match folder_named(call, name) {
            Some(folder) if add => call.interp.path.add(folder, at_end),
            Some(folder) => call.interp.path.remove(&folder),
            None => {
                call.interp.warn("MATLAB:mpath:nameNonexistentOrNotADirectory", &format!("'{name}' is not a folder."))
            }
        }
    }
}
