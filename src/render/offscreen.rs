//! Draws with no window, and reads the pixels back.

use super::gpu::{begin_pass, render_target};
use super::{Alpha, Canvas, Picture, Renderer, WarmUp};
use crate::show::Frame;
use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use wgpu::*;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Far longer than software takes for the largest frame.
const PATIENCE_SECONDS: u32 = 30;
const HOW_TO_GET_A_DRIVER: &str = if cfg!(target_os = "linux") {
    "On Debian or Ubuntu, `sudo apt install mesa-vulkan-drivers` adds one that also works without a GPU"
} else {
    "Install the latest driver for your graphics card"
};

pub struct Offscreen {
    renderer: Arc<Renderer>,
    canvas: Canvas,
    size: UVec2,
    target: TextureView,
    /// While one frame is read back, the next is drawn.
    in_flight: VecDeque<(Buffer, SubmissionIndex)>,
    spare: Vec<Buffer>,
    /// The first error that the device reported.
    failure: Arc<OnceLock<String>>,
}

impl Offscreen {
    pub fn new(size: UVec2, alpha: Alpha) -> Result<Self> {
        let adapter = best_adapter()?;
        let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .context("the graphics device cannot be opened")?;
        let failure = Arc::<OnceLock<String>>::default();
        let (report, report_loss) = (failure.clone(), failure.clone());
        device.set_device_lost_callback(move |_, _| _ = report_loss.set("it was lost".into()));
        device.on_uncaptured_error(Arc::new(move |error| _ = report.set(format!("{error}"))));

        Self::on(Arc::new(Renderer::new(&device, &queue, FORMAT, alpha)), failure, size)
    }

    /// Draws at another size, with the same device and shaders.
    pub fn sibling(&self, size: UVec2) -> Result<Self> {
        Self::on(self.renderer.clone(), self.failure.clone(), size)
    }

    fn on(renderer: Arc<Renderer>, failure: Arc<OnceLock<String>>, size: UVec2) -> Result<Self> {
        let target = new_target(&renderer.device, size)?;
        let (canvas, (in_flight, spare)) = (Canvas::new(renderer.clone()), Default::default());
        Ok(Self { renderer, canvas, size, target, in_flight, spare, failure })
    }

    pub fn warm_up(&self) -> WarmUp {
        WarmUp::start(self.renderer.clone())
    }

    pub fn draw(&mut self, frame: &Frame) -> Result<Picture> {
        self.submit(frame)?;
        self.collect()?.context("no frame was drawn")
    }

    /// Starts drawing this frame, and returns the one before it.
    pub fn submit(&mut self, frame: &Frame) -> Result<Option<Picture>> {
        self.guarded(|offscreen| offscreen.start_drawing(frame))?;
        if self.in_flight.len() > 1 { self.collect() } else { Ok(None) }
    }

    /// Waits for the oldest frame that has not been returned.
    pub fn collect(&mut self) -> Result<Option<Picture>> {
        self.guarded(Self::read_back)?
    }

    /// On a lost device, some of wgpu's calls panic.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        if let Some(failure) = self.failure.get() {
            bail!("the graphics device failed: {failure}");
        }
        outcome.ok().context("the graphics device failed")
    }

    fn start_drawing(&mut self, frame: &Frame) {
        let Renderer { device, queue, .. } = &*self.renderer;
        let mut encoder = device.create_command_encoder(&Default::default());
        let composite = self.canvas.prepare(&mut encoder, frame, self.size);
        let clear = LoadOp::Clear(Color::TRANSPARENT);
        composite.paint(&mut begin_pass(&mut encoder, &self.target, clear));

        let row_bytes = padded_row_bytes(self.size);
        let buffer = self.spare.pop().unwrap_or_else(|| {
            device.create_buffer(&BufferDescriptor {
                label: Some("readback"),
                size: u64::from(row_bytes * self.size.y),
                usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let (texture, destination) =
            (self.target.texture(), TexelCopyBufferInfo { buffer: &buffer, layout });
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let submission = queue.submit([encoder.finish()]);
        buffer.map_async(MapMode::Read, .., |_| ());
        self.in_flight.push_back((buffer, submission));
    }

    fn wait_for(&self, submission: SubmissionIndex) -> Result<()> {
        // In steps, so that time for which the program was suspended does not count.
        for _ in 0..PATIENCE_SECONDS {
            let (submission_index, timeout) =
                (Some(submission.clone()), Some(Duration::from_secs(1)));
            match self.renderer.device.poll(PollType::Wait { submission_index, timeout }) {
                Err(PollError::Timeout) => {}
                outcome => return Ok(outcome.map(drop)?),
            }
        }
        // Closing a device waits for its work without limit, so this one is never closed.
        std::mem::forget(self.renderer.clone());
        bail!("the graphics device failed: it drew nothing for {PATIENCE_SECONDS} s")
    }

    fn read_back(&mut self) -> Result<Option<Picture>> {
        let Some((buffer, submission)) = self.in_flight.pop_front() else { return Ok(None) };
        self.wait_for(submission)?;
        let mut pixels = Vec::with_capacity(self.size.element_product() as usize);
        for row in buffer.get_mapped_range(..)?.chunks(padded_row_bytes(self.size) as usize) {
            pixels.extend_from_slice(&row.as_chunks().0[..self.size.x as usize]);
        }
        buffer.unmap();
        self.spare.push(buffer);
        Ok(Some(Picture { size: self.size, pixels }))
    }
}

fn new_target(device: &Device, size: UVec2) -> Result<TextureView> {
    let limit = device.limits().max_texture_dimension_2d;
    ensure!(
        size.max_element() <= limit,
        "this graphics device draws at most {limit} pixels a side"
    );
    Ok(render_target(device, "picture", size, FORMAT, TextureUsages::COPY_SRC))
}

fn padded_row_bytes(size: UVec2) -> u32 {
    (4 * size.x).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT)
}

pub fn best_adapter() -> Result<Adapter> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = PowerPreference::HighPerformance;
    let options = RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options));
    adapter.with_context(|| format!("no graphics driver was found. {HOW_TO_GET_A_DRIVER}"))
}
