//! The script that is being stepped.

use super::{code, first_shown};
use crate::diag::{Source, Span, printable};
use crate::workbench::App;
use crate::workbench::layout::{Mode, Pane};
use crate::workbench::link::{Activity, locked};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{self, Line};
use ratatui::widgets::Paragraph;
use std::sync::Arc;

/// The cells for the breakpoint, the line number and the pointer.
pub const GUTTER: u16 = 5;

/// The file in which the run is paused, or else the one that was opened.
pub fn source(app: &App) -> Option<&Arc<Source>> {
    app.snapshot.place.as_ref().map(|place| &place.source).or(app.snapshot.script.as_ref())
}

pub fn line_spans(source: &Source) -> impl Iterator<Item = Span> {
    source
        .text
        .split_inclusive('\n')
        .scan(0, |start, line| Some(Span::new(std::mem::replace(start, *start + line.len()), *start)))
}

/// The line, from 0, that the user has moved to, or else the current one.
pub fn cursor(app: &App) -> usize {
    let current = || app.snapshot.place.as_ref().map_or(0, |place| place.line() - 1);
    let last = source(app)
        .filter(|_| app.mode == Mode::Script)
        .map_or(usize::MAX, |source| source.text.lines().count().saturating_sub(1));
    app.script_line.get().unwrap_or_else(current).min(last)
}

pub fn first_line(app: &App, height: usize) -> usize {
    first_shown(cursor(app), source(app).map_or(0, |source| source.text.lines().count()), height)
}

pub fn draw(app: &App, area: Rect, frame: &mut Frame) -> String {
    let Some(source) = source(app) else { return String::new() };
    let (current, chosen, height) =
        (app.snapshot.place.as_ref().map(|place| place.line() - 1), cursor(app), usize::from(area.height));
    let marks: Vec<usize> = locked(&app.link.breakpoints)
        .iter()
        .filter(|(mark, _)| mark.file == source.name)
        .map(|(mark, _)| mark.line)
        .collect();
    let shown = source.text.lines().enumerate().skip(first_line(app, height)).take(height);
    let texts: Vec<(usize, String)> = shown
        .map(|(number, text)| (number, printable(&text[..text.floor_char_boundary(500)]).replace('\t', "    ")))
        .collect();
    let lines = texts.iter().map(|(number, text)| {
        let (pointer, style) = match (current == Some(*number), app.snapshot.has_failed) {
            (true, true) => ('!', app.tint(Color::LightRed).reversed()),
            (true, false) => ('>', Style::new().reversed()),
            _ if *number == chosen && app.focus == Pane::Script => (' ', Style::new().underlined()),
            _ => (' ', Style::new()),
        };
        let mark = text::Span::styled(if marks.contains(number) { "*" } else { " " }, app.tint(Color::LightRed).bold());
        let gutter = text::Span::styled(
            format!("{:3}{pointer}", number + 1),
            if pointer == ' ' { Style::new().dim() } else { Style::new().bold() },
        );
        let body = if pointer == ' ' { code(app, text) } else { vec![text.into()] };
        Line::from_iter([mark, gutter].into_iter().chain(body)).style(style)
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
    let state = match app.snapshot.activity {
        _ if app.snapshot.has_failed => app.lang.pick(": stopped by an error", "：因错误而停止"),
        Activity::Idle => app.lang.pick(": not running", "：未在运行"),
        _ => "",
    };
    format!("{}{state}", printable(source.name.rsplit(['/', '\\']).next().unwrap_or_default()))
}
