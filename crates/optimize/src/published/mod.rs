//! The published method, as a baseline: black-box search over whole sequences.
//!
//! It follows Torralba, Seipp and Sievers (ICAPS 2021), with a Parzen estimator in the place of
//! SMAC. A trial passes the gates, runs both roles up to their first time-out, and scores the penalty
//! of the mean times that it saw.

mod cache;
mod extrapolation;
mod sampler;

use bdl_forecast::{Ending, TaskForecast};
use bdl_scaling::{Panel, PerRole, Role, TimeScale, penalty};
use bdl_spec::{Configuration, Parameters};
use cache::{Answer, Cache};
use extrapolation::extrapolate;
use sampler::Sampler;

use crate::{
    Candidate, Goal, Probe,
    candidate::{Footprint, split_redundant},
    ledger::{Ledger, Runner},
    space::{MOST_DRAWS, Random, Sequence, Space},
    strategy::Strategy,
};

/// The first trials take the space's examples, which gives the estimator something to go on.
const OPENING_TRIALS: usize = 10;

/// Each task is run on so many seeds, as published.
const SEEDS: usize = 3;

/// In a small space the cache soon answers everything. After so many trials in a row without a run,
/// the rest of the budget goes into more seeds for the sequences that were tried.
const MOST_FREE_TRIALS: usize = 1000;

/// The published scores of failing each gate. The first also serves for an excluded sequence.
const GATE_SCORES: [f64; 3] = [1e6, 9e5, 8e5];

/// The selector's program grows with the candidates, and gains nothing from more than these.
const MOST_CANDIDATES: usize = 200;

pub(crate) struct Published {
    space: Space,
    scale: TimeScale,
    panel: Panel,
    /// How many runs a task needs before a trial goes on to the next.
    seeds: usize,
    /// The probes that had been issued when that was last raised.
    issued_at_raise: u64,
    random: Random,
    sampler: Sampler,
    cache: Cache,
    trials: usize,
    trials_at_last_run: usize,
    open: Vec<Sequence>,
    /// The finished trials that are to be repeated with more seeds, the best last.
    to_repeat: Vec<Sequence>,
    /// With their scores.
    finished: Vec<(f64, Sequence)>,
    has_recorded_runs: bool,
    is_tuning: bool,
}

/// A run that a trial waits for.
struct Need {
    role: Role,
    position: usize,
    limit: f64,
}

impl Published {
    pub(crate) fn new(space: Space, scale: TimeScale, panel: Panel, random: Random) -> Self {
        Self {
            panel,
            seeds: SEEDS,
            issued_at_raise: 0,
            to_repeat: Vec::new(),
            sampler: Sampler::new(&space),
            cache: Cache::new(&space),
            trials: 0,
            trials_at_last_run: 0,
            open: Vec::new(),
            finished: Vec::new(),
            has_recorded_runs: false,
            is_tuning: true,
            space,
            scale,
            random,
        }
    }

    fn is_exhausted(&self) -> bool {
        self.trials >= MOST_DRAWS.min(self.trials_at_last_run + MOST_FREE_TRIALS)
    }

    /// Opens a trial: a new one, or else an old one with a further seed. False if none is left.
    fn open_next(&mut self, ledger: &Ledger) -> bool {
        if self.seeds == SEEDS && !self.is_exhausted() {
            self.open_trial();
            return true;
        }
        // Where seeds play no part, or a whole pass has needed no run, more of them are of no use.
        let may_raise =
            !self.space.spec.is_deterministic() && ledger.issued() > self.issued_at_raise;
        if self.to_repeat.is_empty() && self.open.is_empty() && may_raise {
            (self.seeds, self.issued_at_raise) = (self.seeds + 1, ledger.issued());
            self.finished.sort_by(|a, b| b.0.total_cmp(&a.0));
            self.to_repeat = self.finished.drain(..).map(|(_, sequence)| sequence).collect();
        }
        self.to_repeat.pop().map(|sequence| self.open.push(sequence)).is_some()
    }

    fn open_trial(&mut self) {
        let configuration = match self.space.examples.get(self.trials) {
            Some(example) if self.trials < OPENING_TRIALS => example.configuration.clone(),
            _ => self.sampler.ask(&self.space, &mut self.random),
        };
        self.trials += 1;
        match self.space.expand(configuration.clone()) {
            Some(sequence) => self.open.push(sequence),
            None => self.sampler.tell(&self.space, &configuration, GATE_SCORES[0]),
        }
    }

    fn finish_trial(&mut self, at: usize, score: f64) {
        let sequence = self.open.remove(at);
        if self.seeds == SEEDS {
            self.sampler.tell(&self.space, &sequence.configuration, score);
        }
        self.finished.push((score, sequence));
    }

    /// The score on what is known, and the runs that must come next before it is final.
    fn score(&self, Sequence { configuration, tasks }: &Sequence) -> (f64, Vec<Need>) {
        let gates = self.scale.gates().into_iter().zip(tasks).enumerate();
        for (position, (limit, task)) in
            gates.filter(|_| !self.space.gates_are_waived(configuration))
        {
            let need = Need { role: Role::Baseline, position, limit };
            match self.cache.answer(Role::Baseline, task, limit) {
                Answer::Solved(_) => {}
                Answer::Unknown => return (GATE_SCORES[position], vec![need]),
                Answer::Unsolved | Answer::Failed => return (GATE_SCORES[position], Vec::new()),
            }
        }
        let (mut score, mut needs) = (0.0, Vec::new());
        for role in Role::ALL {
            let (times, end) = self.walk(role, tasks);
            let seeds = if self.space.spec.is_deterministic() { 1 } else { self.seeds };
            let mut seen =
                tasks.iter().take(times.len() + usize::from(end != Some(Answer::Failed)));
            let lacking = seen.position(|task| (1..seeds).contains(&self.cache.runs(role, task)));
            let next = lacking.or((end == Some(Answer::Unknown)).then_some(times.len()));
            needs.extend(next.map(|position| Need { role, position, limit: self.scale.cut_off() }));
            score +=
                penalty(&times.into_iter().map(Some).collect::<Vec<_>>(), self.scale.floor(role));
        }
        (score, needs)
    }

