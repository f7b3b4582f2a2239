use super::Purpose;
use super::unsent::{Subject, Unsent};
use crate::settings::{Action, Param, Settings, State};
use glam::Vec3;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// The newest value of every parameter. Any thread may read and write it, without waiting.
pub struct Values {
    bits: [AtomicU32; Param::COUNT],
    /// The newest dent's direction, as three i16.
    dent: AtomicU64,
    held: AtomicU32,
    unsent: [Unsent; Purpose::COUNT],
}

impl Default for Values {
    fn default() -> Self {
        Self {
            bits: Param::ALL.map(|param| AtomicU32::new(param.spec().default.to_bits())),
            dent: AtomicU64::new(0),
            held: AtomicU32::new(State::Auto as u32),
            unsent: Default::default(),
        }
    }
}

impl Values {
    pub fn set(&self, param: Param, value: f32) {
        self.bits[param as usize].store(param.spec().sanitise(value).to_bits(), Relaxed);
        self.mark(Subject::Param(param));
    }

    pub fn get(&self, param: Param) -> f32 {
        f32::from_bits(self.bits[param as usize].load(Relaxed))
    }

    pub fn settings(&self) -> Settings {
        Settings::default().with(Param::ALL.map(|param| (param, self.get(param))))
    }

    pub fn hold(&self, state: State) {
        if self.held.swap(state as u32, Relaxed) != state as u32 {
            self.mark(Subject::Hold);
        }
    }

    pub fn held(&self) -> State {
        State::ALL[self.held.load(Relaxed) as usize]
    }

    /// `direction` is a unit vector. Of several dents within one block, the last counts.
    pub fn dent(&self, direction: Vec3) {
        let parts =
            direction.extend(0.0).to_array().map(|part| (part * f32::from(i16::MAX)) as i16);
        self.dent.store(bytemuck::cast(parts), Relaxed);
        self.mark(Subject::Dent);
    }

    fn mark(&self, subject: Subject) {
        self.unsent.iter().for_each(|unsent| unsent.mark(subject));
    }

    pub(super) fn unsent(&self, purpose: Purpose) -> &Unsent {
        &self.unsent[purpose as usize]
    }

    /// The only way out for a change. Each reader gets it once.
    pub(super) fn send_changes(&self, purpose: Purpose, mut send: impl FnMut(Action)) {
        self.unsent(purpose).take(|subject| {
            send(match subject {
                Subject::Param(param) => Action::Set(param, self.get(param)),
                Subject::Hold => Action::Hold(self.held()),
                Subject::Dent => {
                    let [x, y, z, _] = bytemuck::cast::<u64, [i16; 4]>(self.dent.load(Relaxed));
                    Action::Dent(Vec3::from([x, y, z].map(f32::from)).normalize_or_zero())
                }
            })
        });
    }
}
