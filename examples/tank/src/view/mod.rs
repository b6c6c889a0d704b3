//! The window. It reads the bus and sends it keys, the same way live and in a replay.

mod capture;
mod gpu;
mod hud;
mod keys;
mod mesh;
mod scene;
mod screen;
mod top_down;
mod world;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use afteraction::{Scrub, Session};
use anyhow::Context;
pub use capture::capture;
use glam::Vec2;
use scene::Camera;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::{MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};
use world::Explosions;

struct App {
    session: Session,
    screen: Option<Screen>,
    arena: mesh::Mesh,
    keyboard: keys::Keyboard,
    last_frame: Instant,
    cursor: Vec2,
    is_scrubbing: bool,
    /// The last thing that went wrong without ending the game.
    notice: String,
    failure: Option<anyhow::Error>,
}

/// Shows a session until its window is closed.
pub fn run(mut session: Session) -> anyhow::Result<ExitCode> {
    session.bus_mut().observe(Explosions::default());
    session.bus_mut().observe(Camera::default());
    let events = EventLoop::new()
        .ok()
        .context("there is no display to open a window on; `tank record` runs without one")?;
    let mut app = App {
        arena: scene::arena(session.bus()),
        session,
        screen: None,
        keyboard: keys::Keyboard::default(),
        last_frame: Instant::now(),
        cursor: Vec2::ZERO,
        is_scrubbing: false,
        notice: String::new(),
        failure: None,
    };
    events.run_app(&mut app)?;
    let code = afteraction::finish_play(app.session);
    app.failure.map_or(Ok(code), Err)
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> anyhow::Result<()> {
        let attributes = Window::default_attributes()
            .with_title("tank")
            .with_inner_size(winit::dpi::LogicalSize::new(960, 600));
        let window = Arc::new(events.create_window(attributes)?);
        (self.screen, self.last_frame) = (Some(Screen::new(window)?), Instant::now());
        Ok(())
    }

    fn size(&self) -> Vec2 {
        let size = self.screen.as_ref().map(|screen| screen.window.inner_size()).unwrap_or_default();
        Vec2::new(size.width as f32, size.height as f32).max(Vec2::ONE)
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        let size = self.size();
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let advanced = self.session.advance(elapsed);
        let bus = self.session.bus();
        let mut mesh = scene::with_moving_things(&self.arena, bus);
        hud::draw(&mut mesh, size, &self.session, &self.notice);
        if let Some(screen) = &mut self.screen {
            screen.show(Camera::view(bus, size), &mesh);
        }
        Ok(advanced?)
    }

    fn scrub(&mut self) -> anyhow::Result<()> {
        let share = hud::scrub_share(self.size(), self.cursor);
        if self.is_scrubbing {
            self.session.scrub(Scrub::To(share))?;
        }
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> anyhow::Result<()> {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => events.exit(),
                PhysicalKey::Code(code) => {
                    self.keyboard.handle(&mut self.session, code, event.state.is_pressed())?
                }
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Vec2::new(position.x as f32, position.y as f32);
                self.scrub()?;
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.is_scrubbing = state.is_pressed() && hud::is_on_scrub_bar(self.size(), self.cursor);
                self.scrub()?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Err(error) = self.open(events) {
            self.failure = Some(error);
            events.exit();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Err(error) = self.handle(events, event) {
            self.notice = error.to_string();
        }
    }
}
