//! A portfolio, and its choice for a task, as text.

use bdl_portfolio::{Choice, Named, Overview, Portfolio, Schedule, Scope};
use bdl_report::{
    Cell, Document, Item, Table,
    words::{count, number},
};
use itertools::Itertools;
use serde::Serialize;

use super::{DescribedTask, Effort, Trained};

/// Characters for the whole time limit in the picture of a schedule.
const PICTURE_WIDTH: usize = 50;
/// Of features, planners or domains in one table. JSON has all.
const MOST_ROWS: usize = 10;
const MOST_WEIGHTS: usize = 3;

/// What there is to say about a portfolio.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Explanation {
    /// As a whole.
    Portfolio(Overview),
    /// For one task.
    Task(Choice),
}

/// Explains a portfolio, or its choice for one task.
pub fn explain(portfolio: &Portfolio, described: Option<&DescribedTask>) -> Explanation {
    match described {
        Some(described) => Explanation::Task(portfolio.explain(described.task())),
        None => Explanation::Portfolio(portfolio.overview()),
    }
}

impl Explanation {
    /// For people. A task's warnings are not in it.
    pub fn document(&self) -> Document {
        match self {
            Self::Portfolio(overview) => {
                let importance = "Percent of what the model goes by.";
                let items = [
                    Some(general_schedule(overview)),
                    schedules(overview),
                    rules(overview),
                    weights(overview),
                    list(
                        "Features that matter",
                        importance,
                        ["feature", "%"],
                        &overview.importance,
                        100.0,
                    ),
                ];
                document(lead(overview), items)
            }
            Self::Task(choice) => {
                let rated_by = choice.rated_by.unwrap_or_default();
                let lead = "What the first planner's lead over the second would lose, if the feature had its \
                            median in training.";
                let items = [
                    Some(Item::new("Schedule", "", picture(&choice.schedule))),
                    list("Planners", "", ["planner", rated_by], &choice.ratings, 1.0),
                    list("Similar training tasks", "", ["domain", "%"], &choice.similar, 100.0),
                    list(
                        "Features behind the choice",
                        lead,
                        ["feature", "lead"],
                        &choice.influences,
                        1.0,
                    ),
                ];
                document(vec![choice.reason.clone()], items)
            }
        }
    }
}

impl Trained {
    /// A summary for people.
    pub fn document(&self) -> Document {
        let mut lead = lead(&self.overview);
        let solved = self.solved;
        lead.push(match self.effort {
            None => format!(
                "It solves {solved} of those tasks in simulation; `bdl portfolio evaluate` says what to expect on others."
            ),
            Some(Effort { planner_seconds, runs, reused, configurations }) => format!(
                "Its members solved {solved} of those tasks within their slices. Trying {} took {} s of \
                 planner time, in {} of which the store had {reused}.",
                count(configurations, "configuration"),
                number(planner_seconds),
                count(runs, "run"),
            ),
        });
        let is_used = self.overview.scope == Scope::All;
        document(
            lead,
            [is_used.then(|| general_schedule(&self.overview)), schedules(&self.overview)],
        )
    }
}

fn document(lead: Vec<String>, items: impl IntoIterator<Item = Option<Item>>) -> Document {
    Document {
        title: "Portfolio".into(),
        lead,
        items: items.into_iter().flatten().collect(),
        ..Document::default()
    }
}

fn lead(overview: &Overview) -> Vec<String> {
    let Overview { method, target, .. } = overview;
    let scope = match overview.scope {
        Scope::All => "One schedule",
        Scope::Domain => "A schedule per domain",
        Scope::Task => "A schedule per task",
    };
    let (tasks, domains) = (count(overview.tasks, "task"), count(overview.domains, "domain"));
    let limit = number(overview.time_limit);
    let gap = overview.gap.map(|gap| match gap.bound > gap.score {
        true => format!(
            "The search was cut off at a score of {:.1}, and no schedule scores over {:.1}: a gap of {:.2}%.",
            gap.score,
            gap.bound,
            100.0 * (gap.bound - gap.score) / gap.bound
        ),
        false => format!("Its score of {} is proven best.", number(gap.score)),
    });
    let first = format!(
        "{scope}, for {target} within {limit} s, learned by {method} from {tasks} in {domains}."
    );
    [first].into_iter().chain(gap).collect()
}

fn general_schedule(overview: &Overview) -> Item {
    let (title, note) = match overview.scope {
        Scope::All => ("Schedule", ""),
        Scope::Domain => ("General schedule", "For domains without one of their own."),
        Scope::Task => ("General schedule", "For tasks about which the model can say nothing."),
    };
    Item::new(title, note, picture(&overview.schedule))
}

/// A row for each planner, with a bar wherever it runs. No slice is too short to be seen.
fn picture(schedule: &Schedule) -> Table {
    let column = |seconds: f64| seconds / schedule.seconds() * PICTURE_WIDTH as f64;
    let mut table = Table::new(["planner", "seconds", "when"]);
    for member in schedule.merged().slices {
        let (mut bar, mut clock) = (['·'; PICTURE_WIDTH], 0.0);
        for slice in &schedule.slices {
            let start = (column(clock).round() as usize).min(PICTURE_WIDTH - 1);
            clock += slice.seconds;
            if slice.planner == member.planner {
                bar[start..(column(clock).round() as usize).clamp(start + 1, PICTURE_WIDTH)]
                    .fill('█');
            }
        }
        table.push([
            Cell::label(member.planner),
            Cell::number(member.seconds),
            Cell::label(String::from_iter(bar)),
        ]);
    }
    table
}

fn schedules(overview: &Overview) -> Option<Item> {
    let key = if overview.scope == Scope::Domain { "domain" } else { "pick" };
    let mut table = Table::new([key, "seconds in all"]);
    for (name, schedule) in &overview.schedules {
        let members = schedule.merged().slices;
        let members =
            members.iter().map(|slice| format!("{} {}", slice.planner, number(slice.seconds)));
        table.push([name.clone(), members.format(", ").to_string()].map(Cell::label));
    }
    filled(format!("Schedule for each {key}"), "", table)
}

fn rules(overview: &Overview) -> Option<Item> {
    let mut table = Table::new(["pick", "if"]);
    for rule in &overview.rules {
        let conditions = if rule.conditions.is_empty() {
            "always".into()
        } else {
            rule.conditions.join(" and ")
        };
        table.push([rule.planner.clone(), conditions].map(Cell::label));
    }
    filled("Rules", "", table)
}

fn weights(overview: &Overview) -> Option<Item> {
    let mut table = Table::new(["planner", "largest weights"]);
    for (planner, weights) in &overview.weights {
        let largest =
            weights.iter().take(MOST_WEIGHTS).map(|it| format!("{} {}", it.name, number(it.value)));
        table.push([planner.clone(), largest.format(", ").to_string()].map(Cell::label));
    }
    filled(
        "Weights",
        "What one standard deviation of a feature adds to the planner's prediction.",
        table,
    )
}

fn list(title: &str, note: &str, columns: [&str; 2], values: &[Named], scale: f64) -> Option<Item> {
    let mut table = Table::new(columns);
    for Named { name, value } in values.iter().take(MOST_ROWS) {
        table.push([Cell::label(name), Cell::number(value * scale)]);
    }
    filled(title, note, table)
}

fn filled(title: impl Into<String>, note: &str, table: Table) -> Option<Item> {
    (!table.rows.is_empty()).then(|| Item::new(title, note, table))
}
