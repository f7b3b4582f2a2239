use super::field::{Field, Layer, Ring};
use super::mesh::Grid;
use super::sparse::{ERROR_PER_GAP_SQUARED, SparseRows};
use super::*;
use fearless_simd::{Level, dispatch};
use glam::{DVec3, Vec3};
use noise::{NoiseFn, Simplex};
use std::f64::consts::PI;

/// Every level that this processor can run.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None];
    [Some(Level::baseline()), Some(best)].into_iter().chain(lower).flatten().collect()
}

fn vector(rng: &mut fastrand::Rng, max: f32) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * max
}

fn vertices(mesh: &Mesh) -> impl Iterator<Item = (Vec3, Vec3)> {
    let lines = 0..=mesh.segments();
    lines.clone().flat_map(move |row| lines.clone().map(move |column| mesh.vertex(row, column)))
}

fn speaking(push: f32) -> Shape {
    Shape {
        spikes: Vec3::splat(1.2),
        amplitude: Vec3::ONE,
        density: 1.5,
        noise_time: DVec3::splat(3.0),
        push,
        follow: 1.0,
        ..Shape::default()
    }
}

fn settled(segments: usize, shape: Shape) -> Sphere {
    let mut sphere = Sphere::new(segments, 0);
    sphere.step(&shape);
    sphere
}

fn heights(shape: Shape) -> Vec<f32> {
    vertices(settled(64, shape).mesh()).map(|(position, _)| position.length() - 1.0).collect()
}

#[test]
fn the_field_agrees_with_the_noise_crate_at_every_level() {
    let mut rng = fastrand::Rng::with_seed(4);
    for round in 0..200 {
        let seed = rng.u32(..1_000_000);
        // The oldest offset is a month at the fastest drift.
        let age = if round % 2 == 0 { 10.0 } else { 4e6 };
        let offset = (vector(&mut rng, 2.0) - 1.0).as_dvec3() * age;
        let layer = Layer { weight: 1.0, frequency: vector(&mut rng, 16.0), offset };
        let (sin, cos): (Vec<_>, Vec<_>) = (0..64).map(|_| (rng.f32() * 7.0).sin_cos()).unzip();
        let (radius, z) = (rng.f32() * 3.0).sin_cos();
        let (field, oracle) = (Field::new(seed), Simplex::new(seed));
        for level in levels() {
            let (ring, mut sums) = (Ring { radius, z, cos: &cos, sin: &sin }, [0.0; 64]);
            dispatch!(level, simd => field.add(simd, &layer.into(), ring, &mut sums));
            for (index, sum) in sums.into_iter().enumerate() {
                let direction = Vec3::new(radius * cos[index], radius * sin[index], z).as_dvec3();
                let point = layer.frequency.as_dvec3() * direction + offset;
                let error = f64::from(sum) - 1.2 * oracle.get(point.to_array());
                assert!(error.abs() < 1e-4, "{level:?} is off by {error} at {point}");
            }
        }
    }
}

/// The definition, term by term, in f64 on the noise crate.
fn defined_target(shape: &Shape, d: DVec3, field: &Simplex) -> f64 {
    let n = |point: DVec3| 1.2 * field.get(point.to_array());
    let mix = |from: f64, to: f64, share: f32| from + (to - from) * f64::from(share);
    let (f, t) = (shape.spikes.as_dvec3().max(DVec3::splat(0.025)), shape.noise_time);
    let (push, p) = (f64::from(shape.push), f64::from(shape.thought));
    let rest = 0.6 * n(0.5 * f * d + t) + 0.4 * n(0.3 * f * d + 0.7 * t);
    let boost = 1.0 + push * f64::from(shape.density);
    let spike = n(boost * f * d + 1.3 * t);
    let detail = (1.5 * (push - 0.2)).clamp(0.0, 1.0) * n(2.0 * boost * f * d + 1.8 * t);
    let speaking = 0.14 * rest + 0.25 * push * spike + 0.08 * push * detail;
    let listening = -0.7 * 0.14 * rest + 0.4 * 0.25 * push * spike;
    let orbit = DVec3::new((2.0 * PI * p).sin(), (2.5 * PI * p).cos(), (3.0 * PI * p).sin());
    let stir = 0.4 * n(2.0 * d + 3.5 * t + 1.5 * orbit)
        + 0.35 * n(d + 2.5 * t + p * DVec3::new(-3.0, 2.5, -3.5))
        + 0.25 * n(0.5 * d + 1.5 * t);
    let thinking = 0.35 * stir * (0.7 + 0.3 * (5.0 * PI * p).sin()) * (1.0 - p * p);
    let relief = mix(mix(speaking, listening, shape.listening), thinking, shape.thinking);
    (1.0 + d.abs().dot(shape.amplitude.as_dvec3()) * relief).clamp(0.55, 1.45)
}

