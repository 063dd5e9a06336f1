//! The game played backwards, where the player pulls the stones.

use bdl_generate::{Beam, Board, Direction, Puzzle, Random};

/// The search goes so many pulls deep for each stone, and once more.
const PULLS_PER_STONE: usize = 12;

/// The beam's width is this divided by the number of stones, since the search goes deeper for more
/// stones, but at least [`LEAST_BEAM_WIDTH`].
const BEAM_AREA: usize = 600;
const LEAST_BEAM_WIDTH: usize = 20;

/// Getting a stone off the goals counts as so many further pulls.
const OFF_GOAL_BONUS: i64 = 3;

pub(crate) struct Level {
    pub(crate) floor: Board,
    pub(crate) is_goal: Vec<bool>,
    pub(crate) stones: Vec<usize>,
    pub(crate) player: usize,
    /// A solution.
    pub(crate) pushes: Vec<Push>,
    /// How hard the level promises to be.
    pub(crate) merit: i64,
}

#[derive(Clone, Copy)]
pub(crate) struct Push {
    /// The cell of the player, that of the stone, and the one ahead of it.
    pub(crate) line: [usize; 3],
    pub(crate) direction: Direction,
}

/// Walking is free, so a state says only where the player can get to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
enum Cell {
    Stone,
    Reachable,
    CutOff,
}

struct Pulling<'a> {
    floor: &'a Board,
    /// For each cell, how far a stone on it is from being home.
    remoteness: Vec<i64>,
}

/// The most states that the search of one room keeps.
pub(crate) fn most_states(stones: usize) -> usize {
    width(stones) * depth(stones)
}

fn width(stones: usize) -> usize {
    LEAST_BEAM_WIDTH.max(BEAM_AREA / stones)
}

fn depth(stones: usize) -> usize {
    PULLS_PER_STONE * (stones + 1)
}

impl Level {
    /// The position with the greatest sum of its depth in the search and the remoteness of its stones.
    pub(crate) fn pull_apart(floor: Board, goals: Vec<usize>, random: &mut Random) -> Self {
        let mut game = Pulling { floor: &floor, remoteness: remoteness(&floor, &goals) };
        let mut beam = Beam::new(game.solved_states(&goals), width(goals.len()));
        let (mut merit, mut best) = (0, beam.layer()[0].clone());
        for pulls in 1..=depth(goals.len()) as i64 {
            if !beam.advance(&mut game, random) {
                break;
            }
            let promise = pulls + game.total_remoteness(&beam.layer()[0].0);
            if promise > merit {
                (merit, best) = (promise, beam.layer()[0].clone());
            }
        }
        let (state, trail) = best;
        let cells_with = |content| (0..state.len()).filter(|&it| state[it] == content).collect();
        let [stones, reachable]: [Vec<_>; 2] = [Cell::Stone, Cell::Reachable].map(cells_with);
        let (player, pushes) = (random.pick(&reachable), beam.retrace(trail));
        let mut is_goal = vec![false; floor.cells()];
        goals.iter().for_each(|&goal| is_goal[goal] = true);
        Self { floor, is_goal, stones, player, pushes, merit }
    }
}

/// The pulls that take a lone stone from the nearest goal to each cell, and the bonus.
fn remoteness(floor: &Board, goals: &[usize]) -> Vec<i64> {
    let mut pulls = vec![None; floor.cells()];
    goals.iter().for_each(|&goal| pulls[goal] = Some(0));
    let mut layer = goals.to_vec();
    let mut value = OFF_GOAL_BONUS;
    while !layer.is_empty() {
        value += 1;
        let lines =
            layer.iter().flat_map(|&cell| Direction::ALL.map(|it| floor.two_steps(cell, it)));
        layer = lines.flatten().map(|[next, _]| next).collect();
        layer.retain(|&cell| pulls[cell].is_none() && pulls[cell].replace(value).is_none());
    }
    pulls.into_iter().map(Option::unwrap_or_default).collect()
}

impl Pulling<'_> {
    /// One for each part of the floor that the stones on their goals cut off.
    fn solved_states(&self, goals: &[usize]) -> Vec<Vec<Cell>> {
        let mut solved = vec![Cell::CutOff; self.floor.cells()];
        goals.iter().for_each(|&goal| solved[goal] = Cell::Stone);
        let mut states: Vec<Vec<Cell>> = Vec::new();
        for cell in 0..solved.len() {
            if states.iter().chain([&solved]).all(|state| state[cell] == Cell::CutOff) {
                states.push(self.with_player(solved.clone(), cell));
            }
        }
        states
    }

    /// Marks what the player can get to, in a state that has no such marks.
    fn with_player(&self, mut state: Vec<Cell>, player: usize) -> Vec<Cell> {
        state[player] = Cell::Reachable;
        let mut open = Vec::with_capacity(state.len());
        open.push(player);
        while let Some(cell) = open.pop() {
            for next in self.floor.neighbours(cell) {
                if state[next] == Cell::CutOff {
                    state[next] = Cell::Reachable;
                    open.push(next);
                }
            }
        }
        state
    }

    fn total_remoteness(&self, state: &[Cell]) -> i64 {
        let stones = state.iter().zip(&self.remoteness).filter(|&(&cell, _)| cell == Cell::Stone);
        stones.map(|(_, remoteness)| remoteness).sum()
    }
}

impl Puzzle for Pulling<'_> {
    type State = Vec<Cell>;
    /// The push that a pull undoes.
    type Move = Push;

    fn moves(&mut self, state: &Vec<Cell>, mut offer: impl FnMut(Push, i64)) {
        let total = self.total_remoteness(state);
        for ahead in (0..state.len()).filter(|&cell| state[cell] == Cell::Stone) {
            for direction in Direction::ALL {
                if let Some([here, behind]) = self.floor.two_steps(ahead, direction.opposite())
                    && [state[here], state[behind]] == [Cell::Reachable; 2]
                {
                    let total = total + self.remoteness[here] - self.remoteness[ahead];
                    offer(Push { line: [behind, here, ahead], direction }, -total);
                }
            }
        }
    }

    fn apply(&self, state: &Vec<Cell>, push: Push) -> Vec<Cell> {
        let [behind, here, ahead] = push.line;
        let unmark = |&cell| if cell == Cell::Stone { cell } else { Cell::CutOff };
        let mut before: Vec<_> = state.iter().map(unmark).collect();
        before.swap(here, ahead);
        self.with_player(before, behind)
    }
}
