//! A host's audio thread. It plays in real time, and checks every sample that comes back.

use super::host::{Block, Change, Event, Note, Processor, RawBlock};
use orbvox::lock;
use orbvox::settings::Param;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const BLOCK: usize = 480;

/// Passes one block, and returns how often the plugin called the allocator.
pub fn pass_through(
    processor: &mut dyn Processor,
    channels: &[&[f32]],
    changes: &[Change],
    position: Option<i64>,
) -> usize {
    pass_through_beside(processor, channels, &[], changes, &[], position)
}

pub fn pass_through_beside(
    processor: &mut dyn Processor,
    channels: &[&[f32]],
    sidechain: &[&[f32]],
    changes: &[Change],
    notes: &[Note],
    position: Option<i64>,
) -> usize {
    let sidechain = &mut sidechain.iter().map(|channel| channel.to_vec()).collect::<Vec<_>>();
    let mut input: Vec<_> = channels.iter().map(|channel| channel.to_vec()).collect();
    let mut output = vec![vec![7.0; channels[0].len()]; channels.len()];
    let mut allocations = 0;
    let block =
        Block { input: &mut input, output: &mut output, sidechain, changes, notes, position };
    processor.process(block, &mut |call| allocations = super::allocations::during(call));
    for (sent, received) in channels.iter().zip(&output) {
        let bits = bytemuck::cast_slice::<f32, u32>;
        assert!(bits(sent) == bits(received), "the audio changed");
    }
    allocations
}

/// Passes these events in a block that holds no sound.
pub fn send(processor: &mut dyn Processor, events: &[(i32, Event)]) {
    let [input, output, sidechain] = [&mut [][..], &mut [], &mut []];
    let block = RawBlock { length: 0, input, output, sidechain, events, position: None };
    // SAFETY: there are no buffers.
    unsafe { processor.process_raw(block, &mut |call| call()) };
}

#[derive(Default)]
struct Desk {
    audio: Vec<f32>,
    changes: Vec<Change>,
    modulations: Vec<(i32, Event)>,
    sweeping: Option<Param>,
    stop: bool,
}

pub struct Player {
    desk: Arc<Mutex<Desk>>,
    thread: Option<JoinHandle<()>>,
}

impl Player {
    pub fn start(mut processor: Box<dyn Processor>) -> Self {
        let desk = Arc::<Mutex<Desk>>::default();
        let shared = desk.clone();
        let thread = thread::spawn(move || {
            let start = Instant::now();
            for position in (0..).step_by(BLOCK) {
                let mut desk = lock(&shared);
                if desk.stop {
                    return;
                }
                let sample =
                    |at: usize| *desk.audio.get(at % desk.audio.len().max(1)).unwrap_or(&0.0);
                let block: Vec<f32> = (position..position + BLOCK).map(sample).collect();
                let mut changes = std::mem::take(&mut desk.changes);
                let sweep = (position % 48_000) as f32 / 48_000.0;
                changes
                    .extend(desk.sweeping.map(|param| (100, param, param.spec().value_at(sweep))));
                let modulations = std::mem::take(&mut desk.modulations);
                drop(desk);
                if !modulations.is_empty() {
                    send(&mut *processor, &modulations);
                }
                pass_through(&mut *processor, &[&block, &block], &changes, Some(position as i64));
                let due = Duration::from_secs_f64((position + BLOCK) as f64 / 48_000.0);
                thread::sleep(due.saturating_sub(start.elapsed()));
            }
        });
        Self { desk, thread: Some(thread) }
    }

    /// Loops this sound. An empty one is silence.
    pub fn play(&self, audio: &[f32]) {
        lock(&self.desk).audio = audio.to_vec();
    }

    pub fn automate(&self, values: &[(Param, f32)]) {
        lock(&self.desk).changes.extend(values.iter().map(|&(param, value)| (0, param, value)));
    }

    /// `offset` is a fraction of the lane.
    pub fn modulate(&self, param: Param, offset: f64) {
        lock(&self.desk).modulations.push((0, Event::Modulation(param, offset)));
    }

    /// Moves this lane in every block.
    pub fn sweep(&self, param: Param) {
        lock(&self.desk).sweeping = Some(param);
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        lock(&self.desk).stop = true;
        let survived = self.thread.take().is_some_and(|thread| thread.join().is_ok());
        assert!(survived || thread::panicking(), "the audio thread failed");
    }
}
