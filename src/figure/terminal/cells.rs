//! The canvas of a terminal. Its unit is the Braille dot, of which a cell has two across and four down.

use super::Look;
use super::glyphs::{self, Glyphs};
use crate::figure::layout::{Area, Canvas, Fill, Mark, Pen, Point, Spot, Tone, clip_segment};
use crate::figure::{Align, Color, Dash, Label, Marker, tex};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color as Ink, Modifier, Style};
use unicode_width::UnicodeWidthStr;

/// The bit of each dot in a Braille character, by column and row.
const DOTS: [[u8; 4]; 2] = [[1, 2, 4, 64], [8, 16, 32, 128]];

/// The distance between the tags on a line, in cells.
const TAG_SPACING: usize = 14;

#[derive(Clone, Copy, Default)]
struct Cell {
    dots: u8,
    /// The character that follows the line through this cell, for ASCII.
    stroke: char,
    /// A marker or a piece of a ruler, which hides the dots.
    glyph: Option<char>,
    color: Option<Color>,
    /// The colours behind the upper and the lower half.
    ground: [Option<Color>; 2],
    /// What shows the ground where there is no colour.
    texture: Option<char>,
    has_text: bool,
}

struct Text {
    at: Position,
    text: String,
    color: Option<Color>,
    bold: bool,
}

pub struct Cells {
    pub area: Rect,
    pub look: Look,
    /// For each series of the axes being drawn.
    pub glyphs: Vec<Glyphs>,
    cells: Vec<Cell>,
    texts: Vec<Text>,
    bounds: Area,
    selected: Option<usize>,
}

/// The stretch from the middle of the first dot of `cells` to the middle of the last.
pub fn dots_of(cells: Rect) -> Area {
    let (left, top) = (f64::from(cells.x) * 2.0 + 0.5, f64::from(cells.y) * 4.0 + 0.5);
    Area {
        left,
        top,
        width: (f64::from(cells.width) * 2.0 - 1.0).max(1.0),
        height: (f64::from(cells.height) * 4.0 - 1.0).max(1.0),
    }
}

impl Cells {
    pub fn new(area: Rect, look: Look) -> Self {
        let cells = vec![Cell::default(); area.area() as usize];
        Self { area, look, glyphs: Vec::new(), cells, texts: Vec::new(), bounds: dots_of(area), selected: None }
    }

    #[inline]
    fn cell(&mut self, column: usize, row: usize) -> Option<&mut Cell> {
        let (column, row) = (column.wrapping_sub(usize::from(self.area.x)), row.wrapping_sub(usize::from(self.area.y)));
        let (width, height) = (usize::from(self.area.width), usize::from(self.area.height));
        (column < width && row < height).then(|| &mut self.cells[row * width + column])
    }

    fn selected(&self) -> Glyphs {
        self.selected.and_then(|index| self.glyphs.get(index)).copied().unwrap_or_default()
    }

    pub fn put(&mut self, column: u16, row: u16, glyph: char, color: Option<Color>) {
        if let Some(cell) = self.cell(column.into(), row.into()) {
            (cell.glyph, cell.color) = (Some(glyph), color);
        }
    }

    /// Sets the faint dot of a grid crossing, where nothing else is drawn.
    pub fn put_grid_dot(&mut self, column: u16, row: u16) {
        let glyph = if self.look.ascii { '.' } else { '·' };
        if let Some(cell) = self.cell(column.into(), row.into())
            && (cell.dots, cell.glyph, cell.texture, cell.ground) == (0, None, None, [None; 2])
        {
            (cell.glyph, cell.color) = (Some(glyph), Some(Color::GREY));
        }
    }

    /// Writes one line of text, unless other text is in the way or less than `gap` cells off.
    pub fn print(&mut self, column: u16, row: u16, text: &str, color: Option<Color>, bold: bool, gap: usize) -> bool {
        let (start, row_index) = (usize::from(column), usize::from(row));
        let end = (start + text.width()).min(usize::from(self.area.right()));
        let is_taken =
            (start.saturating_sub(gap)..end + gap).any(|at| self.cell(at, row_index).is_some_and(|cell| cell.has_text));
        if is_taken || !self.area.contains(Position::new(column, row)) {
            return false;
        }
        for at in start..end {
            self.cell(at, row_index).into_iter().for_each(|cell| cell.has_text = true);
        }
        self.texts.push(Text { at: Position::new(column, row), text: text.into(), color, bold });
        true
    }

