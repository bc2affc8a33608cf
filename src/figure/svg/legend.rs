//! The legend of an axes in a file.

use super::writer::Svg;
use crate::figure::layout::{Area, Canvas, Fill, Frame, Pen, Spot, Swatch};
use crate::figure::{Align, Axes, Color, Label, Legend, Location, Shape};

const SAMPLE: f64 = 30.0;
const PADDING: f64 = 4.0;
/// From the legend to the plot box.
pub const MARGIN: f64 = 9.0;
const MAX_ENTRIES: usize = 50;

pub struct LegendBox<'a> {
    axes: &'a Axes,
    legend: &'a Legend,
    title: Label,
    /// The index of each series, its label, and the left and middle of its place in the box.
    entries: Vec<(usize, Label, [f64; 2])>,
    pub size: [f64; 2],
}

impl<'a> LegendBox<'a> {
    pub fn new(svg: &Svg, axes: &'a Axes, font: f64) -> Option<Self> {
        let legend = axes.legend.as_ref().filter(|legend| !legend.hidden)?;
        let label = |(index, text)| (index, Label { text, ..legend.font.sized(font * 0.9) }, [0.0; 2]);
        let mut entries: Vec<_> = axes.legend_entries().into_iter().take(MAX_ENTRIES).map(label).collect();
        let title = Label { bold: legend.title.bold.or(Some(true)), ..legend.title.sized(font * 0.9) };
        let [title_width, title_height] = svg.measure(&title);
        let pitch = entries.iter().map(|entry| svg.measure(&entry.1)[1] + 1.0).reduce(f64::max)?;
        let rows = entries.len().div_ceil(legend.columns.max(1));
        let mut left = PADDING;
        for column in entries.chunks_mut(rows) {
            let mut widest = 0.0_f64;
            for (row, (_, label, place)) in column.iter_mut().enumerate() {
                *place = [left, PADDING + title_height + pitch * (row as f64 + 0.5)];
                widest = widest.max(svg.measure(label)[0]);
            }
            left += SAMPLE + widest + 2.0 * PADDING;
        }
        let size = [left.max(title_width + 2.0 * PADDING), title_height + pitch * rows as f64 + 2.0 * PADDING];
        Some(Self { axes, legend, title, entries, size })
    }

    /// The side of the plot box on which it needs room, as an index into left, top, right and bottom.
    pub fn outer_side(&self) -> Option<usize> {
        match self.legend.location {
            Location::Outside(-1, _) => Some(0),
            Location::Outside(0, 1) => Some(1),
            Location::Outside(0, _) => Some(3),
            Location::Outside(..) => Some(2),
            _ => None,
        }
    }

    /// `beyond` is how far the labels on its outer side reach from the plot box.
    fn place(&self, frame: &Frame, beyond: f64) -> Area {
        let [width, height] = self.size;
        let within = |room: Area, east: i8, north: i8| {
            let (left, top) = (f64::from(1 + east) / 2.0, f64::from(1 - north) / 2.0);
            Area {
                left: room.left + (room.width - width) * left,
                top: room.top + (room.height - height) * top,
                width,
                height,
            }
        };
        let inside = |(east, north)| within(frame.area.grown(-MARGIN), east, north);
        match self.legend.location {
            Location::Inside(east, north) => inside((east, north)),
            Location::Outside(0, north) => {
                let area = within(frame.area, 0, north);
                Area { top: area.top - f64::from(north) * (height + MARGIN + beyond), ..area }
            }
            Location::Outside(east, north) => {
                let area = within(frame.area, east, north);
                Area { left: area.left + f64::from(east) * (width + MARGIN + beyond), ..area }
            }
            Location::Best => {
                let places = [(1, 1), (-1, 1), (1, -1), (-1, -1), (1, 0), (-1, 0), (0, 1), (0, -1)].map(inside);
                places.into_iter().min_by_key(|&area| self.hidden_by(area.grown(3.0), frame)).unwrap_or(frame.area)
            }
        }
    }

    /// How many of a sample of the points, and of places on the lines between them, lie in `area`.
    fn hidden_by(&self, area: Area, frame: &Frame) -> usize {
        let mut hidden = 0;
        for series in self.axes.series.iter().take(200).filter(|series| !matches!(series.shape, Shape::Text { .. })) {
            let count = series.count();
            for at in (0..count).step_by(count / 1000 + 1) {
                let [from, to] = [at, (at + 1).min(count - 1)].map(|at| frame.locate(series.point(at)));
                let along = |step: u8| [0, 1].map(|side| from[side] + (to[side] - from[side]) * f64::from(step) / 8.0);
                let steps = if series.style.dash == crate::figure::Dash::None { 1 } else { 8 };
                hidden += (0..steps).filter(|&step| area.contains(along(step))).count();
            }
        }
        hidden
    }

    pub fn draw(&self, svg: &mut Svg, frame: &Frame, beyond: f64) {
        let area = self.place(frame, beyond);
        if self.legend.boxed {
            svg.polygon(&area.corners(), Some(Fill::solid(Color::WHITE)), Some(Pen::thin(Color::INK)));
        }
        svg.text([area.at(0.5, 1.0)[0], area.top + PADDING], &self.title, [Align::Middle, Align::Start]);
        for (index, label, [left, middle]) in &self.entries {
            let (left, y) = (area.left + left, area.top + middle);
            let Swatch { pen, fill, mark } = Swatch::of(&self.axes.series[*index], frame);
            if fill.is_some() {
                svg.polygon(&Area::between([left, y - 5.0], [left + SAMPLE, y + 5.0]).corners(), fill, pen);
            } else if let Some(pen) = pen {
                svg.line(&[[left, y], [left + SAMPLE, y]], pen);
            }
            if let Some((mark, spot)) = mark {
                svg.markers(&[Spot { at: [left + SAMPLE / 2.0, y], ..spot }], mark);
            }
            svg.text([left + SAMPLE + PADDING, y], label, [Align::Start, Align::Middle]);
        }
    }
}
