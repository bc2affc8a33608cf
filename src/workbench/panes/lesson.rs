//! A step of a lesson, or the list of lessons.

use super::{code, first_shown, fold, wrap};
use crate::diag::printable;
use crate::workbench::App;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

pub fn draw(app: &App, area: Rect, frame: &mut Frame) -> String {
    let (height, lang) = (usize::from(area.height), app.lang);
    if let Some(lessons) = &app.lessons {
        let lines =
            lessons.iter().enumerate().skip(first_shown(app.lesson, lessons.len(), height)).map(|(at, line)| {
                match at == app.lesson {
                    true => Line::styled(format!(">{line} "), Style::new().reversed()),
                    false => Line::raw(format!(" {line}")),
                }
            });
        frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
        return lang.pick("[x] finished; 2/5 steps seen", "[x] 已完成；2/5 已学步数").into();
    }
    let Some(page) = &app.snapshot.page else { return String::new() };
    let styled = |text: &str, style: Style| {
        wrap(&printable(text), area.width).into_iter().map(move |row| Line::styled(row, style))
    };
    let mut lines: Vec<Line> = styled(page.step.title.get(lang), app.tint(Color::Yellow).bold()).collect();
    lines.extend(styled(page.step.prose.get(lang), Style::new()));
    for text in printable(&page.listing).lines() {
        for mut row in fold(&Line::from_iter(code(app, text)), area.width.saturating_sub(1)) {
            row.spans.insert(0, Span::styled(if app.look.ascii { "|" } else { "▎" }, app.tint(Color::DarkGray)));
            lines.push(row);
        }
    }
    if page.number == 1 && lines.len() < height {
        lines.extend(styled(page.source.get(lang), Style::new().dim()));
    }
    let first = app.script_line.get().unwrap_or(0).min(lines.len().saturating_sub(height));
    app.script_line.set(Some(first));
    let more = if first + height < lines.len() { lang.pick(", PgDn for more", "，按 PgDn 看后文") } else { "" };
    frame.render_widget(Paragraph::new(lines.split_off(first)), area);
    let exercise = if page.is_open_exercise { lang.pick(", your turn", "，轮到你了") } else { "" };
    format!("{}/{}{exercise}{more}", page.number, page.count)
}
