//! The optimiser's candidates, as offers to the selector.

use std::collections::BTreeSet;

use bdl_optimize::{Candidate, Optimizer};
use bdl_scaling::{Estimate, Forecast, PerRole, TimeScale};
use bdl_spec::Parameters;

use super::{
    choose::{Offer, Step},
    session::Session,
};

/// The penalty is made for sequences of this length. Smaller sets take every so many steps.
pub(super) const USUAL_LENGTH: usize = 30;
/// A sequence ends before the first task that is more likely than this to be of no use. Other seeds
/// are tried, so a generator that fails on every second one must stay well below it.
const LIKELY_FAILURE: f64 = 0.7;
/// A wider spread of a forecast comes from the seeds, and no probe will narrow it.
const WIDEST_SPREAD: f64 = 2.0;

/// How a choice deals with what is not known yet.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Tasks beyond the cut-off are taken to be harder than forecast, by so many deviations.
    pub(super) hope: f64,
    /// What a sequence costs more if others were probed at the frontier and it was not.
    pub(super) handicap: f64,
}

impl Stance {
    pub(super) const HOPEFUL: Self = Self { hope: 0.8, handicap: 0.0 };
    pub(super) const SOBER: Self = Self { hope: 0.0, handicap: 0.0 };

    fn view(self, estimate: Estimate, scale: TimeScale) -> Estimate {
        if self.hope == 0.0 || estimate.effort <= scale.cut_off() {
            return estimate;
        }
        let spread = estimate.seconds.spread;
        let hoped = Forecast {
            median: estimate.effort * (self.hope * spread.min(WIDEST_SPREAD)).exp(),
            spread,
        };
        let chance_solved = hoped.chance_below(scale.limit());
        Estimate { effort: hoped.median, chance_solved, ..estimate }
    }
}

/// `probed` has the descriptions of the sequences that were probed at the frontier.
pub(super) fn offers(
    session: &Session<'_>,
    optimizer: &mut Optimizer,
    stance: Stance,
    probed: &BTreeSet<String>,
) -> Vec<Offer<Parameters>> {
    let spec = session.domain.spec();
    let stride = ((USUAL_LENGTH - 1) as f64 / (session.build.options.tasks - 1) as f64).max(1.0);
    let offer = |Candidate { configuration, penalty, tasks, .. }| {
        let usable = tasks.iter().take_while(|task| task.chance_failed <= LIKELY_FAILURE).count();
        let positions = (0..).map(|index| (f64::from(index) * stride).round() as usize);
        let steps =
            positions.map_while(|position| tasks[..usable].get(position)).map(|task| Step {
                task: task.parameters.clone(),
                estimates: PerRole::from_fn(|role| {
                    stance.view(task.estimates[role], session.scale())
                }),
                quotas: (0..spec.quotas().len())
                    .map(|quota| spec.satisfies(quota, &configuration, &task.parameters))
                    .collect(),
            });
        let description = spec.describe_configuration(&configuration);
        let is_risky = !probed.is_empty() && !probed.contains(&description);
        let handicap = if is_risky { stance.handicap } else { 0.0 };
        Offer { description, penalty, handicap, steps: steps.collect() }
    };
    optimizer.candidates().into_iter().map(offer).collect()
}

/// The offer whose last task is hardest for the state of the art.
pub(super) fn hardest(offers: Vec<Offer<Parameters>>) -> Option<Offer<Parameters>> {
    let end = |offer: &Offer<_>| {
        offer.steps.last().map_or(0.0, |it| it.estimates.state_of_the_art.effort)
    };
    offers.into_iter().max_by(|a, b| end(a).total_cmp(&end(b)))
}
