//! Does what controllers ask for.

use afteraction_core::Bus;

use super::Server;
use super::review::Reviewer;
use crate::control::{REPLY, REQUEST, Reply};
use crate::error::{Result, refuse};
use crate::link::only;
use crate::{Request, ServerStatus};

impl Server {
    /// One request from each in a call, which bounds the time that they take.
    pub(super) fn obey_controllers(&mut self, bus: &mut Bus) {
        for mut link in std::mem::take(&mut self.controllers) {
            if let Some(mut packet) = link.receive().filter(|packet| !packet.entries.is_empty()) {
                let reply: Reply = match only(&mut packet, REQUEST) {
                    Some(request) => self.request(bus, &request).map_err(|error| error.to_string()),
                    None => Err("this server does not know that request; update it".to_owned()),
                };
                link.send_one(REPLY, &reply);
            }
            link.flush();
            if link.ending().is_some() { self.admission.see_out(link) } else { self.controllers.push(link) }
        }
    }

    fn reviewer(&mut self) -> Result<&mut Reviewer> {
        self.reviewer.as_mut().map_or_else(|| refuse("no review is being shown; begin one first"), Ok)
    }

    /// Does what a [`Controller`](crate::Controller) can ask for. Stopping waits until the file is on disk.
    pub fn request(&mut self, bus: &mut Bus, request: &Request) -> Result<ServerStatus> {
        let mut recordings = Vec::new();
        match request {
            Request::Status => {}
            Request::List => recordings = self.recordings.list()?,
            Request::Start(name) => self.recordings.start(name, bus)?,
            Request::Stop => self.recordings.stop(bus)?,
            Request::Tag(name) => self.recordings.recorder()?.tag(bus, name, "")?,
            Request::Keyframe => self.recordings.recorder()?.keyframe(bus)?,
            Request::Review(_) if self.witness.is_some() => {
                return refuse(
                    "a standby could not go on from a review; show it on a server without a witness",
                );
            }
            Request::Review(name) => {
                let mut reviewer = Reviewer::new(name, &self.recordings.open(name)?, bus, &self.clients)?;
                self.reviewer.take().into_iter().for_each(|earlier| reviewer.follow(earlier));
                self.reviewer = Some(reviewer);
            }
            Request::Pause | Request::Play => self.reviewer()?.player.set_paused(*request == Request::Pause),
            Request::Speed(speed @ 0.001..=1000.0) => self.reviewer()?.player.set_speed(*speed),
            Request::Speed(speed) => {
                return refuse(format!("a speed of {speed} cannot be shown; choose 0.001 to 1000"));
            }
            Request::Jump(jump) => self.reviewer()?.jump(jump)?,
            Request::EndReview => {
                self.reviewer()?;
                self.reviewer.take().into_iter().for_each(|reviewer| reviewer.end(bus, &self.clients));
            }
        }
        let (peers, status) = (&self.clients.borrow().peers, self.recordings.status());
        Ok(ServerStatus {
            tick: bus.tick(),
            clients: peers.len(),
            is_standby: self.is_standby(),
            has_standby: self.has_standby(),
            bytes_sent: self.bytes_to_former_clients
                + peers.values().map(|peer| peer.line.bytes_sent()).sum::<u64>(),
            review: self.reviewer.as_ref().map(Reviewer::status),
            recordings,
            error: status.error.clone().or_else(|| self.reviewer.as_ref()?.error.clone()),
            ..status
        })
    }
}
