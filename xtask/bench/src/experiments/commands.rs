//! The time that every command takes, on a small input and on one of ten times the usual size.

use std::{fmt::Write, time::Duration};

use anyhow::{Context, Result};
use bdl::{domain::Registry, spec::Track};
use bdl_simulate::released;
use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::Desk;

/// The inputs of one column.
struct Scale {
    /// Whether the suite has each of Autoscale's domains, or only gripper.
    all_domains: bool,
    /// Each domain has one sequence, on so many seeds.
    seeds: u64,
    /// In the single task, which is of gripper.
    balls: usize,
    /// In the set that is built.
    tasks: usize,
}

const SMALL: Scale = Scale { all_domains: false, seeds: 1, balls: 10, tasks: 30 };
/// Ten sets of every domain, and ten times the balls of the IPC's largest task. No set may be larger.
const LARGE: Scale = Scale { all_domains: true, seeds: 10, balls: 420, tasks: 200 };
const SEQUENCE: usize = 30;
/// Those of the simulated results, worst first.
const PLANNERS: [&str; 6] = ["blind", "hmax", "lmcut", "gbfs-ff", "lazy-ff", "bfws"];

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    /// The fastest of a few calls.
    Best,
    /// The first call, since a second would find its work done.
    First,
    /// Like `Best`, after a call that fills the store. This leaves out the planners' own time.
    Again,
}

/// Later commands read what earlier ones write.
const COMMANDS: &[(Timing, &str)] = &[
    (Timing::Best, "--help"),
    (Timing::Best, "completions bash"),
    (Timing::Best, "domains"),
    (Timing::Best, "planners"),
    (Timing::Best, "check barman"),
    (Timing::Best, "check pool.bdl"),
    (Timing::Best, "generate gripper n=BALLS --plan witness"),
    (Timing::Best, "validate domain.pddl task.pddl witness"),
    (Timing::Best, "plan domain.pddl task.pddl"),
    (Timing::Best, "generate counters counters=BALLS max_int=1000 --plan sums/plan"),
    (Timing::Best, "validate sums/domain.pddl sums/task.pddl sums/plan"),
    (Timing::Best, "features suite"),
    (
        Timing::First,
        "dataset blocksworld --split train:SEEDS000:n=8..20 --split test:SEEDS00:n=21..30 --out data",
    ),
    (Timing::Best, "assess data/train data/test"),
    (Timing::Best, "validate --batch data/train.jsonl"),
    (Timing::Again, "build blocksworld --tasks TASKS --time-limit 1s --out bench"),
    (Timing::Best, "generate --from bench/blocksworld/set.json --out copy"),
    (Timing::First, "run suite --planner nothing=true --out exp"),
    (Timing::Again, "run suite --planner nothing=true --out exp"),
    (
        Timing::First,
        "sweep barman --vary num_cocktails=1..30 --seeds SEEDS --planner nothing=true --out sweep",
    ),
    (
        Timing::Again,
        "run training --planner lmcut --planner blind --time-limit 1s --budget SEEDSs --out part",
    ),
    (Timing::Best, "report part"),
    (Timing::Again, "hunt --planner lama --time-limit 1s --budget SEEDS0s --out faults"),
    (Timing::Best, "status"),
    (Timing::First, "clean"),
    (Timing::Best, "report runs.csv"),
    (Timing::Best, "report runs.csv --out report.html"),
    (Timing::Best, "report runs.csv --out report.tex"),
    (Timing::Best, "compare runs.csv lazy-ff bfws"),
    (Timing::Best, "assess runs.csv"),
    (Timing::Best, "portfolio train runs.csv --method single-best --out one.json"),
    (Timing::Best, "portfolio train runs.csv --benchmarks suite --out best.json"),
    (Timing::Best, "portfolio train runs.csv --features features.csv --out best.json"),
    (Timing::Best, "portfolio evaluate runs.csv"),
    (Timing::Best, "portfolio explain best.json domain.pddl task.pddl"),
    (Timing::Best, "portfolio export one.json --search bfws=astar(blind())"),
    (Timing::Best, "portfolio solve one.json domain.pddl task.pddl"),
    (Timing::Again, "reformulation learn training --time-limit 1s --out learned"),
    (Timing::First, "reformulation apply learned/both.json suite/gripper --out changed"),
    (Timing::Best, "reformulation restore learned/macros.json domain.pddl task.pddl witness"),
];

