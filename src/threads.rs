//! Waiting for our threads without ever holding a host's thread for long.

use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

/// Waits for a thread that has been told to stop. `None` means that it panicked or is stuck, as on
/// a dead disk or GPU. A stuck thread is left behind.
pub fn finish_within<T>(thread: JoinHandle<T>, limit: Duration) -> Option<T> {
    let start = Instant::now();
    while !thread.is_finished() {
        if start.elapsed() > limit {
            leave_behind(thread.thread());
            return None;
        }
        thread::sleep(Duration::from_millis(1));
    }
    thread.join().ok()
}

/// The thread may wake after the host has unloaded us, so its code stays loaded for good.
pub fn leave_behind(thread: &Thread) {
    tracing::error!("Orbvox left a stuck thread behind: {:?}", thread.name());
    keep_library_loaded();
}

#[cfg(unix)]
fn keep_library_loaded() {
    // SAFETY: `dladdr` fills the struct, and the name in it is that of a library already loaded.
    unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(keep_library_loaded as *const _, &mut library) != 0 {
            let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            libc::dlopen(library.dli_fname, flags);
        }
    }
}

#[cfg(windows)]
fn keep_library_loaded() {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is any address inside the library.
    unsafe {
        GetModuleHandleExW(flags, keep_library_loaded as *const _, &mut std::ptr::null_mut())
    };
}
