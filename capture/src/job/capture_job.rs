//! A replay that stops at each moment to be captured, and asks the game's own loop for pictures.

use std::collections::{BTreeMap, VecDeque};
use std::process::ExitCode;
use std::time::Instant;

use afteraction_core::access::ListCombinations;
use afteraction_core::text::suggest;
use afteraction_core::{Bus, State, Value};
use afteraction_replayer::Player;
use afteraction_store::ReplayError;

use super::data::{Capture, differences, state_value};
use super::error::{JobError, Result};
use super::poses::PoseCaptures;
use super::rig_spec::RigSpec;
use super::task::{Picture, Sink, Taken, Task, What};
use crate::{Camera, Image, ObjectIds, Pose, Rig, SceneGraph};

/// A picture that a [`CaptureJob`] wants, of the present state of its bus.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShotRequest {
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// A rig's camera, or none for the game's own view.
    pub camera: Option<Camera>,
    /// Whether to render object ids as well.
    pub object_ids: bool,
    /// Lines in world space to draw in it, which show where a rig stands.
    pub wireframe: Vec<[[f32; 3]; 2]>,
}

/// Observers are shown this many ticks before a picture, to build up their effects.
pub const RUN_UP_TICKS: u64 = 120;

type SceneSource = Box<dyn FnMut(&State) -> SceneGraph>;

/// The work of `test`, `accept`, `shot` or `view`, for a game's loop to drive.
///
/// Name the renderer, then [`poll`](Self::poll), draw and [`answer`](Self::answer) until nothing is asked
/// for, and return [`finish`](Self::finish) from `main`. An answer may come frames later: until then
/// the bus stands still, and `poll` repeats the request.
pub struct CaptureJob {
    player: Player,
    size: [u32; 2],
    tasks: VecDeque<Task>,
    /// The pictures still wanted for the first task.
    requests: VecDeque<(Option<String>, ShotRequest)>,
    asked: Option<Instant>,
    renderer: Option<String>,
    scene: Option<SceneSource>,
    poses: PoseCaptures,
    captures: BTreeMap<String, Box<dyn Capture>>,
    sink: Box<dyn Sink>,
    error: Option<JobError>,
    exit: Box<dyn FnOnce(Result<()>) -> ExitCode>,
}

/// Makes a job. `exit` reports how it went.
pub fn new_job(
    mut player: Player,
    size: [u32; 2],
    tasks: Vec<Task>,
    sink: Box<dyn Sink>,
    exit: Box<dyn FnOnce(Result<()>) -> ExitCode>,
) -> CaptureJob {
    let mut poses = PoseCaptures::default();
    if !tasks.is_empty() {
        player.bus_mut().list_combinations();
    }
    CaptureJob {
        player,
        size,
        tasks: tasks.into_iter().filter_map(|task| poses.adopt(task)).collect(),
        poses,
        requests: VecDeque::new(),
        asked: None,
        renderer: None,
        scene: None,
        captures: BTreeMap::new(),
        sink,
        error: None,
        exit,
    }
}

impl CaptureJob {
    /// The game at the tick to draw.
    pub fn bus(&self) -> &Bus {
        self.player.bus()
    }

    /// The game, for adding observers before the first poll. They see every tick.
    pub fn bus_mut(&mut self) -> &mut Bus {
        self.player.bus_mut()
    }

    /// Whether any picture will be asked for. If not, no renderer is needed.
    pub fn needs_pictures(&self) -> bool {
        self.sink.asks_for_pictures()
            || self.tasks.iter().any(|task| matches!(task.what, What::Picture { .. }))
    }

    /// Names what draws the pictures, such as `llvmpipe`. Each renderer has references of its own.
    pub fn set_renderer(&mut self, name: &str) {
        self.renderer = Some(name.to_owned());
    }

    /// Says how to describe the scene, for `scene` captures and for rigs that stand around a node.
    pub fn set_scene(&mut self, describe: impl FnMut(&State) -> SceneGraph + 'static) {
        self.scene = Some(Box::new(describe));
    }

    /// Says how to get the pose of a character by name, for `poses` captures. There is none while it
    /// does not exist.
    pub fn set_poses(&mut self, pose: impl FnMut(&State, &str) -> Option<Pose> + 'static) {
        self.poses.source = Some(Box::new(pose));
    }

