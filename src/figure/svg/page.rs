//! A figure on a page: where each axes goes, and its rulers, labels and colour bar.

use super::legend::{LegendBox, MARGIN};
use super::writer::Svg;
use crate::figure::layout::{Area, Canvas, Fill, Frame, Notation, Pen, Point, Scale, Ticks, paint_cube, paint_series};
use crate::figure::{Align, Axes, Axis, Color, Dash, Figure, Label, Placement, Shape};

/// From a ruler to its numbers, and from those to its label.
const GAP: f64 = 4.0;
const COLORBAR_WIDTH: f64 = 16.0;

pub fn to_svg(figure: &Figure) -> String {
    let size = figure.size();
    let mut svg = Svg::new(size, figure.background);
    let heading = figure.heading.sized(13.0);
    let top = if heading.is_empty() { 0.0 } else { svg.measure(&heading)[1] + 4.0 };
    svg.text([size[0] / 2.0, 6.0], &heading, [Align::Middle, Align::Start]);
    let page = Area { left: 0.0, top, width: size[0], height: (size[1] - top).max(1.0) };
    for axes in &figure.axes {
        draw_axes(&mut svg, axes, size, page);
    }
    svg.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
    Bottom,
}

/// An axis with its ticks, ready to be drawn along one side of a box.
struct Ruler<'a> {
    axis: &'a Axis,
    scale: Scale,
    side: Side,
    ticks: Ticks,
    numbers: Vec<Label>,
    /// How far the numbers reach from the box.
    reach: f64,
    label: Label,
}

impl<'a> Ruler<'a> {
    fn new(svg: &Svg, axis: &'a Axis, scale: Scale, side: Side, intervals: usize, length: f64, font: f64) -> Self {
        let color = axis.color.or(Some(Color::INK));
        let numbers = |ticks: &Ticks| -> Vec<Label> {
            ticks.labels.iter().map(|text| Label { size: Some(font), color, ..text.into() }).collect()
        };
        let largest =
            |numbers: &[Label], part: usize| numbers.iter().map(|label| svg.measure(label)[part]).fold(0.0, f64::max);
        let across = usize::from(side != Side::Bottom);
        let is_crowded =
            |ticks: &Ticks| (largest(&numbers(ticks), across) + 3.0) * (ticks.values.len() as f64 - 1.0) > length;
        let mut ticks = Ticks::new(axis, &scale, intervals, Notation::Powers);
        if is_crowded(&ticks) && axis.tick_labels.is_none() {
            ticks = Ticks::new(axis, &scale, intervals / 2, Notation::Powers);
        }
        let angle = axis.tick_angle.unwrap_or(if side == Side::Bottom && is_crowded(&ticks) { 45.0 } else { 0.0 });
        let mut numbers = numbers(&ticks);
        let (sin, cos) = angle.to_radians().sin_cos();
        let reach = largest(&numbers, 1 - across) * cos.abs() + largest(&numbers, across) * sin.abs() + GAP;
        numbers.iter_mut().for_each(|label| label.rotation = Some(angle));
        let rotation = axis.label.rotation.or((side != Side::Bottom).then_some(90.0));
        let label = Label { color: axis.label.color.or(color), rotation, ..axis.label.sized(font * 1.1) };
        Self { axis, scale, side, ticks, numbers, reach, label }
    }

    /// A line of text brings some space of its own above and below, but none at its ends.
    fn label_gap(&self) -> f64 {
        if self.side == Side::Bottom { 2.0 } else { 5.0 }
    }

    /// How far the numbers and the label reach from the box.
    fn depth(&self, svg: &Svg) -> f64 {
        let is_level = self.side != Side::Bottom && self.label.rotation == Some(0.0);
        let label = svg.measure(&self.label)[usize::from(!is_level)];
        let factor = if self.side == Side::Bottom && !self.ticks.factor.is_empty() { 15.0 } else { 0.0 };
        if self.axis.hidden { 0.0 } else { self.reach + (label + self.label_gap()).max(factor) }
    }

    /// The point at `share` of the ruler's length, moved `out` pixels away from the box.
    fn at(&self, area: Area, share: f64, out: f64) -> Point {
        match self.side {
            Side::Left => [area.left - out, area.at(0.0, share)[1]],
            Side::Right => [area.right() + out, area.at(0.0, share)[1]],
            Side::Bottom => [area.at(share, 0.0)[0], area.bottom() + out],
        }
    }

