use crate::settings::{Param, Settings, State};
use glam::Vec3;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

/// The bit after those of the parameters.
pub(super) const HOLD_BIT: u64 = 1 << Param::COUNT;

/// The newest value of every parameter. Any thread may read and write it, without waiting.
pub struct Values {
    bits: [AtomicU32; Param::COUNT],
    /// One bit for each parameter that changed since the audio thread last looked.
    changed: AtomicU64,
    /// A direction as three i16, or zero for none.
    dent: AtomicU64,
    held: AtomicU32,
}

impl Default for Values {
    fn default() -> Self {
        let bits = Param::ALL.map(|param| AtomicU32::new(param.spec().default.to_bits()));
        Self {
            bits,
            changed: AtomicU64::new(0),
            dent: AtomicU64::new(0),
            held: AtomicU32::new(State::Auto as u32),
        }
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

    pub fn hold(&self, state: State) {
        if self.held.swap(state as u32, Ordering::Relaxed) != state as u32 {
            self.changed.fetch_or(HOLD_BIT, Ordering::Release);
        }
    }

    pub fn held(&self) -> State {
        State::ALL[self.held.load(Ordering::Relaxed) as usize]
    }

    /// `direction` is a unit vector. Of several dents within one block, the last counts.
    pub fn dent(&self, direction: Vec3) {
        let parts =
            direction.extend(0.0).to_array().map(|part| (part * f32::from(i16::MAX)) as i16);
        self.dent.store(bytemuck::cast(parts), Ordering::Relaxed);
    }

    pub fn take_dent(&self) -> Option<Vec3> {
        let bits = Some(take(&self.dent)).filter(|&bits| bits != 0)?;
        let [x, y, z, _] = bytemuck::cast::<u64, [i16; 4]>(bits).map(f32::from);
        Vec3::new(x, y, z).try_normalize()
    }

    pub(super) fn take_changed(&self) -> u64 {
        take(&self.changed)
    }
}

/// A plain load is far cheaper than a swap, and most blocks find nothing.
fn take(bits: &AtomicU64) -> u64 {
    match bits.load(Ordering::Relaxed) {
        0 => 0,
        _ => bits.swap(0, Ordering::Acquire),
    }
}
