//! Regular expressions.

use super::edit::spliced;
use super::split::pieces;
use super::{Holder, map_texts, units};
use crate::diag::{Error, Result};
use crate::display::unescape;
use crate::interp::Call;
use crate::value::{Array, Struct, Text, Value};
use crate::{bail, builtins, error};
use fancy_regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// What `regexp` returns, in its default order.
const OUTPUTS: [&str; 7] = ["start", "end", "tokenExtents", "match", "tokens", "names", "split"];
const SWITCHES: [&str; 15] = [
    "all",
    "once",
    "matchcase",
    "ignorecase",
    "noemptymatch",
    "emptymatch",
    "dotall",
    "dotexceptnewline",
    "stringanchors",
    "lineanchors",
    "literalspacing",
    "freespacing",
    "forceCellOutput",
    "warnings",
    "nowarnings",
];

builtins! {
    /// Finds a regular expression in text; `regexpi` ignores letter case.
    ///
    /// Name the outputs you want: 'start', 'end', 'tokenExtents', 'match', 'tokens', 'names' or 'split'.
    /// Options: 'once', 'ignorecase', 'emptymatch', 'lineanchors', 'dotexceptnewline', 'freespacing'.
    ///
    /// >> disp(regexp('epoch 12', '\d+', 'match', 'once'))
    /// 12
    "[out, ...] = regexp(text, pattern, ...)" | "[out, ...] = regexpi(text, pattern, ...)" => regexp;

    /// Replaces what a regular expression matches. `$1` is the first token and `$<name>` a named one.
    ///
    /// >> disp(regexprep('w_in', '(\w+)_(\w+)', '$2_$1'))
    /// in_w
    "text = regexprep(text, pattern, new, ...)" => regexprep;

    /// A regular expression that matches a text literally ('escape'), or as a file pattern ('wildcard').
    ///
    /// >> disp(regexptranslate('wildcard', '*.m'))
    /// .*\.m
    "pattern = regexptranslate(how, text)" => |call| {
        let is_wildcard = call.choice(0, &["escape", "wildcard"])? == "wildcard";
        call.args.remove(0);
        map_texts(call, |text| Ok(text.chars().map(|c| match c {
            '*' if is_wildcard => ".*".into(),
            '?' if is_wildcard => ".".into(),
            _ if "\\^$.|?*+()[]{}-".contains(c) => format!("\\{c}"),
            _ => c.to_string(),
        }).collect::<String>()))
    };
}

/// Compiled patterns, since a loop uses the same few again and again.
#[derive(Default)]
struct Cache(FxHashMap<String, Rc<Pattern>>);

struct Pattern {
    regex: Regex,
    /// The groups that are tokens. MATLAB does not count one inside another.
    tokens: Vec<usize>,
}

/// The start and end in bytes of the whole match, then of each group.
type Groups = Vec<Option<(usize, usize)>>;

fn failed(cause: fancy_regex::Error) -> Error {
    error!("invalid or too costly regular expression: {cause}")
}

