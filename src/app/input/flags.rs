//! The speakers that the command line chooses for one run.

use super::choices::{Choice, Choices, GuestChoice, parse_name};
use crate::settings::MAX_SPEAKERS;
use crate::store::preset::Library;
use anyhow::{Context, Result, ensure};
use std::num::NonZeroU8;

/// `None` if no speaker is given. Each of `looks` is `NAME=PRESET`.
pub fn choices(
    speakers: &[String],
    looks: &[String],
    presets: &Library,
) -> Result<Option<Choices>> {
    ensure!(speakers.len() <= MAX_SPEAKERS, "a show holds at most {MAX_SPEAKERS} speakers");
    let parse = |text: &String| speaker(text).with_context(|| format!("--speaker {text}"));
    let mut guests = speakers.iter().map(parse).collect::<Result<Vec<_>>>()?;
    if guests.is_empty() {
        return Ok(None);
    }
    let GuestChoice { name, input: own, .. } = guests.remove(0);
    for text in looks {
        give_preset(text, &mut guests, presets)
            .with_context(|| format!("--speaker-preset {text}"))?;
    }
    Ok(Some(Choices { name, own, guests, other: None }))
}

/// A device's id may hold `=` and `:`, so the name ends at the first `=` and a channel follows `@`.
fn speaker(text: &str) -> Result<GuestChoice> {
    let (name, input) = text.split_once('=').unwrap_or((text, ""));
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (device, channel) = match input.rsplit_once('@') {
        Some((device, channel)) if is_number(channel) => (device, Some(channel)),
        _ if is_number(input) => ("", Some(input)),
        _ => (input, None),
    };
    let channel = channel.map(str::parse::<NonZeroU8>).transpose();
    let channel = channel.ok().context("channels count from 1 to 255")?;
    ensure!(
        device.is_empty() || device.parse::<cpal::DeviceId>().is_ok(),
        "`{device}` is no channel's number and no device's id: `orbvox list devices` gives the ids"
    );
    let input = Choice {
        device: (!device.is_empty()).then(|| device.to_owned()),
        channel: channel.map(|number| u16::from(number.get() - 1)),
    };
    Ok(GuestChoice { name: parse_name(name)?, input, preset: None })
}

fn give_preset(text: &str, guests: &mut [GuestChoice], presets: &Library) -> Result<()> {
    let (name, preset) = text.split_once('=').context("write NAME=PRESET")?;
    let guest = guests.iter_mut().find(|guest| guest.name == name).with_context(|| {
        format!("no --speaker after the first is called `{name}`. The first takes --preset")
    })?;
    presets.find(preset.as_ref())?;
    guest.preset = Some(preset.to_owned());
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn an_input_is_a_channel_a_device_or_both() {
        for (text, name, device, channel) in [
            ("Ann", "Ann", None, None),
            ("Bo @ home=2", "Bo @ home", None, Some(1)),
            ("=alsa:hw:CARD=USB,DEV=0", "", Some("alsa:hw:CARD=USB,DEV=0"), None),
            ("Cy=alsa:hw:1@3", "Cy", Some("alsa:hw:1"), Some(2)),
        ] {
            let input = Choice { device: device.map(str::to_owned), channel };
            assert_eq!(
                speaker(text).unwrap(),
                GuestChoice { name: name.into(), input, preset: None }
            );
        }
    }

    #[test]
    fn a_bad_flag_is_refused_with_its_cause() {
        let presets = Library { folder: "nowhere".into() };
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
        for (speakers, looks, cause) in [
            ("Ann=0", "", "--speaker Ann=0: channels count from 1"),
            ("Ann=Yeti", "", "`Yeti` is no channel's number and no device's id"),
            ("a b c d e f g", "", "at most 6 speakers"),
            (&"n".repeat(101), "", "at most 100 letters"),
            ("Ann Bo", "Ann=ember", "The first takes --preset"),
            ("Ann Bo", "Bo=embr", "`embr` is no preset"),
        ] {
            let error = choices(&words(speakers), &words(looks), &presets).unwrap_err();
            assert!(format!("{error:#}").contains(cause), "{error:#}");
        }
        let chosen = choices(&words("Ann Bo"), &words("Bo=ember"), &presets).unwrap().unwrap();
        assert_eq!(chosen.guests[0].preset.as_deref(), Some("ember"));
    }
}
