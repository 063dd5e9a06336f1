//! The default method: learn a model of single tasks, and search for sequences on it.
//!
//! After a cheap start it goes in rounds: fit, search, and buy the runs that say most about the
//! sequences found.

mod acquisition;
mod challenge;
mod climb;
mod frontier;
mod model;
mod niches;
mod samples;
mod scorer;
mod search;
mod walk;

use std::collections::VecDeque;

use acquisition::{Acquisition, PlannedRun};
use bdl_forecast::{Ending, Forecaster, Priors, Purpose};
use bdl_scaling::{Panel, Role};
use bdl_spec::{Configuration, Parameters};
use challenge::Challenge;
use climb::Climb;
use frontier::FrontierProbes;
use model::Model;
use niches::Niches;
use rand::SeedableRng;
use samples::Belief;
use scorer::{Scored, Scorer};
use search::{Elite, evolve};

use crate::{
    Candidate, Goal, Probe, Settings, Tuning,
    candidate::split_redundant,
    ledger::Ledger,
    space::{Random, Sequence, Space},
    strategy::Strategy,
};

/// A planner gets no more runs once so many in a row have failed or been too quick to matter.
const PATIENCE: usize = 30;

pub(crate) struct Guided {
    model: Model,
    random: Random,
    climbs: Vec<Climb>,
    /// For each planner, the latest runs that said nothing.
    idle_streak: Vec<usize>,
    planned: VecDeque<PlannedRun>,
    /// The best sequences of the last round, and those of its Thompson draws.
    founders: Vec<Sequence>,
    /// The answer, until the model changes.
    ranking: Option<Vec<Scored>>,
    /// Earlier answers, which the next one is to improve on.
    former: Vec<Sequence>,
    /// What runs aim at in the place of the best sequences.
    chosen: Option<Vec<Vec<Parameters>>>,
    challenges: Vec<Challenge>,
    frontier: Option<FrontierProbes>,
}

impl Guided {
    pub(crate) fn new(
        space: Space,
        settings: Settings,
        panel: Panel,
        priors: Priors,
        tuning: Tuning,
        random: Random,
    ) -> Self {
        let (Settings { scale, memory_limit, .. }, idle_streak) =
            (settings, vec![0; panel.start_ups.len()]);
        let limits = (scale.limit(), memory_limit);
        let forecaster =
            Forecaster::new(panel, limits, &space.growing(), &space.example_tasks(), priors);
        let model = Model { space, forecaster, scale, tuning };
        Self {
            climbs: Climb::all(&model),
            idle_streak,
            planned: VecDeque::new(),
            founders: model.space.examples.clone(),
            ranking: None,
            former: Vec::new(),
            chosen: None,
            challenges: Vec::new(),
            frontier: None,
            model,
            random,
        }
    }

    /// Plans the next runs: at least `count`, if the model is sure enough to place so many.
    fn plan_round(&mut self, ledger: &Ledger, count: usize) {
        let targets = self.chosen.clone().unwrap_or_else(|| self.search());
        let acquisition = |runner| Acquisition::new(&self.model, runner, &targets, ledger);
        let open =
            self.model.runners().filter(|&(planner, _)| self.idle_streak[planner] < PATIENCE);
        let mut acquisitions: Vec<Acquisition> = open.map(acquisition).collect();

        let spent = ledger.spent().max(self.model.scale.cut_off());
        let most_runs = (ledger.issued() as usize / 2).max(count).max(PATIENCE / 2);
        let mut cost = 0.0;
        while cost
            < if self.planned.len() < count { spent } else { self.model.tuning.growth * spent }
            && cost < ledger.free()
            && self.planned.len() < most_runs
        {
            let bests = acquisitions.iter_mut().filter_map(|it| Some((it.best()?, it)));
            let best = bests.max_by(|((_, a), _), ((_, b), _)| a.total_cmp(b));
            let Some(((at, _), acquisition)) = best else { break };
            let run = acquisition.buy(at);
            cost += run.cost;
            self.planned.push_back(run);
        }
    }

    /// Searches on the latest model, and returns the sequences that runs should aim at.
    fn search(&mut self) -> Vec<Vec<Parameters>> {
        let (model, tuning, random) = (&self.model, self.model.tuning, &mut self.random);
        let mut search = |belief, founders, size| {
            let (mut elite, scorer) =
                (Elite::distinct(size), Scorer::new(model, belief, 1, random));
            evolve(&mut elite, &scorer, founders, tuning.generations, random);
            elite.into_sequences()
        };
        let best = search(Belief::Average, std::mem::take(&mut self.founders), tuning.population);
        let draw = |_| search(Belief::Thompson, best.clone(), tuning.targets).swap_remove(0);
        let drawn: Vec<Sequence> = (0..tuning.thompson_draws).map(draw).collect();
        let targets =
            best.iter().take(tuning.targets).chain(&drawn).map(|it| it.tasks.clone()).collect();
        self.founders = [best, drawn].concat();
        targets
    }

