//! The files and folders on disk: listing, making, moving and removing them.

use super::{find, status, target};
use crate::builtins::text::file_time;
use crate::diag::Result;
use crate::interp::{Call, Interp};
use crate::io;
use crate::value::{Shape, Struct, Text, Value};
use crate::{bail, builtins, error};
use std::fs;
use std::path::{Path, PathBuf};

builtins! {
    /// The working folder, or with `tempdir` the folder for temporary files.
    ///
    /// >> disp(mat2str(isfolder(pwd)))
    /// true
    "folder = pwd" | "folder = tempdir" => |call| Ok(match call.name {
        "pwd" => text_of(call.interp.path.working_folder()),
        _ => text_of(&std::env::temp_dir().join("")),
    });

    /// A name for a temporary file that is not in use.
    ///
    /// >> disp(mat2str(isfile(tempname)))
    /// false
    "name = tempname" | "name = tempname(folder)" => |call| {
        let folder = call.text_at(0).map_or_else(std::env::temp_dir, |folder| call.interp.path.resolve(folder));
        let unused = tempfile::Builder::new().prefix("tp").rand_bytes(16).tempfile_in(&folder);
        Ok(text_of(unused.map_err(|cause| io::failure("write in", &folder, cause))?.path()))
    };

    /// Changes the working folder, and gives the old one.
    ///
    /// >> mkdir results; cd results; [~, name] = fileparts(pwd); disp(name); cd ..
    /// results
    "cd folder" | "old = cd(folder)" | "old = cd" => |call| {
        let old = text_of(call.interp.path.working_folder());
        if call.is_empty() {
            return Ok(old);
        }
        let name = call.words(0)?.join(" ");
        let found = existing(call.interp, &name).filter(|path| path.is_dir());
        let folder = found.ok_or_else(|| error!("cannot change to '{name}': there is no such folder"))?;
        call.interp.path.set_working_folder(normal(&folder));
        Ok(if call.outputs > 0 { old } else { Value::Unset })
    };

    /// The files of a folder, or those that match a pattern with `*`; `**/` looks in the folders below as well.
    ///
    /// With an output, `dir` gives a struct array of name, folder, date, bytes, isdir and datenum.
    ///
    /// >> writelines('1', 'a.txt'); files = dir('*.txt'); disp(files(1).name)
    /// a.txt
    "files = dir" | "files = dir(pattern)" | "names = ls" | "names = ls(pattern)" => dir;

    /// Whether each name is a file, or a folder.
    ///
    /// >> disp(mat2str(isfile('nothing.txt')))
    /// false
    "tf = isfile(name)" | "tf = isfolder(name)" | "tf = isdir(name)" => |call| {
        let is = |name: &Text| existing(call.interp, name).is_some_and(|path| path.is_dir() == (call.name != "isfile"));
        Ok(call.texts(0)?.map(is).into())
    };

    /// Makes a folder, and any that lead to it.
    ///
    /// >> mkdir('results'); disp(mat2str(isfolder('results')))
    /// true
    "[ok, message, id] = mkdir(folder)" | "[ok, message, id] = mkdir(parent, folder)" => |call| {
        let name = call.words(0)?.join("/").replace('\\', "/");
        let path = target(call.interp, &name, "")?;
        status(call, fs::create_dir_all(&path).map_err(|cause| io::failure("make the folder", &path, cause)))
    };

    /// Removes an empty folder, or with 's' a folder and all that it holds.
    ///
    /// >> mkdir('old'); rmdir('old'); disp(mat2str(isfolder('old')))
    /// false
    "[ok, message, id] = rmdir(folder)" | "[ok, message, id] = rmdir(folder, 's')" => |call| {
        let (name, with_contents) = (call.text(0)?, call.len() > 1 && call.choice(1, &["s"])? == "s");
        let path = io::destination(call.interp.path.working_folder(), &name);
        let removed = match fs::canonicalize(&path).ok().zip(fs::canonicalize(call.interp.path.working_folder()).ok()) {
            Some((folder, working)) if working.starts_with(&folder) => Err(std::io::Error::other("the working folder is in it")),
            _ if with_contents => fs::remove_dir_all(&path),
            _ => fs::remove_dir(&path),
        };
        call.interp.path.invalidate();
        status(call, removed.map_err(|cause| io::failure("remove", &path, cause)))
    };

    /// Copies or moves a file, a folder, or the files that match a pattern.
    ///
    /// >> writelines('1', 'a.txt'); copyfile('a.txt', 'b.txt'); type b.txt
    /// 1
    "[ok, message, id] = copyfile(from, to, ...)" | "[ok, message, id] = movefile(from, to, ...)" => |call| {
        let outcome = transfer(call);
        call.interp.path.invalidate();
        status(call, outcome)
    };

    /// Prints a text file.
    ///
    /// >> writelines('x = 1;', 'setup.m'); type setup
    /// x = 1;
    "type file" => |call| {
        let text = io::read_script(&find(call.interp, &call.text(0)?, &["", ".m"])?)?;
        let text = crate::diag::printable(&text);
        call.interp.print(&format!("{}{}\n", call.interp.format.gap(), text.trim_end_matches('\n'))).map(|()| Value::Unset)
    };

    /// Deletes files, whose names may hold `*`, or what graphics handles stand for.
    ///
    /// >> writelines('1', 'a.txt'); delete a.txt; disp(mat2str(isfile('a.txt')))
    /// false
    "delete file ..." | "delete(handles)" => |call| {
        if call.arg(0)?.is_numeric() {
            return crate::builtins::plot::delete(&mut call.interp.figures, &call.args[0]);
        }
        for index in 0..call.len() {
            for name in call.texts(index)?.iter() {
                let files: Vec<_> = matching(call.interp, name)?.into_iter().filter(|path| !path.is_dir()).collect();
                if files.is_empty() && !name.contains('*') {
                    call.interp.warn("MATLAB:DELETE:FileNotFound", &format!("File '{name}' not found."));
                }
                files.iter().try_for_each(|file| fs::remove_file(file).map_err(|cause| io::failure("delete", file, cause)))?;
            }
        }
        call.interp.path.invalidate();
        Ok(Value::Unset)
    };
}

