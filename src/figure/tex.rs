//! The TeX that labels may hold: Greek letters, signs, sub- and superscripts, bold and italic.

use super::{Color, Label};

/// Text past this length is cut off, since no figure has room for it.
const MAX_CHARS: usize = 4000;

#[rustfmt::skip]
const SYMBOLS: &[(&str, char)] = &[
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ε'), ("varepsilon", 'ε'),
    ("zeta", 'ζ'), ("eta", 'η'), ("theta", 'θ'), ("vartheta", 'ϑ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'),
    ("mu", 'μ'), ("nu", 'ν'), ("xi", 'ξ'), ("pi", 'π'), ("varpi", 'ϖ'), ("rho", 'ρ'), ("sigma", 'σ'),
    ("varsigma", 'ς'), ("tau", 'τ'), ("upsilon", 'υ'), ("phi", 'φ'), ("varphi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'),
    ("omega", 'ω'), ("Gamma", 'Γ'), ("Delta", 'Δ'), ("Theta", 'Θ'), ("Lambda", 'Λ'), ("Xi", 'Ξ'), ("Pi", 'Π'),
    ("Sigma", 'Σ'), ("Upsilon", 'Υ'), ("Phi", 'Φ'), ("Psi", 'Ψ'), ("Omega", 'Ω'), ("leq", '≤'), ("le", '≤'),
    ("geq", '≥'), ("ge", '≥'), ("neq", '≠'), ("approx", '≈'), ("equiv", '≡'), ("cong", '≅'), ("sim", '~'),
    ("propto", '∝'), ("pm", '±'), ("times", '×'), ("div", '÷'), ("cdot", '·'), ("ast", '*'), ("bullet", '•'),
    ("circ", '°'), ("infty", '∞'), ("partial", '∂'), ("nabla", '∇'), ("int", '∫'), ("sum", '∑'), ("prod", '∏'),
    ("surd", '√'), ("sqrt", '√'), ("in", '∈'), ("ni", '∋'), ("cap", '∩'), ("cup", '∪'), ("subset", '⊂'),
    ("subseteq", '⊆'), ("supset", '⊃'), ("supseteq", '⊇'), ("forall", '∀'), ("exists", '∃'), ("neg", '¬'),
    ("wedge", '∧'), ("vee", '∨'), ("oplus", '⊕'), ("otimes", '⊗'), ("perp", '⊥'), ("angle", '∠'), ("prime", '′'),
    ("mid", '|'), ("ldots", '…'), ("dots", '…'), ("cdots", '…'), ("langle", '〈'), ("rangle", '〉'), ("ell", 'ℓ'),
    ("leftarrow", '←'), ("rightarrow", '→'), ("to", '→'), ("uparrow", '↑'), ("downarrow", '↓'),
    ("leftrightarrow", '↔'), ("Leftarrow", '⇐'), ("Rightarrow", '⇒'), ("Leftrightarrow", '⇔'), ("copyright", '©'),
];

/// Commands that change the style or have an argument. Like symbols, they may run into the next word: `\bfLoss`.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "bf", "it", "sl", "rm", "color", "fontsize", "fontname", "newline", "frac", "hat", "bar", "tilde", "mathbf",
    "textbf", "mathit", "textit", "mathrm", "textrm", "text", "left", "right", "quad", "sin", "cos", "tan", "tanh",
    "exp", "log", "ln", "min", "max",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// 1 for a superscript, -1 for a subscript.
    pub raise: i8,
    pub bold: bool,
    pub italic: bool,
    pub color: Option<Color>,
}

/// A stretch of text in one face.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub text: String,
    pub face: Face,
}

/// The lines of a label as runs, free of control characters. With `spell`, symbols are written as their names.
pub fn lines(label: &Label, spell: bool) -> Vec<Vec<Run>> {
    let text: String = label.text.chars().take(MAX_CHARS).collect();
    let face = Face { bold: label.bold == Some(true), italic: label.italic, ..Face::default() };
    let maths = text.matches('$').count() >= 2;
    let mut reader = Reader { rest: &text, lines: vec![Vec::new()], spell, maths };
    if label.literal {
        text.chars().for_each(|c| reader.push(c, face));
    } else {
        reader.read(face);
    }
    reader.lines
}

/// The lines of a label for a terminal, which has one size of letter.
pub fn plain(label: &Label, ascii: bool) -> Vec<String> {
    let flatten = |run: &Run| {
        let (sign, small) = match run.face.raise {
            0 => return run.text.clone(),
            1 => ('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻°"),
            _ => ('_', "₀₁₂₃₄₅₆₇₈₉₊₋"),
        };
        let shrink = |c: char| small.chars().nth("0123456789+-°".find(c)?).filter(|_| !ascii);
        run.text.chars().map(shrink).collect::<Option<String>>().unwrap_or_else(|| match run.text.chars().count() {
            1 => format!("{sign}{}", run.text),
            _ => format!("{sign}({})", run.text),
        })
    };
    lines(label, ascii).iter().map(|line| line.iter().map(flatten).collect()).collect()
}

struct Reader<'a> {
    rest: &'a str,
    lines: Vec<Vec<Run>>,
    spell: bool,
    /// Whether `$` delimits formulas, rather than being a dollar.
    maths: bool,
}

