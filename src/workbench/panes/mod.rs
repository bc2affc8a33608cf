//! The inside of each pane. Drawing one gives the text for its lower border.

mod console;
pub mod decision;
mod error;
mod lesson;
mod network;
pub mod script;
mod variables;

use super::App;
use super::layout::{Mode, Pane};
use crate::figure;
use crate::syntax::{self, TokenKind};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use textwrap::core::Word;

pub fn draw(app: &App, pane: Pane, area: Rect, frame: &mut Frame) -> String {
    match pane {
        Pane::Console => console::draw(app, area, frame),
        Pane::Variables => variables::draw(app, area, frame),
        Pane::Error => error::draw(app, area, frame),
        Pane::Decision => decision::draw(app, area, frame),
        Pane::Network => network::draw(app, area, frame),
        Pane::Script if app.mode == Mode::Lesson => lesson::draw(app, area, frame),
        Pane::Script => script::draw(app, area, frame),
        Pane::Figure => {
            let figures = &app.snapshot.figures;
            let Some(shown) = figures.iter().find(|figure| figure.number == app.figure).or(figures.last()) else {
                return placeholder(app, ["What plot draws appears here.", "plot 画出的图形显示在这里。"], area, frame);
            };
            figure::draw(shown, app.look, area, frame.buffer_mut());
            let open = app.lang.pick(
                format!("Figure {}; {} open", shown.number, figures.len()),
                format!("图 {}，共 {} 幅", shown.number, figures.len()),
            );
            if figures.len() > 1 { open } else { String::new() }
        }
    }
}

/// Says what an empty pane is for.
fn placeholder(app: &App, [english, chinese]: [&str; 2], area: Rect, frame: &mut Frame) -> String {
    let lines: Vec<Line> = wrap(app.lang.pick(english, chinese), area.width).into_iter().map(Line::raw).collect();
    let above = area.height.saturating_sub(lines.len() as u16) / 2;
    frame.render_widget(
        Paragraph::new(lines).centered().style(Style::new().dim()),
        Rect { y: area.y + above, height: area.height - above, ..area },
    );
    String::new()
}

/// The first of `count` lines to show so that the chosen one is in view.
pub fn first_shown(chosen: usize, count: usize, height: usize) -> usize {
    chosen.saturating_sub(height / 2).min(count.saturating_sub(height))
}

/// Breaks prose into lines: at blanks, and between Chinese characters unless punctuation would start or end up stranded.
pub fn wrap(text: &str, width: u16) -> Vec<String> {
    fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
        let may_break = |before: char, after: char| {
            (before == ' ' || !before.is_ascii() || !after.is_ascii())
                && !" ，。；：、！？）”》".contains(after)
                && !"（“《".contains(before)
        };
        let pairs = line.chars().zip(line.char_indices().skip(1));
        let breaks = pairs
            .filter(move |&(before, (_, after))| may_break(before, after))
            .map(|(_, (at, _))| at)
            .chain([line.len()]);
        Box::new(breaks.scan(0, |start, end| Some(Word::from(&line[std::mem::replace(start, end)..end]))))
    }
    let options = textwrap::Options::new(width.max(2).into()).word_separator(textwrap::WordSeparator::Custom(words));
    textwrap::wrap(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
        .into_iter()
        .map(String::from)
        .collect()
}

/// A line of code in colour.
fn code<'a>(app: &App, line: &'a str) -> Vec<Span<'a>> {
    let (mut spans, mut done) = (Vec::new(), 0);
    for (span, kind) in syntax::highlight(line) {
        let color = match kind {
            TokenKind::Keyword => Color::LightBlue,
            TokenKind::Number => Color::Cyan,
            TokenKind::Text => Color::Magenta,
            TokenKind::Comment => Color::Green,
        };
        spans.extend([Span::raw(&line[done..span.range().start]), Span::styled(&line[span.range()], app.tint(color))]);
        done = span.range().end;
    }
    spans.push(Span::raw(&line[done..]));
    spans
}

/// Cuts a line into rows of at most `width` cells, wherever they fall.
fn fold(line: &Line, width: u16) -> Vec<Line<'static>> {
    use unicode_width::UnicodeWidthChar;
    let (mut rows, mut row, mut room) = (Vec::new(), Line::default(), usize::from(width));
    for span in line {
        let (mut piece, style) = (String::new(), line.style.patch(span.style));
        for c in span.content.chars() {
            let cells = c.width().unwrap_or(0);
            if cells > room {
                row.push_span(Span::styled(std::mem::take(&mut piece), style));
                rows.push(std::mem::take(&mut row));
                room = usize::from(width).max(cells);
            }
            room -= cells;
            piece.push(c);
        }
        row.push_span(Span::styled(piece, style));
    }
    rows.push(row);
    rows
}