    /// Fills the upper or lower half of a cell; `half` counts halves from the top of the screen.
    fn fill_half(&mut self, column: usize, half: usize, fill: Fill) {
        let (look, pattern) = (self.look, self.selected().pattern);
        let Some(cell) = self.cell(column, half / 2) else { return };
        if fill.alpha >= 0.9 {
            cell.dots &= if half.is_multiple_of(2) { 0b1110_0100 } else { 0b0001_1011 };
        }
        if look.color {
            let under = cell.ground[half % 2].unwrap_or(Color::WHITE);
            let is_paper = fill.color == Color::WHITE && !matches!(fill.tone, Tone::Level(_));
            cell.ground[half % 2] = (!is_paper).then(|| under.mix(fill.color, fill.alpha));
        }
        cell.texture = match fill.tone {
            Tone::Level(level) => Some(glyphs::shade(level, look)),
            Tone::Class(class) => Some(glyphs::class(class, look)),
            Tone::Solid if !is_faint(fill) => Some(glyphs::pattern(pattern, look)),
            Tone::Solid | Tone::Facet => None,
        };
    }

    /// Fills by the even-odd rule. A sliver still gets one cell, so that no bar goes unseen.
    fn fill_polygon(&mut self, corners: &[Point], fill: Fill) {
        let bounds = self.bounds;
        let (top, bottom) =
            corners.iter().fold((f64::MAX, f64::MIN), |(top, bottom), at| (top.min(at[1]), bottom.max(at[1])));
        let (first, last) = ((top.max(bounds.top) / 2.0) as usize, (bottom.min(bounds.bottom()) / 2.0) as usize);
        let mut crossings = vec![Vec::new(); (last + 1).saturating_sub(first)];
        for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let halves = ((a[1].min(b[1]) / 2.0) as usize).max(first)..=((a[1].max(b[1]) / 2.0) as usize).min(last);
            for (half, y) in
                halves.map(|half| (half, half as f64 * 2.0 + 1.0)).filter(|&(_, y)| (a[1] <= y) != (b[1] <= y))
            {
                crossings[half - first].push(a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]));
            }
        }
        for (half, mut crossings) in (first..).zip(crossings) {
            crossings.sort_by(f64::total_cmp);
            for pair in crossings.chunks_exact(2).filter(|pair| pair[1] >= bounds.left && pair[0] <= bounds.right()) {
                let (left, right) = (pair[0].max(bounds.left), pair[1].min(bounds.right()));
                let mut columns = (left / 2.0).round() as usize..(right / 2.0).round() as usize;
                if columns.is_empty() && fill.tone == Tone::Solid {
                    columns.start = ((left + right) / 4.0) as usize;
                    columns.end = columns.start + 1;
                }
                columns.for_each(|column| self.fill_half(column, half, fill));
            }
        }
    }

    /// Sets tags along a line, apart from each other and from those of other series.
    fn tag_line(&mut self, points: &[Point], tag: char, color: Color) {
        let mut due = self.selected.unwrap_or(0) * 5 % TAG_SPACING + 2;
        let mut visited = vec![false; usize::from(self.area.right()) + 1];
        let bounds = self.bounds;
        for (from, to) in points.windows(2).filter_map(|pair| clip_segment(pair[0], pair[1], bounds)) {
            let steps = ((to[0] - from[0]).abs() / 2.0) as usize + 1;
            for share in (0..steps).map(|step| step as f64 / steps as f64) {
                let [x, y] = [0, 1].map(|side| from[side] + (to[side] - from[side]) * share);
                if visited.get_mut(x as usize / 2).is_some_and(|seen| !std::mem::replace(seen, true)) {
                    due -= 1;
                    if due == 0 {
                        self.put(x as u16 / 2, (y / 4.0) as u16, tag, Some(color));
                        due = TAG_SPACING;
                    }
                }
            }
        }
    }

    /// Copies what was drawn into `buffer`, leaving untouched cells as they are.
    pub fn write(&self, buffer: &mut Buffer) {
        for (position, cell) in self.area.positions().zip(&self.cells) {
            let line = match self.look.ascii {
                _ if cell.dots == 0 => None,
                true => Some(cell.stroke),
                false => char::from_u32(0x2800 + u32::from(cell.dots)),
            };
            let mark = cell.glyph.or(line).filter(|_| !cell.has_text);
            let ground = cell.ground[0].or(cell.ground[1]);
            let (symbol, style) = match (mark, cell.ground) {
                _ if !self.look.color => (mark.or(cell.texture).filter(|_| !cell.has_text), Style::new()),
                (Some(mark), _) => (Some(mark), self.style(cell.color, ground)),
                (None, [None, None]) => (None, Style::new()),
                (None, _) if self.look.ascii && !cell.has_text => {
                    let darker = ground.map(|ground| ground.mix(Color::BLACK, 0.25));
                    (cell.texture.or(Some(' ')), self.style(darker, ground))
                }
                (None, [upper, lower]) if upper == lower || cell.has_text => (Some(' '), self.style(None, ground)),
                (None, [Some(upper), lower]) => {
                    (Some('▀'), Style::new().fg(indexed(upper)).bg(lower.map_or(Ink::Reset, indexed)))
                }
                (None, [None, Some(lower)]) => (Some('▄'), Style::new().fg(indexed(lower))),
            };
            if let Some(symbol) = symbol {
                buffer[position].set_char(symbol).set_style(style);
            }
        }
        for Text { at, text, color, bold } in &self.texts {
            let index =
                usize::from(at.y - self.area.y) * usize::from(self.area.width) + usize::from(at.x - self.area.x);
            let ground = self.cells[index].ground[0].or(self.cells[index].ground[1]);
            let style = self.style(*color, ground).add_modifier(if *bold { Modifier::BOLD } else { Modifier::empty() });
            buffer.set_stringn(at.x, at.y, text, usize::from(self.area.right() - at.x), style);
        }
    }

    /// Colours that can be read on `ground`, or else on a terminal that may be dark or light.
    fn style(&self, color: Option<Color>, ground: Option<Color>) -> Style {
        let is_neutral = |Color(r, g, b): Color| r.max(g).max(b) < 70 || r.min(g).min(b) > 235;
        match (color.filter(|&color| !is_neutral(color)), ground) {
            _ if !self.look.color => Style::new(),
            (None, None) => Style::new().fg(Ink::Reset),
            // A light grey is meant to be faint, which on a dark terminal it would not be.
            (Some(Color(red, green, blue)), None) if red == green && green == blue => {
                Style::new().fg(indexed(Color::GREY))
            }
            (Some(color), None) => {
                Style::new().fg(indexed(color.mix(Color::WHITE, (0.42 - color.brightness()).max(0.0))))
            }
            (color, Some(ground)) => {
                let contrast = if ground.brightness() < 0.4 { Color::WHITE } else { Color::BLACK };
                let color = color.map_or(contrast, |color| color.mix(contrast, 0.25));
                Style::new().fg(indexed(color)).bg(indexed(ground))
            }
        }
    }
}

