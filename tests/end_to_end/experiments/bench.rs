//! A sandbox with a small suite, stand-in planners, and a view of the processes that it started.

use std::{
    iter,
    ops::Deref,
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use itertools::Itertools;
use rustix::process::{Pid, Signal, getuid, kill_process};
use serde_json::Value;

use crate::sandbox::{BDL, Output, Sandbox};

pub(crate) const DOMAIN: &str = "(define (domain lamps) (:requirements :strips :typing) (:types lamp)
  (:predicates (on ?l - lamp) (off ?l - lamp))
  (:action switch-on :parameters (?l - lamp) :precondition (off ?l) :effect (and (on ?l) (not (off ?l)))))";

/// Every stand-in script begins so. It gets the plan's path as its first argument.
const PRELUDE: &str = r#"plan=$1
echo "$0" >> "$SANDBOX/starts"
# Writes a valid plan of the given cost, from 1 to 3.
solve() { printf '(switch-on %s)\n' a b c | head -n "${1:-1}" > "${2:-$plan}"; }
# Spins until this process has used so many milliseconds of CPU time.
burn() { while read -r used _ < /proc/self/schedstat; [ "$used" -lt "${1}000000" ]; do :; done; }
await() { until [ -e "$1" ]; do sleep 0.05; done; }
"#;

/// Its suite is `suite/lamps`, where switching on lamp `a` solves every task.
pub(crate) struct Bench {
    sandbox: Sandbox,
    /// Who runs `bdl`, if not the user of the tests.
    user: Option<u32>,
}

impl Bench {
    pub(crate) fn new(tasks: usize) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("suite/lamps/domain.pddl", DOMAIN);
        for task in 1..=tasks {
            sandbox.write(format!("suite/lamps/p{task}.pddl"), problem(task, "(on a)"));
        }
        sandbox.write("starts", "").write("bdl.toml", "");
        Self { sandbox, user: None }
    }

    /// A bench for the user of the tests and, where that is root, one for a user without rights.
    pub(crate) fn for_each_user(tasks: usize) -> impl Iterator<Item = Self> {
        const NOBODY: u32 = 65534;
        let without_rights = move || {
            let mut bench = Self::new(tasks);
            // The checkout may be closed to others. If this process made the copy, a child that
            // another test starts meanwhile could hold it open for writing.
            bench.run(bench.command("cp").args([BDL, "bdl"])).success();
            bench.user = Some(NOBODY);
            bench
        };
        iter::once(Self::new(tasks)).chain(getuid().is_root().then(without_rights))
    }

    pub(crate) fn is_without_rights(&self) -> bool {
        self.user.is_some()
    }

    /// Writes `NAME.sh`, and declares it in `bdl.toml` with any further settings.
    pub(crate) fn planner(&self, name: &str, script: &str, settings: &str) -> &Self {
        self.script(name, script);
        self.configure(&format!("[planners.{name}]\ncommand = 'sh {name}.sh {{plan}}'\n{settings}"))
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        self.sandbox.write(name, content);
        self
    }

    pub(crate) fn script(&self, name: &str, script: &str) {
        self.write(format!("{name}.sh"), format!("{PRELUDE}{script}\n"));
    }

    pub(crate) fn configure(&self, lines: &str) -> &Self {
        self.write("bdl.toml", format!("{}{lines}\n", self.read("bdl.toml")));
        self
    }

    /// A program whose descendants [`Bench::processes`] finds.
    pub(crate) fn marked(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.command(program);
        if let Some(user) = self.user {
            self.run(self.command("chown").args(["-R", &format!("{user}:{user}"), "."])).success();
            command = self.command(if program == BDL { self.path("bdl") } else { program.into() });
            command.uid(user).gid(user);
        }
        command.args(shlex::split(arguments).unwrap()).env("SANDBOX", self.path(""));
        command
    }

    pub(crate) fn bdl(&self, arguments: &str) -> Output {
        self.run(&mut self.marked(BDL, arguments))
    }

    /// Starts `bdl` without waiting for it. Its messages go to the file `stderr`.
    pub(crate) fn start(&self, arguments: &str) -> Child {
        let stderr = fs_err::File::create(self.path("stderr")).unwrap().into_file();
        self.marked(BDL, arguments).stdout(Stdio::null()).stderr(stderr).spawn().unwrap()
    }

    /// Runs an experiment on the suite, and returns its runs.
    #[track_caller]
    pub(crate) fn experiment(&self, flags: &str) -> Vec<Value> {
        self.bdl(&format!("run suite --out exp {flags}")).success();
        self.runs()
    }

    pub(crate) fn runs(&self) -> Vec<Value> {
        self.read_json("exp/properties").as_object().unwrap().values().cloned().collect()
    }

    /// How often a stand-in has been started.
    pub(crate) fn starts(&self) -> usize {
        self.read("starts").lines().count()
    }

    pub(crate) fn status(&self) -> Value {
        self.bdl("status --json").json()
    }

    /// The living processes that descend from a marked one.
    pub(crate) fn processes(&self) -> Vec<Pid> {
        let mark = format!("SANDBOX={}\0", self.path("").display());
        let marked = |entry: fs_err::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let environment = fs_err::read(entry.path().join("environ")).ok()?;
            String::from_utf8_lossy(&environment).contains(&mark).then_some(pid)
        };
        fs_err::read_dir("/proc").unwrap().flatten().filter_map(marked).collect()
    }
}

impl Deref for Bench {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// A test that fails must not leave its stand-ins spinning.
impl Drop for Bench {
    fn drop(&mut self) {
        for pid in self.processes() {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// It has four lamps. The number makes its text differ from that of other tasks.
pub(crate) fn problem(number: usize, goal: &str) -> String {
    format!(
        "(define (problem p) (:domain lamps) (:objects a b c spare-{number} - lamp)
           (:init (off a) (off b) (off c)) (:goal {goal}))"
    )
}

/// One attribute of all runs, as words.
pub(crate) fn column(runs: &[Value], name: &str) -> String {
    runs.iter()
        .map(|run| run[name].as_str().map_or_else(|| run[name].to_string(), str::to_owned))
        .join(" ")
}

pub(crate) fn signal(process: &Child, signal: Signal) {
    kill_process(Pid::from_child(process), signal).unwrap();
}

#[track_caller]
pub(crate) fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(240), "waited in vain");
        thread::sleep(Duration::from_millis(20));
    }
}
