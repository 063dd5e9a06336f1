//! Peg solitaire: the game is played backwards from its last peg, until there are enough pegs.

use bdl_generate::{Beam, Board, Draft, Error, Grid, Puzzle, Random, Result, check_work};

bdl_generate::generator!("pegsol.bdl", "domain.pddl", draw);

const BEAM_WIDTH: usize = 100;

/// The holes that a peg leaves, passes and lands in.
type Jump = [usize; 3];

struct Backwards {
    board: Board,
    jumps: Vec<Jump>,
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let has_room = |&side: &usize| 4 * params.pegs <= 3 * (side.pow(2) - 4 * corner(side).pow(2));
    let side = (params.side..).find(has_room).expect("boards grow for ever");
    check_work(&[params.pegs, BEAM_WIDTH, 20, side * side])?;
    let board = cross(side);
    let middle = board.cell(side / 2, side / 2).expect("only corners are cut off");
    let jump = |(start, direction, _)| {
        let [passed, end] = board.two_steps(start, direction)?;
        Some([start, passed, end])
    };
    let mut game = Backwards { jumps: board.arcs().filter_map(jump).collect(), board };

    let goal: Vec<_> = (0..game.board.cells()).map(|hole| hole == middle).collect();
    let mut beam = Beam::new(vec![goal.clone()], BEAM_WIDTH);
    if !(1..params.pegs).all(|_| beam.advance(&mut game, random)) {
        return Err(Error::Unusable);
    }
    let (start, trail) = &beam.layer()[random.below(beam.layer().len())];

    let holes = game.board.declare(task, "pos", "location");
    let predicate = |has_peg| if has_peg { "occupied" } else { "free" };
    game.board.sketch(task, |hole| if start[hole] { 'o' } else { '.' });
    for jump in &game.jumps {
        task.fact("in-line", &jump.map(|hole| holes[hole]));
    }
    for (hole, &object) in holes.iter().enumerate() {
        task.fact(predicate(start[hole]), &[object]);
        task.goal(predicate(goal[hole]), &[object]);
    }
    task.fact("move-ended", &[]);
    task.minimize_cost();

    for run in beam.retrace(*trail).chunk_by(|jump, next| jump[2] == next[0]) {
        for (index, jump) in run.iter().enumerate() {
            let action = if index == 0 { "jump-new-move" } else { "jump-continue-move" };
            task.step(action, &jump.map(|hole| holes[hole]));
        }
        task.step("end-move", &[holes[run[run.len() - 1][2]]]);
    }
    Ok(())
}

/// A square without a smaller square in each corner.
fn cross(side: usize) -> Board {
    let (grid, arm) = (Grid::square(side), corner(side)..side - corner(side));
    Board::new(grid, |cell| {
        let (x, y) = grid.position(cell);
        arm.contains(&x) || arm.contains(&y)
    })
}

/// The side of those smaller squares.
fn corner(side: usize) -> usize {
    (side + 1) / 4
}

impl Backwards {
    /// How many pegs lie next to a hole.
    fn pegs_around(&self, has_peg: &[bool], hole: usize) -> i64 {
        self.board.neighbours(hole).filter(|&next| has_peg[next]).count() as i64
    }
}

impl Puzzle for Backwards {
    /// Whether each hole has a peg.
    type State = Vec<bool>;
    type Move = Jump;

    /// The more pairs of pegs are neighbours, the better. Scattered pegs have few jumps, which makes
    /// an easy task, and leave no room for further pegs between them.
    fn moves(&mut self, has_peg: &Vec<bool>, mut offer: impl FnMut(Jump, i64)) {
        let around = |hole| self.pegs_around(has_peg, hole);
        let pairs = (0..has_peg.len()).filter(|&hole| has_peg[hole]).map(around).sum::<i64>() / 2;
        for &jump @ [start, passed, end] in &self.jumps {
            if has_peg[end] && !has_peg[passed] && !has_peg[start] {
                offer(jump, -(pairs + around(start) + around(passed) - around(end)));
            }
        }
    }

    fn apply(&self, has_peg: &Vec<bool>, jump: Jump) -> Vec<bool> {
        let mut before = has_peg.clone();
        jump.into_iter().for_each(|hole| before[hole] ^= true);
        before
    }
}
