//! The same work as the browser baseline: its frequency, amplitude, pushes and blend.

use crate::{Figures, median_ms};
use glam::{DVec3, Vec3};
use orbvox::body::{Shape, Sphere};
use std::hint::black_box;

pub fn run(segments: usize) -> Figures {
    let mut sphere = Sphere::new(segments, 0);
    let mut figures = vec![("segments".to_owned(), segments as f64)];
    for (name, push, thinking) in
        [("idle", 0.0, 0.0), ("speaking", 0.8, 0.0), ("thinking", 0.8, 0.5)]
    {
        let ms = median_ms(1200, |frame| {
            sphere.step(&black_box(Shape {
                spikes: Vec3::splat(1.5),
                amplitude: Vec3::splat(0.8),
                density: 1.5,
                noise_time: DVec3::splat(3.0 + f64::from(frame) * 0.0005),
                push: push * (1.0 + 0.5 * (frame as f32 * 0.4).sin()),
                thinking,
                thought: 0.25,
                follow: if push > 0.0 { 0.56 } else { 0.25 },
                ..Shape::default()
            }));
            black_box(sphere.mesh().planes());
        });
        figures.push((format!("{name}_ms"), ms));
    }
    figures
}
