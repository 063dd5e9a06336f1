//! The CPU time and memory of reports and comparisons.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::Result;
use itertools::iproduct;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;
use serde_json::json;

use crate::experiments::Desk;

const RECORDED: &str = "autoscale/data/runs/2022-03-03-A-evaluation-opt-21-11-properties.json.xz";
const PLANNERS: u32 = 14;
const DOMAINS: u32 = 42;
const LIMIT: f64 = 1800.0;
/// Short commands are run this often, and their fastest run counts.
const TRIES: usize = 3;

pub(super) fn run(data: &Path) -> Result<()> {
    let mut desk = Desk::new()?;
    let (bdl, folder) = (desk.bdl.clone(), desk.folder.clone());
    fs_err::create_dir(folder.join("lab-eval"))?;
    let mut unpacked = fs_err::File::create(folder.join("lab-eval/properties"))?;
    io::copy(&mut bdl::formats::open(data.join(RECORDED))?, &mut unpacked)?;
    fs_err::copy(data.join(RECORDED), folder.join("recorded.xz"))?;
    fs_err::write(folder.join("lab_report.py"), include_str!("lab_report.py"))?;
    simulate(&folder.join("small.json"), 30)?;
    simulate(&folder.join("million.json"), 1_000_000_u32.div_ceil(PLANNERS * DOMAINS))?;

    println!("| Job | CPU seconds | MB |\n|---|---|---|");
    let mut measure = |job: &str, program: &Path, arguments: &str, tries| -> Result<f64> {
        let arguments: Vec<_> = arguments.split(' ').collect();
        let (mut seconds, mut bytes) = (f64::INFINITY, 0);
        for _ in 0..tries {
            let report = desk.measure(program, &arguments)?;
            (seconds, bytes) =
                (seconds.min(report.cpu.as_secs_f64()), bytes.max(report.peak_memory));
        }
        println!("| {job} | {seconds:.3} | {} |", bytes / 1_000_000);
        Ok(seconds)
    };
    let lab = measure("Lab: coverage, cost and time", "python3".as_ref(), "lab_report.py", TRIES)?;
    let same = "report lab-eval --only summary,coverage,cost,time,outcomes,runs --out same.html";
    let same = measure("the same tables", &bdl, same, TRIES)?;
    let whole = measure("the whole report", &bdl, "report lab-eval --out whole.html", TRIES)?;
    measure("the whole report, from xz", &bdl, "report recorded.xz --out whole.html", TRIES)?;
    measure(
        "compare, 42 domains of 30 tasks",
        &bdl,
        "compare small.json planner-0 planner-1",
        TRIES,
    )?;
    measure("a million runs: the whole report", &bdl, "report million.json --out million.html", 1)?;
    measure("a million runs: assess", &bdl, "assess million.json", 1)?;
    measure("a million runs: compare", &bdl, "compare million.json planner-0 planner-1", 1)?;
    println!(
        "Lab takes {:.0} times as long as the same tables, and {:.0} times the whole report.",
        lab / same,
        lab / whole
    );
    Ok(())
}

/// Writes `properties` with as many attributes as the recorded runs have, and about as many solved.
fn simulate(path: &Path, tasks: u32) -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut normal = || random.sample::<f64, _>(StandardNormal);
    let mut out = BufWriter::new(fs_err::File::create(path)?);
    let mut separator = '{';
    for (domain, task) in iproduct!(0..DOMAINS, 0..tasks) {
        let (size, difficulty) = (1 + task % 30, normal());
        for planner in 0..PLANNERS {
            let growth = 0.8 + 0.05 * f64::from((planner * 7 + domain) % 11);
            let seconds = 0.5 + (growth * f64::from(size) - 4.0 + difficulty + normal()).exp2();
            let id =
                [format!("planner-{planner}"), format!("domain-{domain}"), format!("p{task}.pddl")];
            let solved = seconds < LIMIT;
            let mut run = json!({
                "algorithm": id[0], "domain": id[1], "problem": id[2], "id": id, "size": size,
                "coverage": u8::from(solved), "error": "none", "unsolvable": 0, "planner_exit_code": 0,
                "completely_explored": false, "out_of_memory": false, "out_of_time": !solved,
                "time_limit": LIMIT, "memory_limit": 3584, "raw_memory": 1_976_488,
                "virtual_memory": 3_887_532, "planner_wall_clock_time": seconds.min(LIMIT),
                "node": "node-50.cluster.example.org", "run_dir": "runs-03701-03800/03781",
            });
            if solved {
                run["runtime"] = json!(seconds);
                run["cost"] = json!(10 * size + planner % 3);
                run["expansions"] = json!((1e4 * seconds) as u64);
            }
            write!(out, "{separator}\n\"{}\": {run:#}", id.join("-"))?;
            separator = ',';
        }
    }
    writeln!(out, "\n}}")?;
    Ok(out.flush()?)
}
