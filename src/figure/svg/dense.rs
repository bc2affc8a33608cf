//! Series with more points than pixels. A line is thinned where that changes no pixel; what is still too much
//! for an SVG viewer goes into a bitmap.

use super::markers::{Outline, colors};
use super::{PIXEL_RATIO, POINT};
use crate::figure::Color;
use crate::figure::layout::{Area, Mark, Pen, Point, Spot, clip_segment};
use image::{Rgba, RgbaImage};
use resvg::tiny_skia::{FillRule, Mask, PathBuilder, Stroke, Transform};
use rustc_hash::FxHashMap;

/// The unbroken stretches of a line within `bounds`. Of the points in a row that share a column of pixels,
/// only the first, the highest, the lowest and the last are kept.
pub fn stretches(points: &[Point], bounds: Area) -> Vec<Vec<Point>> {
    let mut stretches: Vec<Vec<Point>> = Vec::new();
    let column = |point: Point| (point[0] * PIXEL_RATIO) as i32;
    for (from, to) in points.windows(2).filter_map(|pair| clip_segment(pair[0], pair[1], bounds)) {
        let Some(stretch) = stretches.last_mut().filter(|stretch| stretch.last() == Some(&from)) else {
            stretches.push(vec![from, to]);
            continue;
        };
        match stretch.last_chunk_mut() {
            Some([first, a, b, last]) if [*first, *a, *b, *last].iter().all(|&point| column(point) == column(to)) => {
                let heights = [a[1], b[1], last[1]];
                (a[1], b[1]) =
                    (heights.into_iter().fold(f64::MAX, f64::min), heights.into_iter().fold(f64::MIN, f64::max));
                *last = to;
            }
            _ => stretch.push(to),
        }
    }
    stretches
}

/// Pixels over an area of the figure, transparent at first.
pub struct Bitmap {
    pub area: Area,
    pub image: RgbaImage,
}

impl Bitmap {
    pub fn new(area: Area) -> Self {
        let [width, height] = [area.width, area.height].map(|side| ((side * PIXEL_RATIO).round() as u32).max(1));
        Self { area, image: RgbaImage::new(width, height) }
    }

    fn pixel_at(&self, [x, y]: Point) -> [i32; 2] {
        let (width, height) = (self.image.width() as i32, self.image.height() as i32);
        let (x, y) = ((x - self.area.left) * PIXEL_RATIO, (y - self.area.top) * PIXEL_RATIO);
        [(x as i32).clamp(0, width - 1), (y as i32).clamp(0, height - 1)]
    }

    pub fn lines(&mut self, stretches: &[Vec<Point>], pen: Pen) {
        let (width, ink) = (self.image.width() as i32, [pen.color.0, pen.color.1, pen.color.2, 255]);
        let last = [width - 1, self.image.height() as i32 - 1];
        let thickness = ((pen.width * POINT * PIXEL_RATIO).round() as i32).clamp(1, 16);
        for pair in stretches.iter().flat_map(|stretch| stretch.windows(2)) {
            let ends = [self.pixel_at(pair[0]), self.pixel_at(pair[1])];
            let across = usize::from((ends[1][0] - ends[0][0]).abs() > (ends[1][1] - ends[0][1]).abs());
            let pixels = self.image.as_chunks_mut::<4>().0;
            // A wide line is several thin ones side by side.
            for offset in (0..thickness).map(|strand| strand - thickness / 2) {
                let [from, to] = ends.map(|mut end| {
                    end[across] = (end[across] + offset).clamp(0, last[across]);
                    end
                });
                let steps = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
                // In units of 1/65536 of a pixel.
                let [mut x, mut y] = from.map(|start| (start << 16) + (1 << 15));
                let [dx, dy] = [0, 1].map(|side| ((to[side] - from[side]) << 16) / steps);
                for _ in 0..=steps {
                    pixels[((y >> 16) * width + (x >> 16)) as usize] = ink;
                    (x, y) = (x + dx, y + dy);
                }
            }
        }
    }

