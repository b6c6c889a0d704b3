//! The window: a client playing live, or a recording of either side.

mod draw;
mod keys;

use std::num::NonZeroU32;
use std::rc::Rc;
use std::time::Instant;

use afteraction::Session;
use afteraction_net::Client;
use anyhow::{Context, Result, anyhow};
use softbuffer::Surface;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use crate::TICK;
use crate::commands::is_interrupted;
use crate::commands::join::check_admission;

struct App {
    session: Session,
    client: Option<Client>,
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    keyboard: keys::Keyboard,
    last_frame: Instant,
    outcome: Result<()>,
}

/// Shows a session until its window is closed.
pub fn show(session: Session, client: Option<Client>) -> Result<()> {
    let events = EventLoop::new()
        .ok()
        .context("there is no display to open a window on; `join --bot` runs without one")?;
    let mut app = App {
        session,
        client,
        surface: None,
        keyboard: Default::default(),
        last_frame: Instant::now(),
        outcome: Ok(()),
    };
    events.run_app(&mut app)?;
    app.session.finish()?;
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
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        self.surface.iter().for_each(|surface| surface.window().request_redraw());
        let Some(client) = &mut self.client else { return Ok(self.session.advance(elapsed)?) };
        client.advance(self.session.bus_mut(), elapsed)?;
        Ok(check_admission(client, self.session.bus().get())?)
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
        } else if self.last_frame.elapsed() >= TICK {
            self.or_exit(events, Self::advance);
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.last_frame + TICK));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => self.or_exit(events, Self::draw),
            WindowEvent::KeyboardInput { event, .. } => self.or_exit(events, |app| {
                app.keyboard.handle(&mut app.session, &event).map(|goes_on| {
                    if !goes_on {
                        events.exit()
                    }
                })
            }),
            _ => {}
        }
    }
}
