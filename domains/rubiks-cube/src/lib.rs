//! Rubik's cube: random quarter turns of the solved cube, none of which undoes or repeats another.

use bdl_generate::{Draft, Object, Random, Result, UNTYPED, check_size};

bdl_generate::generator!("rubiks-cube.bdl", "domain.pddl", draw);

/// Corners are numbered from 0 here. Each axis has one bit of that number, which says at which end
/// of the axis the corner lies. The axes run down, to the back and to the right.
const AXES: usize = 3;

/// By axis and end: the action that turns a face, and the cycle in which it moves the corners.
const FACES: [(&str, [usize; 4]); 2 * AXES] = [
    ("u", [0, 2, 6, 4]),
    ("d", [1, 5, 7, 3]),
    ("f", [0, 4, 5, 1]),
    ("b", [2, 3, 7, 6]),
    ("l", [0, 1, 3, 2]),
    ("r", [4, 6, 7, 5]),
];

const COLOURS: [&str; 2 * AXES] = ["red", "orange", "white", "yellow", "blue", "green"];

/// A corner, or the edge between two.
struct Piece {
    /// The same one twice for a corner.
    corners: [usize; 2],
    /// The colour that it shows along each axis. An edge shows none along its own.
    colours: [Option<Object>; AXES],
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(params.turns)?;
    let mut cube = solved(task.named(COLOURS, UNTYPED));
    describe(&cube, |predicate, colours| task.goal(predicate, colours));

    let faces = draw_faces(params.turns, random);
    let mut undoing = Vec::new();
    for face in faces {
        let (quarters, suffix) = random.pick(&[(1, "rev"), (3, "")]);
        for _ in 0..quarters {
            cube.iter_mut().for_each(|piece| piece.turn(face));
        }
        undoing.push([FACES[face].0, suffix].concat());
    }
    // Otherwise the order of the facts would tell where each piece belongs.
    cube.sort_by_key(|piece| piece.corners);
    describe(&cube, |predicate, colours| task.fact(predicate, colours));
    undoing.iter().rev().for_each(|action| task.step(action, &[]));
    Ok(())
}

/// Opposite faces turn independently, so a face is turned again only after one of another axis.
fn draw_faces(turns: usize, random: &mut Random) -> Vec<usize> {
    let mut faces: Vec<usize> = Vec::new();
    while faces.len() < turns {
        let face = random.below(FACES.len());
        if !faces.iter().rev().take_while(|&&it| it / 2 == face / 2).any(|&it| it == face) {
            faces.push(face);
        }
    }
    faces
}

fn solved(colours: [Object; 2 * AXES]) -> Vec<Piece> {
    let pairs = (0..8_usize).flat_map(|low| (low..8).map(move |high| [low, high]));
    let piece = |corners @ [low, high]: [usize; 2]| {
        let colour = |axis: usize| {
            let [end, other_end] = [low, high].map(|corner| corner >> axis & 1);
            (end == other_end).then(|| colours[2 * axis + end])
        };
        Piece { corners, colours: [0, 1, 2].map(colour) }
    };
    pairs.filter(|[low, high]| (low ^ high).count_ones() <= 1).map(piece).collect()
}

fn describe(cube: &[Piece], mut state: impl FnMut(&str, &[Object])) {
    for Piece { corners, colours } in cube {
        let predicate = match corners.map(|corner| corner + 1) {
            [low, high] if low == high => format!("cube{low}"),
            [low, high] => format!("edge{low}{high}"),
        };
        state(&predicate, &colours.iter().flatten().copied().collect::<Vec<_>>());
    }
}

impl Piece {
    /// Follows a quarter turn of a face, if it is part of that.
    fn turn(&mut self, face: usize) {
        let (axis, cycle) = (face / 2, FACES[face].1);
        let next = |corner| Some(cycle[(cycle.iter().position(|&it| it == corner)? + 1) % 4]);
        if let [Some(one), Some(other)] = self.corners.map(next) {
            self.corners = [one.min(other), one.max(other)];
            self.colours.swap((axis + 1) % AXES, (axis + 2) % AXES);
        }
    }
}
