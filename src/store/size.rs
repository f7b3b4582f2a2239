//! The sizes that pictures come in.

use anyhow::{Context, Result, ensure};
use glam::UVec2;

const MIN_SIDE: u32 = 16;
const MAX_SIDE: u32 = 4096;

pub fn parse_size(text: &str) -> Result<UVec2> {
    let sides = text.split_once(['x', 'X', '×']);
    let size =
        sides.and_then(|(w, h)| Some(UVec2::new(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let size = size.context("use WIDTHxHEIGHT, such as 1920x1080")?;
    ensure!(
        size.min_element() >= MIN_SIDE && size.max_element() <= MAX_SIDE,
        "each side must be from {MIN_SIDE} to {MAX_SIDE} pixels"
    );
    Ok(size)
}
