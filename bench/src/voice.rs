//! The time from one player's mouth to another's ear, through a server and a network that loses datagrams.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use avatars::POLL_EVERY;
use avatars::protocol::Filter;
use avatars::voice::{Ear, FRAME, Layout, Mouth, RATE, samples_in};

use crate::measure::{Figures, figures, percentile};
use crate::relay::{Faults, Relay};
use crate::visitor::{Served, Visitor};

/// Each has other phases between the three clocks.
const CONVERSATIONS: u32 = 10;
const SECONDS: usize = 8;
const SECOND: usize = RATE as usize;
/// Of each second, from the third on.
const SOUNDING: usize = SECOND / 2;
const LOSS: f64 = 0.05;

fn beep(index: usize) -> f32 {
    let is_on = index >= 2 * SECOND && index % SECOND < SOUNDING;
    if is_on { 0.3 * (TAU * 240.0 * (index % SECOND) as f32 / RATE as f32).sin() } else { 0.0 }
}

/// What is heard, on the clock of what is said.
fn converse(phase: Duration, folder: &Path) -> Result<Vec<f32>> {
    let server = Served::start(folder, "--side 10")?;
    let relay = Relay::to(server.address, Faults { loss: LOSS, ..Faults::default() });
    std::thread::sleep(phase);
    let mut speaker = Visitor::join(relay.address, "mouth")?;
    let mut listener = Visitor::join(relay.address, "ear")?;
    let mut mouth = Mouth::new(Filter::Natural)?;
    let ear = Rc::new(RefCell::new(Ear::new(Layout::Stereo)));
    let shared = ear.clone();
    listener.client.on_arrival(move |heard| shared.borrow_mut().hear(heard));

    let started = Instant::now();
    let mut heard = Vec::new();
    while heard.len() < SECONDS * SECOND {
        let due = heard.len()..samples_in(started.elapsed()) as usize;
        let mut stereo = vec![0.0; 2 * due.len()];
        ear.borrow_mut().fill(&mut stereo);
        heard.extend(stereo.chunks(2).map(|both| both[0].hypot(both[1])));
        mouth
            .say(&Vec::from_iter(due.map(beep)))?
            .into_iter()
            .try_for_each(|voice| speaker.bus.input(voice))?;
        speaker.advance()?;
        listener.advance()?;
        std::thread::sleep(POLL_EVERY);
    }
    ensure!(speaker.client.has_datagrams() && listener.client.has_datagrams(), "the voice has gone by TCP");
    Ok(heard)
}

fn delay(folder: &Path) -> Result<Figures> {
    let (mut delays_ms, mut end_delays_ms, mut frames, mut gaps) = (Vec::new(), Vec::new(), 0, 0);
    let milliseconds = |samples: usize| samples as f64 * 1e3 / f64::from(RATE);
    for conversation in 0..CONVERSATIONS {
        let heard = converse(avatars::TICK * conversation / CONVERSATIONS, folder)?;
        let loudest = heard.iter().copied().fold(0.0, f32::max);
        ensure!(loudest > 0.0, "nothing was heard");
        let is_loud = |sample: &f32| *sample > loudest / 5.0;
        for second in heard.chunks_exact(SECOND).skip(2) {
            let onset = second.iter().position(is_loud).unwrap_or(SECOND);
            let end = second.iter().rposition(is_loud).unwrap_or(SECOND);
            delays_ms.push(milliseconds(onset));
            end_delays_ms.push(milliseconds(end.saturating_sub(SOUNDING)));
            let sounding = second[onset..].chunks(FRAME).take(SOUNDING / FRAME - 2);
            frames += sounding.len();
            gaps += sounding.filter(|frame| !frame.iter().any(is_loud)).count();
        }
    }
    Ok(figures([
        ("mouth_to_ear_median_ms", percentile(delays_ms.clone(), 50)),
        ("mouth_to_ear_max_ms", percentile(delays_ms, 100)),
        ("end_of_beep_max_ms", percentile(end_delays_ms, 100)),
        ("silent_frames_percent", 100.0 * gaps as f64 / frames as f64),
    ]))
}

pub fn run(folder: &Path) -> Result<Vec<(String, Figures)>> {
    Ok(vec![
        ("voice".to_owned(), delay(folder)?),
        ("net_200_talking".to_owned(), crate::net::talking(folder)?),
    ])
}
