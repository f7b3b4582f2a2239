//! A VST3 host. Every `unsafe` here is a call across the VST3 interface, by its rules.

mod objects;
mod track;

use super::host::{Build, Event, Gesture, Host, Processor, RawBlock, Setup, numeric_id};
use objects::{Application, Changes, Frame, Handler, Notes, Stream};
use orbvox::lock;
use orbvox::settings::Param;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use vst3::Steinberg::Vst::ChannelContext::{IInfoListener, IInfoListenerTrait};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComWrapper, Interface};

#[cfg(patched)]
unsafe extern "system" {
    fn GetPluginFactory() -> *mut IPluginFactory;
}

pub struct Vst3Host {
    view: Option<ComPtr<IPlugView>>,
    component: ComPtr<IComponent>,
    controller: ComPtr<IEditController>,
    handler: ComWrapper<Handler>,
    frame: ComWrapper<Frame>,
    mode: Arc<AtomicI32>,
    /// Last, so that it is unloaded last.
    _library: Option<libloading::Library>,
}

fn pointer<I: Interface>(object: &ComWrapper<impl Class>) -> *mut I {
    object.as_com_ref::<I>().unwrap().as_ptr()
}

impl Vst3Host {
    pub fn load(build: Build) -> Self {
        Self::load_as("Tests", build)
    }

    /// The plugin hears that its host has this name.
    pub fn load_as(name: &'static str, build: Build) -> Self {
        let inside = format!("orbvox.vst3/Contents/{}-linux/orbvox.so", std::env::consts::ARCH);
        unsafe {
            let library =
                build.library(&inside).map(|path| libloading::Library::new(path).unwrap());
            let get_factory: unsafe extern "system" fn() -> *mut IPluginFactory = match &library {
                Some(library) => {
                    let enter = library.get::<extern "C" fn(usize) -> bool>(b"ModuleEntry");
                    assert!(enter.unwrap()(0));
                    *library.get(b"GetPluginFactory").unwrap()
                }
                #[cfg(patched)]
                None => GetPluginFactory,
                #[cfg(not(patched))]
                None => unreachable!(),
            };
            let (factory, mut object) = (ComPtr::from_raw(get_factory()).unwrap(), null_mut());
            let class = b"OrbvoxVoiceBody1".as_ptr().cast();
            factory.createInstance(class, IComponent::IID.as_ptr().cast(), &mut object);
            let component = ComPtr::<IComponent>::from_raw(object.cast()).expect("our class id");
            let application = ComWrapper::new(Application(name));
            component.initialize(pointer::<IHostApplication>(&application).cast());
            let controller = component.cast::<IEditController>().unwrap();
            let handler = ComWrapper::new(Handler::default());
            controller.setComponentHandler(pointer(&handler));
            let frame = ComWrapper::new(Frame::default());
            Self {
                view: None,
                component,
                controller,
                handler,
                frame,
                mode: Arc::default(),
                _library: library,
            }
        }
    }

    /// The size that the editor last asked its frame to take.
    pub fn requested_size(&self) -> Option<[u32; 2]> {
        *lock(&self.frame.requested_size)
    }

    fn audio(&self) -> ComPtr<IAudioProcessor> {
        self.component.cast().unwrap()
    }
}

impl Host for Vst3Host {
    fn activate(&mut self, setup: Setup) -> Box<dyn Processor> {
        let mut layouts = [setup.channels, setup.sidechain_channels]
            .map(|count| [0, SpeakerArr::kMono, SpeakerArr::kStereo][count]);
        let (inputs, mut output) = (1 + i32::from(setup.sidechain_channels > 0), layouts[0]);
        let mut process_setup = ProcessSetup {
            processMode: ProcessModes_::kRealtime as i32,
            symbolicSampleSize: SymbolicSampleSizes_::kSample32 as i32,
            maxSamplesPerBlock: setup.announced_block as i32,
            sampleRate: setup.sample_rate,
        };
        let audio = self.audio();
        unsafe {
            self.component.setActive(0);
            assert_eq!(
                audio.setBusArrangements(layouts.as_mut_ptr(), inputs, &mut output, 1),
                kResultOk
            );
            assert_eq!(audio.setupProcessing(&mut process_setup), kResultOk);
            assert_eq!(self.component.setActive(1), kResultOk);
            audio.setProcessing(1);
        }
        Box::new(Vst3Processor {
            audio,
            process_setup,
            handler: self.handler.clone(),
            mode: self.mode.clone(),
            echoed: 0,
        })
    }

    fn set_offline(&mut self, offline: bool) {
        let mode = if offline { ProcessModes_::kOffline } else { ProcessModes_::kRealtime };
        self.mode.store(mode as i32, Ordering::Relaxed);
    }

    fn set_track(&mut self, name: &'static str, number: i64) {
        let track = ComWrapper::new(track::Track { name: name.into(), number });
        let listener = self.controller.cast::<IInfoListener>().unwrap();
        unsafe { listener.setChannelContextInfos(pointer(&track)) };
    }

    fn latency(&mut self) -> u32 {
        unsafe { self.audio().getLatencySamples() }
    }

    fn value(&mut self, param: Param) -> f32 {
        param
            .spec()
            .value_at(unsafe { self.controller.getParamNormalized(numeric_id(param)) } as f32)
    }

