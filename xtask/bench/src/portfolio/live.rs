//! Portfolios with real planners, on unseen seeds of our own domains.

use std::{
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bdl::{
    formats::set::{self, Set},
    portfolio::{self, Sources, Target},
    stats::{quantile, sorted},
};
use bdl_checkout::binary::bdl;
use bdl_process::{Capture, Limits, Stop, Supervisor};
use bdl_source::Source;
use itertools::Itertools;
use serde_json::Value;

/// Which sets are built, and which of their tasks are used.
struct Design {
    domains: [&'static str; 8],
    build: &'static str,
    /// For each of these times, the task whose forecast is nearest.
    forecasts: &'static [f64],
    /// So many of them, the easiest, are also run on unseen seeds. Time-outs are what costs.
    tested: usize,
    unseen_seed: u64,
    time_limit: &'static str,
    /// The embedded planners go by a copy of `bdl`, so that their runs outlast a rebuild.
    config: &'static str,
}

const SCHEDULE: Design = Design {
    domains: [
        "blocksworld",
        "driverlog",
        "elevators",
        "hiking",
        "nomystery",
        "rovers",
        "visitall",
        "woodworking",
    ],
    build: "--baseline blind --planner lmcut --budget 15s",
    forecasts: &[0.05, 0.5, 2.0, 6.0, 20.0],
    tested: 4,
    unseen_seed: 1,
    time_limit: "10s",
    config: r#"
        [planners.own-lmcut]
        command = "./planner plan {domain} {problem} --planner lmcut --plan {plan} --memory-limit=none"
        optimal = true
        files = []

        [planners.own-blind]
        command = "./planner plan {domain} {problem} --planner blind --plan {plan} --memory-limit=none"
        optimal = true
        files = []
    "#,
};

const CEDALION: Design = Design {
    domains: [
        "barman",
        "blocksworld",
        "childsnack",
        "depots",
        "floortile",
        "nomystery",
        "parking",
        "storage",
    ],
    build: "--track agile --budget 3s",
    forecasts: &[0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2],
    tested: 8,
    // The tasks of seed 1 have had a say in the method's design.
    unseen_seed: 2,
    time_limit: "1s",
    config: r#"
        [planners.own]
        command = "./planner plan {domain} {problem} --planner {search} --plan {plan} --memory-limit=none"
        files = []
        exit-codes.gave-up = [1]

        [planners.own.options]
        search = [
            "width(greedy={greedy},costs={costs})",
            "lazy-gbfs(heuristic={h},helpful={helpful},costs={costs})",
            "gbfs(heuristic={h},helpful={helpful},costs={costs})",
            "ehc(heuristic={h},helpful={helpful},costs={costs})",
            "hc(heuristic={h},helpful={helpful},costs={costs})",
        ]
        greedy = [true, false]
        h = ["ff", "hadd", "hmax", "lmcut", "blind"]
        helpful = [true, false]
        costs = ["unit", "real"]

        [planners.default]
        command = "./planner plan {domain} {problem} --planner {name} --plan {plan} --memory-limit=none"
        files = []
        options = { name = ["bfws", "lazy-ff", "gbfs-ff"] }
    "#,
};

#[derive(clap::Subcommand)]
pub(crate) enum Benchmark {
    /// A portfolio of embedded planners and Fast Downward against its members and its forecast.
    LivePortfolio(Folder),
    /// That portfolio's own CPU time. Run `live-portfolio` in the same folder first.
    PortfolioOverhead(Folder),
    /// Cedalion's portfolio of the embedded planner's options against the default configurations.
    Cedalion(Folder),
}

#[derive(clap::Args)]
pub(crate) struct Folder {
    /// Keeps the sets and the runs, so that the same command resumes.
    #[arg(long, value_name = "DIR")]
    work: PathBuf,
}

impl Benchmark {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::LivePortfolio(Folder { work }) => schedule(&Study::prepare(&work, &SCHEDULE)?),
            Self::PortfolioOverhead(Folder { work }) => {
                overhead(&Study::prepare(&work, &SCHEDULE)?)
            }
            Self::Cedalion(Folder { work }) => cedalion(&Study::prepare(&work, &CEDALION)?),
        }
    }
}

fn schedule(study: &Study) -> Result<()> {
    const MEMBERS: [&str; 3] = ["own-lmcut", "fd:ipdb", "fd:merge-and-shrink"];
    print!("{}", study.run("sets", &[&MEMBERS[..], &["own-blind"]].concat(), "training")?);
    // Blind search solves no training task that the others do not, and would be dear to test.
    // Cross-validation on the training tasks favours a schedule per domain.
    let choices = "--exclude own-blind --scope domain --track optimal";
    print!("{}", study.bdl(&format!("portfolio train training {choices} --out portfolio.json"))?);
    print!("{}", study.run("unseen", &MEMBERS, "members")?);
    print!("{}", study.run("unseen", &["portfolio.json"], "live")?);

    let sources = Sources { results: vec![study.folder.join("members")], ..Sources::default() };
    let members = sources.read(Target::Coverage, &|_| {})?;
    let portfolio = portfolio::read(&study.folder.join("portfolio.json"))?;
    println!("the simulator predicts {}", members.data.solved_by(&portfolio, &members.train));
    Ok(())
}

