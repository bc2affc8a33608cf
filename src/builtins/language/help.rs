//! Help and the reference, all drawn from the declarations.

use crate::diag::Result;
use crate::interp::{Call, Entry, Found, Library};
use crate::value::Value;
use crate::{builtins, io, syntax};
use std::collections::BTreeMap;
use std::fmt::Write;

builtins! {
    /// Shows a function's call forms and an example, or a file's opening comment. Alone, lists all the functions.
    ///
    /// >> disp(contains(help('numel'), 'number of elements'))
    /// 1
    "help NAME" | "help" | "text = help(name)" | "doc NAME" => |call| {
        let text = if call.is_empty() { contents(call.interp.library) } else { page(call)? };
        call.give_or_print(text)
    };

    /// Lists the functions whose name or description holds a word.
    ///
    /// >> lookfor circumference
    /// pi - The ratio of a circle's circumference to its diameter.
    "lookfor WORD" => |call| {
        let word = call.text(0)?.to_lowercase();
        let matches = |entry: &&Entry| entry.name.to_lowercase().contains(&word) || entry.builtin.description().to_lowercase().contains(&word);
        let found = call.interp.library.entries().into_iter().filter(matches);
        let text: String = found.map(|entry| format!("{:18} - {}\n", entry.name, entry.builtin.summary())).collect();
        call.interp.print(if text.is_empty() { "Nothing found.\n" } else { &text }).map(|()| Value::Unset)
    };

    /// Says whether a name is a variable, a file or a built-in.
    ///
    /// >> which sum
    /// built-in (sum)
    "which NAME" | "text = which(name)" | "which NAME -all" => |call| {
        // Only one function of a name is ever in reach, so '-all' lists the same.
        let at = usize::from(call.len() > 1 && call.text(0)? == "-all");
        call.optional(1 - at, |call, at| call.choice(at, &["-all"]))?;
        let name = call.text(at)?;
        let file = || call.interp.path.folders().map(|folder| folder.join(&name)).find(|path| path.is_file()).map(Found::File);
        let text = match call.interp.find_function(&name).or_else(file) {
            _ if call.interp.variable(&name).is_some() => "variable".into(),
            Some(Found::File(path)) => path.display().to_string(),
            Some(Found::Local) => "local function".into(),
            Some(Found::Builtin(_)) => format!("built-in ({name})"),
            None if call.outputs > 0 => String::new(),
            None => format!("'{name}' not found."),
        };
        if call.outputs > 0 { Ok(text.into()) } else { call.interp.print(&(text + "\n")).map(|()| Value::Unset) }
    };
}

fn indented(text: &str, indent: &str) -> String {
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}

fn page(call: &mut Call) -> Result<String> {
    let name = call.text(0)?;
    let name = name.trim_end_matches(".m");
    match call.interp.find_function(name) {
        Some(Found::Builtin(Entry { builtin, .. })) => {
            let forms = indented(&builtin.forms.join("\n"), "  ");
            Ok(format!(
                "{forms}\n{}\n  Example:\n{}",
                indented(&builtin.description(), "  "),
                indented(&builtin.transcript(), "    ")
            ))
        }
        Some(Found::File(path)) => {
            let text = io::read_script(&path)?;
            let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty() || line.starts_with("function"));
            let comment: String =
                lines.map_while(|line| line.strip_prefix('%')).map(|line| format!(" {line}\n")).collect();
            Ok(if comment.is_empty() { format!("{name}.m has no opening comment.\n") } else { comment })
        }
        _ if syntax::KEYWORDS.contains(&name) => {
            Ok(format!("`{name}` is a keyword of the language, used as in MATLAB.\n"))
        }
        // MATLAB goes on after this too.
        _ => Ok(format!(
            "There is no help for `{name}`. {}\n",
            call.interp.undefined(name).hint.as_deref().unwrap_or_default()
        )),
    }
}

fn by_subject(library: &Library) -> BTreeMap<&str, Vec<&Entry>> {
    let mut subjects = BTreeMap::<_, Vec<_>>::new();
    for entry in library.entries() {
        subjects.entry(entry.subject).or_default().push(entry);
    }
    subjects
}

fn contents(library: &Library) -> String {
    let mut text = String::new();
    for (subject, entries) in by_subject(library) {
        let names: Vec<_> = entries.iter().map(|entry| entry.name).collect();
        let _ = writeln!(text, "{subject}\n{}", indented(&textwrap::fill(&names.join(" "), 76), "  "));
    }
    text + "`help NAME` describes one of them, and `lookfor WORD` searches.\n"
}

/// The page `docs/reference.md`.
pub fn reference(library: &Library) -> String {
    let mut text = String::from("# Reference\n\nMade by `nnlab reference` from the same declarations as `help`.\n");
    for (subject, entries) in by_subject(library) {
        let _ = writeln!(text, "\n## {subject}");
        let mut builtins = indexmap::IndexMap::<_, (_, Vec<_>)>::new();
        for entry in entries {
            builtins.entry(entry.builtin.forms).or_insert((entry.builtin, Vec::new())).1.push(entry.name);
        }
        for (builtin, names) in builtins.values() {
            let (forms, description, example) =
                (builtin.forms.join("`, `"), builtin.description(), builtin.transcript());
            let _ = writeln!(text, "\n### {}\n\n`{forms}`\n\n{description}\n\n```\n{example}\n```", names.join(", "));
        }
    }
    text
}
