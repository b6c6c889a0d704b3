//! What one client says and hears, beside its bus.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use afteraction::Bus;
use afteraction_net::Client;
use anyhow::Result;

use super::{Ear, Layout, Mouth, Talker, WavFile};
use crate::client::Me;
use crate::protocol::{Filter, Request};

#[derive(Default)]
pub struct Headset {
    pub talker: Option<Talker>,
    /// The microphone's samples go nowhere unless this is set.
    pub is_key_held: bool,
    /// The player's choice, which counts before the server has confirmed it.
    chosen: Option<Filter>,
    is_choice_sent: bool,
    filter: Filter,
    microphone: Option<(Receiver<Vec<f32>>, Mouth)>,
    file: Option<(WavFile, Arc<Mutex<Ear>>, Duration)>,
    #[cfg(feature = "sound")]
    streams: Vec<cpal::Stream>,
}

fn ear_of(client: &mut Client, layout: Layout) -> Arc<Mutex<Ear>> {
    let ear = Arc::new(Mutex::new(Ear::new(layout)));
    let shared = Arc::downgrade(&ear);
    client.on_arrival(move |heard| {
        shared
            .upgrade()
            .iter()
            .for_each(|ear| ear.lock().unwrap_or_else(PoisonError::into_inner).hear(heard));
    });
    ear
}

impl Headset {
    pub fn choose(&mut self, filter: Filter) {
        self.chosen = Some(filter);
        self.is_choice_sent = false;
    }

    #[cfg(feature = "window")]
    pub fn choose_next(&mut self) {
        let all = <Filter as clap::ValueEnum>::value_variants();
        self.choose(all.iter().copied().find(|&filter| filter > self.filter).unwrap_or_default());
    }

    pub fn hear_into(&mut self, file: WavFile, client: &mut Client, layout: Layout) {
        self.file = Some((file, ear_of(client, layout), Duration::ZERO));
    }

    /// The game goes on without a device that cannot be opened.
    #[cfg(feature = "sound")]
    pub fn open_devices(&mut self, client: &mut Client, layout: Layout) -> Result<()> {
        match super::device::loudspeakers(&ear_of(client, layout), layout) {
            Ok(stream) => self.streams.push(stream),
            Err(error) => {
                eprintln!("warning: you will hear nobody, since no loudspeakers can be opened: {error:#}")
            }
        }
        match self.talker.is_none().then(super::device::microphone) {
            Some(Ok((stream, periods))) => {
                self.streams.push(stream);
                self.microphone = Some((periods, Mouth::new(self.filter)?));
            }
            Some(Err(error)) => {
                eprintln!("warning: nobody will hear you, since no microphone can be opened: {error:#}")
            }
            None => {}
        }
        Ok(())
    }

    /// Call it every frame, ahead of the client.
    pub fn advance(&mut self, bus: &Bus, elapsed: Duration) -> Result<()> {
        if let Some((file, ear, length)) = &mut self.file {
            *length += elapsed;
            file.listen_until(*length, &mut ear.lock().unwrap_or_else(PoisonError::into_inner))?;
        }
        let me = bus.get::<Me>();
        let profile = me.profile.filter(|_| me.review.is_none());
        let filter = self.chosen.or(profile.map(|profile| profile.voice)).unwrap_or(self.filter);
        let has_changed = std::mem::replace(&mut self.filter, filter) != filter;
        let mut voices = Vec::new();
        if let Some((periods, mouth)) = &mut self.microphone {
            if has_changed {
                mouth.set_filter(filter);
            }
            for mut samples in periods.try_iter() {
                // Silence still counts the time.
                if !self.is_key_held || profile.is_none() {
                    samples.fill(0.0);
                }
                voices.extend(mouth.say(&samples)?);
            }
        }
        if profile.is_none() {
            return Ok(());
        }
        if let Some(filter) = self.chosen.filter(|_| !self.is_choice_sent) {
            bus.input(Request::ChooseVoice(filter))?;
            self.is_choice_sent = true;
        }
        if let Some(talker) = &mut self.talker {
            voices.extend(talker.advance(elapsed, filter)?);
        }
        Ok(voices.into_iter().try_for_each(|voice| bus.input(voice))?)
    }

    pub fn finish(self) -> Result<()> {
        self.file.map_or(Ok(()), |(file, ..)| file.finish())
    }
}
