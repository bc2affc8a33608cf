//! What the rows and columns of a table are: titles, headings, labels, data and totals.

use super::{Entry, Grid, is_missing};
use std::ops::Range;

/// Titles and headings are looked for this far down.
const HEAD_ROWS: usize = 100;
const SUMMARY_LABELS: [&str; 22] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "mean",
    "average",
    "合计",
    "总计",
    "总和",
    "小计",
    "汇总",
    "平均",
    "平均值",
    "均值",
    "合計",
    "總計",
    "summe",
    "gesamt",
    "somme",
    "итого",
    "всего",
];

impl Grid {
    /// The first row of data: the rows above it are titles and headings.
    ///
    /// A heading has words where the data below has numbers. A title is a row of another length above the data.
    pub fn first_data_row(&self) -> usize {
        let sample = 0..self.rows().min(4 * HEAD_ROWS);
        let lower = sample.end / 2..sample.end;
        let count = |col, test: fn(Entry) -> bool| lower.clone().filter(|&row| test(self.at(row, col))).count();
        let numeric: Vec<usize> = (0..self.cols().min(10_000))
            .filter(|&col| count(col, |entry| entry.number().is_some()) >= count(col, |entry| entry.is_word()).max(1))
            .collect();
        let width = lower.clone().map(|row| self.length(row)).max().unwrap_or(0);
        let mut first = 0;
        let mut has_heading = false;
        for row in sample.take(HEAD_ROWS) {
            let tally = |test: fn(Entry) -> bool| numeric.iter().filter(|&&col| test(self.at(row, col))).count();
            let (words, numbers) = (tally(|entry| entry.is_word()), tally(|entry| entry.number().is_some()));
            let is_full = self.length(row) == width;
            let is_title = numbers == 0 && !is_full && (0..self.length(row)).any(|col| self.at(row, col).is_word());
            // Years or numbers may head the columns after a first one that is named.
            let is_data = is_full
                && numbers >= words
                && (has_heading || !self.at(row, numeric.first().copied().unwrap_or(0)).is_word());
            let is_units = has_heading && numbers == 0 && tally(|entry| entry != Entry::Blank) > 0;
            if is_title || is_units || (words > 0 && !is_data) {
                (first, has_heading) = (row + 1, is_full && numbers == 0);
            } else if is_full || (has_heading && numbers > 0) {
                break;
            }
        }
        first
    }

    /// Which of the rows above the data names the columns. It stands right above the data, or above a row of units.
    pub fn heading_row(&self, above: Range<usize>, cols: &Range<usize>) -> Option<usize> {
        let last = above.clone().next_back()?;
        let filled = |row: usize| cols.clone().filter(|&col| self.at(row, col) != Entry::Blank).count();
        // A blank line or a comment mark sets a title apart.
        let is_title = |row: usize| {
            let is_apart = row + 1 < self.rows() && self.line(row + 1) > self.line(row) + 1;
            let is_remark = matches!(self.at(row, 0), Entry::Text("#" | "%"));
            is_remark || (is_apart && (row < last || filled(row) < cols.len()))
        };
        let fits = |&row: &usize| filled(row) + 1 >= cols.len() && filled(row) >= filled(last) && !is_title(row);
        let found = above.clone().find(fits)?;
        Some(if filled(found) > 1 || cols.len() == 1 { found } else { last })
    }

    /// Whether most of a column's entries are words. A worksheet's text is text even where it spells a number.
    pub fn is_text_column(&self, rows: Range<usize>, col: usize) -> bool {
        let words = self.texts(rows.clone(), col..col + 1).filter(|(.., text)| !is_missing(text)).count();
        words > 0 && words >= rows.filter(|&row| self.at(row, col).number().is_some()).count()
    }

    pub fn has_number(&self, rows: Range<usize>, cols: Range<usize>) -> bool {
        rows.into_iter().any(|row| cols.clone().any(|col| self.at(row, col).number().is_some()))
    }
}

/// Whether the last of some rows is labelled as a summary, or holds the sums of the rows above it.
pub fn is_totals_row<'a>(rows: Range<usize>, cols: Range<usize>, at: impl Fn(usize, usize) -> Entry<'a>) -> bool {
    let Some(last) = rows.clone().next_back().filter(|_| rows.len() > 2) else { return false };
    let is_label = |entry| {
        let Entry::Text(text) = entry else { return false };
        SUMMARY_LABELS.contains(&&*text.trim().trim_end_matches([':', '：']).to_lowercase())
    };
    let numbers = cols.clone().filter_map(|col| Some((col, at(last, col).number()?)));
    let is_sum = |(col, total): (usize, f64)| {
        let sum: f64 = (rows.start..last).filter_map(|row| at(row, col).number()).sum();
        (sum - total).abs() <= 1e-6 * total.abs()
    };
    // Small whole numbers, as in a truth table, add up by chance.
    let is_telling = rows.len() > 3 && numbers.clone().filter(|(_, total)| total.abs() > 9.0).count() > 1;
    let is_only_label = |col| is_label(at(last, col)) && !(rows.start..last).any(|row| at(row, col) == at(last, col));
    (numbers.clone().next().is_some() && cols.clone().any(is_only_label)) || (is_telling && numbers.clone().all(is_sum))
}
