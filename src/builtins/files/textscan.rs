//! Reading columns by a format: `textscan`, `textread` and `strread`.

use super::streams::opened;
use super::{find, legacy::shortened, within};
use crate::builtins::text::scan::{Field, Piece, leading_number, parse_format};
use crate::diag::Result;
use crate::display::unescape;
use crate::interp::{Call, Options};
use crate::io;
use crate::io::table::{Delimiter, Dialect, Notation, lines};
use crate::value::{Array, Text, Value, concat};
use crate::{builtins, error};

const OPTIONS: [&str; 12] = [
    "Delimiter",
    "HeaderLines",
    "CollectOutput",
    "EmptyValue",
    "CommentStyle",
    "MultipleDelimsAsOne",
    "TreatAsEmpty",
    "Whitespace",
    "EndOfLine",
    "ReturnOnError",
    "TextType",
    "BufSize",
];

builtins! {
    /// Reads an open file or a text by a format, into a cell with one column for each conversion.
    ///
    /// `%f` is a number, `%d` an int32, `%s` a word, `%q` quoted text and `%[^,]` a run of characters; `%*f` skips.
    /// Options: 'Delimiter', 'HeaderLines', 'CollectOutput', 'EmptyValue', 'CommentStyle', 'MultipleDelimsAsOne',
    /// 'TreatAsEmpty', 'Whitespace', 'ReturnOnError' and 'TextType'.
    ///
    /// >> c = textscan('a,1,b,2', '%s %f', 'Delimiter', ','); disp(mat2str(c{2}))
    /// [1;2]
    "[C, position] = textscan(source, format, ...)" => |call| {
        let scanner = Scanner::of(call)?;
        let mut stopped = None;
        let mut read = |text: &str| scanner.read(text).map(|(columns, used, fault)| {
            stopped = fault;
            ((columns, used), used)
        });
        let (columns, used) = match call.text_at(0) {
            Some(text) => read(&text)?.0,
            None => opened(call)?.take_text(read)?,
        };
        if let Some(fault) = stopped {
            if !scanner.options.flag("ReturnOnError", true)? {
                return Err(error!("{fault}"));
            }
            call.interp.advise("textscan stopped", &format!("`textscan` stopped early: {fault}."));
        }
        let mut gathered: Vec<Value> = Vec::new();
        let collects = scanner.options.flag("CollectOutput", false)?;
        for run in columns.chunk_by(|a, b| collects && a.class_name() == b.class_name()) {
            gathered.push(if run.len() == 1 { run[0].clone() } else { concat(1, run)? });
        }
        Ok(Value::list(vec![Array::row(gathered).into(), used.into()]))
    };

    /// Reads a file, or with `strread` a text, by a format, into one output for each conversion.
    ///
    /// With no format it gives the matrix of a file of numbers. The format and the options are those of `textscan`.
    ///
    /// >> writelines({'a 1', 'b 2'}, 'd.txt'); [name, x] = textread('d.txt', '%s %f'); disp(mat2str(x))
    /// [1;2]
    "[A, ...] = textread(file, ...)" | "[A, ...] = strread(text, ...)" => |call| {
        let scanner = Scanner::of(call)?;
        let path = (call.name == "textread").then(|| find(call.interp, &call.text(0)?, &[""])).transpose()?;
        let text = path.as_deref().map_or_else(|| call.text(0), io::read_text)?;
        let columns = match scanner.pieces.is_empty() && call.outputs <= 1 {
            true => scanner.matrix(&text).map(|matrix| vec![matrix]),
            false => scanner.read(&text).and_then(|(columns, _, fault)| fault.map_or(Ok(columns), |fault| Err(error!("{fault}")))),
        };
        let columns = match path {
            Some(path) => within(&path, columns)?,
            None => columns?,
        };
        if columns.len() != call.outputs.max(1) {
            return Err(error!("the format reads {} columns, so `{}` needs as many outputs", columns.len(), call.name));
        }
        Ok(Value::list(columns))
    };
}

struct Scanner {
    pieces: Vec<Piece>,
    most_rows: usize,
    delimiters: Vec<String>,
    white_space: String,
    comment: Option<(String, String)>,
    empty_marks: Vec<String>,
    empty: f64,
    skipped_lines: usize,
    joins_delimiters: bool,
    is_textscan: bool,
    options: Options,
}

enum Cell<'a> {
    Number(f64),
    Text(std::borrow::Cow<'a, str>),
}

#[derive(Default)]
struct Column {
    numbers: Vec<f64>,
    texts: Vec<Text>,
}

