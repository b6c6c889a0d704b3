//! Takes absolute paths out of text that is meant for others, since they give away a user's name and folders.

use std::borrow::Cow;
use std::ops::Range;

const SEPARATORS: [char; 2] = ['/', '\\'];

/// How long the start of a path is that makes it absolute: `/`, `C:\` or `\\`.
fn root_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() && !text[2..].starts_with("//") => {
            Some(3)
        }
        [b'\\', b'\\', next, ..] if *next != b'\\' => Some(2),
        [b'/', next, ..] if next.is_ascii_alphanumeric() || !next.is_ascii() || b"._".contains(next) => {
            Some(1)
        }
        _ => None,
    }
}

/// Whether a whole text is an absolute path of any system, with a folder in it.
pub fn is_absolute_path(text: &str) -> bool {
    root_length(text).is_some_and(|root| text[root..].trim_end_matches(SEPARATORS).contains(SEPARATORS))
        && !text.contains('\n')
}

/// Whether the folders in one are named for users. Windows takes `Users` in any letter case.
pub fn is_above_users(folder: &str) -> bool {
    folder == "home" || folder.eq_ignore_ascii_case("Users")
}

/// What stands for an absolute path: its last name, unless that is a user's.
fn stand_in(path: &str) -> &str {
    let mut names = path.rsplit(SEPARATORS).filter(|name| !name.is_empty());
    match (names.next(), names.next()) {
        (Some(_), Some(above)) if is_above_users(above) => "~",
        (None, _) => "~",
        (Some(last), _) => last,
    }
}

/// The first absolute path in a text. One in quotes ends with them, and any other at a space that no separator follows.
fn find_path(text: &str, from: usize) -> Option<Range<usize>> {
    text[from..].char_indices().map(|(offset, _)| from + offset).find_map(|start| {
        let before = text[..start].chars().next_back();
        let starts_word = before.is_none_or(|c| c.is_whitespace() || "\"'`=([{,;".contains(c))
            || text[..start].ends_with("file://");
        root_length(&text[start..]).filter(|_| starts_word)?;
        let rest = &text[start..];
        let line = rest.lines().next().unwrap_or(rest);
        let quoted = before.filter(|c| "\"'`".contains(*c)).and_then(|quote| line.find(quote));
        let length = quoted.unwrap_or_else(|| unquoted_length(line));
        is_absolute_path(&rest[..length]).then_some(start..start + length)
    })
}

/// A folder such as `Ada King` has a space in it, and then the next word goes on with a separator.
fn unquoted_length(line: &str) -> usize {
    let mut words = line.split(' ');
    let mut length = words.next().map_or(0, str::len);
    let goes_on = |word: &&str| {
        word.contains(SEPARATORS) && root_length(word.trim_start_matches(['"', '\'', '('])).is_none()
    };
    length += words.take_while(goes_on).map(|word| word.len() + 1).sum::<usize>();
    length
}

/// A text in which each absolute path is cut to its last name, or to what follows `base` if it lies below that folder.
pub fn without_absolute_paths<'t>(text: &'t str, base: Option<&str>) -> Cow<'t, str> {
    let mut kept = String::new();
    let mut reached = 0;
    while let Some(found) = find_path(text, reached) {
        let path = &text[found.clone()];
        let below_base = base.and_then(|base| path.strip_prefix(base)?.strip_prefix(SEPARATORS));
        let below_base = below_base.filter(|rest| !rest.split(SEPARATORS).any(|name| name == ".."));
        kept += &text[reached..found.start];
        kept += below_base.unwrap_or_else(|| stand_in(path));
        reached = found.end;
    }
    if reached == 0 { Cow::Borrowed(text) } else { Cow::Owned(kept + &text[reached..]) }
}

/// Whether a source file is the standard library's, or that of somebody else's crate.
pub fn is_foreign_source(file: &str) -> bool {
    let folders = ["/library/core/", "/library/alloc/", "/library/std/", "/registry/src/", "/git/checkouts/"];
    let file = file.replace('\\', "/");
    folders.iter().any(|folder| file.contains(folder))
}

/// A panic's location, from its crate's folder on. Cargo gives absolute ones for what lies outside the workspace.
///
/// It has `/` on every system, so that one crash is the same crash on all.
pub fn source_place(location: &str) -> String {
    if !is_absolute_path(location) {
        return location.replace('\\', "/");
    }
    let names: Vec<&str> = location.split(SEPARATORS).collect();
    let source = names.iter().rposition(|name| ["src", "examples", "tests", "benches"].contains(name));
    let is_users = |index: usize| index > 0 && is_above_users(names[index - 1]);
    let first = match source {
        Some(source) if source > 1 && !is_users(source - 1) => source - 1,
        Some(source) => source,
        None => names.len() - 1,
    };
    names[first..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absolute_path_of_any_system_is_cut_to_its_last_name() {
        for (text, kept) in [
            ("/home/ada/levels/one.obj", "one.obj"),
            ("/home/ada", "~"),
            (r"c:\users\ada", "~"),
            (r"cannot read C:\Users\Ada King\one.obj now", "cannot read one.obj now"),
            (r#"cannot read "/Users/Ada B King/my level.obj": gone"#, r#"cannot read "my level.obj": gone"#),
            (r"--level=\\server\ada\one.obj", "--level=one.obj"),
            ("copy /tmp/ada/a /tmp/ada/b", "copy a b"),
            ("file:///home/ada/page.html", "file://page.html"),
        ] {
            assert_eq!(without_absolute_paths(text, None), kept);
        }
    }

    #[test]
    fn a_path_below_the_base_stays_usable_from_there() {
        assert_eq!(
            without_absolute_paths("view /home/ada/game/out/a.aarec", Some("/home/ada/game")),
            "view out/a.aarec"
        );
        assert_eq!(without_absolute_paths("/tmp/a/../../home/ada/b", Some("/tmp/a")), "b");
        assert_eq!(without_absolute_paths("/home/ada/game2/a.aarec", Some("/home/ada/game")), "a.aarec");
    }

    #[test]
    fn other_text_with_slashes_stays() {
        for text in [
            "1/2 and 3 / 4",
            "/kick ada",
            "https://example.org/a/b",
            "levels/one/a.obj",
            "../a/b",
            "a // b/c",
            "é/ü",
        ] {
            assert_eq!(without_absolute_paths(text, None), text);
        }
    }

    #[test]
    fn a_location_keeps_its_crate_and_loses_its_user() {
        for (location, kept) in [
            ("/home/ada/.cargo/registry/src/index/rapier-1.0/src/a/b.rs:3:9", "rapier-1.0/src/a/b.rs:3:9"),
            (r"C:\Users\ada\game\src\main.rs:1:1", "game/src/main.rs:1:1"),
            ("/home/ada/src/main.rs:1:1", "src/main.rs:1:1"),
            ("/home/ada/main.rs:1:1", "main.rs:1:1"),
            ("game/src/main.rs:1:1", "game/src/main.rs:1:1"),
            (r"game\src\main.rs:1:1", "game/src/main.rs:1:1"),
        ] {
            assert_eq!(source_place(location), kept);
        }
    }
}
