//! Figures built from Rust, as the workbench builds them.

use nnlab::figure::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

const BRAILLE: Look = Look { ascii: false, color: false };
const ASCII: Look = Look { ascii: true, color: false };
const COLOR: Look = Look { ascii: false, color: true };

fn figure_of(axes: Axes) -> Figure {
    Figure { axes: vec![axes], ..Figure::new(1) }
}

fn errors() -> Axes {
    let epochs: Vec<f64> = (0..=40).map(f64::from).collect();
    let curve = |floor: f64| epochs.iter().map(|epoch| floor + (-epoch / 4.0).exp()).collect::<Vec<_>>();
    let mut axes = Axes { legend: Some(Legend::default()), ..Axes::default() };
    axes.series.push(Series::line(epochs.clone(), curve(0.0)).named("train"));
    axes.series.push(Series::line(epochs.clone(), curve(0.02)).colored(Color::nth(1)).named("val"));
    axes.series.push(Series::y_rule(1e-3).dashed(Dash::Dotted).named("goal"));
    (axes.y.log, axes.y.label, axes.x.label) = (true, "mse".into(), "epoch".into());
    axes
}

fn decisions() -> Axes {
    let (grid, range) = (Grid { rows: 41, columns: 41 }, [-2.0, 2.0]);
    let sums: Vec<f64> = (0..41 * 41).map(|at| f64::from(at / 41 + at % 41) / 10.0 - 4.0).collect();
    let mut axes = Axes::default();
    axes.series.push(Series::regions(
        range,
        range,
        grid,
        sums.iter().map(|&sum| f64::from(sum > 0.5)).collect::<Vec<_>>(),
    ));
    axes.series.push(Series::level_line(range, range, grid, sums, 0.5));
    axes.series.push(Series::markers(vec![-1.0, 0.0], vec![0.0, -1.0], Marker::Circle));
    axes.series.push(Series::markers(vec![1.0], vec![1.0], Marker::Plus).colored(Color::nth(1)).with_glyph('B'));
    axes.x.set_limits(-2.0, 2.0);
    axes.y.set_limits(-2.0, 2.0);
    axes
}

fn network() -> Diagram {
    let link = |from, delays: &[usize]| DiagramLink { from, delays: delays.to_vec(), weights: Vec::new() };
    let layer = |name: &str, size, transfer: &str, links| DiagramLayer {
        name: name.into(),
        size,
        transfer: transfer.into(),
        links,
        is_output: name == "Output",
    };
    let hidden = layer(
        "Hidden",
        20,
        "tansig",
        vec![link(DiagramSource::Input(0), &[0]), link(DiagramSource::Layer(0), &[1, 2])],
    );
    Diagram {
        inputs: vec![2],
        layers: vec![hidden, layer("Output", 1, "purelin", vec![link(DiagramSource::Layer(0), &[])])],
    }
}

#[test]
fn small_panes() {
    let drawn =
        [errors(), decisions()].map(|axes| [BRAILLE, ASCII].map(|look| to_text(&figure_of(axes.clone()), look, 38, 9)));
    insta::assert_snapshot!(drawn.as_flattened().join("\n"));
}

#[test]
fn network_diagram() {
    let drawn = [(BRAILLE, 60, 20), (ASCII, 38, 9)].map(|(look, width, height)| {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        network().draw(look, buffer.area, &mut buffer);
        buffer
            .content
            .chunks(width.into())
            .map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>() + "|\n")
            .collect::<String>()
    });
    insta::assert_snapshot!(drawn.join("\n"));
}

#[test]
fn a_cell_maps_back_to_the_point_drawn_in_it() {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 30));
    let viewport = draw_axes(&decisions(), COLOR, Rect::new(10, 5, 45, 20), &mut buffer);
    let cell = buffer.area.positions().find(|&at| buffer[at].symbol() == "B").expect("the sample is drawn");
    let (x, y) = viewport.data_at(cell.x, cell.y).expect("it is in the plot box");
    assert!((x - 1.0).abs() < 0.06 && (y - 1.0).abs() < 0.12, "{x}, {y}");
    assert_eq!(viewport.data_at(10, 5), None);
}

