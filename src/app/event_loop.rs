//! Runs eframe on an event loop of our own. eframe panics on a lost graphics device, and a panic
//! that passed through the loop would leave it unfit for another window.

use anyhow::Result;
use eframe::{App, EframeWinitApplication, NativeOptions, UserEvent};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

pub enum Ending {
    Closed,
    NotOpened,
    DeviceLost,
    Failed,
}

pub struct Windows {
    event_loop: EventLoop<UserEvent>,
    should_close: Arc<AtomicBool>,
}

impl Windows {
    pub fn new() -> Result<Self> {
        Ok(Self { event_loop: EventLoop::with_user_event().build()?, should_close: Arc::default() })
    }

    /// For any thread to call.
    pub fn closer(&self) -> impl FnMut() + Send + use<> {
        let (should_close, proxy) = (self.should_close.clone(), self.event_loop.create_proxy());
        move || {
            should_close.store(true, Relaxed);
            let (viewport_id, when) = (egui::ViewportId::ROOT, std::time::Instant::now());
            _ = proxy.send_event(UserEvent::RequestRepaint {
                viewport_id,
                when,
                cumulative_pass_nr: 0,
            });
        }
    }

    pub fn run<'a>(
        &mut self,
        options: NativeOptions,
        create: impl FnOnce(&egui::Context, wgpu::TextureFormat) -> Box<dyn App + 'a>,
    ) -> Result<Ending> {
        let (is_lost, has_opened) = (Arc::<AtomicBool>::default(), Cell::new(false));
        let create = |context: &eframe::CreationContext| {
            let graphics = context.wgpu_render_state.as_ref().ok_or("no graphics")?;
            let is_lost = is_lost.clone();
            graphics.device.set_device_lost_callback(move |_, _| is_lost.store(true, Relaxed));
            has_opened.set(true);
            Ok(create(&context.egui_ctx, graphics.target_format) as Box<dyn App + '_>)
        };
        let app = eframe::create_native("Orbvox", options, Box::new(create), &self.event_loop);
        let mut guard =
            Guard { app: Some(app), is_lost: &is_lost, should_close: &self.should_close };
        self.event_loop.run_app_on_demand(&mut guard)?;
        Ok(match guard.app {
            _ if self.should_close.load(Relaxed) => Ending::Closed,
            _ if !has_opened.get() => Ending::NotOpened,
            Some(_) => Ending::Closed,
            None if is_lost.load(Relaxed) => Ending::DeviceLost,
            None => Ending::Failed,
        })
    }
}

struct Guard<'a> {
    /// `None` after a failure.
    app: Option<EframeWinitApplication<'a>>,
    is_lost: &'a AtomicBool,
    should_close: &'a AtomicBool,
}

impl Guard<'_> {
    fn pass(
        &mut self,
        event_loop: &ActiveEventLoop,
        call: impl FnOnce(&mut EframeWinitApplication),
    ) {
        let has_failed = catch_unwind(AssertUnwindSafe(|| self.app.as_mut().map(call))).is_err();
        if has_failed || self.is_lost.load(Relaxed) {
            _ = catch_unwind(AssertUnwindSafe(|| drop(self.app.take())));
        }
        if self.app.is_none() || self.should_close.load(Relaxed) {
            event_loop.exit();
        }
    }
}

macro_rules! pass_on {
    ($($name:ident($($argument:ident: $type:ty),*);)*) => {
        $(fn $name(&mut self, event_loop: &ActiveEventLoop, $($argument: $type),*) {
            self.pass(event_loop, |app| app.$name(event_loop, $($argument),*));
        })*
    };
}

impl ApplicationHandler<UserEvent> for Guard<'_> {
    pass_on! {
        new_events(cause: StartCause);
        resumed();
        user_event(event: UserEvent);
        window_event(window: WindowId, event: WindowEvent);
        device_event(device: DeviceId, event: DeviceEvent);
        about_to_wait();
        suspended();
        exiting();
    }
}
