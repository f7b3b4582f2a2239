//! Whom the standalone listens to, and on which input.

use crate::playhead::{Guest, Lineup};
use crate::settings::{MAX_SPEAKERS, check_name_length};
use crate::show::cast;
use crate::store::preset::Library;
use anyhow::Result;

/// Every speaker's, and the other speaker's, who has no body.
pub const MOST_VOICES: usize = MAX_SPEAKERS + 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// `None` follows the system's default.
    pub device: Option<String>,
    /// From 0. `None` mixes all channels.
    pub channel: Option<u16>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// The first speaker's name and input. That speaker has the editor's look.
    pub name: String,
    pub own: Choice,
    pub guests: Vec<GuestChoice>,
    /// Someone who takes turns and has no body.
    pub other: Option<Choice>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GuestChoice {
    pub name: String,
    pub input: Choice,
    /// A preset's name or file. Without one, the guest gets a look that goes with the others.
    pub preset: Option<String>,
}

/// What one stream is to capture.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub device: Option<String>,
    pub routes: Vec<Route>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    /// Its place in [`Choices::voices`].
    pub voice: usize,
    pub channel: Option<u16>,
}

impl Wanted {
    pub fn carries(&self, voice: usize) -> bool {
        self.routes.iter().any(|route| route.voice == voice)
    }
}

pub fn parse_name(text: &str) -> Result<String> {
    check_name_length(text)?;
    Ok(text.to_owned())
}

impl Choices {
    /// In the order that the tap has them.
    pub fn voices(&self) -> impl Iterator<Item = &Choice> {
        let guests = self.guests.iter().map(|guest| &guest.input);
        [&self.own].into_iter().chain(guests).chain(&self.other)
    }

    /// Many devices can be opened only once, so all channels of one share a stream. The first
    /// speaker's comes first, unless something plays in its place.
    pub fn streams(&self, has_substitute: bool) -> Vec<Wanted> {
        let mut streams = Vec::<Wanted>::new();
        for (voice, choice) in self.voices().enumerate().skip(has_substitute.into()) {
            let route = Route { voice, channel: choice.channel };
            match streams.iter_mut().find(|stream| stream.device == choice.device) {
                Some(stream) => stream.routes.push(route),
                None => streams.push(Wanted { device: choice.device.clone(), routes: vec![route] }),
            }
        }
        streams
    }

    /// An input for one more voice. People on one device sit on its channels, so a first speaker
    /// who had them all keeps only the first.
    pub fn make_room(&mut self, has_substitute: bool) -> Choice {
        let device = self.guests.last().map_or(&self.own, |guest| &guest.input).device.clone();
        if !has_substitute && self.own.device == device {
            self.own.channel.get_or_insert(0);
        }
        let in_use = self.voices().skip(has_substitute.into());
        let taken = in_use.filter(|choice| choice.device == device);
        let taken = Vec::from_iter(taken.map(|choice| choice.channel.unwrap_or(0)));
        let channel = (0..u16::MAX).find(|channel| !taken.contains(channel));
        Choice { device, channel: channel.filter(|_| !taken.is_empty()) }
    }

    /// For a notice, such as "Ann's microphone".
    pub fn microphone_of(&self, voice: usize) -> String {
        let guests = self.guests.iter().map(|guest| &guest.name);
        match [&self.name].into_iter().chain(guests).nth(voice).map(|name| name.trim()) {
            None => "the other speaker's microphone".into(),
            Some("") if self.guests.is_empty() => "the microphone".into(),
            Some("") => format!("speaker {}'s microphone", voice + 1),
            Some(name) => format!("{name}'s microphone"),
        }
    }

    /// A guest whose preset cannot be loaded looks as if they had none.
    pub fn lineup(&self, presets: &Library, mut complain: impl FnMut(anyhow::Error)) -> Lineup {
        let guest = |(index, guest): (usize, &GuestChoice)| {
            let preset = guest.preset.as_ref().map(|name| presets.find(name.as_ref()));
            let mut look = match preset.and_then(|preset| preset.map_err(&mut complain).ok()) {
                Some(preset) => preset.settings.look().collect(),
                None => cast::look(index, None),
            };
            look.retain(|(param, _)| !param.is_part_of_background());
            Guest { name: guest.name.clone(), look }
        };
        Lineup {
            lead_name: self.name.clone(),
            guests: (1..).zip(&self.guests).map(guest).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_new_voice_gets_a_free_channel_and_each_device_one_stream() {
        let mut choices = Choices::default();
        assert_eq!(choices.clone().make_room(true), Choice::default());
        choices.other = Some(choices.make_room(false));
        for _ in 0..2 {
            let input = choices.make_room(false);
            choices.guests.push(GuestChoice { input, ..GuestChoice::default() });
        }
        let channels = Vec::from_iter(choices.voices().map(|choice| choice.channel));
        assert_eq!(channels, [0, 2, 3, 1].map(Some));

        choices.guests[0].input.device = Some("usb".into());
        let voices =
            |stream: &Wanted| Vec::from_iter(stream.routes.iter().map(|route| route.voice));
        let streams =
            |has_substitute| Vec::from_iter(choices.streams(has_substitute).iter().map(voices));
        assert_eq!(streams(false), [vec![0, 2, 3], vec![1]]);
        assert_eq!(streams(true), [vec![1], vec![2, 3]]);
    }
}
