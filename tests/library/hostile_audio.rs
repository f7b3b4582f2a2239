//! Samples that no microphone gives. The picture stays finite, and speech afterwards looks as ever.

use crate::common::speech::{self, speech};
use crate::common::{media, orbvox, succeeds};
use orbvox::render::{Alpha, Offscreen};
use orbvox::settings::{BODY_IDS, Param, Settings};
use orbvox::show::Show;

/// Three seconds of each.
fn hostile_sounds() -> [(&'static str, Vec<f32>); 7] {
    let sound = |pattern: &[f32]| pattern.iter().copied().cycle().take(144_000).collect();
    let clipped = speech(20.0).into_iter().take(144_000).map(|sample| sample.clamp(-1.0, 1.0));
    [
        ("NaN", sound(&[f32::NAN])),
        ("infinities", sound(&[f32::INFINITY, f32::NEG_INFINITY, 0.1])),
        ("the largest floats", sound(&[[f32::MAX; 50], [f32::MIN; 50]].concat())),
        ("DC", sound(&[1.0])),
        ("huge DC", sound(&[1e30])),
        ("clipping", clipped.collect()),
        ("subnormals", sound(&[1e-42, -1e-45, 0.0])),
    ]
}

fn mean_push(show: &mut Show, sound: &[f32]) -> f32 {
    let pushes = sound.as_chunks().0.iter().map(|hop| {
        show.tick([hop]);
        show.lead().reading().push
    });
    pushes.sum::<f32>() / (sound.len() / 800) as f32
}

#[test]
fn the_next_phrase_pushes_as_hard_as_ever() {
    let voice = speech(-26.0);
    let after = |hostile: &[f32]| {
        let mut show = Show::solo(Settings::default());
        for sound in [&voice, hostile, &voice] {
            assert!(mean_push(&mut show, sound).is_finite());
            assert!(
                show.frame(0.0).speakers[0]
                    .sphere()
                    .unwrap()
                    .mesh
                    .planes()
                    .iter()
                    .all(|value| value.is_finite())
            );
        }
        mean_push(&mut show, &voice)
    };
    let usual = after(&[0.0; 144_000]);
    for (name, sound) in hostile_sounds() {
        let ratio = after(&sound) / usual;
        assert!((0.75..1.25).contains(&ratio), "after {name}, the push is {ratio} of the usual");
    }
}

#[test]
fn every_body_stays_in_the_picture() {
    let mut offscreen = Offscreen::new(glam::UVec2::splat(64), Alpha::Straight).unwrap();
    let sounds = hostile_sounds();
    for (index, body) in BODY_IDS.iter().enumerate() {
        let look = [(Param::Body, index as f32), (Param::Background, 2.0)];
        let mut show = Show::solo(Settings::default().with(look));
        for (name, sound) in &sounds {
            for hop in sound.as_chunks().0 {
                show.tick([hop, hop]);
            }
            let pixels = offscreen.draw(show.frame(0.0)).unwrap().pixels;
            let lit = pixels.iter().filter(|[r, g, b, a]| *a > 60 && r.max(g).max(b) > &60).count();
            assert!(lit > 100 && pixels[0][3] == 0, "{body} after {name}: {lit} pixels");
        }
    }
}

#[test]
fn a_file_of_them_renders_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let (input, video) = (folder.path().join("in.wav"), folder.path().join("out.mp4"));
    let sound = hostile_sounds().map(|(_, sound)| sound[..48_000].to_vec()).concat();
    speech::write(&sound, &input, &["-c:a", "pcm_f32le"]);
    succeeds(orbvox().arg("render").arg(input).args(["--size=32x32", "--fps=5", "-o"]).arg(&video));
    assert_eq!(media::frames(&video, 32, 32).len(), 35);
}
