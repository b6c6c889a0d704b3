//! Puts other people's text into messages safely, and suggests what a mistyped name meant.

use std::borrow::Cow;

/// Whether a terminal would act on a character: a control, or a change of writing direction.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Escapes what a terminal would act on, so that text from a recording stays text.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if is_active(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    Cow::Owned(escaped)
}

/// As `==`. For a few bytes, the call that `==` makes takes longer than comparing them.
#[inline(always)]
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).all(|(a, b)| a == b)
}

const ALIKE: f64 = 0.85;

fn likeness(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(&a.to_lowercase(), &b.to_lowercase())
}

/// Whether one name could be a slip for another.
pub fn is_alike(a: &str, b: &str) -> bool {
    likeness(a, b) > ALIKE
}

/// The remedy for an unknown name: the closest known one, or else the choices.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 12;
    let mut known: Vec<&str> = known.into_iter().collect();
    known.sort_unstable();
    known.dedup();
    let closest = known.iter().map(|name| (likeness(unknown, name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        None => "there are none to choose from".to_owned(),
        Some((score, name)) if score > ALIKE => format!("did you mean {name:?}?"),
        Some(_) => {
            let names: Vec<String> = known.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
            let more = known.len().saturating_sub(LISTED);
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            format!("choose from {}{rest}", names.join(", "))
        }
    }
}

/// Two parts of a dotted path, either of which may be empty.
pub fn join(prefix: &str, step: &str) -> String {
    if prefix.is_empty() || step.is_empty() { format!("{prefix}{step}") } else { format!("{prefix}.{step}") }
}

/// What follows `prefix` in a dotted path, if the path is that or lies below it.
pub fn below<'p>(path: &'p str, prefix: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(prefix)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// A time as a position is typed: `1m30.25s`, to the millisecond.
pub fn clock(time: std::time::Duration) -> String {
    let (hours, minutes, seconds) = (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60);
    let unit = |count: u64, unit: &str| if count > 0 { format!("{count}{unit}") } else { String::new() };
    let fraction = format!(".{:03}", time.subsec_millis());
    format!(
        "{}{}{seconds}{}s",
        unit(hours, "h"),
        unit(minutes, "m"),
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

/// Text that this system's shell takes as one word, whatever it holds.
pub fn shell_word(text: &str) -> String {
    if cfg!(windows) { windows_word(text) } else { posix_word(text) }
}

fn posix_word(text: &str) -> String {
    shlex::try_quote(&printable(text)).expect("a printable text has no nul").into_owned()
}

/// Double quotes are the only ones that PowerShell and `cmd` share. What PowerShell would act on inside them is escaped for it,
/// and `cmd` then passes on a wrong word, but runs none of it.
fn windows_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r"_-./\:=".contains(c);
    if !text.is_empty() && !text.starts_with('-') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    let mut word = String::from('"');
    for c in printable(text).chars() {
        match c {
            '"' => word.push('"'),
            '$' | '`' | '“' | '”' | '„' => word.push('`'),
            _ => {}
        }
        word.push(c);
    }
    // A program would take the closing quote after a folder's last backslash for text. Windows takes either slash.
    if word.ends_with('\\') {
        word.pop();
        word.push('/');
    }
    word + "\""
}

/// Where a spreadsheet begins a new cell if it assumes another separator than the comma. Quotes then protect nothing.
const CELL_BREAKS: [char; 5] = [';', '\t', '|', '\n', '\r'];

/// Text for a spreadsheet's cell, with a `'` wherever a formula could start.
pub fn inert_cell(text: &str) -> String {
    let mut cell = String::from(if text.starts_with(['\t', '\r', '\n']) { "'" } else { "" });
    for piece in text.split_inclusive(CELL_BREAKS) {
        let content = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if piece.starts_with('\'') || content.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
            cell.push('\'');
        }
        cell += piece;
    }
    cell
}

/// The text that [`inert_cell`] was given.
pub fn cell_text(cell: &str) -> String {
    cell.split_inclusive(CELL_BREAKS).map(|piece| piece.strip_prefix('\'').unwrap_or(piece)).collect()
}

/// An error with its chain of causes, without those that it already spells out.
pub fn describe(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_takes_any_text_as_one_word() {
        for text in ["", "plain.aarec", "Müller's Läufe", "$(rm x); `y` \"z\" *"] {
            assert_eq!(shlex::split(&posix_word(text)).unwrap(), [text]);
        }
        let texts = ["", r"runs\a.aarec", r"Ada's runs\", "a&b", "$(x) `y` \"z\""];
        assert_eq!(
            texts.map(windows_word),
            [r#""""#, r"runs\a.aarec", r#""Ada's runs/""#, r#""a&b""#, r#""`$(x) ``y`` ""z""""#]
        );
        assert_eq!(shell_word("runs/a-1_b.aarec"), "runs/a-1_b.aarec");
        assert!(!shell_word("a\0\x1b[2J").contains(is_active));
    }

    #[test]
    fn a_time_is_written_as_a_position_is_typed() {
        let texts = [0, 250, 90_250, 3_601_000].map(|ms| clock(std::time::Duration::from_millis(ms)));
        assert_eq!(texts, ["0s", "0.25s", "1m30.25s", "1h1s"]);
    }

    #[test]
    fn a_near_miss_gets_one_name_and_a_far_one_all() {
        assert_eq!(suggest("Damge", ["damage", "speed"]), "did you mean \"damage\"?");
        assert_eq!(suggest("x", ["speed", "damage"]), "choose from \"damage\", \"speed\"");
    }

    #[test]
    fn no_cell_starts_a_formula_under_any_separator() {
        let texts = ["=1", " @x", "a=b", "gg;=1+1;", "a\t\"+1", "a\n-1|'b", "\t=1"];
        let cells = ["'=1", "' @x", "a=b", "gg;'=1+1;", "a\t'\"+1", "a\n'-1|''b", "'\t'=1"];
        assert_eq!(texts.map(inert_cell), cells);
        assert_eq!(cells.map(cell_text), texts);
    }
}
