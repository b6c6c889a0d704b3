//! How a report names files and programs: so that its commands work as pasted, and without giving away a user's name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use afteraction_core::paths;
use afteraction_core::text::shell_word;

static RUNNING_GAME: OnceLock<String> = OnceLock::new();

fn is_above_users(folder: &OsStr) -> bool {
    folder.to_str().is_some_and(paths::is_above_users)
}

/// The working directory, for paths in a report to start from, unless a user's name would be among what is left of them.
pub fn report_base() -> Option<String> {
    let folder = std::env::current_dir().ok()?;
    let leaves_a_name = folder.file_name().is_none_or(is_above_users);
    (!leaves_a_name).then(|| folder.to_string_lossy().into_owned())
}

/// How a report in the folder `out` names one of its files: from the working directory if that takes no absolute
/// path, and otherwise from `out`.
pub fn path_in_report(file: &Path, out: &Path) -> String {
    let from_base = report_base().and_then(|base| file.strip_prefix(base).ok());
    let relative = Some(file).filter(|file| file.is_relative()).or(from_base).or(file.strip_prefix(out).ok());
    relative.or(file.file_name().map(Path::new)).unwrap_or(file).to_string_lossy().into_owned()
}

/// A path from the working directory, with `..` if need be, unless that would pass through a user's own folder.
pub fn path_from_here(file: &Path) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let relative = pathdiff::diff_paths(here.join(file), &here).filter(|path| path.is_relative())?;
    let names: Vec<_> = relative.iter().collect();
    let enters_a_home = names.iter().any(|name| is_above_users(name));
    // From within one home folder, the next is reached without naming what they are in.
    let steps_up = names.iter().take_while(|name| **name == "..").count();
    let turns_above_users =
        here.ancestors().nth(steps_up).and_then(Path::file_name).is_some_and(is_above_users);
    (!enters_a_home && !turns_above_users).then_some(relative)
}

/// A file as one word of a command that is run from the working directory.
///
/// One in another user's folder gets its last name alone, since no report may hold that user's.
pub fn path_word(file: &Path) -> String {
    let word = |path: &Path| {
        let looks_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        shell_word(
            &if looks_like_a_flag { Path::new(".").join(path) } else { path.to_owned() }.to_string_lossy(),
        )
    };
    if file.is_relative() {
        return word(file);
    }
    if let Some(below) = report_base().and_then(|base| file.strip_prefix(base).ok()) {
        return word(if below.as_os_str().is_empty() { Path::new(".") } else { below });
    }
    let home = std::env::home_dir().filter(|home| home.parent().is_some());
    if let Some(below) = home.and_then(|home| file.strip_prefix(home).ok()) {
        return match cfg!(windows) {
            true => path_from_here(file).map_or_else(|| in_windows_home(below), |path| word(&path)),
            false => format!("~/{}", word(below)),
        };
    }
    // No relative path leads to another drive.
    let on_another_drive = || (cfg!(windows) && !file.iter().any(is_above_users)).then(|| file.to_owned());
    let reachable = path_from_here(file).or_else(on_another_drive);
    word(&reachable.unwrap_or_else(|| file.file_name().unwrap_or_default().into()))
}

/// No shell there expands `~` for a program. This is PowerShell's spelling.
fn in_windows_home(below: &Path) -> String {
    // The space has it quoted.
    let quoted = shell_word(&format!(" {}", below.display()));
    quoted.replacen(' ', r"$HOME\", 1)
}

/// A program as the first word of such a command.
pub fn program_word(program: &Path) -> String {
    let name = program.file_name().unwrap_or_default();
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|file| file.is_file());
    if on_path.is_some_and(|found| same_file::is_same_file(found, program).unwrap_or(false)) {
        return shell_word(&name.to_string_lossy());
    }
    let mut word = path_word(program);
    if !word.contains(std::path::is_separator) {
        word = path_word(&Path::new(".").join(name));
    }
    // PowerShell takes a quoted first word for text, unless it is told to call it.
    if cfg!(windows) && word.starts_with('"') { format!("& {word}") } else { word }
}

/// Says that this program has the commands of a game.
pub fn note_running_game(name: &str) {
    let _ = RUNNING_GAME.set(name.to_owned());
}

/// What starts a game: this program if it is that game, and otherwise its name, for want of its place.
pub fn game_word(name: &str) -> String {
    let own =
        std::env::current_exe().ok().filter(|_| RUNNING_GAME.get().is_some_and(|running| running == name));
    own.map_or_else(|| shell_word(name), |program| program_word(&program))
}
