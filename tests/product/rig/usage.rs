//! What a process holds, and how often it runs.

use std::path::Path;
use std::time::Duration;

/// For a host whose memory is watched. glibc hands back all freed memory only from its first arena.
pub const ONE_ARENA: (&str, &str) = ("MALLOC_ARENA_MAX", "1");

#[derive(Debug)]
pub struct Usage {
    pub threads: usize,
    pub descriptors: usize,
    pub resident_mib: f64,
    /// What has been allocated and not freed. It shows a leak too small for the resident size.
    pub heap_mib: f64,
}

impl Usage {
    pub fn now() -> Self {
        // A thread that has been joined stays listed for a moment.
        std::thread::sleep(Duration::from_millis(10));
        // SAFETY: it only hands freed memory back, which would otherwise look like a leak.
        unsafe { libc::malloc_trim(0) };
        let count = |folder| std::fs::read_dir(folder).unwrap().count();
        let resident_mib = status_field("/proc/self/status", "VmRSS") as f64 / 1024.0;
        // SAFETY: it only reads the allocator's counts.
        let heap = unsafe { libc::mallinfo2() };
        Self {
            heap_mib: (heap.uordblks + heap.hblkhd) as f64 / f64::from(1 << 20),
            threads: count("/proc/self/task"),
            descriptors: count("/proc/self/fd"),
            resident_mib,
        }
    }
}

/// The ids of this process's threads that have this name.
pub fn threads_named(name: &str) -> Vec<i32> {
    let id_if_named = |task: std::fs::DirEntry| {
        let found = std::fs::read_to_string(task.path().join("comm")).ok()?;
        task.file_name().to_str()?.parse().ok().filter(|_| found.trim_end() == name)
    };
    std::fs::read_dir("/proc/self/task").unwrap().flatten().filter_map(id_if_named).collect()
}

pub fn status_field(file: impl AsRef<Path>, name: &str) -> u64 {
    let status = std::fs::read_to_string(file).unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

/// How often the other threads of this process have gone to sleep, and so have woken.
pub fn wake_ups_elsewhere() -> u64 {
    let switches = |task: &Path| status_field(task.join("status"), "voluntary_ctxt_switches");
    let own = Path::new("/proc/thread-self").canonicalize().unwrap();
    let tasks = std::fs::read_dir(own.parent().unwrap()).unwrap().map(|task| task.unwrap().path());
    tasks.filter(|task| *task != own).map(|task| switches(&task)).sum()
}