/// MATLAB's pattern in the engine's syntax, and its outermost groups.
fn translated(pattern: &str) -> (String, Vec<usize>) {
    let (mut out, mut tokens, mut open, mut count) = (String::new(), Vec::new(), Vec::new(), 0);
    let mut class_start = None;
    let mut rest = pattern.chars();
    while let Some(c) = rest.next() {
        match (c, class_start) {
            ('\\', _) => match rest.next() {
                Some(edge @ ('<' | '>')) if class_start.is_none() => {
                    out += if edge == '<' { r"\b(?=\w)" } else { r"\b(?<=\w)" }
                }
                Some('b') => out += r"\x08",
                Some(known) if "aftnrvdDsSwWxk123456789".contains(known) => out.extend([c, known]),
                Some(literal) if literal.is_alphanumeric() => out.push(literal),
                literal => out += &format!("\\x{{{:x}}}", literal.unwrap_or(c) as u32),
            },
            ('[', None) => {
                out.push(c);
                class_start = Some(out.len() + usize::from(rest.as_str().starts_with('^')));
            }
            (']', Some(start)) if out.len() > start => {
                out.push(c);
                class_start = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', c]),
            ('(', None) => {
                let after = rest.as_str();
                let captures = !after.starts_with('?')
                    || after.strip_prefix("?<").is_some_and(|name| !name.starts_with(['=', '!']));
                count += usize::from(captures);
                tokens.extend(Some(count).filter(|_| captures && !open.contains(&true)));
                open.push(captures);
                out.push(c);
            }
            _ => {
                open.truncate(open.len().saturating_sub(usize::from(c == ')' && class_start.is_none())));
                out.push(c);
            }
        }
    }
    (out, tokens)
}

fn compiled(call: &mut Call, pattern: &str, words: &[&str]) -> Result<Rc<Pattern>> {
    let has = |word| words.contains(&word);
    let ignores_case = has("ignorecase") || (call.name == "regexpi" && !has("matchcase"));
    let flags = [
        (ignores_case, "(?i)"),
        (!has("dotexceptnewline"), "(?s)"),
        (has("lineanchors"), "(?m)"),
        (has("freespacing"), "(?x)"),
    ];
    let key: String = flags.iter().filter(|(on, _)| *on).map(|(_, flag)| *flag).chain([pattern]).collect();
    let cache = &mut call.interp.state::<Cache>().0;
    if let Some(known) = cache.get(&key) {
        return Ok(known.clone());
    }
    if cache.len() >= 256 {
        cache.clear();
    }
    let (source, tokens) = translated(&key);
    let pattern = Rc::new(Pattern { regex: RegexBuilder::new(&source).build().map_err(failed)?, tokens });
    cache.insert(key, pattern.clone());
    Ok(pattern)
}

impl Pattern {
    fn matches(&self, text: &str, words: &[&str]) -> Result<Vec<Groups>> {
        let mut all = Vec::new();
        for captures in self.regex.captures_iter(text) {
            let groups: Groups =
                captures.map_err(failed)?.iter().map(|group| group.map(|g| (g.start(), g.end()))).collect();
            if words.contains(&"emptymatch") || groups[0].is_some_and(|(start, end)| end > start) {
                all.push(groups);
                if words.contains(&"once") {
                    break;
                }
            }
        }
        Ok(all)
    }

    /// The whole match stands in where the pattern has no tokens.
    fn tokens_of(&self, groups: &Groups) -> Vec<(usize, usize)> {
        let whole = whole(groups);
        match self.tokens.as_slice() {
            [] => vec![whole],
            tokens => {
                tokens.iter().map(|&group| groups.get(group).copied().flatten().unwrap_or((whole.1, whole.1))).collect()
            }
        }
    }
}

fn whole(groups: &Groups) -> (usize, usize) {
    groups[0].unwrap_or_default()
}

/// The start and end in bytes of each match.
pub(super) fn stretches(call: &mut Call, text: &str, pattern: &str) -> Result<Vec<(usize, usize)>> {
    Ok(compiled(call, pattern, &[])?.matches(text, &[])?.iter().map(whole).collect())
}

fn regexp(call: &mut Call) -> Result<Value> {
    let choices = [&OUTPUTS[..], &SWITCHES].concat();
    let words = (2..call.len()).map(|index| call.choice(index, &choices)).collect::<Result<Vec<_>>>()?;
    let mut wanted: Vec<&str> = words.iter().copied().filter(|word| OUTPUTS.contains(word)).collect();
    wanted.extend(OUTPUTS.iter().filter(|output| !words.contains(output)));
    wanted.truncate(call.outputs.max(1));
    let (texts, patterns) = (call.texts(0)?, call.texts(1)?);
    let shape = if texts.len() == 1 { patterns.shape() } else { texts.shape() };
    if patterns.len() != 1 && patterns.len() != shape.count() {
        bail!("`{}` needs one pattern, or one for each text", call.name);
    }
    let holder = Holder::of(call.arg(0)?);
    let mut results = vec![Vec::new(); wanted.len()];
    for at in 0..shape.count() {
        let (text, pattern) = (&*texts[at % texts.len()], compiled(call, &patterns[at % patterns.len()], &words)?);
        let found = Found {
            matches: pattern.matches(text, &words)?,
            pattern: &pattern,
            text,
            holder,
            once: words.contains(&"once"),
        };
        for (result, output) in results.iter_mut().zip(&wanted) {
            result.push(found.output(output)?);
        }
    }
    let is_list =
        call.args[..2].iter().any(|value| matches!(value, Value::Cell(_))) || words.contains(&"forceCellOutput");
    let gathered = results.into_iter().zip(wanted).map(|(mut values, output)| {
        match Value::from(Array::new(shape.clone(), values.clone())) {
            _ if !is_list && values.len() == 1 => values.swap_remove(0),
            list if holder == Holder::String && output == "match" && words.contains(&"once") => {
                list.texts().map_or(list, Value::from)
            }
            list => list,
        }
    });
    Ok(Value::list(gathered.collect()))
}

/// The matches in one text.
struct Found<'a> {
    matches: Vec<Groups>,
    pattern: &'a Pattern,
    text: &'a str,
    holder: Holder,
    once: bool,
}

