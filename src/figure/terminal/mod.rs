//! Figures as terminal cells, for the workbench and the prompt alike.

mod ansi;
mod cells;
mod glyphs;
mod panel;

use super::layout::{Canvas, Scale};
use super::{Align, Axes, Figure, Label, Placement};
use cells::Cells;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

/// What the terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// Draw with ASCII alone. The user's own text is shown as it is.
    pub ascii: bool,
    pub color: bool,
}

/// Where an axes was drawn, and with which limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The cells of the plot box.
    pub plot: Rect,
    pub x: Scale,
    pub y: Scale,
}

impl Viewport {
    /// The x and y at the middle of a cell of the plot box.
    pub fn data_at(&self, column: u16, row: u16) -> Option<(f64, f64)> {
        let area = cells::dots_of(self.plot);
        let (x, y) = (f64::from(column) * 2.0 + 1.0, f64::from(row) * 4.0 + 2.0);
        let data = (self.x.value((x - area.left) / area.width), self.y.value((area.bottom() - y) / area.height));
        self.plot.contains(Position::new(column, row)).then_some(data)
    }
}

/// Draws one axes over the whole of `area`, whatever its placement.
pub fn draw_axes(axes: &Axes, look: Look, area: Rect, buffer: &mut Buffer) -> Viewport {
    let mut cells = Cells::new(area.intersection(buffer.area), look);
    let viewport = panel::draw(&mut cells, axes, Figure::new(1).size());
    cells.write(buffer);
    viewport
}

pub fn draw(figure: &Figure, look: Look, area: Rect, buffer: &mut Buffer) {
    let mut area = area.intersection(buffer.area);
    if !figure.heading.is_empty() && area.height > 4 {
        let mut cells = Cells::new(Rect { height: 1, ..area }, look);
        let heading =
            Label { bold: Some(true), text: figure.heading.text.replace('\n', " "), ..figure.heading.clone() };
        cells.text(cells::dots_of(cells.area).at(0.5, 0.5), &heading, [Align::Middle; 2]);
        cells.write(buffer);
        area = Rect { y: area.y + 1, height: area.height - 1, ..area };
    }
    for axes in &figure.axes {
        let mut cells = Cells::new(room(axes.placement, area), look);
        panel::draw(&mut cells, axes, figure.size());
        cells.write(buffer);
    }
}

/// The figure as lines of text, with ANSI colours if `look` asks for colour.
pub fn to_text(figure: &Figure, look: Look, width: u16, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    draw(figure, look, buffer.area, &mut buffer);
    ansi::write(&buffer, look.color)
}

/// The cells that an axes may use, labels and all.
fn room(placement: Placement, area: Rect) -> Rect {
    let (across, down, gap) = match placement {
        Placement::Tile { grid, rows, columns } => {
            let shares =
                |[first, last]: [usize; 2], count: usize| [first, last + 1].map(|edge| edge as f64 / count as f64);
            (shares(columns, grid[1]), shares(rows, grid[0]), u16::from(columns[1] + 1 < grid[1]))
        }
        Placement::Exact([left, bottom, width, height]) => (
            [left - 0.12 * width, left + 1.03 * width],
            [1.0 - bottom - 1.08 * height, 1.0 - bottom + 0.12 * height],
            0,
        ),
    };
    let cells =
        |shares: [f64; 2], size: u16| shares.map(|share| (share.clamp(0.0, 1.0) * f64::from(size)).round() as u16);
    let ([left, right], [top, bottom]) = (cells(across, area.width), cells(down, area.height));
    Rect::new(area.x + left, area.y + top, right.saturating_sub(left).saturating_sub(gap), bottom.saturating_sub(top))
}
