//! What was run under each planner's name.

use crate::{Cell, Item, Table, view::View};

pub(crate) fn table(view: &View<'_>) -> Option<Item> {
    let mut table = Table::new(["Planner", "Revision", "Commit", "Build", "Command"]);
    for planner in view.planners() {
        for version in &view.results.planners()[planner].versions {
            let source = [&version.revision, &version.commit].map(Cell::label);
            let commands = [&version.build.replace('\n', "; "), &version.command].map(Cell::prose);
            table.push([view.heading(planner)].into_iter().chain(source).chain(commands));
        }
    }
    table.rows.first()?;
    Some(Item::new("Planners", "What was run under each name.", table.without_empty_columns()))
}
