//! The window of a replay.
//!
//! An exact seek builds the game's app anew, but a process gets only one event loop. So the window
//! belongs to a small app of ours, and whichever app of the game's is current draws into it. That also
//! keeps the viewer's keys away from the game.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use afteraction::{Player, ReplayError, Scrub, Session};
use bevy_app::{App, AppExit, TaskPoolPlugin, TerminalCtrlCHandlerPlugin, Update};
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_input::keyboard::KeyCode;
use bevy_input::mouse::MouseButton;
use bevy_input::{ButtonInput, InputPlugin};
use bevy_render::RenderApp;
use bevy_window::{CursorOptions, PrimaryWindow, RawHandleWrapper, Window, WindowPlugin};

use super::hold::{Borrowed, draw_held};
use super::{NO_RENDERER, loading};
use crate::engine::Engine;
use crate::input::{self, Held, Input, WindowReader, primary_window};
use crate::live::{Closing, FrameClock};
use crate::log;

/// How long a frame may spend on catching up with the timeline.
const CATCH_UP: Duration = Duration::from_millis(50);
const LONGEST_FRAME: Duration = Duration::from_millis(250);

struct ReplayWindow {
    /// It simulates, and its app is the one that draws.
    closing: Closing,
    /// A playback, which the keys control and which says what tick to show.
    timeline: Player,
    /// Whether the app has only ever been simulated. If not, it shows logged values.
    is_exact: bool,
    window: WindowReader,
    hand: Held,
    clock: FrameClock,
    /// The key that asked to take over. That blocks, so the title gets a frame to say so first.
    taking_over: Option<KeyCode>,
    title: String,
    notice: String,
}

pub(crate) fn show_replay(mut session: Session, mut timeline: Player) -> Result<ExitCode, String> {
    let player = session.player_mut().ok_or("there is no replay to show")?;
    timeline.set_paused(player.is_paused());
    timeline.seek(player.seek_target().unwrap_or(player.tick())).map_err(|error| error.to_string())?;
    player.seek(player.tick()).map_err(|error| error.to_string())?;

    let mut engine = Engine::of(session.bus());
    engine.app.get_sub_app(RenderApp).ok_or(NO_RENDERER)?;
    let world = engine.app.world_mut();
    let window =
        primary_window(world).and_then(|window| world.get::<Window>(window)).cloned().unwrap_or_default();
    drop(engine);

    let (title, mut shell) = (window.title.clone(), App::new());
    shell
        .add_plugins((
            bevy_log::LogPlugin::default(),
            TaskPoolPlugin::default(),
            InputPlugin,
            AssetPlugin::default(),
        ))
        .add_plugins(TerminalCtrlCHandlerPlugin)
        .init_asset::<bevy_image::Image>()
        .add_plugins(WindowPlugin { primary_window: Some(window), ..WindowPlugin::default() })
        .add_plugins((
            bevy_a11y::AccessibilityPlugin,
            bevy_input_focus::InputFocusPlugin,
            bevy_winit::WinitPlugin::default(),
        ))
        .add_systems(Update, frame);
    println!("{}  drag to scrub  Enter exact", Scrub::HELP);
    Ok(Closing::run(shell, session, |shell, closing| {
        let (window, hand, clock, taking_over, notice) = Default::default();
        shell.insert_non_send(ReplayWindow {
            closing,
            timeline,
            is_exact: true,
            window,
            hand,
            clock,
            taking_over,
            title,
            notice,
        });
    }))
}

fn frame(shell: &mut World) {
    let Some(mut replay_window) = shell.remove_non_send::<ReplayWindow>() else { return };
    if let Err(error) = replay_window.run(shell) {
        tracing::error!("{error}");
        replay_window.notice = error.to_string();
    }
    replay_window.draw(shell);
    shell.insert_non_send(replay_window);
}

impl ReplayWindow {
    fn run(&mut self, shell: &mut World) -> Result<(), ReplayError> {
        let (inputs, elapsed) = (self.window.read(shell), self.clock.lap(shell));
        inputs.iter().for_each(|input| self.hand.follow(input));
        if self.closing.session().player().is_none() {
            return self.play_live(shell, inputs, elapsed);
        }
        if let Some(key) = self.taking_over.take() {
            return self.take_over(shell, key);
        }
        for input in &inputs {
            let Input::Key(key) = input else { continue };
            let command = Scrub::for_key(key.key);
            let repeats = matches!(command, Some(Scrub::Step | Scrub::StepBack));
            match ((key.state.is_pressed() && (repeats || !key.repeat)).then_some(key.key), command) {
                (Some(KeyCode::Escape), _) => _ = shell.write_message(AppExit::Success),
                (Some(KeyCode::Enter), _) => self.make_exact()?,
                (Some(key), Some(Scrub::TakeOver)) => {
                    self.taking_over = Some(key);
                    return Ok(());
                }
                (Some(_), Some(command)) => self.steer(command)?,
                _ => {}
            }
        }
        let window = primary_window(shell).and_then(|window| shell.get::<Window>(window));
        let share = window.and_then(|window| Some(window.cursor_position()?.x / window.width()));
        if let Some(share) =
            share.filter(|_| shell.resource::<ButtonInput<MouseButton>>().pressed(MouseButton::Left))
        {
            self.steer(Scrub::To(share.into()))?;
        }
        self.follow_timeline(elapsed.min(LONGEST_FRAME))
    }

    fn target(&self) -> u64 {
        self.timeline.seek_target().unwrap_or(self.timeline.tick())
    }

