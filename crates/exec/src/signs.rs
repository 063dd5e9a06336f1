//! What programs print when the system refuses them something.

/// Texts of which any one tells the same.
pub struct Signs(&'static [&'static str]);

impl Signs {
    /// Whether a text has one of them.
    pub fn are_in(&self, text: &str) -> bool {
        self.0.iter().any(|sign| text.contains(sign))
    }
}

/// In C++, Python, Rust, C and Java.
pub(crate) const FAILED_ALLOCATION: Signs =
    Signs(&["bad_alloc", "MemoryError", "memory allocation of", "annot allocate memory"]);

/// A disk or a quota is used up.
pub const NO_SPACE: Signs = Signs(&["No space left on device", "Disk quota exceeded"]);

/// A failing file server, a `ulimit`, or a shell's word that its child was killed. A planner can
/// bring any of these on itself.
pub(crate) const TROUBLE: Signs = Signs(&[
    "Input/output error",
    "Stale file handle",
    "Transport endpoint is not connected",
    "Read-only file system",
    "Too many open files",
    "Resource temporarily unavailable",
    "Cannot fork",
    "File too large",
    "File size limit exceeded",
    "CPU time limit exceeded",
    "Killed",
]);
