//! A frame in, a texture out, on any wgpu device.
//!
//! The body is drawn to a layer, the layer is blurred into a halo, and the composite
//! lays both over the background in the caller's pass.

mod canvas;
mod fringe;
mod offscreen;
mod picture;
mod pipelines;
mod shaders;
mod snapshot;
mod stage;
mod surface;
mod warm_up;

pub use canvas::{Canvas, Composite};
pub use offscreen::{Offscreen, best_adapter};
pub use picture::{Picture, parse_size};
pub use pipelines::{Alpha, Renderer};
pub use snapshot::Snapshot;
pub use warm_up::WarmUp;
