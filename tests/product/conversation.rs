//! States that follow two speakers.

use crate::rig::speech::{self, at_level, speech};
use crate::rig::{orbvox, prints};
use serde_json::Value;

const SECOND: usize = 48_000;

/// The other asks, the body answers after a gap, and then each takes one more turn with no gap.
pub fn dialogue() -> [Vec<f32>; 2] {
    let voice = speech(-24.0);
    let mut tracks = [vec![0.0; 27 * SECOND], vec![0.0; 27 * SECOND]];
    for (side, start, part) in [(1, 2, 0), (0, 9, 1), (1, 16, 1), (0, 20, 0)] {
        tracks[side][start * SECOND..][..4 * SECOND]
            .copy_from_slice(&voice[part * 4 * SECOND..][..4 * SECOND]);
    }
    tracks
}

/// Each state in turn, with the second in which it began.
pub fn turns(analysis: &str) -> Vec<(String, u64)> {
    let lines = analysis.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut turns: Vec<_> = lines
        .map(|line| {
            (line["state"].as_str().unwrap().to_owned(), line["tick"].as_u64().unwrap() / 60)
        })
        .collect();
    turns.dedup_by(|next, first| next.0 == first.0);
    turns
}

pub fn assert_follows_the_dialogue(turns: &[(String, u64)], case: &str) {
    let expected = [
        ("idle", 0),
        ("listening", 2),
        ("thinking", 6),
        ("speaking", 9),
        ("idle", 13),
        ("listening", 16),
        ("speaking", 20),
        ("idle", 24),
    ];
    assert!(
        turns.iter().map(|(state, second)| (state.as_str(), *second)).eq(expected),
        "{case}: {turns:?}"
    );
}

fn analyse([own, other]: &[Vec<f32>; 2], with_other: bool) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (samples, name) in [(own, "own.wav"), (other, "other.wav")] {
        speech::write(samples, &folder.path().join(name), &["-c:a", "pcm_f32le"]);
    }
    let arguments = ["analyse", "own.wav", "--other", "other.wav"];
    prints(orbvox().current_dir(&folder).args(&arguments[..if with_other { 4 } else { 2 }]))
}

#[test]
fn the_body_listens_thinks_speaks_and_rests_despite_bleed_and_unequal_gains() {
    let (clean, mut rng) = (dialogue(), fastrand::Rng::with_seed(15));
    for (bleed_db, own_gain_db) in
        [(-200.0, 0.0), (-20.0, 0.0), (-10.0, 0.0), (-15.0, 12.0), (-15.0, -12.0)]
    {
        let amplitude = |db: f32| 10f32.powf(db / 20.0);
        let microphones = [0, 1].map(|side| {
            let hiss = at_level(&Vec::from_iter(clean[0].iter().map(|_| rng.f32() - 0.5)), -62.0);
            // The far voice arrives 5 ms late, and again off a wall.
            let far = |at: usize| {
                [(240, 0.9), (2900, 0.4)]
                    .map(|(lag, share)| share * clean[1 - side][at.saturating_sub(lag)])
            };
            let heard = |at: usize| {
                clean[side][at] + amplitude(bleed_db) * far(at).iter().sum::<f32>() + hiss[at]
            };
            (0..hiss.len()).map(|at| heard(at) * amplitude([own_gain_db, 0.0][side])).collect()
        });
        assert_follows_the_dialogue(
            &turns(&analyse(&microphones, true)),
            &format!("{bleed_db} dB, {own_gain_db} dB"),
        );
    }
}

#[test]
fn the_other_speaker_never_changes_the_push() {
    let [alone, together] = [false, true].map(|with_other| analyse(&dialogue(), with_other));
    let without_state = |line: &str| line.split_once(",\"state\"").unwrap().0.to_owned();
    assert!(alone.lines().map(without_state).eq(together.lines().map(without_state)));
    assert!(
        alone.lines().all(|line| line.contains("\"active\":true") == line.contains("speaking"))
    );
}
