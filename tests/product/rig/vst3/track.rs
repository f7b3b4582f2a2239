//! What a VST3 host says about a plugin's track.

use std::ffi::{CStr, c_void};
use vst3::Class;
use vst3::Steinberg::Vst::ChannelContext::{kChannelIndexKey, kChannelNameKey};
use vst3::Steinberg::Vst::{IAttributeList, IAttributeList_::AttrID, IAttributeListTrait, TChar};
use vst3::Steinberg::{kNotImplemented, kResultFalse, kResultOk, tresult};

pub struct Track {
    pub name: String,
    pub number: i64,
}

impl Class for Track {
    type Interfaces = (IAttributeList,);
}

impl IAttributeListTrait for Track {
    unsafe fn getInt(&self, id: AttrID, value: *mut i64) -> tresult {
        if unsafe { CStr::from_ptr(id) != CStr::from_ptr(kChannelIndexKey) } {
            return kResultFalse;
        }
        unsafe { value.write(self.number) };
        kResultOk
    }

    unsafe fn getString(&self, id: AttrID, text: *mut TChar, bytes: u32) -> tresult {
        if unsafe { CStr::from_ptr(id) != CStr::from_ptr(kChannelNameKey) } {
            return kResultFalse;
        }
        let mut units = self.name.encode_utf16();
        let text = unsafe { std::slice::from_raw_parts_mut(text, bytes as usize / 2) };
        text.fill_with(|| units.next().unwrap_or(0));
        kResultOk
    }

    unsafe fn getFloat(&self, _: AttrID, _: *mut f64) -> tresult {
        kNotImplemented
    }

    unsafe fn getBinary(&self, _: AttrID, _: *mut *const c_void, _: *mut u32) -> tresult {
        kNotImplemented
    }

    unsafe fn setInt(&self, _: AttrID, _: i64) -> tresult {
        kNotImplemented
    }

    unsafe fn setFloat(&self, _: AttrID, _: f64) -> tresult {
        kNotImplemented
    }

    unsafe fn setString(&self, _: AttrID, _: *const TChar) -> tresult {
        kNotImplemented
    }

    unsafe fn setBinary(&self, _: AttrID, _: *const c_void, _: u32) -> tresult {
        kNotImplemented
    }
}
