//! The canvas that writes SVG. Its unit is the pixel.

use super::dense::{Bitmap, stretches};
use super::markers::{Outline, colors};
use super::{POINT, raster};
use crate::figure::layout::{Area, Canvas, Fill, Mark, Pen, Point, Spot, Tone};
use crate::figure::{Align, Color, Dash, Label, tex};
use base64::Engine;
use image::Rgba;
use std::fmt::{self, Display, Write};
use unicode_width::UnicodeWidthChar;

/// Past these counts, a line or a set of markers goes into a bitmap.
const MAX_VERTICES: usize = 12_000;
const MAX_MARKERS: usize = 5_000;

/// So do further lines, once an axes has this many with this length in pixels: stroking them all would take minutes.
const MAX_LINES: usize = 50;
const MAX_INK: f64 = 300_000.0;

/// The distance between lines of text, and the size of scripts, in font sizes.
const LEADING: f64 = 1.2;
const SCRIPT: f64 = 0.75;

pub struct Svg {
    text: String,
    page: Area,
    clip: Option<Area>,
    clips: usize,
    /// The number and the length of the lines drawn since the clipping was last set.
    ink: (usize, f64),
    /// The lines past those limits, and the place in `text` where they belong.
    overflow: Option<(usize, Bitmap)>,
}

/// Adds formatted text; writing to a `String` cannot fail.
macro_rules! emit {
    ($svg:expr, $($format:tt)*) => { _ = write!($svg.text, $($format)*) };
}

/// A length, to a hundredth of a pixel.
struct Px(f64);

impl Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rounded = if self.0.is_nan() { 0.0 } else { (self.0.clamp(-1e5, 1e5) * 100.0).round() / 100.0 };
        write!(f, "{}", rounded + 0.0)
    }
}

struct Hex(Option<Color>);

impl Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Some(Color(red, green, blue)) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            None => f.write_str("none"),
        }
    }
}

/// The attributes that place an element over an area.
struct Over(Area);

impl Display for Over {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Area { left, top, width, height } = self.0;
        write!(f, r#"x="{}" y="{}" width="{}" height="{}""#, Px(left), Px(top), Px(width), Px(height))
    }
}

