//! The console's lines, bounded in number and length.

use std::collections::VecDeque;

const MOST_LINES: usize = 5000;
const LONGEST_LINE: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Typed,
    Output,
    Note,
    Error,
    Teacher,
}

#[derive(Default)]
pub struct Scrollback {
    pub lines: VecDeque<(Voice, String)>,
    /// Whether the last line has not ended yet.
    is_open: bool,
}

impl Scrollback {
    pub fn write(&mut self, voice: Voice, text: &str) {
        for piece in text.split_inclusive('\n') {
            if !self.is_open || self.lines.back().is_none_or(|(last, line)| *last != voice || line.len() > LONGEST_LINE)
            {
                let oldest = (self.lines.len() >= MOST_LINES).then(|| self.lines.pop_front()).flatten();
                let mut line = oldest.map(|(_, line)| line).unwrap_or_default();
                line.clear();
                self.lines.push_back((voice, line));
            }
            self.is_open = !piece.ends_with('\n');
            let Some((_, line)) = self.lines.back_mut() else { return };
            for c in piece.trim_end_matches(['\n', '\r']).chars().take(LONGEST_LINE) {
                match c {
                    '\t' => line.extend(std::iter::repeat_n(' ', 4 - line.len() % 4)),
                    '\r' => line.clear(),
                    '\u{8}' => drop(line.pop()),
                    _ => line.push(if c.is_control() { '\u{fffd}' } else { c }),
                }
            }
        }
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}
