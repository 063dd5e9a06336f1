//! Times, amounts of memory and pairs, as users type and read them.

use std::time::Duration;

pub(crate) use bdl::observe::units::{duration, memory};

/// Reads `10s`, `30m`, `0.5h`, `1h30m`, `250ms` or bare seconds.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(100 * 365 * 86_400);
    // To the library, `M` is a month.
    let text = text.trim().to_lowercase();
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    duration
        .filter(|duration| *duration <= LONGEST)
        .ok_or("expected a time such as 10s, 30m or 0.5h".into())
}

/// `Settings::DEFAULT_MEMORY_LIMIT`, as the help shows it.
pub(crate) const DEFAULT_MEMORY: &str = "3584M";

/// Reads `3584M`, `8G` or `1.5GiB` as bytes. As for Slurm and Fast Downward, all units are powers
/// of 1024, and a bare number is in `M`.
pub(crate) fn parse_memory(text: &str) -> Result<u64, String> {
    const POSSIBLE: std::ops::Range<f64> = 1_048_576.0..1e15;
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit {
        "k" | "kb" | "kib" => Some(10),
        "" | "m" | "mb" | "mib" => Some(20),
        "g" | "gb" | "gib" => Some(30),
        "t" | "tb" | "tib" => Some(40),
        _ => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(shift)
        .map(|(number, shift)| number * 2_f64.powi(shift));
    let bytes = bytes.filter(|bytes| POSSIBLE.contains(bytes));
    bytes.map(|bytes| bytes as u64).ok_or("expected an amount such as 3584M or 8G".into())
}

/// Splits `NAME=VALUE`.
pub(crate) fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected a pair such as `cars=3`")?;
    Ok((name.to_owned(), value.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_and_shown() {
        let shown = |text| parse_duration(text).map(duration).unwrap_or_default();
        let good = ["10s", "0.5h", "30M", "1h30m", "2h", "90", "0", "20ms", "1.2345"];
        assert_eq!(
            good.map(shown),
            ["10s", "30m", "30m", "90m", "2h", "90s", "0s", "0.02s", "1.23s"]
        );
        assert_eq!(["", "-1", "inf", "nan", "1e18", "ten", "1,5h"].map(shown), [""; 7]);
    }

    #[test]
    fn amounts_of_memory_are_read_and_shown() {
        let shown = |text| parse_memory(text).map(memory).unwrap_or_default();
        assert_eq!(
            ["3584M", "3.5GiB", "8 GB", "500", "2048k"].map(shown),
            ["3584M", "3584M", "8G", "500M", "2M"]
        );
        assert_eq!(["", "0", "-1G", "8X", "G", "3758096384"].map(shown), [""; 6]);
    }

    #[test]
    fn the_default_memory_is_that_of_the_library() {
        assert_eq!(
            parse_memory(DEFAULT_MEMORY),
            Ok(bdl::experiment::Settings::DEFAULT_MEMORY_LIMIT)
        );
    }
}
