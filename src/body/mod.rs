//! Numbers in, geometry out.

mod dent;
mod field;
mod mesh;
mod relief;
mod sphere;

pub use dent::{Dent, MAX_DENTS};
pub use mesh::Mesh;
pub use relief::Shape;
pub use sphere::{MAX_RADIUS, MIN_RADIUS, Sphere};

#[cfg(test)]
mod tests;
