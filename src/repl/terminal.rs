//! The host for a script that is run from a shell, and for the prompt.

use super::output;
use super::progress::TrainingBar;
use crate::diag::{self, Error, Kind, Result};
use crate::figure::{self, Figures, Look};
use crate::interp::{Host, Interp, sleep};
use crate::nn::{Flow, Progress};
use crate::{engine, syntax};
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal;
use std::io::{BufRead, IsTerminal, Write, stderr, stdin, stdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const ANIMATION_GAP: Duration = Duration::from_millis(500);

/// What the command line chose.
#[derive(Clone, Copy)]
pub struct Settings {
    pub look: Look,
    pub no_pause: bool,
    /// `clc` clears the screen only at the prompt; a script run from a shell leaves the shell's text alone.
    pub is_prompt: bool,
}

pub struct Terminal {
    settings: Settings,
    is_screen: bool,
    bar: Option<TrainingBar>,
    drawn: Option<Instant>,
    interrupt: Arc<AtomicBool>,
}

impl Terminal {
    /// An interpreter on this terminal, which Ctrl-C interrupts.
    pub fn start(settings: Settings) -> Interp {
        let interrupt = Arc::new(AtomicBool::new(false));
        let (is_screen, bar) =
            (stdout().is_terminal(), stderr().is_terminal().then(|| TrainingBar::new(settings.look)));
        let mut interp = engine::start(Self { settings, is_screen, bar, drawn: None, interrupt: interrupt.clone() });
        interp.interrupt = interrupt.clone();
        // A second Ctrl-C ends a computation that does not look at the flag; but not at the prompt, whose variables would be lost.
        let _ = ctrlc::set_handler(move || {
            if interrupt.swap(true, Ordering::Relaxed) && !settings.is_prompt {
                std::process::exit(130);
            }
        });
        interp
    }

    /// Shows the figures and the error that a run has left, and gives the exit status.
    pub fn finish(interp: &mut Interp, outcome: Result<()>) -> u8 {
        let shown = interp.show_everything().and_then(|()| output::flush());
        match outcome.and(shown) {
            Ok(()) => 0,
            Err(error) if let Kind::Exit(status) = error.kind => status,
            Err(error) => {
                interp.host.note(&diag::render(&error));
                1
            }
        }
    }

    fn wait_for_key(&mut self) -> Result<()> {
        self.note("Press any key to go on.\n");
        let read = || loop {
            if let Event::Key(key) = event::read()?
                && key.is_press()
            {
                return Ok(key);
            }
        };
        let key = terminal::enable_raw_mode().and_then(|()| read());
        let _ = terminal::disable_raw_mode();
        match key {
            Ok(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL => {
                Err(Error::interrupt())
            }
            _ => Ok(()),
        }
    }
}

/// The next line of standard input, without its ending.
pub fn read_line() -> Option<String> {
    let mut bytes = Vec::new();
    stdin().lock().read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
    Some(syntax::decode(&bytes).trim_end_matches('\n').into())
}

impl Host for Terminal {
    fn print(&mut self, text: &str) -> Result<()> {
        // Scripts redraw a progress line with these two; any other control character could steer the terminal.
        let steers = |c: char| c.is_control() && !matches!(c, '\n' | '\t' | '\r' | '\u{8}');
        if self.is_screen && text.contains(steers) {
            output::write(&text.replace(steers, "\u{fffd}"))
        } else {
            output::write(text)
        }
    }

    fn note(&mut self, text: &str) {
        self.bar.iter_mut().for_each(TrainingBar::clear);
        let _ = output::flush();
        let _ = stderr().write_all(diag::printable(text).as_bytes());
    }

    fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        if stdin().is_terminal() && self.is_screen {
            let (above, last_line) = prompt.split_at(prompt.rfind('\n').map_or(0, |newline| newline + 1));
            self.print(above).and_then(|()| output::flush())?;
            return match rustyline::DefaultEditor::new()
                .and_then(|mut editor| editor.readline(&*diag::printable(last_line)))
            {
                Err(rustyline::error::ReadlineError::Interrupted) => Err(Error::interrupt()),
                line => Ok(line.ok()),
            };
        }
        self.print(prompt).and_then(|()| output::flush()).map(|()| read_line())
    }

    fn pause(&mut self, seconds: Option<f64>) -> Result<()> {
        match seconds {
            _ if self.settings.no_pause => Ok(()),
            Some(seconds) => sleep(seconds, &self.interrupt),
            None if stdin().is_terminal() => self.wait_for_key(),
            None => Ok(()),
        }
    }

    fn training(&mut self, progress: &Progress) -> Flow {
        if let Some(bar) = &mut self.bar {
            bar.show(progress.record);
        }
        Flow::Continue
    }

    fn clear_screen(&mut self) {
        if self.is_screen && self.settings.is_prompt && output::flush().is_ok() {
            let _ = crossterm::execute!(
                stdout(),
                terminal::Clear(terminal::ClearType::All),
                crossterm::cursor::MoveTo(0, 0)
            );
        }
    }

    fn draw(&mut self, figures: &mut Figures, is_final: bool) -> Result<()> {
        // Each drawing scrolls the screen, so an animation shows only a frame now and then.
        if !self.is_screen || (!is_final && self.drawn.is_some_and(|drawn| drawn.elapsed() < ANIMATION_GAP)) {
            return Ok(());
        }
        self.drawn = Some(Instant::now());
        let (width, height) = terminal::size().ok().filter(|&(width, _)| width > 0).unwrap_or((80, 24));
        for figure in figures.take_changed().iter().filter(|figure| !figure.is_blank()) {
            let text =
                figure::to_text(figure, self.settings.look, width.min(120), height.saturating_sub(3).clamp(10, 30));
            output::write(&format!("Figure {}\n{}\n", figure.number, text.trim_end_matches('\n')))?;
        }
        Ok(())
    }
}
