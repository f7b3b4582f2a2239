//! Reads `id=value`, the form shared by the command line and by files.

use crate::settings::{Param, color};
use anyhow::{Context, Result, bail};

pub fn parse_assignment(text: &str) -> Result<Vec<(Param, f32)>> {
    let (id, value) = text
        .split_once('=')
        .with_context(|| format!("`{text}` needs the form ID=VALUE, such as skin=banded"))?;
    parse_pair(id.trim(), value)
}

/// One pair sets one parameter, or the three of a colour.
pub fn parse_pair(id: &str, value: &str) -> Result<Vec<(Param, f32)>> {
    if let Some(param) = Param::from_id(id) {
        return Ok(vec![(param, param.spec().parse(value)?)]);
    }
    if let Some(color) = Param::COLORS.iter().find(|color| color.id.eq_ignore_ascii_case(id)) {
        let rgb = color::rgb_from_hex(value)
            .with_context(|| format!("`{value}` is no value for {id}: use #rrggbb"))?;
        return Ok(color.hsv.into_iter().zip(color::hsv_from_rgb(rgb).to_array()).collect());
    }
    let params = Param::ALL.iter().map(|param| param.spec().id);
    let ids: Vec<_> = params.chain(Param::COLORS.map(|color| color.id)).collect();
    bail!("`{id}` is no parameter: use {}", ids.join(", "))
}