impl Scanner {
    fn of(call: &Call) -> Result<Self> {
        let is_textscan = call.name == "textscan";
        let has_count = call.args.get(2).is_some_and(Value::is_numeric);
        let options = call.options(2 + usize::from(has_count), &OPTIONS)?;
        let texts = |name| -> Result<Vec<String>> {
            let texts = options.get(name).map(Value::strings).transpose()?;
            Ok(texts
                .iter()
                .flat_map(|texts| texts.iter())
                .map(|text| unescape(text))
                .filter(|text| !text.is_empty())
                .collect())
        };
        let mut delimiters = match options.get("Delimiter") {
            Some(Value::Char(_)) => texts("Delimiter")?.concat().chars().map(String::from).collect(),
            _ => texts("Delimiter")?,
        };
        delimiters.extend(texts("EndOfLine")?.into_iter().filter(|end| !end.contains(['\r', '\n'])));
        let white_space = options.text("Whitespace")?.map_or(" \t\x08".into(), |text| unescape(&text));
        let comment = match &texts("CommentStyle")?[..] {
            [] => None,
            [style] if !is_textscan && style == "c" => Some(("/*".into(), "*/".into())),
            [style] => {
                let marks = [("matlab", "%"), ("shell", "#"), ("c++", "//")];
                Some((
                    marks.iter().find(|(name, _)| name == style).map_or(style.as_str(), |(_, mark)| mark).into(),
                    "\n".into(),
                ))
            }
            [opening, closing, ..] => Some((opening.clone(), closing.clone())),
        };
        let format = call.given(1).map_or(Ok(String::new()), |_| call.text(1))?;
        let mut pieces = parse_format(&format, is_textscan)?;
        pieces.retain(|piece| !matches!(piece, Piece::Blank));
        Ok(Self {
            pieces,
            most_rows: has_count
                .then(|| call.scalar(2))
                .transpose()?
                .filter(|&count| count >= 0.0)
                .map_or(usize::MAX, |count| count as usize),
            white_space: white_space.replace(|c| delimiters.contains(&String::from(c)), ""),
            delimiters,
            comment,
            empty_marks: texts("TreatAsEmpty")?,
            empty: options.scalar("EmptyValue", if is_textscan { f64::NAN } else { 0.0 })?,
            skipped_lines: options.scalar("HeaderLines", 0.0)? as u32 as usize,
            joins_delimiters: options.flag("MultipleDelimsAsOne", false)?,
            is_textscan,
            options,
        })
    }

    fn dialect(&self) -> Dialect {
        Dialect {
            delimiter: Some(if self.delimiters.is_empty() {
                Delimiter::Loose
            } else {
                Delimiter::named(&self.delimiters)
            }),
            notation: Some(Notation::PLAIN),
            skipped_lines: self.skipped_lines,
            comment_marks: self.comment.iter().map(|(opening, _)| opening.clone()).collect(),
            joins_delimiters: self.joins_delimiters,
            ..Dialect::default()
        }
    }

    fn matrix(&self, text: &str) -> Result<Value> {
        let grid = self.dialect().read(text)?;
        let hint = "skip headings with 'headerlines', or give a format such as '%s %f'";
        super::legacy::refuse_text(&grid, 0..grid.rows(), 0..grid.cols(), hint)?;
        grid.numbers(0..grid.rows(), 0..grid.cols(), self.empty).map(Value::from)
    }

