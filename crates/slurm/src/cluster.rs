//! A cluster's limits, and submitting an array to it.

use std::{collections::HashMap, path::Path, process::Command, time::Duration};

use bdl_exec::{Error, Limits, Result};

use crate::{
    grant::{Grant, Rehearsal, least_time, parse_time},
    settings::Settings,
    spool::Spool,
    squeue::{JobId, array_tasks},
    tools::{self, Retry, answer, query},
};

/// Memory for the worker, its validator, and a planner that overshoots between two samples.
const SPARE_MEMORY: u64 = 256 << 20;

/// A cluster's limits, and the user's settings for it.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub(crate) settings: Settings,
    /// The most tasks that one array may have.
    pub(crate) array_size: usize,
    /// The time of the longest job that we ask for.
    longest_job: Option<Duration>,
    /// Those that the user has named, with commas between them. Empty for the local one.
    names: String,
    partitions: Partitions,
    /// Whether the user's options ask for memory in a way that excludes ours.
    has_own_memory: bool,
    kind: String,
}

/// What one array asks for.
pub(crate) struct Request {
    pub(crate) array: u64,
    pub(crate) tasks: usize,
    pub(crate) time: Duration,
    /// The highest of its runs' limits.
    pub(crate) limits: Limits,
}

#[derive(Clone, Debug)]
struct Partitions {
    default: Option<String>,
    /// By name. It is [`Duration::MAX`] where there is none.
    time_limits: HashMap<String, Duration>,
}

impl Cluster {
    /// Asks Slurm where the user's options lead, and refuses them if a run under these limits would
    /// not fit into a job. Nothing is submitted.
    pub fn ask(settings: Settings, limits: &Limits, retry: &Retry) -> Result<Self> {
        // `sbatch` lists its options even if it refuses them for now, as under a limit on jobs.
        let rehearse = |memory| -> Result<_> {
            let mut sbatch = sbatch(&settings, least_time(limits), memory);
            let sbatch = sbatch.args(["--test-only", "--verbose", "--wrap=true"]);
            Ok(Rehearsal::new(&tools::output(sbatch)?.stderr))
        };
        let mut rehearsal = rehearse(Some(limits.memory))?;
        let has_own_memory = rehearsal.asks_for_memory_twice();
        if has_own_memory {
            rehearsal = rehearse(None)?;
        }
        let names = rehearsal.option("clusters").or(rehearsal.would_start_in("cluster"));
        let one = rehearsal.would_start_in("cluster").or(names.and_then(|it| it.split(',').next()));
        let ask = |program, arguments: &[&str]| {
            retry.until_answered(|| answer(query(program, one.unwrap_or_default()).args(arguments)))
        };
        let site = ask("scontrol", &["show", "config"])?;
        let partitions =
            Partitions::parse(&ask("sinfo", &["--all", "--noheader", "--format=%P|%l"])?);

        let mut grant = rehearsal.grant();
        let is_routed = grant.partitions.is_none()
            && setting(&site, "JobSubmitPlugins").is_some_and(|plugins| plugins != "(null)");
        grant.partitions = grant.partitions.or(partitions.default.clone());
        let kind = kind(names.or(setting(&site, "ClusterName")), &grant, &rehearsal);
        // Where a site's own rules choose the partition, only the submitted job shows which.
        let (bound, likely) = match is_routed {
            true => (None, rehearsal.would_start_in("partition")),
            false => (partitions.longest(&grant), grant.partitions.as_deref()),
        };
        grant.check(limits, bound)?;
        // The shortest that will do leaves Slurm the choice among all of those.
        let fitting = partitions.time_limits(likely).filter(|&time| time >= least_time(limits));
        Ok(Self {
            array_size: array_size(&site).min(settings.max_array_size.get()).max(1),
            longest_job: fitting.min(),
            names: names.unwrap_or_default().to_owned(),
            partitions,
            has_own_memory,
            kind,
            settings,
        })
    }

    pub(crate) fn kind(&self) -> &str {
        &self.kind
    }

