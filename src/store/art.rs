//! A show's pictures and its font.

use anyhow::{Context, Result, ensure};
use cosmic_text::fontdb::Database;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

/// sRGB, with straight alpha.
pub type Image = image::RgbaImage;

const MAX_MEBIBYTES: u64 = 64;
const MAX_MEGAPIXELS: u64 = 64;

fn read_bytes(file: &Path) -> Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), MAX_MEBIBYTES << 20);
    File::open(file)?.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= most, "the file is larger than {MAX_MEBIBYTES} MiB");
    Ok(bytes)
}

/// Upright, whichever way the camera was held.
pub fn load_image(file: &Path) -> Result<Image> {
    let image = read_bytes(file).and_then(|bytes| decode(&bytes));
    image.with_context(|| format!("cannot load {}", file.display()))
}

fn decode(bytes: &[u8]) -> Result<Image> {
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.context("it is not a PNG, JPEG or WebP image")?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    ensure!(
        (1..=MAX_MEGAPIXELS * 1_000_000).contains(&(u64::from(width) * u64::from(height))),
        "it has {width}×{height} pixels, and an image may have up to {MAX_MEGAPIXELS} million"
    );
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

pub fn load_font(file: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (bytes, mut fonts) = (read_bytes(file)?, Database::new());
        fonts.load_font_data(bytes.clone());
        ensure!(!fonts.is_empty(), "it is not a TrueType or OpenType font");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot load {}", file.display()))
}
