use super::*;
use glam::Vec3;

fn write(tap: &mut Tap, samples: &[f32], position: Option<i64>) {
    let transport = position.map_or(Transport::Free, Transport::At);
    tap.write(Block { voices: &[[samples; 2]], sample_rate: 48_000.0, transport });
}

/// Each event with the count of frames before it, and the left channel.
fn drain(reader: &mut Reader) -> (Vec<(usize, Event)>, Vec<f32>) {
    let (mut events, mut left) = (Vec::new(), Vec::new());
    reader.drain(|item| match item {
        Item::Event(event) => events.push((left.len(), event)),
        Item::Sound(voices) => left.extend(voices[0].iter().map(|frame| frame[0])),
    });
    (events, left)
}

fn listening(capacity: usize) -> (Arc<Hub>, Tap, Reader) {
    let hub = Arc::<Hub>::default();
    let tap = hub.new_tap(6);
    let mut reader = Reader::new(hub.clone(), Purpose::Picture, capacity);
    reader.listen();
    (hub, tap, reader)
}

#[test]
fn changes_and_jumps_are_stamped_with_their_sample() {
    let (hub, mut tap, mut reader) = listening(64);
    write(&mut tap, &[1.0; 3], Some(100));
    assert_eq!(drain(&mut reader).0.len(), 3 + Param::COUNT);
    write(&mut tap, &[2.0; 5], Some(103));
    hub.values.set(Param::Glow, 2.0);
    write(&mut tap, &[3.0; 2], Some(108));
    write(&mut tap, &[4.0; 1], Some(0));
    let (events, left) = drain(&mut reader);
    let jump = Event::Transport { position: Some(0) };
    assert_eq!(events, [(5, Event::Change(Action::Set(Param::Glow, 2.0))), (7, jump)]);
    assert_eq!(left, [2.0, 2.0, 2.0, 2.0, 2.0, 3.0, 3.0, 4.0]);
}

#[test]
fn a_change_reaches_each_reader_once_whether_or_not_sound_flows() {
    let (hub, mut tap, mut picture) = listening(64);
    let mut take = Reader::new(hub.clone(), Purpose::Take, 64);
    take.listen();
    write(&mut tap, &[0.0], None);
    _ = (drain(&mut picture), drain(&mut take));

    hub.values.dent(Vec3::X);
    let (dent, mut fetched) = (Event::Change(Action::Dent(Vec3::X)), 0);
    picture.fetch_changes(|item| {
        fetched += usize::from(matches!(item, Item::Event(event) if event == dent))
    });
    write(&mut tap, &[0.0], None);
    assert_eq!((fetched, drain(&mut picture).0, drain(&mut take).0), (1, vec![], vec![(0, dent)]));
}

#[test]
fn an_overrun_is_counted_and_loses_no_change() {
    let (hub, mut tap, mut reader) = listening(8);
    write(&mut tap, &[1.0; 6], None);
    hub.values.set(Param::Glow, 2.0);
    write(&mut tap, &[2.0; 6], None);
    assert_eq!(drain(&mut reader).1, [1.0; 6]);
    assert!(reader.watch().take_overrun());
    write(&mut tap, &[3.0; 6], None);
    let (events, left) = drain(&mut reader);
    assert_eq!(events[0], (0, Event::Start { sample_rate: 48_000.0, lost_frames: 6 }));
    assert!(events.contains(&(0, Event::Change(Action::Set(Param::Glow, 2.0)))));
    assert_eq!(left, [3.0; 6]);
}

#[test]
fn other_voices_may_come_and_go_between_any_two_blocks() {
    let ((_hub, mut tap, mut reader), mut rng) = (listening(1500), fastrand::Rng::with_seed(15));
    let (mut sent, mut heard) = (Vec::new(), Vec::new());
    for block in 0..200 {
        let (length, count) = (rng.usize(..700), rng.usize(1..=6));
        let mut side = || Vec::from_iter((0..length).map(|_| rng.f32()));
        let sides = Vec::from_iter((0..count).map(|_| [side(), side()]));
        let voices = Vec::from_iter(sides.iter().map(|[left, right]| [&left[..], right]));
        let frame =
            |at| Vec::from_iter(voices.iter().map(|sides| sides.map(|side: &[f32]| side[at])));
        sent.extend((0..length).map(frame));
        tap.write(Block { voices: &voices, sample_rate: 48_000.0, transport: Transport::Free });
        if block % 2 == 1 {
            reader.drain(|item| {
                if let Item::Sound(voices) = item {
                    let frame = |at| {
                        Vec::from_iter(voices.iter().map(|voice: &Vec<StereoFrame>| voice[at]))
                    };
                    heard.extend((0..voices[0].len()).map(frame));
                }
            });
        }
    }
    assert!(sent == heard);
}

#[test]
fn a_paused_reader_gets_nothing_and_a_reader_follows_a_new_tap() {
    let (hub, mut tap, mut reader) = listening(8);
    reader.pause();
    write(&mut tap, &[1.0], None);
    assert!(drain(&mut reader).1.is_empty());
    let mut tap = hub.new_tap(1);
    reader.listen();
    write(&mut tap, &[2.0], None);
    assert_eq!(drain(&mut reader).1, [2.0]);
}
