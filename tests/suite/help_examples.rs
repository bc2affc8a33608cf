//! Every built-in has an example, which prints what its help says.

use crate::support::{run, squeezed};
use nnlab::builtins::LIBRARY;
use std::collections::HashSet;

#[test]
fn every_help_example_prints_what_it_shows() {
    let (mut seen, mut failures) = (HashSet::new(), Vec::new());
    for entry in LIBRARY.entries().into_iter().filter(|entry| seen.insert(entry.builtin.forms)) {
        let example = entry.builtin.example();
        let outcome = run(&example.code);
        if example.code.is_empty() || outcome.failed || squeezed(&outcome.stdout) != squeezed(&example.output) {
            failures
                .push(format!("{}: wanted\n{}got\n{}{}", entry.name, example.output, outcome.stdout, outcome.stderr));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
