//! Every lesson runs, says only what is true, and judges its exercises by their results.

use crate::support::{project, run_file};
use nnlab::course::{self, Command, Lang, Lesson, Progress, Session, Stage, holds};
use nnlab::diag::{Result, Source, render};
use nnlab::engine;
use nnlab::interp::Interp;

#[derive(Default)]
struct Listener(String);

impl Stage for Listener {
    fn show_step(&mut self, _: &mut Interp, _: &Session) -> Result<()> {
        Ok(())
    }

    fn say(&mut self, _: &mut Interp, text: &str) -> Result<()> {
        self.0 = text.into();
        Ok(())
    }
}

struct Student {
    interp: Interp,
    session: Session,
    heard: Listener,
}

impl Student {
    fn at(lesson: &Lesson, step: usize) -> Self {
        let mut student = Self {
            interp: engine::capture().0,
            session: Session::unsaved(lesson.clone(), Lang::En),
            heard: Listener::default(),
        };
        student
            .session
            .open(&mut student.interp, &mut student.heard)
            .unwrap_or_else(|error| panic!("{}", render(&error)));
        (0..step).for_each(|_| student.obey(Command::Next));
        student
    }

    fn obey(&mut self, command: Command) {
        self.session
            .obey(command, &mut self.interp, &mut self.heard)
            .unwrap_or_else(|error| panic!("{}", render(&error)));
    }

    /// What the teacher says when the student types this and asks for a verdict.
    fn answer(mut self, code: &str) -> String {
        engine::run(&mut self.interp, code).unwrap_or_else(|error| panic!("{}", render(&error)));
        self.obey(Command::Proceed);
        self.heard.0
    }
}

fn is_chinese(text: &str) -> bool {
    text.chars().any(|c| ('\u{4e00}'..='\u{9fff}').contains(&c))
}

#[test]
fn every_lesson_file_is_embedded_and_runs_as_a_script() {
    let files: Vec<_> = project("scripts/lessons").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= 18);
    assert_eq!(course::lessons().len(), files.len());
    for file in files {
        let outcome = run_file(&file);
        assert!(!outcome.failed, "{}", outcome.stderr);
    }
}

#[test]
fn everything_is_in_both_languages() {
    for lesson in course::lessons() {
        let exercises = || lesson.steps.iter().filter_map(|step| step.exercise.as_ref());
        assert!(exercises().count() >= 2, "{}", lesson.name);
        let of_steps = lesson.steps.iter().flat_map(|step| [&step.title, &step.prose]);
        let of_exercises = exercises()
            .flat_map(|exercise| exercise.mistakes.iter().map(|mistake| &mistake.feedback).chain([&exercise.hint]));
        for text in [&lesson.title, &lesson.reading].into_iter().chain(of_steps).chain(of_exercises) {
            assert!(!text.en.is_empty() && !is_chinese(&text.en) && is_chinese(&text.zh), "{}: {text:?}", lesson.name);
        }
    }
}

#[test]
fn what_the_prose_claims_is_true() {
    let untrue = engine::run_on_thread(|| {
        let mut untrue = Vec::new();
        for lesson in course::lessons() {
            let mut student = Student::at(&lesson, 0);
            for step in &lesson.steps {
                let failing = step.claims.iter().filter(|claim| !holds(&mut student.interp, claim));
                untrue.extend(failing.map(|claim| format!("{}: {claim}", lesson.name)));
                student.obey(Command::Next);
            }
        }
        untrue
    });
    assert!(untrue.is_empty(), "{untrue:#?}");
}

#[test]
fn exercises_fail_as_given_pass_when_solved_and_name_mistakes() {
    let faults = engine::run_on_thread(|| {
        let mut faults = Vec::new();
        for lesson in course::lessons() {
            for (at, exercise) in
                lesson.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.exercise.as_ref()?)))
            {
                assert!(!exercise.mistakes.is_empty());
                let wrong = exercise.mistakes.iter().map(|mistake| (&*mistake.example, &*mistake.feedback.en));
                for (code, expected) in
                    [("", "Not yet. Type"), (&*exercise.solution, "Right!")].into_iter().chain(wrong)
                {
                    let said = Student::at(&lesson, at).answer(code);
                    faults.extend(
                        (!said.contains(expected))
                            .then(|| format!("{} step {}: `{code}` got: {said}", lesson.name, at + 1)),
                    );
                }
            }
        }
        faults
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

fn small_lesson() -> Lesson {
    let text = "%% One\n% Plain prose.\nx = 1;\n%% Two\nx = 2; y = 5;\n% check: x == 3\n";
    Lesson::parse("small", Source::new("small.m", None, text)).unwrap()
}

#[test]
fn going_back_restores_that_steps_variables() {
    engine::run_on_thread(|| {
        let mut student = Student::at(&small_lesson(), 1);
        engine::run(&mut student.interp, "z = 9;").unwrap();
        student.obey(Command::Back);
        assert!(holds(&mut student.interp, "x == 1 && numel(who) == 1"));
        assert_eq!(student.session.page().step.prose.get(Lang::Zh), "Plain prose.");
    });
}

#[test]
fn progress_of_format_1_opens_and_grows() {
    let folder = tempfile::tempdir().unwrap();
    let (file, lesson) = (folder.path().join("progress.json"), small_lesson());
    std::fs::write(&file, r#"{"version": 1, "lessons": {"small": {"reached": 2, "solved": []}}}"#).unwrap();
    let before = Progress::read(&file).unwrap();
    assert_eq!((before.reached(&lesson), before.is_finished(&lesson)), (2, false));
    Progress::record(&file, &lesson, 1, true).unwrap();
    assert!(Progress::read(&file).unwrap().is_finished(&lesson));
}

#[test]
fn progress_that_cannot_be_read_is_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("progress.json");
    for text in ["{ damaged", r#"{"version": 2, "lessons": {}}"#] {
        std::fs::write(&file, text).unwrap();
        assert!(Progress::record(&file, &small_lesson(), 0, false).is_err());
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
    }
}