impl Reader<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn push(&mut self, c: char, face: Face) {
        let c = match c {
            '\n' => return self.lines.push(Vec::new()),
            '\t' => ' ',
            // These steer a terminal, reorder its text, or are forbidden in XML.
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => return,
            _ if c.is_control() => return,
            _ => c,
        };
        let Some(line) = self.lines.last_mut() else { return };
        match line.last_mut() {
            Some(run) if run.face == face => run.text.push(c),
            _ => line.push(Run { text: c.into(), face }),
        }
    }

    fn push_all(&mut self, text: &str, face: Face) {
        text.chars().for_each(|c| self.push(c, face));
    }

    fn read(&mut self, mut face: Face) {
        // For each open brace, the face to return to and the text that closes the group.
        let mut groups: Vec<(Face, &str)> = Vec::new();
        // The same for the next letter or group alone.
        let mut once: Option<(Face, &str)> = None;
        while let Some(c) = self.next() {
            let next = once.take();
            let (now, closer) = next.unwrap_or((face, ""));
            match c {
                '{' => groups.push((std::mem::replace(&mut face, now), closer)),
                '}' if !groups.is_empty() => {
                    let (outer, closer) = groups.pop().unwrap_or_default();
                    self.push_all(closer, face);
                    face = outer;
                    if closer == ")/" {
                        self.push('(', face);
                        once = Some((face, ")"));
                    }
                }
                '^' | '_' if !self.rest.is_empty() => {
                    once = Some((Face { raise: if c == '^' { 1 } else { -1 }, ..face }, ""));
                }
                '$' if self.maths => {}
                '\\' => once = self.command(&mut face, now),
                _ => {
                    self.push(c, now);
                    self.push_all(closer, now);
                }
            }
        }
    }

    /// Reads what follows a backslash; returns the face and closing text of its argument, if it takes one.
    fn command(&mut self, face: &mut Face, now: Face) -> Option<(Face, &'static str)> {
        let names = SYMBOLS.iter().map(|(name, _)| name).chain(COMMANDS);
        let Some(&name) = names.filter(|name| self.rest.starts_with(**name)).max_by_key(|name| name.len()) else {
            let escaped = self.rest.starts_with(['\\', '{', '}', '_', '^', '%', '$', '&', '#', ' ']);
            let c = if escaped { self.next()? } else { '\\' };
            self.push(c, now);
            return None;
        };
        self.rest = &self.rest[name.len()..];
        match name {
            "bf" => face.bold = true,
            "it" | "sl" => face.italic = true,
            "rm" => (face.bold, face.italic) = (false, false),
            "color" | "fontsize" | "fontname" => {
                let (argument, rest) = self.rest.split_once('}')?;
                self.rest = rest;
                if name == "color" {
                    face.color = Color::named(argument.trim_start_matches('{'));
                }
            }
            "newline" => self.push('\n', now),
            "quad" => self.push(' ', now),
            "frac" => {
                self.push('(', now);
                return Some((now, ")/"));
            }
            "hat" | "bar" | "tilde" if self.spell => return Some((now, "")),
            "hat" => return Some((now, "\u{302}")),
            "bar" => return Some((now, "\u{304}")),
            "tilde" => return Some((now, "\u{303}")),
            "mathbf" | "textbf" => return Some((Face { bold: true, ..now }, "")),
            "mathit" | "textit" => return Some((Face { italic: true, ..now }, "")),
            "mathrm" | "textrm" | "text" | "left" | "right" => {}
            _ => match SYMBOLS.iter().find(|symbol| symbol.0 == name) {
                Some(&(_, sign)) if !self.spell || sign.is_ascii() => self.push(sign, now),
                Some(&(_, sign)) => self.push_all(spelling(sign).unwrap_or(name), now),
                None => self.push_all(name, now),
            },
        }
        None
    }
}

fn spelling(sign: char) -> Option<&'static str> {
    Some(match sign {
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "~=",
        '±' => "+/-",
        '×' | '·' => "*",
        '←' => "<-",
        '→' => "->",
        '…' => "...",
        '°' => "o",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, ascii: bool) -> String {
        plain(&text.into(), ascii).join("|")
    }

    #[test]
    fn symbols_and_scripts() {
        assert_eq!(shown(r"\alpha_1 \leq x^{-2}", false), "α₁ ≤ x⁻²");
        assert_eq!(shown(r"\alpha_1 \leq x^{-2}", true), "alpha_1 <= x^(-2)");
        assert_eq!(shown(r"2\pit, \bfbold\newline$\frac{a}{b}$", false), "2πt, bold|(a)/(b)");
    }

    #[test]
    fn ordinary_text_survives() {
        assert_eq!(shown(r"train_loss in C:\work, 5$ \_ }", false), r"train_loss in C:\work, 5$ _ }");
    }

    #[test]
    fn control_characters_are_dropped() {
        assert_eq!(shown("a\u{1b}[1m\u{9b}\u{7}b", false), "a[1mb");
    }
}
