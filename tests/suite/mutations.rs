//! Feeds the parser and the readers seeded mutations of good input. Each must answer or refuse, and never panic.
//!
//! `NNLAB_FUZZ_ROUNDS` raises the number of rounds, and `NNLAB_FUZZ_SEED` picks another stream.

use crate::support::project;
use nnlab::diag::{Source, render};
use nnlab::io::mat::{self, Request, Version};
use nnlab::numeric::Random;
use nnlab::value::{Text, Value};
use nnlab::{display, engine, syntax};
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn setting(name: &str, default: u32) -> u32 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// The files under `tests/files` that have one of some extensions.
fn samples(extensions: &[&str]) -> Vec<Vec<u8>> {
    let folders = fs::read_dir(project("tests/files")).unwrap().flat_map(|folder| fs::read_dir(folder.unwrap().path()));
    let mut paths: Vec<_> = folders.flatten().map(|file| file.unwrap().path()).collect();
    paths.retain(|path| {
        !path.ends_with("expected.txt") && extensions.iter().any(|end| path.extension() == Some(end.as_ref()))
    });
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// Runs `check` on samples with a few bytes changed, dropped or repeated, or with some of `pieces` put in.
fn mutate(samples: &[Vec<u8>], pieces: &[&[u8]], mut check: impl FnMut(&[u8])) {
    assert!(!samples.is_empty());
    let mut random = Random::new(setting("NNLAB_FUZZ_SEED", 1));
    let mut below = |count: usize| (random.uniform() * count as f64) as usize;
    for round in 0..setting("NNLAB_FUZZ_ROUNDS", 500) {
        let mut bytes = samples[below(samples.len())].clone();
        for _ in 0..=below(6) {
            let start = below(bytes.len());
            let end = bytes.len().min(start + below(24));
            let piece = pieces[below(pieces.len())];
            let (replaced, new) = match below(12) {
                0 => (start..bytes.len(), Vec::new()),
                1 | 2 => (start..end, Vec::new()),
                3 => (start..start, bytes[start..end].repeat(below(8))),
                4 | 5 => (start..end.min(start + 1), vec![below(256) as u8]),
                6..=8 => (start..bytes.len().min(start + piece.len()), piece.to_vec()),
                _ => (start..start, piece.to_vec()),
            };
            bytes.splice(replaced, new);
        }
        let survived = catch_unwind(AssertUnwindSafe(|| check(&bytes))).is_ok();
        assert!(survived, "round {round} panicked on b\"{}\"", bytes.escape_ascii());
    }
}

fn pieces(listed: &str) -> Vec<&[u8]> {
    listed.split('¦').map(str::as_bytes).collect()
}

fn parse_every_way(bytes: &[u8]) {
    let text = syntax::decode(bytes);
    let outcome = syntax::parse(Source::new("m.m", None, text.clone()));
    match &outcome {
        Ok(program) => assert!(program.source.text == text || !program.repairs.is_empty()),
        Err(error) => assert!(error.place.is_some() && render(error).contains("m.m")),
    }
    syntax::is_complete(&text);
    assert!(syntax::highlight(&text).iter().all(|(span, _)| text.get(span.range()).is_some()));
}

#[test]
fn scripts() {
    engine::run_on_thread(|| {
        let cases = fs::read_to_string(project("tests/cases/syntax.cases")).unwrap();
        let scripts = cases.split("=== ").filter_map(|case| case.split_once('\n')?.1.split("\n--- ").next());
        let pieces =
            "(¦)¦[¦]¦{¦}¦'¦\"¦...¦\n¦;¦,¦ ¦%¦\n%{\n¦\n%}\n¦@¦@(¦~¦!¦=¦.¦:¦^¦-¦end¦if ¦else¦function ¦try ¦catch ¦1e¦.(";
        mutate(
            &scripts.map(|script| script.as_bytes().to_vec()).collect::<Vec<_>>(),
            &self::pieces(pieces),
            parse_every_way,
        );
    });
}

#[test]
fn pasted_scripts() {
    let listed = "‘¦’¦“¦”¦'¦（¦）¦；¦，¦％¦＝¦–¦…¦\u{a0}¦\u{3000}¦\u{200b}¦\u{2028}¦\r¦\n>> ¦\n12: ¦\n3 ¦...¦\n¦．¦１";
    engine::run_on_thread(move || mutate(&samples(&["m"]), &pieces(listed), parse_every_way));
}

#[test]
fn mat_files() {
    let load = |mut bytes: &[u8]| {
        mat::decode(&mut bytes, &Request { wanted: &|_| true, revive: &|_, fields| Ok(fields.into()) })
    };
    let mut files = samples(&["mat"]);
    let (mut interp, _) = engine::capture();
    let code = "{1+2i, int8([1 2]), \"a\", [\"b\" \"c\"], @(x) x, true(2), struct('a', {1, 'é'}), table(1), zeros(1, 2, 2), {}}";
    let mixed = interp.eval(code, nnlab::interp::Scope::Current, 1).unwrap();
    for (value, version) in [(mixed, Version::Plain), (Value::row(vec![1.0, 2.0]), Version::Level4)] {
        files.push(mat::encode(&[(Text::from("x"), value)], version).unwrap().concat());
    }
    let pieces: [&[u8]; 9] = [&[0], &[1], &[2], &[5], &[14], &[16], &[17], &[255; 4], &[255, 255, 255, 127]];
    mutate(&files, &pieces, |bytes| {
        // Whatever was loaded can be shown and saved again.
        let variables = load(bytes).map(|contents| contents.variables).unwrap_or_default();
        variables.iter().for_each(|(_, value)| drop(display::brief(value)));
        if let Ok(again) = mat::encode(&variables, Version::Plain) {
            assert!(load(&again.concat()).is_ok());
        }
    });
}

/// Runs each call on a mutated file named `d`.
fn read_with(extensions: &'static [&str], pieces: Vec<&'static [u8]>, calls: &'static [&str]) {
    engine::run_on_thread(move || {
        let folder = tempfile::tempdir().unwrap();
        let (mut interp, captured) = engine::capture();
        interp.path.set_working_folder(folder.path().into());
        mutate(&samples(extensions), &pieces, |bytes| {
            fs::write(folder.path().join("d"), bytes).unwrap();
            for call in calls {
                if let Err(error) = interp.run_source(Source::new("m.m", None, *call)) {
                    assert!(error.message.contains("cannot"), "{call}: {error}");
                }
            }
            captured.take();
        });
    });
}

#[test]
fn text_tables() {
    let calls = &[
        "readmatrix('d');",
        "readcell('d', 'Range', 'B2:C9');",
        "readtable('d')",
        "importdata('d');",
        "load('d', '-ascii');",
        "csvread('d', 1, 1);",
        "dlmread('d');",
        "textread('d');",
        "f = fopen('d'); fgetl(f); fread(f, 1); fscanf(f, '%f,'); textscan(f, '%q%f%s', 'Delimiter', ','); ftell(f); fclose(f);",
    ];
    read_with(&["csv", "txt", "data"], pieces(",¦;¦\t¦ ¦\n¦\r¦\"¦.¦1,5¦1.234,5¦NaN¦x¦，¦\u{feff}¦%¦|¦\0¦-¦e9"), calls);
}

#[test]
fn workbooks() {
    let pieces: Vec<&[u8]> = vec![&[0], &[1], &[255], &[255; 2], &[255; 4]];
    read_with(&["xls", "xlsx"], pieces, &["[n, t, r] = xlsread('d');"]);
}
