//! What Windows makes of some names, and of replacing a file that is open.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf, Prefix};

use crate::disk::folder_of;

const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
const NUMBERED_DEVICES: [&str; 2] = ["COM", "LPT"];

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_suffix(|last| "123456789¹²³".contains(last));
    DEVICES.contains(&&*stem) || port.is_some_and(|port| NUMBERED_DEVICES.contains(&port))
}

/// Why a name would give something other than the file that it seems to name.
fn flaw_of(name: &str) -> Option<String> {
    if let Some(sign) = name.chars().find(|sign| r#"<>:"|?*"#.contains(*sign)) {
        return Some(format!("a name on Windows cannot have {sign:?}"));
    }
    if name.ends_with(['.', ' ']) {
        return Some("Windows drops a dot or a space at the end of a name".to_owned());
    }
    is_device(name).then(|| format!("{name:?} is the name of a device on Windows"))
}

/// Why what is written to a path would be lost in a device or a hidden stream. `NUL` alone is how that is asked for.
pub(crate) fn flaw_of_path(path: &Path) -> Option<String> {
    let flaw = path.components().find_map(|component| match component {
        Component::Normal(name) => flaw_of(&name.to_string_lossy()),
        _ => None,
    });
    flaw.filter(|_| !path.as_os_str().eq_ignore_ascii_case("NUL"))
}

/// The spelling in which a path may be longer than 260 characters. The standard library sees to that itself, and `tempfile` does not.
pub(crate) fn verbatim(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    let mut components = absolute.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return Ok(absolute) };
    let root = match prefix.kind() {
        Prefix::Disk(_) => OsString::from_iter([r"\\?\".as_ref(), prefix.as_os_str()]),
        Prefix::UNC(server, share) => {
            OsString::from_iter([r"\\?\UNC\".as_ref(), server, r"\".as_ref(), share])
        }
        _ => return Ok(absolute),
    };
    Ok(Path::new(&root).join(components.as_path()))
}

/// Only NTFS on a recent Windows renames onto a file that is open, as ours is for its lock. Others let it be moved away first.
pub(crate) fn replace(from: &Path, to: &Path) -> io::Result<()> {
    match std::fs::rename(from, to) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && to.is_file() => {}
        renamed => return renamed,
    }
    let mut aside =
        tempfile::Builder::new().prefix(".replaced").tempfile_in(folder_of(from))?.into_temp_path();
    std::fs::rename(to, &aside)?;
    std::fs::rename(from, to).inspect_err(|_| aside.disable_cleanup(std::fs::rename(&aside, to).is_err()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_streams_and_trailing_dots_are_refused() {
        for name in
            ["aux.aarec", "runs/Con/a.aarec", "com1", "nul.tar.gz", "run 12:30.aarec", "run.", "what?"]
        {
            assert!(flaw_of_path(name.as_ref()).is_some(), "{name}");
        }
        for name in ["NUL", "auxiliary.aarec", "com10.aarec", "com.aarec", "../runs/./a b.aarec", "my.con"] {
            assert_eq!(flaw_of_path(name.as_ref()), None);
        }
    }
}
