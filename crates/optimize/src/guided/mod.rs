//! The default method: learn a model of single tasks, and search for sequences on it.
//!
//! After a cheap start it goes in rounds: fit, search, and buy the runs that say most about the
//! sequences found, until spending has grown by a quarter.

mod judge;
mod ladder;
mod niches;
mod probing;
mod purchase;
mod search;
mod worlds;

use std::collections::VecDeque;

use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_spec::{Configuration, Parameters};
use judge::{Judge, Scored, window};
use ladder::Ladder;
use niches::Niches;
use probing::Probing;
use purchase::{Market, Order};
use rand::SeedableRng;
use search::{Pool, evolve};
use worlds::Belief;

use crate::{
    Candidate, Ending, Forecaster, Goal, Probe, Random, Settings,
    candidate::split_redundant,
    ledger::Ledger,
    optimizer::Strategy,
    space::{Sequence, Space},
};

/// A round buys runs for this share of what has been spent, or for a cluster up to all of it.
const GROWTH: f64 = 0.25;

/// The sequences that are carried from round to round, and the best of them that runs aim at.
const POOL: usize = 24;
const TARGETS: usize = 6;

/// Runs also aim at the best sequence under each of so many guesses at the truth. That sends some
/// to regions that might be better than they seem.
const GUESSES: usize = 5;

// The children of a round's search, of a guess's, and of the last searches.
const ROUND_CHILDREN: usize = 144;
const GUESS_CHILDREN: usize = 144;
const LAST_CHILDREN: usize = 1500;

// The blocks of worlds that a round's search and the last ones score in.
const ROUND_BLOCKS: usize = 3;
const LAST_BLOCKS: usize = 12;

/// A role gets no more runs once so many in a row have failed or been too quick to matter.
const PATIENCE: usize = 30;

/// A planned run is dropped once it is this likely to fail.
const DOOMED: f64 = 0.6;

/// However cheap runs are, tuning makes no more than so many for each cut-off in its budget.
const RUNS_PER_CUT_OFF: f64 = 25.0;
const RUNS_ANYWAY: f64 = 100.0;

/// A role with so many recorded runs needs no cheap start.
const ENOUGH_RECORDED: usize = 200;

pub(crate) struct Guided {
    space: Space,
    scale: TimeScale,
    forecaster: Forecaster,
    random: Random,
    ladders: Vec<Ladder>,
    recorded: PerRole<usize>,
    /// The latest runs that said nothing.
    idle_streak: PerRole<usize>,
    orders: VecDeque<Order>,
    /// The best sequences of the last round, and those of its guesses.
    founders: Vec<Sequence>,
    /// The answer, until the model changes.
    ranking: Option<Vec<Scored>>,
    /// An earlier answer, which the next one is to improve on.
    former: Vec<Sequence>,
    /// What runs aim at in the place of the best sequences.
    chosen: Option<Vec<Vec<Parameters>>>,
    probing: Option<Probing>,
}

impl Guided {
    pub(crate) fn new(space: Space, settings: Settings, random: Random) -> Self {
        let Settings { scale, memory_limit, .. } = settings;
        Self {
            forecaster: Forecaster::new(
                scale,
                memory_limit,
                &space.growing(),
                &space.example_tasks(),
            ),
            ladders: Ladder::all(&space, scale),
            recorded: PerRole::default(),
            idle_streak: PerRole::default(),
            orders: VecDeque::new(),
            founders: space.examples.clone(),
            ranking: None,
            former: Vec::new(),
            chosen: None,
            probing: None,
            space,
            scale,
            random,
        }
    }

    fn climb(&mut self, ledger: &mut Ledger) -> Option<Probe> {
        let known = |role, task: &_| self.forecaster.endings(role, task).next();
        let needed = |ladder: &&mut Ladder| self.recorded[ladder.role()] < ENOUGH_RECORDED;
        self.ladders.iter_mut().filter(needed).find_map(|ladder| ladder.ask(ledger, known))
    }

    /// Plans the next runs: at least `count`, if the model is sure enough to place so many.
    fn plan_round(&mut self, ledger: &Ledger, count: usize) {
        let targets = self.chosen.clone().unwrap_or_else(|| self.search());
        let market = |role: Role| {
            let pending = ledger.pending(role);
            let window = window(&self.forecaster, self.scale, role);
            let is_deterministic = self.space.spec.is_deterministic();
            Market::new(&self.forecaster, role, window, (&targets, &pending), is_deterministic)
        };
        let open = Role::ALL.into_iter().filter(|&role| self.idle_streak[role] < PATIENCE);
        let mut markets: Vec<Market> = open.map(market).collect();

        let spent = ledger.spent().max(self.scale.cut_off());
        let most_orders = (ledger.issued() as usize / 2).max(count).max(PATIENCE / 2);
        let mut planned = 0.0;
        while planned < if self.orders.len() < count { spent } else { GROWTH * spent }
            && planned < ledger.free()
            && self.orders.len() < most_orders
        {
            let offers = markets.iter_mut().filter_map(|market| Some((market.best()?, market)));
            let best = offers.max_by(|((_, a), _), ((_, b), _)| a.total_cmp(b));
            let Some(((offer, _), market)) = best else { break };
            let order = market.buy(offer);
            planned += order.cost;
            self.orders.push_back(order);
        }
    }

