//! The window: a client playing live, or a recording of either side.

mod draw;
mod keys;

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use afteraction::Session;
use anyhow::{Context, Result, anyhow};
use softbuffer::Surface;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::TICK;
use crate::commands::join::Visit;
use crate::commands::{POLL_EVERY, is_interrupted};

struct App {
    session: Session,
    visit: Option<Visit>,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    keyboard: keys::Keyboard,
    last_frame: Instant,
    last_picture: Instant,
    outcome: Result<()>,
}

/// Shows a session until its window is closed.
pub fn show(session: Session, visit: Option<Visit>) -> Result<()> {
    let events = EventLoop::new()
        .ok()
        .context("there is no display to open a window on; `join --bot` runs without one")?;
    let mut app = App {
        session,
        visit,
        surface: None,
        keyboard: Default::default(),
        last_frame: Instant::now(),
        last_picture: Instant::now(),
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.session.finish()?;
    app.visit.map_or(Ok(()), |visit| visit.headset.finish())?;
    app.outcome
}

/// Its errors cannot cross threads, which those of `anyhow` must.
fn no_surface(error: softbuffer::SoftBufferError) -> anyhow::Error {
    anyhow!("cannot draw in the window: {error}")
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let size = winit::dpi::LogicalSize::new(800, 640);
        let window = Rc::new(
            events.create_window(Window::default_attributes().with_title("avatars").with_inner_size(size))?,
        );
        let context = softbuffer::Context::new(window.clone()).map_err(no_surface)?;
        self.surface = Some(Surface::new(&context, window).map_err(no_surface)?);
        Ok(())
    }

    /// It runs while the window is hidden too, since the server drops a client that falls silent.
    fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        if now - self.last_picture >= TICK {
            self.last_picture = now;
            self.surface.iter().for_each(|surface| surface.window().request_redraw());
        }
        match &mut self.visit {
            Some(visit) => visit.advance(self.session.bus_mut(), elapsed).map(drop),
            None => Ok(self.session.advance(elapsed)?),
        }
    }

    fn draw(&mut self) -> Result<()> {
        let Some(surface) = &mut self.surface else { return Ok(()) };
        let size = surface.window().inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        let picture =
            draw::picture(&self.session, &self.keyboard, size.into()).context("the window is too large")?;
        surface.resize(width, height).map_err(no_surface)?;
        let mut buffer = surface.buffer_mut().map_err(no_surface)?;
        for (shown, pixel) in buffer.iter_mut().zip(picture.pixels()) {
            *shown = u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]);
        }
        buffer.present().map_err(no_surface)
    }

    fn or_exit(&mut self, events: &ActiveEventLoop, step: impl FnOnce(&mut Self) -> Result<()>) {
        if self.outcome.is_ok() {
            self.outcome = step(self).inspect_err(|_| events.exit());
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.or_exit(events, |app| app.open(events));
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if is_interrupted() {
            events.exit();
        } else if self.last_frame.elapsed() >= POLL_EVERY {
            self.or_exit(events, Self::advance);
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.last_frame + POLL_EVERY));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.or_exit(events, Self::draw),
            WindowEvent::KeyboardInput { event, .. } => self.or_exit(events, |app| {
                app.keyboard
                    .handle(&mut app.session, app.visit.as_mut().map(|visit| &mut visit.headset), &event)
                    .map(|goes_on| {
                        if !goes_on {
                            events.exit()
                        }
                    })
            }),
            _ => {}
        }
    }
}
