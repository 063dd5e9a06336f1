//! The limits that a shell's `ulimit` hands down, which must never decide a run.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::Limits;

// Linux's defaults. Programs behave differently with more, so these two are raised no further.
const USUAL_STACK: (Resource, u64) = (Resource::Stack, 8 << 20);
const USUAL_FILES: (Resource, u64) = (Resource::Nofile, 1024);

/// Raises the soft limits of this process and its children, as far as the hard ones allow.
pub fn raise_inherited_limits() -> io::Result<()> {
    let wanted = [
        (Resource::Cpu, u64::MAX),
        (Resource::As, u64::MAX),
        (Resource::Data, u64::MAX),
        (Resource::Fsize, u64::MAX),
        (Resource::Nproc, u64::MAX),
        USUAL_STACK,
        USUAL_FILES,
    ];
    for (resource, wanted) in wanted {
        let Rlimit { current, maximum } = getrlimit(resource);
        let wanted = wanted.min(maximum.unwrap_or(u64::MAX));
        if current.is_some_and(|current| current < wanted) {
            let current = Some(wanted).filter(|&wanted| wanted < u64::MAX);
            setrlimit(resource, Rlimit { current, maximum })?;
        }
    }
    Ok(())
}

/// Fails if a hard limit, which only root can raise, would end a run before these limits do.
pub fn check_hard_limits(limits: &Limits) -> Result<(), String> {
    let refuse = |limit: String, flag| {
        Err(format!(
            "this process has a hard limit of {limit}, which would end runs early\nhelp: start it \
             without that `ulimit`, or lower {flag}"
        ))
    };
    match (getrlimit(Resource::Cpu).maximum, hard_memory_limit()) {
        (Some(seconds), _) if seconds <= limits.cpu.as_secs() => {
            refuse(format!("{seconds}s of CPU time"), "--time-limit")
        }
        (_, Some(bytes)) if bytes < limits.memory => {
            refuse(format!("{}M of memory", bytes >> 20), "--memory-limit")
        }
        _ => Ok(()),
    }
}

/// The most address space that a child can get, if there is such a limit.
pub fn hard_memory_limit() -> Option<u64> {
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).maximum).min()
}

/// Whether a hard limit on files or the stack could make a sound program fail.
pub fn has_unusual_hard_limit() -> bool {
    let usual = [(Resource::Fsize, u64::MAX), USUAL_STACK, USUAL_FILES];
    usual.into_iter().any(|(it, usual)| getrlimit(it).maximum.is_some_and(|most| most < usual))
}
