//! Planners that are formulas, so that the truth is known.

use bdl_forecast::TaskForecast;
use bdl_optimize::{Candidate, Ending, Method, Observation, Optimizer, Probe, Settings};
use bdl_scaling::{PerRole, Role, TimeScale};
use bdl_source::Source;
use bdl_spec::{Parameters, Spec, Track};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const FERRY: &str = "domain ferry
param cars  = linear(base 1..12, slope 0.2..4)
param ports = linear(base 2..8, slope 0 or 0.1..2)
param decks = choice(1, 2, 3)
quota 5 where base(ports) == 7
";

const BASE_MEMORY: f64 = 4e6;

pub(crate) struct World {
    pub spec: Spec,
    pub limit: f64,
    pub start_up: f64,
    /// The logarithm of the median time after start-up, in time limits, by cars, ports and decks.
    pub level: fn(Role, [f64; 3]) -> f64,
    pub noise: f64,
    /// The share of the time limit after which memory runs out.
    pub wall: f64,
    pub fails: fn([f64; 3]) -> bool,
}

impl Default for World {
    fn default() -> Self {
        Self {
            spec: spec(""),
            limit: 10.0,
            start_up: 0.002,
            level: |role, [cars, ports, decks]| {
                let rate = if role == Role::Baseline { 0.9 } else { 0.55 };
                rate * cars + 1.5 * ports.ln() + 0.2 * decks - 13.0
            },
            noise: 0.15,
            wall: 100.0,
            fails: |_| false,
        }
    }
}

/// The usual spec with more lines.
pub(crate) fn spec(more: &str) -> Spec {
    Spec::parse(&Source::new("ferry.bdl", format!("{FERRY}{more}"))).unwrap()
}

pub(crate) fn numbers(task: &Parameters) -> [f64; 3] {
    [0, 1, 2].map(|at| task[at].to_f64().unwrap())
}

pub(crate) fn parameters(candidate: &Candidate) -> Vec<Parameters> {
    candidate.tasks.iter().map(|task| task.parameters.clone()).collect()
}

impl World {
    pub(crate) const MEMORY_LIMIT: u64 = 64 << 20;

    pub(crate) fn scale(&self) -> TimeScale {
        TimeScale::new(self.limit, PerRole::from_fn(|_| self.start_up))
    }

    /// An optimiser with a budget of so many time limits.
    pub(crate) fn optimizer(&self, method: Method, limits: f64) -> Optimizer {
        let settings = Settings {
            track: Track::Optimal,
            scale: self.scale(),
            memory_limit: Self::MEMORY_LIMIT,
            length: 30,
            seed: 1,
            budget: limits * self.limit,
            method,
        };
        Optimizer::new(&self.spec, settings).unwrap()
    }

    /// Tunes by the default method and budget.
    pub(crate) fn tune(&self) -> (Optimizer, Vec<Probe>) {
        let mut optimizer = self.optimizer(Method::Model, 2.0);
        let probes = self.serve(&mut optimizer, 2);
        (optimizer, probes)
    }

    /// Keeps up to `jobs` probes in flight and answers the latest first, until there are no more.
    pub(crate) fn serve(&self, optimizer: &mut Optimizer, jobs: usize) -> Vec<Probe> {
        let (mut running, mut answered) = (Vec::new(), Vec::new());
        loop {
            running.extend(optimizer.ask(jobs - running.len()));
            let Some(probe) = running.pop() else { return answered };
            let ending = self.run(probe.role, &probe.parameters, probe.seed, probe.limit);
            let charge = match ending {
                Ending::Solved { seconds, .. }
                | Ending::OutOfTime { seconds, .. }
                | Ending::OutOfMemory { seconds } => seconds,
                _ => 0.0,
            };
            optimizer.tell(probe.id, Observation { charge, ending });
            answered.push(probe);
        }
    }

    pub(crate) fn run(&self, role: Role, task: &Parameters, seed: u64, limit: f64) -> Ending {
        if (self.fails)(numbers(task)) {
            return Ending::Failed;
        }
        let luck: f64 = ChaCha8Rng::seed_from_u64(2 * seed + role as u64).sample(StandardNormal);
        let needed = self.seconds(role, task, self.noise * luck);
        let wall = self.start_up + self.wall * self.limit;
        let seconds = needed.min(limit).min(wall);
        let memory = Some(self.memory(seconds) as u64);
        if seconds == needed {
            Ending::Solved { seconds, memory }
        } else if seconds == limit {
            Ending::OutOfTime { seconds, memory }
        } else {
            Ending::OutOfMemory { seconds }
        }
    }

    pub(crate) fn seconds(&self, role: Role, task: &Parameters, luck: f64) -> f64 {
        self.start_up + self.limit * ((self.level)(role, numbers(task)) + luck).exp()
    }

    pub(crate) fn memory(&self, seconds: f64) -> f64 {
        let share = ((seconds - self.start_up).max(0.0) / (self.wall * self.limit)).powf(0.8);
        BASE_MEMORY + share * (Self::MEMORY_LIMIT as f64 - BASE_MEMORY)
    }

    /// The mean penalty of both roles on new seeds.
    pub(crate) fn penalty(&self, candidate: &Candidate) -> f64 {
        let scale = self.scale();
        let of = |role, round: u64| {
            let time = |(task, seed): (&TaskForecast, u64)| match self.run(
                role,
                &task.parameters,
                seed,
                scale.cut_off(),
            ) {
                Ending::Solved { seconds, .. } => Some(seconds),
                _ => None,
            };
            let times: Vec<_> = candidate.tasks.iter().zip(round << 32..).map(time).collect();
            bdl_scaling::penalty(&times, scale.floor(role))
        };
        (1..=50)
            .map(|round| of(Role::Baseline, round) + of(Role::StateOfTheArt, round))
            .sum::<f64>()
            / 50.0
    }

    /// By how many tasks the forecast of what the role solves is off.
    pub(crate) fn miscount(&self, role: Role, tasks: &[TaskForecast]) -> f64 {
        let end = self.limit * self.wall.min(1.0);
        let solved = tasks.iter().filter(|task| self.seconds(role, &task.parameters, 0.0) < end);
        let expected: f64 = tasks.iter().map(|task| task.estimates[role].chance_solved).sum();
        (expected - solved.count() as f64).abs()
    }
}
