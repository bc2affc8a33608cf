//! Reading a lesson from a plain script. `docs/lessons.md` describes the comments that it looks for.

use super::{Bilingual, Lang};
use crate::diag::{Place, Result, Source, Span};
use crate::error;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Lesson {
    /// What progress is saved under.
    pub name: String,
    pub title: Bilingual,
    /// The section of the texts that it goes with.
    pub reading: Bilingual,
    pub steps: Vec<Step>,
    /// The function definitions that end the file.
    pub functions: String,
    pub source: Arc<Source>,
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    pub title: Bilingual,
    pub prose: Bilingual,
    pub code: String,
    /// Whether the lesson's functions are shown after the code.
    pub shows_functions: bool,
    /// The line of the file, from 0, on which the code starts.
    pub first_line: usize,
    /// Expressions for what the prose says of the result, which the tests hold true.
    pub claims: Vec<String>,
    pub exercise: Option<Exercise>,
}

#[derive(Clone, Debug, Default)]
pub struct Exercise {
    /// An expression that is true when it is solved.
    pub check: String,
    pub hint: Bilingual,
    pub solution: String,
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Default)]
pub struct Mistake {
    /// An expression that is true when the student has made it.
    pub sign: String,
    pub feedback: Bilingual,
    /// A wrong answer of this kind, for the tests.
    pub example: String,
}

impl Lesson {
    pub fn parse(name: &str, source: Arc<Source>) -> Result<Self> {
        let file_name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (title, reading) = (Bilingual::split(file_name), Bilingual::default());
        let mut lesson = Self {
            name: name.into(),
            title,
            reading,
            steps: vec![Step::default()],
            functions: String::new(),
            source: source.clone(),
        };
        let mut offset = 0;
        for (number, line) in source.text.split_inclusive('\n').enumerate() {
            if line.starts_with("function") {
                lesson.functions = "\n".repeat(number) + &source.text[offset..];
                break;
            }
            let place = Place::new(&source, Span::new(offset, offset + line.trim_end().len()));
            lesson.read_line(number, line.trim_end()).map_err(|error| error.at(place))?;
            offset += line.len();
        }
        lesson.steps.iter_mut().for_each(|step| step.code.truncate(step.code.trim_end().len()));
        lesson
            .steps
            .retain(|step| !step.code.is_empty() || step.prose != Bilingual::default() || step.exercise.is_some());
        if lesson.steps.is_empty() {
            return Err(error!("{} has no steps", source.name).with_hint("start each step with a line `%% Title`"));
        }
        Ok(lesson)
    }

    fn read_line(&mut self, number: usize, line: &str) -> Result<()> {
        if let Some(title) = line.strip_prefix("%%") {
            self.steps.push(Step { title: Bilingual::split(title), ..Step::default() });
            return Ok(());
        }
        let Some(step) = self.steps.last_mut() else { return Ok(()) };
        let comment = line.strip_prefix('%').map(str::trim);
        let tagged = comment.and_then(|comment| comment.split_once(':')).map(|(tag, text)| (tag, text.trim()));
        match (tagged, comment) {
            (Some(("title", text)), _) => self.title = Bilingual::split(text),
            (Some(("reading", text)), _) => self.reading = Bilingual::split(text),
            (Some(("en", text)), _) => step.prose.add_line(Lang::En, text),
            (Some(("zh", text)), _) => step.prose.add_line(Lang::Zh, text),
            (Some(("show", "functions")), _) => step.shows_functions = true,
            (Some(("claim", text)), _) => step.claims.push(text.into()),
            (Some(("check", text)), _) => step.exercise = Some(Exercise { check: text.into(), ..Exercise::default() }),
            (Some((tag @ ("hint" | "solution" | "mistake" | "feedback" | "wrong"), text)), _) => {
                step.exercise
                    .as_mut()
                    .ok_or_else(|| error!("`{tag}:` must come after its exercise's `check:`"))?
                    .read(tag, text)?;
            }
            (_, Some(text)) if step.code.is_empty() => {
                [Lang::En, Lang::Zh].into_iter().for_each(|lang| step.prose.add_line(lang, text))
            }
            _ if step.code.is_empty() && line.is_empty() => {}
            _ => {
                if step.code.is_empty() {
                    step.first_line = number;
                }
                step.code.extend([line, "\n"]);
            }
        }
        Ok(())
    }

    /// Code as a source whose line numbers are those of the file.
    pub(super) fn excerpt(&self, first_line: usize, code: &str) -> Arc<Source> {
        Source::new(&self.source.name, self.source.path.clone(), "\n".repeat(first_line) + code)
    }
}

impl Exercise {
    fn read(&mut self, tag: &str, text: &str) -> Result<()> {
        match (tag, self.mistakes.last_mut()) {
            ("hint", _) => self.hint = Bilingual::split(text),
            ("solution", _) => self.solution.extend([text, "\n"]),
            ("mistake", _) => self.mistakes.push(Mistake { sign: text.into(), ..Mistake::default() }),
            ("feedback", Some(mistake)) => mistake.feedback = Bilingual::split(text),
            (_, Some(mistake)) => mistake.example.extend([text, "\n"]),
            (_, None) => crate::bail!("`{tag}:` must come after its `mistake:`"),
        }
        Ok(())
    }
}
