//! Several voices in one live show: linked instances, and guests.

use super::{Guest, Lineup, LiveShow};
use crate::hearing::{SAMPLE_RATE, TICK_SAMPLES, demo_voice};
use crate::settings::{Param, State};
use crate::tap::{Block, Hub, Tap, Transport};
use std::ops::Range;
use std::sync::Arc;

const TURN_TICKS: usize = 240;
/// Each turn is followed by as much quiet.
const ROUND_TICKS: usize = 2 * TURN_TICKS;
/// About −16 dB.
const BLEED: f32 = 0.15;

/// What one microphone hears of a round for each of `talkers`.
fn microphone(owner: usize, talkers: &[usize]) -> Vec<f32> {
    let mut round = demo_voice()[..TURN_TICKS * TICK_SAMPLES].to_vec();
    round.resize(ROUND_TICKS * TICK_SAMPLES, 0.0);
    let gains = talkers.iter().map(|&talker| if talker == owner { 1.0 } else { BLEED });
    gains.flat_map(|gain| round.iter().map(move |sample| gain * sample)).collect()
}

/// An instance in a simulated host.
struct Track {
    hub: Arc<Hub>,
    tap: Tap,
    live: LiveShow,
    voices: Vec<Vec<f32>>,
    block: usize,
    delivered: usize,
    is_watched: bool,
    is_suspended: bool,
    shown: Vec<Shown>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shown {
    state: State,
    push: f32,
}

impl Track {
    fn new(voices: Vec<Vec<f32>>, block: usize) -> Self {
        let hub = Arc::<Hub>::default();
        hub.values.set(Param::Resolution, 32.0);
        let (tap, live) = (hub.new_tap(voices.len()), LiveShow::new(hub.clone()));
        let (delivered, is_suspended, shown) = Default::default();
        Self { hub, tap, live, voices, block, delivered, is_watched: true, is_suspended, shown }
    }

    fn unwatched(self) -> Self {
        Self { is_watched: false, ..self }
    }

    fn deliver_until(&mut self, sample: usize) {
        while self.delivered + self.block <= sample.min(self.voices[0].len()) {
            let block = self.delivered..self.delivered + self.block;
            let voices = Vec::from_iter(self.voices.iter().map(|voice| [&voice[block.clone()]; 2]));
            if !self.is_suspended {
                let (sample_rate, transport) = (SAMPLE_RATE as f32, Transport::Stopped);
                self.tap.write(Block { voices: &voices, sample_rate, transport });
            }
            self.delivered = block.end;
        }
    }

    fn round(&self, number: usize) -> &[Shown] {
        &self.shown[number * ROUND_TICKS..][..ROUND_TICKS]
    }

    #[track_caller]
    fn assert_listens_in(&self, round: usize) {
        let shown = self.round(round);
        let count = |state| shown.iter().filter(|shown| shown.state == state).count();
        let counts = [State::Speaking, State::Listening, State::Thinking].map(count);
        assert!(counts[0] == 0 && counts[1] > 220 && counts[2] > 60, "{counts:?}");
        assert!(
            total_push(shown) < 0.1 * push_alone(),
            "{} of {}",
            total_push(shown),
            push_alone()
        );
    }

