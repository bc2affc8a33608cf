//! Cutting text into pieces.

use super::{Holder, is_space, map_texts, regex};
use crate::diag::Result;
use crate::display::unescape;
use crate::interp::Call;
use crate::value::{Array, Shape, Text, Value};
use crate::{bail, builtins};

const WHITE_SPACE: [&str; 6] = [" ", "\t", "\n", "\r", "\x0b", "\x0c"];

builtins! {
    /// Splits a text at white space or at delimiters, into a row. A run of delimiters counts as one.
    ///
    /// Options: 'CollapseDelimiters', and 'DelimiterType' as 'RegularExpression'.
    ///
    /// >> parts = strsplit('a,b,c', ','); disp(parts{2})
    /// b
    "[parts, delimiters] = strsplit(text, ...)" => strsplit;

    /// Splits each text at white space or at delimiters. The pieces of one text form a column.
    ///
    /// >> disp(mat2str(size(split(["a:1"; "b:2"; "c:3"], ":"))))
    /// [3 2]
    "parts = split(text)" | "parts = split(text, delimiter, dim)" | "lines = splitlines(text)" => split;

    /// The first word of a text, up to white space or any of some characters, and the rest.
    ///
    /// >> [word, rest] = strtok('newff P'); fprintf('[%s][%s]\n', word, rest)
    /// [newff][ P]
    "[token, rest] = strtok(text)" | "[token, rest] = strtok(text, delimiters)" => |call| {
        let marks = call.optional(1, Call::texts)?.map(|marks| marks.concat());
        let is_mark = |c| marks.as_ref().map_or(is_space(c) || c == '\0', |marks| marks.contains(c));
        let side = |which: usize| map_texts(call, |text| {
            let text = text.trim_start_matches(is_mark);
            Ok(Text::from(<[&str; 2]>::from(text.split_at(text.find(is_mark).unwrap_or(text.len())))[which]))
        });
        Ok(Value::list(vec![side(0)?, side(1)?]))
    };
}

/// The start and end of each occurrence of any of some patterns, and which it is. The longest one wins.
pub(super) fn occurrences(text: &str, patterns: &[Text]) -> impl Iterator<Item = (usize, usize, usize)> {
    let mut reached = 0;
    text.char_indices().filter_map(move |(start, _)| {
        let fits = |pattern: &Text| start >= reached && !pattern.is_empty() && text[start..].starts_with(&**pattern);
        let fitting = patterns.iter().enumerate().filter(|(_, pattern)| fits(pattern));
        let (which, pattern) = fitting.rev().max_by_key(|(_, pattern)| pattern.len())?;
        reached = start + pattern.len();
        Some((start, reached, which))
    })
}

/// What lies around some stretches of a text.
pub(super) fn pieces<'a>(text: &'a str, gaps: &[(usize, usize)]) -> Vec<&'a str> {
    let starts = [0].into_iter().chain(gaps.iter().map(|gap| gap.1));
    starts.zip(gaps.iter().map(|gap| gap.0).chain([text.len()])).map(|(start, end)| &text[start..end]).collect()
}

fn gaps(text: &str, delimiters: &[Text]) -> Vec<(usize, usize)> {
    occurrences(text, delimiters).map(|(start, end, _)| (start, end)).collect()
}

fn collapse(gaps: &mut Vec<(usize, usize)>) {
    gaps.dedup_by(|next, run| {
        let touches = run.1 == next.0;
        run.1 = if touches { next.1 } else { run.1 };
        touches
    });
}

fn strsplit(call: &mut Call) -> Result<Value> {
    let text = call.text(0)?;
    let has_delimiter = call.len().is_multiple_of(2);
    let options = call.options(1 + usize::from(has_delimiter), &["CollapseDelimiters", "DelimiterType"])?;
    let is_pattern = options.text("DelimiterType")?.is_some_and(|kind| kind.to_lowercase().starts_with('r'));
    let mut gaps = match has_delimiter.then(|| call.texts(1)).transpose()? {
        Some(patterns) if is_pattern => regex::stretches(call, &text, &patterns.join("|"))?,
        Some(delimiters) => gaps(&text, &delimiters.map(|delimiter| Text::from(unescape(delimiter)))),
        None => gaps(&text, &WHITE_SPACE.map(Text::from)),
    };
    if options.flag("CollapseDelimiters", true)? {
        collapse(&mut gaps);
    }
    let holder = Holder::of_pieces(call.arg(0)?);
    let mut results = vec![holder.hold(Array::row(pieces(&text, &gaps).into_iter().map(Text::from).collect()))?];
    if call.outputs > 1 {
        results.push(holder.hold(Array::row(gaps.iter().map(|&(start, end)| text[start..end].into()).collect()))?);
    }
    Ok(Value::list(results))
}

fn split(call: &mut Call) -> Result<Value> {
    let texts = call.texts(0)?;
    let delimiters = match (call.name, call.len()) {
        ("splitlines", _) => ["\r\n", "\n", "\r"].map(Text::from).to_vec(),
        (_, 1) => WHITE_SPACE.map(Text::from).to_vec(),
        _ => call.texts(1)?.into_data(),
    };
    let cut = |text| {
        let mut gaps = gaps(text, &delimiters);
        if call.name == "split" && call.len() == 1 {
            collapse(&mut gaps);
        }
        pieces(text, &gaps)
    };
    let lists: Vec<Vec<&str>> = texts.iter().map(|text| cut(text)).collect();
    let count = lists.first().map_or(0, Vec::len);
    if let Some(other) = lists.iter().find(|list| list.len() != count) {
        bail!("`{}` needs as many pieces in every text, but one has {count} and another {}", call.name, other.len());
    }
    let after_last_long = texts.shape().iter().rposition(|&extent| extent != 1).map_or(0, |last| last + 1);
    let axis = call.axis(2)?.unwrap_or(after_last_long);
    let mut dims = texts.shape().to_vec();
    dims.resize(dims.len().max(axis + 1), 1);
    if dims[axis] == 1 {
        dims[axis] = count
    } else {
        dims.insert(axis, count)
    }
    let before = texts.shape().split_at_axis(axis).0;
    let piece = |at: usize| Text::from(lists[at % before + at / (before * count) * before][at / before % count]);
    Holder::of_pieces(call.arg(0)?).hold(Array::collect(Shape::new(&dims), (0..texts.len() * count).map(piece))?)
}