    /// Adds a kind of capture, which cases ask for by this name.
    pub fn add_capture(&mut self, kind: &str, capture: impl Capture + 'static) {
        self.captures.insert(kind.to_owned(), Box::new(capture));
    }

    /// Builds the game anew, for one that is built with its renderer only now. Call it before the first poll.
    pub fn rebuild_game(&mut self) -> std::result::Result<(), ReplayError> {
        self.player.rebuild()
    }

    /// Stops at each of so many ticks before the next picture of the game's own view, and gives that picture's size.
    ///
    /// It is for effects that build up in the renderer: draw each tick, and [`poll`](Self::poll) when there is none left.
    pub fn run_up(&mut self, ticks: u64) -> Option<[u32; 2]> {
        if !self.requests.is_empty() || self.error.is_some() {
            return None;
        }
        if self.tasks.is_empty() {
            self.tasks.push_back(self.sink.next_task(&mut self.player)?);
        }
        let is_picture = |task: &Task| matches!(task.what, What::Picture { .. });
        let next = self.tasks.iter().position(is_picture)?;
        let shows_own_view = |task: &&Task| match &task.what {
            What::Picture { rig, .. } => rig.as_ref().is_none_or(|rig| rig.wireframe),
            _ => false,
        };
        let wanted = self.tasks.iter().find(shows_own_view)?.tick;
        let present = self.player.seek_target().unwrap_or(self.player.tick());
        let stop = (present + 1).max(wanted.saturating_sub(ticks));
        if stop >= self.tasks[next].tick.min(self.player.recording().end()) {
            return None;
        }
        self.error = self.run_tasks_to(stop).err();
        self.error.is_none().then_some(self.size)
    }

    /// No picture may be due by then.
    fn run_tasks_to(&mut self, tick: u64) -> Result<()> {
        while let Some(task) = self.tasks.pop_front_if(|task| task.tick <= tick) {
            self.begin(&task)?;
        }
        self.run_to(tick)
    }

    /// Runs on to the next picture, and says what it should be. There is none when the job is over.
    /// Under `view`, it waits until the page wants one.
    pub fn poll(&mut self) -> Option<ShotRequest> {
        while self.requests.is_empty() && self.error.is_none() {
            let task = self.tasks.pop_front().or_else(|| self.sink.next_task(&mut self.player))?;
            self.error = self.begin(&task).err();
            if !self.requests.is_empty() {
                self.tasks.push_front(task);
            }
        }
        let (_, request) = self.requests.front().filter(|_| self.error.is_none())?;
        self.asked.get_or_insert_with(Instant::now);
        Some(request.clone())
    }

    fn scene(&mut self) -> Result<SceneGraph> {
        let missing =
            || JobError::Game("this needs the game's scene graph; call `CaptureJob::set_scene`".to_owned());
        Ok(self.scene.as_mut().ok_or_else(missing)?(self.player.bus()))
    }

    /// Stepping, not seeking, lets observers build up what they draw.
    fn run_to(&mut self, tick: u64) -> Result<()> {
        self.player.seek_target().map_or(Ok(()), |target| self.player.seek(target))?;
        self.poses.take(self.player.bus())?;
        while self.player.tick() < tick && self.player.step()? {
            self.poses.take(self.player.bus())?;
        }
        Ok(())
    }

    fn begin(&mut self, task: &Task) -> Result<()> {
        self.run_to(task.tick)?;
        let (kind, tolerance) = match &task.what {
            What::Picture { rig, object_ids } => {
                return self.request_pictures(task, rig.as_ref(), *object_ids);
            }
            What::Data { kind, tolerance } => (kind.as_str(), *tolerance),
            What::Poses { .. } => return Ok(()),
            What::Assertion => ("state", 0.0),
        };
        if let Some(capture) = self.captures.get_mut(kind).filter(|_| !matches!(task.what, What::Assertion)) {
            let value = capture.take(self.player.bus())?;
            return self.sink.take(
                task,
                Taken::Data(value, &|reference, actual| capture.compare(reference, actual, tolerance)),
            );
        }
        let value = match kind {
            "state" => state_value(self.bus())?,
            "scene" => Value::of(&self.scene()?)?,
            _ => {
                let known = self.captures.keys().map(String::as_str).chain([
                    "screenshot",
                    "state",
                    "scene",
                    "poses",
                    "frame_times",
                ]);
                return Err(JobError::Game(format!(
                    "there is no kind of capture {kind:?}; {}",
                    suggest(kind, known)
                )));
            }
        };
        self.sink
            .take(task, Taken::Data(value, &|reference, actual| differences(reference, actual, tolerance)))
    }