    fn steer(&mut self, command: Scrub) -> Result<(), ReplayError> {
        let before = self.target();
        self.notice.clear();
        self.timeline.scrub(command)?;
        self.is_exact &= self.target() <= before + 1;
        Ok(())
    }

    fn make_exact(&mut self) -> Result<(), ReplayError> {
        if let Some(player) = self.closing.session().player_mut().filter(|_| !self.is_exact) {
            player.seek(player.recording().start())?;
            self.is_exact = true;
        }
        Ok(())
    }

    fn follow_timeline(&mut self, elapsed: Duration) -> Result<(), ReplayError> {
        let (deadline, simulated) = (Instant::now() + CATCH_UP, self.closing.session().bus().tick());
        let is_behind = self.is_exact && simulated < self.timeline.tick();
        self.timeline.advance(if is_behind { Duration::ZERO } else { elapsed })?;
        // There is nothing to show before the first frame, in which `Startup` makes the camera.
        if self.target() == 0 {
            self.timeline.step()?;
        }
        let target = self.target();
        self.is_exact &= simulated <= target;
        let (goal, session) = (if self.is_exact { target } else { 1 }, self.closing.session());
        let Some(player) = session.player_mut() else { return Ok(()) };
        while player.tick() < goal {
            let stepped = player.step().or_else(|error| {
                self.timeline.set_paused(true);
                self.timeline.seek(player.tick()).and(Err(error))
            })?;
            if !stepped || Instant::now() > deadline {
                break;
            }
        }
        Ok(())
    }

    fn take_over(&mut self, shell: &mut World, key: KeyCode) -> Result<(), ReplayError> {
        let target = self.target().max(1).min(self.timeline.recording().end());
        self.make_exact()?;
        let session = self.closing.session();
        session.player_mut().map_or(Ok(()), |player| player.begin_seek(target))?;
        let taken = session.take_over();
        if session.player().is_none() {
            self.hand.forget(key);
            let mut inputs = Engine::of(session.bus()).devices.held.handing_over_to(&self.hand);
            inputs.extend(WindowReader::introduce(shell));
            inputs.into_iter().try_for_each(|input| input.send(session.bus()))?;
            self.clock = FrameClock::default();
        }
        taken
    }

    fn play_live(
        &mut self,
        shell: &mut World,
        mut inputs: Vec<Input>,
        elapsed: Duration,
    ) -> Result<(), ReplayError> {
        let session = self.closing.session();
        inputs.extend(input::read_gamepads(Engine::of(session.bus()).app.world_mut()));
        inputs.into_iter().try_for_each(|input| input.send(session.bus()))?;
        let advanced = session.advance(elapsed);
        let mut engine = Engine::of(session.bus());
        if let Some(exit) = engine.app.should_exit().or(advanced.is_err().then(AppExit::error)) {
            shell.write_message(exit);
        }
        let world = engine.app.world_mut();
        let wanted = primary_window(world).and_then(|window| world.get::<CursorOptions>(window));
        if let Some((wanted, mut cursor)) =
            wanted.zip(primary_window(shell).and_then(|window| shell.get_mut::<CursorOptions>(window)))
            && (cursor.visible, cursor.grab_mode) != (wanted.visible, wanted.grab_mode)
        {
            *cursor = wanted.clone();
        }
        advanced
    }

    fn status(&mut self) -> String {
        let (title, notice, simulated) = (&self.title, &self.notice, self.closing.session().bus().tick());
        let is_compiling = loading::is_compiling(&Engine::of(self.closing.session().bus()).app);
        let kind = match self.closing.session().player() {
            None => return format!("{title}  LIVE  {notice}"),
            Some(_) if self.taking_over.is_some() => "rebuilding to take over".to_owned(),
            Some(_) if is_compiling => "compiling shaders".to_owned(),
            Some(_) if !self.is_exact => "logged".to_owned(),
            Some(_)
                if simulated + 60 < self.timeline.tick()
                    || (simulated < self.timeline.tick() && self.timeline.is_paused()) =>
            {
                format!("rebuilding {simulated}")
            }
            Some(_) => "exact".to_owned(),
        };
        format!("{title}  {}  {kind}  {notice}", self.timeline)
    }

    fn draw(&mut self, shell: &mut World) {
        let mut windows = shell.query_filtered::<(&mut Window, &RawHandleWrapper), With<PrimaryWindow>>();
        let Ok((mut real, handle)) = windows.single_mut(shell) else { return };
        let status = self.status();
        if real.title != status.trim_end() {
            real.title = status.trim_end().to_owned();
        }
        let session = self.closing.session();
        // Bevy's renderer panics on a world that has never run.
        if session.bus().tick() == 0 {
            return;
        }
        let (is_live, mut engine) = (session.player().is_none(), Engine::of(session.bus()));
        let world = engine.app.world_mut();
        if !self.is_exact && self.timeline.seek_target().is_none() {
            log::show(world, self.timeline.bus());
        }
        let window = match primary_window(world) {
            Some(window) => window,
            None if is_live => return,
            // The recording ends with its window closed.
            None => world.spawn((real.clone(), PrimaryWindow)).id(),
        };
        world.entity_mut(window).insert_if_new(handle.clone());
        let Some(mut own) = world.get_mut::<Window>(window) else { return };
        if is_live || (self.is_exact && own.resolution == real.resolution) {
            return engine.draw();
        }
        let recorded = std::mem::replace(&mut own.resolution, real.resolution.clone());
        let cameras = Borrowed::cameras(world, None);
        draw_held(&mut engine);
        if self.is_exact {
            let world = engine.app.world_mut();
            world.get_mut::<Window>(window).into_iter().for_each(|mut own| own.resolution = recorded.clone());
            cameras.give_back(world);
        }
    }
}