#[test]
fn every_small_size_stays_inside_its_area() {
    let mut busy = errors();
    (busy.title, busy.colorbar, busy.right) = ("训练误差".into(), Some(Colorbar::default()), Some(Axis::default()));
    let solid = Axes { view: Axes::SOLID_VIEW, ..busy.clone() };
    for axes in [busy, solid, decisions(), network().axes(7, 0.2)] {
        for (width, height) in (0..36).flat_map(|width| (0..16).map(move |height| (width, height))) {
            let (area, mut buffer) = (Rect::new(2, 1, width, height), Buffer::empty(Rect::new(0, 0, 40, 18)));
            draw_axes(&axes, COLOR, area, &mut buffer);
            assert!(buffer.area.positions().all(|at| area.contains(at) || buffer[at].symbol() == " "));
        }
    }
}

#[test]
fn chinese_labels_take_two_cells_each() {
    let mut axes = decisions();
    axes.series.push(Series::text(0.0, 0.0, "分类边界", [Align::Middle; 2]));
    axes.right = Some(Axis { ticks: Some(Vec::new()), ..Axis::default() });
    let text = to_text(&figure_of(axes), BRAILLE, 40, 12);
    assert!(text.contains("分类边界"));
    assert!(text.lines().take(10).all(|line| line.width() == 40), "{text}");
}

#[test]
fn ascii_is_ascii_and_colour_is_optional() {
    let mut axes = errors();
    axes.title = r"\alpha^2".into();
    let figure = figure_of(axes);
    assert!(to_text(&figure, Look { ascii: true, color: true }, 60, 20).is_ascii());
    assert!(!to_text(&figure, BRAILLE, 60, 20).contains('\x1b'));
    assert!(to_text(&figure, COLOR, 60, 20).contains("\x1b[0;38;5;"));
}

#[test]
fn markup_stays_text_in_the_svg() {
    let words = "<script>a</script> & \"b\" ]]>";
    let svg = to_svg(&figure_of(Axes { title: format!("{words}\u{1}\u{1b}").into(), ..errors() }));
    let document = resvg::usvg::roxmltree::Document::parse(&svg).expect("well-formed XML");
    assert!(document.descendants().any(|node| node.text() == Some(words)));
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn a_lone_spike_in_a_million_points_is_drawn() {
    let x: Vec<f64> = (0..1_000_000).map(f64::from).collect();
    let y: Vec<f64> = x.iter().map(|&x| f64::from(x == 512_345.0)).collect();
    let figure = figure_of(Axes { series: vec![Series::line(x, y).colored(Color::RED)], ..Axes::default() });
    assert!(to_svg(&figure).len() < 100_000);
    let image = to_image(&figure, 1.0).expect("it renders");
    // The plot box spans 0.13 to 0.905 of 560 pixels.
    let red: Vec<u32> = (0..560).filter(|&x| image[(x, 100)][0] > image[(x, 100)][1].saturating_add(40)).collect();
    assert!(!red.is_empty() && red.iter().all(|x| x.abs_diff(295) <= 1), "{red:?}");
}

#[test]
fn changes_are_reported_once_even_after_closing() {
    let mut figures = Figures::default();
    figures.keep_closed(true);
    let axes = figures.current_axes();
    figures.add_series(axes, Series::line(vec![1.0], vec![1.0]));
    assert_eq!(figures.open(), 2);
    figures.close(1);
    assert_eq!(figures.take_changed().iter().map(|figure| figure.number).collect::<Vec<_>>(), [1, 2]);
    assert!(figures.take_changed().is_empty());
    assert_eq!(figures.take_closed().len(), 1);
    assert_eq!(figures.open(), 1);
}
