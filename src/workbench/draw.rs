//! The frames around the panes, the bar of keys, and the list that F1 shows.

use super::App;
use super::keys::BINDINGS;
use super::layout::{Mode, Pane, Slot};
use super::link::Activity;
use super::panes;
use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Paragraph};
use unicode_width::UnicodeWidthStr;

const fn ascii_border(across: &'static str) -> border::Set<'static> {
    border::Set {
        top_left: "+",
        top_right: "+",
        bottom_left: "+",
        bottom_right: "+",
        vertical_left: "|",
        vertical_right: "|",
        horizontal_top: across,
        horizontal_bottom: across,
    }
}

impl App {
    pub fn draw(&self, frame: &mut Frame) {
        let (area, started) = (frame.area(), std::time::Instant::now());
        self.area.set(area);
        for slot in self.slots() {
            let (pane, inner) = (self.in_front(&slot), slot.area.inner(Margin::new(1, 1)));
            let mut footer = if inner.is_empty() { String::new() } else { panes::draw(self, pane, inner, frame) };
            // A number that is cut short would mislead, so whole facts are left out.
            while let Some(comma) = footer.rfind(", ").filter(|_| footer.width() + 1 > inner.width.into()) {
                footer.truncate(comma);
            }
            let tabs = slot.panes.iter().map(|&tab| Span::styled(self.tab(tab), self.tab_style(tab, pane)));
            let mut block = self.block(pane == self.focus).title(Line::from_iter(tabs));
            if !footer.is_empty() {
                block = block.title_bottom(Span::styled(format!(" {footer} "), Style::reset()));
            }
            frame.render_widget(block, slot.area);
        }
        frame.render_widget(
            self.key_bar(area.width.into()),
            Rect { y: area.bottom().saturating_sub(1), height: area.height.min(1), ..area },
        );
        self.drawing_time.set(started.elapsed());
        if let Some(first) = self.help {
            self.draw_help(first, frame);
        }
        if self.look.ascii {
            for cell in &mut frame.buffer_mut().content {
                if let Some((_, plain)) =
                    [("×", "x"), ("…", "~"), ("\u{fffd}", "?")].into_iter().find(|(fancy, _)| cell.symbol() == *fancy)
                {
                    cell.set_symbol(plain);
                }
            }
        }
    }

    /// A colour, unless colours are off.
    pub(super) fn tint(&self, color: Color) -> Style {
        if self.look.color { Style::new().fg(color) } else { Style::new() }
    }

    /// The focused pane has a heavier frame, so that colour is not the only sign.
    fn block(&self, is_focused: bool) -> Block<'static> {
        let set = match (self.look.ascii, is_focused) {
            (true, true) => ascii_border("="),
            (true, false) => ascii_border("-"),
            (false, true) => border::THICK,
            (false, false) => border::ROUNDED,
        };
        Block::bordered().border_set(set).border_style(self.tint(if is_focused {
            Color::Cyan
        } else {
            Color::DarkGray
        }))
    }

    fn tab(&self, pane: Pane) -> String {
        let title = match (pane, &self.snapshot.page) {
            (Pane::Script, _) if self.lessons.is_some() => self.lang.pick("Lessons", "课程目录"),
            (Pane::Script, Some(page)) if self.mode == Mode::Lesson => page.lesson.get(self.lang),
            _ => pane.title(self.lang),
        };
        format!(" {title} ")
    }

    fn tab_style(&self, tab: Pane, in_front: Pane) -> Style {
        if tab == in_front { Style::reset().bold() } else { self.tint(Color::DarkGray).dim() }
    }

    pub(super) fn tab_at(&self, slot: &Slot, column: u16) -> Option<Pane> {
        let mut left = usize::from(column.checked_sub(slot.area.x + 1)?);
        slot.panes
            .iter()
            .copied()
            .find(|&pane| left.checked_sub(self.tab(pane).width()).map(|rest| left = rest).is_none())
    }

    fn key_bar(&self, width: usize) -> Line<'static> {
        if self.snapshot.activity == Activity::WaitingForKey {
            return Line::styled(
                self.lang.pick(" Paused. Press any key to go on. ", " 已暂停，按任意键继续。 "),
                Style::new().reversed(),
            );
        }
        let (mut bar, mut shown) = (Line::default(), Vec::new());
        for binding in BINDINGS.iter().filter(|binding| self.applies(binding.when)) {
            let action = format!(" {} ", self.lang.pick(binding.action[0], binding.action[1]));
            if !shown.contains(&binding.label) && bar.width() + binding.label.len() + action.width() <= width + 1 {
                bar.extend([Span::styled(binding.label, self.tint(Color::Cyan).bold()), Span::raw(action)]);
            }
            shown.push(binding.label);
        }
        bar
    }

    fn draw_help(&self, first: usize, frame: &mut Frame) {
        let area = frame.area().inner(Margin::new(frame.area().width.saturating_sub(80) / 2, 0));
        let pick = |[english, chinese]: [&'static str; 2]| self.lang.pick(english, chinese);
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for binding in BINDINGS {
            let (group, entry) = (
                groups.entry(pick(binding.when.heading())).or_default(),
                format!("{} {}", binding.label, pick(binding.action)),
            );
            group.extend(Some(entry).filter(|entry| !group.contains(entry)));
        }
        let mouse = [
            "click a pane or a tab; click its title again to zoom; drag a border; turn the wheel",
            "单击窗格或标签；再次单击标题可放大；拖动边框；滚动滚轮",
        ];
        groups.insert(pick(["Mouse", "鼠标"]), vec![pick(mouse).into()]);
        let mut lines = Vec::new();
        for (heading, entries) in groups {
            let wrapped = panes::wrap(&format!("{heading}: {}", entries.join(", ")), area.width.saturating_sub(2));
            lines.extend(wrapped.into_iter().map(|line| match line.strip_prefix(heading) {
                Some(rest) => {
                    Line::from_iter([Span::styled(heading, self.tint(Color::Cyan).bold()), Span::raw(rest.to_string())])
                }
                None => Line::raw(line),
            }));
        }
        let area = Rect { height: area.height.min(lines.len() as u16 + 2), ..area };
        let first = first.min(lines.len().saturating_sub(area.height.saturating_sub(2).into()));
        frame.render_widget(Clear, area);
        let block = self.block(true).title(pick([" Keys (^ is Ctrl) ", " 按键（^ 表示 Ctrl） "]));
        frame.render_widget(Paragraph::new(lines.split_off(first)).block(block), area);
    }
}
