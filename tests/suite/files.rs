//! Each folder of `tests/files` holds a script, the files that it reads and its exact output.

use crate::support::{project, run_file};
use std::fs;

#[test]
fn ordinary_files_are_read() {
    let folders: Vec<_> = fs::read_dir(project("tests/files")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    for folder in folders.iter().filter(|path| path.is_dir()) {
        let outcome = run_file(&folder.join("main.m"));
        let expected = fs::read_to_string(folder.join("expected.txt")).unwrap();
        assert!(!outcome.failed && outcome.stdout == expected, "{}: {outcome:?}", folder.display());
    }
}
