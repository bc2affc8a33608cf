//! Each series as strokes on a canvas. Those that lie on a grid are in `fields`.

use super::extent::bar_box;
use super::{Canvas, Fill, Frame, Mark, Pen, Point, Spot, Tone, fields};
use crate::figure::{Align, Axes, Color, Colors, Dash, Label, Marker, Paint, Series, Shape};

const GAP: Point = [f64::NAN; 2];

/// Past this many, bars are thinner than a pixel and are drawn as lines.
const MAX_BARS: usize = 2000;

/// Draws all the series of `axes` into the plot box of `frame`.
pub fn paint_series(canvas: &mut dyn Canvas, axes: &Axes, frame: &Frame) {
    let on_right = frame.for_right();
    let shown = || axes.series.iter().enumerate().filter(|(_, series)| !series.hidden);
    let painter = |series| Painter { series, frame: if series.on_right { &on_right } else { frame } };
    // In 3-D, contours lie on the floor, faces hide each other by depth, and lines stay in sight on top.
    let is_floor =
        |series: &Series| !frame.is_flat() && matches!(&series.shape, Shape::Contour(contour) if !contour.raised);
    // Seen from above, surfaces of one colour each also hide each other: scripts show the winning class so.
    let is_sheet = |series: &Series| matches!((&series.shape, series.style.face), (Shape::Surface(_), Paint::Solid(_)));
    let is_solid = |series: &Series| {
        is_sheet(series) || !frame.is_flat() && matches!(series.shape, Shape::Surface(_) | Shape::Patch { .. })
    };
    let is_text = |series: &Series| matches!(series.shape, Shape::Text { .. });
    canvas.clip(Some(frame.area));
    shown().filter(|(_, series)| is_floor(series)).for_each(|(_, series)| painter(series).paint(canvas));
    let solids = shown().filter(|(_, series)| is_solid(series));
    let faces = solids.flat_map(|(_, series)| painter(series).faces(canvas)).collect();
    paint_faces(canvas, faces, true);
    for (index, series) in shown().filter(|(_, series)| !is_floor(series) && !is_solid(series) && !is_text(series)) {
        canvas.select(Some(index));
        painter(series).paint(canvas);
    }
    canvas.select(None);
    canvas.clip(None);
    shown().filter(|(_, series)| is_text(series)).for_each(|(_, series)| painter(series).paint(canvas));
}

/// What stands for a series in a legend.
pub struct Swatch {
    pub pen: Option<Pen>,
    pub fill: Option<Fill>,
    pub mark: Option<(Mark, Spot)>,
}

impl Swatch {
    pub fn of(series: &Series, frame: &Frame) -> Self {
        let painter = Painter { series, frame };
        let middle = frame.colormap.at(0.5);
        let spot = painter.spot(0, [0.0; 2]);
        Self {
            pen: painter.pen(middle).filter(|_| !matches!(series.shape, Shape::Scatter { .. })),
            fill: painter.fill(painter.color(0).or(Some(middle)), Tone::Solid),
            mark: painter.mark().map(|mark| (mark, Spot { size: spot.size.min(12.0), ..spot })),
        }
    }
}

/// One polygon of a patch or surface.
pub(super) struct Face {
    pub corners: Vec<Point>,
    pub nearness: f64,
    pub fill: Option<Fill>,
    pub edge: Option<Pen>,
}

pub(super) fn paint_faces(canvas: &mut dyn Canvas, mut faces: Vec<Face>, by_depth: bool) {
    if by_depth {
        faces.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    }
    faces.iter().for_each(|face| canvas.polygon(&face.corners, face.fill, face.edge));
}

#[derive(Clone, Copy)]
pub(super) struct Painter<'a> {
    pub series: &'a Series,
    pub frame: &'a Frame,
}

