//! The objects that a VST3 host hands to a plugin.

use super::super::host::{Gesture, numeric_id, param_with_id};
use orbvox::lock;
use orbvox::settings::Param;
use std::ffi::c_void;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;
use vst3::Steinberg::Linux::{
    IEventHandler, IEventHandlerTrait, IRunLoop, IRunLoopTrait, ITimerHandler,
};
use vst3::Steinberg::Vst::*;
use vst3::Steinberg::*;
use vst3::{Class, ComPtr, ComRef, ComWrapper};

/// Writes a result where the caller wants one.
unsafe fn reply<T>(place: *mut T, value: T) -> tresult {
    if let Some(place) = unsafe { place.as_mut() } {
        *place = value;
    }
    kResultOk
}

/// The host's name.
pub struct Application(pub &'static str);

impl Class for Application {
    type Interfaces = (IHostApplication,);
}

impl IHostApplicationTrait for Application {
    unsafe fn getName(&self, place: *mut String128) -> tresult {
        let mut units = self.0.encode_utf16();
        unsafe { reply(place, std::array::from_fn(|_| units.next().unwrap_or(0))) }
    }

    unsafe fn createInstance(&self, _: *mut TUID, _: *mut TUID, _: *mut *mut c_void) -> tresult {
        kNotImplemented
    }
}

pub struct Stream(Mutex<Cursor<Vec<u8>>>);

impl Stream {
    pub fn holding(bytes: &[u8]) -> Self {
        Self(Mutex::new(Cursor::new(bytes.to_vec())))
    }

    pub fn bytes(&self) -> Vec<u8> {
        lock(&self.0).get_ref().clone()
    }
}

impl Class for Stream {
    type Interfaces = (IBStream,);
}

impl IBStreamTrait for Stream {
    unsafe fn read(&self, buffer: *mut c_void, size: i32, count: *mut i32) -> tresult {
        let buffer = unsafe { std::slice::from_raw_parts_mut(buffer.cast(), size as usize) };
        unsafe { reply(count, lock(&self.0).read(buffer).unwrap() as i32) }
    }

    unsafe fn write(&self, buffer: *mut c_void, size: i32, count: *mut i32) -> tresult {
        let buffer = unsafe { std::slice::from_raw_parts(buffer.cast(), size as usize) };
        unsafe { reply(count, lock(&self.0).write(buffer).unwrap() as i32) }
    }

    unsafe fn seek(&self, offset: i64, mode: i32, position: *mut i64) -> tresult {
        let from =
            [SeekFrom::Start(offset as u64), SeekFrom::Current(offset), SeekFrom::End(offset)];
        unsafe { reply(position, lock(&self.0).seek(from[mode as usize]).unwrap() as i64) }
    }

    unsafe fn tell(&self, position: *mut i64) -> tresult {
        unsafe { self.seek(0, 1, position) }
    }
}

#[derive(Default)]
pub struct Handler(pub Mutex<Vec<Gesture>>);

impl Handler {
    fn note(&self, gesture: Gesture) -> tresult {
        lock(&self.0).push(gesture);
        kResultOk
    }
}

impl Class for Handler {
    type Interfaces = (IComponentHandler,);
}

impl IComponentHandlerTrait for Handler {
    unsafe fn beginEdit(&self, id: u32) -> tresult {
        self.note(Gesture::Begin(param_with_id(id)))
    }

    unsafe fn performEdit(&self, id: u32, fraction: f64) -> tresult {
        self.note(Gesture::Set(param_with_id(id), fraction))
    }

    unsafe fn endEdit(&self, id: u32) -> tresult {
        self.note(Gesture::End(param_with_id(id)))
    }

    unsafe fn restartComponent(&self, _: i32) -> tresult {
        kResultOk
    }
}

#[derive(Default)]
pub struct Frame {
    handlers: Mutex<Vec<(ComPtr<IEventHandler>, i32)>>,
    pub requested_size: Mutex<Option<[u32; 2]>>,
}

impl Frame {
    /// Returns whether any handler had work waiting.
    pub fn serve_run_loop(&self) -> bool {
        let mut handlers = lock(&self.handlers).clone();
        handlers.retain(|&(_, fd)| {
            let mut readable = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
            unsafe { libc::poll(&mut readable, 1, 0) > 0 }
        });
        handlers.iter().for_each(|(handler, fd)| unsafe { handler.onFDIsSet(*fd) });
        !handlers.is_empty()
    }
}

impl Class for Frame {
    type Interfaces = (IPlugFrame, IRunLoop);
}

impl IPlugFrameTrait for Frame {
    unsafe fn resizeView(&self, _: *mut IPlugView, rect: *mut ViewRect) -> tresult {
        let ViewRect { right, bottom, .. } = unsafe { *rect };
        *lock(&self.requested_size) = Some([right as u32, bottom as u32]);
        kResultOk
    }
}

impl IRunLoopTrait for Frame {
    unsafe fn registerEventHandler(&self, handler: *mut IEventHandler, fd: i32) -> tresult {
        lock(&self.handlers).push((unsafe { ComRef::from_raw(handler) }.unwrap().to_com_ptr(), fd));
        kResultOk
    }

    unsafe fn unregisterEventHandler(&self, handler: *mut IEventHandler) -> tresult {
        lock(&self.handlers).retain(|(known, _)| known.as_ptr() != handler);
        kResultOk
    }

    unsafe fn registerTimer(&self, _: *mut ITimerHandler, _: u64) -> tresult {
        kNotImplemented
    }

    unsafe fn unregisterTimer(&self, _: *mut ITimerHandler) -> tresult {
        kNotImplemented
    }
}

/// One block's automation.
pub struct Changes(Vec<ComWrapper<PointQueue>>);

struct PointQueue {
    id: u32,
    points: Vec<(i32, f64)>,
}

impl Changes {
    pub fn new(points: &[(i32, Param, f64)]) -> Self {
        let lanes = Param::ALL.into_iter().map(|param| {
            let own = points.iter().filter(|point| point.1 == param);
            PointQueue {
                id: numeric_id(param),
                points: own.map(|&(at, _, value)| (at, value)).collect(),
            }
        });
        Self(lanes.filter(|lane| !lane.points.is_empty()).map(ComWrapper::new).collect())
    }
}

impl Class for Changes {
    type Interfaces = (IParameterChanges,);
}

impl IParameterChangesTrait for Changes {
    unsafe fn getParameterCount(&self) -> i32 {
        self.0.len() as i32
    }

    unsafe fn getParameterData(&self, index: i32) -> *mut IParamValueQueue {
        super::pointer(&self.0[index as usize])
    }

    unsafe fn addParameterData(&self, _: *const u32, _: *mut i32) -> *mut IParamValueQueue {
        std::ptr::null_mut()
    }
}

impl Class for PointQueue {
    type Interfaces = (IParamValueQueue,);
}

impl IParamValueQueueTrait for PointQueue {
    unsafe fn getParameterId(&self) -> u32 {
        self.id
    }

    unsafe fn getPointCount(&self) -> i32 {
        self.points.len() as i32
    }

    unsafe fn getPoint(&self, index: i32, offset: *mut i32, value: *mut f64) -> tresult {
        let point = self.points[index as usize];
        unsafe {
            reply(offset, point.0);
            reply(value, point.1)
        }
    }

    unsafe fn addPoint(&self, _: i32, _: f64, _: *mut i32) -> tresult {
        kNotImplemented
    }
}

/// From each sample on, the key is down or up.
pub struct Notes(pub Vec<(i32, u8, bool)>);

impl Class for Notes {
    type Interfaces = (IEventList,);
}

impl IEventListTrait for Notes {
    unsafe fn getEventCount(&self) -> i32 {
        self.0.len() as i32
    }

    unsafe fn getEvent(&self, index: i32, place: *mut Event) -> tresult {
        let ((offset, key, is_down), mut event) =
            (self.0[index as usize], unsafe { std::mem::zeroed::<Event>() });
        event.sampleOffset = offset;
        event.r#type = if is_down {
            Event_::EventTypes_::kNoteOnEvent
        } else {
            Event_::EventTypes_::kNoteOffEvent
        } as u16;
        // Both kinds of note keep the pitch in the same place.
        event.__field0.noteOn.pitch = key.into();
        unsafe { reply(place, event) }
    }

    unsafe fn addEvent(&self, _: *mut Event) -> tresult {
        kNotImplemented
    }
}
