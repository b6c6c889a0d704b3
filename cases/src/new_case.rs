//! Makes a case of a recording.

use std::path::Path;

use afteraction_compare::lost_data;
use afteraction_store::{Recording, crash_text, create_folder_of, intact};

use crate::error::{CaseError, Result};
use crate::files::write;

const RECORDING: &str = "play.aarec";

/// Whether it ends with a death that a replay could repeat.
pub(crate) fn dies_in_a_tick(recording: &Recording) -> bool {
    recording.was_killed() || recording.crash().is_some_and(|crash| crash.in_tick)
}

/// Makes a new folder into a case that replays a recording. Returns whether the case needs a reference.
///
/// It needs none if the game died in that recording: it then fails for as long as the game still dies.
pub fn add_case(file: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<bool> {
    let (file, folder) = (file.as_ref(), folder.as_ref());
    let invalid = |path: &Path, problem: String| Err(CaseError::Invalid { path: path.to_owned(), problem });
    let recording = intact(&Recording::open(file)?)?;
    if recording.is_log_only() {
        return invalid(
            file,
            "it is log-only, and so cannot be replayed; record the game's inputs".to_owned(),
        );
    }
    if let Some(loss) = lost_data(&recording, "it").first() {
        return invalid(file, format!("{}; {}", loss.reason, loss.remedy));
    }
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return invalid(folder, "it holds files already; name a new folder for the case".to_owned());
    }
    if !recording.private_paths().is_empty() && recording.withheld_paths().is_empty() {
        tracing::warn!("{file:?} may hold private data; `share` it first if others will see the case");
    }
    let mut case = toml::Table::new();
    case.insert("recording".to_owned(), RECORDING.into());
    let is_death = dies_in_a_tick(&recording);
    if is_death {
        let death = recording.crash().map_or("an abort or a hang".to_owned(), crash_text);
        case.insert("description".to_owned(), format!("Survives {death}").into());
        case.insert("messages".to_owned(), false.into());
    }
    create_folder_of(&folder.join(RECORDING))?;
    Recording::recover(file, folder.join(RECORDING), false)?;
    write(&folder.join("case.toml"), case.to_string())?;
    Ok(!is_death)
}
