//! The example scripts, and the code in the manual.

use crate::support::{project, run, run_file};

#[test]
fn the_examples_print_their_known_results() {
    let expected = [
        ("perceptron_gates", ", 0 wrong"),
        ("purelin_curve", "purelin(-2) = -2"),
        ("linear_rate", "W = [0.50 0.50], b = -0.25"),
        ("linear_design", "1.00 2.00 -1.00"),
        ("multilayer_xor", "0 1 1 0"),
        ("radial_fit", "goal met: 1"),
    ];
    for (name, result) in expected {
        let outcome = run_file(&project(&format!("scripts/examples/{name}.m")));
        assert!(outcome.stdout.contains(result) && outcome.stderr.is_empty(), "{name}: {outcome:?}");
    }
}

#[test]
fn the_code_in_the_introductory_pages_runs() {
    for page in ["README.md", "docs/getting-started.md", "docs/lessons.md"] {
        let text = std::fs::read_to_string(project(page)).unwrap();
        let blocks: Vec<_> = text.split("```matlab").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        assert!(!blocks.is_empty(), "{page}");
        blocks.into_iter().map(run).for_each(|outcome| assert!(!outcome.failed, "{page}: {outcome:?}"));
    }
}
