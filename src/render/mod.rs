//! A frame in, a texture out, on any wgpu device.
//!
//! Each speaker is drawn to a layer, and the layer is blurred into a halo. Text and pictures are
//! painted on an underlay. One composite then lays them all over the backdrop, in the caller's pass.

mod canvas;
mod decor;
mod fringe;
mod gpu;
mod layer;
mod lettering;
mod offscreen;
mod picture;
mod pipelines;
mod shaders;
mod sheet;
mod surface;
mod underlay;
mod uniforms;
mod warm_up;

pub use canvas::{Canvas, Composite};
pub use offscreen::{Offscreen, best_adapter};
pub use picture::Picture;
pub use pipelines::{Alpha, Renderer};
pub use warm_up::WarmUp;
