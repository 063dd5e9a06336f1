//! The whole `bdl` command, with one more domain: `cargo run -- check swaps`.

use std::process::ExitCode;

use bdl::domain::Registry;
use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("swaps.bdl", "domain.pddl", draw);

/// With it, a planner that runs out of memory says so, where Rust would abort.
#[global_allocator]
static ALLOCATOR: bdl::planning::Allocator = bdl::planning::Allocator;

fn main() -> ExitCode {
    bdl_cli::main(Registry::built_in().with(&GENERATOR))
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(params.tiles * params.tiles)?;
    let tiles = task.objects("tile", params.tiles, "tile");
    let places = task.objects("place", params.tiles, "place");
    let mut row = random.permutation(params.tiles);

    task.chain("next", &places);
    for (index, &place) in places.iter().enumerate() {
        task.fact("at", &[tiles[row[index]], place]);
        task.goal("at", &[tiles[index], place]);
    }

    // The witness is a bubble sort.
    for unsorted in (1..row.len()).rev() {
        for (left, right) in (0..unsorted).zip(1..) {
            if row[left] > row[right] {
                task.step(
                    "swap",
                    &[tiles[row[left]], tiles[row[right]], places[left], places[right]],
                );
                row.swap(left, right);
            }
        }
    }
    Ok(())
}
