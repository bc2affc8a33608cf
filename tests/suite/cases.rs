//! Runs every file in `tests/cases`.
//!
//! A case is `=== name`, a script, and sections: `--- file NAME` (put beside the script), `--- stdout` (exact, but for
//! blanks at the ends of lines), `--- error` (the run fails, and standard error matches this pattern in any letter case)
//! and `--- stderr` (the same for a run that succeeds).

use crate::support::{project, run_file};
use rayon::prelude::*;
use std::fs;

fn trimmed(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_end().into()
}

fn check(case: &str) -> Result<(), String> {
    let case = format!("{case}\n");
    let mut sections = case.split("\n--- ").map(|section| section.split_once('\n').unwrap_or((section, "")));
    let (name, script) = sections.next().unwrap();
    let sections: Vec<_> = sections.collect();
    let folder = tempfile::tempdir().unwrap();
    let files = sections.iter().filter_map(|(header, text)| Some((header.strip_prefix("file ")?, *text)));
    for (file, text) in files.chain([("case.m", script)]) {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{text}\n")).unwrap();
    }
    let outcome = run_file(&folder.path().join("case.m"));
    let holds = |&(header, text): &(&str, &str)| match header {
        "stdout" => trimmed(&outcome.stdout) == trimmed(text),
        "error" | "stderr" => {
            fancy_regex::Regex::new(&format!("(?i){}", text.trim())).unwrap().is_match(&outcome.stderr).unwrap()
        }
        _ => header.starts_with("file "),
    };
    let must_fail = sections.iter().any(|(header, _)| *header == "error");
    let passes = outcome.failed == must_fail && sections.iter().all(holds) && !outcome.stderr.contains("panicked");
    if passes { Ok(()) } else { Err(format!("=== {name}\n{}\n{}", outcome.stdout, outcome.stderr)) }
}

#[test]
fn every_case_passes() {
    let files = fs::read_dir(project("tests/cases")).unwrap().map(|file| file.unwrap().path());
    let texts: Vec<_> =
        files.filter(|path| path.is_file()).map(|path| format!("\n{}", fs::read_to_string(path).unwrap())).collect();
    let cases: Vec<_> = texts.iter().flat_map(|text| text.split("\n=== ").skip(1)).collect();
    assert!(!cases.is_empty());
    // A pool of its own, since these threads wait while the scripts' products use the global one.
    let pool = rayon::ThreadPoolBuilder::new().build().unwrap();
    let failures: Vec<_> = pool.install(|| cases.par_iter().filter_map(|case| check(case).err()).collect());
    assert!(failures.is_empty(), "{} of {} cases failed:\n{}", failures.len(), cases.len(), failures.join("\n"));
}
