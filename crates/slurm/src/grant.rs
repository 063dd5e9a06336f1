//! What Slurm makes of a request, in its own words, and whether a run fits into that.
//!
//! Options have short forms and abbreviations, come from variables too, and may be changed by the
//! site. So we never read them ourselves.

use std::{collections::HashMap, time::Duration};

use bdl_exec::{Error, Limits, Result};

/// A job needs this much time beyond a run's limit, to start and to validate.
const LEAST_SPARE_TIME: Duration = Duration::from_secs(30);

/// The shortest job in which a run can reach its CPU limit.
pub(crate) fn least_time(limits: &Limits) -> Duration {
    limits.cpu + LEAST_SPARE_TIME
}

/// A job's place and resources.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grant {
    /// The names of its partitions, with commas between them.
    pub(crate) partitions: Option<String>,
    /// Its time limit, if it has one.
    pub(crate) time: Option<Duration>,
    /// What the scheduler may lower that to.
    time_min: Option<Duration>,
    /// Bytes, unless it has all of its node's.
    memory: Option<u64>,
}

/// What `sbatch --test-only --verbose` says: the options in force, and where the job would start.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rehearsal(String);

impl Rehearsal {
    pub(crate) fn new(messages: &[u8]) -> Self {
        Self(String::from_utf8_lossy(messages).into_owned())
    }

    /// The value of an option, by its long name.
    pub(crate) fn option(&self, name: &str) -> Option<&str> {
        let lines =
            self.0.lines().filter_map(|line| line.strip_prefix("sbatch: ")?.split_once(':'));
        lines.filter(|(key, _)| key.trim() == name).map(|(_, value)| value.trim()).next()
    }

    /// The `cluster` or the `partition` in which it would start. Of several, this is any.
    pub(crate) fn would_start_in(&self, place: &str) -> Option<&str> {
        let line = self.0.lines().find(|line| line.contains(" to start at "))?;
        line.split(' ').skip_while(|word| *word != place).nth(1)
    }

    /// Whether it was refused for asking for memory in two ways.
    pub(crate) fn asks_for_memory_twice(&self) -> bool {
        self.0.lines().any(|line| line.contains("--mem") && line.contains("mutually exclusive"))
    }

    pub(crate) fn grant(&self) -> Grant {
        let cpus = self.option("cpus-per-task").and_then(|it| it.parse().ok()).unwrap_or(1);
        let memory = |name| parse_memory(self.option(name)?);
        Grant {
            partitions: self.option("partition").map(str::to_owned),
            time: self.option("time").and_then(parse_time),
            time_min: self.option("time-min").and_then(parse_time),
            memory: memory("mem").or(memory("mem-per-cpu").map(|each| each * cpus)),
        }
    }
}

impl Grant {
    /// From `scontrol --oneliner show job`.
    pub(crate) fn of_job(description: &str) -> Self {
        let words = description.lines().next().unwrap_or_default().split(' ');
        // In reverse, so that nothing in the paths at the end can pass for a field.
        let fields: HashMap<_, _> = words.rev().filter_map(|word| word.split_once('=')).collect();
        let field = |name| fields.get(name).copied();
        let count = |name| field(name)?.split('-').next()?.parse::<u64>().ok();
        let cpus = count("NumCPUs").max(count("MinCPUsNode")).unwrap_or(1);
        let memory = |name| parse_memory(field(name)?);
        Self {
            partitions: field("Partition").map(str::to_owned),
            time: field("TimeLimit").and_then(parse_time),
            time_min: field("TimeMin").and_then(parse_time),
            memory: memory("MinMemoryNode").or(memory("MinMemoryCPU").map(|each| each * cpus)),
        }
    }

    /// Refuses a job that Slurm would end before a run has reached its limits, or never start.
    /// `longest` is the most time that any of its partitions allows.
    pub(crate) fn check(&self, limits: &Limits, longest: Option<Duration>) -> Result<()> {
        let minutes = |time: Duration| format!("{} min", time.as_secs().div_ceil(60));
        let needed = least_time(limits);
        let partitions = self.partitions.as_deref().unwrap_or_default();
        let allowance =
            |longest| format!("the partition `{partitions}` allows {}", minutes(longest));
        let problem = if let Some(longest) = longest.filter(|&longest| longest < needed) {
            format!(
                "{}, and a run needs a job of {}\nhelp: lower --time-limit, or name another \
                 `partition` under [slurm] in bdl.toml",
                allowance(longest),
                minutes(needed)
            )
        } else if let Some(time) = self.time_min.or(self.time).filter(|&time| time < needed) {
            format!(
                "Slurm would end a job after {}, and a run needs {}\nhelp: lower --time-limit, or \
                 ask for more time in the `options` of bdl.toml",
                minutes(time),
                minutes(needed)
            )
        } else if let Some((time, longest)) = self.time_min.or(self.time).zip(longest)
            && time > longest
        {
            format!(
                "{}, so a job of {} would never start\nhelp: ask for less time in the `options` of \
                 bdl.toml, or name another `partition`",
                allowance(longest),
                minutes(time)
            )
        } else if let Some(memory) = self.memory.filter(|&memory| memory < limits.memory) {
            format!(
                "Slurm gives a job {} MiB, and a run may use {} MiB\nhelp: lower --memory-limit, or \
                 ask for more memory in the `options` of bdl.toml",
                memory >> 20,
                limits.memory >> 20
            )
        } else {
            return Ok(());
        };
        Err(Error::Setup(problem))
    }
}

/// `[[days-]hours:]minutes:seconds`. Zero and words such as "infinite" mean no limit.
pub(crate) fn parse_time(text: &str) -> Option<Duration> {
    let parts = text.trim().rsplit([':', '-']).zip([1, 60, 3600, 86400]);
    let seconds = parts.map(|(count, unit)| Some(count.parse::<u64>().ok()? * unit));
    seconds.sum::<Option<u64>>().filter(|&seconds| seconds > 0).map(Duration::from_secs)
}

/// Mebibytes, or a number with a unit. Zero means all that a node has.
fn parse_memory(text: &str) -> Option<u64> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    let power = if unit.is_empty() { 1 } else { "KMGTP".find(unit)? };
    let bytes = number.parse::<f64>().ok()? * (1_u64 << (10 * (power + 1))) as f64;
    (bytes > 0.0).then_some(bytes as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_are_read_as_slurm_prints_them() {
        let seconds = ["30:00", "6:00:00", "2-00:00:05", "infinite", "N/A"]
            .map(|text| parse_time(text).map(|time| time.as_secs()));
        assert_eq!(seconds, [Some(1800), Some(21600), Some(172_805), None, None]);
        let mebibytes =
            ["77M", "3.75G", "500", "0", "0?"].map(|text| parse_memory(text).map(|it| it >> 20));
        assert_eq!(mebibytes, [Some(77), Some(3840), Some(500), None, None]);
    }

    #[test]
    fn memory_that_a_site_spreads_over_more_cpus_counts_whole() {
        let job = "JobId=9 TimeLimit=05:00:00 TimeMin=N/A Partition=a,b NumCPUs=1 MinCPUsNode=2 \
                   MinMemoryCPU=1920M WorkDir=/my Partition=files";
        let expected = Grant {
            partitions: Some("a,b".into()),
            time: Some(Duration::from_secs(5 * 3600)),
            time_min: None,
            memory: Some(3840 << 20),
        };
        assert_eq!(Grant::of_job(job), expected);
    }
}
