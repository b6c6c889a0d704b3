//! Finds the lists in a document that could be its rows.

use afteraction_core::steps::step_for;
use afteraction_core::text::{join, shell_word};
use anyhow::{Result, bail};

use super::scanner::Scanner;
use crate::import::input::Input;
use crate::import::options::Import;

const SEARCH_DEPTH: u32 = 3;
const LISTED: usize = 12;

#[derive(Default)]
struct Outline {
    /// Lists of objects, or of lists of objects.
    lists: Vec<String>,
    /// Whether it has a key by which it is itself one row.
    is_row: bool,
}

impl Outline {
    fn of(scanner: &mut Scanner) -> Result<Self> {
        let mut outline = Self::default();
        outline.add(scanner, "", 0)?;
        Ok(outline)
    }

    fn add(&mut self, scanner: &mut Scanner, path: &str, depth: u32) -> Result<()> {
        if scanner.accept(b'[')? {
            let is_nested = scanner.accept(b'[')?;
            if scanner.peek()? == Some(b'{') && self.lists.len() < LISTED {
                self.lists.push(path.to_owned());
            }
            if is_nested {
                scanner.skip_items(true, depth)?;
            }
            return scanner.skip_items(!is_nested, depth);
        }
        if depth == SEARCH_DEPTH || !scanner.accept(b'{')? {
            return scanner.skip(depth);
        }
        let mut is_first = true;
        while let Some(key) = scanner.key(std::mem::take(&mut is_first))? {
            let is_count = ["tick", "frame"].iter().any(|name| key.eq_ignore_ascii_case(name));
            self.is_row |= depth == 0 && is_count && !matches!(scanner.peek()?, Some(b'[' | b'{'));
            self.add(scanner, &join(path, &step_for(&key)), depth + 1)?;
        }
        Ok(())
    }

    fn choices(&self) -> String {
        let flags: Vec<_> = self.lists.iter().map(|path| format!("--records {}", shell_word(path))).collect();
        flags.join(" or ")
    }
}

/// The path of the rows, if the file is one object that holds them.
pub(in crate::import) fn only_list(input: &Input, options: &Import) -> Result<Option<String>> {
    let mut scanner = Scanner::open(input, options.encoding)?;
    if scanner.peek()? != Some(b'{') {
        return Ok(None);
    }
    let first_line = scanner.line;
    let mut outline = match Outline::of(&mut scanner) {
        // In JSON Lines, reading the rows tells better what is wrong.
        Err(_) if scanner.line <= first_line + 1 && scanner.is_near_start() => return Ok(None),
        outline => outline?,
    };
    match outline.lists.len() {
        _ if outline.is_row || scanner.peek()?.is_some() => Ok(None),
        0 | 1 => Ok(outline.lists.pop()),
        _ => bail!("the document has several lists that could be its rows; add {}", outline.choices()),
    }
}

/// What to give in place of a path that leads to no list.
pub(super) fn remedy(mut scanner: Scanner) -> String {
    match Outline::of(&mut scanner) {
        Ok(outline) if outline.lists.iter().any(|path| !path.is_empty()) => {
            format!("give {}", outline.choices())
        }
        _ => "leave --records out".to_owned(),
    }
}
