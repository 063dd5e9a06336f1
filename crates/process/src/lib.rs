//! One process tree under limits, for an unprivileged user on Linux.
//!
//! Commands are started by a small helper process, the supervisor, which the caller reaches through
//! a [`Supervisor`]. A separate process buys three things. It adopts orphans, so a descendant can
//! hide neither itself nor its CPU time. It outlives its caller, so even `kill -9` leaves nothing
//! running. And it is small, which matters because a child's peak memory starts at its parent's.
//!
//! A run can be cut into [`Turn`]s, between which its whole tree is suspended.
//!
//! No other crate starts processes, and only `sys` and `allocator` contain `unsafe`.

#[allow(unsafe_code)]
mod allocator;
mod cgroup;
mod child;
mod clock;
mod command;
mod files;
mod inherited;
mod log;
mod notices;
mod procfs;
mod scratch;
mod serve;
mod stop;
mod supervisor;
#[allow(unsafe_code)]
mod sys;
mod tool;
mod tree;
mod watch;

pub use allocator::{Allocator, exit_when_out_of_memory};
pub use child::run_child;
pub use command::{
    Accounting, Capture, Command, Ending, Limit, Limits, MemoryKind, Report, Turn, Written,
};
pub use inherited::{
    check_hard_limits, hard_memory_limit, has_unusual_hard_limit, raise_inherited_limits,
};
pub use log::log_tail;
pub use procfs::own_memory;
pub use scratch::{Scratch, remove_abandoned_scratch};
pub use serve::{SUPERVISE, supervise};
pub use stop::Stop;
pub use supervisor::Supervisor;
pub use tool::ask_tool;

/// The CPU time of the calling process, without that of its children.
pub fn own_cpu_time() -> std::time::Duration {
    sys::cpu_time(rustix::process::getpid()).unwrap_or_default()
}

/// Limits the address space of the calling process. It never raises a limit.
pub fn limit_own_memory(bytes: u64) -> std::io::Result<()> {
    sys::lower_limit(rustix::process::Resource::As, bytes)
}
