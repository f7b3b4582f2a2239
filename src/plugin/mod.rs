//! The CLAP and VST3 plugin. The audio passes through untouched.

mod adapter;
mod host_number;
mod loan;
mod params;
mod remote_pages;
mod state;
mod view;
mod window;

use crate::live::Instance;
use crate::remote::midi::Notes;
use crate::takes::Playhead;
use crate::tap::{Block, Tap, Transport};
use nice_plug::prelude::*;
use params::HostParams;
use std::sync::Arc;
use window::PluginEditor;

pub struct Orbvox {
    instance: Arc<Instance>,
    params: Arc<HostParams>,
    tap: Tap,
    notes: Notes,
}

impl Default for Orbvox {
    fn default() -> Self {
        let instance = Arc::<Instance>::default();
        instance.link.join();
        Self {
            params: Arc::new(HostParams::new(instance.clone())),
            notes: Notes::default(),
            tap: instance.hub.new_tap(VOICES),
            instance,
        }
    }
}

impl Drop for Orbvox {
    /// A stuck editor may hold on to the instance, which must not be armed again.
    fn drop(&mut self) {
        self.instance.link.leave();
    }
}

/// The track's own, and the sidechain's.
const VOICES: usize = 2;
const MONO: &[NonZeroU32] = &[new_nonzero_u32(1)];
const STEREO: &[NonZeroU32] = &[new_nonzero_u32(2)];

const fn layout(
    name: &'static str,
    main: &[NonZeroU32],
    sidechain: &'static [NonZeroU32],
) -> AudioIOLayout {
    AudioIOLayout {
        main_input_channels: Some(main[0]),
        main_output_channels: Some(main[0]),
        aux_input_ports: sidechain,
        names: PortNames {
            layout: Some(name),
            aux_inputs: &["Other speaker"],
            ..PortNames::const_default()
        },
        ..AudioIOLayout::const_default()
    }
}

/// Left and right. One channel is both.
fn sides<'a>(buffer: &'a Buffer) -> [&'a [f32]; 2] {
    let mut channels = buffer
        .as_slice_immutable()
        .iter()
        .map(|channel| &**channel)
        .filter(|channel| !channel.is_empty());
    let first = channels.next().unwrap_or_default();
    [first, channels.next().unwrap_or(first)]
}

impl Plugin for Orbvox {
    const NAME: &'static str = "Orbvox";
    const VENDOR: &'static str = "Orbvox";
    const URL: &'static str = "";
    const EMAIL: &'static str = "";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const AUDIO_IO_LAYOUTS: &'static [AudioIOLayout] = &[
        layout("Stereo, with sidechain", STEREO, STEREO),
        layout("Mono, with sidechain", MONO, MONO),
        layout("Stereo, with mono sidechain", STEREO, MONO),
        layout("Mono, with stereo sidechain", MONO, STEREO),
        layout("Stereo", STEREO, &[]),
        layout("Mono", MONO, &[]),
    ];
    const MIDI_INPUT: MidiConfig = MidiConfig::Basic;
    const SAMPLE_ACCURATE_AUTOMATION: bool = true;

    type Editor = PluginEditor;
    type SysExMessage = ();
    type BackgroundTask = ();

    fn params(&self) -> Arc<dyn Params> {
        self.params.clone()
    }

    fn editor(&mut self, _: AsyncExecutor<Self>) -> Option<PluginEditor> {
        Some(PluginEditor::new(self.instance.clone(), self.params.clone()))
    }

    fn filter_state(state: &mut PluginState) {
        state::sanitise(state);
    }

    /// Also called on the audio thread when a bounce starts or ends, so it must stay this small.
    fn activate(
        &mut self,
        _: &AudioIOLayout,
        config: &BufferConfig,
        _: &mut impl ActivateContext<Self>,
    ) -> bool {
        self.tap.is_offline = config.process_mode == ProcessMode::Offline;
        true
    }

    fn reset(&mut self) {
        self.notes.release(None, &self.instance.hub.values);
    }

    fn process(
        &mut self,
        buffer: &mut Buffer,
        aux: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let transport = context.transport();
        let (sample_rate, is_playing, position) =
            (transport.sample_rate, transport.playing, transport.pos_samples());
        let [left, right] = sides(buffer);
        if let Some(position) = position {
            let position_ms = (position as f64 * 1e3 / f64::from(sample_rate)) as i64;
            self.instance.link.seat.beacon.show(Playhead { is_playing, position_ms }, left.len());
        }
        let other = aux.inputs.first().map(sides).unwrap_or_default();
        let mut start = 0;
        // The block is cut at each note, so that the note is stamped with its own sample.
        loop {
            let event = context.next_event();
            let end = event
                .as_ref()
                .map_or(left.len(), |event| (event.timing() as usize).clamp(start, left.len()));
            let transport = match position {
                Some(position) if is_playing => Transport::At(position.wrapping_add(start as i64)),
                Some(_) => Transport::Stopped,
                None => Transport::Free,
            };
            let voices = [[left, right], other]
                .map(|sides| sides.map(|side| side.get(start..end).unwrap_or_default()));
            self.tap.write(Block { voices: &voices, sample_rate, transport });
            start = end;
            let values = &self.instance.hub.values;
            match event {
                Some(NoteEvent::NoteOn { key, .. }) => {
                    self.notes.press(key.number_or_middle_c(), values)
                }
                Some(NoteEvent::NoteOff { key, .. } | NoteEvent::Choke { key, .. }) => {
                    self.notes.release(key.number(), values)
                }
                Some(_) => {}
                None => break,
            }
        }
        // Otherwise a host may stop calling in silence, and automation would stop with it.
        ProcessStatus::KeepAlive
    }
}

impl ClapPlugin for Orbvox {
    const CLAP_ID: &'static str = "org.orbvox.orbvox";
    const CLAP_DESCRIPTION: Option<&'static str> = Some(env!("CARGO_PKG_DESCRIPTION"));
    const CLAP_MANUAL_URL: Option<&'static str> = None;
    const CLAP_SUPPORT_URL: Option<&'static str> = None;
    const CLAP_FEATURES: &'static [ClapFeature] =
        &[ClapFeature::AudioEffect, ClapFeature::Analyzer, ClapFeature::Mono, ClapFeature::Stereo];

    fn remote_controls(&self, context: &mut impl RemoteControlsContext) {
        remote_pages::describe(&self.params, context);
    }
}

impl Vst3Plugin for Orbvox {
    const VST3_CLASS_ID: [u8; 16] = *b"OrbvoxVoiceBody1";
    const VST3_SUBCATEGORIES: &'static [Vst3SubCategory] =
        &[Vst3SubCategory::Fx, Vst3SubCategory::Analyzer];
}

/// Only a patched build can be loaded by a host: see build.rs.
#[cfg(patched)]
mod entry_points {
    use super::*;

    // `cargo xtask` marks each crate that it patches, so this fails if cargo took another copy.
    const _: [(); 4] = [
        nice_plug::NICE_PLUG_IS_PATCHED,
        nice_plug::NICE_PLUG_CORE_IS_PATCHED,
        nice_plug_egui::EGUI_BASEVIEW_IS_PATCHED,
        nice_plug_egui::baseview::BASEVIEW_IS_PATCHED,
    ];

    nice_export_clap!(Orbvox);
    nice_export_vst3!(Orbvox);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A project finds its plugin by these.
    #[test]
    fn ids_stay() {
        assert_eq!(Orbvox::CLAP_ID, "org.orbvox.orbvox");
        assert_eq!(&Orbvox::VST3_CLASS_ID, b"OrbvoxVoiceBody1");
    }
}
