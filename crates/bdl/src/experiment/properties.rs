//! Results in Lab's `properties` format: one JSON object, with a line for each run.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
};

use bdl_exec::Digest;
use bdl_runs::{Forecast, Outcome};
use itertools::Itertools;
use serde::Serialize;

use super::{
    Contradiction,
    grid::{Cell, Grid},
    names,
};

pub(super) fn write(
    file: &mut impl Write,
    grid: &Grid,
    contradictions: &[Contradiction],
) -> io::Result<()> {
    let contradictions: HashMap<usize, &str> =
        contradictions.iter().map(|it| (it.index, it.message.as_str())).collect();
    let mut taken = HashSet::new();
    let mut line = Line::default();
    let planners = grid.experiment.planners.iter();
    let commands: HashMap<_, _> = planners.map(|it| (&it.name, it.command_line())).collect();
    for cell in grid.cells() {
        let id = [&cell.algorithm(), &cell.task.domain, &cell.task.problem];
        // Different ids can join to the same name, and a reader would keep only one of them.
        let mut name = id.iter().join("-");
        while !taken.insert(Digest::of_bytes(name.as_bytes()).short()) {
            name.push('+');
        }
        file.write_all(if cell.index == 0 { b"{\n" } else { b",\n" })?;
        line.begin(&name);
        line.put("id", Some(id));
        line.put("algorithm", Some(id[0]));
        line.put("command", commands.get(&cell.planner.name));
        let forecast =
            grid.forecasts.get(cell.index).filter(|_| cell.run.outcome == Outcome::Missing);
        line.put(Forecast::KEY, forecast);
        describe(&mut line, &cell, contradictions.get(&cell.index).copied());
        file.write_all(&line.text)?;
        file.write_all(b"}")?;
    }
    file.write_all(b"\n}\n")
}

fn describe(line: &mut Line, cell: &Cell, contradiction: Option<&str>) {
    let Cell { task, planner, run, .. } = cell;
    let (solved, was_run) = (run.outcome == Outcome::Solved, run.outcome.was_run());
    line.put("planner", Some(&planner.name));
    line.put("domain", Some(&task.domain));
    line.put("problem", Some(&task.problem));
    line.put("repetition", Some(cell.repetition));
    line.put("optimal", planner.optimal);
    line.put("factors", Some(&planner.factors).filter(|factors| !factors.is_empty()));
    let revision = planner.revision.as_ref();
    line.put("local_revision", revision.map(|it| &it.name));
    line.put("global_revision", revision.map(|it| &it.commit));
    line.put("build_options", revision.map(|it| &it.build).filter(|it| !it.is_empty()));

    line.put("size", task.size.or(run.task.map(|task| task.objects as f64)));
    line.put("parameters", task.parameters.as_ref());
    line.put("task_fingerprint", run.task.map(|task| task.fingerprint));
    line.put("task_solvable", task.solvable.then_some(true));
    line.put("task_upper_bound", task.upper_bound);
    line.put("sweep_parameter", task.sweep.as_ref().map(|point| &point.parameter));
    line.put("sweep_value", task.sweep.as_ref().map(|point| &point.value));
    line.put("sweep_seed", task.sweep.as_ref().map(|point| point.seed));

    line.put("outcome", Some(run.outcome));
    line.put("error", Some(if solved { "success".into() } else { run.outcome.to_string() }));
    line.put("coverage", was_run.then_some(u8::from(solved)));
    line.put("unsolvable", was_run.then_some(u8::from(run.outcome == Outcome::Unsolvable)));
    let errors = run.cause.as_deref().into_iter().chain(contradiction).collect_vec();
    line.put("unexplained_errors", Some(errors).filter(|errors| !errors.is_empty()));
    line.put("planner_exit_code", run.exit_code);
    line.put("limit_reached", run.limit_reached);

    let anytime = Some(&run.plans).filter(|plans| plans.len() > 1);
    line.put("cost", run.cost());
    line.put("plan_length", run.best_plan().map(|plan| plan.length));
    line.put("cost:all", anytime.map(|plans| plans.iter().map(|plan| plan.cost).collect_vec()));
    line.put("steps:all", anytime.map(|plans| plans.iter().map(|plan| plan.length).collect_vec()));
    line.put("times:all", anytime.map(|plans| plans.iter().map(|plan| plan.seconds).collect_vec()));

    line.put("planner_time", solved.then_some(run.seconds()));
    line.put("cpu_time", was_run.then_some(run.cpu_seconds));
    line.put("planner_wall_clock_time", was_run.then_some(run.wall_seconds));
    line.put("planner_memory", was_run.then_some(run.peak_memory >> 10));
    line.put("planner_time_limit", Some(run.limits.cpu.as_secs_f64()));
    line.put("planner_wall_clock_limit", Some(run.limits.wall.as_secs_f64()));
    line.put("planner_memory_limit", Some(run.limits.memory >> 20));
    line.put("memory_limit_kind", Some(run.limits.memory_kind));

    line.put("node", run.site.as_ref().map(|site| &site.node));
    line.put("cpu_model", run.site.as_ref().map(|site| &site.cpu_model));
    line.put("cpu_accounting", run.site.as_ref().map(|site| site.accounting));
    line.put("run_dir", Some(names::stem(cell)));
    line.put("log_is_cut", run.log_is_cut.then_some(true));

    for (name, value) in &run.figures {
        // What a planner prints never stands in for what we have measured.
        let name =
            if line.names.contains(&name.as_str()) { &format!("reported_{name}") } else { name };
        if value.fract() == 0.0 && !name.contains("time") && value.abs() < 1e15 {
            line.put_named(name, *value as i64);
        } else {
            line.put_named(name, value);
        }
    }
}

/// One run's attributes. Lab marks a missing value by leaving its key out.
#[derive(Default)]
struct Line {
    text: Vec<u8>,
    /// Ours, whether this run has a value for them or not.
    names: Vec<&'static str>,
}

impl Line {
    fn begin(&mut self, name: &str) {
        self.text.clear();
        self.names.clear();
        self.push(name);
        self.text.extend(b": {");
    }

    fn put(&mut self, name: &'static str, value: Option<impl Serialize>) {
        self.names.push(name);
        if let Some(value) = value {
            self.put_named(name, value);
        }
    }

    fn put_named(&mut self, name: &str, value: impl Serialize) {
        if !self.text.ends_with(b"{") {
            self.text.push(b',');
        }
        self.push(name);
        self.text.push(b':');
        self.push(value);
    }

    fn push(&mut self, value: impl Serialize) {
        serde_json::to_writer(&mut self.text, &value).expect("attributes have a JSON form");
    }
}
