//! Draws with no window, and reads the pixels back.

use super::canvas::{begin_pass, render_target};
use super::{Alpha, Canvas, Picture, Renderer, WarmUp};
use crate::scene::Frame;
use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use wgpu::*;

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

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
        let (device, queue) = open_device()?;
        let failure = Arc::<OnceLock<String>>::default();
        let report = failure.clone();
        device.on_uncaptured_error(Arc::new(move |error| _ = report.set(format!("{error}"))));

        let renderer = Arc::new(Renderer::new(&device, &queue, FORMAT, alpha));
        let target = new_target(&device, size)?;
        let (canvas, (in_flight, spare)) = (Canvas::new(renderer.clone()), Default::default());
        Ok(Self { renderer, canvas, size, target, in_flight, spare, failure })
    }

    /// No frame may be in flight.
    pub fn resize(&mut self, size: UVec2) -> Result<()> {
        if size != self.size {
            (self.target, self.size, self.spare) =
                (new_target(&self.renderer.device, size)?, size, Vec::new());
        }
        Ok(())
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
        let Renderer { device, queue, .. } = &*self.renderer;
        let mut encoder = device.create_command_encoder(&Default::default());
        self.canvas.prepare(&mut encoder, frame, self.size);
        let clear = LoadOp::Clear(Color::TRANSPARENT);
        self.canvas.paint(&mut begin_pass(&mut encoder, &self.target, clear));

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
        if self.in_flight.len() > 1 { self.collect() } else { Ok(None) }
    }

    /// Waits for the oldest frame that has not been returned.
    pub fn collect(&mut self) -> Result<Option<Picture>> {
        let Some((buffer, submission)) = self.in_flight.pop_front() else { return Ok(None) };
        self.renderer
            .device
            .poll(PollType::Wait { submission_index: Some(submission), timeout: None })?;
        if let Some(failure) = self.failure.get() {
            bail!("the graphics device failed: {failure}");
        }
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

fn open_device() -> Result<(Device, Queue)> {
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle_from_env());
    let power_preference = PowerPreference::HighPerformance;
    let options = RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options)).context(
        "no graphics driver was found. On Debian or Ubuntu, `sudo apt install mesa-vulkan-drivers` \
         adds one that also works without a GPU",
    )?;
    let descriptor = DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    Ok(pollster::block_on(adapter.request_device(&descriptor))?)
}
