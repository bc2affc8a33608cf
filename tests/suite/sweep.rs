//! Every built-in is called with wrong counts, types and shapes, and must answer or refuse.
//!
//! `NNLAB_SWEEP` sets the number of random calls for each built-in.

use nnlab::builtins::LIBRARY;
use nnlab::engine;
use nnlab::interp::Entry;
use nnlab::numeric::Random;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// Only a guard against a hang; nothing here measures time.
const PATIENCE: Duration = Duration::from_secs(120);

const AWKWARD: &[&str] = &[
    "[]",
    "zeros(0,3)",
    "zeros(1,0)",
    "NaN",
    "Inf",
    "-Inf",
    "-1",
    "0",
    "1",
    "2",
    "3",
    "0.5",
    "1e12",
    "1e300",
    "[1 2]",
    "[1 2 3]",
    "[3;1;2]",
    "[1 NaN Inf]",
    "[0 1;1 0]",
    "[1 2 3;4 5 6]",
    "ones(2,2,2)",
    "true",
    "[true false]",
    "1i",
    "int8(3)",
    "''",
    "'abc'",
    "['ab';'cd']",
    "'é'",
    "\"s\"",
    "{}",
    "{1}",
    "{'a','b'}",
    "{[1;2],[]}",
    "struct",
    "struct('a',{})",
    "struct('a',{1,2})",
    "@sin",
    "net",
];

/// These would leave the test's folder.
const SKIPPED: &[&str] = &["cd", "chdir"];

fn calls(entry: &Entry, count: usize) -> Vec<String> {
    let mut random =
        Random::new(entry.name.bytes().fold(1, |seed: u32, byte| seed.wrapping_mul(31).wrapping_add(byte.into())));
    let mut below = |bound: usize| (random.uniform() * bound as f64) as usize;
    let (least, most) = (*entry.inputs.start(), (*entry.inputs.end()).min(entry.inputs.start() + 4));
    let mut call = |nth: usize| {
        // First each awkward value in every place, then random mixtures, now and then of a wrong number.
        let inputs = if nth < AWKWARD.len() {
            least.max(1)
        } else {
            (least + below(most - least + 1) + below(20) / 19).saturating_sub(below(20) / 19)
        };
        let arguments: Vec<_> =
            (0..inputs).map(|_| AWKWARD[if nth < AWKWARD.len() { nth } else { below(AWKWARD.len()) }]).collect();
        let outputs = ["", "a = ", "[a, b] = ", "[a, b, c] = "][below(entry.most_outputs.min(3) + 1)];
        format!("{outputs}{}({});", entry.name, arguments.join(", "))
    };
    (0..AWKWARD.len() + count).map(&mut call).collect()
}

fn sweep(progress: Sender<String>) -> Vec<String> {
    let count = std::env::var("NNLAB_SWEEP").map_or(60, |count| count.parse().unwrap());
    let mut panics = Vec::new();
    for entry in LIBRARY.entries().into_iter().filter(|entry| !SKIPPED.contains(&entry.name)) {
        let (folder, (mut interp, captured)) = (tempfile::tempdir().unwrap(), engine::capture());
        interp.path.set_working_folder(folder.path().into());
        engine::run(&mut interp, "net = newff([0 1; 0 1], [2 1]); net.trainParam.epochs = 2;").unwrap();
        let panicking = calls(entry, count).into_iter().find_map(|call| {
            progress.send(call.clone()).unwrap();
            captured.take();
            engine::run(&mut interp, &call)
                .err()
                .filter(|error| error.identifier == engine::PANIC)
                .map(|error| format!("{call} {error}"))
        });
        panics.extend(panicking);
    }
    panics
}

#[test]
fn no_builtin_panics_or_hangs() {
    let (sender, progress) = channel();
    let sweeper = engine::spawn(move || sweep(sender));
    let mut last = String::new();
    loop {
        match progress.recv_timeout(PATIENCE) {
            Ok(call) => last = call,
            Err(RecvTimeoutError::Timeout) => panic!("{last} does not return"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let panics = sweeper.join().unwrap();
    assert!(panics.is_empty(), "{}", panics.join("\n"));
}
