//! What MIDI messages do. Notes run on the audio thread, so they never allocate.

use crate::settings::{Param, State};
use crate::store::preset::Library;
use crate::tap::{Hub, Values};
use anyhow::{Context, Result};
use glam::Vec3;
use std::collections::BTreeMap;

/// C, D, E and F from middle C. Every other note dents the body.
const STATE_NOTES: [(u8, State); 4] =
    [(60, State::Idle), (62, State::Listening), (64, State::Thinking), (65, State::Speaking)];

#[derive(Default)]
pub struct Notes {
    /// For each state's note, when it was pressed. Zero is up.
    pressed_at: [u64; STATE_NOTES.len()],
    presses: u64,
}

impl Notes {
    pub fn press(&mut self, key: u8, values: &Values) {
        self.presses += 1;
        match STATE_NOTES.iter().position(|&(note, _)| note == key) {
            Some(index) => {
                self.pressed_at[index] = self.presses;
                self.hold_newest(values);
            }
            None => {
                // The twelve notes stand round the body like the hours of a clock.
                let (x, y) = (f32::from(key % 12) * std::f32::consts::TAU / 12.0).sin_cos();
                values.dent(Vec3::new(0.6 * x, 0.6 * y, 0.8));
            }
        }
    }

    /// `None` releases every note.
    pub fn release(&mut self, key: Option<u8>, values: &Values) {
        for (pressed_at, (note, _)) in self.pressed_at.iter_mut().zip(STATE_NOTES) {
            if key.is_none_or(|key| key == note) {
                *pressed_at = 0;
            }
        }
        self.hold_newest(values);
    }

    fn hold_newest(&self, values: &Values) {
        let down = self.pressed_at.into_iter().zip(STATE_NOTES).filter(|&(at, _)| at > 0);
        values.hold(down.max_by_key(|&(at, _)| at).map_or(State::Auto, |(_, (_, state))| state));
    }
}

/// Controller numbers, and the parameters that they move. As text: `1:glow 74:scale`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mappings(pub BTreeMap<u8, Param>);

impl std::fmt::Display for Mappings {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let pairs: Vec<_> =
            self.0.iter().map(|(number, param)| format!("{number}:{}", param.spec().id)).collect();
        out.write_str(&pairs.join(" "))
    }
}

impl std::str::FromStr for Mappings {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let pair = |word: &str| {
            let (number, id) = word.split_once(':')?;
            Some((number.parse().ok()?, Param::from_id(id)?))
        };
        text.split_whitespace().map(pair).collect::<Option<_>>().map(Self).context("not a mapping")
    }
}

/// The standalone's MIDI input, on every channel.
#[derive(Default)]
pub struct Controller {
    pub mappings: Mappings,
    /// The next controller that moves is mapped to this.
    pub learning: Option<Param>,
    notes: Notes,
}

impl Controller {
    pub fn receive(&mut self, message: &[u8], hub: &Hub, presets: &Library) {
        const ALL_NOTES_OFF: u8 = 123;
        let values = &hub.values;
        match *message {
            [0x90..=0x9f, key, 1..=127] => self.notes.press(key, values),
            [0x80..=0x9f, key, _] => self.notes.release(Some(key), values),
            [0xb0..=0xbf, ALL_NOTES_OFF, _] => self.release_notes(values),
            [0xb0..=0xbf, number, position] => {
                self.mappings.0.extend(self.learning.take().map(|param| (number, param)));
                if let Some(&param) = self.mappings.0.get(&number) {
                    values.set(param, param.spec().value_at(f32::from(position) / 127.0));
                }
            }
            [0xc0..=0xcf, program] => {
                if let Some(preset) = presets.all().flatten().nth(program.into()) {
                    hub.show_look(preset.settings.look());
                }
            }
            _ => {}
        }
    }

    pub fn release_notes(&mut self, values: &Values) {
        self.notes.release(None, values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Action;
    use crate::tap::{Event, Item, Purpose, Reader};
    use std::sync::Arc;

    fn send(controller: &mut Controller, hub: &Hub, message: &[u8]) {
        controller.receive(message, hub, &Library { folder: "/nonexistent".into() });
    }

    #[test]
    fn the_newest_held_note_sets_the_state_and_other_notes_dent() {
        let (mut controller, hub): (Controller, Arc<Hub>) = Default::default();
        let (values, mut reader) = (&hub.values, Reader::new(hub.clone(), Purpose::Picture, 1));
        let mut dents = || {
            let mut dents = Vec::new();
            reader.fetch_changes(|item| {
                if let Item::Event(Event::Change(Action::Dent(direction))) = item {
                    dents.push(direction);
                }
            });
            dents
        };
        for (message, held) in [
            ([0x90, 64, 100], State::Thinking),
            ([0x93, 62, 100], State::Listening),
            ([0x83, 62, 0], State::Thinking),
            ([0x90, 64, 0], State::Auto),
            ([0x90, 65, 1], State::Speaking),
            ([0xb0, 123, 0], State::Auto),
        ] {
            send(&mut controller, &hub, &message);
            assert_eq!((values.held(), dents()), (held, vec![]), "{message:?}");
        }
        send(&mut controller, &hub, &[0x99, 36, 90]);
        assert!(matches!(dents()[..], [direction] if direction.y > 0.5 && direction.z > 0.5));
    }

    #[test]
    fn any_parameter_can_be_learnt_and_programs_choose_presets() {
        let (mut controller, hub): (Controller, Hub) = Default::default();
        let values = &hub.values;
        for (number, param) in (0..).zip(Param::ALL) {
            controller.learning = Some(param);
            send(&mut controller, &hub, &[0xb0, number, 0]);
            send(&mut controller, &hub, &[0xb5, number, 127]);
            assert_eq!(values.get(param), param.spec().value_at(1.0));
        }
        assert_eq!(
            controller.mappings.to_string().parse::<Mappings>().unwrap(),
            controller.mappings
        );
        for program in [1, 127] {
            send(&mut controller, &hub, &[0xc0, program]);
            assert_eq!((values.get(Param::Skin), values.get(Param::Gain)), (7.0, 24.0));
        }
    }
}
