//! Mends what web pages, slides and PDFs do to a script. Every line keeps its place, so errors point into the file.

use super::scan::{Class, Scanner};

/// The new text, and what was changed in words for the user.
type Mended = (String, Vec<String>);

/// The character that a pasted one stands for, or `None` for one that is invisible.
pub(super) fn meant(c: char) -> Option<char> {
    Some(match c {
        '\r' | '\x1a' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => return None,
        '\u{2060}'..='\u{2064}' | '\u{feff}' => return None,
        '\u{2028}' | '\u{2029}' | '\n' => '\n',
        '\t' => c,
        '‘' | '’' | '′' | '´' => '\'',
        '“' | '”' | '„' | '″' => '"',
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '×' | '∗' => '*',
        '∼' | '˜' => '~',
        'ˆ' => '^',
        '【' => '[',
        '】' => ']',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ if c.is_whitespace() => ' ',
        _ => c,
    })
}

/// Replaces look-alike characters everywhere but inside text and comments, and drops prompts.
pub(super) fn characters(text: &str) -> Option<Mended> {
    let mut repairs = Vec::new();
    let text = without_prompts(text, &mut repairs);
    let mut mended = String::with_capacity(text.len());
    for token in Scanner::new(&text, 0) {
        let piece = &text[token.span.range()];
        for (at, c) in piece.char_indices() {
            let is_code = match token.class {
                Class::Text { closed } => at == 0 || (closed && at + c.len_utf8() == piece.len()),
                Class::Comment | Class::OpenComment | Class::Continuation => at == 0,
                _ => true,
            };
            match meant(c) {
                _ if !is_code => mended.push(c),
                Some(same) if same == c => mended.push(c),
                None if c == '\r' && !text[token.span.end as usize..].starts_with('\n') => {
                    note(&mut repairs, describe(c));
                    mended.push('\n');
                }
                other => {
                    note(&mut repairs, describe(c));
                    mended.extend(other);
                }
            }
        }
        if token.class == Class::Symbol('…') {
            mended.pop();
            mended.push_str("...");
            note(&mut repairs, "replaced an ellipsis with three dots");
        }
    }
    (!repairs.is_empty()).then_some((mended, repairs))
}

fn describe(c: char) -> &'static str {
    match (c, meant(c)) {
        ('\r', _) | (_, Some('\n')) => "replaced unusual line ends",
        (_, None) => "removed invisible characters",
        (_, Some(' ')) => "replaced unusual spaces",
        ('\u{ff01}'..='\u{ff5e}' | '【' | '】', _) => "replaced full-width punctuation",
        (_, Some('\'' | '"')) => "straightened curly quotes",
        (_, Some('-')) => "replaced dashes with minus signs",
        _ => "replaced typeset operators",
    }
}

fn note(repairs: &mut Vec<String>, repair: &str) {
    if !repairs.iter().any(|known| known == repair) {
        repairs.push(repair.into());
    }
}

fn is_padding(c: char) -> bool {
    matches!(meant(c), None | Some(' ' | '\t'))
}

fn without_prompts(text: &str, repairs: &mut Vec<String>) -> String {
    let strip = |line| {
        let mut line: &str = line;
        let prompts = [">>", "K>>", "EDU>>", "＞＞", "»"];
        while let Some(rest) = prompts.iter().find_map(|p| line.trim_start_matches(is_padding).strip_prefix(p)) {
            note(repairs, "removed >> prompts");
            line = rest;
        }
        line
    };
    text.split_inclusive('\n').map(strip).collect()
}

/// Drops the numbers of a numbered listing, then mends its characters.
pub(super) fn listing(text: &str) -> Option<Mended> {
    let is_blank = |line: &str| line.chars().all(is_padding);
    let (mut expected, mark, _) = line_number(text.lines().find(|line| !is_blank(line))?)?;
    let (mut numbered, mut unnumbered) = (0, 0);
    let mut lines: Vec<&str> = Vec::new();
    let mut continued = false;
    for line in text.split('\n') {
        let code = match line_number(line) {
            Some((number, same, code)) if same == mark && (number == expected || mark.is_some()) => {
                expected = number + 1;
                numbered += 1;
                code
            }
            // The blank line that a page puts between lines must not end a continued statement.
            _ if is_blank(line) && continued => "...",
            _ if is_blank(line) => "",
            _ => {
                unnumbered += 1;
                line
            }
        };
        continued = Scanner::new(code, 0).any(|token| token.class == Class::Continuation);
        lines.push(code);
    }
    // A bare number may be data, so it counts only when every line has one.
    let is_listing = match mark {
        Some(_) => numbered > 2 * unnumbered && (numbered > 1 || lines.iter().any(|code| code.starts_with(is_padding))),
        None => numbered > 1 && unnumbered == 0,
    };
    let text = is_listing.then(|| lines.join("\n"))?;
    let (text, mut repairs) = characters(&text).unwrap_or((text, Vec::new()));
    repairs.insert(0, "removed line numbers".into());
    Some((text, repairs))
}

/// The number that starts a line, the mark after it, and the rest.
fn line_number(line: &str) -> Option<(u64, Option<char>, &str)> {
    let line = line.trim_start_matches(is_padding);
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit()).unwrap_or(line.len()));
    let number = digits.parse::<u32>().ok()?.into();
    match rest.strip_prefix([':', '.', ')', '|', '：', '、']) {
        Some(code) if code.starts_with(|c: char| c.is_ascii_digit()) => None,
        Some(code) => Some((number, rest.chars().next(), code)),
        None => rest.chars().next().is_none_or(is_padding).then_some((number, None, rest)),
    }
}
