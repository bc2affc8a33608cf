//! Every kind of plot, from the sections of `tests/figures/gallery.m`: its drawing in a terminal and in a file.

use crate::support::project;
use nnlab::figure::{self, Figure, Look};
use nnlab::{diag, engine};
use std::sync::LazyLock;

/// The name of each section, and the last figure that it draws.
static GALLERY: LazyLock<Vec<(String, Figure)>> = LazyLock::new(|| {
    let script = std::fs::read_to_string(project("tests/figures/gallery.m")).unwrap();
    let sections = script.split("%% ").skip(1).map(|section| section.split_once('\n').unwrap());
    sections.map(|(name, code)| (name.trim().into(), drawn(code))).collect()
});

fn drawn(code: &str) -> Figure {
    let code = code.to_owned();
    engine::run_on_thread(move || {
        let (mut interp, _) = engine::capture();
        engine::run(&mut interp, "rng(1);").unwrap();
        engine::run(&mut interp, &code).unwrap_or_else(|error| panic!("{}", diag::render(&error)));
        interp.figures.iter().last().expect("a figure").clone()
    })
}

#[test]
fn terminal_drawings() {
    let all = |look: Look, width: u16, height: u16| -> String {
        GALLERY
            .iter()
            .map(|(name, figure)| format!("=== {name}\n{}", figure::to_text(figure, look, width, height)))
            .collect()
    };
    insta::assert_snapshot!("figures_in_braille", all(Look { ascii: false, color: false }, 80, 24));
    insta::assert_snapshot!("figures_in_ascii", all(Look { ascii: true, color: false }, 64, 18));
}

#[test]
fn every_kind_fits_any_screen() {
    for (name, figure) in GALLERY.iter() {
        for (width, height) in [(1, 1), (2, 3), (12, 4), (13, 5), (30, 6), (38, 9), (140, 40)] {
            let text = figure::to_text(figure, Look { ascii: true, color: true }, width, height);
            assert_eq!(text.lines().count(), usize::from(height), "{name}");
            assert!(text.is_ascii() || name == "chinese", "{name}");
        }
    }
}

#[test]
fn every_kind_renders_with_ink_on_it() {
    for (name, figure) in GALLERY.iter() {
        let image = figure::to_image(figure, 0.5).unwrap();
        let inked = image.pixels().filter(|pixel| pixel.0 != [255; 3]).count();
        assert!((500..image.len() / 3 * 9 / 10).contains(&inked), "{name} has {inked} pixels of ink");
    }
}

#[test]
fn escape_bytes_in_labels_never_reach_the_terminal() {
    let figure = drawn(
        "bad = [char(27) ']0;x' char(7) char(155) '7m']; plot(1:3); title(['Loss' bad]); xlabel(bad); ylabel(bad);
         legend(bad); text(2, 2, bad); xticklabels({bad}); sgtitle(bad);",
    );
    let text = figure::to_text(&figure, Look::default(), 80, 24);
    assert!(text.contains("Loss") && !text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

#[test]
fn odd_data_and_settings_still_draw() {
    let plots = [
        "plot(v, v)",
        "semilogy(v)",
        "bar(v)",
        "stem(v)",
        "area(v)",
        "scatter(v, v, v, v)",
        "plot3(v, v, v)",
        "surf(v' * v)",
        "contourf(v' * v)",
        "imagesc(v' * v)",
        "quiver(v, v)",
        "fill(v, v, v)",
        "errorbar(v, v)",
        "text(v, v, 'a')",
        "pcolor(v, v, v' * v)",
    ];
    for data in ["[NaN NaN]", "[Inf -Inf]", "[1e308 -1e308]", "[0 0]", "[1e-320 0]", "[1 1+eps]"] {
        for (plot, setting) in plots
            .iter()
            .zip(["axis equal", "axis image", "view(3)", "colorbar", "set(gca, 'XScale', 'log')"].iter().cycle())
        {
            let figure = drawn(&format!("v = {data}; {plot}; {setting}; legend show"));
            assert_eq!(figure::to_text(&figure, Look { ascii: false, color: true }, 50, 14).lines().count(), 14);
            assert!(!figure::to_svg(&figure).contains("\"NaN"), "{plot} of {data}");
        }
    }
}

#[test]
fn a_tangle_of_lines_becomes_a_bitmap_under_later_markers() {
    let svg = figure::to_svg(&drawn(
        "plot(sin(reshape(1:60000, 20, []) .^ 2)); hold on; plot(9, 0, 'o', 'Color', '#123456');",
    ));
    assert!(svg.matches("<path").count() < 300);
    assert!(svg.find("<image").unwrap() < svg.find("#123456").unwrap());
}
