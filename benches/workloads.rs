//! Times the scripts in `benches/language` and `benches/toolbox`: `cargo bench -- [PART OF A NAME]`.
//!
//! Each script prints `seconds S check C`: its own timing, and a figure of its result. If `PEER` holds a command,
//! such as `octave-cli -q`, the language scripts are timed in that too.

use std::path::{Path, PathBuf};
use std::process::Command;

const RUNS: usize = 3;

/// The median seconds, and the check figure.
fn measure(command: &[&str], script: &Path) -> Option<(f64, String)> {
    let run = || {
        let output = Command::new(command.first()?).args(&command[1..]).arg(script).output().ok()?;
        let printed = String::from_utf8(output.stdout).ok()?;
        let (seconds, check) = printed.rsplit_once("seconds ")?.1.split_once(" check ")?;
        Some((seconds.parse::<f64>().ok()?, check.trim().to_string()))
    };
    let mut runs: Vec<_> = (0..RUNS).map(|_| run()).collect::<Option<_>>()?;
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(runs.swap_remove(RUNS / 2))
}

fn main() -> std::io::Result<()> {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let peer = std::env::var("PEER").unwrap_or_default();
    for family in ["language", "toolbox"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(family);
        let mut scripts: Vec<PathBuf> = folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
        scripts.sort();
        for script in scripts {
            let name = script.file_stem().unwrap_or_default().to_string_lossy();
            if !name.contains(&wanted) {
                continue;
            }
            let (seconds, check) = measure(&[env!("CARGO_BIN_EXE_nnlab"), "run"], &script)
                .ok_or_else(|| std::io::Error::other(format!("{name} failed")))?;
            let theirs = (family == "language")
                .then(|| measure(&peer.split_whitespace().collect::<Vec<_>>(), &script))
                .flatten();
            let compared = theirs
                .map(|(theirs, check)| format!("peer {theirs:8.4} s  check {check:12} {:6.1}x", theirs / seconds));
            println!("{name:22} {seconds:8.4} s  check {check:12} {}", compared.unwrap_or_default());
        }
    }
    Ok(())
}