#[test]
fn radii_follow_the_definition_at_every_level() {
    let mut rng = fastrand::Rng::with_seed(5);
    for seed in 0..24 {
        // Low spikes on a fine grid are where rows are skipped.
        let (segments, spikes) = [(32, 8.0), (170, 2.0), (90, 1.0)][seed as usize % 3];
        let shape = Shape {
            spikes: vector(&mut rng, spikes),
            amplitude: vector(&mut rng, 2.0),
            density: rng.f32() * 4.0,
            noise_time: vector(&mut rng, 500.0).as_dvec3(),
            push: rng.f32().powi(3) * 3.0,
            listening: rng.f32(),
            thinking: rng.f32(),
            thought: rng.f32(),
            follow: 0.25 + 0.45 * rng.f32(),
            ..Shape::default()
        };
        let oracle = Simplex::new(seed);
        for level in levels() {
            let mut sphere = Sphere::at_level(level, segments + seed as usize, seed);
            sphere.step(&shape);
            for (position, _) in vertices(sphere.mesh()) {
                let target = defined_target(&shape, position.as_dvec3().normalize(), &oracle);
                let expected = 1.0 + shape.follow * (target as f32 - 1.0);
                let error = (position.length() - expected).abs() / shape.follow;
                assert!(error < 1e-3, "{level:?}, {shape:?}");
            }
        }
    }
}

#[test]
fn sparse_rows_stay_within_the_error_that_their_step_assumes() {
    let mut rng = fastrand::Rng::with_seed(16);
    let grid = Grid::new(61);
    let (mut sparse, mut worst) = (SparseRows::new(&grid), 0f32);
    for round in 0..4000 {
        let (field, step) = (Field::new(round), [2, 4][round as usize % 2]);
        let frequency = 0.1 * 60f32.powf(rng.f32());
        let offset = vector(&mut rng, 256.0).as_dvec3();
        let layer = Layer { weight: 1.0, frequency: Vec3::splat(frequency), offset }.into();
        let gap = frequency * step as f32 * PI as f32 / 61.0;
        dispatch!(Level::new(), simd => {
            sparse.sample(simd, &field, &grid, &[(step, layer)]);
            for row in 0..=61 {
                let (mut exact, mut interpolated) = ([0.0; 64], [0.0; 64]);
                field.add(simd, &layer, grid.ring(row), &mut exact);
                sparse.write_row(simd, row, &mut interpolated);
                for (exact, interpolated) in exact.into_iter().zip(interpolated) {
                    worst = worst.max((exact - interpolated).abs() / (gap * gap));
                }
            }
        });
    }
    assert!((0.6..1.0).contains(&(worst / ERROR_PER_GAP_SQUARED)), "{worst}");
}

#[test]
fn a_louder_voice_raises_more_bumps() {
    let bumps = [0.0, 0.2, 0.5, 1.0].map(|push| {
        heights(speaking(push)).windows(3).filter(|h| h[1] > h[0].max(h[2]) + 1e-5).count()
    });
    assert!(bumps.is_sorted_by(|fewer, more| fewer < more), "{bumps:?}");
    assert!(bumps[3] > 3 * bumps[0], "{bumps:?}");
}

#[test]
fn listening_inverts_the_relief() {
    let (idle, listening) = (speaking(0.0), Shape { listening: 1.0, ..speaking(0.0) });
    assert!(heights(idle).iter().any(|height| height.abs() > 0.05));
    for (idle, listening) in heights(idle).into_iter().zip(heights(listening)) {
        assert!((listening + 0.7 * idle).abs() < 1e-5);
    }
}

#[test]
fn thinking_fades_to_nothing() {
    let depth = [0.1, 0.5, 0.9, 1.0].map(|thought| {
        let heights = heights(Shape { thinking: 1.0, thought, ..speaking(0.0) });
        heights.into_iter().map(f32::abs).fold(0.0, f32::max)
    });
    assert!(depth[0] > 0.15 && depth[2] < 0.4 * depth[1] && depth[3] < 1e-6, "{depth:?}");
}

#[test]
fn normals_match_the_surface_and_close_over_the_seam_and_the_poles() {
    let mut sphere = settled(180, speaking(0.3));
    let mesh = sphere.mesh();
    for line in 0..=180 {
        assert_eq!(mesh.vertex(line, 0), mesh.vertex(line, 180));
        for (pole, beside) in [(0, 1), (180, 179)] {
            assert_eq!(mesh.vertex(pole, line), mesh.vertex(pole, 0));
            assert!(mesh.vertex(pole, line).1.angle_between(mesh.vertex(beside, line).1) < 0.08);
        }
    }
    for (row, column) in (1..179).flat_map(|row| (1..180).map(move |column| (row, column))) {
        let at = |row, column| mesh.vertex(row, column).0;
        let south = at(row + 1, column) - at(row - 1, column);
        let facet = south.cross(at(row, column + 1) - at(row, column - 1));
        let normal = mesh.vertex(row, column).1;
        assert!(normal.is_normalized() && normal.angle_between(facet) < 0.2);
    }
}

#[test]
fn a_dent_sinks_where_it_is_made_and_is_gone_in_about_a_second() {
    let radius_at_pole = |age_seconds| {
        let mut shape = Shape { amplitude: Vec3::ZERO, ..speaking(0.0) };
        shape.dents[0] = Dent { direction: Vec3::Z, age_seconds: 0.0 }.aged(age_seconds);
        settled(32, shape).mesh().vertex(0, 0).0.length()
    };
    assert!(radius_at_pole(0.05) < 0.8);
    assert_eq!(radius_at_pole(1.1), 1.0);
}
