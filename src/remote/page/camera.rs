//! One viewer's renderer.

use crate::render::{Alpha, Offscreen, WarmUp};
use crate::scene::{SharedScene, Viewer};
use anyhow::{Context, Result};
use glam::UVec2;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

const FRAME_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub struct Camera {
    _warm_up: WarmUp,
    offscreen: Offscreen,
    viewer: Viewer,
    due: Instant,
}

impl Camera {
    pub fn shoot(
        slot: &mut Option<Self>,
        scene: &Arc<SharedScene>,
        size: UVec2,
    ) -> Result<Vec<[u8; 4]>> {
        let camera = match slot {
            Some(camera) => camera,
            None => {
                let offscreen = Offscreen::new(size, Alpha::Straight)?;
                slot.insert(Self {
                    _warm_up: offscreen.warm_up(),
                    offscreen,
                    viewer: scene.viewer(),
                    due: Instant::now(),
                })
            }
        };
        thread::sleep(camera.due.saturating_duration_since(Instant::now()));
        camera.due = (camera.due + FRAME_PERIOD).max(Instant::now());
        camera.offscreen.resize(size)?;
        // The scene is unlocked before the wait for the device.
        camera.offscreen.submit(&camera.viewer.advance().frame())?;
        Ok(camera.offscreen.collect()?.context("no frame was drawn")?.pixels)
    }
}
