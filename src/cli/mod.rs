//! The command line.

use crate::engine;
use crate::figure::Look;
use crate::repl::{Settings, Terminal};
use clap::{Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

/// Runs MATLAB-style neural-network scripts, and teaches what they do.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Run these statements and exit
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Make every `pause` return at once
    #[arg(long, global = true)]
    no_pause: bool,
    /// Draw with ASCII characters only
    #[arg(long, global = true)]
    ascii: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script
    Run { file: PathBuf },
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let look =
        Look { ascii: arguments.ascii, color: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
    let settings = Settings { look, no_pause: arguments.no_pause };
    ExitCode::from(engine::run_on_thread(move || {
        let mut interp = Terminal::start(settings);
        let outcome = match arguments.command {
            Some(Command::Run { file }) => engine::attempt(&mut interp, |interp| interp.run_file(&file)),
            None => engine::run(&mut interp, &arguments.eval.unwrap_or_default()),
        };
        Terminal::finish(&mut interp, outcome)
    }))
}
