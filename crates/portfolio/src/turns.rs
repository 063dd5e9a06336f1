//! A schedule as it is carried out. The simulator and real runs both go by this.

use crate::{Mode, Schedule, Slice};

/// The turns that are still to come. Each is its slice's share of the time that is left.
#[derive(Clone, Debug)]
pub struct Turns<'a, Planner = String> {
    /// The last one first.
    slices: Vec<&'a Slice<Planner>>,
    /// Their seconds, as the schedule has them.
    planned: f64,
    left: f64,
}

impl<'a, Planner: PartialEq> Turns<'a, Planner> {
    /// Who is next, and for how many seconds. Tell [`Turns::spend`] how many it took.
    pub fn take(&mut self) -> Option<(&'a Planner, f64)> {
        let slice = self.slices.pop().filter(|_| self.left > 0.0)?;
        let seconds = self.left * slice.seconds / self.planned.max(slice.seconds);
        self.planned -= slice.seconds;
        Some((&slice.planner, seconds))
    }

    /// Counts time as used.
    pub fn spend(&mut self, seconds: f64) {
        self.left -= seconds;
    }

    /// Gives the further turns of a planner that has ended to the others.
    pub fn retire(&mut self, planner: &Planner) {
        self.slices.retain(|slice| slice.planner != *planner);
        self.planned = self.slices.iter().map(|slice| slice.seconds).sum();
    }

    /// The part of the time that is left which goes to a planner, if it has a further turn.
    pub fn share(&self, planner: &Planner) -> Option<f64> {
        let own = self.slices.iter().filter(|slice| slice.planner == *planner);
        own.map(|slice| slice.seconds / self.planned).reduce(|a, b| a + b)
    }

    /// The seconds that have not been spent.
    pub fn left(&self) -> f64 {
        self.left
    }
}

impl<Planner: PartialEq + Clone> Schedule<Planner> {
    /// Its turns, if it has so many seconds.
    pub fn turns(&self, seconds: f64) -> Turns<'_, Planner> {
        Turns { slices: self.slices.iter().rev().collect(), planned: self.seconds(), left: seconds }
    }

    /// The mode in which it was simulated.
    pub fn own_mode(&self) -> Mode {
        let resumes = self.merged().slices.len() < self.slices.len();
        if resumes { Mode::RoundRobin } else { Mode::Sequence }
    }

    /// What each core runs in a mode. Only [`Mode::Parallel`] uses more than one.
    pub fn lanes(&self, mode: Mode, cores: usize) -> Vec<Self> {
        match mode {
            Mode::Sequence => vec![self.merged()],
            Mode::RoundRobin if self.own_mode() == mode => vec![self.clone()],
            Mode::RoundRobin => vec![self.in_rounds()],
            Mode::Parallel => self.merged().spread(cores),
        }
    }

    /// The same time for each planner, in rounds that double what it has had.
    fn in_rounds(&self) -> Self {
        const PARTS: [f64; 7] = [64.0, 64.0, 32.0, 16.0, 8.0, 4.0, 2.0];
        let round =
            |part| self.slices.iter().map(move |it| (it.planner.clone(), it.seconds / part));
        Self::new(PARTS.into_iter().flat_map(round))
    }

    /// The longest slice goes first, each to the core that has the least so far. On one core,
    /// slices keep their order.
    fn spread(&self, cores: usize) -> Vec<Self> {
        let mut longest_first: Vec<_> = self.slices.iter().enumerate().collect();
        longest_first.sort_by(|a, b| b.1.seconds.total_cmp(&a.1.seconds));
        let mut lanes = vec![(0.0, Vec::new()); cores.clamp(1, self.slices.len())];
        for (position, slice) in longest_first {
            let lane = lanes.iter_mut().min_by(|a, b| f64::total_cmp(&a.0, &b.0));
            let (load, positions) = lane.expect("there is a core");
            *load += slice.seconds;
            positions.push(position);
        }
        let lane = |(_, mut positions): (f64, Vec<usize>)| {
            positions.sort_unstable();
            Self { slices: positions.iter().map(|&at| self.slices[at].clone()).collect() }
        };
        lanes.into_iter().map(lane).collect()
    }
}

#[test]
fn no_mode_changes_a_planners_share_and_cores_get_even_loads() {
    let schedule = Schedule::new([('a', 1.0), ('b', 8.0), ('c', 4.0), ('d', 3.0)]);
    let rounds = &schedule.lanes(Mode::RoundRobin, 2)[0];
    assert_eq!((rounds.slices.len(), rounds.own_mode()), (28, Mode::RoundRobin));
    assert_eq!(rounds.lanes(Mode::Sequence, 2), std::slice::from_ref(&schedule));
    let names = |cores| -> Vec<String> {
        let lanes = rounds.lanes(Mode::Parallel, cores);
        lanes.iter().map(|lane| lane.slices.iter().map(|slice| slice.planner).collect()).collect()
    };
    assert_eq!(names(2), ["b", "acd"]);
    assert_eq!(names(9), ["b", "c", "d", "a"]);
}
