//! Splits CSV into records, and finds the quotes that have swallowed rows.

use anyhow::{Result, bail};
use csv::{ReaderBuilder, StringRecord};

/// A row of cells, as the file has it.
pub(super) struct Record<'t> {
    /// The line that it starts on.
    pub line: usize,
    cells: StringRecord,
    raw: &'t str,
}

fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    // A space before a quote keeps the CSV reader from seeing the quote.
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

/// `text` ends with a line break, so that a quote which is open in its last line shows too.
pub(super) fn records(text: &str, separator: u8) -> impl Iterator<Item = Record<'_>> {
    let mut builder = ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        let mut cells = StringRecord::new();
        // Text in memory is valid UTF-8 and any row length is allowed, so reading cannot fail.
        reader.read_record(&mut cells).ok().filter(|&has_read| has_read)?;
        let with_blank_lines = &text[start.byte() as usize..reader.position().byte() as usize];
        let raw = with_blank_lines.trim_start_matches('\n');
        Some(Record { line: start.line() as usize + with_blank_lines.len() - raw.len(), cells, raw })
    })
}

impl Record<'_> {
    /// Without the spaces around them.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(clean)
    }

    /// Empty if the row is shorter.
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", clean)
    }

    /// A cell may go on over several lines, but not to the end of the file, and not over a row.
    ///
    /// `is_moment` says whether a text could stand in the column `when`, by which a row is known.
    pub fn check_quotes(&self, separator: u8, when: usize, is_moment: impl Fn(&str) -> bool) -> Result<()> {
        let has_moment_at = |line: &str, index: usize| {
            let cells: Vec<_> = line.split(char::from(separator)).map(clean).collect();
            cells.len() > 1 && cells.get(index).is_some_and(|cell| is_moment(cell))
        };
        for (column, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.contains('\n')) {
            let mut lines = cell.lines();
            let own_rest = lines.next().unwrap_or_default();
            let holds_own_row = when > column && has_moment_at(own_rest, when - column);
            let is_open_to_the_end = self.raw.matches('"').count() % 2 == 1;
            if holds_own_row || is_open_to_the_end || lines.any(|line| has_moment_at(line, when)) {
                bail!(
                    "line {}: a quote is opened and not closed in its row; close it, or remove it",
                    self.line
                );
            }
        }
        Ok(())
    }
}
