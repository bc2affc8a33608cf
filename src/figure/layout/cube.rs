//! The walls, grid, rulers and labels of an axes that is seen in 3-D.

use super::{Canvas, Fill, Frame, Notation, Pen, Point, Ticks};
use crate::figure::{Align, Axes, Color, Label};

/// Draws what lies behind the series. `font` is the size of tick labels, in points.
pub fn paint_cube(canvas: &mut dyn Canvas, axes: &Axes, frame: &Frame, font: f64) {
    let coarse = canvas.is_coarse();
    let place = |corner: [f64; 3]| frame.in_cube(corner).0;
    let with = |mut corner: [f64; 3], side: usize, share: f64| {
        corner[side] = share;
        corner
    };
    // The corner at which the three back walls meet.
    let far = [0, 1, 2].map(|side| f64::from(frame.in_cube(with([0.5; 3], side, 1.0)).1 < 0.5 - 1e-9));
    let rulers = [(&axes.x, &frame.x), (&axes.y, &frame.y), (&axes.z, &frame.z)];
    let ticks = [0, 1, 2].map(|side| {
        let (intervals, notation) =
            if coarse { (2, Notation::Compact) } else { (frame.intervals[side], Notation::Powers) };
        Ticks::new(rulers[side].0, rulers[side].1, intervals, notation)
    });
    for wall in (0..3).filter(|_| !coarse) {
        let (u, v) = ((wall + 1) % 3, (wall + 2) % 3);
        let on_wall = |a: f64, b: f64| place(with(with(far, u, a), v, b));
        let corners = [on_wall(0.0, 0.0), on_wall(1.0, 0.0), on_wall(1.0, 1.0), on_wall(0.0, 1.0)];
        canvas.polygon(&corners, axes.background.map(Fill::solid), axes.boxed.then_some(Pen::thin(Color::INK)));
        for (side, other) in [(u, v), (v, u)].into_iter().filter(|(side, _)| rulers[*side].0.grid) {
            for &value in &ticks[side].values {
                let start = with(far, side, rulers[side].1.share(value));
                canvas.line(&[0.0, 1.0].map(|share| place(with(start, other, share))), Pen::thin(Color(223, 223, 223)));
            }
        }
    }
    let near = far.map(|share| 1.0 - share);
    let uprights = [[near[0], far[1], 0.0], [far[0], near[1], 0.0]];
    let leftmost = uprights[usize::from(place(uprights[1])[0] < place(uprights[0])[0])];
    let edges = [[0.0, near[1], far[2]], [near[0], 0.0, far[2]], leftmost];
    for side in (0..3).filter(|&side| !rulers[side].0.hidden) {
        let (axis, scale) = rulers[side];
        let along = |share: f64| place(with(edges[side], side, share));
        let (from, to) = (along(0.0), along(1.0));
        if (to[0] - from[0]).hypot(to[1] - from[1]) < 2.0 {
            continue;
        }
        let outward = outward(from, to, place([0.5; 3]));
        let beyond = |[x, y]: Point, by: f64| [x + outward[0] * by, y + outward[1] * by];
        let align = outward.map(|part| match part {
            ..-0.03 => Align::End,
            0.03.. => Align::Start,
            _ => Align::Middle,
        });
        // The numbers of two rulers that meet at the front corner must not run together.
        let aside = [3.0, 0.0, -3.0][align[0] as usize] * if coarse { 0.7 } else { 1.0 };
        let pen = Pen::thin(if coarse { Color::GREY } else { axis.color.unwrap_or(Color::INK) });
        canvas.line(&[from, to], pen);
        let styled = |text: &str| Label { size: Some(font), color: axis.color.or(Some(Color::INK)), ..text.into() };
        let mut reach = 0.0_f64;
        for (&value, text) in ticks[side].values.iter().zip(&ticks[side].labels) {
            let (at, label) = (along(scale.share(value)), styled(text));
            if !coarse {
                canvas.line(&[at, beyond(at, 4.0)], pen);
            }
            let [x, y] = beyond(at, if coarse { 4.0 * outward[1].abs() } else { 5.0 });
            canvas.text([x + aside, y], &label, align);
            let [width, height] = canvas.measure(&label);
            reach = reach.max((width * outward[0]).abs() + (height * outward[1]).abs());
        }
        let mut label = axis.label.sized(font * 1.1);
        if !ticks[side].factor.is_empty() {
            label.text = format!("{} {}", label.text, ticks[side].factor);
        }
        match side {
            2 if coarse => canvas.text([to[0], from[1].min(to[1]) - 3.0], &label, [Align::Middle, Align::End]),
            2 => {
                label.rotation.get_or_insert(90.0);
                canvas.text(beyond(along(0.5), reach + 12.0), &label, [Align::Middle, Align::End]);
            }
            _ => canvas.text(beyond(along(0.5), reach + if coarse { 3.0 } else { 8.0 }), &label, align),
        }
    }
}

/// The unit vector across a ruler that points away from `middle`.
fn outward(from: Point, to: Point, middle: Point) -> Point {
    let across = [to[1] - from[1], from[0] - to[0]];
    let side = across[0] * (from[0] - middle[0]) + across[1] * (from[1] - middle[1]);
    across.map(|part| part / across[0].hypot(across[1]) * side.signum())
}
