//! Watches how a log's time moves, to tell rollbacks from rows that are out of order and from a new round.
//!
//! Invariant: rows are replaced only where nothing else explains the log. In doubt, the user is asked.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::versions::is_doubled;
use crate::import::clock::Timeline;
use crate::import::message::Message;
use crate::import::options::Repeats;
use crate::import::row::Place;

/// Netcode goes back a few frames. Two seconds is rather a new round, or a loaded game.
const DEEPEST_ROLLBACK: i128 = 120;
/// The same, for a step back over nearly all of the log.
const DEEPEST_TO_START: i128 = 10;
const REMEMBERED_SUBJECTS: usize = 100_000;

/// What a log needs before it can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum Mending {
    None,
    Sort,
    LastVersions { splits_doubled: bool },
}

/// A step back in time.
#[derive(Clone, Copy)]
struct Rewind {
    place: Place,
    from: i128,
    to: i128,
}

/// Rows that stand together and have one moment.
#[derive(Default)]
struct Visit {
    moment: i128,
    subjects: Vec<u64>,
}

pub(in crate::import) struct Survey {
    timeline: Timeline,
    pub rows: u64,
    /// From the earliest moment to the latest.
    pub moments: Option<RangeInclusive<i128>>,
    pub visits: u64,
    /// How often the time has gone back.
    pub rewinds: u64,
    visit: Visit,
    /// The step back that began the present visit.
    rewind: Option<Rewind>,
    /// The latest frames, in order.
    recent: VecDeque<Visit>,
    by_subject: FxHashMap<u64, RangeInclusive<i128>>,
    rollbacks: u64,
    first_rollback: Option<Rewind>,
    /// How many visits have been to a frame that had the same subjects.
    repeats: u64,
    /// A rollback that has not yet run up to where it began.
    pending: Option<Rewind>,
    /// How many never did, and the first of them.
    unfinished: (u64, Option<Rewind>),
    /// A short step back to the first frame, until the log gets further than it was.
    restart: Option<Rewind>,
    /// The first long step back into what a subject has been through.
    long_rewind: Option<Rewind>,
    /// The subjects that frames have had lately.
    usual: Vec<u64>,
    irregular: u64,
    doubled: u64,
}