impl Canvas for Cells {
    fn clip(&mut self, area: Option<Area>) {
        self.bounds = area.unwrap_or(dots_of(self.area)).grown(0.25);
    }

    fn select(&mut self, series: Option<usize>) {
        self.selected = series;
    }

    fn line(&mut self, points: &[Point], pen: Pen) {
        let tag = self.selected().tag;
        // Which of twelve successive dots are set.
        let rhythm: u16 = match pen.dash {
            Dash::None => return,
            Dash::Solid => 0xfff,
            Dash::Dashed if self.look.ascii => 0b0000_0111_1111,
            Dash::Dashed => 0b0011_1100_1111,
            Dash::Dotted if self.look.ascii => 0b0001_0001_0001,
            Dash::Dotted => 0b0010_0100_1001,
            Dash::DashDot => 0b0001_0001_1111,
        };
        let (bounds, mut beat, mut last) = (self.bounds, 0, (0, 0));
        for (from, to) in points.windows(2).filter_map(|pair| clip_segment(pair[0], pair[1], bounds)) {
            let (run, rise) = (to[0] - from[0], from[1] - to[1]);
            let stroke = match rise / run {
                _ if pen.dash == Dash::Dotted => '.',
                -0.8..=0.8 => '-',
                0.0..=5.0 => '/',
                -5.0..=0.0 => '\\',
                _ => '|',
            };
            let steps = run.abs().max(rise.abs()) as u32 + 1;
            let (dx, dy) = (run / f64::from(steps), -rise / f64::from(steps));
            for step in (0..=steps).map(f64::from) {
                let (x, y) = ((from[0] + dx * step) as u32 as usize, (from[1] + dy * step) as u32 as usize);
                if std::mem::replace(&mut last, (x, y)) == (x, y) {
                    continue;
                }
                beat = if beat == 11 { 0 } else { beat + 1 };
                if let Some(cell) = self.cell(x / 2, y / 4).filter(|_| rhythm >> beat & 1 == 1) {
                    cell.dots |= DOTS[x % 2][y % 4];
                    cell.stroke = tag.unwrap_or(if stroke == '-' && y % 4 == 3 { '_' } else { stroke });
                    if cell.glyph.is_none() {
                        cell.color = Some(pen.color);
                    }
                }
            }
        }
        if let Some(tag) = tag.filter(|_| !self.look.ascii) {
            self.tag_line(points, tag, pen.color);
        }
    }

