//! The layers of the network, and its weights as numbers.

use super::{first_shown, placeholder};
use crate::builtins::plot::diagram_of;
use crate::display::general;
use crate::workbench::App;
use crate::workbench::touch::elements;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

pub fn draw(app: &App, area: Rect, frame: &mut Frame) -> String {
    let Some((network, _)) = app.shown() else {
        return placeholder(
            app,
            ["A network's layers and weights appear here.", "网络的各层和权值显示在这里。"],
            area,
            frame,
        );
    };
    let (count, listed) = (network.weight_count(), area.height / 4);
    let picture = Rect { height: area.height - listed, ..area };
    diagram_of(&network).draw(app.look, picture, frame.buffer_mut());
    let first = first_shown(app.weight, count, listed.into());
    let lines = elements(&network, app.owner()).enumerate().skip(first).take(listed.into()).map(|(at, element)| {
        let (pointer, style) = if at == app.weight { ('>', Style::new().bold()) } else { (' ', Style::new()) };
        Line::styled(format!("{pointer}{} = {}", element.name, general(element.value, 4)), style)
    });
    frame
        .render_widget(Paragraph::new(lines.collect::<Vec<_>>()), Rect { y: picture.bottom(), height: listed, ..area });
    app.lang.pick(format!("{count} weights and biases"), format!("共 {count} 个权值和偏置"))
}