pub(super) fn run() -> Result<()> {
    let scales = [SMALL, LARGE];
    let mut desks: Vec<Desk> = scales.iter().map(Scale::desk).try_collect()?;
    println!("| `bdl ...` | Small: ms | Large: ms | Large: MB |\n|---|--:|--:|--:|");
    for &(timing, command) in COMMANDS {
        let again = if timing == Timing::Again { ", again" } else { "" };
        let (mut row, mut bytes) = (format!("| `{command}`{again} |"), 0);
        for (scale, desk) in scales.iter().zip(&mut desks) {
            let cpu;
            (cpu, bytes) = measure(desk, &scale.fill(command), timing).context(command)?;
            write!(row, " {:.0} |", cpu.as_secs_f64() * 1000.0)?;
        }
        println!("{row} {} |", bytes / 1_000_000);
    }
    Ok(())
}

/// CPU time and peak memory.
fn measure(desk: &mut Desk, command: &str, timing: Timing) -> Result<(Duration, u64)> {
    const TRIES: usize = 3;
    /// Noise matters little in a call that takes this long.
    const LONG: Duration = Duration::from_secs(1);
    let (bdl, arguments) = (desk.bdl.clone(), command.split(' ').collect_vec());
    let mut call = || desk.measure(&bdl, &arguments).map(|it| (it.cpu, it.peak_memory));
    if timing == Timing::Again {
        call()?;
    }
    let mut best = call()?;
    if timing != Timing::First && best.0 < LONG {
        for _ in 1..TRIES {
            best = best.min(call()?);
        }
    }
    Ok(best)
}

impl Scale {
    fn fill(&self, command: &str) -> String {
        command
            .replace("BALLS", &self.balls.to_string())
            .replace("TASKS", &self.tasks.to_string())
            .replace("SEEDS", &self.seeds.to_string())
    }

    /// Writes all inputs.
    fn desk(&self) -> Result<Desk> {
        let (mut desk, registry) = (Desk::new()?, Registry::built_in());
        let write = |name: &str, text: &str| {
            let path = desk.folder.join(name);
            fs_err::create_dir_all(path.parent().unwrap_or(&path))?;
            fs_err::write(path, text)
        };
        let gripper = registry.find("gripper")?;
        let with_balls = |balls: usize| {
            gripper.generate(&gripper.spec().from_pairs([("n", balls.to_string())])?, 1)
        };
        let task = with_balls(self.balls)?;
        write("domain.pddl", &task.domain)?;
        write("task.pddl", &task.problem)?;
        let counters = registry.find("counters")?;
        let pairs = [("counters", self.balls.to_string()), ("max_int", "1000".into())];
        let sums = counters.generate(&counters.spec().from_pairs(pairs)?, 1)?;
        write("sums/domain.pddl", &sums.domain)?;
        write("sums/task.pddl", &sums.problem)?;
        write("training/domain.pddl", &task.domain)?;
        for number in 0..5 * self.seeds as usize {
            write(&format!("training/p{number}.pddl"), &with_balls(4 + number)?.problem)?;
        }
        write("pool.bdl", "domain pool\ntasks \"suite/gripper/*.pddl\"\n")?;

        let mut runs = String::from("domain,problem,algorithm,coverage,time,time_limit,size\n");
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for name in released::domains()?.iter().filter(|&it| self.all_domains || it == "gripper") {
            let domain = registry.find(name)?;
            let (_, sequence) =
                domain.spec().sample(Track::Optimal, SEQUENCE).ok().context("no sample")?;
            for ((size, parameters), seed) in iproduct!((1..).zip(&sequence), 1..=self.seeds) {
                let task = domain.generate(parameters, seed)?;
                let problem = format!("p{size}-{seed}.pddl");
                write(&format!("suite/{name}/{problem}"), &task.problem)?;
                write(&format!("suite/{name}/domain-{problem}"), &task.domain)?;
                for (planner, seconds) in PLANNERS.iter().zip(simulated_times(size, &mut random)) {
                    let (solved, seconds) = (u8::from(seconds < 1800.0), seconds.min(1800.0));
                    writeln!(runs, "{name},{problem},{planner},{solved},{seconds:.2},1800,{size}")?;
                }
            }
        }
        write("runs.csv", &runs)?;
        let bdl = desk.bdl.display().to_string();
        desk.measure("sh".as_ref(), &["-c", r#""$0" features suite > features.csv"#, &bdl])?;
        Ok(desk)
    }
}

/// Each planner's time grows exponentially, and more slowly than that of the one before.
fn simulated_times(size: u32, random: &mut ChaCha8Rng) -> impl Iterator<Item = f64> {
    let difficulty: f64 = random.sample(StandardNormal);
    (0..).map(move |planner| {
        let luck: f64 = random.sample(StandardNormal);
        let growth = 1.0 - 0.1 * f64::from(planner);
        0.1 + (growth * f64::from(size) - 3.0 + difficulty + 2.0 * luck).exp2()
    })
}
