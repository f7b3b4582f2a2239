//! A CLAP host, on clack-host.

use super::host::{self, Block, Build, Gesture, Host, Processor, Setup, numeric_id, param_with_id};
use clack_extensions::audio_ports_config::{AudioPortsConfigBuffer, PluginAudioPortsConfig};
use clack_extensions::gui::{
    GuiApiType, GuiConfiguration, GuiSize, HostGui, HostGuiImpl, PluginGui, Window,
};
use clack_extensions::latency::PluginLatency;
use clack_extensions::params::PluginParams;
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_host::entry::EntryDescriptor;
use clack_host::events::event_types::{MidiEvent, ParamValueEvent, TransportEvent, TransportFlags};
use clack_host::events::spaces::CoreEventSpace;
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;
use clack_host::utils::SecondsTime;
use orbvox::lock;
use orbvox::settings::{Kind, Param};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

unsafe extern "C" {
    static clap_entry: EntryDescriptor;
}

#[derive(Default)]
pub struct Requests {
    callback: AtomicBool,
}

impl SharedHandler<'_> for Requests {
    fn request_restart(&self) {}

    fn request_process(&self) {}

    fn request_callback(&self) {
        self.callback.store(true, Ordering::SeqCst);
    }
}

impl HostGuiImpl for Requests {
    fn resize_hints_changed(&self) {}

    fn request_resize(&self, _: GuiSize) -> Result<(), HostError> {
        Ok(())
    }

    fn request_show(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn request_hide(&self) -> Result<(), HostError> {
        Ok(())
    }

    fn closed(&self, _: bool) {}
}

impl HostHandlers for ClapHost {
    type Shared<'a> = Requests;
    type MainThread<'a> = ();
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &Requests) {
        builder.register::<HostGui>();
    }
}

pub struct ClapHost {
    instance: PluginInstance<Self>,
    gestures: Arc<Mutex<Vec<Gesture>>>,
}

/// CLAP counts a choice by its index, and everything else by its fraction of the lane.
fn steps(param: Param) -> f64 {
    if matches!(param.spec().kind, Kind::Choice(_)) { param.spec().lane.max.into() } else { 1.0 }
}

impl ClapHost {
    pub fn load(build: Build) -> Self {
        // SAFETY: both are our own plugin's entry.
        let entry = unsafe {
            match build.library("orbvox.clap") {
                Some(library) => PluginEntry::load(library),
                None => PluginEntry::load_from_raw(&clap_entry, c"linked"),
            }
        };
        let info = HostInfo::new("Tests", "Orbvox", "", "1").unwrap();
        let (entry, id) = (entry.unwrap(), c"org.orbvox.orbvox");
        let instance = PluginInstance::new(|_| Requests::default(), |_| (), &entry, id, &info);
        Self { instance: instance.unwrap(), gestures: Arc::default() }
    }

    pub fn extension<E: Extension<ExtensionSide = PluginExtensionSide>>(
        &mut self,
    ) -> (E, PluginMainThreadHandle<'_>) {
        let handle = self.instance.plugin_handle();
        (handle.get_extension().unwrap(), handle)
    }
}

impl Host for ClapHost {
    fn activate(&mut self, setup: Setup) -> Box<dyn Processor> {
        _ = self.instance.try_deactivate();
        let (configs, plugin) = self.extension::<PluginAudioPortsConfig>();
        let matching = (0..configs.count(&plugin)).find_map(|index| {
            let buffer = &mut AudioPortsConfigBuffer::new();
            let config = configs.get(&plugin, index, buffer)?;
            let sidechain = match (config.input_port_count, setup.channels) {
                (1, _) => 0,
                (_, 2) if config.name.ends_with(b"mono sidechain") => 1,
                (_, 1) if config.name.ends_with(b"stereo sidechain") => 2,
                (_, same) => same,
            };
            let matches = config.main_input?.channel_count == setup.channels as u32
                && sidechain == setup.sidechain_channels;
            matches.then_some(config.id)
        });
        configs.select(&plugin, matching.expect("a layout with these channels")).unwrap();
        let configuration = PluginAudioConfiguration {
            sample_rate: setup.sample_rate,
            min_frames_count: 1,
            max_frames_count: setup.announced_block as u32,
        };
        let stopped = self.instance.activate(|_, _| (), configuration).unwrap();
        Box::new(ClapProcessor {
            processor: stopped.into(),
            sample_rate: setup.sample_rate,
            gestures: self.gestures.clone(),
        })
    }

    fn set_offline(&mut self, offline: bool) {
        let (render, plugin) = self.extension::<PluginRender>();
        render
            .set(&plugin, if offline { RenderMode::Offline } else { RenderMode::Realtime })
            .unwrap();
    }

    fn latency(&mut self) -> u32 {
        let (latency, plugin) = self.extension::<PluginLatency>();
        latency.get(&plugin)
    }

    fn value(&mut self, param: Param) -> f32 {
        let (params, plugin) = self.extension::<PluginParams>();
        let value = params.get_value(&plugin, ClapId::new(numeric_id(param))).unwrap();
        param.spec().value_at((value / steps(param)) as f32)
    }

