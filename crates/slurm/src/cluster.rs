//! All that we say to Slurm: `scontrol`, `sinfo`, `sbatch` and `squeue`.

use std::{
    collections::HashMap,
    ffi::OsString,
    io::{self, ErrorKind},
    path::Path,
    process::Stdio,
    time::Duration,
};

use bdl_exec::{Error, Result};
use bdl_process::ask_tool;

use crate::{Settings, spool::BundleId};

/// A cluster's limits, and the user's settings for it.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub(crate) settings: Settings,
    /// The most tasks that one array may have.
    pub(crate) array_size: usize,
    longest_job: Option<Duration>,
    kind: String,
}

/// What one array asks for.
pub(crate) struct Request<'a> {
    pub(crate) job_name: &'a str,
    pub(crate) folder: &'a Path,
    pub(crate) script: &'a Path,
    pub(crate) tasks: usize,
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

impl Cluster {
    /// Asks the cluster for its limits.
    pub fn ask(settings: Settings) -> Result<Self> {
        let site = ask("scontrol", &["show", "config"]).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::Setup(
                "Slurm's commands are not on the PATH\nhelp: use --slurm on a login node of a cluster".into(),
            ),
            _ => error.into(),
        })?;
        let setting = |name: &str| {
            let mut pairs = site.lines().filter_map(|line| line.split_once('='));
            pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
        };
        let allowed =
            setting("MaxArraySize").and_then(|size| size.parse().ok()).unwrap_or(usize::MAX);

        let listing = ask("sinfo", &["--all", "--noheader", "--format=%P|%l"])?;
        let partitions: Vec<_> = listing.lines().filter_map(|line| line.split_once('|')).collect();
        let chosen = chosen_partition(&settings);
        let found = partitions.iter().find(|(name, _)| match &chosen {
            Some(chosen) => chosen.split(',').any(|chosen| chosen == name.trim_end_matches('*')),
            None => name.ends_with('*'),
        });
        // Some sites route jobs by rules of their own, so an unknown name is for `sbatch` to refuse.
        let partition = chosen.as_deref().or(found.map(|(name, _)| name.trim_end_matches('*')));
        let kind = [setting("ClusterName"), partition, settings.constraint.as_deref()];
        Ok(Self {
            array_size: settings.max_array_size.get().min(allowed).max(1),
            longest_job: found.and_then(|(_, time)| parse_time(time)),
            kind: format!("Slurm {}", kind.map(Option::unwrap_or_default).join("/")),
            settings,
        })
    }

    pub(crate) fn kind(&self) -> &str {
        &self.kind
    }

    /// Returns the array's job id. `sbatch` holds `lock` until it has its answer, so a coordinator
    /// that follows a killed one never looks at the queue too early.
    pub(crate) fn submit(&self, request: &Request, lock: Stdio) -> io::Result<String> {
        let time = self.longest_job.map_or(request.time, |longest| longest.min(request.time));
        let mut arguments: Vec<OsString> = vec![
            "--parsable".into(),
            "--no-requeue".into(),
            "--ntasks=1".into(),
            "--cpus-per-task=1".into(),
            // Slurm would expand `%` in a path, so the script redirects its own output.
            "--output=/dev/null".into(),
            format!("--time={}", time.as_secs().div_ceil(60)).into(),
        ];
        let Settings { partition, account, qos, constraint, options, .. } = &self.settings;
        // Slurm refuses two ways of asking for memory at once.
        if !options.iter().any(|option| option.starts_with("--mem")) {
            arguments.push(format!("--mem-per-cpu={}M", request.memory.div_ceil(1 << 20)).into());
        }
        let named = [
            ("partition", partition),
            ("account", account),
            ("qos", qos),
            ("constraint", constraint),
        ];
        arguments.extend(
            named
                .iter()
                .filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?).into())),
        );
        arguments.extend(options.iter().map(OsString::from));
        // These are how we find the array again, so nothing may override them.
        arguments.push(format!("--job-name={}", request.job_name).into());
        arguments.push(format!("--array=0-{}", request.tasks - 1).into());
        arguments.extend(["--chdir".into(), request.folder.into(), request.script.into()]);
        let answer = ask_tool("sbatch", arguments, lock)?;
        Ok(answer
            .lines()
            .last()
            .and_then(|line| line.split(';').next())
            .unwrap_or_default()
            .to_owned())
    }
}

/// In the order in which `sbatch` lets one override another.
fn chosen_partition(settings: &Settings) -> Option<String> {
    let option =
        settings.options.iter().rev().find_map(|option| option.strip_prefix("--partition="));
    option
        .map(str::to_owned)
        .or(settings.partition.clone())
        .or(std::env::var("SBATCH_PARTITION").ok())
}

pub(crate) fn job_name(attempt: &str) -> String {
    format!("bdl-{attempt}")
}

/// The array tasks of this name that have not ended, and whether each is running.
pub(crate) fn live_tasks(job_name: &str) -> io::Result<HashMap<BundleId, bool>> {
    const ENDED: &str =
        "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT";
    let name = format!("--name={job_name}");
    let listing = ask(
        "squeue",
        &["--all", "--array", "--noheader", "--states=all", &name, "--format=%T|%K|%Z"],
    )?;
    let task = |line: &str| {
        let [state, index, folder] = line.splitn(3, '|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let id = BundleId {
            array: folder.rsplit('/').next()?.parse().ok()?,
            index: index.parse().ok()?,
        };
        ENDED.split(' ').all(|ended| ended != state).then_some((id, state == "RUNNING"))
    };
    Ok(listing.lines().filter_map(task).collect())
}

fn ask(program: &str, arguments: &[&str]) -> io::Result<String> {
    ask_tool(program, arguments, Stdio::null())
}

/// `[[days-]hours:]minutes:seconds`, as `sinfo` prints it. "infinite" gives `None`.
fn parse_time(text: &str) -> Option<Duration> {
    let parts = text.trim().rsplit([':', '-']).zip([1, 60, 3600, 86400]);
    parts.map(|(count, unit)| Some(Duration::from_secs(count.parse::<u64>().ok()? * unit))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partitions_time_limit_is_read() {
        let seconds = ["30:00", "6:00:00", "2-00:00:05", "infinite"]
            .map(|text| parse_time(text).map(|time| time.as_secs()));
        assert_eq!(seconds, [Some(1800), Some(21600), Some(172_805), None]);
    }
}
