//! The limits in force for an axes, and the way from its data to a place on a canvas.

use super::extent::Extent;
use super::scale::Span;
use super::{Area, Notation, Point, Scale, Ticks};
use crate::figure::{Aspect, Axes, Axis, Colormap};

#[derive(Clone, Debug)]
pub struct Frame {
    pub x: Scale,
    pub y: Scale,
    pub z: Scale,
    pub right: Option<Scale>,
    pub color: Scale,
    pub(in crate::figure) colormap: Colormap,
    /// The plot box, once [`Frame::place`] has set it.
    pub(in crate::figure) area: Area,
    /// For a 3-D view: what each side of the unit cube adds to the right, upwards and towards the viewer.
    projection: Option<[[f64; 3]; 3]>,
    /// The most parts into which ticks cut x, y and z in a file.
    pub(in crate::figure) intervals: [usize; 3],
}

impl Frame {
    /// The limits of `axes` in a figure of `size` pixels. They are the same in every drawing.
    pub fn new(axes: &Axes, size: [f64; 2]) -> Self {
        let [_, _, width, height] = axes.placement.position();
        let (width, height) = (width * size[0], height * size[1]);
        let font = axes.font_size.unwrap_or(10.0).max(10.0) / 10.0;
        let room = match axes.is_flat() {
            true => [width / 38.0, height / 27.0, 2.0],
            false => [width / 80.0, width / 80.0, height / 48.0],
        };
        let intervals = room.map(|parts| ((parts / font) as usize).clamp(3, 10));
        let all = Extent::of(axes, None);
        let along = |axis: &Axis, extent: &Extent, side: usize| {
            fit(axis, extent.space[side], extent.snug[side], intervals[side])
        };
        let right = axes.right.as_ref().map(|axis| along(axis, &Extent::of(axes, Some(true)), 1));
        let left = right.map(|_| Extent::of(axes, Some(false)));
        let limits = axes.color_limits.map_or([None; 2], |limits| limits.map(Some));
        Self {
            x: along(&axes.x, &all, 0),
            y: along(&axes.y, left.as_ref().unwrap_or(&all), 1),
            z: along(&axes.z, &all, 2),
            right,
            color: Scale::fit(&Axis { limits, tight: true, ..Axis::default() }, all.color, 1),
            colormap: axes.colormap.clone(),
            area: Area::default(),
            projection: None,
            intervals,
        }
    }

    /// The values and labels of the ticks that a file shows along x, y or z (`side` 0, 1 or 2).
    pub fn ticks(&self, axis: &Axis, scale: &Scale, side: usize) -> (Vec<f64>, Vec<String>) {
        let ticks = Ticks::new(axis, scale, self.intervals[side], Notation::Powers);
        (ticks.values, ticks.labels)
    }

    /// Sets the plot box to `room`, or to the part of it that the axes' aspect allows.
    pub(in crate::figure) fn place(&mut self, axes: &Axes, room: Area) {
        self.area = room;
        if !axes.is_flat() {
            return self.project_cube(axes);
        }
        let (ratio, wanted) = (room.width / room.height, self.x.length() / self.y.length());
        let is_free = |axis: &Axis| axis.limits == [None; 2] && !axis.tight && !axis.log;
        let widen = |scale: &mut Scale, times: f64| {
            let margin = (scale.length() * (times - 1.0) / 2.0).min(1e300);
            (scale.low, scale.high) = (scale.low - margin, scale.high + margin);
        };
        match axes.aspect {
            Aspect::Stretch => {}
            Aspect::Square => self.area = room.with_ratio(1.0),
            Aspect::Equal if wanted < ratio && is_free(&axes.x) => widen(&mut self.x, ratio / wanted),
            Aspect::Equal if wanted > ratio && is_free(&axes.y) => widen(&mut self.y, wanted / ratio),
            Aspect::Equal => self.area = room.with_ratio(wanted.clamp(1e-3, 1e3)),
        }
    }

    fn project_cube(&mut self, axes: &Axes) {
        let [(sin_a, cos_a), (sin_e, cos_e)] = axes.view.map(|degrees| degrees.to_radians().sin_cos());
        let mut rows =
            [[cos_a, sin_a, 0.0], [-sin_e * sin_a, sin_e * cos_a, cos_e], [cos_e * sin_a, -cos_e * cos_a, sin_e]];
        if axes.aspect == Aspect::Equal {
            let lengths = [self.x.length(), self.y.length(), self.z.length()];
            rows = rows.map(|row| [0, 1, 2].map(|side| row[side] * lengths[side]));
        }
        let reach = rows.map(|row| row.iter().map(|part| part.abs()).sum::<f64>());
        if axes.aspect != Aspect::Stretch {
            self.area = self.area.with_ratio((reach[0] / reach[1]).clamp(1e-3, 1e3));
        }
        self.projection = Some([0, 1, 2].map(|row| rows[row].map(|part| part / reach[row])));
    }

    /// The frame in which a series on the right-hand axis is drawn.
    pub(super) fn for_right(&self) -> Self {
        Self { y: self.right.unwrap_or(self.y), ..self.clone() }
    }

    pub(super) fn is_flat(&self) -> bool {
        self.projection.is_none()
    }

    fn shares(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [self.x.share(x), self.y.share(y), self.z.share(z)]
    }

    /// The place on the canvas of a point of the unit cube, and its nearness to the viewer.
    pub(super) fn in_cube(&self, shares: [f64; 3]) -> (Point, f64) {
        let Some(rows) = self.projection else { return (self.area.at(shares[0], shares[1]), shares[2]) };
        let [right, up, near] = rows.map(|row| 0.5 + (0..3).map(|side| row[side] * (shares[side] - 0.5)).sum::<f64>());
        (self.area.at(right, up), near)
    }

    #[inline]
    pub(in crate::figure) fn locate(&self, point: [f64; 3]) -> Point {
        match self.projection {
            None if point[2].is_nan() => [f64::NAN; 2],
            None => self.area.at(self.x.share(point[0]), self.y.share(point[1])),
            Some(_) => self.in_cube(self.shares(point)).0,
        }
    }

    pub(super) fn nearness(&self, point: [f64; 3]) -> f64 {
        self.in_cube(self.shares(point)).1
    }

    /// The x and y that lie at a place in a flat frame.
    pub(super) fn data_at(&self, [x, y]: Point) -> [f64; 2] {
        [
            self.x.value((x - self.area.left) / self.area.width),
            self.y.value((self.area.bottom() - y) / self.area.height),
        ]
    }
}

/// Round limits, unless the data that need none already reach furthest.
fn fit(axis: &Axis, mut data: Span, snug: Span, intervals: usize) -> Scale {
    let is_snug = !snug.is_empty() && (data.is_empty() || (snug.low <= data.low && snug.high >= data.high));
    data.add_all(&[snug.low, snug.high]);
    let ruler = Axis {
        limits: axis.limits,
        tight: axis.tight || is_snug,
        log: axis.log,
        reverse: axis.reverse,
        ..Axis::default()
    };
    Scale::fit(&ruler, data, intervals)
}
