//! Woodworking: the boards are put together from the parts that must be cut, and some spare wood.

mod materials;
mod part;
mod workshop;

use bdl_generate::{Draft, Object, Random, Result, check_size, spec::Real};
use materials::{LARGEST_PART, Materials, SIZE_NAMES};
use part::{Look, Part};
use workshop::Workshop;

bdl_generate::generator!("woodworking.bdl", "domain.pddl", draw);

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
