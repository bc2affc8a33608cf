//! What has been printed, and the prompt under it.

use super::{code, fold, wrap};
use crate::workbench::App;
use crate::workbench::layout::Pane;
use crate::workbench::link::locked;
use crate::workbench::scrollback::Voice;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

pub fn draw(app: &App, area: Rect, frame: &mut Frame) -> String {
    let height = usize::from(area.height);
    let (typed, (caret_row, caret_column)) = prompt(app, area.width, height);
    let room = height - typed.len();
    let mut rows = printed(app, area.width, room.saturating_add(app.console_scroll.get()));
    app.console_scroll.set(rows.len().saturating_sub(room).min(app.console_scroll.get()));
    rows = rows.into_iter().skip(app.console_scroll.get()).take(room).rev().collect();
    if app.focus == Pane::Console && app.help.is_none() {
        // The real cursor is at the caret, which is where an input method shows its candidates.
        frame.set_cursor_position((area.x + caret_column, area.y + (rows.len() + caret_row) as u16));
    }
    rows.extend(typed);
    frame.render_widget(Paragraph::new(rows), area);
    match app.console_scroll.get() {
        0 if app.is_running() => app.lang.pick("running", "运行中").into(),
        0 => String::new(),
        below => app.lang.pick(format!("{below} more lines below"), format!("下面还有 {below} 行")),
    }
}

/// The newest rows first, as many as are wanted.
fn printed(app: &App, width: u16, wanted: usize) -> Vec<Line<'static>> {
    let (mut rows, scrollback) = (Vec::new(), locked(&app.link.scrollback));
    // MATLAB's blank lines would leave a small pane with little else.
    for (voice, text) in scrollback.lines.iter().rev().filter(|(_, text)| !text.is_empty() || app.is_zoomed) {
        let style = match voice {
            Voice::Typed => Style::new().bold(),
            Voice::Output => Style::new(),
            Voice::Note => app.tint(Color::Yellow),
            Voice::Error => app.tint(Color::LightRed),
            Voice::Teacher => app.tint(Color::LightGreen).bold(),
        };
        let is_prose =
            matches!(voice, Voice::Note | Voice::Teacher) || text.starts_with("error:") || text.contains("= hint:");
        let folded = if is_prose {
            wrap(text, width).into_iter().map(|row| Line::styled(row, style)).collect()
        } else {
            fold(&Line::styled(text, style), width)
        };
        rows.extend(folded.into_iter().rev());
        if rows.len() >= wanted {
            break;
        }
    }
    rows
}

/// The rows of the prompt that fit, and the caret's row and column among them.
fn prompt(app: &App, width: u16, height: usize) -> (Vec<Line<'static>>, (usize, u16)) {
    let (caret_line, mut rows, mut caret) = (app.input.caret().0, Vec::new(), (0, 0));
    for (number, text) in
        app.input.area.lines().iter().enumerate().skip(caret_line.saturating_sub(height)).take(2 * height)
    {
        let lead = Span::styled(if number == 0 { app.prompt() } else { "   " }, app.tint(Color::Cyan).bold());
        let mut line = Line::from_iter([lead.clone()].into_iter().chain(code(app, text)));
        if number == caret_line {
            let up_to_caret = fold(&Line::from_iter([lead, Span::raw(app.input.before_caret() + " ")]), width);
            caret = (
                rows.len() + up_to_caret.len() - 1,
                up_to_caret.last().map_or(0, |row| row.width().saturating_sub(1)) as u16,
            );
            line.push_span(" ");
        }
        rows.extend(fold(&line, width));
    }
    let first = (caret.0 + 1).saturating_sub(height);
    (rows.into_iter().skip(first).take(height).collect(), (caret.0 - first, caret.1))
}
