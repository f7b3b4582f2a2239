//! Gives training the cues that the mouth's network is told.
//!
//! It reads sounds as a count of ticks and then 16 kHz floats, and writes each tick's cues as floats.

use orbvox::hearing::{MouthCues, NARROW_RATE, Narrow, PitchTracker, TICKS_PER_SECOND};
use std::io::{Read, Write, stdin, stdout};

fn main() -> std::io::Result<()> {
    let samples_in = |ticks| ticks * NARROW_RATE / TICKS_PER_SECOND;
    let mut count = [0; 4];
    while stdin().read_exact(&mut count).is_ok() {
        let ticks = u32::from_le_bytes(count) as usize;
        let mut sound = vec![0f32; samples_in(ticks)];
        stdin().read_exact(bytemuck::cast_slice_mut(&mut sound))?;
        let (mut narrow, mut pitch, mut cues): (Narrow, PitchTracker, MouthCues) =
            Default::default();
        let told: Vec<f32> = (0..ticks)
            .flat_map(|tick| {
                narrow.push(&sound[samples_in(tick)..samples_in(tick + 1)]);
                cues.tick(&narrow, pitch.tick(&narrow))
            })
            .collect();
        stdout().write_all(bytemuck::cast_slice(&told))?;
        stdout().flush()?;
    }
    Ok(())
}
