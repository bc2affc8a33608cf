//! One axes in terminal cells: its header, rulers and colour bar around the plot box.
//!
//! The legend and the y label go above the box, where they hide no data. What there is no room for is left out.

use super::cells::{Cells, dots_of};
use super::{Viewport, glyphs};
use crate::figure::layout::{
    Area, Canvas, Fill, Frame, Notation, Scale, Swatch, Ticks, Tone, paint_cube, paint_series,
};
use crate::figure::{Align, Aspect, Axes, Axis, Color, Dash, Label, tex};
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

/// Below this many rows, the numbers of the x axis share the row of its line.
const ROOMY: u16 = 11;

pub fn draw(cells: &mut Cells, axes: &Axes, size: [f64; 2]) -> Viewport {
    let mut frame = Frame::new(axes, size);
    cells.glyphs = glyphs::assign(axes, cells.look);
    let mut panel = Panel { room: cells.area, cells, axes };
    let has_rulers = !axes.hidden && panel.room.width >= 12 && panel.room.height >= 4;
    panel.header(&frame, has_rulers && axes.is_flat());
    panel.colorbar(&frame);
    let plot = match axes.is_flat() {
        true if has_rulers => panel.flat(&mut frame),
        false if has_rulers => panel.solid(&mut frame),
        _ => {
            let plot = panel.place(&mut frame, panel.room);
            paint_series(panel.cells, axes, &frame);
            plot
        }
    };
    Viewport { plot, x: frame.x, y: frame.y }
}

struct Panel<'a> {
    cells: &'a mut Cells,
    axes: &'a Axes,
    /// The cells not yet given to anything.
    room: Rect,
}

/// The ticks of a ruler with their labels as the terminal shows them.
struct Ruler {
    marks: Vec<(f64, String)>,
    width: u16,
}