impl Svg {
    pub fn new([width, height]: [f64; 2], background: Color) -> Self {
        let page = Area { left: 0.0, top: 0.0, width, height };
        let mut svg = Self { text: String::new(), page, clip: None, clips: 0, ink: (0, 0.0), overflow: None };
        emit!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#);
        emit!(svg, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" xml:space="preserve" "#);
        emit!(svg, "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" stroke-linejoin=\"round\">\n");
        emit!(svg, "<rect {} fill=\"{}\"/>\n", Over(page), Hex(Some(background)));
        svg
    }

    pub fn finish(mut self) -> String {
        self.text.push_str("</svg>\n");
        self.text
    }

    fn bounds(&self) -> Area {
        self.clip.unwrap_or(self.page)
    }

    fn trace(&mut self, points: &[Point]) {
        for (at, &[x, y]) in points.iter().enumerate() {
            emit!(self, "{}{} {}", if at == 0 { 'M' } else { 'L' }, Px(x), Px(y));
        }
    }

    /// Ends the `d` of a path, and the element.
    fn end_path(&mut self, fill: Option<Color>, alpha: f64, pen: Option<Pen>) {
        emit!(self, "\" fill=\"{}\"", Hex(fill));
        if fill.is_some() && alpha < 1.0 {
            emit!(self, " fill-opacity=\"{}\"", Px(alpha.max(0.0)));
        }
        if let Some(pen) = pen {
            let width = (pen.width * POINT).clamp(0.1, 100.0);
            emit!(self, " stroke=\"{}\" stroke-width=\"{}\"", Hex(Some(pen.color)), Px(width));
            let rhythm: &[f64] = match pen.dash {
                Dash::None | Dash::Solid => &[],
                Dash::Dashed => &[6.0, 4.0],
                Dash::Dotted => &[1.0, 2.0],
                Dash::DashDot => &[6.0, 2.0, 1.5, 2.0],
            };
            if !rhythm.is_empty() {
                let lengths: Vec<String> =
                    rhythm.iter().map(|part| Px(part * (0.7 * width).max(1.0)).to_string()).collect();
                emit!(self, " stroke-dasharray=\"{}\"", lengths.join(" "));
            }
        }
        self.text.push_str("/>\n");
    }

    fn embed(&mut self, bitmap: &Bitmap) {
        if let Ok(png) = raster::encode_png(&bitmap.image) {
            let data = base64::engine::general_purpose::STANDARD.encode(png);
            emit!(self, "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" ", Over(bitmap.area));
            emit!(self, "xlink:href=\"data:image/png;base64,{data}\"/>\n");
        }
    }

    /// Draws with the present clipping. Only what crosses the edge is put in a clipped group, which is slow to render.
    fn clipped(&mut self, crosses: bool, draw: impl FnOnce(&mut Self)) {
        let clipped = crosses && self.clip.is_some();
        if clipped {
            emit!(self, "<g clip-path=\"url(#clip{})\">", self.clips);
        }
        draw(self);
        if clipped {
            self.text.push_str("</g>\n");
        }
    }

    fn runs(&mut self, runs: &[tex::Run], size: f64) {
        let mut raised = 0.0;
        for tex::Run { text, face } in runs {
            let wanted = size * [-0.22, 0.0, 0.42][(face.raise + 1) as usize];
            self.text.push_str("<tspan");
            if wanted != raised {
                emit!(self, " dy=\"{}\"", Px(raised - wanted));
                raised = wanted;
            }
            if face.raise != 0 {
                emit!(self, " font-size=\"{}\"", Px(size * SCRIPT));
            }
            self.text.push_str(if face.bold { " font-weight=\"bold\"" } else { "" });
            self.text.push_str(if face.italic { " font-style=\"italic\"" } else { "" });
            if face.color.is_some() {
                emit!(self, " fill=\"{}\"", Hex(face.color));
            }
            emit!(self, ">{}</tspan>", text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
        }
    }
}

impl Canvas for Svg {
    fn clip(&mut self, area: Option<Area>) {
        if let Some((place, bitmap)) = self.overflow.take() {
            let later = self.text.split_off(place);
            self.embed(&bitmap);
            self.text.push_str(&later);
        }
        (self.clip, self.ink) = (area, (0, 0.0));
        if let Some(area) = area {
            self.clips += 1;
            emit!(self, "<clipPath id=\"clip{}\"><rect {}/></clipPath>\n", self.clips, Over(area));
        }
    }

    fn line(&mut self, points: &[Point], pen: Pen) {
        let stretches = stretches(points, self.bounds().grown(0.3));
        let (place, bounds) = (self.text.len(), self.bounds());
        if self.clip.is_some() && self.ink.0 > MAX_LINES && self.ink.1 > MAX_INK {
            self.overflow.get_or_insert_with(|| (place, Bitmap::new(bounds))).1.lines(&stretches, pen);
        } else if stretches.iter().map(Vec::len).sum::<usize>() > MAX_VERTICES {
            let mut bitmap = Bitmap::new(bounds);
            bitmap.lines(&stretches, pen);
            self.embed(&bitmap);
        } else if !stretches.is_empty() {
            let steps = stretches.iter().flat_map(|stretch| stretch.windows(2));
            self.ink.1 += steps.map(|pair| (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1])).sum::<f64>();
            self.ink.0 += 1;
            self.text.push_str("<path d=\"");
            stretches.iter().for_each(|stretch| self.trace(stretch));
            self.end_path(None, 1.0, Some(pen));
        }
    }

    fn markers(&mut self, spots: &[Spot], mark: Mark) {
        if spots.len() > MAX_MARKERS {
            let mut bitmap = Bitmap::new(self.bounds().grown(8.0));
            bitmap.markers(spots, &mark);
            return self.embed(&bitmap);
        }
        // Open markers that look alike share a path; filled ones must cover each other's edges.
        let alike = |a: &Spot, b: &Spot| (a.size, a.color) == (b.size, b.color) && colors(a, &mark).0.is_none();
        for group in spots.chunk_by(alike).flat_map(|group| group.chunks(50)) {
            let outline = Outline::new(mark.marker, group[0].size);
            self.text.push_str("<path d=\"");
            for &Spot { at: [x, y], .. } in group {
                match &outline {
                    Outline::Circle(radius) => {
                        let (r, across) = (Px(*radius), Px(2.0 * radius));
                        emit!(
                            self,
                            "M{} {}a{r} {r} 0 1 0 {across} 0a{r} {r} 0 1 0 -{across} 0z",
                            Px(x - radius),
                            Px(y)
                        );
                    }
                    Outline::Polygon(corners) => {
                        self.trace(&corners.iter().map(|[dx, dy]| [x + dx, y + dy]).collect::<Vec<_>>());
                        self.text.push('z');
                    }
                    Outline::Spokes(ends) => {
                        ends.iter().for_each(|[dx, dy]| self.trace(&[[x + dx, y + dy], [x - dx, y - dy]]))
                    }
                }
            }
            let (face, edge) = colors(&group[0], &mark);
            self.end_path(face, mark.alpha, edge.map(|color| Pen { color, width: mark.width, dash: Dash::Solid }));
        }
    }

    fn polygon(&mut self, corners: &[Point], fill: Option<Fill>, edge: Option<Pen>) {
        if corners.is_empty() || corners.as_flattened().iter().any(|part| part.is_nan()) {
            return;
        }
        let bounds = self.bounds().grown(0.3);
        let crosses = !corners.iter().all(|&corner| bounds.contains(corner));
        let beyond = |side: usize, low: f64, high: f64| {
            corners.iter().all(|at| at[side] < low) || corners.iter().all(|at| at[side] > high)
        };
        if beyond(0, bounds.left, bounds.right()) || beyond(1, bounds.top, bounds.bottom()) {
            return;
        }
        // Faces that merely touch would show pale seams between them.
        let seam = fill.filter(|fill| fill.tone == Tone::Facet && fill.alpha >= 1.0).map(|fill| Pen::thin(fill.color));
        let thinned = (corners.len() > MAX_VERTICES).then(|| stretches(corners, self.page.grown(1e5)).concat());
        self.clipped(crosses, |svg| {
            svg.text.push_str("<path d=\"");
            svg.trace(thinned.as_deref().unwrap_or(corners));
            svg.text.push('z');
            svg.end_path(fill.map(|fill| fill.color), fill.map_or(1.0, |fill| fill.alpha), edge.or(seam));
        });
    }

    fn raster(&mut self, area: Area, sample: &dyn Fn(Point) -> Option<Fill>) {
        let bounds = self.bounds();
        let (from, to) = (
            [area.left.max(bounds.left), area.top.max(bounds.top)],
            [area.right().min(bounds.right()), area.bottom().min(bounds.bottom())],
        );
        if from[0] >= to[0] || from[1] >= to[1] {
            return;
        }
        let mut bitmap = Bitmap::new(Area::between(from, to));
        let step = [
            bitmap.area.width / f64::from(bitmap.image.width()),
            bitmap.area.height / f64::from(bitmap.image.height()),
        ];
        for (x, y, pixel) in bitmap.image.enumerate_pixels_mut() {
            if let Some(Fill { color, alpha, .. }) =
                sample([from[0] + (f64::from(x) + 0.5) * step[0], from[1] + (f64::from(y) + 0.5) * step[1]])
            {
                *pixel = Rgba([color.0, color.1, color.2, (alpha * 255.0) as u8]);
            }
        }
        self.embed(&bitmap);
    }

    fn text(&mut self, [x, y]: Point, label: &Label, align: [Align; 2]) {
        if label.is_empty() || !self.page.grown(200.0).contains([x, y]) {
            return;
        }
        let (size, [width, height]) = (font_pixels(label), self.measure(label));
        let top = y - height * align[1].share();
        let turn = label.rotation.filter(|&angle| angle != 0.0);
        if let Some(angle) = turn {
            emit!(self, "<g transform=\"rotate({} {} {})\">", Px(-angle), Px(x), Px(y));
        }
        if label.background.or(label.border).is_some() {
            let area = Area { left: x - width * align[0].share(), top, width, height }
                .grown(if label.border.is_some() { 3.0 } else { 0.5 });
            emit!(
                self,
                "<rect {} fill=\"{}\" stroke=\"{}\" stroke-width=\"0.67\"/>",
                Over(area),
                Hex(label.background),
                Hex(label.border)
            );
        }
        let anchor = ["start", "middle", "end"][align[0] as usize];
        for (row, runs) in tex::lines(label, false).iter().enumerate() {
            let baseline = top + size * (0.95 + LEADING * row as f64);
            emit!(
                self,
                "<text x=\"{}\" y=\"{}\" font-size=\"{}\" text-anchor=\"{anchor}\" ",
                Px(x),
                Px(baseline),
                Px(size)
            );
            emit!(self, "fill=\"{}\">", Hex(label.color.or(Some(Color::BLACK))));
            self.runs(runs, size);
            self.text.push_str("</text>");
        }
        self.text.push_str(if turn.is_some() { "</g>\n" } else { "\n" });
    }

    fn measure(&self, label: &Label) -> [f64; 2] {
        if label.is_empty() {
            return [0.0; 2];
        }
        let run = |run: &tex::Run| {
            let scale = if run.face.raise == 0 { 1.0 } else { SCRIPT } * if run.face.bold { 1.07 } else { 1.0 };
            run.text.chars().map(advance).sum::<f64>() * scale
        };
        let lines = tex::lines(label, false);
        let widest = lines.iter().map(|line| line.iter().map(run).sum()).fold(0.0, f64::max);
        [widest, lines.len() as f64 * LEADING].map(|length| length * font_pixels(label))
    }

    fn is_coarse(&self) -> bool {
        false
    }

    fn has_color(&self) -> bool {
        true
    }
}

fn font_pixels(label: &Label) -> f64 {
    label.size.filter(|size| !size.is_nan()).unwrap_or(10.0).clamp(1.0, 200.0) * POINT
}

/// About how wide a character is in Helvetica, in font sizes. The viewer picks the font, so no more can be known.
fn advance(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | '\'' | '|' => 0.23,
        ' ' | '.' | ',' | ':' | ';' | '!' | 'f' | 't' | 'I' | '/' | '[' | ']' => 0.28,
        'r' | '-' | '(' | ')' | '*' => 0.34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' => 0.5,
        'm' | 'M' | 'W' | '%' | '@' => 0.87,
        _ if c.is_uppercase() || c == 'w' => 0.7,
        _ => [0.0, 0.56, 1.0][c.width().unwrap_or(0).min(2)],
    }
}
