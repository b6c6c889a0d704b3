//! Re-simulates a recording and holds every tick against what was stored.

mod messages;
mod state;
mod verdict;

use std::ops::ControlFlow;

use afteraction_core::driver::{self, Directory, Keyframe};
use afteraction_core::text::side;
use afteraction_core::value::{for_each_difference, whole_difference};
use afteraction_store::{self as store, ReplayError};
use state::StateCheck;
pub use verdict::{Divergence, Evidence, EvidenceKind, Verdict};

use crate::Result;
use crate::engine::Engine;

struct Run {
    engine: Engine,
    state: StateCheck,
    directory: Directory,
    verdict: Verdict,
}

pub(crate) fn run(engine: Engine, progress: &mut dyn FnMut(u64)) -> Result<Verdict> {
    let recording = engine.recording.clone();
    let first_keyframe = store::keyframe_at(&recording, recording.start())?;
    let context = context(&engine, first_keyframe.as_ref());
    let mut run = Run {
        state: StateCheck::new(&engine),
        directory: Directory::new(&engine.bus, &store::header(&recording).omissions),
        verdict: Verdict { recorded_crash: recording.crash().cloned(), context, ..Verdict::default() },
        engine,
    };
    let mut evidence =
        first_keyframe.map_or(Ok(Vec::new()), |first| run.state.against_keyframe(&run.engine, &first))?;
    let mut tick = recording.start();
    while evidence.is_empty()
        && run.verdict.replayed_crash.is_none()
        && run.engine.bus.tick() < recording.end()
    {
        tick = run.engine.bus.tick();
        progress(tick);
        match run.check_tick(tick) {
            Ok(found) => (evidence, run.verdict.ticks_checked) = (found, run.verdict.ticks_checked + 1),
            Err(ReplayError::Gap { ticks }) if run.resume_from(ticks.end)? => {}
            Err(ReplayError::Gap { .. }) => break,
            Err(error) => return Err(error),
        }
    }
    if run.verdict.ticks_checked == 0 && evidence.is_empty() {
        return Err(ReplayError::Unsupported("the recording has no ticks to check; record at least one"));
    }
    let blamed = evidence.iter().find(|evidence| evidence.kind == EvidenceKind::State).or(evidence.first());
    run.verdict.first =
        blamed.map(|blamed| blamed.name.clone()).map(|part| Divergence { tick, part, evidence });
    if run.verdict.first.is_some() {
        run.verdict.suspects = driver::suspects(&run.engine.bus);
    }
    run.verdict.uncompared = run.state.uncompared.into_iter().collect();
    Ok(run.verdict)
}

impl Run {
    fn check_tick(&mut self, tick: u64) -> Result<Vec<Evidence>> {
        let info = self.engine.cursor.block(tick)?.info(tick);
        match self.engine.run_tick() {
            Err(ReplayError::Crashed(crash)) => {
                self.verdict.replayed_crash = Some(crash);
                // A process that was killed outright leaves no record of why its last tick is its last.
                let may_have_died =
                    info.died || (info.lacks_derived && tick + 1 == self.engine.recording.end());
                let crash = Evidence {
                    kind: EvidenceKind::Crash,
                    name: "aa.crash".into(),
                    actor: None,
                    difference: None,
                };
                return Ok(if may_have_died { Vec::new() } else { vec![crash] });
            }
            outcome if info.died => return outcome.map(|()| Vec::new()),
            outcome => outcome?,
        }
        let unmatched = driver::unmatched_external(&self.engine.bus);
        let is_cut_short = info.lacks_derived && tick + 1 == self.engine.recording.end();
        let mut evidence =
            Vec::from_iter(unmatched.filter(|_| !is_cut_short).map(|(name, recorded)| Evidence {
                kind: EvidenceKind::External,
                name: name.to_owned(),
                actor: None,
                difference: recorded.map(|recorded| whole_difference(Some(recorded.clone()), None)),
            }));
        self.directory.enter(driver::log(&self.engine.bus));
        if !info.lacks_derived {
            evidence.extend(messages::first_mismatch(
                &mut self.engine,
                &self.directory,
                &mut self.state.uncompared,
            )?);
        }
        self.directory.leave(driver::log(&self.engine.bus), |_, _| {});
        evidence.extend(self.state.after_tick(&mut self.engine, tick)?);
        Ok(evidence)
    }

    /// Goes on from the first keyframe after lost ticks, if there is one.
    fn resume_from(&mut self, tick: u64) -> Result<bool> {
        let recording = self.engine.recording.clone();
        let Some(entry) = store::keyframes(&recording).iter().find(|entry| entry.span.first_tick >= tick)
        else {
            return Ok(false);
        };
        self.engine.restore(&store::keyframe(&recording, entry)?)?;
        self.directory = Directory::new(&self.engine.bus, &store::header(&recording).omissions);
        Ok(true)
    }
}

fn context(engine: &Engine, first_keyframe: Option<&Keyframe>) -> Vec<String> {
    let (recording, (game, setup)) = (&engine.recording, driver::recipe(&engine.bus));
    let mut lines = Vec::new();
    let mut compare = |what: &str, recorded: &str, replayed: &str| {
        if recorded != replayed {
            lines.push(format!("{what}: recorded {recorded}, replayed {replayed}"));
        }
    };
    compare("game version", recording.version(), game.version());
    compare("platform", recording.platform(), &afteraction_recorder::platform());
    let _ = for_each_difference(recording.setup(), setup, false, &mut |field, a, b| {
        compare(&format!("setup {field}"), &side(a), &side(b));
        ControlFlow::Continue(())
    });
    for recorded in first_keyframe.iter().flat_map(|keyframe| &keyframe.assets) {
        let asset = driver::assets(&engine.bus).find(|asset| asset.name == recorded.name);
        let replayed = asset.map_or("nothing".to_owned(), |asset| format!("{:016x}", asset.fingerprint));
        compare(&format!("asset {}", recorded.name), &format!("{:016x}", recorded.fingerprint), &replayed);
    }
    lines.extend(recording.gaps().map(|gap| format!("the recording has lost {}", store::ticks_text(&gap))));
    lines
}
