//! Every look beside the default one.

use super::{Figures, Times};
use glam::UVec2;
use orbvox::render::{Alpha, Offscreen};
use orbvox::settings::Action;
use orbvox::settings::{Param, Settings};
use orbvox::show::Show;
use std::hint::black_box;

pub fn run(out: &mut Figures) -> anyhow::Result<()> {
    let (mut offscreen, voice) =
        (Offscreen::new(UVec2::new(1280, 720), Alpha::Straight)?, orbvox::hearing::demo_voice());
    let hops = &voice.as_chunks().0[30..60];
    let mut usual = Show::portrait(Settings::default());
    usual.apply(0, Action::Set(Param::Resolution, Param::Resolution.spec().default));
    hops.iter().for_each(|hop| usual.tick([hop]));
    for (param, first) in [(Param::Skin, 1), (Param::Body, 0)] {
        for choice in (first..=param.spec().lane.max as u8).map(f32::from) {
            let (mut show, name) = (
                Show::solo(Settings::default().with([(param, choice)])),
                param.spec().format(choice),
            );
            let cpu = Times::of(120, |tick| {
                show.tick([&hops[tick % hops.len()]]);
                black_box(show.frame(0.0));
            });
            // The default is drawn in turn with each look, so that a busy machine slows both.
            let mut time = |show: &mut Show| {
                let frame = show.frame(0.0);
                super::milliseconds(|| drop(offscreen.draw(frame).expect("a frame")))
            };
            let pairs: Vec<_> = (0..13).map(|_| (time(&mut show), time(&mut usual))).collect();
            if param == Param::Body {
                out.add(format!("{name}_cpu_ms"), cpu.median());
                out.add(
                    format!("{name}_draw_ms"),
                    Times::new(pairs.iter().map(|pair| pair.0)).median(),
                );
            }
            out.add(
                format!("{name}_draw_ratio"),
                Times::new(pairs.iter().map(|(ours, usual)| ours / usual)).median(),
            );
        }
    }
    Ok(())
}
