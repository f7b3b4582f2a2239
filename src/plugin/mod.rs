//! The CLAP and VST3 plugin. The audio passes through untouched.

mod adapter;
mod params;
mod remote_pages;
mod state;
mod view;
mod window;

use crate::instance::Instance;
use crate::tap::{Block, Clock, Tap};
use nice_plug::prelude::*;
use params::HostParams;
use std::sync::Arc;
use window::PluginEditor;

pub struct Orbvox {
    instance: Arc<Instance>,
    params: Arc<HostParams>,
    tap: Tap,
}

impl Default for Orbvox {
    fn default() -> Self {
        let instance = Arc::<Instance>::default();
        Self {
            params: Arc::new(HostParams::new(&instance.hub)),
            tap: instance.hub.new_tap(),
            instance,
        }
    }
}

const fn layout(channels: u32) -> AudioIOLayout {
    AudioIOLayout {
        main_input_channels: NonZeroU32::new(channels),
        main_output_channels: NonZeroU32::new(channels),
        ..AudioIOLayout::const_default()
    }
}

impl Plugin for Orbvox {
    const NAME: &'static str = "Orbvox";
    const VENDOR: &'static str = "Orbvox";
    const URL: &'static str = "";
    const EMAIL: &'static str = "";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const AUDIO_IO_LAYOUTS: &'static [AudioIOLayout] = &[layout(2), layout(1)];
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

    fn process(
        &mut self,
        buffer: &mut Buffer,
        _: &mut AuxiliaryBuffers,
        context: &mut impl ProcessContext<Self>,
    ) -> ProcessStatus {
        let (channels, transport) = (buffer.as_slice_immutable(), context.transport());
        if let (Some(left), Some(right)) = (channels.first(), channels.last()) {
            let clock = match transport.pos_samples() {
                Some(position) if transport.playing => Clock::At(position),
                Some(_) => Clock::Stopped,
                None => Clock::Free,
            };
            self.tap.write(Block { left, right, sample_rate: transport.sample_rate, clock });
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

nice_export_clap!(Orbvox);
nice_export_vst3!(Orbvox);
