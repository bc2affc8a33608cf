//! What the network answers over the plane of two inputs, with the samples on top.

mod classes;
mod picture;

pub use picture::Picture;

use super::placeholder;
use crate::display::general;
use crate::figure::draw_axes;
use crate::workbench::App;
use crate::workbench::layout::Pane;
use crate::workbench::touch::elements;
use ratatui::Frame;
use ratatui::layout::Rect;

/// What the user has chosen to see.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Slice {
    /// The inputs along x and y. By default, the two that tell the classes apart best.
    pub inputs: Option<[usize; 2]>,
    /// Shows the first layer's neurons where they are hidden by default, and the other way round.
    pub flips_neurons: bool,
}

pub fn draw(app: &App, area: Rect, frame: &mut Frame) -> String {
    let Some((network, samples)) = app.shown() else {
        app.viewports[1].set(None);
        let words = [
            "Make a network, or variables W, b, P and T, to see its decisions.",
            "创建一个网络，或定义变量 W、b、P、T，即可在这里看到它的判定。",
        ];
        return placeholder(app, words, area, frame);
    };
    let mut cached = app.picture.borrow_mut();
    let kept = cached.take().filter(|picture| picture.is_of(&network, &samples, app.slice, area.as_size()));
    let picture =
        cached.insert(kept.unwrap_or_else(|| Picture::new(network.clone(), samples, app.slice, area.as_size())));
    let Some(axes) = &picture.axes else {
        app.viewports[1].set(None);
        let words = [
            "This network cannot be drawn: it has delays, or no inputs yet.",
            "无法画出这个网络：它含有延迟，或者还没有输入。",
        ];
        return placeholder(app, words, area, frame);
    };
    app.viewports[1].set(Some(draw_axes(axes, app.look, area, frame.buffer_mut())));

    let mut facts = Vec::new();
    if let Some((wrong, count)) = picture.wrong {
        let marked = if wrong > 0 { " (X)" } else { "" };
        facts.push(
            app.lang.pick(format!("{wrong} of {count} wrong{marked}"), format!("{count} 个中错 {wrong} 个{marked}")),
        );
    }
    if network.input_rows() > 2 {
        facts.push(format!("x=p{} y=p{}", picture.inputs[0] + 1, picture.inputs[1] + 1));
    }
    if app.focus == Pane::Decision && app.replay.is_none() {
        facts.extend(
            elements(&network, app.owner())
                .nth(app.weight)
                .map(|element| format!("{}={}", element.name, general(element.value, 3))),
        );
        facts.extend(picture.glyph_of(app.class).map(|glyph| format!("{} {glyph}", app.lang.pick("click:", "单击："))));
    } else if network.weight_count() <= 3 && network.layers.len() == 1 {
        let numbers: Vec<String> = elements(&network, app.owner()).map(|element| general(element.value, 3)).collect();
        facts.push(format!("[W b]=[{}]", numbers.join(" ")));
    }
    facts.join(", ")
}
