//! What the tests ask of a plugin host, in either format.

use super::{clap, vst3};
use orbvox::settings::Param;

/// With these, only sound and automation move the picture.
pub const HOLD_STILL: [(Param, f32); 5] = [
    (Param::DriftX, 0.0),
    (Param::DriftY, 0.0),
    (Param::DriftZ, 0.0),
    (Param::SpinZ, 0.0),
    (Param::Breathing, 0.0),
];

pub const MAX_BLOCK: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Clap,
    Vst3,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// The bundle that ships.
    Bundle,
    /// The bundles in the home folder's `.clap` and `.vst3`.
    Installed,
    /// The same code inside the test program, where its allocator and logger can be watched.
    Linked,
    /// A plugin that does nothing, for benchmarks to compare with.
    #[allow(dead_code, reason = "the tests do not")]
    Bare,
}

impl Build {
    pub fn library(self, in_bundle: &str) -> Option<std::path::PathBuf> {
        match self {
            Self::Bundle => Some(super::bundle(in_bundle)),
            Self::Installed => {
                let folder = if in_bundle.ends_with("clap") { ".clap" } else { ".vst3" };
                Some(std::env::home_dir()?.join(folder).join(in_bundle))
            }
            Self::Linked if cfg!(patched) => None,
            Self::Linked => panic!("this build holds no plugin: run `cargo xtask test`"),
            Self::Bare => Some(super::bundle("../release/examples/libbare.so")),
        }
    }
}

impl Format {
    pub const ALL: [Self; 2] = [Self::Clap, Self::Vst3];

    pub fn load(self) -> Box<dyn Host> {
        self.load_build(Build::Bundle)
    }

    pub fn load_build(self, build: Build) -> Box<dyn Host> {
        match self {
            Self::Clap => Box::new(clap::ClapHost::load(build)),
            Self::Vst3 => Box::new(vst3::Vst3Host::load(build)),
        }
    }
}

/// What the editor told the host. Values are fractions of the lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Begin(Param),
    Set(Param, f64),
    End(Param),
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub channels: usize,
    pub sidechain_channels: usize,
    pub sample_rate: f64,
    pub announced_block: usize,
}

impl Default for Setup {
    fn default() -> Self {
        Self { channels: 2, sidechain_channels: 2, sample_rate: 48_000.0, announced_block: 512 }
    }
}

pub trait Host {
    /// Drop the processor before the next call, and before the host.
    fn activate(&mut self, setup: Setup) -> Box<dyn Processor>;
    /// Starts or ends a bounce, without activating again.
    fn set_offline(&mut self, offline: bool);
    /// Only VST3 passes on the track's place among the others.
    fn set_track(&mut self, name: &'static str, number: i64);
    fn latency(&mut self) -> u32;
    fn value(&mut self, param: Param) -> f32;
    /// The framework's JSON.
    fn save(&mut self) -> String;
    fn restore(&mut self, json: &str) -> bool;
    fn open_editor(&mut self, parent: u32, scale: f64) -> bool;
    fn editor_size(&mut self) -> [u32; 2];
    fn resize_editor(&mut self, size: [u32; 2]);
    fn close_editor(&mut self);
    /// One turn of the main loop. Returns whether the plugin had asked for it.
    fn idle(&mut self) -> bool;
    fn gestures(&mut self) -> Vec<Gesture>;
}

/// A parameter's plain value from this sample of the block on.
pub type Change = (usize, Param, f32);

/// From this sample of the block on, the key is down or up.
pub type Note = (usize, u8, bool);

pub struct Block<'a> {
    pub input: &'a mut [Vec<f32>],
    pub output: &'a mut [Vec<f32>],
    /// Empty leaves the sidechain's port out.
    pub sidechain: &'a mut [Vec<f32>],
    pub changes: &'a [Change],
    pub notes: &'a [Note],
    /// On the timeline, while the transport runs.
    pub position: Option<i64>,
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Change(Param, f32),
    /// An offset, as a fraction of the lane. VST3 has no such event.
    Modulation(Param, f64),
    Note {
        key: u8,
        is_down: bool,
    },
    /// The transport moves to this sample of the timeline. VST3 has no such event.
    Jump(i64),
}

/// A block as it crosses to the plugin: buffers may be shared, and events come as they are listed.
pub struct RawBlock<'a> {
    pub length: usize,
    pub input: &'a mut [*mut f32],
    pub output: &'a mut [*mut f32],
    pub sidechain: &'a mut [*mut f32],
    /// Each with its sample, which need not be in the block.
    pub events: &'a [(i32, Event)],
    pub position: Option<i64>,
}

pub trait Processor: Send {
    /// Calls `around` with the call into the plugin, and nothing else.
    fn process(&mut self, block: Block, around: &mut dyn FnMut(&mut dyn FnMut())) {
        let changes = block.changes.iter();
        let changes = changes.map(|&(at, param, value)| (at as i32, Event::Change(param, value)));
        let notes = block.notes.iter();
        let notes = notes.map(|&(at, key, is_down)| (at as i32, Event::Note { key, is_down }));
        let mut events: Vec<_> = changes.chain(notes).collect();
        events.sort_by_key(|&(at, _)| at);
        let (length, position) = (block.input[0].len(), block.position);
        assert!(length <= MAX_BLOCK);
        let [input, output, sidechain] = &mut [block.input, block.output, block.sidechain]
            .map(|port| port.iter_mut().map(Vec::as_mut_ptr).collect::<Vec<_>>());
        let block = RawBlock { length, input, output, sidechain, events: &events, position };
        // SAFETY: the channels are borrowed for the call, and are of one length.
        unsafe { self.process_raw(block, around) };
    }

    /// # Safety
    /// Each pointer must lead to `length` samples.
    unsafe fn process_raw(&mut self, block: RawBlock, around: &mut dyn FnMut(&mut dyn FnMut()));

    fn has_infinite_tail(&mut self) -> bool;
}

/// The number under which both formats store a parameter's lane.
pub fn numeric_id(param: Param) -> u32 {
    let bytes = param.spec().id.bytes();
    bytes.fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) & !(1 << 31)
}

pub fn param_with_id(id: u32) -> Param {
    Param::ALL.into_iter().find(|&param| numeric_id(param) == id).expect("one of our ids")
}
