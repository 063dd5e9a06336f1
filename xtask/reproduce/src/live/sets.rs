//! Building sets, and judging them with planners that took no part in that.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use bdl::{
    build::Options,
    formats::set::{Role, Set},
    report::{self, AssessedSet, Cell, Contents, Item, Table},
    runs::Results,
    spec::Track,
    stats::{Assessment, assess, mean},
};
use itertools::Itertools;
use serde::Deserialize;

use super::{
    flags::Plan,
    laboratory::{Laboratory, read},
};
use crate::{
    Check, Findings,
    Tolerance::{AtLeast, AtMost, Exact, Within},
    quality,
};

/// By so many tasks may the forecast of a set's coverage be off, in the mean.
const PROMISED_ERROR: f64 = 3.0;

/// A built set, and how the planners did on it.
struct Judged {
    track: Track,
    set: Set,
    /// By the role that the set is scaled to.
    solved: usize,
    by_outsiders: Assessment,
}

pub(super) fn run(laboratory: &Laboratory, findings: &mut Findings) -> Result<()> {
    let plans = laboratory.flags.plans()?;
    let (mut judged, mut assessed, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for plan in &plans {
        let Plan { track, domains, .. } = plan;
        eprintln!("  building the {track} sets");
        let sets = build(laboratory, plan)?;
        let (built, asked) = (sets.len() as f64, domains.len() as f64);
        checks.push(Check::target(format!("{track}: sets built"), built, asked, Exact));
        eprintln!("  running planners on the {track} sets");
        let (of_track, all) = judge(laboratory, plan, sets)?;
        checks.push(open_ended_share(*track, &of_track)?);
        judged.extend(of_track);
        assessed.push(AssessedSet { name: track.to_string(), domains: all });
    }
    let solved = mean(judged.iter().map(|it| it.solved as f64)).context("there is no set")?;
    let errors = judged.iter().map(|it| (it.forecast() - it.solved as f64).abs());
    let error = mean(errors).context("there is no set")?;
    let solved =
        Check::target("Tasks that the tuning planners solve, mean", solved, 15.0, Within(7.0));
    let error =
        Check::target("Error in the forecast of that, mean", error, PROMISED_ERROR, AtMost(0.0));
    checks.extend([solved.decimals(1), error.decimals(1)]);
    findings.check(
        "live-criteria",
        "New sets (real planners)",
        "The paper asks that every planner solves some task of a set and none solves all. The \
         reference is the share of its New'14 sets in which that holds for 8 later planners; with \
         fewer outsiders it is easier to reach. Measured times steer a build, so each run differs.",
        checks,
    );
    findings.show("live-sets", table(&plans, &judged));
    for item in report::assessment(
        &assessed,
        &Contents::Named(vec!["domains".into(), "smoothness".into()]),
    )?
    .items
    {
        let name = if item.name == "domains" { "live-assessment" } else { "live-smoothness" };
        let title = format!("New sets, all planners: {}", item.title.to_lowercase());
        findings.show(name, Item { title, ..item });
    }
    Ok(())
}

/// The number of sets, and the most planner seconds for building them and for the runs on them.
pub(super) fn cost(laboratory: &Laboratory) -> Result<(usize, [f64; 2])> {
    #[derive(Deserialize)]
    struct Estimate {
        most_planner_seconds: f64,
    }

    let (mut sets, mut building, mut running) = (0, 0.0, 0.0);
    for plan in laboratory.flags.plans()? {
        let estimate = |planners: &[String]| {
            let mut build = build_command(laboratory, &plan, planners);
            let output = build.arg("--dry-run").stderr(Stdio::piped()).output()?;
            let message = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "{}", message.trim().trim_start_matches("error: "));
            Ok(serde_json::from_slice::<Estimate>(&output.stdout)?.most_planner_seconds)
        };
        building += estimate(&plan.state_of_the_art)?;
        // A misspelt outsider must not come to light only after days of building.
        estimate(&plan.outsiders)?;
        let planners = 1 + plan.state_of_the_art.len() + plan.outsiders.len();
        running += (plan.domains.len() * Options::DEFAULT_TASKS * planners) as f64 * plan.seconds;
        sets += plan.domains.len();
    }
    Ok((sets, [building, running]))
}

fn build_command(laboratory: &Laboratory, plan: &Plan, planners: &[String]) -> Command {
    let mut build = command(laboratory, plan, "build", "sets");
    build.args([
        "--force",
        "--json",
        "--track",
        &plan.track.to_string(),
        "--baseline",
        &plan.baseline,
    ]);
    build.args(planners.iter().flat_map(|planner| ["--planner", planner])).args(&plan.domains);
    build.stdout(Stdio::piped()).stderr(Stdio::inherit());
    build
}

