//! Opens the standalone's window, and opens it again after the loss of its graphics device.

use super::arguments::WindowOptions;
use super::console;
use super::event_loop::{Ending, Windows};
use super::services::Services;
use super::standalone::Standalone;
use crate::editor::{DEVICE_RESET, MIN_SIZE};
use crate::render::best_adapter;
use anyhow::{Result, anyhow, bail, ensure};
use egui::ViewportBuilder;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const WAIT_FOR_A_DEVICE: Duration = Duration::from_secs(10);
const RETRY_AFTER: Duration = Duration::from_millis(500);
const TELL_EVERY: Duration = Duration::from_secs(1);
const ICON: &[u8] = include_bytes!("../../packaging/orbvox.png");
const WITHOUT_A_WINDOW: &str =
    "To make a picture without one, run `orbvox render --demo --at 1 -o still.png`";

pub fn run(options: WindowOptions) -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let has_display = !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    ensure!(has_display || options.serve.is_some(), "there is no display. {WITHOUT_A_WINDOW}");
    let mut services = Services::start(&options)?;
    if !has_display {
        eprintln!("There is no display, so only the page shows the picture. Ctrl-C quits.");
        return run_unseen(&services);
    }

    let refusal =
        |cause| anyhow!("cannot open a window on the display: {cause}. {WITHOUT_A_WINDOW}");
    let mut windows = Windows::new().map_err(|error| refusal(error.to_string()))?;
    ctrlc::set_handler(windows.closer())?;
    let mut lost_at = None;
    loop {
        let services = &mut services;
        let ending = windows.run(native_options(services), |egui, format| {
            console::close_if_ours_alone();
            Box::new(Standalone::new(egui, format, services))
        })?;
        match (ending, lost_at) {
            (Ending::Closed, _) => return Ok(()),
            (Ending::Failed, _) => bail!("the window failed. Your settings and takes are saved"),
            (Ending::DeviceLost, _) => {
                eprintln!("The graphics device was lost. Waiting for another");
                lost_at = Some(Instant::now());
                services.complaint = Some(DEVICE_RESET.into());
            }
            (Ending::NotOpened, None) => {
                best_adapter()?;
                return Err(refusal("no graphics driver can draw there".into()));
            }
            (Ending::NotOpened, Some(lost_at)) => ensure!(
                lost_at.elapsed() < WAIT_FOR_A_DEVICE,
                "the graphics device was lost and did not return. Your settings and takes are saved"
            ),
        }
        std::thread::sleep(RETRY_AFTER);
    }
}

/// With no window to show them, notices go to the terminal.
fn run_unseen(services: &Services) -> Result<()> {
    let (interrupt, interrupted) = mpsc::channel();
    ctrlc::set_handler(move || _ = interrupt.send(()))?;
    let mut told = None;
    while interrupted.recv_timeout(TELL_EVERY).is_err() {
        let notice = services.input.notice();
        let news = notice.clone().filter(|_| notice != told);
        services
            .input
            .take_complaint()
            .into_iter()
            .chain(news)
            .for_each(|line| eprintln!("{line}"));
        told = notice;
    }
    Ok(())
}

fn native_options(services: &Services) -> eframe::NativeOptions {
    let mut native = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_app_id("orbvox")
            .with_icon(eframe::icon_data::from_png_bytes(ICON).unwrap_or_default())
            .with_inner_size(services.memory.choices().window_size)
            .with_min_inner_size(MIN_SIZE)
            // This lets the painter keep alpha, which the stage needs.
            .with_transparent(true),
        // The editor itself is opaque: some drivers leave a window with alpha black.
        window_builder: Some(Box::new(|window| window.with_transparent(false))),
        ..Default::default()
    };
    native.wgpu_options.surface = egui_wgpu::SurfaceConfig::LOW_LATENCY;
    native
}
