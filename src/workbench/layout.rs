//! Where each pane goes. A slot holds one or more panes, as tabs.

use crate::course::Lang;
use ratatui::layout::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Console,
    Variables,
    Error,
    Decision,
    Figure,
    Network,
    /// The script that is being stepped, the lesson, or the list of lessons.
    Script,
}

impl Pane {
    pub fn title(self, lang: Lang) -> &'static str {
        match self {
            Pane::Console => lang.pick("Console", "命令窗口"),
            Pane::Variables => lang.pick("Variables", "变量"),
            Pane::Error => lang.pick("Training error", "训练误差"),
            Pane::Decision => lang.pick("Decision plot", "决策图"),
            Pane::Figure => lang.pick("Figure", "图形"),
            Pane::Network => lang.pick("Network", "网络"),
            Pane::Script => lang.pick("Script", "脚本"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Prompt,
    Script,
    Lesson,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub area: Rect,
    pub panes: &'static [Pane],
}

/// How far the user has moved the dividers: in cells, to the right and down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    pub across: i32,
    pub down: i32,
}

type Column = (u32, &'static [(u32, &'static [Pane])]);

/// Columns with their shares of the width, each with slots and their shares of the height.
fn plan(mode: Mode, is_large: bool) -> &'static [Column] {
    use Pane::*;
    match (mode, is_large) {
        (Mode::Prompt, false) => &[
            (50, &[(42, &[Error, Figure]), (58, &[Console])]),
            (50, &[(68, &[Decision, Network]), (32, &[Variables])]),
        ],
        (Mode::Script, false) => &[
            (50, &[(46, &[Script]), (27, &[Variables]), (27, &[Console])]),
            (50, &[(60, &[Decision, Figure, Network]), (40, &[Error])]),
        ],
        (Mode::Lesson, false) => &[
            (54, &[(68, &[Script]), (32, &[Console])]),
            (46, &[(60, &[Decision, Figure, Network]), (40, &[Error, Variables])]),
        ],
        (Mode::Prompt, true) => &[
            (36, &[(30, &[Variables]), (70, &[Console])]),
            (32, &[(58, &[Decision]), (42, &[Error])]),
            (32, &[(58, &[Figure]), (42, &[Network])]),
        ],
        (_, true) => &[
            (40, &[(60, &[Script]), (40, &[Console])]),
            (32, &[(58, &[Decision]), (42, &[Error])]),
            (28, &[(58, &[Network, Figure]), (42, &[Variables])]),
        ],
    }
}

/// The edges of parts with the given shares, the first inner edge moved by `shift`.
fn edges(shares: impl Iterator<Item = u32>, start: u16, size: u16, shift: i32) -> Vec<u16> {
    let (mut edges, mut sum, size) = (vec![start], 0, i32::from(size));
    for share in shares {
        sum += share as i32;
        let moved = (size * sum + 50) / 100 + if edges.len() == 1 { shift } else { shift / 2 };
        let edge = if sum >= 100 { size } else { moved.min(size - 3).max(3).min(size) };
        edges.push((start + edge as u16).max(edges[edges.len() - 1]));
    }
    edges
}

pub fn slots(area: Rect, mode: Mode, shift: Shift) -> Vec<Slot> {
    let columns = plan(mode, area.width >= 120 && area.height >= 30);
    let across = edges(columns.iter().map(|column| column.0), area.x, area.width, shift.across);
    let mut slots = Vec::new();
    for (&(_, rows), &[left, right]) in columns.iter().zip(across.array_windows()) {
        let down = edges(rows.iter().map(|row| row.0), area.y, area.height, shift.down);
        let placed = rows.iter().zip(down.array_windows());
        slots.extend(placed.map(|(&(_, panes), &[top, bottom])| Slot {
            area: Rect::new(left, top, right - left, bottom - top),
            panes,
        }));
    }
    slots
}