impl Found<'_> {
    fn one(&self, (start, end): (usize, usize)) -> Value {
        if self.holder == Holder::String { Holder::String } else { Holder::Char }.hold_one(&self.text[start..end])
    }

    fn several<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Result<Value> {
        let texts: Vec<Text> = texts.map(Text::from).collect();
        self.holder.max(Holder::Cell).hold(if texts.is_empty() { Array::empty() } else { Array::row(texts) })
    }

    /// A cell with a value for each match, or with 'once' the first value alone.
    fn each(&self, none: Value, value: impl FnMut(&Groups) -> Result<Value>) -> Result<Value> {
        let mut values = self.matches.iter().map(value).collect::<Result<Vec<_>>>()?;
        Ok(match values.len() {
            0 if self.once => none,
            0 => Array::<Value>::empty().into(),
            _ if self.once => values.swap_remove(0),
            _ => Array::row(values).into(),
        })
    }

    fn output(&self, name: &str) -> Result<Value> {
        let text = self.text;
        // Offsets mostly rise, so each is counted from the one before.
        let (mut byte, mut unit) = (0, 0);
        let mut position = |offset: usize| {
            unit = if offset >= byte { unit + units(&text[byte..offset]) } else { unit - units(&text[offset..byte]) };
            byte = offset;
            unit as f64
        };
        let wholes = || self.matches.iter().map(whole);
        match name {
            "start" | "end" if self.matches.is_empty() => Ok(Value::empty()),
            "start" => Ok(Value::row(wholes().map(|(start, _)| position(start) + 1.0).collect())),
            "end" => Ok(Value::row(wholes().map(|(_, end)| position(end)).collect())),
            "tokenExtents" => self.each(Value::empty(), |groups| {
                let tokens = self.pattern.tokens_of(groups);
                let extent =
                    |row: usize, col| if col == 0 { position(tokens[row].0) + 1.0 } else { position(tokens[row].1) };
                Array::from_fn(tokens.len(), 2, extent).map(Value::from)
            }),
            "match" if self.once => Ok(self.one(wholes().next().unwrap_or_default())),
            "match" => self.several(wholes().map(|(start, end)| &text[start..end])),
            "tokens" => self.each(self.several([].into_iter())?, |groups| {
                self.several(self.pattern.tokens_of(groups).into_iter().map(|(start, end)| &text[start..end]))
            }),
            "names" => {
                let count = self.matches.len();
                let mut record = Struct::of_shape(crate::value::Shape::matrix(count.min(1), count));
                for (group, name) in
                    self.pattern.regex.capture_names().enumerate().filter_map(|(group, name)| Some((group, name?)))
                {
                    record.set_field(
                        name,
                        self.matches.iter().map(|groups| self.one(groups[group].unwrap_or_default())).collect(),
                    );
                }
                Ok(record.into())
            }
            _ => self.several(pieces(text, &wholes().collect::<Vec<_>>()).into_iter()),
        }
    }
}

fn regexprep(call: &mut Call) -> Result<Value> {
    let nth =
        call.rest(3).iter().position(Value::is_numeric).map(|at| call.args.remove(3 + at).scalar()).transpose()?;
    let words = (3..call.len()).map(|index| call.choice(index, &SWITCHES)).collect::<Result<Vec<_>>>()?;
    let (sources, replacements) = (call.texts(1)?, call.texts(2)?);
    if replacements.len() != 1 && replacements.len() != sources.len() {
        bail!("`regexprep` needs one replacement, or one for each pattern");
    }
    let patterns = sources.iter().map(|source| compiled(call, source, &words)).collect::<Result<Vec<_>>>()?;
    let mut texts = call.texts(0)?;
    for (pattern, replacement) in patterns.iter().zip(replacements.iter().cycle()) {
        for text in texts.iter_mut() {
            let mut changes = Vec::new();
            for (groups, count) in pattern.matches(text, &words)?.iter().zip(1..) {
                if nth.is_none_or(|nth| nth == f64::from(count)) {
                    changes.push((
                        whole(groups).0,
                        whole(groups).1,
                        expanded(call, replacement, pattern, groups, text, false)?,
                    ));
                }
            }
            *text = spliced(text, changes.into_iter())?;
        }
    }
    Holder::of(call.arg(0)?).hold(texts)
}

/// A replacement with its tokens filled in. Inside `${...}`, which is code, they are quoted.
fn expanded(
    call: &mut Call,
    template: &str,
    pattern: &Pattern,
    groups: &Groups,
    text: &str,
    is_code: bool,
) -> Result<String> {
    let (mut out, mut rest) = (String::new(), template);
    while let Some(mark) = rest.find(['$', '\\']) {
        out.push_str(&rest[..mark]);
        let is_escape = rest[mark..].starts_with('\\');
        let mut after = rest[mark + 1..].chars();
        let next = after.next();
        let (tail, mut token) = (after.as_str(), None);
        rest = tail;
        match next {
            Some(c) if is_escape => out.extend(unescape(&format!("\\{c}")).chars().next_back()),
            Some('0') => token = Some(whole(groups)),
            Some(digit @ '1'..='9') => {
                token = Some(pattern.tokens_of(groups).get(digit as usize - '1' as usize).copied().unwrap_or_default());
            }
            Some('<') if let Some((name, tail)) = tail.split_once('>') => {
                let group = pattern.regex.capture_names().position(|known| known == Some(name));
                (token, rest) = (Some(group.and_then(|group| groups[group]).unwrap_or_default()), tail);
            }
            Some('{') if let Some((code, tail)) = tail.split_once('}') => {
                let code = expanded(call, code, pattern, groups, text, true)?;
                out += &call.interp.eval(&code, crate::interp::Scope::Current, 1)?.strings()?.concat();
                rest = tail;
            }
            _ => out.extend([if is_escape { '\\' } else { '$' }].into_iter().chain(next)),
        }
        match token.map(|(start, end)| &text[start..end]) {
            Some(token) if is_code => out += &format!("'{}'", token.replace('\'', "''")),
            token => out += token.unwrap_or_default(),
        }
    }
    Ok(out + rest)
}
