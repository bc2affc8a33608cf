//! Paths as text: joining them and taking them apart.

use crate::builtins;
use crate::builtins::text::Holder;
use crate::diag::Result;
use crate::value::{Array, Text, Value, ops};
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR};

builtins! {
    /// Joins parts into a path. A cell or a string array of parts gives several.
    ///
    /// >> disp(strrep(fullfile('data', 'iris.csv'), filesep, '/'))
    /// data/iris.csv
    "path = fullfile(part, ...)" => |call| {
        let mut paths = Array::scalar(Text::default());
        for index in (0..call.len()).filter(|&index| !call.args[index].is_null()) {
            paths = ops::broadcast(&paths, &call.texts(index)?, |path, part| joined(path, part).into())?;
        }
        call.args.iter().map(Holder::of).max().unwrap_or(Holder::Char).hold(paths)
    };

    /// The folder, the name and the extension of a path.
    ///
    /// >> [folder, name, extension] = fileparts('data/iris.csv'); fprintf('%s %s %s\n', folder, name, extension)
    /// data iris .csv
    "[folder, name, extension] = fileparts(path)" => |call| {
        let (holder, paths) = (Holder::of(call.arg(0)?), call.texts(0)?);
        let part = |which: usize| holder.hold(paths.map(|path| {
            let (folder, file) = path.rfind(['/', '\\']).map_or(("", &**path), |slash| (&path[..slash.max(1)], &path[slash + 1..]));
            let (name, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
            [folder, name, extension][which].into()
        }));
        (0..3).map(part).collect::<Result<_>>().map(Value::list)
    };

    /// The character between folders in a path, or between the folders of a list.
    ///
    /// >> fprintf('%d\n', numel(filesep))
    /// 1
    "c = filesep" | "c = pathsep" => |call| Ok(match call.name {
        "filesep" => MAIN_SEPARATOR_STR,
        _ if cfg!(windows) => ";",
        _ => ":",
    }.into());
}

fn joined(path: &str, part: &str) -> String {
    match (path, part) {
        ("", only) | (only, "") => only.into(),
        _ => format!(
            "{}{MAIN_SEPARATOR}{}",
            path.trim_end_matches(['/', MAIN_SEPARATOR]),
            part.trim_start_matches(['/', MAIN_SEPARATOR])
        ),
    }
}
