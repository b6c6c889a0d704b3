//! The window of a replay.
//!
//! An exact seek builds the game's app anew, but a process gets only one event loop. So the window
//! belongs to a small app of ours, and whichever app of the game's is current draws into it. That also
//! keeps the viewer's keys away from the game.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use afteraction::{Player, ReplayError, Scrub, Session};
use bevy_app::{App, AppExit, SpawnScene, TaskPoolPlugin, TerminalCtrlCHandlerPlugin, Update};
use bevy_asset::{AssetApp, AssetPlugin};
use bevy_ecs::prelude::*;
use bevy_input::keyboard::KeyCode;
use bevy_input::mouse::MouseButton;
use bevy_input::{ButtonInput, InputPlugin};
use bevy_render::RenderApp;
use bevy_window::{CursorOptions, PrimaryWindow, RawHandleWrapper, Window, WindowPlugin};

use super::hold::{Borrowed, lay_out, repeat_shadows, stop_time};
use super::{NO_RENDERER, faults};
use crate::background::land_for_drawing;
use crate::engine::Engine;
use crate::input::{self, Events, Held, Input, Screened, Typing, WindowReader, WindowState, primary_window};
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
    /// From this tick on, a seek shows logged values. Before it there are none, or no need for them.
    logged_from: u64,
    /// Whether the timeline has moved other than by a tick, and the app has yet to follow.
    has_jumped: bool,
    window: WindowReader,
    typing: Typing,
    hand: Held,
    clock: FrameClock,
    title: String,
    notice: String,
}

