//! Works out a text table's delimiter and decimal mark.

use super::{Delimiter, Dialect, Notation, parse_number, records};
use crate::diag::Result;
use crate::error;

const SAMPLE_RECORDS: usize = 250;
const SAMPLE_BYTES: usize = 1 << 20;

/// The delimiter that gives the most even rows and the largest share of numbers. The first of equals wins.
pub(super) fn delimiter(text: &str, dialect: &Dialect) -> Delimiter {
    let body = dialect.body(text);
    let sample = &body[..body.floor_char_boundary(SAMPLE_BYTES)];
    let dialect = Dialect { skipped_lines: 0, ..dialect.clone() };
    let mut candidates = b"\t;,|".map(Delimiter::Byte).to_vec();
    candidates.extend([Delimiter::AnyOf(vec!["，".into(), ",".into()]), Delimiter::Blanks]);
    candidates.retain(|candidate| *candidate == Delimiter::Blanks || sample.contains(&candidate.text()));
    if dialect.notation.is_some_and(|notation| notation.decimal == ',') {
        candidates.retain(|candidate| *candidate != Delimiter::Byte(b','));
    }
    let scored = candidates.into_iter().map(|candidate| (score(sample, &dialect, &candidate), candidate));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map_or(Delimiter::Blanks, |(_, best)| best)
}

fn score(sample: &str, dialect: &Dialect, delimiter: &Delimiter) -> f64 {
    let (mut widths, mut numbers, mut filled) = (Vec::new(), 0.0, 0.0);
    // A fault such as an open quote only shortens the sample; reading reports it.
    let _ = records::each(sample, dialect, delimiter, |_, fields| {
        let before = filled;
        for field in fields.iter().filter(|field| !field.is_empty()) {
            filled += 1.0;
            if parse_number(field).is_some() {
                numbers += 1.0;
            } else if Notation::COMMA.parse(field).or(Notation::POINT.parse(field)).is_some() {
                numbers += 0.9;
            }
        }
        widths.extend(Some(fields.len()).filter(|_| filled > before));
        Ok(widths.len() < SAMPLE_RECORDS)
    });
    widths.sort_unstable();
    let Some(commonest) = widths.chunk_by(usize::eq).max_by_key(|run| run.len()) else { return 0.0 };
    let evenness = if commonest[0] > 1 { commonest.len() as f64 / widths.len() as f64 } else { 0.0 };
    // Words are spaced too, so blanks have to win by their numbers.
    2.0 * numbers / filled + evenness * if *delimiter == Delimiter::Blanks { 0.4 } else { 0.5 }
}

/// Whether commas inside numbers are decimal marks or group thousands. It refuses to guess.
pub(super) fn notation(text: &str, dialect: &Dialect, delimiter: &Delimiter) -> Result<Notation> {
    let splits_commas = matches!(delimiter, Delimiter::Byte(b',') | Delimiter::Loose) && !text.contains('"');
    if splits_commas || !text.contains(',') {
        return Ok(Notation::PLAIN);
    }
    // The first field that only one notation can read, and the first with a comma that both can.
    let (mut only_comma, mut only_point, mut either) = (None, None, None);
    let (mut has_groups, mut has_points) = (false, false);
    records::each(text, dialect, delimiter, |line, fields| {
        for field in fields {
            let (has_comma, has_point) = (field.contains(','), field.contains('.'));
            if !has_comma && !has_point {
                continue;
            }
            let witness = match (Notation::COMMA.parse(field), Notation::POINT.parse(field)) {
                (Some(_), None) => &mut only_comma,
                (None, Some(_)) => {
                    has_groups |= has_comma;
                    &mut only_point
                }
                (Some(_), Some(_)) if has_comma => &mut either,
                (Some(_), Some(_)) => {
                    has_points = true;
                    continue;
                }
                (None, None) => continue,
            };
            witness.get_or_insert_with(|| format!("`{field}` on line {line}"));
        }
        Ok(true)
    })?;
    let hint =
        "say which is meant: readmatrix(file, 'DecimalSeparator', ',') or readmatrix(file, 'ThousandsSeparator', ',')";
    match (only_comma, only_point, either) {
        (Some(comma), Some(point), _) => Err(error!("it mixes decimal commas ({comma}) with decimal points ({point})")
            .with_hint("use one of them throughout")),
        (Some(_), None, _) => Ok(Notation::COMMA),
        (None, _, None) if !has_groups => Ok(Notation::PLAIN),
        (None, None, Some(_)) if *delimiter == Delimiter::Byte(b';') && !has_points => Ok(Notation::COMMA),
        (None, None, Some(field)) => {
            Err(error!("the comma in {field} could be a decimal comma or a thousands separator").with_hint(hint))
        }
        (None, ..) => Ok(Notation::POINT),
    }
}
