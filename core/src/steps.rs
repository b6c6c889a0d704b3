//! The steps of a dotted path. A dot within a name is spelt `\.`, so that the key `pos.x` is not the `x` of `pos`.

use std::borrow::Cow;

/// A name as a step. A backslash is doubled only where it could be taken for an escape.
pub fn step_for(name: &str) -> Cow<'_, str> {
    if !name.contains(['.', '\\']) {
        return Cow::Borrowed(name);
    }
    let mut step = String::with_capacity(name.len() + 4);
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let looks_like_escape =
            letter == '\\' && letters.peek().is_none_or(|next| matches!(next, '.' | '\\'));
        if letter == '.' || looks_like_escape {
            step.push('\\');
        }
        step.push(letter);
    }
    Cow::Owned(step)
}

/// The name that a step stands for.
pub fn name_of(step: &str) -> Cow<'_, str> {
    if !step.contains('\\') {
        return Cow::Borrowed(step);
    }
    let mut name = String::with_capacity(step.len());
    let mut letters = step.chars().peekable();
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && matches!(next, '.' | '\\'));
        name.push(escaped.unwrap_or(letter));
    }
    Cow::Owned(name)
}

/// Where the dots are that part steps.
fn dots(path: &str) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    path.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_dot = byte == b'.' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_dot.then_some(at)
    })
}

/// The steps of a path, as they are spelt.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    dots(path).chain([path.len()]).map(move |end| &path[std::mem::replace(&mut start, end + 1)..end])
}

/// Each way to part a path into a start and a rest, from the first step alone to the whole.
pub fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    dots(path).map(|dot| (&path[..dot], &path[dot + 1..])).chain([(path, "")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_names_come_back_from_their_path() {
        let names = ["pos.x", "", r"C:\maps", r"a\", r"\.", r"\\x", "."];
        let path = names.map(step_for).join(".");
        assert_eq!(steps(&path).map(name_of).collect::<Vec<_>>(), names);
        assert_eq!([r"C:\maps", "pos.x"].map(step_for), [r"C:\maps", r"pos\.x"]);
    }
}
