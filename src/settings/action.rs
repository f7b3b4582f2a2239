use super::{Param, State};
use glam::Vec3;

/// One change to a speaker, live or from a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Set(Param, f32),
    /// A held note's state, over the `state` parameter. `Auto` lets go.
    Hold(State),
    /// A direction as the viewer sees it: right, up, and toward them.
    Dent(Vec3),
    /// Recording fell behind, and this many seconds of silence stand in for sound.
    Lost(f32),
}
