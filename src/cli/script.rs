//! Running and checking scripts from a shell.

use crate::diag::{self, Result};
use crate::figure::{self, Figure};
use crate::interp::Interp;
use crate::repl::{Settings, Terminal};
use crate::{engine, error, io};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub enum Script {
    File(PathBuf),
    Code(String),
}

impl Script {
    /// Gives the exit status.
    pub fn run(self, figures: Option<PathBuf>, settings: Settings) -> u8 {
        let mut interp = Terminal::start(settings);
        interp.figures.keep_closed(figures.is_some());
        let outcome = match self {
            Script::File(file) => engine::attempt(&mut interp, |interp| interp.run_file(&file)),
            Script::Code(code) => engine::run(&mut interp, &code),
        };
        let written = figures.map_or(Ok(()), |folder| write_figures(&mut interp, &folder));
        Terminal::finish(&mut interp, outcome.and(written))
    }
}

/// A number that the script used again after closing its figure gets a count: `figure1`, `figure1-2`.
fn write_figures(interp: &mut Interp, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|cause| error!("cannot make the folder {}: {cause}", folder.display()))?;
    let all: Vec<Figure> = interp.figures.take_closed().into_iter().chain(interp.figures.iter().cloned()).collect();
    let mut uses = BTreeMap::new();
    for figure in all.iter().filter(|figure| !figure.is_blank()) {
        let count = uses.entry(figure.number).and_modify(|count| *count += 1).or_insert(1);
        let stem =
            if *count == 1 { format!("figure{}", figure.number) } else { format!("figure{}-{count}", figure.number) };
        for (extension, bytes) in [("svg", figure::to_svg(figure).into_bytes()), ("png", figure::to_png(figure)?)] {
            io::write_atomically(&folder.join(format!("{stem}.{extension}")), |out| out.write_all(&bytes))?;
        }
    }
    Ok(())
}

/// Gives the exit status.
pub fn check(files: &[PathBuf], settings: Settings) -> u8 {
    let mut interp = Terminal::start(settings);
    let errors: Vec<_> = files.iter().flat_map(|file| engine::check(&mut interp, file)).collect();
    errors.iter().for_each(|error| interp.host.note(&diag::render(error)));
    u8::from(!errors.is_empty())
}
