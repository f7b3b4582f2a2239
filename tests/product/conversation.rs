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
        ("thinking", 7),
        ("speaking", 9),
        ("idle", 14),
        ("listening", 16),
        ("speaking", 20),
        ("idle", 25),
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

/// Over the four seconds from each start.
fn active_share<const N: usize>(analysis: &str, starts: [usize; N]) -> f32 {
    let ticks = starts.into_iter().flat_map(|start| analysis.lines().skip(60 * start).take(240));
    ticks.filter(|line| line.contains("\"active\":true")).count() as f32 / (240 * N) as f32
}

#[test]
fn both_move_when_both_talk_and_a_pause_inside_a_turn_does_not_end_it() {
    let (voice, mut clean) = (speech(-24.0), dialogue());
    clean[0][16 * SECOND..20 * SECOND].copy_from_slice(&voice[..4 * SECOND]);
    clean[1][3 * SECOND + SECOND / 2..][..SECOND].fill(0.0);
    let heard = |side: usize| {
        clean[side].iter().zip(&clean[1 - side]).map(|(own, far)| own + 0.18 * far).collect()
    };
    let analysis = analyse(&[heard(0), heard(1)], true);
    let alone = active_share(&analyse(&clean, false), [16]);
    assert!(active_share(&analysis, [16]) > 0.9 * alone && active_share(&analysis, [2]) < 0.03);
    assert_eq!(turns(&analysis)[1..3], [("listening".into(), 2), ("thinking".into(), 7)]);
}

#[test]
fn the_body_listens_thinks_speaks_and_rests_despite_bleed_and_unequal_gains() {
    let (clean, mut rng) = (dialogue(), fastrand::Rng::with_seed(15));
    let alone = active_share(&analyse(&clean, false), [9, 20]);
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
        let (analysis, case) =
            (analyse(&microphones, true), format!("{bleed_db} dB, {own_gain_db} dB"));
        assert_follows_the_dialogue(&turns(&analysis), &case);
        let [listening, speaking] =
            [[2, 16], [9, 20]].map(|starts| active_share(&analysis, starts));
        assert!(listening < 0.03 && speaking > 0.95 * alone, "{case}: {listening} and {speaking}");
    }
}

#[test]
fn the_other_speaker_never_changes_the_push_of_a_clean_track() {
    let [alone, together] = [false, true].map(|with_other| analyse(&dialogue(), with_other));
    let push = |line: &str| serde_json::from_str::<Value>(line).unwrap()["push"].clone();
    assert!(alone.lines().map(push).eq(together.lines().map(push)));
    assert!(
        alone.lines().all(|line| line.contains("\"active\":true") == line.contains("speaking"))
    );
}
