//! The same work as the browser baseline: its frequency, amplitude, pushes and blend. Ours also
//! has expression on, as it ships: it bends the outline, and fits the stretched mesh to the frame.

use super::rig::prints;
use super::{Figures, Times};
use fearless_simd::Level;
use glam::{Affine3A, DVec3, Vec2, Vec3};
use orbvox::body::sphere::{Accent, Contour, Shape, Sphere};
use std::hint::black_box;

const STATES: [(&str, f32, f32); 3] =
    [("idle", 0.0, 0.0), ("speaking", 0.8, 0.0), ("thinking", 0.8, 0.5)];

#[derive(Clone, Copy)]
struct Case {
    level: Level,
    segments: usize,
    spikes: f32,
    is_automated: bool,
    hiss: f32,
}

impl Case {
    fn usual(segments: usize) -> Self {
        Self { level: Level::new(), segments, spikes: 1.5, is_automated: false, hiss: 0.0 }
    }

    fn time(self, push: f32, thinking: f32) -> Times {
        let (mut sphere, mut noise_time) =
            (Sphere::at_level(self.level, self.segments, 0), DVec3::splat(3.0));
        Times::of(if self.segments > 256 { 300 } else { 1200 }, |frame| {
            let swing = 1.0 + f32::from(self.is_automated) * 0.9 * (frame as f32 * 0.1).sin();
            noise_time += 0.0005 * f64::from(swing * swing);
            // The stir stays, as with `expression` just under 1, so that no layer is left out.
            let accent = Accent {
                smoothing: 0.5,
                hiss: self.hiss,
                seconds: frame as f64 / 60.0,
                contour: Some(Contour {
                    right: Vec3::X,
                    up: Vec3::Y,
                    lobes: Vec2::new(0.0, 0.04),
                    corners: 0.02,
                }),
                ..Accent::default()
            };
            sphere.step(&black_box(Shape {
                spikes: Vec3::splat(self.spikes * swing),
                amplitude: Vec3::splat(0.8),
                density: 1.5,
                noise_time,
                push: push * (1.0 + 0.5 * (frame as f32 * 0.4).sin()),
                thinking,
                thought: 0.25,
                follow: if push > 0.0 { 0.56 } else { 0.25 },
                accent: if push > 0.0 { accent } else { Accent::default() },
                ..Shape::default()
            }));
            let mesh = black_box(sphere.mesh());
            if push > 0.0 {
                black_box(mesh.reach(black_box(Affine3A::from_scale(Vec3::new(0.9, 1.2, 0.9)))));
            }
        })
    }
}

pub fn alone(out: &mut Figures, segments: usize) {
    out.add("segments", segments as f64);
    for (name, push, thinking) in STATES {
        out.add(format!("{name}_ms"), Case::usual(segments).time(push, thinking).median());
    }
}

pub fn beside_the_browser(out: &mut Figures) -> anyhow::Result<()> {
    let usual = Case::usual(180);
    let mut cases = vec![
        ("180", usual),
        ("64", Case::usual(64)),
        ("512", Case::usual(512)),
        ("high_spikes", Case { spikes: 8.0, ..usual }),
        ("hiss", Case { hiss: 1.0, ..usual }),
        ("automated", Case { is_automated: true, ..usual }),
    ];
    #[cfg(target_arch = "x86_64")]
    cases.extend(
        usual.level.as_avx2().map(|avx2| ("avx2", Case { level: Level::Avx2(avx2), ..usual })),
    );
    for (label, case) in cases {
        let mut node = std::process::Command::new("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/browser/baseline.js"));
        let browser: serde_json::Value = serde_json::from_str(&prints(
            node.args([case.segments.to_string(), case.spikes.to_string()]),
        ))?;
        for (state, push, thinking) in STATES {
            let ours = case.time(push, thinking);
            out.add(format!("{label}_{state}_ms"), ours.median());
            out.add(format!("{label}_{state}_p99_ms"), ours.percentile(99));
            out.add(
                format!("{label}_{state}_times_faster"),
                browser[state].as_f64().unwrap_or(0.0) / ours.median(),
            );
        }
    }
    Ok(())
}
