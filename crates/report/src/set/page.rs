//! The page from top to bottom, with what matters most first.

use std::fmt::{self, Display, Formatter};

use bdl_formats::set::{Role, Set, Solvable, letter};
use bdl_runs::Outcome;
use itertools::Itertools;

use super::{
    plots::{Key, Plots},
    tables,
    text::{Prose, time},
};
use crate::{
    render::Xml,
    words::{count, list, number},
};

/// The page may neither run a script nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) struct Page<'a>(pub(super) &'a Set);

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (set, plots) = (self.0, Plots::new(self.0));
        let (domain, track) = (Xml(&set.domain), Xml(&set.request.track));
        let title = format!("{domain}: {} for {track} planning", count(set.tasks.len(), "task"));
        writeln!(
            out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>{title}</title>\n<style>\n{}</style>\n\
             <h1>{title}</h1>",
            include_str!("page.css")
        )?;
        self.headline(out)?;
        self.notes(out)?;
        self.sequences(out, &plots)?;
        writeln!(
            out,
            "<h2 id=\"tasks\">Tasks</h2>\n<p>Times and the chance of a plan within the limits are those of \
             the state of the art, unless the baseline is named. {}</p>\n{}",
            self.solvability(),
            tables::tasks(set)
        )?;
        if !set.generator_failures.is_empty() {
            let table = tables::generator_failures(set);
            writeln!(out, "<h2 id=\"failures\">Failed calls of the generator</h2>\n{table}")?;
        }
        self.basis(out, &plots)?;
        writeln!(out, "</html>")
    }
}

impl Page<'_> {
    fn headline(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (set, request) = (self.0, &self.0.request);
        let [best, baseline] = [Role::StateOfTheArt, Role::Baseline].map(|role| {
            let runs = set.tasks.iter().filter_map(|task| task.measured(role)).collect_vec();
            let solved = runs.iter().filter(|run| run.outcome == Outcome::Solved).count();
            (set.expected_coverage(role).round(), (!runs.is_empty()).then_some(solved))
        });
        let planners = request.planners.iter().map(|name| code(name)).collect_vec();
        writeln!(
            out,
            "<p class=\"headline\">The state of the art is forecast to solve <b>{} of the {}</b> \
             within {} each.{}</p>\n<p>The state of the art is {}{}, with {}\u{a0}MiB of memory. \
             The baseline, {}, is forecast to solve {}{}.</p>",
            best.0,
            set.tasks.len(),
            time(request.time_limit),
            best.1
                .map(|solved| format!(" When run, it solved <b>{solved}</b>."))
                .unwrap_or_default(),
            if planners.len() > 1 { "on each task the fastest of " } else { "" },
            list(&planners),
            request.memory_limit >> 20,
            code(&request.baseline),
            baseline.0,
            baseline.1.map(|solved| format!(", and solved {solved}")).unwrap_or_default(),
        )
    }

    fn notes(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let mut notes = self.0.notes.iter().map(|note| Prose(note).to_string()).collect_vec();
        let doubtful =
            self.0.tasks.iter().filter(|task| task.solvable == Solvable::Unknown).count();
        if doubtful > 0 {
            notes.push(format!(
                "No plan is known for <a href=\"#tasks\">{}</a>.",
                count(doubtful, "task")
            ));
        }
        if self.0.failed_calls() > 0 {
            let calls = count(self.0.failed_calls(), "call");
            notes.push(format!("<a href=\"#failures\">{calls}</a> of the generator gave no task."));
        }
        match notes.is_empty() {
            true => Ok(()),
            false => writeln!(out, "<ul class=\"notes\">\n<li>{}\n</ul>", notes.join("\n<li>")),
        }
    }

    fn sequences(&self, out: &mut Formatter<'_>, plots: &Plots<'_>) -> fmt::Result {
        let layout = match self.0.sequences.len() {
            1 => "one",
            2 | 4 => "pairs",
            _ => "triples",
        };
        writeln!(out, "<div class=\"plots {layout}\">")?;
        for (index, sequence) in self.0.sequences.iter().enumerate() {
            let tasks = self.0.tasks.iter().filter(|task| task.sequence == index).count();
            writeln!(
                out,
                "<figure>\n<h3>Sequence {} <span>{}</span></h3>\n<svg role=\"img\">\n{}</svg>\n\
                 <figcaption>{}</figcaption>\n</figure>",
                letter(index),
                count(tasks, "task"),
                plots.sequence(index),
                Prose(&sequence.description)
            )?;
        }
        writeln!(out, "</div>")?;
        for row in plots.legend() {
            let key = |Key { sample, label }: &Key| {
                format!("<li><svg viewBox=\"-11 -7 22 14\">{sample}</svg>{}", Xml(label))
            };
            writeln!(out, "<ul class=\"legend\">{}</ul>", row.iter().map(key).join(""))?;
        }
        writeln!(
            out,
            "<p class=\"aside\">The bar under a plot names the planner that is forecast to be fastest. A \
             probe is a run that was made while the set was designed; a plot shows those with the \
             parameters of its tasks. One that was stopped would have taken longer.</p>"
        )
    }

    fn solvability(&self) -> &'static str {
        let evidence = || self.0.tasks.iter().map(|task| task.solvable);
        if evidence().all(|it| matches!(it, Solvable::Witness | Solvable::Planner)) {
            "Every task has a validated plan."
        } else if evidence().all(|it| it == Solvable::Spec) {
            "The tasks are solvable by the spec's word alone."
        } else {
            ""
        }
    }

    fn basis(&self, out: &mut Formatter<'_>, plots: &Plots<'_>) -> fmt::Result {
        let (set, request) = (self.0, &self.0.request);
        let penalties = set.sequences.iter().enumerate();
        let penalties =
            penalties.map(|(at, it)| format!("{} for {}", number(it.penalty), letter(at)));
        writeln!(
            out,
            "<h2>What the forecasts rest on</h2>\n<p>The build made {} in {} of planner time, with the \
             method {} and the seed {}. A sequence's penalty says how unevenly its times are expected \
             to grow, and 0 is ideal. It is {}.</p>",
            count(set.probes.len(), "probe"),
            time(set.planner_seconds),
            code(&request.method),
            request.seed,
            list(&penalties.collect_vec())
        )?;
        if !set.probes.is_empty() {
            writeln!(
                out,
                "<div class=\"plots one\"><figure>\n<h3>All probes <span>by the size of their \
                 tasks</span></h3>\n<svg role=\"img\">\n{}</svg>\n</figure></div>",
                plots.probes()
            )?;
        }
        let spec = set.spec.text.lines().map(Xml).join("\n");
        writeln!(out, "<details><summary>The spec</summary><pre>{spec}</pre></details>")
    }
}

fn code(name: &str) -> String {
    format!("<code>{}</code>", Xml(name))
}
