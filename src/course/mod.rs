//! The course: lessons as data, going through one, and the progress that is kept.

mod lang;
mod lesson;
mod progress;
mod session;

pub use lang::{Bilingual, Lang};
pub use lesson::{Exercise, Lesson, Mistake, Step};
pub use progress::Progress;
pub use session::{Command, Page, Session, Stage, holds};

use crate::diag::{Result, Source, closest};
use crate::{error, io};
use include_dir::{Dir, include_dir};
use std::path::Path;

static LESSONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts/lessons");

/// The built-in lessons, in order.
pub fn lessons() -> Vec<Lesson> {
    let mut files: Vec<_> = LESSONS.files().collect();
    files.sort_by_key(|file| file.path());
    let read = |file: &include_dir::File| {
        let name = file.path().to_string_lossy();
        let source = Source::new(&*name, None, file.contents_utf8()?.replace("\r\n", "\n"));
        Lesson::parse(name.trim_end_matches(".m").split_once('_')?.1, source).ok()
    };
    files.into_iter().filter_map(read).collect()
}

/// A lesson by its name or number, or a teacher's own file.
pub fn find(name: &str) -> Result<Lesson> {
    if name.ends_with(".m") {
        let path = std::path::absolute(name).unwrap_or_else(|_| name.into());
        let source = Source::new(name, Some(path.clone()), io::read_script(Path::new(name))?);
        return Lesson::parse(&path.to_string_lossy(), source);
    }
    let mut all = lessons();
    let by_number = name.parse().ok().filter(|number| (1..=all.len()).contains(number)).map(|number: usize| number - 1);
    match by_number.or_else(|| all.iter().position(|lesson| lesson.name == name)) {
        Some(index) => Ok(all.swap_remove(index)),
        None => Err(error!("there is no lesson `{name}`").with_hint(
            match closest(name, all.iter().map(|lesson| &*lesson.name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "`nnlab learn --list` shows them all".into(),
            },
        )),
    }
}

/// One line for each built-in lesson: its number, name, progress and title.
pub fn listing(lang: Lang) -> Vec<String> {
    let progress = Progress::load().unwrap_or_default();
    let line = |(lesson, number): (Lesson, usize)| {
        let steps = lesson.steps.len();
        let done = if progress.is_finished(&lesson) {
            "[x]".into()
        } else {
            format!("{}/{steps}", progress.reached(&lesson).min(steps))
        };
        format!("{number:2}  {done:4} {:16} {}", lesson.name, lesson.title.get(lang))
    };
    lessons().into_iter().zip(1..).map(line).collect()
}

/// The number, from 0, of the first built-in lesson that is not finished.
pub fn first_unfinished() -> usize {
    let progress = Progress::load().unwrap_or_default();
    lessons().iter().position(|lesson| !progress.is_finished(lesson)).unwrap_or(0)
}
