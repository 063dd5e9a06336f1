//! Measuring a finished set.

use bdl_scaling::{OUT_OF_REACH, Role, TimeScale};
use itertools::Itertools;

use crate::{
    calibration::Calibration,
    choice::Choice,
    explanation::seconds,
    notes::CLOSE_ENOUGH,
    probe::{Observation, Probe, Prober},
    races::Races,
};

/// Races each role's planners on each of a set's tasks, outside the budget. They have the full
/// limit until one solves the task, and then the best time so far. It names the
/// tasks by their positions in [`Choice::steps`].
pub struct Verification<'a> {
    choice: &'a Choice,
    scale: TimeScale,
    races: Races<usize>,
    /// Those of the role that the set is scaled to, with their tasks.
    results: Vec<(usize, Observation)>,
}

impl<'a> Verification<'a> {
    /// A verification that has made no run yet.
    pub fn new(choice: &'a Choice, calibration: &Calibration) -> Self {
        let (mut races, scale) = (Races::new(calibration, None), calibration.scale);
        for (id, (task, role)) in (0..).zip((0..choice.steps().len()).cartesian_product(Role::ALL))
        {
            races.start(id, (role, None), task, scale.limit());
        }
        Self { choice, scale, races, results: Vec::new() }
    }

    /// How the runs refute the forecast, if they do: in the number of tasks solved, or by a time
    /// that lies a factor of ten outside its interval.
    pub fn refutation(&self) -> Option<String> {
        let (role, steps) = (self.choice.scaled_to, self.choice.steps());
        let solved =
            self.results.iter().filter(|(_, run)| run.ending().solved_in().is_some()).count();
        let forecast = self.choice.expected_coverage(role).round() as usize;
        let count = (solved.abs_diff(forecast) > CLOSE_ENOUGH)
            .then(|| format!("the {role} solves {solved} tasks, where {forecast} were forecast"));

        let surprise = |&(task, run): &(usize, Observation)| {
            let (forecast, ending) = (steps[task].1.estimates[role].seconds, run.ending());
            let ((low, high), floor) = (forecast.interval(), self.scale.floor(role));
            let sooner = ending.solved_in().map_or(0.0, |it| low / it.max(floor));
            let later = ending.seconds()? / high.max(floor);
            let verb = if ending.solved_in().is_some() { "took" } else { "was unsolved after" };
            let [measured, forecast] = [run.seconds, forecast.median].map(seconds);
            Some((
                sooner.max(later),
                format!("task {} {verb} {measured}, where {forecast} was forecast", task + 1),
            ))
        };
        let worst = self.results.iter().filter_map(surprise).max_by(|a, b| a.0.total_cmp(&b.0));
        let time = worst.filter(|&(factor, _)| factor > OUT_OF_REACH).map(|(_, text)| text);
        let findings = count.into_iter().chain(time).join(", and ");
        (!findings.is_empty()).then(|| format!("The measurements refute the forecast: {findings}."))
    }
}

impl Prober for Verification<'_> {
    type Task = usize;

    fn ask(&mut self, max: usize) -> Vec<Probe<usize>> {
        self.races.hand_out(max)
    }

    fn tell(&mut self, id: u64, observation: Observation) -> Option<usize> {
        let race = self.races.tell(id, observation, |_| true)?;
        let (planner, run) = race.decisive();
        self.results.extend((race.role == self.choice.scaled_to).then_some((race.task, run)));
        Some(planner)
    }
}
