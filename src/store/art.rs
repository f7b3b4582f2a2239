//! A show's pictures and its font.

use anyhow::{Result, bail};
use std::path::Path;

pub type Image = image::RgbaImage;

pub fn load_image(file: &Path) -> Result<Image> {
    bail!("cannot read {}", file.display())
}

pub fn load_font(file: &Path) -> Result<Vec<u8>> {
    bail!("cannot read {}", file.display())
}