    /// Steps over white space and comments, and over line ends if they are no delimiters here.
    fn skip<'a>(&self, mut text: &'a str, crosses_lines: bool) -> &'a str {
        loop {
            text = text.trim_start_matches(|c| {
                self.white_space.contains(c) || (crosses_lines && matches!(c, '\n' | '\r' | '\x1a'))
            });
            match &self.comment {
                Some((opening, closing)) if let Some(comment) = text.strip_prefix(opening) => {
                    let kept = usize::from(closing == "\n");
                    text = comment.find(closing).map_or("", |end| &comment[end + closing.len() - kept..]);
                }
                _ => return text,
            }
        }
    }

    fn after_delimiter<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.delimiters.iter().find_map(|delimiter| text.strip_prefix(delimiter))
    }

    fn ends_field(&self, text: &str) -> bool {
        text.is_empty() || text.starts_with(['\n', '\r']) || self.after_delimiter(text).is_some()
    }

    /// A field's value and its length, unless the text does not fit it.
    fn field<'a>(&self, field: &Field, text: &'a str, literal: Option<&str>) -> Option<(Cell<'a>, usize)> {
        let window = field.window(text);
        let up_to = |end: usize| Some((Cell::Text(window[..end].into()), end));
        match field.letter {
            'c' => up_to(window.len()),
            '[' => up_to(window.find(|c| !field.in_set(c)).unwrap_or(window.len())),
            'q' if let Some(inner) = text.strip_prefix('"') => {
                let mut end = inner.find('"')?;
                while inner[end + 1..].starts_with('"') {
                    end += 2 + inner[end + 2..].find('"')?;
                }
                Some((Cell::Text(inner[..end].replace("\"\"", "\"").into()), end + 2))
            }
            's' | 'q' => {
                let stops = |&(at, c): &(usize, char)| {
                    self.ends_field(&window[at..])
                        || (self.delimiters.is_empty() && self.white_space.contains(c))
                        || literal.is_some_and(|literal| window[at..].starts_with(literal))
                };
                up_to(window.char_indices().find(stops).map_or(window.len(), |(at, _)| at))
            }
            _ => match self.empty_marks.iter().find(|mark| text.starts_with(*mark)) {
                Some(mark) => Some((Cell::Number(self.empty), mark.len())),
                None if self.ends_field(text) => Some((Cell::Number(self.empty), 0)),
                None => leading_number(window).map(|(number, length)| (Cell::Number(number), length)),
            },
        }
    }

    /// The columns, the bytes that were used, and why it stopped before the end, if it did.
    fn read(&self, text: &str) -> Result<(Vec<Value>, usize, Option<String>)> {
        let mut rest = lines(text).nth(self.skipped_lines).map_or("", |(start, _)| &text[start..]);
        let pieces = if self.pieces.is_empty() {
            let first_line = lines(self.skip(rest, true)).next().map_or("", |(_, line)| line);
            parse_format(
                &"%f".repeat(Dialect { skipped_lines: 0, ..self.dialect() }.read(first_line)?.cols().max(1)),
                false,
            )?
        } else {
            self.pieces.clone()
        };
        let mut columns: Vec<Column> = pieces.iter().map(|_| Column::default()).collect();
        let mut fault = None;
        let reads_lines = self.delimiters.iter().any(|delimiter| delimiter == "\n");
        for _ in 0..self.most_rows {
            rest = self.skip(rest, !reads_lines);
            let before = rest.len();
            if before == 0 {
                break;
            }
            if let Err(wanted) = self.row(&pieces, &mut rest, &mut columns) {
                let line = 1 + text[..text.len() - rest.len()].matches('\n').count();
                let found = shortened(rest.split(['\n', '\r']).next().unwrap_or_default());
                fault = Some(format!("line {line} has `{found}` where the format needs {wanted}"));
                break;
            }
            // With delimiters a line's end closes its row, so that a short line is padded.
            let line_end = ["\r\n", "\n", "\r"].iter().find_map(|end| rest.strip_prefix(end));
            rest = line_end.unwrap_or(rest);
            if rest.len() == before {
                break;
            }
        }
        let as_strings = self.options.text("TextType")?.as_deref() == Some("string");
        let pads = fault.is_none() || self.options.flag("CollectOutput", false)?;
        let rows = if pads {
            columns.iter().map(|column| column.numbers.len() + column.texts.len()).max().unwrap_or(0)
        } else {
            0
        };
        let values = pieces.iter().zip(columns).filter_map(|(piece, Column { mut numbers, mut texts })| match piece {
            Piece::Field(field) if field.kept && field.is_text() => {
                texts.resize(rows.max(texts.len()), Text::default());
                Some(match field.letter {
                    'c' => Value::char_rows(&texts),
                    _ if as_strings => Ok(Array::column(texts).into()),
                    _ => Ok(Value::cell_of_texts(texts)),
                })
            }
            Piece::Field(field) if field.kept => {
                numbers.resize(rows.max(numbers.len()), self.empty);
                Some(Ok(Value::of_class(field.class, Array::column(numbers))))
            }
            _ => None,
        });
        Ok((values.collect::<Result<_>>()?, text.len() - rest.len(), fault))
    }

    /// One pass over the format. On failure it says what was wanted.
    fn row(&self, pieces: &[Piece], rest: &mut &str, columns: &mut [Column]) -> Result<(), String> {
        for (index, (piece, column)) in pieces.iter().zip(columns).enumerate() {
            let takes_rest_of_line = matches!(piece, Piece::Field(field) if field.letter == '[');
            *rest = self.skip(rest, self.delimiters.is_empty() && !takes_rest_of_line);
            if rest.is_empty() {
                break;
            }
            let literal = match pieces.get(index + 1) {
                Some(Piece::Literal(literal)) => Some(literal.as_str()),
                _ => None,
            };
            match piece {
                Piece::Field(field) => {
                    let (cell, length) =
                        self.field(field, rest, literal).ok_or(if field.is_text() { "text" } else { "a number" })?;
                    match cell {
                        _ if !field.kept => {}
                        Cell::Number(number) => column.numbers.push(number),
                        Cell::Text(text) if !self.is_textscan => column.texts.push(text.trim_end().into()),
                        Cell::Text(text) => column.texts.push(text.into()),
                    }
                    *rest = self.skip(&rest[length..], false);
                }
                Piece::Literal(literal) => *rest = rest.strip_prefix(literal).ok_or_else(|| format!("`{literal}`"))?,
                Piece::Blank => {}
            }
            let is_expected = |text: &str| literal.is_some_and(|literal| text.starts_with(literal));
            let ends_row = |text: &str| index + 1 == pieces.len() && text.starts_with(['\n', '\r']);
            let follows_field = matches!(piece, Piece::Field(_))
                || matches!(piece, Piece::Literal(text) if !self.delimiters.contains(text));
            while follows_field
                && !is_expected(rest)
                && !ends_row(rest)
                && let Some(after) = self.after_delimiter(rest)
            {
                *rest = self.skip(after, false);
                if !self.joins_delimiters {
                    break;
                }
            }
        }
        Ok(())
    }
}