/// On each domain's easiest task; as a planner, also on one where two members use up the limit.
fn overhead(study: &Study) -> Result<()> {
    let unsolved =
        study.tasks.iter().rfind(|task| task.starts_with("rovers/")).context("rovers is there")?;
    let easiest = study.tasks.iter().step_by(study.design.forecasts.len());
    for (how, tasks) in [
        ("as a --planner", easiest.clone().map(|task| format!("unseen/{task}")).join(" ")),
        ("as a --planner, to the limit", format!("unseen/{unsolved}")),
    ] {
        study.bdl(&format!(
            "run {tasks} --planner portfolio.json {} --out overhead",
            study.limits()
        ))?;
        let runs: Value =
            serde_json::from_slice(&fs_err::read(study.folder.join("overhead/properties"))?)?;
        let own = |run: &Value| Some(run["cpu_time"].as_f64()? - run["members_time"].as_f64()?);
        print_overhead(
            how,
            runs.as_object().context("the runs are an object")?.values().filter_map(own),
        );
    }

    let mut supervisor = Supervisor::start(&study.bdl)?;
    let answer = supervisor.fresh_folder()?.join("answer.json");
    for mode in ["sequence", "round-robin", "parallel"] {
        let mut overheads = Vec::new();
        for task in easiest.clone() {
            let domain = Path::new(task).with_file_name("domain.pddl");
            let words = format!(
                "portfolio solve portfolio.json unseen/{} unseen/{task} --mode {mode} --json",
                domain.display()
            );
            let limits = Limits::new(Duration::from_mins(1), 1 << 40);
            let command = bdl_process::Command {
                arguments: words.split(' ').map(Into::into).collect(),
                stdout: Some(Capture { path: answer.clone(), most_bytes: 1 << 30 }),
                ..bdl_process::Command::new(&study.bdl, &study.folder, limits)
            };
            let report = supervisor.run(&command, &Stop::default())?;
            let answer: Value =
                serde_json::from_slice(&fs_err::read(&answer)?).context(report.log_tail())?;
            let members = answer["members"].as_array().context("there are members")?;
            let theirs: f64 = members.iter().filter_map(|member| member["seconds"].as_f64()).sum();
            overheads.push(report.cpu.as_secs_f64() - theirs);
        }
        print_overhead(&format!("solve --mode {mode}"), overheads);
    }
    Ok(())
}

fn print_overhead(how: &str, seconds: impl IntoIterator<Item = f64>) {
    let seconds = sorted(seconds);
    let [median, most] = [0.5, 1.0].map(|share| 1000.0 * quantile(&seconds, share));
    println!(
        "own CPU time, {how}: median {median:.1} ms, at most {most:.1} ms, in {} runs",
        seconds.len()
    );
}

fn cedalion(study: &Study) -> Result<()> {
    let (tasks, limits) = (study.suite("sets"), study.limits());
    let train =
        "portfolio train --method cedalion --planner own --budget 200s --out portfolio.json";
    print!("{}", study.bdl(&format!("{train} {tasks} {limits}"))?);
    print!("{}", study.run("unseen", &["default", "portfolio.json"], "live")?);
    Ok(())
}

/// A folder with the sets of a design, and their copies on other seeds.
struct Study {
    design: &'static Design,
    folder: PathBuf,
    bdl: PathBuf,
    /// As `DOMAIN/FILE`, with the easiest first in each domain.
    tasks: Vec<String>,
}

impl Study {
    fn prepare(folder: &Path, design: &'static Design) -> Result<Self> {
        fs_err::create_dir_all(folder)?;
        let folder = std::path::absolute(folder)?;
        let mut study = Self { design, folder: folder.clone(), bdl: bdl()?, tasks: Vec::new() };
        if !folder.join("planner").exists() {
            fs_err::copy(&study.bdl, folder.join("planner"))?;
        }
        fs_err::write(folder.join("bdl.toml"), design.config)?;
        for domain in design.domains {
            let file = format!("sets/{domain}/{}", set::FILE_NAME);
            if !folder.join(&file).exists() {
                study.bdl(&format!(
                    "build {domain} {} {} --out sets",
                    design.build,
                    study.limits()
                ))?;
            }
            let seed = design.unseen_seed;
            study.bdl(&format!("generate --from {file} --out unseen --seed {seed}"))?;
            let mut tasks = Set::parse(&Source::read(folder.join(file))?)?.tasks;
            for seconds in design.forecasts {
                let distance =
                    |task: &set::TaskEntry| (task.estimated_seconds / seconds).ln().abs();
                let nearest = tasks.iter().map(distance).position_min_by(f64::total_cmp);
                let task = tasks.remove(nearest.context("a set has too few tasks")?);
                study.tasks.push(format!("{domain}/{}", task.file));
            }
        }
        Ok(study)
    }

    /// One run at a time, and no wall limit that a busy machine could reach.
    fn limits(&self) -> String {
        format!("--time-limit {} --wall-limit 10m --jobs 1", self.design.time_limit)
    }

    fn suite(&self, copy: &str) -> String {
        let each = if copy == "unseen" { self.design.tested } else { usize::MAX };
        let by_domain = self.tasks.chunks(self.design.forecasts.len());
        let tasks = by_domain.flat_map(|tasks| tasks.iter().take(each));
        tasks.map(|task| format!("{copy}/{task}")).join(" ")
    }

    fn run(&self, copy: &str, planners: &[&str], out: &str) -> Result<String> {
        let planners = planners.iter().map(|name| format!("--planner {name}")).join(" ");
        self.bdl(&format!("run {} {planners} {} --out {out}", self.suite(copy), self.limits()))
    }

    /// What it prints. It must succeed.
    fn bdl(&self, arguments: &str) -> Result<String> {
        let mut command = Command::new(&self.bdl);
        command.args(arguments.split(' ')).current_dir(&self.folder).stderr(Stdio::inherit());
        let output = command.output()?;
        ensure!(output.status.success(), "`bdl {arguments}` failed");
        Ok(String::from_utf8(output.stdout)?)
    }
}
