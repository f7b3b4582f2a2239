//! A Vulkan driver for tests. It is lavapipe, but a test can make it fail by writing to the file
//! named by `ORBVOX_TEST_GPU_FAULT`, for as long as that holds:
//!
//! - `lost`: the device is lost.
//! - `unfinished`: no work ever finishes. A wait with a limit runs out at once, to save time.
//! - The name of a call: it hangs there, and says so in a file with the ending `.reached`.
#![cfg(target_os = "linux")]

use libloading::Library;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

const TIMEOUT: i32 = 2;
const ERROR_DEVICE_LOST: i32 = -4;
const CALLS: [&str; 7] = [
    "vkGetDeviceProcAddr",
    "vkCreateDevice",
    "vkQueueSubmit",
    "vkCreateGraphicsPipelines",
    "vkWaitSemaphores",
    "vkGetSemaphoreCounterValue",
    "vkQueueWaitIdle",
];

type Pointer = *mut c_void;
type LookUp = unsafe extern "C" fn(Pointer, *const c_char) -> Pointer;
/// The calls that can fail take at most six words, and those travel in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;

// SAFETY, for the whole file: each pointer goes to lavapipe with the type that Vulkan gives it.
static LAVAPIPE: LazyLock<Library> =
    LazyLock::new(|| unsafe { Library::new("libvulkan_lvp.so") }.unwrap());
static REAL: [AtomicPtr<c_void>; CALLS.len()] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];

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
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let slot = CALLS.iter().position(|&call| call == name.trim_end_matches("KHR"));
    let Some(slot) = slot.filter(|_| !real.is_null()) else { return real };
    REAL[slot].store(real, Relaxed);
    let faulty: [Call; _] = [call::<1>, call::<2>, call::<3>, call::<4>, call::<5>, call::<6>];
    if slot == 0 { look_up_on_device as Pointer } else { faulty[slot - 1] as Pointer }
}

unsafe extern "C" fn call<const SLOT: usize>(
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
) -> i32 {
    let file = PathBuf::from(std::env::var_os("ORBVOX_TEST_GPU_FAULT").unwrap());
    loop {
        match (&*std::fs::read_to_string(&file).unwrap_or_default(), CALLS[SLOT]) {
            ("lost", "vkCreateDevice" | "vkQueueSubmit") => return ERROR_DEVICE_LOST,
            ("unfinished", "vkWaitSemaphores") if c != usize::MAX => return TIMEOUT,
            ("unfinished", "vkWaitSemaphores" | "vkQueueWaitIdle") => {}
            ("unfinished", "vkGetSemaphoreCounterValue") => {
                unsafe { (c as *mut u64).write(0) };
                return 0;
            }
            (fault, call) if fault == call => {
                std::fs::write(file.with_extension("reached"), "").unwrap()
            }
            _ => {
                return unsafe {
                    transmute::<Pointer, Call>(REAL[SLOT].load(Relaxed))(a, b, c, d, e, f)
                };
            }
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}
