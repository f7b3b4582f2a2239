//! A CLAP host, on clack-host.

use super::host::{
    Build, Event, Gesture, Host, Processor, RawBlock, Setup, numeric_id, param_with_id,
};
use clack_extensions::audio_ports_config::{AudioPortsConfigBuffer, PluginAudioPortsConfig};
use clack_extensions::gui::{
    GuiApiType, GuiConfiguration, GuiSize, HostGui, HostGuiImpl, PluginGui, Window,
};
use clack_extensions::latency::PluginLatency;
use clack_extensions::params::PluginParams;
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_extensions::tail::PluginTail;
use clack_extensions::track_info::{
    HostTrackInfo, HostTrackInfoImpl, PluginTrackInfo, TrackInfo, TrackInfoWriter,
};
use clack_host::events::event_types::{
    MidiEvent, ParamModEvent, ParamValueEvent, TransportEvent, TransportFlags,
};
use clack_host::events::spaces::CoreEventSpace;
use clack_host::events::{EventFlags, EventHeader};
use clack_host::extensions::{Extension, PluginExtensionSide};
use clack_host::prelude::*;
use clack_host::utils::SecondsTime;
use clap_sys::audio_buffer::clap_audio_buffer;
use orbvox::lock;
use orbvox::settings::{Kind, Param};
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

#[cfg(patched)]
unsafe extern "C" {
    static clap_entry: clack_host::entry::EntryDescriptor;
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

#[derive(Default)]
pub struct TrackName(Cell<&'static str>);

impl MainThreadHandler<'_> for TrackName {}

impl HostTrackInfoImpl for TrackName {
    fn get<'a>(&'a self, writer: &mut TrackInfoWriter<'_, 'a>) {
        let mut info = TrackInfo::new();
        info.set_name(Some(self.0.get().as_bytes()));
        writer.set(&info);
    }
}

impl HostHandlers for ClapHost {
    type Shared<'a> = Requests;
    type MainThread<'a> = TrackName;
    type AudioProcessor<'a> = ();

    fn declare_extensions(builder: &mut HostExtensions<Self>, _: &Requests) {
        builder.register::<HostGui>().register::<HostTrackInfo>();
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
                #[cfg(patched)]
                None => PluginEntry::load_from_raw(&clap_entry, c"linked"),
                #[cfg(not(patched))]
                None => unreachable!(),
            }
        };
        let info = HostInfo::new("Tests", "Orbvox", "", "1").unwrap();
        let (entry, id) = (entry.unwrap(), c"org.orbvox.orbvox");
        let instance = PluginInstance::new(
            |_| Requests::default(),
            |_| TrackName::default(),
            &entry,
            id,
            &info,
        );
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

    fn set_track(&mut self, name: &'static str, _: i64) {
        self.instance.access_handler(|track| track.0.set(name));
        let (info, plugin) = self.extension::<PluginTrackInfo>();
        info.changed(&plugin);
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

fn port(channels: &mut [*mut f32]) -> clap_audio_buffer {
    clap_audio_buffer {
        data32: channels.as_mut_ptr(),
        data64: std::ptr::null_mut(),
        channel_count: channels.len() as u32,
        latency: 0,
        constant_mask: 0,
    }
}

impl ClapProcessor {
    fn transport(&self, time: u32, position: Option<i64>) -> TransportEvent {
        let playing = position.map_or(TransportFlags::empty(), |_| TransportFlags::IS_PLAYING);
        let seconds = position.unwrap_or(0) as f64 / self.sample_rate;
        TransportEvent {
            header: EventHeader::new_core(time, EventFlags::empty()),
            flags: playing | TransportFlags::HAS_SECONDS_TIMELINE,
            song_pos_seconds: SecondsTime::from_float(seconds),
            // SAFETY: the event is plain numbers.
            ..unsafe { std::mem::zeroed() }
        }
    }

    fn encode(&self, events: &[(i32, Event)]) -> EventBuffer {
        let (mut buffer, all) = (EventBuffer::new(), Pckn::match_all());
        let id = |param| ClapId::new(numeric_id(param));
        for &(time, event) in events {
            let time = time as u32;
            match event {
                Event::Change(param, value) => {
                    let value = f64::from(param.spec().fraction_of(value)) * steps(param);
                    buffer.push(&ParamValueEvent::new(time, id(param), all, value));
                }
                Event::Modulation(param, offset) => {
                    buffer.push(&ParamModEvent::new(time, id(param), all, offset * steps(param)));
                }
                Event::Note { key, is_down } => {
                    let status = if is_down { 0x90 } else { 0x80 };
                    buffer.push(&MidiEvent::new(time, 0, [status, key, 100]));
                }
                Event::Jump(position) => buffer.push(&self.transport(time, Some(position))),
            }
        }
        buffer
    }
}

impl Processor for ClapProcessor {
    fn has_infinite_tail(&mut self) -> bool {
        let plugin = self.processor.plugin_handle();
        plugin.get_extension::<PluginTail>().unwrap().get(&plugin).is_infinite()
    }

    unsafe fn process_raw(&mut self, block: RawBlock, around: &mut dyn FnMut(&mut dyn FnMut())) {
        let (mut inputs, mut outputs) =
            ([block.input, block.sidechain].map(port), [port(block.output)]);
        let count = 1 + usize::from(inputs[1].channel_count > 0);
        if count == 1 {
            // What lies past the end of a host's list must not be read.
            (inputs[1].channel_count, inputs[1].data32) = (2, std::ptr::dangling_mut());
        }
        // SAFETY: the caller vouches for the buffers.
        let (inputs, mut outputs) = unsafe {
            (
                InputAudioBuffers::from_raw_buffers(&inputs[..count], block.length as u32),
                OutputAudioBuffers::from_raw_buffers(&mut outputs, block.length as u32),
            )
        };
        let (sent, mut received) = (self.encode(block.events), EventBuffer::with_capacity(4096));
        let transport = self.transport(0, block.position);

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