    /// A line for each of `values`, between two distances from the box.
    fn strokes(&self, svg: &mut Svg, area: Area, values: &[f64], [from, to]: [f64; 2], pen: Pen) {
        let stroke = |&value: &f64| [from, to, f64::NAN].map(|out| self.at(area, self.scale.share(value), out));
        svg.line(&values.iter().flat_map(stroke).collect::<Vec<_>>(), pen);
    }

    fn breadth(&self, area: Area) -> f64 {
        if self.side == Side::Bottom { area.height } else { area.width }
    }

    fn draw_grid(&self, svg: &mut Svg, area: Area) {
        let across = [0.0, -self.breadth(area)];
        if self.axis.minor_grid || (self.axis.grid && self.scale.log) {
            self.strokes(
                svg,
                area,
                &self.ticks.minor,
                across,
                Pen { dash: Dash::Dotted, ..Pen::thin(Color(205, 205, 205)) },
            );
        }
        if self.axis.grid {
            self.strokes(svg, area, &self.ticks.values, across, Pen::thin(Color(223, 223, 223)));
        }
    }

    /// With `mirror`, the line and its ticks are repeated on the far side of the box.
    fn draw(&self, svg: &mut Svg, area: Area, width: f64, mirror: bool) {
        if self.axis.hidden {
            return;
        }
        let pen = Pen { width, ..Pen::thin(self.axis.color.unwrap_or(Color::INK)) };
        let tick = (area.width.max(area.height) * 0.01).max(2.0);
        for (out, inwards) in [(0.0, -tick), (-self.breadth(area), tick)].into_iter().take(1 + usize::from(mirror)) {
            svg.line(&[self.at(area, 0.0, out), self.at(area, 1.0, out)], pen);
            self.strokes(svg, area, &self.ticks.values, [out, out + inwards], pen);
            if self.scale.log {
                self.strokes(svg, area, &self.ticks.minor, [out, out + inwards / 2.0], pen);
            }
        }
        for (&value, label) in self.ticks.values.iter().zip(&self.numbers) {
            let align = match (self.side, label.rotation.unwrap_or(0.0)) {
                (Side::Bottom, 0.0) => [Align::Middle, Align::Start],
                (Side::Left, _) | (Side::Bottom, 0.0..) => [Align::End, Align::Middle],
                _ => [Align::Start, Align::Middle],
            };
            let slanted = self.side == Side::Bottom && align[1] == Align::Middle;
            svg.text(self.at(area, self.scale.share(value), if slanted { 2.0 * GAP } else { GAP }), label, align);
        }
        let factor = Label {
            text: self.ticks.factor.clone(),
            rotation: None,
            ..self.numbers.first().cloned().unwrap_or_default()
        };
        match self.side {
            Side::Bottom => svg.text(self.at(area, 1.0, self.reach + 1.0), &factor, [Align::End, Align::Start]),
            _ => svg.text(self.at(area, 1.0, 0.0), &factor, [Align::Start, Align::End]),
        }
        let align = match (self.side, self.label.rotation) {
            (Side::Left, Some(0.0)) => [Align::End, Align::Middle],
            (Side::Right, Some(0.0)) => [Align::Start, Align::Middle],
            (Side::Left, _) => [Align::Middle, Align::End],
            _ => [Align::Middle, Align::Start],
        };
        svg.text(self.at(area, 0.5, self.reach + self.label_gap()), &self.label, align);
    }
}

/// The rulers around a flat axes.
fn rulers<'a>(svg: &Svg, axes: &'a Axes, frame: &Frame, font: f64) -> Vec<Ruler<'a>> {
    let Area { width, height, .. } = frame.area;
    let [across, up, _] = frame.intervals;
    let mut rulers = vec![
        Ruler::new(svg, &axes.y, frame.y, Side::Left, up, height, font),
        Ruler::new(svg, &axes.x, frame.x, Side::Bottom, across, width, font),
    ];
    rulers.extend(
        axes.right
            .as_ref()
            .zip(frame.right)
            .map(|(axis, scale)| Ruler::new(svg, axis, scale, Side::Right, up, height, font)),
    );
    if axes.hidden || !axes.is_flat() { Vec::new() } else { rulers }
}

