//! Tables of numbers and text: the grid that holds one, and how a text file is cut into it.

mod detect;
mod grid;
mod number;
mod records;

pub use grid::{Entry, Grid};
pub use number::{Notation, is_missing, parse_number};
pub use records::{Delimiter, lines, quoted};

use crate::diag::Result;

/// How to read a text table. What is `None` is worked out from the text.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub delimiter: Option<Delimiter>,
    pub notation: Option<Notation>,
    /// Lines to pass over at the top, blank ones included.
    pub skipped_lines: usize,
    /// Each starts a comment that runs to the end of its line.
    pub comment_marks: Vec<String>,
    /// Whether a run of delimiters counts as one.
    pub joins_delimiters: bool,
    /// Texts that stand for an empty field.
    pub missing: Vec<String>,
    /// The columns that stay text even where they look like numbers.
    pub text_columns: Vec<bool>,
}

impl Dialect {
    /// The part of the text that is to be read.
    fn body<'a>(&self, text: &'a str) -> &'a str {
        let start = lines(text).nth(self.skipped_lines).map_or(text.len(), |(start, _)| start);
        // DOS marked the end of a file with Ctrl-Z.
        text[start..].trim_end_matches(['\x1a', '\0'])
    }

    /// Fills in the delimiter and the notation, and returns them.
    pub fn settle(&mut self, text: &str) -> Result<(Delimiter, Notation)> {
        let delimiter = self.delimiter.clone().unwrap_or_else(|| detect::delimiter(text, self));
        self.delimiter = Some(delimiter.clone());
        let notation = match self.notation {
            Some(notation) => notation,
            None => detect::notation(text, self, &delimiter)?,
        };
        self.notation = Some(notation);
        Ok((delimiter, notation))
    }

    /// The table, without its blank rows.
    pub fn read(&mut self, text: &str) -> Result<Grid> {
        if text.bytes().take(4096).any(|byte| byte == 0) {
            crate::bail!("it is a binary file, not a table of text");
        }
        let (delimiter, notation) = self.settle(text)?;
        let mut grid = Grid::default();
        records::each(text, self, &delimiter, |line, fields| {
            if fields.iter().all(|field| field.is_empty()) {
                return Ok(true);
            }
            grid.start_row(line, fields.len())?;
            for (col, &field) in fields.iter().enumerate() {
                let is_blank = field.is_empty() || self.missing.iter().any(|mark| mark == field);
                let stays_text = self.text_columns.get(col) == Some(&true);
                grid.push(match notation.parse(field) {
                    _ if is_blank => Entry::Blank,
                    Some(number) if !stays_text => Entry::Number(number),
                    _ => Entry::Text(field),
                });
            }
            Ok(true)
        })?;
        Ok(grid)
    }
}
