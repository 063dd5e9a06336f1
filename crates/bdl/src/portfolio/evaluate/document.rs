//! An evaluation as tables.

use bdl_portfolio::{Kind, Performance, SmallestSet, Target};
use bdl_report::{
    Cell, Contents, Document, Item, Table, Tone,
    words::{count, number},
};
use bdl_stats::Estimate;
use itertools::Itertools;

use super::{Findings, GRID_LABELS, GRID_MODELS};
use crate::{Error, Result};

impl Findings {
    /// The name of the table that matters most.
    pub const MAIN_TABLE: &str = "methods";

    /// The findings for people.
    pub fn document(&self, contents: &Contents) -> Result<Document> {
        let all = [
            (Self::MAIN_TABLE, Some(self.methods())),
            ("grid", (!self.grid.is_empty()).then(|| self.grid())),
            ("planners", Some(self.planners())),
            ("smallest-set", self.smallest_set.as_ref().map(smallest_set)),
        ];
        let mut items =
            all.into_iter().filter_map(|(name, item)| Some(item?.named(name))).collect_vec();
        let mut lead = self.lead();
        if let Contents::Named(names) = contents {
            let known = items.iter().map(|item| &*item.name).collect_vec();
            if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
                let known = known.join(", ");
                return Err(Error::input(format_args!(
                    "there is no table `{name}`\nhelp: there are {known}"
                )));
            }
            items.retain(|item| names.contains(&item.name));
            lead.clear();
        }
        let contradictions = self.contradictions.clone();
        Ok(Document {
            title: "Portfolios".into(),
            contradictions,
            lead,
            items,
            ..Document::default()
        })
    }

    fn lead(&self) -> Vec<String> {
        let found = &self.evaluation;
        let (tasks, domains) = (count(found.tasks, "task"), count(found.domains, "domain"));
        let default = &found.methods[0].1;
        let mut lead = vec![
            format!(
                "The default method, {}, solves {} of {tasks} in {domains}.",
                default.method,
                tenths(default.solved)
            ),
            format!("Protocol: {}; {} s for each task.", self.protocol, number(found.time_limit)),
        ];
        lead.extend(found.feature_seconds.map(|seconds| {
            format!(
                "Methods that go by features are charged their cost, on average {} s a task.",
                number(seconds)
            )
        }));
        lead
    }

    fn methods(&self) -> Item {
        let found = &self.evaluation;
        let columns =
            ["method", "kind", "solved", "score", "%", "95% interval", "over single best", "PAR10"];
        let mut table = Table::new(columns);
        for (name, Performance { kind, solved, score, percent, gain, par10, .. }) in &found.methods
        {
            let tone = if *kind == Kind::Bound { Tone::Faint } else { Tone::Plain };
            let kind = match kind {
                Kind::SinglePick => "single pick",
                Kind::Schedule => "schedule",
                Kind::Bound => "bound",
            };
            let gain = gain.filter(|_| name != "single-best").map(|gain| {
                Cell::shown_as(gain.value, format!("{:+.1} ({})", gain.value, interval(gain)))
                    .with("{} low", Cell::number(gain.low))
                    .with("{} high", Cell::number(gain.high))
            });
            let row = [
                Cell::label(name),
                Cell::label(kind),
                amount(*solved),
                if found.target == Target::Coverage { Cell::default() } else { amount(*score) },
                percentage(percent),
                Cell::interval(interval(*percent), *percent, ["% low", "% high"]),
                gain.unwrap_or_default(),
                Cell::number(*par10),
            ];
            table.push(row.map(|cell| cell.tone(tone)));
        }
        let score = match found.target {
            Target::Coverage => "",
            Target::Time => {
                "A score falls from 1 to 0 with the logarithm of time, from 1 s to the limit. "
            }
            Target::Quality => "A score is the best known cost over the plan's. ",
        };
        let unproven =
            found.methods.iter().find_map(|(_, it)| it.gap.filter(|gap| gap.bound > gap.score));
        let hindsight = match (unproven, found.target) {
            (Some(gap), _) => format!(" (not proven: none can score over {})", tenths(gap.bound)),
            (None, Target::Time) => " (by coverage, then ordered for speed)".to_owned(),
            (None, _) => String::new(),
        };
        let charged = if found.feature_seconds.is_some() { "charged" } else { "not charged" };
        let note = format!(
            "Simulated from recorded runs; time for features is {charged}. {score}A schedule runs several \
             planners on a task and a single pick runs one, so the two are not like for like. Intervals are for \
             other {}. `hindsight` is the best static schedule for the tested tasks themselves{hindsight}, and \
             `oracle` picks each task's best planner.",
            if found.intervals_over_domains { "domains" } else { "tasks of these domains" }
        );
        Item::new("Methods", note, table.without_empty_columns())
    }

    fn grid(&self) -> Item {
        let mut table =
            Table::new(["label"].into_iter().chain(GRID_MODELS.map(|(title, _)| title)));
        for (label, row) in GRID_LABELS.into_iter().zip(self.grid.chunks(GRID_MODELS.len())) {
            table.push(
                [Cell::label(label)]
                    .into_iter()
                    .chain(row.iter().map(|cell| percentage(&cell.percent))),
            );
        }
        let note = "Percent, for single picks. The layout is that of Ferber and Seipp's poster; the models, folds \
                    and figures are ours. Lasso columns are headed by their penalty, and perceptrons by their layers.";
        Item::new("Labels and models", note, table)
    }

    fn planners(&self) -> Item {
        let mut table = Table::new(["planner", "alone", "marginal", "Shapley"]);
        for part in &self.planners {
            let figures = [part.alone, part.marginal, part.shapley].map(amount);
            table.push([Cell::label(&part.planner)].into_iter().chain(figures));
        }
        let note = "On the tested tasks. `marginal` is what the oracle would lose without the planner. The Shapley \
                    values share out the oracle's score, so planners that are alike do not hide each other.";
        Item::new("What each planner adds", note, table)
    }
}

fn smallest_set(set: &SmallestSet) -> Item {
    let mut table = Table::new(["task"]);
    set.tasks.iter().for_each(|task| table.push([Cell::label(task)]));
    let proof = match set.at_least == set.tasks.len() {
        true => "No smaller set forces it.".to_owned(),
        false => format!(
            "None of them can be left out, and no fewer than {} would force it.",
            set.at_least
        ),
    };
    let note = format!(
        "They give the same optimal schedule for coverage as all {} training tasks. {proof}",
        set.of
    );
    Item::new(format!("The smallest training set: {}", count(set.tasks.len(), "task")), note, table)
}

fn tenths(value: f64) -> String {
    if value.fract() == 0.0 { format!("{value}") } else { format!("{value:.1}") }
}

fn amount(value: f64) -> Cell {
    Cell::shown_as(value, tenths(value))
}

fn percentage(percent: &Estimate) -> Cell {
    Cell::shown_as(percent.value, format!("{:.1}", percent.value))
}

fn interval(estimate: Estimate) -> String {
    format!("{:.1} to {:.1}", estimate.low, estimate.high)
}
