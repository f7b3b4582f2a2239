//! What a tick and a frame may cost.

use crate::common::allocations;
use orbvox::settings::{Action, Param, Settings};

#[test]
fn a_frame_of_a_show_never_allocates() {
    let mut show = orbvox::show::Show::solo(Settings::default());
    let voice = orbvox::hearing::demo_voice();
    show.frame(0.0);
    show.tick([&[0.1; 800]]);
    let count = allocations::during(|| {
        for (tick, hop) in voice.as_chunks().0.iter().enumerate() {
            show.apply(0, Action::Set(Param::State, (tick / 80) as f32));
            show.apply(0, Action::Dent(glam::Vec3::X));
            show.tick([hop]);
            std::hint::black_box(show.frame(0.0));
        }
    });
    assert_eq!(count, 0);
}
