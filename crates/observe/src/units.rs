//! Times and amounts of memory, as messages show them.

use std::time::Duration;

/// A time with about three digits, in a form that the command's flags take.
pub fn duration(duration: Duration) -> String {
    let seconds = duration.as_secs_f64();
    let (count, unit) = match seconds {
        ..120.0 => (seconds, "s"),
        ..7200.0 => (seconds / 60.0, "m"),
        _ => (seconds / 3600.0, "h"),
    };
    let scale = match count {
        ..1.0 => 1000.0,
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    format!("{}{unit}", (count * scale).round() / scale)
}

/// An amount of memory in a form that the command's flags take.
pub fn memory(bytes: u64) -> String {
    match bytes.div_ceil(1 << 20) {
        mebibytes if mebibytes > 0 && mebibytes.is_multiple_of(1024) => {
            format!("{}G", mebibytes / 1024)
        }
        mebibytes => format!("{mebibytes}M"),
    }
}

/// The same as [`duration`] for a number of seconds, however large.
pub fn seconds(seconds: f64) -> String {
    duration(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))
}
