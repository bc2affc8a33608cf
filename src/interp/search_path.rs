//! The working folder, and the other folders in which functions and data are found.

use std::path::{Path, PathBuf};

#[derive(Debug)]
pub struct SearchPath {
    /// Kept here and not in the process, so that interpreters in one process do not disturb each other.
    working: PathBuf,
    /// The folders of the scripts that were run, and those from `addpath`.
    added: Vec<PathBuf>,
    /// Rises whenever a name could come to mean another file.
    generation: u32,
}

impl Default for SearchPath {
    fn default() -> Self {
        Self { working: std::env::current_dir().unwrap_or_default(), added: Vec::new(), generation: 0 }
    }
}

impl SearchPath {
    pub fn working_folder(&self) -> &Path {
        &self.working
    }

    pub fn set_working_folder(&mut self, folder: PathBuf) {
        self.working = folder;
        self.invalidate();
    }

    /// Where a file of this name is written.
    pub fn resolve(&self, name: impl AsRef<Path>) -> PathBuf {
        self.working.join(name)
    }

    /// Where to look for a file to read, in order.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.working).chain(&self.added).map(PathBuf::as_path)
    }

    pub fn add(&mut self, folder: PathBuf, at_end: bool) {
        self.remove(&folder);
        self.added.insert(if at_end { self.added.len() } else { 0 }, folder);
    }

    pub fn remove(&mut self, folder: &Path) {
        self.added.retain(|added| added != folder);
        self.invalidate();
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Makes every name be looked up afresh, as is needed after a function file has been written.
    pub fn invalidate(&mut self) {
        self.generation = self.generation.wrapping_add(1);
    }
}