    fn request_pictures(&mut self, task: &Task, rig: Option<&RigSpec>, object_ids: bool) -> Result<()> {
        let [width, height] = self.size;
        let plain = ShotRequest { width, height, camera: None, object_ids, wireframe: Vec::new() };
        let Some(spec) = rig else {
            self.requests.push_back((None, plain));
            return Ok(());
        };
        let mut centre = spec.centre;
        if let Some(path) = &spec.around {
            let scene = self.scene()?;
            let Some((_, node)) = scene.nodes().find(|(known, _)| known == path) else {
                let remedy = suggest(path, scene.nodes().map(|(known, _)| known));
                return self.sink.take(
                    task,
                    Taken::Missed(format!("the scene has no {path:?} at tick {}; {remedy}", task.tick)),
                );
            };
            centre = std::array::from_fn(|axis| centre[axis] + node.translation[axis]);
        }
        let rig = match spec.radius {
            Some(radius) => Rig::fitting(spec.solid, spec.half, centre, radius, width as f32 / height as f32),
            None => Rig::around(spec.solid, spec.half, centre, spec.distance.unwrap_or(1.0)),
        };
        let views = rig.cameras().into_iter().zip(1..);
        self.requests.extend(views.map(|(camera, view)| {
            (Some(format!("view-{view:02}")), ShotRequest { camera: Some(camera), ..plain.clone() })
        }));
        self.requests.extend(
            spec.wireframe
                .then(|| (Some("rig".to_owned()), ShotRequest { wireframe: rig.wireframe(), ..plain })),
        );
        Ok(())
    }

    /// Gives the picture that was asked for, with its object ids if those were.
    pub fn answer(&mut self, image: Image, objects: Option<ObjectIds>) {
        if self.error.is_none() {
            self.error = self.deliver(image, objects).err();
        }
    }

    fn deliver(&mut self, image: Image, objects: Option<ObjectIds>) -> Result<()> {
        let mistake = |text: &str| JobError::Game(text.to_owned());
        let unasked = || {
            mistake("a picture was given that was not asked for; call `CaptureJob::poll` before each answer")
        };
        let (asked, (view, request)) =
            self.asked.take().zip(self.requests.pop_front()).ok_or_else(unasked)?;
        let renderer = self
            .renderer
            .as_deref()
            .ok_or_else(|| mistake("the renderer has no name; call `CaptureJob::set_renderer`"))?;
        if request.object_ids && objects.is_none() {
            return Err(mistake(
                "object ids were asked for, but the game gave none; render them, or do not ask for them",
            ));
        }
        let picture =
            Picture { view, image, objects: objects.filter(|_| request.object_ids), took: asked.elapsed() };
        self.sink.take(self.tasks.front().ok_or_else(unasked)?, Taken::Picture(picture, renderer))?;
        if self.requests.is_empty() {
            self.tasks.pop_front();
        }
        Ok(())
    }

    /// Ends the job, and gives what `main` should return. If a picture is still wanted, that is exit code 2.
    pub fn finish(mut self) -> ExitCode {
        if self.poll().is_some() {
            return self.fail("the game drew no picture; have it answer `Launch::Capture`");
        }
        let ended = self.error.take().map_or_else(|| self.wrap_up(), Err);
        self.end(ended)
    }

    fn wrap_up(&mut self) -> Result<()> {
        if !self.poses.is_empty() {
            self.run_to(u64::MAX)?;
            self.poses.finish(&mut *self.sink)?;
        }
        self.sink.take_combinations(self.player.bus_mut().listed_combinations())?;
        self.sink.finish()
    }

    /// The sink goes first, so that nobody waits for a picture from it while `exit` runs.
    fn end(self, ended: Result<()>) -> ExitCode {
        drop(self.sink);
        (self.exit)(ended)
    }

    /// Ends the job with exit code 2, because the game cannot draw: it found no graphics adapter, say.
    pub fn fail(self, reason: impl std::fmt::Display) -> ExitCode {
        self.end(Err(JobError::Game(format!("{reason:#}"))))
    }
}

impl std::fmt::Debug for CaptureJob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CaptureJob")
            .field("tick", &self.player.tick())
            .field("tasks", &self.tasks.len())
            .finish_non_exhaustive()
    }
}