    fn save(&mut self) -> String {
        let ((state, plugin), mut bytes) = (self.extension::<PluginState>(), Vec::new());
        state.save(&plugin, &mut bytes).unwrap();
        String::from_utf8(bytes.split_off(8)).unwrap()
    }

    fn restore(&mut self, json: &str) -> bool {
        let (state, plugin) = self.extension::<PluginState>();
        let bytes = [&(json.len() as u64).to_le_bytes(), json.as_bytes()].concat();
        state.load(&plugin, &mut &bytes[..]).is_ok()
    }

    fn open_editor(&mut self, parent: u32, scale: f64) -> bool {
        let (gui, plugin) = self.extension::<PluginGui>();
        let embedded = GuiConfiguration { api_type: GuiApiType::X11, is_floating: false };
        gui.create(&plugin, embedded).is_ok_and(|()| {
            gui.set_scale(&plugin, scale).unwrap();
            // SAFETY: the caller owns this window.
            unsafe { gui.set_parent(&plugin, Window::from_x11_handle(parent.into())) }.unwrap();
            gui.show(&plugin).is_ok()
        })
    }

    fn editor_size(&mut self) -> [u32; 2] {
        let (gui, plugin) = self.extension::<PluginGui>();
        gui.get_size(&plugin).map(|size| [size.width, size.height]).unwrap()
    }

    fn resize_editor(&mut self, [width, height]: [u32; 2]) {
        let (gui, plugin) = self.extension::<PluginGui>();
        _ = gui.set_size(&plugin, GuiSize { width, height });
    }

    fn close_editor(&mut self) {
        let (gui, plugin) = self.extension::<PluginGui>();
        gui.destroy(&plugin);
    }

    fn idle(&mut self) -> bool {
        let asked =
            self.instance.access_shared_handler(|r| r.callback.swap(false, Ordering::SeqCst));
        if asked {
            self.instance.call_on_main_thread_callback();
        }
        asked
    }

    fn gestures(&mut self) -> Vec<Gesture> {
        lock(&self.gestures).clone()
    }
}

struct ClapProcessor {
    processor: PluginAudioProcessor<ClapHost>,
    sample_rate: f64,
    gestures: Arc<Mutex<Vec<Gesture>>>,
}

impl Processor for ClapProcessor {
    fn process(&mut self, block: Block, around: &mut dyn FnMut(&mut dyn FnMut())) {
        assert!(block.input[0].len() <= host::MAX_BLOCK);
        let (mut inputs, mut outputs) =
            (AudioPorts::with_capacity(4, 2), AudioPorts::with_capacity(2, 1));
        let count = 1 + usize::from(!block.sidechain.is_empty());
        let ports = [block.input, block.sidechain].into_iter().take(count);
        let inputs = inputs.with_input_buffers(ports.map(|port| {
            let channels =
                AudioPortBufferType::f32_input_only(port.iter_mut().map(InputChannel::variable));
            AudioPortBuffer { latency: 0, channels }
        }));
        let channels =
            AudioPortBufferType::f32_output_only(block.output.iter_mut().map(Vec::as_mut_slice));
        let mut outputs = outputs.with_output_buffers([AudioPortBuffer { latency: 0, channels }]);

        let (mut sent, mut received) = (EventBuffer::new(), EventBuffer::with_capacity(4096));
        for &(offset, param, value) in block.changes {
            let (id, fraction) = (ClapId::new(numeric_id(param)), param.spec().fraction_of(value));
            let value = f64::from(fraction) * steps(param);
            sent.push(&ParamValueEvent::new(offset as u32, id, Pckn::match_all(), value));
        }
        for &(offset, key, is_down) in block.notes {
            sent.push(&MidiEvent::new(
                offset as u32,
                0,
                [if is_down { 0x90 } else { 0x80 }, key, 100],
            ));
        }
        sent.sort();
        let playing =
            block.position.map_or(TransportFlags::empty(), |_| TransportFlags::IS_PLAYING);
        let transport = TransportEvent {
            header: Default::default(),
            flags: playing | TransportFlags::HAS_SECONDS_TIMELINE,
            song_pos_seconds: SecondsTime::from_float(
                block.position.unwrap_or(0) as f64 / self.sample_rate,
            ),
            // SAFETY: the event is plain numbers.
            ..unsafe { std::mem::zeroed() }
        };

        let processor = self.processor.ensure_processing_started().unwrap();
        let (sent, mut replies) = (sent.as_input(), received.as_output());
        around(&mut || {
            processor
                .process(&inputs, &mut outputs, &sent, &mut replies, None, Some(&transport))
                .unwrap();
        });

        let named = |id: Option<ClapId>| param_with_id(id.unwrap().get());
        lock(&self.gestures).extend(received.iter().filter_map(|event| {
            match event.as_core_event()? {
                CoreEventSpace::ParamGestureBegin(event) => {
                    Some(Gesture::Begin(named(event.param_id())))
                }
                CoreEventSpace::ParamGestureEnd(event) => {
                    Some(Gesture::End(named(event.param_id())))
                }
                CoreEventSpace::ParamValue(event) => {
                    let param = named(event.param_id());
                    Some(Gesture::Set(param, event.value() / steps(param)))
                }
                _ => None,
            }
        }));
    }
}

impl Drop for ClapProcessor {
    fn drop(&mut self) {
        self.processor.ensure_processing_stopped();
    }
}