impl Panel<'_> {
    fn plain(&self, label: &Label) -> String {
        tex::plain(label, self.cells.look.ascii).join(" ")
    }

    fn pick(&self, ascii: char, other: char) -> char {
        if self.cells.look.ascii { ascii } else { other }
    }

    fn take_top_row(&mut self) -> u16 {
        (self.room.y, self.room.height) = (self.room.y + 1, self.room.height - 1);
        self.room.y - 1
    }

    fn header(&mut self, frame: &Frame, with_y_labels: bool) {
        let axes = self.axes;
        let lines = tex::plain(&axes.title, self.cells.look.ascii);
        let lines = if self.room.height >= 2 * ROOMY && lines.len() <= 3 { lines } else { vec![lines.join(" ")] };
        for line in lines.iter().filter(|line| !line.is_empty()) {
            if self.room.height >= 3 {
                let (column, row) =
                    (self.room.x + self.room.width.saturating_sub(width(line)) / 2, self.take_top_row());
                self.cells.print(column, row, line, axes.title.color, true, 0);
            }
        }
        // Each item is a sample, its colour, and a text.
        let mut items: Vec<(String, Option<Color>, String)> = Vec::new();
        if let Some(legend) = axes.legend.as_ref().filter(|legend| !legend.hidden) {
            for (index, text) in axes.legend_entries() {
                let (sample, color) = self.sample(index, frame);
                items.push((sample, color, self.plain(&Label { text, ..legend.font.clone() })));
            }
        }
        let [left, right] = [Some(&axes.y), axes.right.as_ref()]
            .map(|axis| axis.filter(|_| with_y_labels).map(|axis| self.plain(&axis.label)).unwrap_or_default());
        let length =
            |(sample, _, text): &(String, _, String)| width(sample).saturating_add(width(text)).saturating_add(3);
        let mut rows_left = (self.room.height / 4).min(5);
        let mut items = &items[..];
        let mut labels = Some((left, right)).filter(|(left, right)| !left.is_empty() || !right.is_empty());
        while rows_left > 0 && (!items.is_empty() || labels.is_some()) {
            rows_left -= 1;
            let (row, mut from, mut to) = (self.take_top_row(), self.room.x, self.room.right());
            // The y labels take the last row of the header, and share it if the rest of the legend fits.
            let needed = items.iter().map(length).fold(0_u16, u16::saturating_add);
            let fits =
                |(left, right): &mut (String, String)| needed.saturating_add(width(left) + width(right)) <= to - from;
            if let Some((left, right)) = labels.take_if(|labels| fits(labels) || items.is_empty()) {
                self.cells.print(from, row, &left, axes.y.color, false, 0);
                (from, to) = (from + width(&left), to.saturating_sub(width(&right)));
                self.cells.print(to, row, &right, axes.right.as_ref().and_then(|axis| axis.color), false, 0);
            }
            let (mut count, mut used) = (0, 0_u16);
            while items
                .get(count)
                .is_some_and(|item| count == 0 || used.saturating_add(length(item)) <= to.saturating_sub(from) + 2)
            {
                (used, count) = (used.saturating_add(length(&items[count])), count + 1);
            }
            let mut column =
                (to + 2).saturating_sub(used).saturating_sub(2 * u16::from(to < self.room.right())).max(from);
            for item in &items[..count] {
                self.cells.print(column, row, &item.0, item.1, false, 0);
                self.cells.print(column + width(&item.0) + 1, row, &item.2, None, false, 0);
                column = column.saturating_add(length(item));
            }
            items = &items[count..];
        }
    }

    /// A few characters that look like a series.
    fn sample(&self, index: usize, frame: &Frame) -> (String, Option<Color>) {
        let (Swatch { pen, fill, mark }, glyphs) =
            (Swatch::of(&self.axes.series[index], frame), self.cells.glyphs[index]);
        let look = self.cells.look;
        if let Some(fill) = fill {
            return (
                glyphs::pattern(if look.color && !look.ascii { 0 } else { glyphs.pattern }, look).into(),
                Some(fill.color),
            );
        }
        let (ascii, other) = match pen.map_or(Dash::None, |pen| pen.dash) {
            Dash::None => ("", ""),
            Dash::Solid => ("--", "⠒⠒"),
            Dash::Dashed => ("- -", "⠒⠂⠒"),
            Dash::Dotted => ("..", "⠂⠂"),
            Dash::DashDot => ("-.", "⠒⠐"),
        };
        let line = if look.ascii { ascii } else { other };
        let sample = match glyphs.marker.or(glyphs.tag) {
            Some(glyph) => line.chars().take(1).chain([glyph]).collect(),
            None => line.into(),
        };
        let of_marker = mark.and_then(|(mark, spot)| spot.paint(mark.edge).or(spot.paint(mark.face)));
        (sample, pen.map(|pen| pen.color).or(of_marker))
    }

    fn ruler(&self, axis: &Axis, scale: &Scale, intervals: u16) -> Ruler {
        let ticks = Ticks::new(axis, scale, usize::from(intervals.clamp(1, 10)), Notation::Compact);
        let marks =
            ticks.values.iter().zip(ticks.labels).map(|(&value, text)| (scale.share(value), self.plain(&text.into())));
        let marks: Vec<(f64, String)> = marks.filter(|_| !axis.hidden).collect();
        Ruler { width: marks.iter().map(|(_, text)| width(text)).max().unwrap_or(0).min(self.room.width / 3), marks }
    }

    /// Draws an upright ruler in `column`, beside the rows of `plot`; its numbers go to the left or the right.
    fn upright(&mut self, ruler: &Ruler, column: u16, plot: Rect, to_left: bool, color: Option<Color>) {
        let (line, tick) = (self.pick('|', '│'), self.pick('+', if to_left { '┤' } else { '├' }));
        (plot.y..plot.bottom()).for_each(|row| self.cells.put(column, row, line, Some(Color::GREY)));
        for (share, text) in &ruler.marks {
            let row = (dots_of(plot).at(0.0, *share)[1] / 4.0) as u16;
            let text = cut(text, ruler.width);
            self.cells.put(column, row, tick, Some(Color::GREY));
            self.cells.print(
                if to_left { column.saturating_sub(width(text)) } else { column + 1 },
                row,
                text,
                color,
                false,
                0,
            );
        }
    }

    fn colorbar(&mut self, frame: &Frame) {
        let Some(bar) = self.axes.colorbar.as_ref().filter(|_| self.room.width >= 30 && self.room.height >= 6) else {
            return;
        };
        let ruler = self.ruler(&bar.axis, &frame.color, self.room.height / 4);
        self.room.width -= ruler.width + 4;
        let strip = Rect::new(self.room.right() + 1, self.room.y, 2, self.room.height - 2);
        let area = dots_of(strip);
        self.cells.raster(area, &|[_, y]| {
            let level = (area.bottom() - y) / area.height;
            Some(Fill { color: frame.colormap.at(level), alpha: 1.0, tone: Tone::Level(level) })
        });
        self.upright(&ruler, strip.right(), strip, false, None);
    }

    /// Sets the plot box to whole cells within `room`.
    fn place(&self, frame: &mut Frame, room: Rect) -> Rect {
        frame.place(self.axes, dots_of(room));
        // A square of so few rows would be too small to read.
        if self.axes.aspect == Aspect::Square && self.axes.is_flat() && room.height < ROOMY {
            frame.area = dots_of(room);
        }
        let Area { width, height, .. } = frame.area;
        let (width, height) = (((width + 1.0) / 2.0).round() as u16, ((height + 1.0) / 4.0).round() as u16);
        let (width, height) = (width.max(1).min(room.width), height.max(1).min(room.height));
        let plot = Rect::new(room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height);
        frame.area = dots_of(plot);
        plot
    }

    fn solid(&mut self, frame: &mut Frame) -> Rect {
        let room = self.room;
        let (left, top) = (self.ruler(&self.axes.z, &frame.z, 2).width + 2, u16::from(room.height > ROOMY));
        let inner = Rect::new(room.x + left, room.y + top, room.width - left - 2, room.height - 1 - top);
        // A cube is not stretched over the whole of a wide screen.
        let width = inner.width.min(inner.height.saturating_mul(4));
        let plot = self.place(frame, Rect { x: inner.x + (inner.width - width) / 2, width, ..inner });
        paint_cube(self.cells, self.axes, frame, 10.0);
        paint_series(self.cells, self.axes, frame);
        plot
    }

    fn flat(&mut self, frame: &mut Frame) -> Rect {
        let (axes, room) = (self.axes, self.room);
        let x_label = self.plain(&axes.x.label);
        let is_roomy = room.height >= ROOMY;
        let height = room.height - 1 - u16::from(is_roomy) - u16::from(is_roomy && !x_label.is_empty());
        let intervals = |rows: u16| (rows / 3).max(rows.div_ceil(2).min(4)).max(2);
        let right = axes
            .right
            .as_ref()
            .zip(frame.right)
            .map(|(axis, scale)| (self.ruler(axis, &scale, intervals(height)), axis.color));
        let margins = (
            self.ruler(&axes.y, &frame.y, intervals(height)).width + 1,
            right.as_ref().map_or(0, |(ruler, _)| ruler.width + 1),
        );
        let inner = Rect::new(room.x + margins.0, room.y, room.width - margins.0 - margins.1, height);
        let plot = self.place(frame, inner);
        paint_series(self.cells, axes, frame);

        let left = self.ruler(&axes.y, &frame.y, intervals(plot.height));
        self.upright(&left, plot.x - 1, plot, true, axes.y.color);
        if let Some((ruler, color)) = right {
            self.upright(&ruler, plot.right(), plot, false, color);
        }
        let (row, line, corner) = (plot.bottom(), self.pick('-', '─'), self.pick('+', '└'));
        self.cells.put(plot.x - 1, row, corner, Some(Color::GREY));
        (plot.x..plot.right()).for_each(|column| self.cells.put(column, row, line, Some(Color::GREY)));
        let number_row = row + u16::from(is_roomy);
        let mut end = room.right();
        if is_roomy {
            let at = [frame.area.at(0.5, 0.0)[0], f64::from(row + 2) * 4.0];
            self.cells.text(at, &Label { literal: true, ..x_label.into() }, [Align::Middle, Align::Start]);
        } else if !x_label.is_empty() && width(&x_label) < plot.width / 3 {
            end = plot.right() - width(&x_label);
            self.cells.print(end, row, &x_label, None, false, 0);
            self.cells.put(end - 1, row, ' ', None);
        }
        let widest = self.ruler(&axes.x, &frame.x, 5).width;
        let bottom = self.ruler(&axes.x, &frame.x, plot.width / (widest + 4).max(7));
        let tick = self.pick('+', '┬');
        for (share, text) in &bottom.marks {
            let column = (frame.area.at(*share, 0.0)[0] / 2.0) as u16;
            let start =
                column.saturating_sub(width(text) / 2).min(room.right().saturating_sub(width(text))).max(room.x);
            self.cells.put(column, row, tick, Some(Color::GREY));
            // In the row of the line, a blank on either side keeps the line from reading as a minus sign.
            if start < end && self.cells.print(start, number_row, text, axes.x.color, false, 1) && !is_roomy {
                for column in
                    [start.saturating_sub(1), start + width(text)].into_iter().filter(|&column| column >= plot.x)
                {
                    self.cells.put(column, row, ' ', None);
                }
            }
            for (share, _) in left.marks.iter().filter(|_| axes.x.grid || axes.y.grid) {
                self.cells.put_grid_dot(column, (frame.area.at(0.0, *share)[1] / 4.0) as u16);
            }
        }
        plot
    }
}

/// The width of a text in cells. Labels are short enough for sums of a few to fit.
fn width(text: &str) -> u16 {
    text.width().min(10_000) as u16
}

/// The longest start of `text` that fits in `cells`.
fn cut(text: &str, cells: u16) -> &str {
    let end =
        text.char_indices().map(|(at, c)| at + c.len_utf8()).take_while(|&end| width(&text[..end]) <= cells).last();
    &text[..end.unwrap_or(0)]
}