    fn save(&mut self) -> String {
        let stream = ComWrapper::new(Stream::holding(b""));
        assert_eq!(unsafe { self.component.getState(pointer(&stream)) }, kResultOk);
        String::from_utf8(stream.bytes()).unwrap()
    }

    fn restore(&mut self, json: &str) -> bool {
        let stream = ComWrapper::new(Stream::holding(json.as_bytes()));
        unsafe { self.component.setState(pointer(&stream)) == kResultOk }
    }

    fn open_editor(&mut self, parent: u32, scale: f64) -> bool {
        unsafe {
            let view = self
                .view
                .insert(ComPtr::from_raw(self.controller.createView(c"editor".as_ptr())).unwrap());
            view.setFrame(pointer(&self.frame));
            let attached = view.attached(parent as usize as _, kPlatformTypeX11EmbedWindowID);
            view.cast::<IPlugViewContentScaleSupport>()
                .unwrap()
                .setContentScaleFactor(scale as f32);
            attached == kResultOk
        }
    }

    fn editor_size(&mut self) -> [u32; 2] {
        let mut rect = ViewRect { left: 0, top: 0, right: 0, bottom: 0 };
        unsafe { self.view.as_ref().unwrap().getSize(&mut rect) };
        [rect.right as u32, rect.bottom as u32]
    }

    fn resize_editor(&mut self, [width, height]: [u32; 2]) {
        let mut rect = ViewRect { left: 0, top: 0, right: width as i32, bottom: height as i32 };
        unsafe { self.view.as_ref().unwrap().onSize(&mut rect) };
    }

    fn close_editor(&mut self) {
        if let Some(view) = self.view.take() {
            unsafe {
                view.removed();
                view.setFrame(null_mut());
            }
        }
    }

    fn idle(&mut self) -> bool {
        self.frame.serve_run_loop()
    }

    fn gestures(&mut self) -> Vec<Gesture> {
        lock(&self.handler.0).clone()
    }
}

impl Drop for Vst3Host {
    fn drop(&mut self) {
        self.close_editor();
        unsafe {
            self.component.setActive(0);
            self.component.terminate();
        }
    }
}

struct Vst3Processor {
    audio: ComPtr<IAudioProcessor>,
    process_setup: ProcessSetup,
    mode: Arc<AtomicI32>,
    handler: ComWrapper<Handler>,
    /// A VST3 host sends the editor's edits back to the processor. This many have been sent.
    echoed: usize,
}

fn bus(channels: &mut [*mut f32]) -> AudioBusBuffers {
    let buffers = AudioBusBuffers__type0 { channelBuffers32: channels.as_mut_ptr() };
    AudioBusBuffers { numChannels: channels.len() as i32, silenceFlags: 0, __field0: buffers }
}

impl Processor for Vst3Processor {
    fn has_infinite_tail(&mut self) -> bool {
        unsafe { self.audio.getTailSamples() == kInfiniteTail }
    }

    unsafe fn process_raw(&mut self, block: RawBlock, around: &mut dyn FnMut(&mut dyn FnMut())) {
        let mut points = Vec::new();
        for gesture in &lock(&self.handler.0)[self.echoed..] {
            self.echoed += 1;
            if let Gesture::Set(param, fraction) = *gesture {
                points.push((0, param, fraction));
            }
        }
        let mut notes = Vec::new();
        for &(at, event) in block.events {
            match event {
                Event::Change(param, value) => {
                    points.push((at, param, param.spec().fraction_of(value).into()));
                }
                Event::Note { key, is_down } => notes.push((at, key, is_down)),
                Event::Modulation(..) | Event::Jump(_) => {}
            }
        }
        let (changes, notes) =
            (ComWrapper::new(Changes::new(&points)), ComWrapper::new(Notes(notes)));

        let (mut inputs, mut outputs) =
            ([bus(block.input), bus(block.sidechain)], bus(block.output));
        if block.sidechain.is_empty() {
            // What lies past the end of a host's list must not be read.
            inputs[1].numChannels = 2;
            inputs[1].__field0.channelBuffers32 = std::ptr::dangling_mut();
        }
        let playing = ProcessContext_::StatesAndFlags_::kPlaying;
        let mut context = ProcessContext {
            state: block.position.map_or(0, |_| playing),
            sampleRate: self.process_setup.sampleRate,
            projectTimeSamples: block.position.unwrap_or(0),
            ..unsafe { std::mem::zeroed() }
        };
        let mut data = ProcessData {
            processMode: self.mode.load(Ordering::Relaxed),
            symbolicSampleSize: self.process_setup.symbolicSampleSize,
            numSamples: block.length as i32,
            numInputs: 1 + i32::from(!block.sidechain.is_empty()),
            inputEvents: pointer(&notes),
            numOutputs: 1,
            inputs: inputs.as_mut_ptr(),
            outputs: &mut outputs,
            inputParameterChanges: pointer(&changes),
            processContext: &mut context,
            ..unsafe { std::mem::zeroed() }
        };
        around(&mut || assert_eq!(unsafe { self.audio.process(&mut data) }, kResultOk));
    }
}

impl Drop for Vst3Processor {
    fn drop(&mut self) {
        unsafe { self.audio.setProcessing(0) };
    }
}
