//! Attributes: what is measured for each run, and the tables and plots that each gets.

mod declaration;
mod measure;
mod scatter;
mod tables;
mod verdicts;

pub use self::{declaration::Declaration, measure::Measure};
pub(crate) use self::{
    measure::STANDARD,
    scatter::usual_plots,
    tables::{by_domain, by_task, summary},
    verdicts::sentence,
};
use crate::{Detail, document::OwnedPart, view::View};

/// All that a document shows of an attribute that the user has asked for. `details` are those of its
/// table by domain and of its verdicts.
pub(crate) fn parts<'a>(
    view: &'a View<'a>,
    measure: &'a Measure,
    pair: Option<[usize; 2]>,
    details: [Detail; 2],
) -> [OwnedPart<'a>; 4] {
    let name = |ending: &str| format!("{}{ending}", measure.name());
    let contrasts = move |pair| measure.contrasts(view.results, pair);
    [
        (name(""), details[0], Box::new(move || Some(by_domain(view, measure, true)))),
        (
            name("-verdicts"),
            details[1],
            Box::new(move || verdicts::table(view, measure, pair?, &contrasts(pair?)?)),
        ),
        (
            name("-scatter"),
            Detail::Full,
            Box::new(move || scatter::of_measure(view, measure, pair?)),
        ),
        (name("-tasks"), Detail::Raw, Box::new(move || Some(by_task(view, measure)))),
    ]
}
