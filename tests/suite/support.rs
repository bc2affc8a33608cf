//! Running scripts in this process, each in a folder of its own.

use nnlab::{diag, engine};
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct Outcome {
    pub stdout: String,
    /// Warnings and advice, then the error if there was one.
    pub stderr: String,
    pub failed: bool,
}

/// A path in the repository.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs a script file, with its folder as the working folder.
pub fn run_file(file: &Path) -> Outcome {
    let file = file.to_owned();
    engine::run_on_thread(move || {
        let (mut interp, captured) = engine::capture();
        interp.path.set_working_folder(file.parent().unwrap().into());
        let error = engine::attempt(&mut interp, |interp| interp.run_file(&file)).err();
        let printed = captured.take();
        let stderr = printed.notes + &error.as_ref().map(diag::render).unwrap_or_default();
        Outcome { stdout: printed.output, stderr, failed: error.is_some() }
    })
}

/// Runs code as the script `case.m` in an empty folder.
pub fn run(code: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("case.m"), code).unwrap();
    run_file(&folder.path().join("case.m"))
}

/// The lines that have text, each with single blanks between its words.
pub fn squeezed(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
