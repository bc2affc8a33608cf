//! The mouse: focus, tabs, zoom, dividers, scrolling, and clicks inside panes.

use super::App;
use super::command::Command;
use super::layout::{Mode, Pane, Slot};
use super::panes::{self, script};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Margin, Position};

impl App {
    pub(super) fn point(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        let slot = self.slots().into_iter().find(|slot| slot.area.contains(Position::new(column, row)));
        match (kind, slot, self.drag) {
            (MouseEventKind::Drag(_), _, Some((from_column, from_row, is_upright))) => {
                let (across, down) = (i32::from(column) - i32::from(from_column), i32::from(row) - i32::from(from_row));
                if is_upright {
                    self.resize(across, 0)
                } else {
                    self.resize(0, down)
                }
                self.drag = Some((column, row, is_upright));
            }
            (MouseEventKind::Drag(_), _, None) if self.focus == Pane::Error => self.scrub_to(column, row),
            (MouseEventKind::Up(_), ..) => self.drag = None,
            (MouseEventKind::ScrollUp, Some(slot), _) => self.move_in(self.in_front(&slot), -2, 0),
            (MouseEventKind::ScrollDown, Some(slot), _) => self.move_in(self.in_front(&slot), 2, 0),
            (MouseEventKind::Down(_), ..) if self.help.is_some() => self.help = None,
            (MouseEventKind::Down(button), Some(slot), _) => self.click(&slot, button, column, row),
            _ => {}
        }
    }

    fn click(&mut self, slot: &Slot, button: MouseButton, column: u16, row: u16) {
        let inner = slot.area.inner(Margin::new(1, 1));
        if !inner.contains(Position::new(column, row)) {
            match self.tab_at(slot, column).filter(|_| row == slot.area.y) {
                Some(pane) if pane == self.focus => self.obey(Command::Zoom),
                Some(pane) => self.focus_on(pane),
                None => self.drag = Some((column, row, !(inner.left()..inner.right()).contains(&column))),
            }
            return;
        }
        let (pane, line) = (self.in_front(slot), usize::from(row - inner.y));
        // The first click only gives the focus, so that it cannot change the data by accident.
        let was_focused = self.focus == pane;
        self.focus_on(pane);
        let height = usize::from(inner.height);
        match pane {
            Pane::Decision if was_focused => self.add_sample(column, row, usize::from(button == MouseButton::Right)),
            Pane::Error => self.scrub_to(column, row),
            Pane::Script if let Some(lessons) = &self.lessons => {
                self.lesson = (panes::first_shown(self.lesson, lessons.len(), height) + line).min(lessons.len() - 1);
                self.open();
            }
            Pane::Script if self.mode == Mode::Script => {
                self.script_line.set(Some(script::first_line(self, height) + line));
                if column < inner.x + script::GUTTER {
                    self.toggle_breakpoint();
                }
            }
            Pane::Variables if self.opened.is_some() && button == MouseButton::Right => self.obey(Command::Close),
            Pane::Variables if self.opened.is_some() => {
                self.move_in(pane, line as isize, 0);
                self.open();
            }
            Pane::Variables => {
                self.variable = panes::first_shown(self.variable, self.snapshot.variables.len(), height) + line;
                self.open();
            }
            _ => {}
        }
    }

    fn scrub_to(&mut self, column: u16, row: u16) {
        if let Some((step, _)) = self.viewports[0].get().and_then(|viewport| viewport.data_at(column, row)) {
            let moments = &self.snapshot.recording.moments;
            self.replay = Some(moments.partition_point(|moment| (moment.step as f64) < step - 0.5))
                .filter(|&at| at < moments.len());
            self.is_playing = false;
        }
    }
}