impl Painter<'_> {
    /// Where element `at` lies on the colour map, between 0 and 1.
    pub fn level(self, at: usize) -> Option<f64> {
        let pick = |values: &[f64]| values.get(if values.len() == 1 { 0 } else { at }).copied().filter(|v| !v.is_nan());
        match &self.series.colors {
            Colors::Scaled(values) => pick(values).map(|value| self.level_of(value)),
            Colors::Indexed { rows, first } => {
                pick(rows).map(|row| ((row - first).floor() + 0.5) / self.frame.colormap.colors().len() as f64)
            }
            Colors::None if matches!(self.series.shape, Shape::Surface(_)) => {
                pick(&self.series.z).map(|z| self.level_of(z))
            }
            _ => None,
        }
    }

    pub fn level_of(self, value: f64) -> f64 {
        self.frame.color.share(value.max(self.frame.color.low).min(self.frame.color.high))
    }

    /// The colour that the series' data give to element `at`.
    pub fn color(self, at: usize) -> Option<Color> {
        match &self.series.colors {
            Colors::Direct(colors) => colors.get(if colors.len() == 1 { 0 } else { at }).copied(),
            _ => self.level(at).map(|level| self.frame.colormap.at(level)),
        }
    }

    /// The pen for lines and edges; `own` is the colour that the data give them.
    pub fn pen(self, own: Color) -> Option<Pen> {
        let style = &self.series.style;
        let color = match style.line {
            Paint::None => return None,
            Paint::Solid(color) => color,
            Paint::Flat | Paint::Blend => own,
        };
        (style.dash != Dash::None).then_some(Pen { color, width: style.width, dash: style.dash })
    }

    pub fn fill(self, own: Option<Color>, tone: Tone) -> Option<Fill> {
        let color = match self.series.style.face {
            Paint::None => return None,
            Paint::Solid(color) => color,
            Paint::Flat | Paint::Blend => own?,
        };
        Some(Fill { color, alpha: self.series.style.alpha, tone })
    }

    fn mark(self) -> Option<Mark> {
        let style = &self.series.style;
        let mark = Mark {
            marker: style.marker,
            edge: style.marker_edge,
            face: style.marker_face,
            width: style.width,
            alpha: style.alpha,
        };
        (style.marker != Marker::None).then_some(mark)
    }

    fn spot(self, index: usize, at: Point) -> Spot {
        let size = match &self.series.shape {
            Shape::Scatter { sizes } => sizes.get(index).or(sizes.first()).map_or(6.0, |area| area.sqrt()),
            _ => self.series.style.marker_size,
        };
        let color = self.color(index).unwrap_or(match self.series.style.line {
            Paint::Solid(color) => color,
            _ => Color::BLACK,
        });
        Spot { at, size: if size > 0.0 { size.min(300.0) as f32 } else { 0.0 }, color }
    }

    fn stroke(self, canvas: &mut dyn Canvas, points: &[Point]) {
        if let Some(pen) = self.pen(Color::BLACK) {
            canvas.line(points, pen);
        }
    }

    fn paint_markers(self, canvas: &mut dyn Canvas, points: &[Point]) {
        let Some(mark) = self.mark() else { return };
        let room = self.frame.area.grown(0.25);
        let spot = |index: usize| points.get(index).filter(|at| room.contains(**at)).map(|&at| self.spot(index, at));
        let spots: Vec<Spot> = match &self.series.marked {
            Some(places) => places.iter().filter_map(|place| spot((place - 1.0) as usize)).collect(),
            None => (0..points.len()).filter_map(spot).collect(),
        };
        canvas.markers(&spots, mark);
    }

    fn paint(self, canvas: &mut dyn Canvas) {
        let Self { series, frame } = self;
        let indices = 0..series.count();
        let points = || -> Vec<Point> { indices.clone().map(|at| frame.locate(series.point(at))).collect() };
        let on = |values: &[f64], at: usize| values.get(at).copied().unwrap_or(0.0);
        let flat = |x: f64, y: f64| frame.locate([x, y, 0.0]);
        match &series.shape {
            Shape::Line | Shape::Stairs | Shape::Stem | Shape::ErrorBars(_) | Shape::Scatter { .. } => {
                let points = points();
                self.paint_path(canvas, &points);
                self.paint_markers(canvas, &points);
            }
            Shape::Area { base } => {
                let kept = indices.filter(|&at| series.x[at].is_finite() && series.y[at].is_finite());
                let top = kept.clone().map(|at| flat(series.x[at], on(base, at) + series.y[at]));
                let bottom = kept.rev().map(|at| flat(series.x[at], base.get(at).copied().unwrap_or(frame.y.floor())));
                let corners: Vec<Point> = top.chain(bottom).collect();
                canvas.polygon(&corners, self.fill(self.color(0), Tone::Solid), self.pen(Color::BLACK));
            }
            Shape::Bars(bars) => {
                self.paint_bars(canvas, indices.len(), bars.horizontal, &|at| bar_box(series, bars, at))
            }
            Shape::Histogram => {
                let count = series.y.len().min(series.x.len().saturating_sub(1));
                self.paint_bars(canvas, count, false, &|at| ([series.x[at], series.x[at + 1]], [0.0, series.y[at]]));
            }
            Shape::Arrows { by, scale } => {
                let mut strokes = Vec::new();
                for (at, tail) in points().into_iter().enumerate() {
                    let tip = frame.locate([0, 1, 2].map(|side| series.point(at)[side] + on(&by[side], at) * scale));
                    let back = [tail[0] - tip[0], tail[1] - tip[1]];
                    let share = (if canvas.is_coarse() { 3.0 } else { 9.0 } / back[0].hypot(back[1])).min(0.3);
                    let barb = |turn: f64| {
                        [tip[0] + (back[0] - turn * back[1]) * share, tip[1] + (back[1] + turn * back[0]) * share]
                    };
                    strokes.extend([tail, tip, GAP, barb(0.4), tip, barb(-0.4), GAP]);
                }
                self.stroke(canvas, &strokes);
            }
            Shape::Text { label, align, relative } if !indices.is_empty() => {
                let at =
                    if *relative { frame.area.at(series.x[0], series.y[0]) } else { frame.locate(series.point(0)) };
                canvas.text(at, label, *align);
            }
            Shape::Text { .. } => {}
            Shape::Rule(label) => self.paint_rule(canvas, label),
            Shape::Patch { .. } => {
                let faces = self.faces(canvas);
                paint_faces(canvas, faces, false);
                self.paint_markers(canvas, &points());
            }
            Shape::Image(grid) | Shape::Regions(grid) => fields::paint_image(canvas, self, *grid),
            Shape::Surface(grid) => fields::paint_flat_surface(canvas, self, *grid),
            Shape::Contour(contour) => fields::paint_contour(canvas, self, contour),
        }
    }

    /// The lines of a series that is drawn from point to point.
    fn paint_path(self, canvas: &mut dyn Canvas, points: &[Point]) {
        let Self { series, frame } = self;
        match &series.shape {
            Shape::Scatter { .. } => {}
            Shape::Stairs => {
                let steps = points.windows(2).flat_map(|pair| [pair[0], [pair[1][0], pair[0][1]]]);
                self.stroke(canvas, &steps.chain(points.last().copied()).collect::<Vec<_>>());
            }
            Shape::Stem => {
                let foot = |at: usize| match series.z.is_empty() {
                    true => frame.locate([series.x[at], frame.y.floor(), 0.0]),
                    false => frame.locate([series.x[at], series.y[at], frame.z.floor()]),
                };
                if frame.is_flat() && !canvas.is_coarse() {
                    let ends = frame.x.limits().map(|x| frame.locate([x, frame.y.floor(), 0.0]));
                    canvas.line(&ends, Pen::thin(Color::INK));
                }
                self.stroke(canvas, &(0..points.len()).flat_map(|at| [foot(at), points[at], GAP]).collect::<Vec<_>>());
            }
            Shape::ErrorBars(reaches) => {
                self.stroke(canvas, points);
                let cap = if canvas.is_coarse() { 1.0 } else { 4.0 };
                let mut strokes = Vec::new();
                for (reach, [dx, dy]) in reaches.iter().zip([[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]]) {
                    for (at, (&middle, length)) in points.iter().zip(reach.iter()).enumerate() {
                        let [x, y] =
                            frame.locate([series.x[at] + dx * length.abs(), series.y[at] + dy * length.abs(), 0.0]);
                        strokes.extend([
                            middle,
                            [x, y],
                            GAP,
                            [x - cap * dy, y - cap * dx],
                            [x + cap * dy, y + cap * dx],
                            GAP,
                        ]);
                    }
                }
                if let Paint::Solid(color) = series.style.line {
                    canvas.line(&strokes, Pen { color, width: series.style.width, dash: Dash::Solid });
                }
            }
            _ => self.stroke(canvas, points),
        }
    }

    fn paint_bars(
        self,
        canvas: &mut dyn Canvas,
        count: usize,
        horizontal: bool,
        bar: &dyn Fn(usize) -> ([f64; 2], [f64; 2]),
    ) {
        let up = if horizontal { &self.frame.x } else { &self.frame.y };
        let corners = |at: usize| {
            let ([from, to], ends) = bar(at);
            let [base, top] = ends.map(|end| end.clamp(up.low, up.high.max(up.low)));
            [(from, base), (from, top), (to, top), (to, base)]
                .map(|(along, up)| self.frame.locate(if horizontal { [up, along, 0.0] } else { [along, up, 0.0] }))
        };
        if count > MAX_BARS {
            let strokes: Vec<Point> =
                (0..count).map(corners).flat_map(|corners| [corners[0], corners[1], GAP]).collect();
            let color = self.fill(self.color(0), Tone::Solid).map_or(Color::BLACK, |fill| fill.color);
            return canvas.line(&strokes, Pen::thin(color));
        }
        // Edges would blacken bars that are only a few pixels wide.
        let edge = self.pen(Color::BLACK).filter(|_| count <= 150 || self.series.style.face == Paint::None);
        (0..count).for_each(|at| canvas.polygon(&corners(at), self.fill(self.color(at), Tone::Solid), edge));
    }

    fn paint_rule(self, canvas: &mut dyn Canvas, label: &Label) {
        let Self { series, frame } = self;
        let color = self.pen(Color::BLACK).map(|pen| pen.color);
        let label = Label { color: label.color.or(color), ..label.clone() };
        for &x in series.x.iter() {
            let ends = [0.0, 1.0].map(|y| frame.area.at(frame.x.share(x), y));
            self.stroke(canvas, &ends);
            let label = Label { rotation: label.rotation.or(Some(90.0)), ..label.clone() };
            canvas.text(
                [ends[1][0] + 2.0, ends[1][1] + 2.0],
                &label,
                [if canvas.is_coarse() { Align::Start } else { Align::End }, Align::Start],
            );
        }
        for &y in series.y.iter() {
            let ends = [0.0, 1.0].map(|x| frame.area.at(x, frame.y.share(y)));
            self.stroke(canvas, &ends);
            canvas.text([ends[1][0] - 3.0, ends[1][1] - 1.0], &label, [Align::End, Align::End]);
        }
    }

    fn faces(self, canvas: &dyn Canvas) -> Vec<Face> {
        let corners = match self.series.shape {
            Shape::Surface(grid) => return fields::surface_faces(canvas, self, grid),
            Shape::Patch { corners } => corners.max(1),
            _ => return Vec::new(),
        };
        let count = self.series.count() / corners;
        let per_corner = match &self.series.colors {
            Colors::Scaled(values) => values.len() == self.series.count(),
            Colors::Direct(colors) => colors.len() == self.series.count(),
            _ => false,
        };
        let face = |index: usize| {
            let points = (index * corners..(index + 1) * corners).map(|at| self.series.point(at));
            let at = if per_corner { index * corners } else { index };
            let own = self.color(at);
            Face {
                nearness: points.clone().map(|point| self.frame.nearness(point)).sum::<f64>() / corners as f64,
                corners: points.map(|point| self.frame.locate(point)).collect(),
                fill: self.fill(
                    own,
                    if self.frame.is_flat() { self.level(at).map_or(Tone::Solid, Tone::Level) } else { Tone::Facet },
                ),
                edge: self.pen(own.unwrap_or(Color::BLACK)),
            }
        };
        (0..count).map(face).collect()
    }
}
