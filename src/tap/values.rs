use crate::settings::{Param, Settings};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

const _: () = assert!(Param::COUNT <= u64::BITS as usize);

/// The newest value of every parameter. Any thread may read and write it, without waiting.
pub struct Values {
    bits: [AtomicU32; Param::COUNT],
    /// One bit for each parameter that changed since the audio thread last looked.
    changed: AtomicU64,
}

impl Default for Values {
    fn default() -> Self {
        let bits = Param::ALL.map(|param| AtomicU32::new(param.spec().default.to_bits()));
        Self { bits, changed: AtomicU64::new(0) }
    }
}

impl Values {
    pub fn set(&self, param: Param, value: f32) {
        self.bits[param as usize].store(param.spec().sanitise(value).to_bits(), Ordering::Relaxed);
        self.changed.fetch_or(1 << param as u32, Ordering::Release);
    }

    pub fn get(&self, param: Param) -> f32 {
        f32::from_bits(self.bits[param as usize].load(Ordering::Relaxed))
    }

    pub fn settings(&self) -> Settings {
        Settings::default().with(Param::ALL.map(|param| (param, self.get(param))))
    }

    pub(super) fn take_changed(&self) -> u64 {
        // A plain load is far cheaper than a swap, and most blocks change nothing.
        match self.changed.load(Ordering::Relaxed) {
            0 => 0,
            _ => self.changed.swap(0, Ordering::Acquire),
        }
    }
}