    /// Searches on the latest model, and returns the sequences that runs should aim at.
    fn search(&mut self) -> Vec<Vec<Parameters>> {
        let setting = (&self.space, &self.forecaster, self.scale);
        let random = &mut self.random;
        let mut search = |belief, founders, effort: (usize, usize), size| {
            let mut pool = Pool::new(size);
            evolve(
                &mut pool,
                &Judge::new(setting, belief, effort.1, random),
                founders,
                effort,
                random,
            );
            pool.members.into_iter().map(|member| member.sequence).collect::<Vec<_>>()
        };
        let founders = std::mem::take(&mut self.founders);
        let best = search(Belief::Average, founders, (ROUND_CHILDREN, ROUND_BLOCKS), POOL);
        let guess = |_| search(Belief::Guess, best.clone(), (GUESS_CHILDREN, 1), 4).swap_remove(0);
        let guesses: Vec<Sequence> = (0..GUESSES).map(guess).collect();
        let targets =
            best.iter().take(TARGETS).chain(&guesses).map(|it| it.tasks.clone()).collect();
        self.founders = [best, guesses].concat();
        targets
    }

    /// The answer: a long search for the best, one for variety, and a ranking in new worlds.
    fn rank(&self) -> Vec<Scored> {
        // Asking for the answer must not change what tuning does next.
        let random = &mut Random::from_rng(&mut self.random.clone());
        let setting = (&self.space, &self.forecaster, self.scale);
        let judge = Judge::new(setting, Belief::Average, LAST_BLOCKS, random);
        let mut pool = Pool::new(POOL);
        let founders = [&self.founders[..], &self.space.examples].concat();
        evolve(&mut pool, &judge, founders, (LAST_CHILDREN, LAST_BLOCKS), random);

        let mut niches = Niches::new(&self.space.spec);
        let best = pool.members.into_iter().map(|member| member.sequence);
        let founders =
            best.chain(self.former.iter().chain(&self.space.examples).cloned()).collect();
        evolve(&mut niches, &judge, founders, (LAST_CHILDREN, ROUND_BLOCKS), random);

        let judge = Judge::new(setting, Belief::Average, 2 * LAST_BLOCKS, random);
        let mut ranking = judge.score_all(niches.into_sequences(), 2 * LAST_BLOCKS);
        ranking.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let (distinct, redundant) = split_redundant(ranking, |it| &it.footprint);
        [distinct, redundant].concat()
    }
}

impl Strategy for Guided {
    fn ask(&mut self, ledger: &mut Ledger, more: usize) -> Option<Probe> {
        if let Some(probing) = &mut self.probing {
            return probing.ask(&self.forecaster, ledger);
        }
        if !self.ladders.is_empty() {
            let probe = self.climb(ledger);
            if probe.is_some() || !ledger.is_idle() {
                return probe;
            }
            self.ladders.clear();
        }
        let shortest = self.scale.floor(Role::Baseline).max(self.scale.floor(Role::StateOfTheArt));
        let most_runs = RUNS_ANYWAY + RUNS_PER_CUT_OFF * ledger.budget() / self.scale.cut_off();
        if ledger.free() < 2.0 * shortest || ledger.issued() as f64 >= most_runs {
            return None;
        }
        self.orders.retain(|order| self.idle_streak[order.role] < PATIENCE);
        // Planning far ahead of the answers would aim at sequences that they are about to refute.
        let reserved: f64 = ledger.in_flight().map(|probe| probe.limit).sum();
        if self.orders.is_empty() && reserved <= 2.0 * ledger.spent() {
            self.plan_round(ledger, more + 1);
        }
        let order = self.orders.front()?;
        let limit = if ledger.is_idle() { order.limit.min(ledger.free()) } else { order.limit };
        let probe = ledger.issue(order.role, &order.task, limit)?;
        self.orders.pop_front();
        Some(probe)
    }

    fn tell(&mut self, probe: &Probe, ending: Ending) {
        let &Probe { id, role, .. } = probe;
        if let Some(sequence) = self.probing.as_mut().and_then(|probing| probing.settle(id)) {
            return self.forecaster.learn_at_frontier(role, &sequence, ending);
        }
        let is_quick = ending.is_quick(self.scale.floor(role));
        let is_idle = self.ladders.is_empty() && (is_quick || ending == Ending::Failed);
        self.idle_streak[role] = if is_idle { self.idle_streak[role] + 1 } else { 0 };
        self.forecaster.learn_in_tuning(role, probe.parameters.clone(), ending);
        self.ranking = None;
        if ending == Ending::Failed {
            let may_work =
                |order: &Order| self.forecaster.chance_failed(order.role, &order.task) < DOOMED;
            self.orders.retain(may_work);
        }
    }

    fn learn(&mut self, role: Role, parameters: Parameters, ending: Ending) {
        self.recorded[role] += 1;
        self.forecaster.learn(role, parameters, ending);
        self.ranking = None;
    }

    fn consider(&mut self, configuration: Configuration) {
        self.former.extend(self.space.expand(configuration));
        self.ranking = None;
    }

    fn aim_at(&mut self, chosen: &[Vec<Parameters>], goal: Goal) {
        match goal {
            Goal::Smoothness => {
                if let Some(ranking) = &self.ranking {
                    self.former = ranking.iter().map(|it| it.sequence.clone()).collect();
                }
                self.chosen = Some(chosen.to_vec());
                (self.orders, self.idle_streak) = Default::default();
            }
            Goal::Frontier => {
                let is_deterministic = self.space.spec.is_deterministic();
                let new = || Probing::new(self.scale.limit(), is_deterministic);
                self.probing.get_or_insert_with(new).aim(chosen);
            }
        }
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        let ranking = self.ranking.take().unwrap_or_else(|| self.rank());
        let candidate = |scored: &Scored| Candidate {
            configuration: scored.sequence.configuration.clone(),
            penalty: scored.penalty,
            tasks: self.forecaster.estimate(&scored.sequence.tasks),
        };
        let candidates = ranking.iter().map(candidate).collect();
        self.ranking = Some(ranking);
        candidates
    }
}
