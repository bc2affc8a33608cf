//! A lesson as plain lines of text, which suits screen readers.

use super::editor::Reader;
use super::prompt::report;
use super::{Settings, Terminal};
use crate::course::{Lang, Lesson, Session, Stage};
use crate::diag::Result;
use crate::interp::Interp;

/// Goes through a lesson and those after it. Gives the exit status.
pub fn learn(lesson: Lesson, lang: Lang, settings: Settings) -> u8 {
    let (mut interp, mut reader) = (Terminal::start(settings), Reader::new(settings.look.color));
    let mut session = Session::new(lesson, lang);
    let keys = lang.pick(
        "Press Enter to go on, or type any statement. The words back, next, hint, solution and lang work too; exit leaves.\n",
        "按回车继续，也可以输入任何语句。还可以输入 back（上一步）、next（下一步）、hint（提示）、solution（答案）、lang（切换语言）；输入 exit 退出。\n",
    );
    let mut outcome = interp.print(keys).and_then(|()| session.open(&mut interp, &mut Lines));
    loop {
        if let Some(status) = report(&mut interp, outcome) {
            return status;
        }
        let Some(line) = reader.read(&interp) else { return 0 };
        outcome = session.take_line(&line, &mut interp, &mut Lines);
    }
}

struct Lines;

impl Stage for Lines {
    fn show_step(&mut self, interp: &mut Interp, session: &Session) -> Result<()> {
        let page = session.page();
        let lang = session.lang;
        let opening = if page.number == 1 {
            format!("\n{}\n{}\n", page.lesson.get(lang), page.source.get(lang))
        } else {
            String::new()
        };
        let code: String = page.listing.lines().map(|line| format!("    {line}\n")).collect();
        let (title, prose) = (page.step.title.get(lang), page.step.prose.get(lang));
        interp.print(&format!("{opening}\n[{}/{}] {title}\n{prose}\n\n{code}\n", page.number, page.count))
    }

    fn say(&mut self, interp: &mut Interp, text: &str) -> Result<()> {
        interp.print(&format!("{text}\n"))
    }
}
