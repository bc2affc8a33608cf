//! What a drawing must be able to do, and the geometry that goes with it.

use crate::figure::{Align, Color, Dash, Label, Marker, Paint};

/// A place on a canvas, to the right and downwards. A point with a NaN in it is not drawn.
pub type Point = [f64; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a[0].min(b[0]), top: a[1].min(b[1]), width: (a[0] - b[0]).abs(), height: (a[1] - b[1]).abs() }
    }

    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    /// The point at these shares of the width and height, from the bottom left.
    pub fn at(self, x: f64, y: f64) -> Point {
        [self.left + x * self.width, self.bottom() - y * self.height]
    }

    pub fn corners(self) -> [Point; 4] {
        [self.at(0.0, 0.0), self.at(1.0, 0.0), self.at(1.0, 1.0), self.at(0.0, 1.0)]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        x >= self.left && x <= self.right() && y >= self.top && y <= self.bottom()
    }

    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, width: self.width + 2.0 * by, height: self.height + 2.0 * by }
    }

    /// The largest centred part that is `ratio` times as wide as high.
    pub fn with_ratio(self, ratio: f64) -> Self {
        let (width, height) = (self.width.min(self.height * ratio), self.height.min(self.width / ratio));
        Self {
            left: self.left + (self.width - width) / 2.0,
            top: self.top + (self.height - height) / 2.0,
            width,
            height,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub color: Color,
    /// In points.
    pub width: f64,
    pub dash: Dash,
}

impl Pen {
    pub fn thin(color: Color) -> Self {
        Self { color, width: 0.5, dash: Dash::Solid }
    }
}

/// What a fill means, for a canvas that has no colour to show it with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    /// The body of the present series.
    Solid,
    /// A value between 0 and 1.
    Level(f64),
    Class(usize),
    /// A face of a surface, which hides what lies behind it.
    Facet,
}

#[derive(Clone, Copy, Debug)]
pub struct Fill {
    pub color: Color,
    pub alpha: f64,
    pub tone: Tone,
}

impl Fill {
    pub fn solid(color: Color) -> Self {
        Self { color, alpha: 1.0, tone: Tone::Solid }
    }
}

/// What the markers of a series have in common. `Flat` paint takes the colour of each [`Spot`].
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub marker: Marker,
    pub edge: Paint,
    pub face: Paint,
    pub width: f64,
    pub alpha: f64,
}

/// One marker, with its size in points.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Point,
    pub size: f32,
    pub color: Color,
}

impl Spot {
    pub fn paint(&self, paint: Paint) -> Option<Color> {
        match paint {
            Paint::None => None,
            Paint::Solid(color) => Some(color),
            Paint::Flat | Paint::Blend => Some(self.color),
        }
    }
}

pub trait Canvas {
    /// Confines lines and fills to `area`, or lifts the bound.
    fn clip(&mut self, area: Option<Area>);
    /// Says which series of the axes, if any, the next strokes belong to.
    fn select(&mut self, _series: Option<usize>) {}
    fn line(&mut self, points: &[Point], pen: Pen);
    fn markers(&mut self, spots: &[Spot], mark: Mark);
    fn polygon(&mut self, corners: &[Point], fill: Option<Fill>, edge: Option<Pen>);
    /// Fills `area` with whatever `sample` gives for each place in it.
    fn raster(&mut self, area: Area, sample: &dyn Fn(Point) -> Option<Fill>);
    fn text(&mut self, at: Point, label: &Label, align: [Align; 2]);
    /// The width and height of a label, before any rotation.
    fn measure(&self, label: &Label) -> [f64; 2];
    /// Whether it is too coarse for grid lines, arrow heads and fine meshes.
    fn is_coarse(&self) -> bool;
    /// Whether it can show the colours of faces.
    fn has_color(&self) -> bool;
}

/// The part of a segment inside `area`, by the method of Liang and Barsky.
#[inline]
pub fn clip_segment(from: Point, to: Point, area: Area) -> Option<(Point, Point)> {
    if area.contains(from) && area.contains(to) {
        return Some((from, to));
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    let step = [to[0] - from[0], to[1] - from[1]];
    for (side, low, high) in [(0, area.left, area.right()), (1, area.top, area.bottom())] {
        if !step[side].is_finite() || (step[side] == 0.0 && !(low..=high).contains(&from[side])) {
            return None;
        }
        if step[side] != 0.0 {
            let (a, b) = ((low - from[side]) / step[side], (high - from[side]) / step[side]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
    }
    // Rounding can carry the end of a very long segment outside again.
    let along = |t: f64| {
        [
            (from[0] + t * step[0]).max(area.left).min(area.right()),
            (from[1] + t * step[1]).max(area.top).min(area.bottom()),
        ]
    };
    (enter <= leave)
        .then(|| (if enter > 0.0 { along(enter) } else { from }, if leave < 1.0 { along(leave) } else { to }))
}
