//! A picture of a network, built from a plain description of its layers.

use super::{Align, Axes, Color, Dash, Label, Look, Marker, Paint, Series, draw_axes};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

/// Inputs and layers are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagramSource {
    Input(usize),
    Layer(usize),
}

/// A weight matrix that leads into a layer.
#[derive(Clone, Debug)]
pub struct DiagramLink {
    pub from: DiagramSource,
    /// Empty, or a lone 0, if there is no delay line.
    pub delays: Vec<usize>,
    /// Column by column, with a row for each neuron of the layer. If given, they colour the connections.
    pub weights: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct DiagramLayer {
    pub name: String,
    pub size: usize,
    pub transfer: String,
    pub links: Vec<DiagramLink>,
    pub is_output: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Diagram {
    /// The number of elements of each input.
    pub inputs: Vec<usize>,
    pub layers: Vec<DiagramLayer>,
}

/// The neurons drawn for one input or layer: the index and height of each.
struct Column {
    x: f64,
    top: f64,
    neurons: Vec<(usize, f64)>,
    /// The height at which some are left out.
    gap: Option<f64>,
}

impl Diagram {
    /// Draws the network into a pane, with as many neurons as there is room for.
    pub fn draw(&self, look: Look, area: Rect, buffer: &mut Buffer) {
        let rows = f64::from(area.height.max(4));
        let most = usize::from(area.height.saturating_sub(3)).div_ceil(if area.height > 14 { 2 } else { 1 });
        draw_axes(&self.axes(most.clamp(3, 7), 3.0 / rows), look, area, buffer);
    }

    /// The picture, with at most `most` neurons to a layer and the share `captions` of its height for text.
    pub fn axes(&self, most: usize, captions: f64) -> Axes {
        let mut axes = Axes { hidden: true, ..Axes::default() };
        let has_loops = (0..self.layers.len()).any(|at| self.layers[at].links.iter().any(|link| !is_direct(link, at)));
        let top = if has_loops { 0.84 } else { 1.0 };
        axes.x.set_limits(-0.5, self.layers.len() as f64 + 0.5);
        axes.y.set_limits(0.0, 1.0);
        let band = (top - captions) / self.inputs.len().max(1) as f64;
        let places = most.div_ceil(self.inputs.len().max(1)).max(3);
        let input = |(at, &size): (usize, &usize)| Column::new(0.0, size, places, top - band * at as f64, band);
        let inputs: Vec<Column> = self.inputs.iter().enumerate().map(input).collect();
        let layer =
            |(at, layer): (usize, &DiagramLayer)| Column::new(at as f64 + 1.0, layer.size, most, top, top - captions);
        let layers: Vec<Column> = self.layers.iter().enumerate().map(layer).collect();
        let caption = |x: f64, text: String| {
            Series::text(x, captions * 0.97, Label { literal: true, ..text.into() }, [Align::Middle, Align::Start])
        };
        for (at, (layer, column)) in self.layers.iter().zip(&layers).enumerate() {
            for link in &layer.links {
                let source = match link.from {
                    DiagramSource::Input(index) => inputs.get(index),
                    DiagramSource::Layer(index) => layers.get(index),
                };
                let Some(source) = source else { continue };
                let direct = is_direct(link, at);
                axes.series.extend(if direct {
                    connections(link, source, column, layer.size)
                } else {
                    detour(source, column, top)
                });
                if link.delays.iter().any(|&delay| delay > 0) {
                    let (x, y) = ((source.x + column.x) / 2.0, if direct { source.top } else { 1.0 });
                    let label =
                        Label { background: Some(Color::WHITE), size: Some(9.0), ..delay_text(&link.delays).into() };
                    axes.series.push(Series::text(x, y, label, [Align::Middle, Align::Start]));
                }
            }
            if layer.is_output {
                let x: Vec<f64> = column.neurons.iter().flat_map(|_| [column.x, column.x + 0.3, f64::NAN]).collect();
                let y: Vec<f64> = column.neurons.iter().flat_map(|&(_, y)| [y; 3]).collect();
                axes.series.push(Series::line(x, y).colored(Color::GREY));
                let tips: Vec<f64> = column.neurons.iter().map(|&(_, y)| y).collect();
                let heads = Series::markers(vec![column.x + 0.3; tips.len()], tips, Marker::Right);
                axes.series.push(heads.colored(Color::GREY).with_markers(5.0, Paint::Flat));
            }
            axes.series.push(caption(column.x, format!("{}\n{}\n{}", layer.name, layer.size, layer.transfer)));
        }
        if !inputs.is_empty() {
            let sizes: Vec<String> = self.inputs.iter().map(usize::to_string).collect();
            axes.series.push(caption(0.0, format!("Input\n{}", sizes.join(" + "))));
        }
        axes.series.extend(inputs.iter().flat_map(|column| column.series(Marker::Square, Color::nth(4), '#')));
        axes.series.extend(layers.iter().flat_map(|column| column.series(Marker::Circle, Color::nth(3), 'O')));
        axes
    }
}

impl Column {
    /// At most `most` places, spread over `height` below `top`.
    fn new(x: f64, size: usize, most: usize, top: f64, height: f64) -> Self {
        let places = size.min(most);
        let step = height / (places as f64).max(most as f64 / 2.0);
        let y = |place: usize| top - height / 2.0 + step * ((places as f64 - 1.0) / 2.0 - place as f64);
        let skipped = (size > places).then_some(places / 2);
        let index = |place: usize| if skipped.is_some_and(|gap| place > gap) { size - (places - place) } else { place };
        let neurons = (0..places).filter(|&place| Some(place) != skipped).map(|place| (index(place), y(place)));
        Self { x, top, neurons: neurons.collect(), gap: skipped.map(y) }
    }

    fn series(&self, marker: Marker, color: Color, glyph: char) -> Vec<Series> {
        let heights: Vec<f64> = self.neurons.iter().map(|&(_, y)| y).collect();
        let neurons = Series::markers(vec![self.x; heights.len()], heights, marker).colored(color).with_width(1.0);
        let dots =
            self.gap.map(|y| Series::text(self.x, y, Label { bold: Some(true), ..":".into() }, [Align::Middle; 2]));
        [neurons.with_markers(14.0, Paint::Solid(color.pale())).with_glyph(glyph)].into_iter().chain(dots).collect()
    }
}

/// Whether a link comes from the column just before layer `at`.
fn is_direct(link: &DiagramLink, at: usize) -> bool {
    match link.from {
        DiagramSource::Input(_) => at == 0,
        DiagramSource::Layer(index) => index + 1 == at,
    }
}

/// A line for each pair of neurons: blue if its weight is positive, red and dashed if negative, wide if large.
fn connections(link: &DiagramLink, from: &Column, to: &Column, rows: usize) -> Vec<Series> {
    let largest = link.weights.iter().fold(f64::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
    let pairs = from.neurons.iter().flat_map(|source| to.neurons.iter().map(move |target| (source, target)));
    let line = |(&(column, start), &(row, end)): (&(usize, f64), &(usize, f64))| {
        let line = Series::line(vec![from.x, to.x], vec![start, end]).with_glyph(' ');
        match link.weights.get(column * rows + row) {
            Some(&weight) if weight > 0.0 => line.colored(Color::nth(0)).with_width(0.3 + 1.7 * weight / largest),
            Some(&weight) if weight < 0.0 => {
                line.colored(Color::nth(1)).with_width(0.3 - 1.7 * weight / largest).dashed(Dash::Dashed)
            }
            _ => line.colored(Color::GREY),
        }
    };
    pairs.map(line).collect()
}

/// A path over the top, for a link that skips layers or leads back.
fn detour(from: &Column, to: &Column, top: f64) -> Vec<Series> {
    let head = |column: &Column| column.neurons.first().map_or(top, |&(_, y)| y);
    let height = top + (1.0 - top) * if to.x > from.x { 0.2 } else { 0.45 };
    let x = vec![from.x, from.x + 0.2, from.x + 0.2, to.x - 0.2, to.x - 0.2, to.x];
    let y = vec![head(from), head(from), height, height, head(to), head(to)];
    vec![Series::line(x, y).colored(Color::nth(6)).with_width(1.0).with_glyph(' ')]
}

fn delay_text(delays: &[usize]) -> String {
    match delays {
        [first, .., last] if delays.windows(2).all(|pair| pair[1] == pair[0] + 1) => format!("delay {first}:{last}"),
        _ => format!("delay {}", delays.iter().map(usize::to_string).collect::<Vec<_>>().join(",")),
    }
}
