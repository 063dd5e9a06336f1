//! Woodworking: the boards are put together from the parts that must be cut, and some spare wood.

mod part;
mod workshop;

use bdl_generate::{Draft, Object, Random, Result, check_size, spec::Real};
use part::{LARGEST_PART, Look, Part, SIZE_NAMES};
use workshop::Workshop;

bdl_generate::generator!("woodworking.bdl", "domain.pddl", draw);

const COLOURS: [&str; 6] = ["black", "blue", "green", "mauve", "red", "white"];
const WOODS: [&str; 7] = ["beech", "cherry", "mahogany", "oak", "pine", "teak", "walnut"];
const PIECES_PER_BOARD: usize = 4;
const ROUGH_BOARD_CHANCE: f64 = 0.75;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(
        15 * params.size + params.wood_factor.ceil_times(params.size) + 20 * params.num_machines,
    )?;
    let materials = Materials::declare(task, params.size, random);
    let names = task.objects("p", params.size, "part");
    let parts: Vec<_> =
        names.into_iter().map(|name| Part::draw(name, &materials, random)).collect();
    let workshop = Workshop::draw(task, params.num_machines, &parts, &materials, random);
    let boards: Vec<_> = (materials.woods.iter())
        .flat_map(|&wood| draw_boards(wood, &parts, params.wood_factor, random))
        .collect();
    let board_names = task.objects("b", boards.len(), "board");
    let lengths =
        task.counter("s", boards.iter().map(Board::length).max().unwrap_or(0), "aboardsize");

    task.minimize_cost();
    task.chain("boardsize-successor", &lengths);
    // The witness finishes the parts that exist, and each of the others as it is sawn off.
    for part in &parts {
        part.describe(task, &materials);
        if let Some(look) = part.look {
            workshop.finish(task, part, look, &materials);
        }
    }
    for (name, board) in board_names.into_iter().zip(boards) {
        let Materials { rough, smooth, natural, untreated, .. } = materials;
        let surface = if random.chance(ROUGH_BOARD_CHANCE) { rough } else { smooth };
        let mut length = board.length();
        task.fact("available", &[name]);
        task.fact("wood", &[name, board.wood]);
        task.fact("surface-condition", &[name, surface]);
        task.fact("boardsize", &[name, lengths[length]]);
        for part in board.pieces.iter().filter_map(|piece| piece.part) {
            let rest = length - part.size;
            let cut = [name, part.name, workshop.saw, board.wood, surface, lengths[length]];
            let arguments = [&cut, &lengths[rest + 1..length], &[lengths[rest]]].concat();
            task.step(&format!("do-saw-{}", SIZE_NAMES[part.size - 1]), &arguments);
            workshop.finish(
                task,
                part,
                Look { surface, colour: natural, treatment: untreated },
                &materials,
            );
            length = rest;
        }
    }
    Ok(())
}

/// The domain's constants, and the task's colours and woods.
struct Materials {
    rough: Object,
    smooth: Object,
    very_smooth: Object,
    untreated: Object,
    glazed: Object,
    varnished: Object,
    fragments: Object,
    natural: Object,
    part_sizes: [Object; LARGEST_PART],
    /// Natural is among them.
    colours: Vec<Object>,
    woods: Vec<Object>,
}

impl Materials {
    fn declare(task: &mut Draft, parts: usize, random: &mut Random) -> Self {
        let [rough, smooth, very_smooth, natural] =
            ["rough", "smooth", "verysmooth", "natural"].map(|name| task.constant(name));
        let [untreated, glazed, varnished, fragments] =
            ["untreated", "glazed", "varnished", "colourfragments"].map(|name| task.constant(name));
        task.each("is-smooth", &[smooth, very_smooth]);
        task.fact("grind-treatment-change", &[varnished, fragments]);
        for treatment in [untreated, glazed, fragments] {
            task.fact("grind-treatment-change", &[treatment, untreated]);
        }
        let mut some_of = |names: &[&str], per_part: f64, kind| {
            let count =
                ((per_part * parts as f64).round_ties_even() as usize).clamp(2, names.len());
            task.declare(
                random.sample(count, names.len()).into_iter().map(|index| names[index]),
                kind,
            )
        };
        let (mut colours, woods) =
            (some_of(&COLOURS, 0.7, "acolour"), some_of(&WOODS, 0.25, "awood"));
        colours.push(natural);
        let part_sizes = SIZE_NAMES.map(|name| task.constant(name));
        Self {
            rough,
            smooth,
            very_smooth,
            untreated,
            glazed,
            varnished,
            fragments,
            natural,
            part_sizes,
            colours,
            woods,
        }
    }
}

struct Board<'a> {
    wood: Object,
    pieces: Vec<Piece<'a>>,
}

/// A stretch of a board that is meant for a part, or else is spare.
#[derive(Clone, Copy)]
struct Piece<'a> {
    length: usize,
    part: Option<&'a Part>,
}

impl Board<'_> {
    fn length(&self) -> usize {
        self.pieces.iter().map(|piece| piece.length).sum()
    }
}

fn draw_boards<'a>(
    wood: Object,
    parts: &'a [Part],
    factor: Real,
    random: &mut Random,
) -> Vec<Board<'a>> {
    let uncut = parts.iter().filter(|part| part.wood == wood && part.look.is_none());
    let mut pieces: Vec<_> =
        uncut.map(|part| Piece { length: part.size, part: Some(part) }).collect();
    let needed = pieces.iter().map(|piece| piece.length).sum();
    let mut spare = factor.ceil_times(needed) - needed;
    while spare > 0 {
        let length = if spare > LARGEST_PART { random.between(1, LARGEST_PART) } else { spare };
        pieces.push(Piece { length, part: None });
        spare -= length;
    }
    random.shuffle(&mut pieces);
    pieces.chunks(PIECES_PER_BOARD).map(|pieces| Board { wood, pieces: pieces.to_vec() }).collect()
}
