//! The search for a cell that the first robot can reach only after many slides.

use std::{iter, mem};

use bdl_generate::{Beam, Board, Direction, Puzzle, Random};

pub(crate) const ROBOTS: usize = 4;
pub(crate) const BEAM_WIDTH: usize = 5000;

/// A prime. Large boards have more pairs of cells, which then share their counters.
const MOST_COUNTERS: usize = 4_194_301;

/// The cell of each robot. The first must reach the target. The others only help it, and are
/// interchangeable, so the search keeps them sorted.
pub(crate) type State = [usize; ROBOTS];

#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub(crate) start: usize,
    pub(crate) direction: Direction,
    pub(crate) end: usize,
}

/// The rules, and what the search has met so far. A *stop* is a cell together with the kind of
/// robot on it: the first robot, or any helper.
struct Game<'a> {
    board: &'a Board,
    has_met_stop: Vec<bool>,
    /// How often it has met each pair of stops.
    pair_counts: Vec<u16>,
}

/// At most `moves` slides, the last one first. That takes the first robot to a cell which the
/// search did not reach with fewer.
pub(crate) fn draw_slides(
    board: &Board,
    mut start: State,
    moves: usize,
    random: &mut Random,
) -> Option<Vec<Slide>> {
    let stops = 2 * board.cells();
    let pair_counts = vec![0; MOST_COUNTERS.min(stops * stops)];
    let mut game = Game { board, has_met_stop: vec![false; stops], pair_counts };
    let mut is_reached = vec![false; board.cells()];
    is_reached[start[0]] = true;
    start[1..].sort_unstable();

    let (mut beam, mut farthest) = (Beam::new(vec![start], BEAM_WIDTH), None);
    for _ in 0..moves {
        if !beam.advance(&mut game, random) {
            break;
        }
        let new = beam.layer().iter().filter(|(it, _)| !mem::replace(&mut is_reached[it[0]], true));
        let trails: Vec<_> = new.map(|&(_, trail)| trail).collect();
        if !trails.is_empty() {
            farthest = Some(random.pick(&trails));
        }
    }
    farthest.map(|trail| beam.retrace(trail))
}

/// The cells that a robot enters when it slides.
pub(crate) fn path(
    board: &Board,
    state: &State,
    start: usize,
    direction: Direction,
) -> impl Iterator<Item = usize> {
    let step = move |&cell: &usize| board.step(cell, direction).filter(|it| !state.contains(it));
    iter::successors(step(&start), step)
}

impl Game<'_> {
    /// Counts a robot's new cell, and says how familiar that is: least if the stop is new, and
    /// otherwise by how often it was met together with each other robot's stop.
    ///
    /// A robot bounces off another only if both are in the right place. Ranking by single stops loses
    /// many such states, and then takes near cells for far ones.
    fn meet(&mut self, state: &State, robot: usize, end: usize) -> i64 {
        let stop_of = |robot: usize, cell: usize| 2 * cell + robot.min(1);
        let stop = stop_of(robot, end);
        let mut familiarity = 1;
        for other in (0..ROBOTS).filter(|&it| it != robot).map(|it| stop_of(it, state[it])) {
            let pair = stop.min(other) * self.has_met_stop.len() + stop.max(other);
            let count = &mut self.pair_counts[pair % MOST_COUNTERS];
            familiarity *= i64::from(mem::replace(count, count.saturating_add(1)));
        }
        if mem::replace(&mut self.has_met_stop[stop], true) { familiarity } else { -1 }
    }
}

impl Puzzle for Game<'_> {
    type State = State;
    type Move = Slide;

    fn moves(&mut self, state: &State, mut offer: impl FnMut(Slide, i64)) {
        for (robot, &start) in state.iter().enumerate() {
            for direction in Direction::ALL {
                if let Some(end) = path(self.board, state, start, direction).last() {
                    offer(Slide { start, direction, end }, self.meet(state, robot, end));
                }
            }
        }
    }

    fn apply(&self, state: &State, slide: Slide) -> State {
        let mut next = state.map(|cell| if cell == slide.start { slide.end } else { cell });
        next[1..].sort_unstable();
        next
    }
}
