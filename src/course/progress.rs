//! How far the student has come, kept in the user's data folder.

use super::Lesson;
use crate::diag::Result;
use crate::{bail, engine, error, io};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FILE: &str = "progress.json";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    version: u32,
    lessons: BTreeMap<String, Standing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Standing {
    /// How many steps have been seen.
    reached: usize,
    /// The exercises that were solved, by the number of their step from 1.
    solved: BTreeSet<usize>,
}

impl Progress {
    pub fn load() -> Result<Self> {
        engine::data_file(FILE).map_or(Ok(Self::default()), |file| Self::read(&file))
    }

    pub fn read(file: &Path) -> Result<Self> {
        if !file.exists() {
            return Ok(Self::default());
        }
        let progress: Self = serde_json::from_slice(&io::read_bytes(file)?)
            .map_err(|cause| error!("{} is damaged: {cause}", file.display()))?;
        if progress.version > VERSION {
            bail!("{} was written by a newer nnlab", file.display());
        }
        Ok(progress)
    }

    /// Adds to a file as it is now, since another window may have written it. One that cannot be read is left alone.
    pub fn record(file: &Path, lesson: &Lesson, step: usize, is_solved: bool) -> Result<()> {
        let mut progress = Self { version: VERSION, ..Self::read(file)? };
        let standing = progress.lessons.entry(lesson.name.clone()).or_default();
        standing.reached = standing.reached.max(step + 1);
        standing.solved.extend(is_solved.then_some(step + 1));
        io::write_atomically(file, |out| Ok(serde_json::to_writer_pretty(out, &progress)?))
    }

    pub(super) fn default_file() -> Option<std::path::PathBuf> {
        engine::data_file(FILE)
    }

    pub fn reached(&self, lesson: &Lesson) -> usize {
        self.lessons.get(&lesson.name).map_or(0, |standing| standing.reached)
    }

    /// Whether every step has been seen and every exercise solved.
    pub fn is_finished(&self, lesson: &Lesson) -> bool {
        let is_solved =
            |number| self.lessons.get(&lesson.name).is_some_and(|standing| standing.solved.contains(&number));
        self.reached(lesson) >= lesson.steps.len()
            && lesson.steps.iter().zip(1..).all(|(step, number)| step.exercise.is_none() || is_solved(number))
    }
}