fn text_of(path: &Path) -> Value {
    path.to_string_lossy().as_ref().into()
}

fn existing(interp: &Interp, name: &str) -> Option<PathBuf> {
    io::locate(interp.path.working_folder(), name)
}

/// Without `.` and `..`.
fn normal(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut normal, part| {
        if part == std::path::Component::ParentDir {
            normal.pop();
        } else {
            normal.push(part);
        }
        normal
    })
}

/// Whether a name fits a pattern in which `*` stands for any run of characters.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The paths that a name stands for. Letter case is ignored only where nothing matches with it.
fn matching(interp: &Interp, name: &str) -> Result<Vec<PathBuf>> {
    let Some(star) = name.find('*') else { return Ok(existing(interp, name).into_iter().collect()) };
    let (fixed, patterns) = name.split_at(name[..star].rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let mut paths: Vec<PathBuf> = existing(interp, if fixed.is_empty() { "." } else { fixed }).into_iter().collect();
    for pattern in patterns.split(['/', '\\']).filter(|pattern| !pattern.is_empty()) {
        if pattern == "**" {
            let mut next = 0;
            while let Some(folder) = paths.get(next) {
                interp.check_interrupt()?;
                paths.extend(entries(folder).into_iter().filter(|path| path.is_dir() && !path.is_symlink()));
                next += 1;
            }
            continue;
        }
        let pattern = if pattern == "*.*" { "*" } else { pattern };
        let all: Vec<PathBuf> = paths.iter().flat_map(|folder| entries(folder)).collect();
        let fitting = |fold: fn(&str) -> String| {
            let is_fit =
                |path: &&PathBuf| fits(&fold(pattern), &fold(&path.file_name().unwrap_or_default().to_string_lossy()));
            all.iter().filter(is_fit).cloned().collect::<Vec<_>>()
        };
        paths = Some(fitting(str::to_owned))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| fitting(str::to_lowercase));
    }
    Ok(paths)
}

