//! A buffer of cells as text, with or without ANSI colours.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

pub fn write(buffer: &Buffer, color: bool) -> String {
    let plain = (Color::Reset, Color::Reset, false);
    let mut text = String::new();
    for row in buffer.content.chunks(usize::from(buffer.area.width.max(1))) {
        let used =
            row.iter().rposition(|cell| cell.symbol() != " " || cell.bg != Color::Reset).map_or(0, |last| last + 1);
        let (mut style, mut column) = (plain, 0);
        while let Some(cell) = row[..used].get(column) {
            let wanted = (cell.fg, cell.bg, cell.modifier.contains(Modifier::BOLD));
            if color && wanted != style {
                style = wanted;
                text.push_str(if style.2 { "\x1b[0;1" } else { "\x1b[0" });
                for (layer, color) in [(38, style.0), (48, style.1)] {
                    if let Color::Indexed(index) = color {
                        text.push_str(&format!(";{layer};5;{index}"));
                    }
                }
                text.push('m');
            }
            text.push_str(cell.symbol());
            // A wide character covers the next cell too.
            column += cell.symbol().width().max(1);
        }
        text.push_str(if style == plain { "\n" } else { "\x1b[0m\n" });
    }
    text
}
