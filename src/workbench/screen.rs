//! Taking over the terminal, waiting for events, and giving the terminal back on every way out.

use super::link::Signal;
use super::{App, Opening, Settings};
use crate::diag::Result;
use crate::error;
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use std::io::{self, BufWriter, stdout};
use std::sync::mpsc::Sender;
use std::thread;

/// Runs the workbench until the user leaves. Gives the exit status.
pub fn run(opening: Opening, settings: Settings) -> Result<u8> {
    if let Opening::Script(file) = &opening {
        crate::io::read_bytes(file)?;
    }
    let screen_thread = thread::current().id();
    let report_panic = std::panic::take_hook();
    // A panic of the interpreter becomes an error in the console, and must not touch the screen.
    std::panic::set_hook(Box::new(move |panic| {
        if thread::current().id() == screen_thread {
            restore();
            report_panic(panic);
        }
    }));
    let outcome = show(App::new(opening, settings));
    restore();
    outcome.map_err(|cause| error!("the terminal failed: {cause}"))
}

fn show(mut app: App) -> io::Result<u8> {
    listen(&app.signal_sender());
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen)?;
    // The old Windows console has neither of these, and works without them.
    let _ = execute!(stdout(), EnableMouseCapture, EnableBracketedPaste);
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?;
    loop {
        terminal.draw(|frame| app.draw(frame))?;
        app.wait_for_change();
        if let Some(status) = app.exit_status() {
            return Ok(status);
        }
    }
}

fn restore() {
    let _ = execute!(stdout(), DisableMouseCapture, DisableBracketedPaste);
    let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

fn listen(sender: &Sender<Signal>) {
    let (keys, interrupts) = (sender.clone(), sender.clone());
    thread::spawn(move || {
        while let Ok(event) = event::read() {
            let _ = keys.send(Signal::Terminal(event));
        }
        keys.send(Signal::Quit)
    });
    // In raw mode Ctrl-C is a key, so this is a request from outside.
    let _ = ctrlc::set_handler(move || drop(interrupts.send(Signal::Quit)));
    #[cfg(unix)]
    if let Ok(mut signals) =
        signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP])
    {
        let sender = sender.clone();
        thread::spawn(move || signals.forever().next().map(|_| sender.send(Signal::Quit)));
    }
}
