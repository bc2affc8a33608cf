//! The outlines of markers.

use super::POINT;
use crate::figure::layout::{Mark, Point, Spot};
use crate::figure::{Color, Marker};
use std::f64::consts::TAU;

pub enum Outline {
    Circle(f64),
    Polygon(Vec<Point>),
    /// Lines from each point to its opposite.
    Spokes(Vec<Point>),
}

impl Outline {
    /// Around the origin, in pixels, for a marker of `size` points.
    pub fn new(marker: Marker, size: f32) -> Self {
        let radius = f64::from(size) * POINT / 2.0;
        // `count` points clockwise from `turn` of a circle past the top; every other one is drawn in to `inner`.
        let ring = |count: u32, turn: f64, outer: f64, inner: f64| -> Vec<Point> {
            let corner = |at: u32| {
                let (sin, cos) = (TAU * (turn + f64::from(at) / f64::from(count))).sin_cos();
                let reach = radius * if at.is_multiple_of(2) { outer } else { inner };
                [reach * sin, -reach * cos]
            };
            (0..count).map(corner).collect()
        };
        let spokes = |count: u32, turn: f64| Self::Spokes(ring(2 * count, turn, 1.0, 1.0)[..count as usize].to_vec());
        let triangle = |turn: f64| Self::Polygon(ring(3, turn, 1.25, 1.25));
        match marker {
            Marker::None | Marker::Circle => Self::Circle(radius),
            Marker::Point => Self::Circle(radius / 3.0),
            Marker::Plus => spokes(2, 0.0),
            Marker::Cross => spokes(2, 0.125),
            Marker::Star => spokes(4, 0.0),
            Marker::Vertical => spokes(1, 0.0),
            Marker::Horizontal => spokes(1, 0.25),
            Marker::Square => Self::Polygon(ring(4, 0.125, 1.13, 1.13)),
            Marker::Diamond => Self::Polygon(ring(4, 0.0, 1.25, 0.95)),
            Marker::Up => triangle(0.0),
            Marker::Right => triangle(0.25),
            Marker::Down => triangle(0.5),
            Marker::Left => triangle(0.75),
            Marker::Pentagram => Self::Polygon(ring(10, 0.0, 1.3, 0.5)),
            Marker::Hexagram => Self::Polygon(ring(12, 0.0, 1.2, 0.69)),
        }
    }
}

/// The colours of the face and the edge of one marker.
pub fn colors(spot: &Spot, mark: &Mark) -> (Option<Color>, Option<Color>) {
    let (face, edge) = (spot.paint(mark.face), spot.paint(mark.edge));
    match mark.marker {
        Marker::Point => (edge.or(face), None),
        Marker::Plus | Marker::Cross | Marker::Star | Marker::Vertical | Marker::Horizontal => (None, edge.or(face)),
        _ => (face, edge),
    }
}
