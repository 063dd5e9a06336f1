//! The ask-and-tell interface that both methods stand behind.

use bdl_forecast::{Ending, Priors};
use bdl_scaling::{Panel, Role};
use bdl_spec::{Configuration, Parameters, Spec};
use rand::SeedableRng;

use crate::{
    Candidate, Goal, Method, NoSequence, Observation, Probe, Settings, Tuning,
    guided::Guided,
    ledger::Ledger,
    published::Published,
    space::{Random, Space},
    strategy::Strategy,
};

/// Finds sequences on which the planners' times grow smoothly, within a budget of planner time.
///
/// Call [`ask`](Self::ask) and [`tell`](Self::tell) until `ask` returns nothing while nothing is
/// [`in_flight`](Self::in_flight), and then read the [`candidates`](Self::candidates).
pub struct Optimizer {
    panel: Panel,
    ledger: Ledger,
    strategy: Box<dyn Strategy>,
}

impl Optimizer {
    /// An optimiser that knows no run yet, and takes each role for one planner.
    pub fn new(spec: &Spec, settings: Settings) -> Result<Self, NoSequence> {
        Self::with(
            spec,
            settings,
            Panel::of_roles(settings.scale),
            Priors::default(),
            Tuning::default(),
        )
    }

    /// As [`Optimizer::new`], for a panel whose planners are told apart, and with other constants.
    pub fn with(
        spec: &Spec,
        settings: Settings,
        panel: Panel,
        priors: Priors,
        tuning: Tuning,
    ) -> Result<Self, NoSequence> {
        let mut random = Random::seed_from_u64(settings.seed);
        let space = Space::new(spec, settings.track, settings.length, &mut random)?;
        let ledger = Ledger::new(settings.budget, Random::from_rng(&mut random));
        let strategy: Box<dyn Strategy> = match settings.method {
            Method::Model => {
                Box::new(Guided::new(space, settings, panel.clone(), priors, tuning, random))
            }
            Method::Published => {
                Box::new(Published::new(space, settings.scale, panel.clone(), random))
            }
        };
        Ok(Self { panel, ledger, strategy })
    }

    /// Up to `max` probes. There are none while answers are awaited, and none when all is done.
    /// The budget holds even if all probes in flight run to their limits.
    pub fn ask(&mut self, max: usize) -> Vec<Probe> {
        (0..max).rev().map_while(|more| self.strategy.ask(&mut self.ledger, more)).collect()
    }

    /// Reserves more seconds for a probe in flight, as for its next planner. Returns whether the
    /// budget allowed that.
    pub fn extend(&mut self, id: u64, seconds: f64) -> bool {
        self.ledger.extend(id, seconds)
    }

    /// Answers a probe.
    ///
    /// # Panics
    ///
    /// If no probe with this `id` is in flight.
    pub fn tell(&mut self, id: u64, observation: Observation) {
        let probe = self.ledger.settle(id, observation.charge).expect("the probe is in flight");
        self.strategy.tell(&probe, observation.ending);
    }

    /// Takes in a recorded run, free of charge. It counts as one of the role's first planner.
    pub fn learn(&mut self, role: Role, parameters: Parameters, ending: Ending) {
        self.learn_task(&parameters, &[(self.panel.roles[role][0], ending)]);
    }

    /// Takes in how some of the panel's planners did on one task, free of charge.
    pub fn learn_task(&mut self, parameters: &Parameters, endings: &[(usize, Ending)]) {
        self.strategy.learn(parameters, endings);
    }

    /// Takes in a sequence that an earlier search tried, unless the spec excludes it.
    pub fn consider(&mut self, configuration: Configuration) {
        self.strategy.consider(configuration);
    }

    /// Adds to the budget, and aims all further probes at the `chosen` sequences. It may be called
    /// again with another choice. The published method makes no such probes.
    pub fn aim_at(&mut self, chosen: &[Vec<Parameters>], goal: Goal, further_budget: f64) {
        self.ledger.add_budget(further_budget);
        self.strategy.aim_at(chosen, goal);
    }

    /// The sequences to select from. First come those that do not repeat one another, best first.
    /// Others follow where the selector might otherwise lack a length or a quota.
    /// Probes at the frontier change only the estimates.
    pub fn candidates(&mut self) -> Vec<Candidate> {
        self.strategy.candidates()
    }

    /// The planner seconds charged so far.
    pub fn spent(&self) -> f64 {
        self.ledger.spent()
    }

    /// The number of probes that await their answer.
    pub fn in_flight(&self) -> usize {
        self.ledger.in_flight().len()
    }
}
