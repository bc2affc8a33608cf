//! How a built-in is declared, and the table of them all.

use super::{Call, Kernel};
use crate::diag::Result;
use crate::value::Value;
use rustc_hash::FxHashMap;

/// Declares the built-ins of a file as `pub const BUILTINS`. See `docs/architecture.md`.
#[macro_export]
macro_rules! builtins {
    ($($(#[doc = $doc:literal])+ $($form:literal)|+ => $run:expr $(, fast $kernel:expr)?;)*) => {
        pub const BUILTINS: &[$crate::interp::Builtin] = &[$(
            $crate::interp::Builtin {
                forms: &[$($form),+],
                doc: concat!($($doc, "\n"),+),
                run: $run,
                kernel: [$($kernel,)? $crate::interp::Kernel::None][0],
            }
        ),*];
    };
}

#[derive(Debug)]
pub struct Builtin {
    /// Such as `[M, I] = max(A, [], dim)`. They give its names, and how many arguments and outputs it has.
    pub forms: &'static [&'static str],
    pub doc: &'static str,
    /// Gives `Value::Unset` for no result, and `Value::list` for several.
    pub run: fn(&mut Call) -> Result<Value>,
    pub kernel: Kernel,
}

/// The statements of a help example, and what they print.
#[derive(Debug, Default)]
pub struct Example {
    pub code: String,
    pub output: String,
}

impl Builtin {
    fn lines(&self) -> impl Iterator<Item = &'static str> {
        self.doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    /// The text before the example.
    pub fn description(&self) -> String {
        self.lines().take_while(|line| !line.starts_with(">>")).collect::<Vec<_>>().join("\n").trim().into()
    }

    pub fn summary(&self) -> &'static str {
        self.lines().next().unwrap_or_default()
    }

    /// The example as it would appear at the prompt.
    pub fn transcript(&self) -> String {
        self.lines().skip_while(|line| !line.starts_with(">>")).collect::<Vec<_>>().join("\n")
    }

    pub fn example(&self) -> Example {
        let mut example = Example::default();
        for line in self.transcript().lines() {
            match line.strip_prefix(">> ") {
                Some(code) => example.code.extend([code, "\n"]),
                None => example.output.extend([line, "\n"]),
            }
        }
        example
    }
}

/// One name of a built-in.
#[derive(Debug)]
pub struct Entry {
    pub name: &'static str,
    pub builtin: &'static Builtin,
    /// The heading that it stands under in the reference.
    pub subject: &'static str,
    pub inputs: std::ops::RangeInclusive<usize>,
    pub most_outputs: usize,
}

impl Entry {
    fn from_form(form: &'static str, builtin: &'static Builtin, subject: &'static str) -> Self {
        let (outputs, call) = form.split_once(" = ").unwrap_or(("", form));
        let name_ends = call.find(['(', ' ']).unwrap_or(call.len());
        let (name, inputs) = call.split_at(name_ends);
        let (least, most) = match inputs.strip_prefix('(') {
            Some(listed) => count_items(listed.strip_suffix(')').unwrap_or(listed)),
            None => count_items(&inputs.trim().replace(' ', ",")),
        };
        let most_outputs = count_items(outputs.trim_matches(['[', ']'])).1;
        Self { name, builtin, subject, inputs: least..=most, most_outputs }
    }
}

/// The fewest and the most values that a list such as `A, [1 2], ...` stands for.
fn count_items(list: &str) -> (usize, usize) {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    };
    let (mut count, mut is_open) = (0, false);
    for item in list.split(is_separator).map(str::trim).filter(|item| !item.is_empty()) {
        if item == "..." { is_open = true } else { count += 1 }
    }
    (count, if is_open { usize::MAX } else { count })
}

#[derive(Debug, Default)]
pub struct Library {
    entries: FxHashMap<&'static str, Entry>,
}

impl Library {
    /// From subjects, each with the built-ins of its files.
    pub fn new(subjects: &[(&'static str, &[&'static [Builtin]])]) -> Self {
        let mut entries = FxHashMap::<_, Entry>::with_capacity_and_hasher(2048, Default::default());
        for &(subject, files) in subjects {
            for builtin in files.iter().copied().flatten() {
                for form in builtin.forms {
                    let new = Entry::from_form(form, builtin, subject);
                    let Some(old) = entries.get_mut(new.name) else {
                        entries.insert(new.name, new);
                        continue;
                    };
                    debug_assert!(std::ptr::eq(old.builtin, builtin), "`{}` is declared twice", new.name);
                    old.inputs = *old.inputs.start().min(new.inputs.start())..=*old.inputs.end().max(new.inputs.end());
                    old.most_outputs = old.most_outputs.max(new.most_outputs);
                }
            }
        }
        Self { entries }
    }

    pub fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }

    /// In alphabetical order.
    pub fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.entries.values().collect();
        entries.sort_by_cached_key(|entry| (entry.name.to_lowercase(), entry.name));
        entries
    }
}
