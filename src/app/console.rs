//! Windows gives a console to a program that is started by a click. Commands need it; a window does not.

#[cfg(windows)]
pub fn close_if_ours_alone() {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    // SAFETY: the list has room for the one id that is asked for.
    unsafe {
        if GetConsoleProcessList(&mut 0, 1) == 1 {
            FreeConsole();
        }
    }
}

#[cfg(not(windows))]
pub fn close_if_ours_alone() {}
