//! A Vulkan driver for tests. It is lavapipe, but its device is lost for as long as the file named
//! by `ORBVOX_TEST_GPU_GONE` exists.
#![cfg(target_os = "linux")]

use libloading::Library;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

const ERROR_DEVICE_LOST: i32 = -4;

type Pointer = *mut c_void;
type LookUp = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;
/// Both of the calls that can fail take four words.
type Call = unsafe extern "C" fn(usize, usize, usize, usize) -> i32;

// SAFETY, for the whole file: each pointer goes to lavapipe with the type that Vulkan gives it.
static LAVAPIPE: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new("libvulkan_lvp.so") }.unwrap());
static REAL: [AtomicPtr<c_void>; 3] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 3];

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> i32 {
    let name = b"vk_icdNegotiateLoaderICDInterfaceVersion";
    unsafe { LAVAPIPE.get::<unsafe extern "C" fn(*mut u32) -> i32>(name).unwrap()(version) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: Pointer, name: *const c_char) -> Pointer {
    unsafe { intercept(*LAVAPIPE.get(b"vk_icdGetInstanceProcAddr").unwrap(), instance, name) }
}

unsafe extern "C" fn look_up_on_device(device: Pointer, name: *const c_char) -> Pointer {
    unsafe { intercept(transmute::<Pointer, LookUp>(REAL[0].load(Relaxed)), device, name) }
}

unsafe fn intercept(look_up: LookUp, owner: Pointer, name: *const c_char) -> Pointer {
    let real = unsafe { look_up(owner, name) };
    let (slot, ours) = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        _ if real.is_null() => return real,
        b"vkGetDeviceProcAddr" => (0, look_up_on_device as Pointer),
        b"vkCreateDevice" => (1, unless_gone::<1> as Pointer),
        b"vkQueueSubmit" => (2, unless_gone::<2> as Pointer),
        _ => return real,
    };
    REAL[slot].store(real, Relaxed);
    ours
}

unsafe extern "C" fn unless_gone<const SLOT: usize>(a: usize, b: usize, c: usize, d: usize) -> i32 {
    if std::fs::exists(std::env::var_os("ORBVOX_TEST_GPU_GONE").unwrap()).unwrap() {
        return ERROR_DEVICE_LOST;
    }
    unsafe { transmute::<Pointer, Call>(REAL[SLOT].load(Relaxed))(a, b, c, d) }
}
