//! Seeded, damaged copies of a sample.

use fastrand::Rng;

const AWKWARD: &str = "nan inf -inf -0 -1 1e39 1e-45 1e308 4294967296 99999999999999999999 = # , : . \
    \" ' [ { \\ \n \r \0 é \u{feff} \u{130} null true version preset= dent= hold= lost=";

fn damage(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let span = |rng: &mut Rng| {
        let start = rng.usize(..=bytes.len());
        start..(start + rng.usize(..12)).min(bytes.len())
    };
    let is_in_number =
        |at: &usize| bytes.get(*at).is_some_and(|byte| b"0123456789.-".contains(byte));
    let (place, words) = (span(rng), Vec::from_iter(AWKWARD.split(' ')));
    let next_number = (place.start..bytes.len()).find(is_in_number).unwrap_or(0);
    let number = next_number..next_number + (next_number..).take_while(is_in_number).count();
    let (place, replacement) = match rng.u8(..8) {
        0 => (place.start..bytes.len(), Vec::new()),
        1 => (place, Vec::new()),
        2 => (place, bytes[span(rng)].to_vec()),
        3 => (place.clone(), place.map(|_| rng.u8(..)).collect()),
        4 => (place, words[rng.usize(..words.len())].into()),
        _ => (number, words[rng.usize(..10)].into()),
    };
    bytes.splice(place, replacement);
}

/// `accepts` must both accept and refuse some, or the damage is too light or too heavy to show much.
pub fn fuzz(sample: &[u8], mut accepts: impl FnMut(&[u8]) -> bool) {
    let rounds = std::env::var("ORBVOX_FUZZ_ROUNDS").map_or(3000, |text| text.parse().unwrap());
    assert!(accepts(sample));
    let mut rng = Rng::with_seed(17);
    let accepted = (0..rounds).filter(|_| {
        let mut bytes = sample.to_vec();
        (0..rng.u8(1..4)).for_each(|_| damage(&mut bytes, &mut rng));
        accepts(&bytes)
    });
    let accepted = accepted.count();
    assert!(accepted > rounds / 200 && accepted < rounds * 9 / 10, "{accepted} of {rounds}");
}
