//! Networks that leave the interpreter and come back, and the speed of the training functions in epochs.

use crate::support::{Outcome, project, run, run_file};
use nnlab::builtins::toolbox::NetworkObject;
use nnlab::engine;

/// Runs code that can call the functions in `tests/networks`, and load the files there.
fn with_fixtures(code: &str) -> String {
    format!("addpath('{}');\n{code}", project("tests/networks").display().to_string().replace('\'', "''"))
}

fn stdout(outcome: Outcome) -> String {
    assert!(!outcome.failed, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn saving_and_loading_changes_no_bit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    engine::run_on_thread(move || {
        let (mut interp, _) = engine::capture();
        interp.path.set_working_folder(path);
        for seed in 0..100 {
            let makers = ["random_network", "random_network", "random_network", "narxnet", "newhop([1; -1])"];
            let maker = makers[seed % makers.len()];
            let code = format!("rng({seed}); before = {maker}; save net before; s = load('net'); after = s.before;");
            engine::run(&mut interp, &with_fixtures(&code)).unwrap();
            // Debug text tells every double apart, and has NaN equal to NaN.
            let [before, after] = ["before", "after"].map(|name| {
                format!("{:?}", interp.variable(name).unwrap().as_object::<NetworkObject>().unwrap().network)
            });
            assert_eq!(before, after, "seed {seed}");
            engine::run(&mut interp, "assert(isequaln(before, after))").unwrap();
        }
    });
}

#[test]
fn generated_functions_give_the_outputs_of_sim() {
    let code = "for seed = 1:60
        rng(seed);
        [net, X] = random_network;
        name = sprintf('generated%d', seed);
        genFunction(net, name);
        expected = cell2mat(net(X));
        gap = cell2mat(feval(name, X)) - expected;
        fprintf('%d', all(abs(gap(:)) <= 1e-8 * (1 + abs(expected(:)))));
    end";
    assert_eq!(stdout(run(&with_fixtures(code))), "1".repeat(60));
}

#[test]
fn files_of_the_first_format_still_load() {
    let code = "load('format-1.mat');
        same = @(a, b) max(abs(a(:) - b(:))) < 1e-10;
        fprintf('%d %d %s', same(fit(P), fitted), same(cell2mat(loop(X)), cell2mat(looped)), fit.userdata);";
    assert_eq!(stdout(run(&with_fixtures(code))), "1 1 kept");
}

#[test]
fn training_functions_need_at_most_twice_the_reference_epochs() {
    // Medians over 30 starts from an independent NumPy implementation, in the order of the script's table.
    let sine = [5.0, 39.0, 52.5, 61.0, 50.0, 56.5, 53.5, 85.0, 601.5];
    let parity = [5.0, 10.5, 12.5, 20.0, 11.0, 9.0, 9.0, 12.0, 117.0];
    let table = stdout(run_file(&project("scripts/examples/compare_training.m")));
    let rows: Vec<&str> = table.lines().filter(|line| line.starts_with("train")).collect();
    assert_eq!(rows.len(), sine.len());
    for (row, reference) in rows.into_iter().zip(sine.into_iter().zip(parity)) {
        let medians: Vec<f64> = row.split_whitespace().flat_map(str::parse).collect();
        assert!(medians[0] <= 2.0 * reference.0 && medians[1] <= 2.0 * reference.1, "{row}");
    }
}

#[test]
fn progress_lines_are_printed_on_request() {
    let code = "net = setwb(newff([1 2], 1, {'purelin'}, 'traingd'), [0; 0]);
        net.trainParam.showCommandLine = true;
        net.trainParam.epochs = 0;
        net = train(net, [1 2], [1 2]);";
    let printed = stdout(run(code));
    // At zero weights the error is (1 + 4) / 2, and the gradient is the length of [3 5].
    let figures = ", Performance 2.5/0, Gradient 5.831/1e-05, Validation Checks 0/6\n";
    assert!(printed.starts_with("Training with TRAINGD.\nEpoch 0/0, Time ") && printed.contains(figures), "{printed}");
    assert!(printed.ends_with("Training with TRAINGD completed: Maximum epoch reached.\n"), "{printed}");
}