    /// The role's times up to the first task that it is not known to solve, and that one's answer.
    fn walk(&self, role: Role, tasks: &[Parameters]) -> (Vec<f64>, Option<Answer>) {
        let mut times = Vec::new();
        for task in tasks {
            match self.cache.answer(role, task, self.scale.cut_off()) {
                Answer::Solved(seconds) => times.push(seconds),
                end => return (times, Some(end)),
            }
        }
        (times, None)
    }

    fn estimate(&self, sequence: &[Parameters]) -> Vec<TaskForecast> {
        let walks = PerRole::from_fn(|role| self.walk(role, sequence));
        let estimates = PerRole::from_fn(|role| {
            let (times, end) = walks[role].clone();
            extrapolate(times, end == Some(Answer::Unsolved), sequence.len(), self.scale)
        });
        let (times, end) = &walks.state_of_the_art;
        let task = |(at, parameters): (usize, &Parameters)| TaskForecast {
            parameters: parameters.clone(),
            estimates: PerRole::from_fn(|role| estimates[role][at]),
            fastest: None,
            chance_failed: f64::from(*end == Some(Answer::Failed) && at >= times.len()),
        };
        sequence.iter().enumerate().map(task).collect()
    }

    fn footprint(&self, tasks: &[Parameters]) -> Footprint {
        let times = PerRole::from_fn(|role| self.walk(role, tasks).0);
        let is_relevant = |role: Role, at: usize| {
            times[role].get(at).is_some_and(|&time| time >= 0.5 * self.scale.floor(role))
        };
        Footprint::new(tasks, |at| Role::ALL.into_iter().any(|role| is_relevant(role, at)))
    }
}

impl Strategy for Published {
    fn ask(&mut self, ledger: &mut Ledger, _: usize) -> Option<Probe> {
        let mut at = 0;
        while self.is_tuning {
            if at == self.open.len() {
                // More trials than probes in flight would only wait for the same runs.
                let is_crowded = self.open.len() > ledger.in_flight().len();
                if is_crowded || !self.open_next(ledger) {
                    break;
                }
                continue;
            }
            let (score, needs) = self.score(&self.open[at]);
            if needs.is_empty() {
                self.finish_trial(at, score);
                continue;
            }
            let tasks = &self.open[at].tasks;
            let runner = |role| Runner { role, planner: None };
            let is_new =
                |need: &Need| !ledger.is_in_flight(runner(need.role), &tasks[need.position]);
            if let Some(Need { role, position, limit }) = needs.into_iter().find(is_new) {
                return ledger.issue(runner(role), &tasks[position], limit);
            }
            at += 1;
        }
        None
    }

    fn tell(&mut self, probe: &Probe, ending: Ending) {
        // However early the runner's clock stopped it, the run has had the limit that was asked for.
        let ending = match ending {
            Ending::OutOfTime { memory, .. } => Ending::OutOfTime { seconds: probe.limit, memory },
            Ending::Unsolved { .. } => Ending::Unsolved { limit: probe.limit },
            _ => ending,
        };
        self.trials_at_last_run = self.trials;
        self.cache.add(probe.role, probe.parameters.clone(), ending);
    }

    fn learn(&mut self, parameters: &Parameters, endings: &[(usize, Ending)]) {
        self.has_recorded_runs = true;
        for role in Role::ALL {
            let own =
                endings.iter().filter(|(planner, _)| self.panel.roles[role].contains(planner));
            if let Some(best) = Ending::best(own.map(|&(_, ending)| ending)) {
                self.cache.add(role, parameters.clone(), best);
            }
        }
    }

    fn consider(&mut self, configuration: Configuration) {
        self.open.extend(self.space.expand(configuration));
    }

    fn aim_at(&mut self, _: &[Vec<Parameters>], _: Goal) {
        self.is_tuning = false;
    }

    fn candidates(&mut self) -> Vec<Candidate> {
        // Recorded runs answer further trials for nothing. A task that is not among them ends a walk.
        while self.trials == 0 || (self.has_recorded_runs && !self.is_exhausted()) {
            self.open_trial();
            while let Some(last) = self.open.last() {
                self.finish_trial(self.open.len() - 1, self.score(last).0);
            }
        }
        let unfinished = self
            .open
            .iter()
            .chain(&self.to_repeat)
            .map(|sequence| (self.score(sequence).0, sequence));
        let finished = self.finished.iter().map(|(score, sequence)| (*score, sequence));
        let mut ranking: Vec<(f64, &Sequence, Footprint)> = (finished.chain(unfinished))
            .filter(|&(score, _)| score < GATE_SCORES[2])
            .map(|(score, sequence)| (score, sequence, self.footprint(&sequence.tasks)))
            .collect();
        ranking.sort_by(|a, b| a.0.total_cmp(&b.0));

        let (distinct, redundant) = split_redundant(ranking, |(_, _, footprint)| footprint);
        let candidate = |(penalty, sequence, _): (f64, &Sequence, _)| Candidate {
            configuration: sequence.configuration.clone(),
            penalty,
            corner_cost: 0.0,
            tasks: self.estimate(&sequence.tasks),
        };
        distinct.into_iter().chain(redundant).take(MOST_CANDIDATES).map(candidate).collect()
    }
}