/// The sets that could be built. `bdl` has said why any other could not.
fn build(laboratory: &Laboratory, plan: &Plan) -> Result<Vec<Set>> {
    let output = build_command(laboratory, plan, &plan.state_of_the_art).output()?;
    ensure!(!output.stdout.is_empty(), "no {} set was built ({})", plan.track, output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// Also assesses the sets by all planners together.
fn judge(
    laboratory: &Laboratory,
    plan: &Plan,
    sets: Vec<Set>,
) -> Result<(Vec<Judged>, Vec<Assessment>)> {
    // A planner that has run on these tasks before is answered from the store.
    let run = |name: &str, planners: &[String]| {
        let mut run = command(laboratory, plan, "run", name);
        run.args(sets.iter().map(|set| folder(laboratory, plan, "sets").join(&set.domain)));
        bdl_checkout::run(run.args(planners.iter().flat_map(|planner| ["--planner", planner])))?;
        read(folder(laboratory, plan, name))
    };
    let tuning = [&plan.baseline].into_iter().chain(&plan.state_of_the_art).unique().cloned();
    let all = run("runs", &tuning.chain(plan.outsiders.clone()).collect_vec())?;
    let mut by_outsiders = assess(&run("outsiders", &plan.outsiders)?);
    let judge = |set: Set| {
        let found = by_outsiders.extract_if(.., |it| it.domain == set.domain).next();
        let by_outsiders = found.with_context(|| format!("no planner ran on {}", set.domain))?;
        anyhow::Ok(Judged { track: plan.track, solved: solved(&all, &set), set, by_outsiders })
    };
    Ok((sets.into_iter().map(judge).try_collect()?, assess(&all)))
}

fn solved(results: &Results, set: &Set) -> usize {
    let planners = match set.scaled_to {
        Role::Baseline => std::slice::from_ref(&set.request.baseline),
        Role::StateOfTheArt => &set.request.planners,
    };
    let columns = planners.iter().filter_map(|name| results.planner(name)).collect_vec();
    let domain = results.domains().iter().filter(|domain| domain.name == set.domain);
    let tasks = domain.flat_map(|domain| domain.tasks.clone());
    tasks.filter(|&task| columns.iter().any(|&it| results.run(task, it).is_solved())).count()
}

/// A subcommand with the user's planners and cluster, which writes to one of the plan's folders.
fn command(laboratory: &Laboratory, plan: &Plan, subcommand: &str, out: &str) -> Command {
    let mut command = laboratory.command(subcommand, plan.seconds, &folder(laboratory, plan, out));
    command.args(laboratory.flags.slurm.then_some("--slurm"));
    if let Some(config) = &laboratory.flags.config {
        command.arg("--config").arg(config);
    }
    command
}

fn folder(laboratory: &Laboratory, plan: &Plan, name: &str) -> PathBuf {
    laboratory.folder.join(format!("{}-{}s", plan.track, plan.seconds)).join(name)
}

/// The share of sets in which each outsider solves some tasks and not all.
fn open_ended_share(track: Track, judged: &[Judged]) -> Result<Check> {
    let percent =
        |least: f64, most: f64, tasks: usize| 100.0 * f64::from(least > 0.0 && most < tasks as f64);
    let name = if track == Track::Optimal { "opt" } else { "sat" };
    let rows = quality::published_slides()?;
    let rows = rows.iter().filter(|row| row.track == name && row.set == "new14");
    let published =
        mean(rows.map(|it| percent(it.min_coverage as f64, it.max_coverage as f64, it.tasks)));
    let ours = judged.iter().map(|it| &it.by_outsiders);
    let ours = mean(ours.map(|it| percent(it.min_coverage, it.max_coverage, it.tasks)));
    let (ours, published) = ours.zip(published).context("there is no set")?;
    let label =
        format!("{track}: percent of sets in which each outsider solves some tasks, not all");
    Ok(Check::target(label, ours, published, AtLeast(0.0)))
}

fn table(plans: &[Plan], judged: &[Judged]) -> Item {
    let columns = ["Track", "Domain", "Scaled to", "Forecast", "Solved", "Solved by outsiders"];
    let mut table = Table::new(columns.into_iter().chain(["Planner time to build (s)"]));
    for it in judged {
        let Assessment { min_coverage, max_coverage, .. } = it.by_outsiders;
        table.push([
            Cell::label(it.track.to_string()),
            Cell::label(&it.set.domain),
            Cell::label(it.set.scaled_to.to_string()),
            Cell::number(it.forecast()),
            Cell::count(it.solved),
            Cell::figure([min_coverage, max_coverage].iter().dedup().join(" to ")),
            Cell::number(it.set.planner_seconds),
        ]);
    }
    let describe = |plan: &Plan| {
        let Plan { track, seconds, baseline, .. } = plan;
        let [best, outsiders] = [&plan.state_of_the_art, &plan.outsiders].map(|it| it.join(", "));
        format!(
            "The {track} sets are made for {seconds} s, with baseline {baseline} and state of the \
             art {best}; outsiders: {outsiders}."
        )
    };
    Item::new("New sets: forecast and measured", plans.iter().map(describe).join(" "), table)
}

impl Judged {
    fn forecast(&self) -> f64 {
        self.set.expected_coverage(self.set.scaled_to)
    }
}
