//! The command line.

mod script;

use crate::course::{self, Lang};
use crate::diag::{self, Error, Result};
use crate::figure::Look;
use crate::repl::{self, Settings};
use crate::workbench::{self, Opening};
use crate::{builtins, engine};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use script::Script;
use std::io::{IsTerminal, Write, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "nnlab [OPTIONS] [FILE.m | -e CODE]\n       nnlab [OPTIONS] <COMMAND>";

const EXAMPLES: &str = "Examples:
  nnlab xor.m --figures out   Run a script and save its figures
  nnlab -e \"help newff\"       Describe a function
  nnlab learn --lang zh       Follow the course in Chinese";

const SURROUNDINGS: &str = "Environment:
  NO_COLOR    Turns colour off
  NNLAB_HOME  The folder for history and lesson progress

Exit status:
  0, or 1 after an error, or 2 for a wrong command line; exit(n) gives n";

/// Runs MATLAB-style neural-network scripts, and teaches what they do.
///
/// With no arguments it opens the workbench, or runs the statements that are piped in.
#[derive(Parser)]
#[command(version, override_usage = USAGE, after_help = EXAMPLES, after_long_help = format!("{EXAMPLES}\n\n{SURROUNDINGS}"))]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A script to run
    #[arg(value_name = "FILE.m", value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,
    /// Run these statements and exit
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "file")]
    eval: Option<String>,
    #[command(flatten)]
    saving: Saving,
    /// Make every `pause` return at once
    #[arg(long, global = true)]
    no_pause: bool,
    /// Draw with ASCII characters only
    #[arg(long, global = true)]
    ascii: bool,
    /// The language of lessons, labels and unclear encodings [default: the locale's]
    #[arg(long, global = true, value_name = "en|zh", hide_possible_values = true)]
    lang: Option<Lang>,
}

#[derive(Args)]
struct Saving {
    /// Write every figure to this folder, as PNG and SVG
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    figures: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script; the status is 1 after an error
    Run {
        /// The script
        #[arg(value_name = "FILE.m", value_hint = ValueHint::FilePath)]
        file: PathBuf,
        #[command(flatten)]
        saving: Saving,
    },
    /// Open the plain prompt
    Repl,
    /// Step through a script in the workbench
    Step {
        /// The script, or a function file
        #[arg(value_name = "FILE.m", value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Follow the course
    Learn {
        /// A lesson's name or number, or a lesson file of your own
        lesson: Option<String>,
        /// Print one line for each lesson
        #[arg(long, conflicts_with = "lesson")]
        list: bool,
        /// Use the plain prompt, which suits screen readers
        #[arg(long)]
        plain: bool,
    },
    /// Report syntax errors and missing functions, without running anything
    Check {
        /// Scripts or function files
        #[arg(value_name = "FILE.m", required = true, value_hint = ValueHint::FilePath)]
        files: Vec<PathBuf>,
    },
    /// Print the reference of all functions, as Markdown
    Reference,
    /// Print a shell's completion script
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    ExitCode::from(engine::run_on_thread(|| {
        dispatch(arguments).unwrap_or_else(|error| {
            let _ = std::io::stderr().write_all(diag::render(&error).as_bytes());
            1
        })
    }))
}

fn dispatch(arguments: Arguments) -> Result<u8> {
    let Arguments { command, file, eval, saving: Saving { mut figures }, no_pause, ascii, lang } = arguments;
    let color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // The Windows console prints colour codes as text until it is asked, by this call, to obey them.
    #[cfg(windows)]
    let color = color && crossterm::ansi_support::supports_ansi();
    let look = Look { ascii, color };
    let (settings, is_screen) =
        (Settings { look, no_pause, is_prompt: true }, stdin().is_terminal() && stdout().is_terminal());
    let lang = lang.unwrap_or_else(Lang::of_locale);
    if lang == Lang::Zh {
        crate::syntax::expect_chinese();
    }
    let open = |opening| workbench::run(opening, workbench::Settings { look, no_pause, lang, is_private: false });
    let script = match (command, file.map(Script::File).or(eval.map(Script::Code))) {
        (Some(_), Some(_)) => crate::bail!("give either a command, or a script or -e, but not both"),
        (Some(Command::Run { file, saving }), None) => {
            figures = saving.figures.or(figures);
            Script::File(file)
        }
        (None, Some(Script::File(file))) if !file.exists() && file.extension().is_none() => {
            return Err(unknown_word(&file));
        }
        (None, Some(script)) => script,
        _ if figures.is_some() => crate::bail!("--figures goes with running a script or -e; elsewhere use saveas"),
        (None, None) if is_screen => return open(Opening::Prompt),
        (None | Some(Command::Repl), None) => return Ok(repl::prompt(settings)),
        (Some(Command::Step { file }), None) if is_screen => return open(Opening::Script(file)),
        (Some(Command::Step { .. }), None) => crate::bail!("`nnlab step` needs a terminal; `nnlab run` does not"),
        (Some(Command::Learn { list: true, .. }), None) => return print(&(course::listing(lang).join("\n") + "\n")),
        (Some(Command::Learn { lesson: None, plain: false, .. }), None) if is_screen => return open(Opening::Course),
        (Some(Command::Learn { lesson, plain, .. }), None) => {
            let lesson = course::find(&lesson.unwrap_or_else(|| (course::first_unfinished() + 1).to_string()))?;
            return if is_screen && !plain {
                open(Opening::Lesson(Box::new(lesson)))
            } else {
                Ok(repl::learn(lesson, lang, settings))
            };
        }
        (Some(Command::Check { files }), None) => return Ok(script::check(&files, settings)),
        (Some(Command::Reference), None) => return print(&builtins::reference(&builtins::LIBRARY)),
        (Some(Command::Completions { shell }), None) => {
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "nnlab", &mut text);
            return print(&String::from_utf8_lossy(&text));
        }
    };
    Ok(script.run(figures, Settings { is_prompt: false, ..settings }))
}

/// A first argument that is neither a command nor a file.
fn unknown_word(word: &Path) -> Error {
    let (word, interface) = (word.to_string_lossy(), Arguments::command());
    let hint = match diag::closest(&word, interface.get_subcommands().map(clap::Command::get_name)) {
        _ if Path::new(&format!("{word}.m")).is_file() => format!("did you mean `nnlab {word}.m`?"),
        Some(near) => format!("did you mean `nnlab {near}`?"),
        None => "`nnlab --help` lists the commands".into(),
    };
    crate::error!("there is no command or file `{word}`").with_hint(hint)
}

fn print(text: &str) -> Result<u8> {
    Ok(stdout().write_all(text.as_bytes()).is_err().into())
}
