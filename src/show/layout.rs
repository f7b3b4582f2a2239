//! Where each speaker stands in the frame.

use glam::UVec2;

/// In pixels, from the frame's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Area {
    pub fn far_corner(self) -> UVec2 {
        self.corner + self.size
    }

    /// The area of this size in its middle.
    pub fn middle(self, size: UVec2) -> Self {
        Self { corner: self.corner + (self.size - size) / 2, size }
    }
}

/// The grid that gives the largest bodies, with its last row centred. No two cells overlap.
pub fn cells(speakers: usize, frame: UVec2) -> impl Iterator<Item = Area> {
    let count = speakers as u32;
    let cell_size = move |columns: u32| frame / UVec2::new(columns, count.div_ceil(columns));
    let columns = (1..=count).max_by_key(|&columns| cell_size(columns).min_element()).unwrap_or(1);
    (0..count).map(move |index| {
        let (size, row) = (cell_size(columns), index / columns);
        let in_row = columns.min(count - row * columns);
        let left = (frame.x - in_row * size.x) / 2 + index % columns * size.x;
        Area { corner: UVec2::new(left, row * size.y), size }
    })
}
