use crate::{Figures, median_ms};
use glam::UVec2;
use orbvox::render::{Alpha, Offscreen};
use orbvox::scene::Scene;
use orbvox::settings::{Param, SKINS, Settings};

pub fn run() -> anyhow::Result<Figures> {
    let mut offscreen = Offscreen::new(UVec2::new(1280, 720), Alpha::Straight)?;
    let (mut figures, mut default_ms) = (Figures::new(), None);
    for (index, skin) in SKINS.iter().enumerate() {
        let mut scene = Scene::new(Settings::default().with([(Param::Skin, index as f32)]));
        for hop in orbvox::analysis::demo_voice().as_chunks().0.iter().take(45) {
            scene.tick(hop);
        }
        let frame = scene.frame(0.0);
        offscreen.draw(&frame)?;
        let ms = median_ms(16, |_| drop(offscreen.draw(&frame)));
        figures.push((format!("{}_ms", skin.id), ms));
        figures.push((format!("{}_ratio", skin.id), ms / *default_ms.get_or_insert(ms)));
    }
    Ok(figures)
}
