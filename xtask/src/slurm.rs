//! A throw-away Slurm with one node and two partitions, for the tests that need a real one.
//!
//! The daemons live in namespaces of their own: they can be reached from nowhere else, and the
//! kernel ends them and all their jobs when the command is over.

use std::{
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

/// Small, so that a few runs are more than an array can hold. `MaxArraySize` is higher.
const MAX_ARRAY_TASKS: u32 = 4;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// The cluster's folder. It is set once we are inside the namespaces.
    #[arg(long, hide = true)]
    inside: Option<PathBuf>,
    /// The command to run beside the cluster. It has no network.
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

impl Flags {
    pub(crate) fn run(self) -> Result<()> {
        let Some(folder) = self.inside else {
            let folder = tempfile::tempdir()?;
            return run(Command::new("unshare")
                .args(["--net", "--pid", "--mount-proc", "--kill-child"])
                // The first process must collect orphans, which a waiting shell does.
                .args(["sh", "-c", "\"$@\"; exit", "sh"])
                .arg(env::current_exe()?)
                .args(["slurm".as_ref(), "--inside".as_ref(), folder.path().as_os_str()])
                .args(self.command));
        };
        let settings = start_cluster(&folder)?;
        run(Command::new(&self.command[0]).args(&self.command[1..]).env("SLURM_CONF", settings))
    }
}

/// Returns the path of its `slurm.conf`, once the node takes jobs.
fn start_cluster(folder: &Path) -> Result<PathBuf> {
    run(Command::new("ip").args(["link", "set", "lo", "up"]))?;
    // With no address but 127.0.0.1, Slurm's name lookup finds nothing.
    run(Command::new("ip").args(["address", "add", "127.0.0.2/8", "dev", "lo"]))?;
    let settings = folder.join("slurm.conf");
    fs_err::write(&settings, settings_text(folder)?)?;
    let command = |program: &str, arguments: &str| {
        let mut command = Command::new(program);
        let arguments =
            arguments.split(' ').map(|word| word.replace("DIR", &folder.to_string_lossy()));
        command.args(arguments).env("SLURM_CONF", &settings).stdin(Stdio::null());
        command
    };
    let log = folder.join("daemons.log");
    let start = |program, arguments| -> Result<()> {
        let log = fs_err::OpenOptions::new().create(true).append(true).open(&log)?.into_file();
        let daemon = command(program, arguments).stdout(log.try_clone()?).stderr(log).spawn();
        daemon
            .map(drop)
            .with_context(|| format!("cannot start {program}; install slurm-wlm and munge"))
    };
    let wait_until = |ready: &dyn Fn() -> bool| -> Result<()> {
        let started = Instant::now();
        while !ready() {
            ensure!(
                started.elapsed().as_secs() < 120,
                "Slurm did not start:\n{}",
                fs_err::read_to_string(&log)?
            );
            thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    };

    run(&mut command("mungekey", "--keyfile=DIR/key"))?;
    start(
        "munged",
        "-F --force --key-file=DIR/key --socket=DIR/socket --pid-file=DIR/pid --seed-file=DIR/seed",
    )?;
    wait_until(&|| folder.join("socket").exists())?;
    start("slurmctld", "-D")?;
    start("slurmd", "-D")?;
    wait_until(&|| {
        command("sinfo", "--noheader --format=%T").output().is_ok_and(|it| it.stdout == b"idle\n")
    })?;
    Ok(settings)
}

/// The node claims more than it has, so that tests which hold jobs back do not block each other.
fn settings_text(folder: &Path) -> Result<String> {
    let host = fs_err::read_to_string("/proc/sys/kernel/hostname")?;
    let (host, folder) = (host.split(['.', '\n']).next().unwrap_or_default(), folder.display());
    Ok(format!(
        "ClusterName=bdl
SlurmUser=root
SlurmctldHost={host}(127.0.0.1)
AuthInfo=socket={folder}/socket
StateSaveLocation={folder}/controller
SlurmctldPidFile={folder}/controller.pid
SlurmdSpoolDir={folder}/node
SlurmdPidFile={folder}/node.pid
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,max_array_tasks={MAX_ARRAY_TASKS}
MaxArraySize=100
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 Features=amd,new
PartitionName=short Nodes={host} Default=YES MaxTime=2:00:00
PartitionName=long Nodes={host} MaxTime=2-00:00:00
"
    ))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
