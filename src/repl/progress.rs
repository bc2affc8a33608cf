//! The progress bar that `train` shows on a terminal.

use super::output;
use crate::display::general;
use crate::figure::Look;
use crate::nn::Record;
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

const REDRAW: Duration = Duration::from_millis(60);

pub struct TrainingBar {
    look: Look,
    bar: Option<ProgressBar>,
    drawn: Option<Instant>,
    /// Epochs may take less time than reading the clock, so it is read only after this one.
    next_look: usize,
}

impl TrainingBar {
    pub fn new(look: Look) -> Self {
        Self { look, bar: None, drawn: None, next_look: 0 }
    }

    pub fn show(&mut self, record: &Record) {
        let epoch = record.epoch();
        if record.stop.is_some() {
            return self.clear();
        }
        if epoch > 0 && epoch < self.next_look {
            return;
        }
        self.next_look = epoch + 1 + (epoch / 64).min(16);
        if self.drawn.is_some_and(|drawn| drawn.elapsed() < REDRAW) {
            return;
        }
        self.drawn = Some(Instant::now());
        let fill = if self.look.ascii { "=> " } else { "█▌ " };
        let bar = self.bar.get_or_insert_with(|| {
            let _ = output::flush();
            let style = ProgressStyle::with_template("{prefix} [{bar:24}] epoch {pos}/{len}  {msg}");
            ProgressBar::new(record.epoch_limit as u64)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars(fill))
                .with_prefix(record.function)
        });
        bar.set_position(epoch as u64);
        bar.set_message(
            record
                .perf
                .last()
                .filter(|perf| !perf.is_nan())
                .map_or(String::new(), |&perf| format!("error {}", general(perf, 4))),
        );
    }

    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}