fn dir(call: &mut Call) -> Result<Value> {
    let pattern = if call.is_empty() { ".".into() } else { call.text(0)? };
    let mut paths = matching(call.interp, &pattern)?;
    let mut files: Vec<(PathBuf, String)> = Vec::new();
    if let [folder] = &paths[..]
        && folder.is_dir()
        && !pattern.contains('*')
    {
        files.extend([".", ".."].into_iter().filter(|_| call.name == "dir").map(|name| (normal(folder), name.into())));
        paths = entries(folder);
    }
    files.extend(
        paths.iter().filter_map(|path| Some((normal(path.parent()?), path.file_name()?.to_string_lossy().into()))),
    );
    let names: Vec<&str> = files.iter().map(|(_, name)| name.as_str()).collect();
    if call.outputs == 0 {
        let listing: String = names.iter().flat_map(|name| [name, "\n"]).collect();
        return call.interp.print(&crate::diag::printable(&listing)).map(|()| Value::Unset);
    }
    if call.name == "ls" {
        return Value::char_rows(&names);
    }
    let row = |(folder, name): &(PathBuf, String)| {
        let found = fs::metadata(folder.join(name)).ok();
        let is_folder = found.as_ref().is_some_and(fs::Metadata::is_dir);
        let (date, day) = file_time(found.as_ref().and_then(|found| found.modified().ok()));
        let bytes = found.filter(|_| !is_folder).map_or(0.0, |found| found.len() as f64);
        [name.as_str().into(), text_of(folder), date.into(), bytes.into(), is_folder.into(), Value::Num(day)]
    };
    let rows: Vec<[Value; 6]> = files.iter().map(row).collect();
    let mut record = Struct::of_shape(Shape::matrix(rows.len(), 1));
    for (at, field) in ["name", "folder", "date", "bytes", "isdir", "datenum"].into_iter().enumerate() {
        record.set_field(field, rows.iter().map(|row| row[at].clone()).collect());
    }
    Ok(record.into())
}

fn transfer(call: &mut Call) -> Result<()> {
    let (from, to) = (call.text(0)?, call.text(1)?);
    call.given(2).map(|_| call.choice(2, &["f"])).transpose()?;
    let (sources, destination) = (matching(call.interp, &from)?, target(call.interp, &to, "")?);
    if sources.is_empty() {
        bail!("cannot find '{from}'");
    }
    if from.contains('*') {
        fs::create_dir_all(&destination).map_err(|cause| io::failure("make the folder", &destination, cause))?;
    }
    for source in sources {
        let goes_inside = destination.is_dir() && (call.name == "movefile" || !source.is_dir() || from.contains('*'));
        let path =
            if goes_inside { destination.join(source.file_name().unwrap_or_default()) } else { destination.clone() };
        if normal(&path).starts_with(normal(&source)) {
            return Err(io::failure(&call.name[..4], &source, "the destination is the source, or lies in it"));
        }
        match call.name {
            "copyfile" => copy(&source, &path)?,
            _ => fs::rename(&source, &path).map_err(|cause| io::failure("move", &source, cause))?,
        }
    }
    Ok(())
}

fn copy(source: &Path, destination: &Path) -> Result<()> {
    if !source.is_dir() {
        let mut file = io::open(source)?;
        return io::write_atomically(destination, |out| std::io::copy(&mut file, out).map(drop));
    }
    fs::create_dir_all(destination).map_err(|cause| io::failure("make the folder", destination, cause))?;
    let inside = entries(source).into_iter().filter(|path| !(path.is_symlink() && path.is_dir()));
    inside.into_iter().try_for_each(|path| copy(&path, &destination.join(path.file_name().unwrap_or_default())))
}
