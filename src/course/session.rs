//! Going through a lesson. The workbench and the plain prompt both drive this.

use super::{Bilingual, Exercise, Lang, Lesson, Progress, Step};
use crate::diag::{Result, printable};
use crate::engine;
use crate::interp::{Interp, Scope};
use crate::numeric::Random;
use crate::value::{Text, Value};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Enter on an empty prompt: checks an open exercise, and otherwise goes on.
    Proceed,
    Next,
    Back,
    Hint,
    Solution,
    SwitchLanguage,
}

impl Command {
    /// The command that a typed line is, unless the student has a variable of that name.
    fn typed(line: &str, interp: &Interp) -> Option<Self> {
        let command = match line.trim() {
            "" | "check" => Command::Proceed,
            "next" => Command::Next,
            "back" => Command::Back,
            "hint" => Command::Hint,
            "solution" => Command::Solution,
            "lang" => Command::SwitchLanguage,
            _ => return None,
        };
        interp.variable(line.trim()).is_none().then_some(command)
    }
}

/// Where a lesson is shown.
pub trait Stage {
    /// Called before the step's code runs.
    fn show_step(&mut self, interp: &mut Interp, session: &Session) -> Result<()>;

    fn say(&mut self, interp: &mut Interp, text: &str) -> Result<()>;
}

/// What there is to show of the current step.
#[derive(Clone, Debug)]
pub struct Page {
    pub lesson: Bilingual,
    pub source: Bilingual,
    pub step: Step,
    /// The code as it is shown.
    pub listing: String,
    /// From 1.
    pub number: usize,
    pub count: usize,
    pub is_open_exercise: bool,
}

/// The workspace as it was before a step.
struct Checkpoint {
    variables: Vec<(Text, Value)>,
    random: Random,
    figures: crate::figure::Figures,
}

pub struct Session {
    pub lang: Lang,
    /// Where progress is saved, if anywhere.
    pub progress_file: Option<PathBuf>,
    lesson: Lesson,
    /// One for each step up to the current one.
    checkpoints: Vec<Checkpoint>,
    is_solved: bool,
    has_ended: bool,
}

impl Session {
    pub fn new(lesson: Lesson, lang: Lang) -> Self {
        Self { progress_file: Progress::default_file(), ..Self::unsaved(lesson, lang) }
    }

    pub fn unsaved(lesson: Lesson, lang: Lang) -> Self {
        Self { lang, progress_file: None, lesson, checkpoints: Vec::new(), is_solved: false, has_ended: false }
    }

    fn index(&self) -> usize {
        self.checkpoints.len().saturating_sub(1)
    }

    fn open_exercise(&self) -> Option<&Exercise> {
        self.lesson.steps[self.index()].exercise.as_ref().filter(|_| !self.is_solved)
    }

    pub fn page(&self) -> Page {
        let Lesson { title, reading, steps, functions, .. } = &self.lesson;
        let (number, is_open_exercise) = (self.index() + 1, self.open_exercise().is_some());
        let step = steps[number - 1].clone();
        let listing =
            if step.shows_functions { format!("{}\n{}", step.code, functions.trim()) } else { step.code.clone() };
        Page {
            lesson: title.clone(),
            source: reading.clone(),
            step,
            listing,
            number,
            count: steps.len(),
            is_open_exercise,
        }
    }

    /// Starts the lesson in an empty workspace.
    pub fn open(&mut self, interp: &mut Interp, stage: &mut dyn Stage) -> Result<()> {
        restore(interp, Checkpoint { variables: Vec::new(), random: Random::default(), figures: Default::default() });
        interp.path.add(
            self.lesson
                .source
                .path
                .as_deref()
                .and_then(|file| file.parent())
                .unwrap_or(interp.path.working_folder())
                .into(),
            false,
        );
        engine::run(interp, "format compact; watch")?;
        engine::attempt(interp, |interp| interp.run_source(self.lesson.excerpt(0, &self.lesson.functions)))?;
        self.enter_next(interp, stage)
    }

    fn enter_next(&mut self, interp: &mut Interp, stage: &mut dyn Stage) -> Result<()> {
        let variables = interp.variables().into_iter().map(|(name, value)| (name.clone(), value.clone())).collect();
        self.checkpoints.push(Checkpoint { variables, random: interp.random.clone(), figures: interp.figures.clone() });
        (self.is_solved, self.has_ended) = (false, false);
        self.save(interp);
        stage.show_step(interp, self)?;
        let step = &self.lesson.steps[self.index()];
        engine::attempt(interp, |interp| interp.run_source(self.lesson.excerpt(step.first_line, &step.code)))
    }

    fn save(&mut self, interp: &mut Interp) {
        if let Some(Err(error)) =
            self.progress_file.as_ref().map(|file| Progress::record(file, &self.lesson, self.index(), self.is_solved))
        {
            interp.host.note(&format!("note: progress is not being saved: {}\n", printable(&error.message)));
            self.progress_file = None;
        }
    }