impl Survey {
    pub fn new(timeline: Timeline) -> Self {
        Self {
            timeline,
            rows: 0,
            moments: None,
            visits: 0,
            rewinds: 0,
            visit: Visit::default(),
            rewind: None,
            recent: VecDeque::new(),
            by_subject: FxHashMap::default(),
            rollbacks: 0,
            first_rollback: None,
            repeats: 0,
            pending: None,
            unfinished: (0, None),
            restart: None,
            long_rewind: None,
            usual: Vec::new(),
            irregular: 0,
            doubled: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, message: &Message) {
        let &Message { moment, subject, place, .. } = message;
        if self.rows == 0 || moment != self.visit.moment {
            self.begin_visit(moment, subject, place);
        }
        self.rows += 1;
        if self.timeline == Timeline::Frames {
            self.visit.subjects.push(subject);
        }
        let has_room = self.by_subject.len() < REMEMBERED_SUBJECTS;
        match self.by_subject.get_mut(&subject) {
            Some(seen) => *seen = moment.min(*seen.start())..=moment.max(*seen.end()),
            None if has_room => _ = self.by_subject.insert(subject, moment..=moment),
            None => {}
        }
    }

    fn begin_visit(&mut self, moment: i128, subject: u64, place: Place) {
        let previous = self.visit.moment;
        self.end_visit();
        let (first, latest) = self.moments.clone().unwrap_or(moment..=moment).into_inner();
        self.moments = Some(first.min(moment)..=latest.max(moment));
        self.visit.moment = moment;
        self.visits += 1;
        if self.rows == 0 || moment > previous {
            return;
        }
        self.rewinds += 1;
        let rewind = Rewind { place, from: latest, to: moment };
        let is_long = match self.timeline {
            Timeline::Frames => {
                latest - moment
                    > if 10 * (moment - first) <= latest - first {
                        DEEPEST_TO_START
                    } else {
                        DEEPEST_ROLLBACK
                    }
            }
            _ => self.rows >= 10 && 2 * (previous - moment) > latest - first,
        };
        if !is_long {
            self.rewind = Some(rewind);
        } else if self
            .by_subject
            .get(&subject)
            .is_some_and(|seen| moment < *seen.end() && self.is_near(moment, seen))
        {
            self.long_rewind.get_or_insert(rewind);
        }
    }

    /// Whether a moment is within what a subject has been through. A new round's first time may lie a little before.
    fn is_near(&self, moment: i128, seen: &RangeInclusive<i128>) -> bool {
        let slack = if self.timeline == Timeline::Frames { 0 } else { (seen.end() - seen.start()) / 10 };
        moment >= seen.start() - slack
    }

    fn end_visit(&mut self) {
        let rewind = self.rewind.take();
        if self.visit.subjects.is_empty() {
            return;
        }
        let Visit { moment, subjects } = &self.visit;
        let latest = self.recent.back().map(|frame| frame.moment);
        if is_doubled(subjects, &self.usual) {
            self.doubled += 1;
        } else if *subjects != self.usual || latest.is_some_and(|latest| *moment > latest + 1) {
            self.irregular += u64::from(latest.is_some());
            self.usual.clone_from(subjects);
        }
        if latest < Some(*moment) {
            self.add_latest()
        } else {
            self.add_earlier(rewind)
        }
        self.visit.subjects.clear();
    }

    fn add_latest(&mut self) {
        if let Some(rewind) = self.pending.take() {
            self.unfinished = (self.unfinished.0 + 1, self.unfinished.1.or(Some(rewind)));
        }
        self.restart = None;
        let moment = self.visit.moment;
        let spare =
            self.recent.pop_front_if(|oldest| moment - oldest.moment > DEEPEST_ROLLBACK).unwrap_or_default();
        self.recent.push_back(std::mem::replace(&mut self.visit, spare));
    }

    fn add_earlier(&mut self, rewind: Option<Rewind>) {
        let Visit { moment, subjects } = &mut self.visit;
        let index = match self.recent.binary_search_by_key(moment, |frame| frame.moment) {
            Ok(index) => index,
            Err(0) => return,
            Err(index) => {
                return self.recent.insert(index, Visit { moment: *moment, subjects: subjects.clone() });
            }
        };
        let is_latest = index + 1 == self.recent.len();
        let known = &mut self.recent[index].subjects;
        subjects.sort_unstable();
        if !known.iter().any(|subject| subjects.binary_search(subject).is_ok()) {
            return known.append(subjects);
        }
        self.repeats += 1;
        if let Some(rewind) = rewind {
            self.rollbacks += 1;
            self.first_rollback.get_or_insert(rewind);
            self.pending = Some(rewind);
            let is_to_start = self.moments.as_ref().is_some_and(|moments| rewind.to == *moments.start());
            self.restart = self.restart.or(is_to_start.then_some(rewind));
        }
        self.pending = self.pending.filter(|_| !is_latest);
    }

    /// Whether frames that have everybody twice have come again. Otherwise, they may have two events for each.
    fn has_doubled_frames(&self) -> bool {
        let has_several_subjects = self.usual.iter().any(|subject| *subject != self.usual[0]);
        let is_regular = 10 * self.irregular <= self.visits && 2 * self.doubled < self.visits;
        self.doubled > 0 && is_regular && (has_several_subjects || self.rollbacks > 0 && self.visits >= 50)
    }

    /// `has_events` says that several rows of a frame are known to be about the same subject.
    pub fn verdict(
        &mut self,
        repeats: Option<Repeats>,
        has_events: bool,
        has_actors: bool,
    ) -> Result<Mending> {
        self.end_visit();
        let in_order = if self.rewinds == 0 { Mending::None } else { Mending::Sort };
        let splits_doubled = self.has_doubled_frames() && (!has_events || self.rollbacks > 0);
        let is_shuffled = self.timeline != Timeline::Frames && 10 * self.rewinds > self.rows;
        let unfinished = self.unfinished.1.filter(|_| 10 * self.unfinished.0 > self.rollbacks);
        // Where nearly every frame comes again, things that nothing tells apart may be taking turns.
        let takes_turns = !has_actors && self.visits >= 20 && 100 * self.repeats >= 45 * self.visits;
        let doubt = self.long_rewind.filter(|_| !is_shuffled).or(self.restart).or(unfinished);
        match (repeats, doubt.or(self.first_rollback.filter(|_| takes_turns))) {
            (Some(Repeats::Last), _) => Ok(Mending::LastVersions { splits_doubled: true }),
            (Some(_), _) => Ok(in_order),
            (None, Some(Rewind { place, from, to })) => bail!(
                "{place}: the time goes back from {} to {}, which could be a rollback, a new round or rows out of order; \
                 add --repeats last to keep each frame's last version, --repeats append to go on counting, \
                 --repeats keep to sort the lines, or --actor if its rows are about several",
                self.timeline.text(from),
                self.timeline.text(to)
            ),
            (None, None) if self.rollbacks > 0 || splits_doubled => {
                Ok(Mending::LastVersions { splits_doubled })
            }
            (None, None) => Ok(in_order),
        }
    }
}
