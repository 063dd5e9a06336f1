//! What this machine has.

use std::{fs, num::NonZeroUsize, sync::LazyLock, thread};

/// As many as there are cores, as far as each can have its memory limit.
pub fn default_jobs(memory_limit: u64) -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let free = field("/proc/meminfo", "MemAvailable")
        .and_then(|text| text.strip_suffix(" kB")?.parse().ok());
    // In a container, the machine's figure can be far too high.
    let allowed = fs::read_to_string("/sys/fs/cgroup/memory.max")
        .ok()
        .and_then(|text| text.trim().parse().ok());
    let memory: Option<u64> =
        free.map(|kibibytes: u64| kibibytes << 10).into_iter().chain(allowed).min();
    memory.map_or(cores, |memory| (memory / memory_limit.max(1)).clamp(1, cores as u64) as usize)
}

pub(crate) fn node() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub(crate) fn cpu_model() -> &'static str {
    static MODEL: LazyLock<String> = LazyLock::new(|| {
        // ARM kernels give a part number instead of a name.
        let model =
            field("/proc/cpuinfo", "model name").or_else(|| field("/proc/cpuinfo", "CPU part"));
        model.unwrap_or_else(|| std::env::consts::ARCH.to_owned())
    });
    &MODEL
}

fn field(file: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    let line = text.lines().find(|line| line.starts_with(name))?;
    Some(line.split_once(':')?.1.trim().to_owned())
}