    fn markers(&mut self, spots: &[Spot], mark: Mark) {
        let natural = glyphs::natural(mark.marker, self.look);
        let glyph = self.selected().marker.or(natural);
        // A cloud of points keeps more of its shape as dots.
        let as_dots = mark.marker == Marker::Point && glyph == natural && spots.len() > 60;
        for spot in spots {
            let (x, y) = (spot.at[0] as usize, spot.at[1] as usize);
            let Some(cell) = self.cell(x / 2, y / 4) else { continue };
            let (face, edge) = (spot.paint(mark.face), spot.paint(mark.edge));
            cell.color = if edge.is_some_and(|edge| edge.brightness() > 0.05) { edge } else { face.or(edge) };
            if as_dots {
                (cell.dots, cell.stroke) = (cell.dots | DOTS[x % 2][y % 4], '.');
            } else {
                cell.glyph = glyph;
            }
        }
    }

    fn polygon(&mut self, corners: &[Point], fill: Option<Fill>, edge: Option<Pen>) {
        if corners.is_empty() || corners.as_flattened().iter().any(|part| part.is_nan()) {
            return;
        }
        fill.into_iter().for_each(|fill| self.fill_polygon(corners, fill));
        // A face that can be seen needs no outline, which would cover much of it.
        let is_seen = |fill: Fill| match self.look.color {
            true => fill.color != Color::WHITE,
            false => fill.tone == Tone::Solid && !is_faint(fill),
        };
        if let Some(pen) = edge.filter(|_| !fill.is_some_and(is_seen)) {
            self.line(&[corners, &corners[..1]].concat(), pen);
        }
    }

    fn raster(&mut self, area: Area, sample: &dyn Fn(Point) -> Option<Fill>) {
        let (area, bounds) = (area.grown(0.6), self.bounds.grown(0.3));
        for position in self.area.positions() {
            let (column, row) = (usize::from(position.x), usize::from(position.y));
            for half in [2 * row, 2 * row + 1] {
                let place = [column as f64 * 2.0 + 1.0, half as f64 * 2.0 + 1.0];
                if let Some(fill) = (area.contains(place) && bounds.contains(place)).then(|| sample(place)).flatten() {
                    self.fill_half(column, half, fill);
                }
            }
        }
    }

    fn text(&mut self, at: Point, label: &Label, align: [Align; 2]) {
        if label.is_empty() || !dots_of(self.area).grown(8.0).contains(at) {
            return;
        }
        let lines = tex::plain(label, self.look.ascii);
        // Text is moved rather than cut, where it would cross the edge.
        let start = |at: f64, length: usize, align: Align, from: u16, to: u16| {
            let wanted = (at - (length as f64 - 1.0) * align.share()).floor();
            wanted.min(f64::from(to) - length as f64).max(f64::from(from)) as u16
        };
        let top = start(at[1] / 4.0, lines.len(), align[1], self.area.y, self.area.bottom());
        for (row, line) in (top..self.area.bottom()).zip(&lines) {
            let column = start(at[0] / 2.0, line.width(), align[0], self.area.x, self.area.right());
            self.print(column, row, line, label.color, label.bold == Some(true), 0);
        }
    }

    fn measure(&self, label: &Label) -> [f64; 2] {
        let lines = tex::plain(label, self.look.ascii);
        [2.0 * lines.iter().map(|line| line.width()).max().unwrap_or(0) as f64, 4.0 * lines.len() as f64]
    }

    fn is_coarse(&self) -> bool {
        true
    }

    fn has_color(&self) -> bool {
        self.look.color
    }
}

/// Whether a fill is a mere tint, meant to have things drawn over it.
fn is_faint(fill: Fill) -> bool {
    fill.alpha < 0.5 || fill.color.0.min(fill.color.1).min(fill.color.2) > 160
}

/// The nearest of the 240 fixed colours of a 256-colour terminal, which unlike true colour works everywhere.
fn indexed(color: Color) -> Ink {
    let parts = [color.0, color.1, color.2].map(i32::from);
    let steps = parts.map(|part| if part < 48 { 0 } else { ((part - 35) / 40).max(1) });
    let grey = ((parts.iter().sum::<i32>() / 3 - 3) / 10).clamp(0, 23);
    let distance = |other: [i32; 3]| (0..3).map(|at| (parts[at] - other[at]).pow(2)).sum::<i32>();
    let in_cube = distance(steps.map(|step| if step == 0 { 0 } else { 55 + 40 * step }));
    let is_grey = steps[0] == steps[1] && steps[1] == steps[2] && distance([8 + 10 * grey; 3]) < in_cube;
    Ink::Indexed(if is_grey { 232 + grey } else { 16 + 36 * steps[0] + 6 * steps[1] + steps[2] } as u8)
}