/// The plot box that MATLAB would use, and the room beside it for labels: left, top, right and bottom.
fn room(placement: Placement, page: Area) -> (Area, [f64; 4]) {
    let [left, bottom, width, height] = placement.position();
    let area = Area::between(page.at(left, bottom), page.at(left + width, bottom + height));
    let mut room = [area.left, area.top - page.top, page.right() - area.right(), page.bottom() - area.bottom()];
    let Placement::Tile { grid, rows, columns } = placement else { return (area, [f64::INFINITY; 4]) };
    let [_, _, tile_width, tile_height] = Placement::tile(grid[0], grid[1], 0).position();
    let (across, down) = (0.3158 * tile_width * page.width, 0.3889 * tile_height * page.height);
    // Tiles in a row or column get the same room, so that their boxes stay alike.
    if grid[1] > 1 {
        (room[0], room[2]) = (
            if columns[0] == 0 { room[0] } else { 0.85 * across },
            if columns[1] + 1 == grid[1] { room[2] } else { 0.15 * across },
        );
    }
    if grid[0] > 1 {
        (room[1], room[3]) = (room[1].min(0.4 * down + if rows[0] == 0 { 4.0 } else { 0.0 }), room[3].min(0.6 * down));
    }
    (area, room)
}

fn draw_axes(svg: &mut Svg, axes: &Axes, size: [f64; 2], page: Area) {
    let (usual, room) = room(axes.placement, page);
    let font = axes.font_size.unwrap_or((6.5 + usual.width.min(usual.height) / 70.0).min(10.0));
    let mut title = Label { bold: axes.title.bold.or(Some(true)), ..axes.title.sized(font * 1.1) };
    // A title that would run off the page or into its neighbour is set smaller.
    let title_room = usual.width + 2.0 * room[0].min(room[2]).max(usual.width * 0.14) - 4.0;
    title.size = title.size.map(|size| size * (title_room / svg.measure(&title)[0]).clamp(0.6, 1.0));
    let limits = Frame::new(axes, size);
    let mut frame = limits.clone();
    frame.place(axes, usual);
    let legend = LegendBox::new(svg, axes, font);
    let bar = axes.colorbar.as_ref().map(|bar| {
        Ruler::new(svg, &bar.axis, frame.color, Side::Right, frame.intervals[1].max(5), usual.height, font * 0.9)
    });

    let mut needed = [0.0, svg.measure(&title)[1] + GAP, 0.0, 0.0];
    if !axes.is_flat() && !axes.hidden {
        (needed[0], needed[3]) = (font * 5.0, font * 3.2);
    }
    for ruler in rulers(svg, axes, &frame, font) {
        needed[[0, 2, 3][ruler.side as usize]] = ruler.depth(svg);
    }
    let bar_offset = needed[2] + 14.0;
    if let Some(bar) = &bar {
        needed[2] = bar_offset + COLORBAR_WIDTH + bar.depth(svg);
    }
    let mut beyond = 0.0;
    if let Some((legend, side)) = legend.as_ref().and_then(|legend| Some((legend, legend.outer_side()?))) {
        beyond = needed[side];
        needed[side] += legend.size[side % 2] + MARGIN;
    }
    let most = [usual.width, usual.height].map(|side| 0.45 * side);
    let [left, top, right, bottom] =
        [0, 1, 2, 3].map(|side| (needed[side] + 2.0 - room[side]).max(0.0).min(most[side % 2]));
    frame = limits;
    frame.place(
        axes,
        Area::between([usual.left + left, usual.top + top], [usual.right() - right, usual.bottom() - bottom]),
    );

    let (area, rulers) = (frame.area, rulers(svg, axes, &frame, font));
    if !axes.hidden && axes.is_flat() {
        svg.polygon(&area.corners(), axes.background.map(Fill::solid), None);
    } else if !axes.hidden {
        paint_cube(svg, axes, &frame, font);
    }
    rulers.iter().for_each(|ruler| ruler.draw_grid(svg, area));
    // Data that lie on a ruler cover it, unless they fill the box and would hide its ticks.
    let fills_box = axes.series.iter().any(|series| {
        matches!(series.shape, Shape::Image(_) | Shape::Regions(_) | Shape::Surface(_) | Shape::Contour(_))
    });
    if fills_box {
        paint_series(svg, axes, &frame);
    }
    for ruler in &rulers {
        ruler.draw(svg, area, axes.line_width, axes.boxed && (ruler.side == Side::Bottom || axes.right.is_none()));
    }
    if !fills_box {
        paint_series(svg, axes, &frame);
    }
    svg.text([area.at(0.5, 1.0)[0], area.top - GAP], &title, [Align::Middle, Align::End]);
    if let Some(bar) = bar {
        let strip = Area { left: area.right() + bar_offset, width: COLORBAR_WIDTH, ..area };
        svg.raster(strip, &|[_, y]| Some(Fill::solid(frame.colormap.at((strip.bottom() - y) / strip.height))));
        svg.polygon(&strip.corners(), None, Some(Pen::thin(Color::INK)));
        bar.draw(svg, strip, 0.5, false);
    }
    if let Some(legend) = legend {
        legend.draw(svg, &frame, beyond);
    }
}
