//! The bridge's promises, through its public API.

mod bridge;
mod control;
mod encryption;
mod lag;
mod lockstep;
mod misbehaving;
mod pipe;
mod world;

#[track_caller]
fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in: {text}"));
}
