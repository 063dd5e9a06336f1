//! The poster's grid and the survey's methods, on the public runs of `bench portfolio`.

use anyhow::{Context as _, Result};
use bdl::report::{Cell, Item, Table};
use bdl_bench::portfolio::{
    CHOSEN_PICK, PublicSet,
    grid::{Folds, Grid},
};
use bdl_checkout::data;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Check, Context, Findings, Part,
    Tolerance::{AtLeast, Within},
};

pub(super) const PART: Part = Part {
    name: "portfolios",
    about: "The poster's grid of selectors and the survey's methods, on public runs",
    files: &["selection/data/"],
    run,
};

/// The percentage in the poster's best cell.
const POSTERS_BEST: f64 = 87.7;
/// What we recorded for the single pick that cross-validation chose.
const RECORDED_PICK: f64 = 65.5;
/// A cell of the poster counts as reproduced within so many points, which are three test tasks.
/// Its folds are not published, and another draw of ours moves a linear model about as far.
const CELL_POINTS: f64 = 2.1;
/// Our own figures are seeded. This allows for one test task that rounding decides.
const ONE_TASK: f64 = 0.7;

#[derive(Deserialize)]
struct PublishedCell {
    label: String,
    model: String,
    percent: f64,
}

/// What we measured earlier for a cell, with each kind of folds.
#[derive(Deserialize)]
struct RecordedCell {
    label: String,
    model: String,
    random: f64,
    by_family: f64,
}

#[derive(Deserialize)]
struct Method {
    method: String,
    about: String,
    solved: f64,
}

fn run(context: &Context, findings: &mut Findings) -> Result<()> {
    let set = &mut PublicSet::new(context.data)?;
    let recorded: Vec<Method> = data::rows("portfolios/methods.csv")?;
    let test = context.step("training each method", || {
        let names = recorded.iter().map(|row| &*row.method).chain([CHOSEN_PICK]);
        Ok(set.on_test_tasks(names.filter(|name| !["hindsight", "oracle"].contains(name)))?.0)
    })?;
    let pick = percent(&test, CHOSEN_PICK)?;
    let schedule = percent(&test, "default")?;
    let checks = [
        Check::target("Our single pick", pick, POSTERS_BEST, AtLeast(0.0)).known_to_miss(true),
        Check::baseline("Our single pick", pick, RECORDED_PICK, AtLeast(ONE_TASK)),
        Check::target("Our default, a schedule", schedule, POSTERS_BEST, AtLeast(0.0)),
    ];
    findings.check(
        "portfolios-best",
        "Against the best selector of the poster",
        &format!(
            "Percent of the 145 test tasks of Ferber et al. (2019), against the best cell of Ferber \
             and Seipp's poster. That picks one planner, as does `{CHOSEN_PICK}`, which we chose by \
             cross-validation without these tasks. A schedule may run several, so it is not \
             like for like."
        ),
        checks.map(|check| check.decimals(1)),
    );

    let method = |Method { method, about, solved }: &Method| {
        let ours = number(&test["methods"][method]["solved"])?;
        anyhow::Ok(Check::baseline(format!("{method}: {about}"), ours, *solved, Within(1.0)))
    };
    findings.check(
        "portfolios-methods",
        "The survey's methods",
        "Test tasks solved, of 145, with 17 optimal planners and 30 minutes. Their papers used other \
         planners and tasks, so there are no published values.",
        recorded.iter().map(method).collect::<Result<Vec<_>>>()?,
    );
    posters_grid(context, set, findings)?;
    unseen_domains(context, set, findings)
}

fn posters_grid(context: &Context, set: &mut PublicSet, findings: &mut Findings) -> Result<()> {
    let [random, by_family] = Folds::BOTH.map(|folds| {
        context.step(&format!("training the grid on {folds}"), || Grid::measure(set, folds))
    });
    let (random, by_family) = (random?, by_family?);
    let published: Vec<PublishedCell> = data::rows("portfolios/poster.csv")?;
    let recorded: Vec<RecordedCell> = data::rows("portfolios/grid.csv")?;

    let mut table = Table::new(["Label", "Model", "Poster", "Random folds", "Folds of families"]);
    let mut checks = Vec::new();
    for PublishedCell { label, model, percent } in published {
        let earlier = recorded.iter().find(|it| it.label == label && it.model == model);
        let earlier = earlier.with_context(|| format!("no record of {label}, {model}"))?;
        let [random, by_family] = [random.cell(&label, &model)?, by_family.cell(&label, &model)?];
        let baseline = |folds: Folds, ours, earlier| {
            Check::baseline(format!("{label}, {model}, {folds}"), ours, earlier, Within(ONE_TASK))
        };
        checks.extend([
            Check::published(format!("{label}, {model}"), random, percent, Within(CELL_POINTS))
                .known_to_miss((earlier.random - percent).abs() > CELL_POINTS),
            baseline(Folds::Random, random, earlier.random),
            baseline(Folds::ByFamily, by_family, earlier.by_family),
        ]);
        let figures = [percent, random, by_family].map(|it| Cell::shown_as(it, format!("{it:.1}")));
        table.push([label, model].map(Cell::label).into_iter().chain(figures));
    }
    findings.check(
        "portfolios-grid",
        "The poster's grid",
        "Percent of the test tasks by label and model, as the mean over ten models that are each \
         trained on nine of ten folds. The poster does not say which folds it used: that they were \
         random is inferred from how well they fit. These are its FPDDL rows; we do not have its \
         other features.",
        checks.into_iter().map(|check| check.decimals(1)),
    );
    let note = "With random folds every model sees nearly every training domain. A fold of whole \
                families hides a tenth of the domains from it.";
    findings.show("portfolios-folds", Item::new("The poster's grid, by protocol", note, table));
    Ok(())
}

fn unseen_domains(context: &Context, set: &mut PublicSet, findings: &mut Findings) -> Result<()> {
    let families = context.step("leaving out each family", || Ok(set.on_unseen_families()?.0))?;
    let hapori = context.step("leaving out each of Hapori's domains", || Ok(set.on_hapori()?.0))?;
    let check = |label: &str, answer, method, recorded| {
        anyhow::Ok(
            Check::baseline(label, percent(answer, method)?, recorded, Within(0.2)).decimals(1),
        )
    };
    let checks = [
        check("Coverage: our default", &families, "default", 95.2)?,
        check("Coverage: the single best planner", &families, "single-best", 70.6)?,
        check("Coverage: equal slices", &families, "uniform", 89.1)?,
        check("Plan quality: our default", &hapori, "default", 75.3)?,
        check("Plan quality: the single best planner", &hapori, "single-best", 62.4)?,
    ];
    findings.check(
        "portfolios-unseen",
        "Portfolios on unseen domains",
        "Percent, leaving out one family of domains at a time. Coverage is over all 2439 tasks of the \
         same benchmark; plan quality is over the 80 satisficing planners of Hapori.",
        checks,
    );
    Ok(())
}

fn percent(answer: &Value, method: &str) -> Result<f64> {
    number(&answer["methods"][method]["percent"]["value"])
}

fn number(value: &Value) -> Result<f64> {
    value.as_f64().context("the evaluation lacks a figure")
}