    /// Stamps markers from the last to the first, each under those already there, so that covered pixels cost little.
    pub fn markers(&mut self, spots: &[Spot], mark: &Mark) {
        let (width, height) = (self.image.width() as i32, self.image.height() as i32);
        let mut stamps: FxHashMap<u32, [Stamp; 2]> = FxHashMap::default();
        let mut stamped = vec![u32::MAX; (width * height) as usize];
        for spot in spots.iter().rev() {
            let ([x, y], size) = (self.pixel_at(spot.at), (spot.size.min(40.0) * 2.0) as u32);
            if std::mem::replace(&mut stamped[(y * width + x) as usize], size) == size && mark.alpha >= 1.0 {
                continue;
            }
            let [face, edge] = stamps.entry(size).or_insert_with(|| stamp(mark, size as f32 / 2.0).unwrap_or_default());
            let (face_color, edge_color) = colors(spot, mark);
            for (stamp, color, alpha) in [(&*edge, edge_color, 1.0), (&*face, face_color, mark.alpha as f32)] {
                let Some(color) = color else { continue };
                for &(dx, dy, cover) in stamp {
                    if let Some(pixel) = self.image.get_pixel_mut_checked((x + dx) as u32, (y + dy) as u32) {
                        put_under(pixel, color, cover * alpha);
                    }
                }
            }
        }
    }
}

/// The pixels that a shape covers: the offset of each from the middle, and the share covered.
type Stamp = Vec<(i32, i32, f32)>;

#[inline]
fn put_under(Rgba(pixel): &mut Rgba<u8>, color: Color, cover: f32) {
    if pixel[3] < 250 {
        let (above, added) = (f32::from(pixel[3]), f32::from(255 - pixel[3]) * cover);
        for (part, new) in pixel.iter_mut().zip([color.0, color.1, color.2]) {
            *part = ((f32::from(*part) * above + f32::from(new) * added) / (above + added) + 0.5) as u8;
        }
        pixel[3] = (above + added + 0.5) as u8;
    }
}

/// The face and the edge of a marker.
fn stamp(mark: &Mark, size: f32) -> Option<[Stamp; 2]> {
    let mut path = PathBuilder::new();
    match Outline::new(mark.marker, size) {
        Outline::Circle(radius) => path.push_circle(0.0, 0.0, radius as f32),
        Outline::Polygon(corners) => {
            path.move_to(corners[0][0] as f32, corners[0][1] as f32);
            corners.iter().for_each(|&[x, y]| path.line_to(x as f32, y as f32));
            path.close();
        }
        Outline::Spokes(ends) => ends.iter().map(|end| end.map(|part| part as f32)).for_each(|[x, y]| {
            path.move_to(x, y);
            path.line_to(-x, -y);
        }),
    }
    let face = path.finish()?;
    let width = (mark.width * POINT).clamp(0.3, 10.0) as f32;
    let edge = face.stroke(&Stroke { width, ..Stroke::default() }, PIXEL_RATIO as f32)?;
    let reach = ((size + width) * PIXEL_RATIO as f32) as i32 + 2;
    let place = Transform::from_scale(PIXEL_RATIO as f32, PIXEL_RATIO as f32)
        .post_translate(reach as f32 + 0.5, reach as f32 + 0.5);
    let side = 2 * reach + 1;
    let [face, edge] = [face, edge].map(|path| {
        let mut mask = Mask::new(side as u32, side as u32)?;
        mask.fill_path(&path, FillRule::Winding, true, place);
        let covered = (0..).zip(mask.data()).filter(|(_, cover)| **cover > 8);
        Some(covered.map(|(at, &cover)| (at % side - reach, at / side - reach, f32::from(cover) / 255.0)).collect())
    });
    Some([face?, edge?])
}
