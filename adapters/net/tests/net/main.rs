//! The bridge's promises, through its public API.

#[cfg(feature = "sqlite")]
mod accounts;
mod agreement;
mod bridge;
mod control;
mod encryption;
mod failover;
mod golden;
mod lag;
mod lockstep;
mod misbehaving;
mod pipe;
mod relay;
mod unreliable;
mod world;

#[track_caller]
fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}

/// Calls `step` about once a millisecond, until it returns true.
#[track_caller]
fn wait_until(mut step: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !step() {
        assert!(started.elapsed().as_secs() < 60, "it has not happened in a minute");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}