    #[track_caller]
    fn assert_speaks_in(&self, round: usize) {
        let shown = self.round(round);
        assert!(shown.iter().all(|shown| shown.state != State::Listening));
        assert!(
            total_push(shown) > 0.8 * push_alone(),
            "{} of {}",
            total_push(shown),
            push_alone()
        );
    }
}

fn total_push(shown: &[Shown]) -> f32 {
    shown.iter().map(|shown| shown.push).sum()
}

/// Of one turn, with no other voice.
fn push_alone() -> f32 {
    static PUSH: std::sync::LazyLock<f32> = std::sync::LazyLock::new(|| {
        let mut tracks = [Track::new(vec![microphone(0, &[0])], 256)];
        play(&mut tracks, 0..ROUND_TICKS);
        total_push(&tracks[0].shown)
    });
    *PUSH
}

fn link(tracks: &mut [Track]) {
    let hubs = Vec::from_iter(tracks.iter().map(|track| track.hub.clone()));
    tracks.iter_mut().for_each(|track| track.live.set_peers(hubs.clone()));
}

/// One displayed frame for each tick.
fn play(tracks: &mut [Track], frames: Range<usize>) {
    for frame in frames {
        tracks.iter_mut().for_each(|track| track.deliver_until(frame * TICK_SAMPLES));
        for track in tracks.iter_mut().filter(|track| track.is_watched) {
            track.live.advance(frame as f64 / 60.0);
            let lead = track.live.show().lead();
            track.shown.push(Shown { state: lead.state(), push: lead.reading().push });
        }
    }
}

#[test]
fn linked_instances_take_turns_with_all_editors_open() {
    let talkers = [0, 1, 2];
    let mut tracks = talkers.map(|owner| Track::new(vec![microphone(owner, &talkers)], 256));
    link(&mut tracks);
    play(&mut tracks, 0..3 * ROUND_TICKS);
    for (owner, track) in tracks.iter().enumerate() {
        track.assert_speaks_in(owner);
        (0..3).filter(|&round| round != owner).for_each(|round| track.assert_listens_in(round));
    }
}

#[test]
fn a_peer_with_no_editor_is_heard_at_any_block_size_and_delay() {
    for (own_block, peer_block, delay_ms) in
        [(64, 64, 0.0), (4096, 64, 0.0), (128, 1024, 0.0), (512, 512, 300.0), (64, 4096, 100.0)]
    {
        println!("blocks of {own_block} and {peer_block}, {delay_ms} ms of delay");
        let mut tracks = [
            Track::new(vec![microphone(0, &[1, 0])], own_block),
            Track::new(vec![microphone(1, &[1, 0])], peer_block).unwatched(),
        ];
        tracks[0].hub.values.set(Param::Delay, delay_ms);
        link(&mut tracks);
        play(&mut tracks, 0..2 * ROUND_TICKS);
        tracks[0].assert_listens_in(0);
        tracks[0].assert_speaks_in(1);
    }
}

#[test]
fn a_peer_may_come_stop_return_and_go() {
    let talkers = [1, 0, 1, 0];
    let mut tracks = [0, 1].map(|owner| Track::new(vec![microphone(owner, &talkers)], 480));
    tracks[1].is_watched = false;
    play(&mut tracks, 0..2);
    link(&mut tracks);
    play(&mut tracks, 2..ROUND_TICKS);
    tracks[1].is_suspended = true;
    play(&mut tracks, ROUND_TICKS..2 * ROUND_TICKS);
    tracks[1].is_suspended = false;
    play(&mut tracks, 2 * ROUND_TICKS..3 * ROUND_TICKS);
    tracks[0].live.set_peers([]);
    assert!(!tracks[1].hub.voice.has_listeners());
    play(&mut tracks, 3 * ROUND_TICKS..4 * ROUND_TICKS);
    [0, 2].into_iter().for_each(|round| tracks[0].assert_listens_in(round));
    [1, 3].into_iter().for_each(|round| tracks[0].assert_speaks_in(round));
}

#[test]
fn peers_are_listened_to_only_while_someone_looks_and_a_silent_one_changes_nothing() {
    let voice = microphone(0, &[0]);
    let mut alone = [Track::new(vec![voice.clone()], 256)];
    let silent = Track::new(vec![vec![0.0; voice.len()]], 256).unwatched();
    let mut tracks = [Track::new(vec![voice], 256), silent];
    link(&mut tracks);
    let are_heard = |tracks: &[Track; 2]| tracks.each_ref().map(|t| t.hub.voice.has_listeners());
    assert_eq!(are_heard(&tracks), [false, false]);
    play(&mut alone, 0..ROUND_TICKS);
    play(&mut tracks, 0..ROUND_TICKS);
    assert!(alone[0].shown == tracks[0].shown);
    assert_eq!(are_heard(&tracks), [false, true]);
    tracks[0].live.rest();
    assert_eq!(are_heard(&tracks), [false, false]);
}

#[test]
fn an_instance_on_a_bus_leaves_the_tracks_their_turns() {
    let [first, second] = [0, 1].map(|owner| microphone(owner, &[0, 1, 0]));
    for gain in [0.8, 1.5] {
        println!("a gain of {gain}");
        let bus = first.iter().zip(&second).map(|(a, b)| gain * (a + b)).collect();
        let mut tracks = [first.clone(), bus].map(|voice| Track::new(vec![voice], 256));
        link(&mut tracks);
        play(&mut tracks, 0..3 * ROUND_TICKS);
        tracks[0].assert_speaks_in(0);
        tracks[0].assert_listens_in(1);
        tracks[0].assert_speaks_in(2);
        (0..3).for_each(|round| tracks[1].assert_speaks_in(round));
    }
}

#[test]
fn a_sidechain_that_carries_a_peer_leaves_the_turns_as_they_are() {
    let [own, peer] = [0, 1].map(|owner| microphone(owner, &[1, 0]));
    for (gain, late_samples) in [(1.0, 0), (1.0, 512), (0.5, 1024), (1.1, 1024), (2.0, 256)] {
        println!("a gain of {gain}, {late_samples} samples late");
        let late = std::iter::repeat_n(0.0, late_samples).chain(peer.iter().copied());
        let sidechain = late.map(|sample| gain * sample).collect();
        let mut tracks = [
            Track::new(vec![own.clone(), sidechain], 256),
            Track::new(vec![peer.clone()], 256).unwatched(),
        ];
        link(&mut tracks);
        play(&mut tracks, 0..2 * ROUND_TICKS);
        tracks[0].assert_listens_in(0);
        tracks[0].assert_speaks_in(1);
    }
}

#[test]
fn guests_have_their_own_voice_name_and_look_and_share_the_other_settings() {
    let voices = Vec::from_iter((0..3).map(|owner| microphone(owner, &[2])));
    let mut tracks = [Track::new(voices, 480)];
    let guest = |name: &str, glow| Guest { name: name.into(), look: vec![(Param::Glow, glow)] };
    let lineup = |last| Lineup { lead_name: "Ann".into(), guests: vec![guest("Bo", 0.25), last] };
    tracks[0].live.set_lineup(lineup(guest("Cy", 0.5)));
    play(&mut tracks, 0..100);
    for (param, value) in [(Param::Glow, 2.0), (Param::Scale, 0.5), (Param::State, 1.0)] {
        tracks[0].hub.values.set(param, value);
    }
    tracks[0].live.set_lineup(lineup(guest("Di", 0.75)));
    play(&mut tracks, 100..220);
    let live = &mut tracks[0].live;
    assert!(live.show().ticks() > 200, "a new name started the show afresh");
    let shown = Vec::from_iter(live.show().speakers().iter().map(|speaker| {
        (speaker.state(), speaker.settings()[Param::Glow], speaker.settings()[Param::Scale])
    }));
    let (idle, listening, speaking) = (State::Idle, State::Listening, State::Speaking);
    assert_eq!(shown, [(idle, 2.0, 0.5), (listening, 0.25, 0.5), (speaking, 0.75, 0.5)]);
    assert_eq!(live.frame().dressing.names, ["Ann", "Bo", "Di"]);
    live.set_lineup(Lineup::default());
    assert_eq!(live.frame().speakers.len(), 1);
}