    /// Submits an array whose folder is ready, and cancels it if Slurm has granted too little.
    ///
    /// `sbatch` holds `lock` until it has its answer, so a coordinator that follows a killed one never
    /// looks at the queue too early.
    pub(crate) fn submit(
        &self,
        request: &Request,
        spool: &Spool,
        lock: &fs_err::File,
        retry: &Retry,
    ) -> Result<(JobId, Grant)> {
        spool.add_cluster(&self.names)?;
        let mut is_repeat = false;
        let job = retry.until_answered(|| {
            // An `sbatch` that timed out may have submitted all the same.
            if std::mem::replace(&mut is_repeat, true)
                && let Some(task) =
                    array_tasks(spool)?.into_iter().find(|task| task.bundle.array == request.array)
            {
                return Ok(task.job);
            }
            let said = answer(self.sbatch(request, spool).stdin(lock.file().try_clone()?))?;
            let id = said.lines().last().unwrap_or_default();
            let (number, cluster) = id.split_once(';').unwrap_or((id, ""));
            Ok(JobId { number: number.into(), cluster: cluster.into() })
        })?;
        if self.names.is_empty() {
            spool.add_cluster(&job.cluster)?;
        }

        let ask = |program, arguments: &[&str]| {
            retry.until_answered(|| {
                answer(query(program, &job.cluster).args(arguments).arg(&job.number))
            })
        };
        let grant = match ask("scontrol", &["--oneliner", "show", "job"]) {
            // The job is queued, whether or not the site lets us look at it.
            Err(Error::Setup(_)) => Grant::default(),
            description => Grant::of_job(&description?),
        };
        if let Err(refusal) = grant.check(&request.limits, self.partitions.longest(&grant)) {
            ask("scancel", &[])?;
            return Err(refusal);
        }
        Ok((job, grant))
    }

    fn sbatch(&self, request: &Request, spool: &Spool) -> Command {
        let time = self.longest_job.map_or(request.time, |longest| longest.min(request.time));
        let memory = (!self.has_own_memory).then_some(request.limits.memory);
        let mut sbatch = sbatch(&self.settings, time, memory);
        // These are how we find the array again, so nothing may override them.
        sbatch.arg(format!("--job-name={}", spool.job_name()));
        sbatch.arg(format!("--array=0-{}", request.tasks - 1));
        sbatch.args([Path::new("--chdir"), &spool.array_folder(request.array)]);
        sbatch.arg(spool.script(request.array));
        sbatch
    }
}

/// Our requests, and then the user's options, which override them. `memory` is a run's limit.
fn sbatch(settings: &Settings, time: Duration, memory: Option<u64>) -> Command {
    let Settings { partition, account, qos, constraint, options, .. } = settings;
    let minutes = time.as_secs().div_ceil(60).to_string();
    let memory = memory.map(|it| format!("{}M", it.saturating_add(SPARE_MEMORY).div_ceil(1 << 20)));
    let named = [
        ("time", &Some(minutes)),
        ("mem-per-cpu", &memory),
        ("partition", partition),
        ("account", account),
        ("qos", qos),
        ("constraint", constraint),
    ];
    let mut sbatch = tools::sbatch();
    sbatch.args(["--parsable", "--no-requeue", "--ntasks=1", "--cpus-per-task=1"]);
    // Slurm would expand `%` in a path, so the script redirects its own output.
    sbatch.arg("--output=/dev/null");
    sbatch.args(
        named.iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value.as_ref()?))),
    );
    sbatch.args(options);
    sbatch
}

/// All that chooses the hardware. It is part of each stored run's key, so it must keep its form.
fn kind(cluster: Option<&str>, grant: &Grant, rehearsal: &Rehearsal) -> String {
    const RARER: [&str; 4] = ["nodelist", "prefer", "cluster-constraint", "cpu-freq"];
    let usual = [cluster, grant.partitions.as_deref(), rehearsal.option("constraint")];
    let rarer =
        RARER.iter().filter_map(|name| Some(format!(" {name}={}", rehearsal.option(name)?)));
    format!("Slurm {}{}", usual.map(Option::unwrap_or_default).join("/"), rarer.collect::<String>())
}

/// From `scontrol show config`.
fn setting<'a>(site: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = site.lines().filter_map(|line| line.split_once('='));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

/// A site bounds the highest index, and may also bound the number of tasks.
fn array_size(site: &str) -> usize {
    let scheduler = setting(site, "SchedulerParameters").unwrap_or_default().to_lowercase();
    let tasks = scheduler.split(',').find_map(|it| it.trim().strip_prefix("max_array_tasks="));
    let bounds = [setting(site, "MaxArraySize"), tasks].into_iter();
    bounds.filter_map(|bound| bound?.parse().ok()).min().unwrap_or(usize::MAX)
}

impl Partitions {
    /// From lines of `sinfo` with a name, which has a star if it is the default, and a time.
    fn parse(listing: &str) -> Self {
        let rows = || listing.lines().filter_map(|line| line.split_once('|'));
        let entry = |(name, time): (&str, &str)| {
            (name.trim_end_matches('*').to_owned(), parse_time(time).unwrap_or(Duration::MAX))
        };
        Self {
            default: rows().find_map(|(name, _)| name.strip_suffix('*')).map(str::to_owned),
            time_limits: rows().map(entry).collect(),
        }
    }

    /// An unknown name is for `sbatch` to refuse, or for the site's rules to make sense of.
    fn time_limits(&self, names: Option<&str>) -> impl Iterator<Item = Duration> {
        names.unwrap_or_default().split(',').filter_map(|name| self.time_limits.get(name).copied())
    }

    fn longest(&self, grant: &Grant) -> Option<Duration> {
        self.time_limits(grant.partitions.as_deref()).max()
    }
}
