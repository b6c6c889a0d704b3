//! Hears the requests to end that nobody else has taken. A game's own handler stays, and so does `nohup`.

/// Calls `handler` on a thread of its own with each signal's number.
///
/// `ctrlc` takes all of its signals or none. It would therefore miss SIGTERM in a job in the background, which has
/// Ctrl-C ignored, and under an engine that has taken Ctrl-C alone.
#[cfg(target_os = "linux")]
pub(crate) fn listen(handler: fn(u8)) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let masks =
        status.lines().filter_map(|line| line.strip_prefix("SigIgn:").or(line.strip_prefix("SigCgt:")));
    let taken =
        masks.filter_map(|mask| u128::from_str_radix(mask.trim(), 16).ok()).fold(0, |all, mask| all | mask);
    let free = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| taken >> (signal - 1) & 1 == 0);
    match signal_hook::iterator::Signals::new(free) {
        Ok(mut signals) => {
            _ = std::thread::spawn(move || signals.forever().for_each(|signal| handler(signal as u8)))
        }
        Err(error) => tracing::warn!("Ctrl-C will not close recordings: {error}"),
    }
}

/// Calls `handler` on a thread of its own. Every request counts as Ctrl-C here.
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
pub(crate) fn listen(handler: fn(u8)) {
    const CTRL_C: u8 = 2;
    let _ = ctrlc::try_set_handler(move || handler(CTRL_C));
}

/// A browser sends no signals.
#[cfg(target_family = "wasm")]
pub(crate) fn listen(_: fn(u8)) {}
