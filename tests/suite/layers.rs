//! A module uses only those on lower rows of the table in `docs/architecture.md`.

use crate::support::project;
use std::path::{Path, PathBuf};

const ROWS: &[&[&str]] = &[
    &["diag"],
    &["syntax", "numeric"],
    &["value", "nn", "figure"],
    &["display", "io"],
    &["interp"],
    &["builtins"],
    &["engine"],
    &["course"],
    &["repl", "workbench"],
    &["cli"],
];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension() == Some("rs".as_ref()))
        .collect()
}

#[test]
fn modules_use_only_lower_rows() {
    let uses = fancy_regex::Regex::new(r"(?<!\$)crate::(\w+|\{[^}]*\})").unwrap();
    for (row, modules) in ROWS.iter().enumerate() {
        for module in *modules {
            for file in sources(&project("src").join(module)) {
                let text = std::fs::read_to_string(&file).unwrap();
                for found in uses.captures_iter(&text) {
                    for used in found.unwrap().get(1).unwrap().as_str().split(|c: char| !c.is_alphanumeric()) {
                        let is_allowed = used == *module || !ROWS[row..].iter().any(|row| row.contains(&used));
                        assert!(is_allowed, "{} uses {used}", file.display());
                    }
                }
            }
        }
    }
}
