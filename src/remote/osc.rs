//! `/orbvox/ID value` and `/orbvox/preset NAME`, over UDP.

use crate::settings::Param;
use crate::store::parse_pair;
use crate::store::preset::Library;
use crate::tap::Hub;
use anyhow::{Context, Result, bail};
use rosc::{OscMessage, OscPacket, OscType};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// This also bounds how deeply bundles can nest.
pub const MAX_PACKET_BYTES: usize = 8192;
const COMPLAIN_EVERY: Duration = Duration::from_secs(2);

/// Listens for as long as the program runs. Nothing is queued: in a flood, the system drops packets.
pub fn listen(address: SocketAddr, hub: Arc<Hub>) -> Result<SocketAddr> {
    let socket = UdpSocket::bind(address).map_err(|error| super::bind_error(address, &error))?;
    let bound = socket.local_addr()?;
    std::thread::Builder::new().name("osc".into()).spawn(move || {
        let (presets, mut packet) = (Library::of_user(), [0; 1 << 16]);
        let mut last_complaint = None::<Instant>;
        loop {
            let Ok(length) = socket.recv(&mut packet) else { continue };
            if let Err(error) = receive(&packet[..length], &hub, &presets)
                && last_complaint.is_none_or(|last| last.elapsed() > COMPLAIN_EVERY)
            {
                // The sender's text must not reach a terminal as control codes.
                eprintln!("OSC: {}", format!("{error:#}").replace(char::is_control, "?"));
                last_complaint = Some(Instant::now());
            }
        }
    })?;
    Ok(bound)
}

pub fn receive(bytes: &[u8], hub: &Hub, presets: &Library) -> Result<()> {
    anyhow::ensure!(
        bytes.len() <= MAX_PACKET_BYTES,
        "a packet is larger than {MAX_PACKET_BYTES} bytes"
    );
    let (_, packet) = rosc::decoder::decode_udp(bytes).ok().context("a packet is malformed")?;
    let (mut pending, mut outcome) = (vec![packet], Ok(()));
    while let Some(packet) = pending.pop() {
        match packet {
            OscPacket::Bundle(bundle) => pending.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => outcome = obey(&message, hub, presets).and(outcome),
        }
    }
    outcome
}

fn obey(message: &OscMessage, hub: &Hub, presets: &Library) -> Result<()> {
    match (message.addr.as_str(), message.args.first()) {
        ("/orbvox/preset", Some(OscType::String(name))) => {
            hub.show_look(presets.named(name)?.settings.look())
        }
        _ => changes(message)?.into_iter().for_each(|(param, value)| hub.values.set(param, value)),
    }
    Ok(())
}

fn changes(OscMessage { addr, args }: &OscMessage) -> Result<Vec<(Param, f32)>> {
    let id =
        addr.strip_prefix("/orbvox/").with_context(|| format!("{addr} is not under /orbvox/"))?;
    let number = match args.first() {
        Some(OscType::String(text)) => return parse_pair(id, text),
        Some(OscType::Color(color)) => {
            return parse_pair(
                id,
                &format!("#{:02x}{:02x}{:02x}", color.red, color.green, color.blue),
            );
        }
        Some(&OscType::Float(number)) => number,
        Some(&OscType::Double(number)) => number as f32,
        Some(&OscType::Int(number)) => number as f32,
        Some(&OscType::Long(number)) => number as f32,
        Some(&OscType::Bool(is_on)) => is_on.into(),
        _ => bail!("{addr} needs a number or a name"),
    };
    // A fader that overshoots is held at the end of the range.
    match Param::from_id(id) {
        Some(param) if number.is_finite() => Ok(vec![(param, number)]),
        _ => parse_pair(id, &number.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Settings, State};

    fn packet(address: &str, argument: impl Into<OscType>) -> Vec<u8> {
        let message = OscMessage { addr: address.into(), args: vec![argument.into()] };
        rosc::encoder::encode(&OscPacket::Message(message)).unwrap()
    }

    fn bundle(inner: &[u8]) -> Vec<u8> {
        [&b"#bundle\0"[..], &[0; 8], &(inner.len() as u32).to_be_bytes(), inner].concat()
    }

    fn send(hub: &Hub, bytes: &[u8]) -> Result<()> {
        receive(bytes, hub, &Library { folder: "/nonexistent".into() })
    }

    #[test]
    fn every_parameter_takes_a_number_or_its_text() {
        let wanted = Settings::arbitrary(&mut fastrand::Rng::with_seed(13));
        let (by_number, by_text) = (Hub::default(), Hub::default());
        for (param, value) in wanted.iter() {
            let address = format!("/orbvox/{}", param.spec().id);
            send(&by_number, &packet(&address, value)).unwrap();
            send(&by_text, &bundle(&packet(&address, param.spec().exact(value)))).unwrap();
        }
        assert_eq!(
            (by_number.values.settings(), by_text.values.settings()),
            (wanted.clone(), wanted)
        );
    }

    #[test]
    fn agent_states_and_presets_go_by_name_and_never_by_path() {
        let hub = Hub::default();
        for (name, state) in [("thinking", State::Thinking), ("initializing", State::Listening)] {
            send(&hub, &packet("/orbvox/state", name)).unwrap();
            assert_eq!(hub.values.settings().state(), state);
        }
        send(&hub, &packet("/orbvox/preset", "Ember")).unwrap();
        assert_eq!(hub.values.get(Param::Skin), 7.0);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/presets/jade.toml");
        assert!(send(&hub, &packet("/orbvox/preset", path)).is_err());
        assert!(send(&hub, &packet("/orbvox/glow", f32::NAN)).is_err());
    }

    #[test]
    fn a_preset_brings_its_background_unless_the_user_set_one() {
        for (address, value) in
            [("/orbvox/background", "transparent"), ("/orbvox/backdrop", "#00ff00")]
        {
            let hub = Hub::default();
            let background = || {
                Vec::from_iter(
                    hub.values
                        .settings()
                        .iter()
                        .filter(|&(param, _)| param.is_part_of_background()),
                )
            };
            let usual = background();
            send(&hub, &packet("/orbvox/preset", "ember")).unwrap();
            assert_ne!(background(), usual);
            send(&hub, &packet(address, value)).unwrap();
            let own = background();
            send(&hub, &packet("/orbvox/preset", "jade")).unwrap();
            assert_eq!((background(), hub.values.get(Param::Skin)), (own, 15.0));
        }
    }

    #[test]
    fn bundles_nest_as_deeply_as_the_largest_packet_allows() {
        let hub = Hub::default();
        let mut nested = packet("/orbvox/glow", 2);
        while nested.len() + 20 <= MAX_PACKET_BYTES {
            nested = bundle(&nested);
        }
        send(&hub, &nested).unwrap();
        assert_eq!(hub.values.get(Param::Glow), 2.0);
        assert!(send(&hub, &bundle(&nested)).is_err());
    }
}
