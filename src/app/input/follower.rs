//! Reads a device that has a clock of its own, at the first speaker's rate.
//!
//! It reads a little faster or slower to stay just behind the device, so drift leaves no gaps. The
//! device's rate is learnt on the audio thread, where a library's resampler could not be built.

use crate::tap::Listener;
use std::f64::consts::PI;

/// Kept in hand against a callback that comes late.
const MARGIN_SECONDS: f64 = 0.02;
/// More than this in hand is old sound, and is skipped.
const STALE_SECONDS: f64 = 0.5;
/// How fast a late callback is forgotten, in seconds a second.
const FORGETTING: f64 = 0.005;
/// A surplus is used up over this time, at a speed that is off by at most this share.
const SETTLING_SECONDS: f64 = 1.0;
const MOST_CORRECTION: f64 = 0.02;

/// The windowed sinc's zeros on each side, and its table's points between two of them.
const ZEROS: usize = 12;
const POINTS: usize = 256;
/// Of half the lower rate, which leaves the filter room to fall.
const CUTOFF: f64 = 0.85;

pub struct Follower {
    listener: Listener,
    kernel: Box<[f32]>,
    /// In the device's frames. `None` until it has given enough to start.
    position: Option<f64>,
    /// Sound from before this frame is not played.
    first_frame: u64,
    /// The least that was left after a recent read.
    least_spare_seconds: f64,
}

impl Follower {
    pub fn new(listener: Listener) -> Self {
        let weight = |point: usize| {
            let angle = PI * point as f64 / POINTS as f64;
            let phase = (angle / ZEROS as f64).min(PI);
            let blackman = 0.42 + 0.5 * phase.cos() + 0.08 * (2.0 * phase).cos();
            (if point == 0 { 1.0 } else { angle.sin() / angle * blackman }) as f32
        };
        let kernel = (0..=ZEROS * POINTS + 1).map(weight).collect();
        let first_frame = listener.written();
        Self { listener, kernel, position: None, first_frame, least_spare_seconds: MARGIN_SECONDS }
    }

    /// It never allocates or waits. Silence stands in for what has not arrived.
    pub fn read(&mut self, out: &mut [f32], sample_rate: u32) {
        out.fill(0.0);
        let (written, device_rate) = (self.listener.written(), self.listener.sample_rate());
        if written <= self.first_frame {
            return;
        }
        let device_rate = f64::from(device_rate);
        let usual_step = device_rate / f64::from(sample_rate);
        let cutoff = CUTOFF / usual_step.max(1.0);
        let reach = ZEROS as f64 / cutoff;
        let longest_read = (1.0 + MOST_CORRECTION) * usual_step * out.len() as f64;
        let latest_start = written as f64 - 1.0 - reach - longest_read;

        let stale_frames = (STALE_SECONDS * device_rate).min(Listener::KEPT_FRAMES as f64 / 2.0);
        if self.position.take_if(|position| latest_start - *position > stale_frames).is_some() {
            self.least_spare_seconds = MARGIN_SECONDS;
        }
        let position = self.position.unwrap_or(latest_start - MARGIN_SECONDS * device_rate);
        if position - reach < self.first_frame as f64 {
            return;
        }
        let spare_seconds = (latest_start - position) / device_rate;
        let forgotten = FORGETTING * out.len() as f64 / f64::from(sample_rate);
        self.least_spare_seconds = spare_seconds.clamp(0.0, self.least_spare_seconds + forgotten);
        if spare_seconds < 0.0 {
            return;
        }
        let correction = (self.least_spare_seconds - MARGIN_SECONDS) / SETTLING_SECONDS;
        let step = usual_step * (1.0 + correction.clamp(-MOST_CORRECTION, MOST_CORRECTION));
        for (index, sample) in out.iter_mut().enumerate() {
            *sample = self.sample_at(position + index as f64 * step, cutoff);
        }
        self.position = Some(position + out.len() as f64 * step);
    }

    fn sample_at(&self, position: f64, cutoff: f64) -> f32 {
        let reach = ZEROS as f64 / cutoff;
        let (first, last) = ((position - reach) as u64 + 1, (position + reach) as u64);
        let (offset, stride) = ((first as f64 - position) as f32, (cutoff * POINTS as f64) as f32);
        let frames = self.listener.frames_from(first).take((last + 1 - first) as usize);
        let weighed = frames.enumerate().map(|(index, [sample, _])| {
            let distance = ((offset + index as f32) * stride).abs();
            let point = (distance as usize).min(ZEROS * POINTS);
            let [near, far] = [self.kernel[point], self.kernel[point + 1]];
            sample * (near + (far - near) * (distance - point as f32))
        });
        weighed.sum::<f32>() * cutoff as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tap::Broadcast;
    use std::sync::Arc;

    struct Device {
        rate: u32,
        /// How fast its clock runs.
        speed: f64,
        block: usize,
        tone_hz: f64,
    }

    /// Ten seconds of the device's tone, which then stops, read in hundredths of a second.
    fn heard(device: &Device, rate: u32) -> Vec<f32> {
        let broadcast = Arc::<Broadcast>::default();
        let mut follower = Follower::new(broadcast.listener());
        let (mut heard, mut written) = (vec![1.0; 11 * rate as usize], 0);
        for (hundredth, out) in heard.chunks_mut(rate as usize / 100).enumerate() {
            let due = hundredth.min(1000) as f64 / 100.0 * device.speed * f64::from(device.rate);
            while (written + device.block) as f64 <= due {
                let angle = |at| 2.0 * PI * device.tone_hz * at as f64 / f64::from(device.rate);
                let block = (written..written + device.block).map(|at| angle(at).sin() as f32);
                broadcast.write([&Vec::from_iter(block); 2], device.rate as f32);
                written += device.block;
            }
            follower.read(out, rate);
        }
        heard
    }

    fn peak(samples: &[f32]) -> f32 {
        samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }

    #[test]
    fn a_device_with_its_own_clock_is_heard_cleanly_and_falls_silent_when_it_stops() {
        for (rate, speed, block) in [
            (16_000, 0.99, 320),
            (44_100, 1.0003, 441),
            (48_000, 0.9997, 4800),
            (192_000, 1.001, 1024),
        ] {
            let heard = heard(&Device { rate, speed, block, tone_hz: 1000.0 }, 48_000);
            let steady = &heard[48_000..10 * 48_000];
            // Three samples of a pure tone obey this. A gap, a click or a stair does not.
            let factor = 2.0 * (2.0 * PI * 1000.0 / 48_000.0).cos() as f32;
            let errors = steady.windows(3).map(|three| three[0] + three[2] - factor * three[1]);
            assert!(peak(&Vec::from_iter(errors)) < 0.002, "at {rate} Hz");
            assert!(steady.chunks(48).all(|cycle| peak(cycle) > 0.98), "at {rate} Hz");
            let crossings = steady[7 * 48_000..].windows(2).filter(|two| two[0] * two[1] < 0.0);
            let tone_hz = crossings.count() as f64 / 4.0;
            assert!((tone_hz / speed - 1000.0).abs() < 2.0, "{tone_hz} Hz at {rate} Hz");
            assert_eq!(peak(&heard[10 * 48_000 + 12_000..]), 0.0);
        }
    }

    #[test]
    fn a_tone_too_high_for_the_first_speakers_rate_does_not_fold_down() {
        let heard = heard(&Device { rate: 48_000, speed: 1.0, block: 480, tone_hz: 11e3 }, 16_000);
        assert!(peak(&heard) < 0.001, "{}", peak(&heard));
    }
}
