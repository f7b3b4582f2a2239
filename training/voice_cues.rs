//! Gives training the cues that the voice detector is told: `voice_cues TICKS`.
//!
//! It reads scenes of that many ticks, as 16 kHz floats, and writes each tick's cues as floats.

use orbvox::hearing::{CUE_SAMPLES, Cues, TICKS_PER_SECOND};
use std::io::{Read, Write, stdin, stdout};

fn main() -> anyhow::Result<()> {
    let ticks: usize = std::env::args().nth(1).unwrap_or_default().parse()?;
    let samples_in = |ticks| ticks * 16_000 / TICKS_PER_SECOND;
    let mut scene = vec![0f32; CUE_SAMPLES + samples_in(ticks)];
    while stdin().read_exact(bytemuck::cast_slice_mut(&mut scene[CUE_SAMPLES..])).is_ok() {
        let mut cues = Cues::default();
        let windows = (1..=ticks).filter_map(|tick| scene[samples_in(tick)..].first_chunk());
        let told: Vec<f32> = windows.flat_map(|window| cues.tick(window)).collect();
        stdout().write_all(bytemuck::cast_slice(&told))?;
        stdout().flush()?;
    }
    Ok(())
}