    pub fn obey(&mut self, command: Command, interp: &mut Interp, stage: &mut dyn Stage) -> Result<()> {
        let lang = self.lang;
        match (command, self.open_exercise()) {
            (Command::Proceed, Some(_)) => self.judge(interp, stage, true),
            (Command::Proceed | Command::Next, _) if self.checkpoints.len() < self.lesson.steps.len() => {
                self.enter_next(interp, stage)
            }
            (Command::Proceed | Command::Next, _) => self.end(interp, stage),
            (Command::Back, _) => {
                self.checkpoints.truncate(self.index().max(1));
                if let Some(checkpoint) = self.checkpoints.pop() {
                    restore(interp, checkpoint);
                }
                self.enter_next(interp, stage)
            }
            (Command::SwitchLanguage, _) => {
                self.lang = lang.other();
                stage.show_step(interp, self)
            }
            (Command::Hint, Some(exercise)) if !exercise.hint.get(lang).is_empty() => {
                stage.say(interp, &format!("{}{}", lang.pick("Hint: ", "提示："), exercise.hint.get(lang)))
            }
            (Command::Solution, Some(exercise)) if !exercise.solution.is_empty() => stage.say(
                interp,
                &format!(
                    "{}\n{}",
                    lang.pick("One solution; type it to see it work:", "一种解法（请亲手输入，看看效果）："),
                    exercise.solution.trim_end()
                ),
            ),
            (Command::Hint | Command::Solution, _) => {
                stage.say(interp, lang.pick("There is none for this step.", "这一步没有提示或答案。"))
            }
        }
    }

    /// Obeys a typed line that is a command. Any other is run, and may solve an open exercise.
    pub fn take_line(&mut self, line: &str, interp: &mut Interp, stage: &mut dyn Stage) -> Result<()> {
        match Command::typed(line, interp) {
            Some(command) => self.obey(command, interp, stage),
            None => engine::run(interp, line).and_then(|()| self.judge(interp, stage, false)),
        }
    }

    fn judge(&mut self, interp: &mut Interp, stage: &mut dyn Stage, is_asked: bool) -> Result<()> {
        let (Some(exercise), lang) = (self.open_exercise(), self.lang) else { return Ok(()) };
        if holds(interp, &exercise.check) {
            self.is_solved = true;
            self.save(interp);
            return stage.say(interp, lang.pick("Right! Press Enter to go on.", "正确！按回车继续。"));
        }
        match exercise.mistakes.iter().find(|mistake| holds(interp, &mistake.sign)) {
            Some(mistake) => {
                stage.say(interp, &format!("{}{}", lang.pick("Not yet: ", "还不对："), mistake.feedback.get(lang)))
            }
            None if is_asked => stage.say(
                interp,
                lang.pick(
                    "Not yet. Type your answer at the prompt, or type hint, solution or next.",
                    "还没有完成。请在提示符后输入答案；也可以输入 hint（提示）、solution（答案）或 next（跳过）。",
                ),
            ),
            None => Ok(()),
        }
    }

    fn end(&mut self, interp: &mut Interp, stage: &mut dyn Stage) -> Result<()> {
        let following = super::lessons().into_iter().skip_while(|lesson| lesson.name != self.lesson.name).nth(1);
        match following {
            Some(lesson) if self.has_ended => {
                *self = Self { progress_file: self.progress_file.take(), ..Self::unsaved(lesson, self.lang) };
                self.open(interp, stage)
            }
            Some(lesson) => {
                self.has_ended = true;
                let words =
                    self.lang.pick("That ends this lesson. Press Enter for the next: ", "本课结束。按回车进入下一课：");
                stage.say(interp, &format!("{words}{}", lesson.title.get(self.lang)))
            }
            None => stage.say(
                interp,
                self.lang.pick("That is the end. The prompt is yours.", "全部结束了。可以继续在提示符后自由试验。"),
            ),
        }
    }
}

fn restore(interp: &mut Interp, checkpoint: Checkpoint) {
    let names: Vec<Text> = interp.variables().into_iter().map(|(name, _)| name.clone()).collect();
    names.iter().for_each(|name| interp.clear_variable(name));
    checkpoint.variables.into_iter().for_each(|(name, value)| interp.set_variable(&name, value));
    (interp.random, interp.figures) = (checkpoint.random, checkpoint.figures);
}

/// Whether an expression is true in the workspace. One that fails, as on a missing variable, is not.
pub fn holds(interp: &mut Interp, expression: &str) -> bool {
    let (random, mut is_true) = (interp.random.clone(), false);
    let _ = engine::attempt(interp, |interp| {
        interp.guarded(|interp| interp.eval(expression, Scope::Current, 1))?.is_true().map(|found| is_true = found)
    });
    interp.random = random;
    is_true
}