pub(crate) fn show_replay(mut session: Session, mut timeline: Player) -> Result<ExitCode, String> {
    let player = session.player_mut().ok_or("there is no replay to show")?;
    timeline.set_paused(player.is_paused());
    timeline.seek(player.seek_target().unwrap_or(player.tick())).map_err(|error| error.to_string())?;
    player.rebuild().map_err(|error| error.to_string())?;

    let mut engine = Engine::of(session.bus());
    let logged_from =
        if engine.plugin().has_keyframes { u64::MAX } else { timeline.recording().messages_start() };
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
        let (window, typing, hand, clock, notice) = Default::default();
        shell.insert_non_send(ReplayWindow {
            closing,
            timeline,
            is_exact: true,
            logged_from,
            has_jumped: false,
            window,
            typing,
            hand,
            clock,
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
        let escapes = |input: &Input| matches!(input, Input::Key(key) if key.key == KeyCode::Escape && key.state.is_pressed());
        if inputs.iter().any(escapes) {
            shell.write_message(AppExit::Success);
        }
        if self.closing.session().is_taking_over() {
            return self.continue_take_over(shell);
        }
        for input in &inputs {
            let Input::Key(key) = input else { continue };
            let command = Scrub::for_key(key.key);
            let repeats = matches!(command, Some(Scrub::Step | Scrub::StepBack));
            match ((key.state.is_pressed() && (repeats || !key.repeat)).then_some(key.key), command) {
                (Some(KeyCode::Enter), _) if !self.is_exact => self.seek_exactly()?,
                (Some(key), Some(Scrub::TakeOver)) => {
                    self.hand.forget(key);
                    return self.begin_take_over();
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
        self.has_jumped |= !(before..=before + 1).contains(&self.target());
        Ok(())
    }

    /// Has the app head for the timeline's tick. One that has shown logged values starts again.
    fn seek_exactly(&mut self) -> Result<(), ReplayError> {
        let target = self.target().max(1).min(self.timeline.recording().end());
        let Some(player) = self.closing.session().player_mut() else { return Ok(()) };
        if !std::mem::replace(&mut self.is_exact, true) {
            player.seek(player.recording().start())?;
        }
        player.begin_seek(target)
    }

    /// Works on a seek or a take-over for the length of a frame. Returns whether that is over.
    fn work_until(&mut self, deadline: Instant) -> Result<bool, ReplayError> {
        let session = self.closing.session();
        while session.is_taking_over()
            || session.player().is_some_and(|player| player.seek_target().is_some())
        {
            if Instant::now() > deadline {
                return Ok(false);
            }
            session.advance(Duration::ZERO)?;
        }
        Ok(true)
    }

    /// The tick that the app is at, or is heading for.
    fn simulated(&mut self) -> u64 {
        let session = self.closing.session();
        session.player().and_then(Player::seek_target).unwrap_or(session.bus().tick())
    }

    fn follow_timeline(&mut self, elapsed: Duration) -> Result<(), ReplayError> {
        let deadline = Instant::now() + CATCH_UP;
        let is_behind = self.is_exact && self.closing.session().bus().tick() < self.timeline.tick();
        self.timeline.advance(if is_behind { Duration::ZERO } else { elapsed })?;
        // There is nothing to show before the first frame, in which `Startup` makes the camera.
        if self.target() == 0 {
            self.timeline.step()?;
        }
        let target = self.target();
        if std::mem::take(&mut self.has_jumped) || self.simulated() > target {
            match target < self.logged_from {
                true => self.seek_exactly()?,
                false => self.show_logged()?,
            }
        }
        let caught_up = self.catch_up(if self.is_exact { target } else { 1 }, deadline);
        caught_up.or_else(|error| {
            self.timeline.set_paused(true);
            self.timeline.seek(self.closing.session().bus().tick()).and(Err(error))
        })
    }

    fn show_logged(&mut self) -> Result<(), ReplayError> {
        self.is_exact = false;
        let seeking = self.closing.session().player_mut().filter(|player| player.seek_target().is_some());
        seeking.map_or(Ok(()), |player| player.seek(player.tick()))
    }

    fn catch_up(&mut self, goal: u64, deadline: Instant) -> Result<(), ReplayError> {
        let is_there = self.work_until(deadline)?;
        let Some(player) = self.closing.session().player_mut().filter(|_| is_there) else { return Ok(()) };
        while player.tick() < goal && player.step()? && Instant::now() <= deadline {}
        Ok(())
    }

    fn begin_take_over(&mut self) -> Result<(), ReplayError> {
        self.seek_exactly()?;
        self.closing.session().begin_take_over();
        Ok(())
    }

    fn continue_take_over(&mut self, shell: &mut World) -> Result<(), ReplayError> {
        let worked = self.work_until(Instant::now() + CATCH_UP);
        let session = self.closing.session();
        if session.player().is_none() {
            let mut inputs = Engine::of(session.bus()).devices.held.handing_over_to(&self.hand);
            let window = primary_window(shell).and_then(|window| shell.get(window)).map(WindowState::of);
            inputs.extend(window.into_iter().flat_map(WindowState::introduction));
            self.clock = FrameClock::default();
            self.play_live(shell, inputs, Duration::ZERO)?;
        }
        worked.map(drop)
    }

    fn play_live(
        &mut self,
        shell: &mut World,
        inputs: Vec<Input>,
        elapsed: Duration,
    ) -> Result<(), ReplayError> {
        let session = self.closing.session();
        let mut engine = Engine::of(session.bus());
        let Screened { inputs: mut recorded, typed_keys } =
            self.typing.screen(engine.app.world_mut(), inputs.clone());
        recorded.extend(input::read_gamepads(engine.app.world_mut()));
        engine.events = Events::Given(inputs);
        engine.typed_keys = typed_keys;
        drop(engine);
        recorded.into_iter().try_for_each(|input| input.send(session.bus()))?;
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
        let session = self.closing.session();
        let engine = Engine::of(session.bus());
        let fault = faults::first_fault(&engine.app);
        let notice = fault.as_deref().unwrap_or(&self.notice).lines().next().unwrap_or_default();
        let Some(player) = session.player() else { return format!("{}  LIVE  {notice}", self.title) };
        let lag = self.timeline.tick().saturating_sub(player.tick());
        let progress =
            |goal: u64| format!("{} of {goal} ({}%)", player.tick(), player.tick() * 100 / goal.max(1));
        let kind = match player.seek_target() {
            Some(goal) if session.is_taking_over() => format!("taking over {}", progress(goal)),
            Some(goal) => format!("rebuilding {}", progress(goal)),
            None if faults::is_compiling(&engine.app) => "compiling shaders".to_owned(),
            None if !self.is_exact => "logged".to_owned(),
            None if lag > 60 || (lag > 0 && self.timeline.is_paused()) => {
                format!("rebuilding {}", progress(self.timeline.tick()))
            }
            None => "exact".to_owned(),
        };
        format!("{}  {}  {kind}  {notice}", self.title, self.timeline)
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
            let _ = world.try_run_schedule(SpawnScene);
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
            repeat_shadows(world);
            return engine.draw();
        }
        let recorded = std::mem::replace(&mut own.resolution, real.resolution.clone());
        let cameras = Borrowed::cameras(world, None, real.physical_size());
        if !self.is_exact {
            stop_time(world);
            land_for_drawing(world, true);
        }
        lay_out(world);
        engine.draw();
        if self.is_exact {
            let world = engine.app.world_mut();
            world.get_mut::<Window>(window).into_iter().for_each(|mut own| own.resolution = recorded.clone());
            cameras.give_back(world);
        }
    }
}