    /// The answer: a long search for the best, one for variety, and a ranking under new samples.
    fn rank(&self) -> Vec<Scored> {
        // Asking for the answer must not change what tuning does next.
        let random = &mut Random::from_rng(&mut self.random.clone());
        let (model, tuning) = (&self.model, self.model.tuning);
        let mut elite = Elite::distinct(tuning.population);
        let scorer = Scorer::new(model, Belief::Average, tuning.last_blocks, random);
        evolve(&mut elite, &scorer, self.founders.clone(), tuning.last_generations, random);

        let mut niches = Niches::new(model);
        let founders = [&elite.into_sequences()[..], &self.former, &model.space.examples].concat();
        evolve(&mut niches, &scorer, founders, tuning.last_generations, random);

        let scorer = Scorer::new(model, Belief::Average, tuning.last_blocks.pow(2), random);
        let mut ranking = scorer.score_all(niches.into_sequences().collect());
        ranking.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (distinct, redundant) = split_redundant(ranking, |it| &it.footprint);
        [distinct, redundant].concat()
    }
}

impl Strategy for Guided {
    fn ask(&mut self, ledger: &mut Ledger, more: usize) -> Option<Probe> {
        if let Some(frontier) = &mut self.frontier {
            let challenge = self.challenges.iter_mut().find_map(|it| it.ask(ledger));
            return challenge.or_else(|| frontier.ask(&self.model, ledger));
        }
        if !self.climbs.is_empty() {
            let forecaster = &self.model.forecaster;
            let probe = self.climbs.iter_mut().find_map(|climb| climb.ask(forecaster, ledger));
            if probe.is_some() || !ledger.is_idle() {
                return probe;
            }
            self.climbs.clear();
        }
        let scale = self.model.scale;
        let floor = scale.floor(Role::Baseline).max(scale.floor(Role::StateOfTheArt));
        // However cheap runs are, each takes time to generate, so they average a floor at least.
        let most_runs = ledger.budget() / scale.floor_after(0.0);
        if ledger.free() < 2.0 * floor || ledger.issued() as f64 >= most_runs {
            return None;
        }
        self.planned.retain(|run| self.idle_streak[run.planner] < PATIENCE);
        // Planning far ahead of the answers would aim at sequences that they are about to refute.
        let reserved: f64 = ledger.in_flight().map(|probe| probe.limit).sum();
        if self.planned.is_empty() && reserved <= 2.0 * ledger.spent() {
            self.plan_round(ledger, more + 1);
        }
        let run = self.planned.front()?;
        let limit = if ledger.is_idle() { run.limit.min(ledger.free()) } else { run.limit };
        let probe = ledger.issue(run.runner, &run.task, limit)?;
        self.planned.pop_front();
        Some(probe)
    }

    fn tell(&mut self, probe: &Probe, ending: Ending) {
        let (planner, task) =
            (probe.planner.expect("it was asked of one"), probe.parameters.clone());
        let forecaster = &mut self.model.forecaster;
        if self.frontier.as_mut().is_some_and(|frontier| frontier.settle(probe.id)) {
            return forecaster.learn(planner, task, ending, Purpose::Frontier);
        }
        self.challenges.iter_mut().for_each(|challenge| challenge.tell(probe.id, ending));
        let is_quick = ending.is_quick(forecaster.planner(planner).levels().floor());
        let is_idle = self.climbs.is_empty() && (is_quick || ending == Ending::Failed);
        self.idle_streak[planner] = if is_idle { self.idle_streak[planner] + 1 } else { 0 };
        forecaster.learn(planner, task, ending, Purpose::Tuning);
        self.ranking = None;
        if ending == Ending::Failed {
            self.planned.retain(|run| forecaster.worth_trying(run.planner, &run.task) > 0.0);
        }
    }

    fn learn(&mut self, parameters: &Parameters, endings: &[(usize, Ending)]) {
        for &(planner, ending) in endings {
            self.model.forecaster.learn(planner, parameters.clone(), ending, Purpose::Recorded);
        }
        self.ranking = None;
    }

    fn consider(&mut self, configuration: Configuration) {
        self.former.extend(self.model.space.expand(configuration));
        self.ranking = None;
    }

    fn aim_at(&mut self, chosen: &[Vec<Parameters>], goal: Goal) {
        match goal {
            Goal::Smoothness => {
                if let Some(ranking) = &self.ranking {
                    self.former = ranking.iter().map(|it| it.sequence.clone()).collect();
                }
                self.chosen = Some(chosen.to_vec());
                self.planned.clear();
                self.idle_streak.fill(0);
            }
            Goal::Panel => {
                let longest =
                    chosen.iter().max_by_key(|tasks| tasks.len()).filter(|it| !it.is_empty());
                self.challenges =
                    longest.map(|it| Challenge::all(&self.model, it)).unwrap_or_default();
                self.frontier.get_or_insert_default();
            }
            Goal::Frontier => {
                self.challenges.clear();
                self.frontier.get_or_insert_default().aim(chosen);
            }
        }
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        let ranking = self.ranking.take().unwrap_or_else(|| self.rank());
        let candidate = |scored: &Scored| Candidate {
            configuration: scored.sequence.configuration.clone(),
            penalty: scored.penalty,
            corner_cost: scored.corner_cost,
            tasks: self.model.forecaster.estimate(&scored.sequence.tasks),
        };
        let candidates = ranking.iter().map(candidate).collect();
        self.ranking = Some(ranking);
        candidates
    }
}
