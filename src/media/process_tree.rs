//! A child process with all that it starts. ffmpeg often runs behind a launcher, and ending only
//! the launcher would leave it running, with our pipes open.

use crate::lock;
use std::io;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus};
use std::sync::Mutex;

pub struct ProcessTree {
    /// The group is `None` once it has been ended, since its id may then go to another.
    members: Mutex<(Child, Option<Group>)>,
}

impl ProcessTree {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let (child, group) = Group::start(command)?;
        Ok(Self { members: Mutex::new((child, Some(group))) })
    }

    pub fn take_stdout(&self) -> Option<ChildStdout> {
        lock(&self.members).0.stdout.take()
    }

    pub fn take_stderr(&self) -> Option<ChildStderr> {
        lock(&self.members).0.stderr.take()
    }

    /// Never waits. Once the first process has ended, so has what it left behind.
    pub fn exit_status(&self) -> io::Result<Option<ExitStatus>> {
        let (child, group) = &mut *lock(&self.members);
        Ok(child.try_wait()?.inspect(|_| *group = None))
    }

    pub fn end(&self) {
        lock(&self.members).1 = None;
    }
}

/// Dropping it ends every process in it. They never see Ctrl-C, since we decide what is kept.
#[cfg(unix)]
struct Group(u32);

#[cfg(unix)]
impl Group {
    fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
        let group = Self(child.id());
        Ok((child, group))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: it only sends a signal, to the group that we made.
        unsafe { libc::killpg(self.0 as i32, libc::SIGKILL) };
    }
}

/// Dropping it ends every process in it. They get no console, so no window flashes over the DAW.
#[cfg(windows)]
struct Group(std::os::windows::io::OwnedHandle);

#[cfg(windows)]
impl Group {
    fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::{AsRawHandle, HandleOrNull};
        use std::os::windows::process::CommandExt;
        use std::ptr::null;
        use windows_sys::Win32::System::JobObjects::{AssignProcessToJobObject, CreateJobObjectW};
        use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
        // SAFETY: the new job's handle is ours alone.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let group = Self(job.try_into().map_err(|_| io::Error::last_os_error())?);
        let child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(group.0.as_raw_handle(), child.as_raw_handle()) };
        Ok((child, group))
    }
}

#[cfg(windows)]
impl Drop for Group {
    fn drop(&mut self) {
        use std::os::windows::io::AsRawHandle;
        use windows_sys::Win32::System::JobObjects::TerminateJobObject;
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}
