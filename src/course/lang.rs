//! The two languages of the course and the workbench.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Lang {
    /// English
    #[default]
    En,
    /// Chinese
    Zh,
}

impl Lang {
    pub fn of_locale() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) { Lang::Zh } else { Lang::En }
    }

    pub fn other(self) -> Self {
        self.pick(Lang::Zh, Lang::En)
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Lang::En { english } else { chinese }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bilingual {
    pub en: String,
    pub zh: String,
}

impl Bilingual {
    /// From `English || 中文`, or from one text that serves for both.
    pub fn split(text: &str) -> Self {
        let (en, zh) = text.split_once("||").unwrap_or((text, text));
        Self { en: en.trim().into(), zh: zh.trim().into() }
    }

    /// The text in a language, or in the other if it has only that.
    pub fn get(&self, lang: Lang) -> &str {
        let (wanted, other) = lang.pick((&self.en, &self.zh), (&self.zh, &self.en));
        if wanted.is_empty() { other } else { wanted }
    }

    /// Adds a line of a paragraph. Chinese takes no blank between lines.
    pub(super) fn add_line(&mut self, lang: Lang, line: &str) {
        let text = lang.pick(&mut self.en, &mut self.zh);
        let is_joined = text.is_empty()
            || text.ends_with('\n')
            || !(text.ends_with(|c: char| c.is_ascii()) || line.starts_with(|c: char| c.is_ascii()));
        text.extend(match line {
            "" => ["\n", ""],
            _ => [if is_joined { "" } else { " " }, line],
        });
    }
}
