//! Storage: depots of about equal size and the containers all open on to one load area.

mod depot;

use bdl_generate::{Draft, Object, Random, Result, check_size};
use depot::Depot;

bdl_generate::generator!("storage.bdl", "domain.pddl", draw);

const CRATES_PER_CONTAINER: usize = 4;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let side = (params.store_areas / params.depots).isqrt();
    check_size(7 * params.store_areas + (params.crates + params.hoists) * (10 + 2 * side))?;
    let hoists = task.objects("hoist", params.hoists, "hoist");
    let crates = task.objects("crate", params.crates, "crate");
    let containers = task.objects("container", params.containers, "container");
    let slots = task.objects("slot", params.crates, "storearea");
    let names = task.objects("depot", params.depots, "depot");
    let [load_area] = task.named(["loadarea"], "transitarea");

    let sizes = draw_sizes(params.store_areas, params.depots, random);
    let mut depots = Vec::new();
    for (index, (&name, &size)) in names.iter().zip(&sizes).enumerate() {
        let cells = task.objects(&format!("depot{}-", index + 1), size, "storearea");
        depots.push(Depot::draw(task, name, cells, load_area, random));
    }
    // As in the competition, a passage between two depots only leads outwards and so is never used.
    let linked: Vec<_> = depots.array_windows().filter(|_| random.chance(0.5)).collect();
    for (passage, [left, right]) in
        task.objects("transit", linked.len(), "transitarea").into_iter().zip(linked)
    {
        task.fact("connected", &[passage, left.cells[left.cells.len() - 1]]);
        task.fact("connected", &[passage, right.cells[0]]);
    }
    let container =
        |index: usize| containers[(index / CRATES_PER_CONTAINER).min(containers.len() - 1)];
    for (index, (&load, &slot)) in crates.iter().zip(&slots).enumerate() {
        task.fact("on", &[load, slot]);
        task.fact("in", &[load, container(index)]);
        task.fact("in", &[slot, container(index)]);
        task.fact("connected", &[slot, load_area]);
        task.fact("connected", &[load_area, slot]);
    }
    place_hoists(task, &hoists, &mut depots, random);

    // The witness empties the depots. Then one hoist fills each from the back.
    depots.iter_mut().for_each(|depot| depot.vacate(task));
    let mut unassigned = 0..crates.len();
    for (depot, share) in depots.iter().zip(draw_shares(params, &sizes, random)) {
        for (rank, index) in (0..share).rev().zip(&mut unassigned) {
            task.goal("in", &[crates[index], depot.name]);
            task.step(
                "lift",
                &[hoists[0], crates[index], slots[index], load_area, container(index)],
            );
            depot.store(task, hoists[0], crates[index], rank);
        }
    }
    Ok(())
}

/// The number of cells in each depot: the mean, give or take a tenth, and the rest in the last.
fn draw_sizes(cells: usize, depots: usize, random: &mut Random) -> Vec<usize> {
    let mean = cells / depots;
    let mut sizes = vec![mean - mean / 10; depots];
    let mut left = cells - sizes[0] * depots;
    for size in &mut sizes[..depots - 1] {
        let extra = random.between(0, left.min((mean / 5).max(1)));
        *size += extra;
        left -= extra;
    }
    sizes[depots - 1] += left;
    sizes
}

/// Each hoist picks a depot that still has room, and a free cell in it.
fn place_hoists(task: &mut Draft, hoists: &[Object], depots: &mut [Depot], random: &mut Random) {
    let mut free: Vec<_> =
        depots.iter().map(|depot| random.permutation(depot.cells.len())).collect();
    let mut roomy: Vec<_> = (0..depots.len()).collect();
    for &hoist in hoists {
        let choice = random.below(roomy.len());
        let depot = roomy[choice];
        let cell = free[depot].pop().expect("the depot has room");
        if free[depot].is_empty() {
            roomy.swap_remove(choice);
        }
        depots[depot].hoists[cell] = Some(hoist);
        task.fact("at", &[hoist, depots[depot].cells[cell]]);
    }
    task.each("available", hoists);
    for (depot, cells) in depots.iter().zip(free) {
        for cell in cells {
            task.fact("clear", &[depot.cells[cell]]);
        }
    }
}

/// The number of crates for each depot. While all fit, no depot gets more than half full.
fn draw_shares(params: &Params, sizes: &[usize], random: &mut Random) -> Vec<usize> {
    let is_roomy = params.crates <= params.store_areas / 2;
    let limits = sizes.iter().map(|&size| if is_roomy { size.div_ceil(2) } else { size });
    let mut left = params.crates;
    let mut take = |wanted: usize| {
        let taken = wanted.min(left);
        left -= taken;
        taken
    };
    let mut shares = Vec::new();
    for (limit, later_depots) in limits.clone().zip((0..sizes.len()).rev()) {
        let most = if limit > later_depots { limit - later_depots } else { limit };
        shares.push(take(random.between(1, most)));
    }
    for (share, limit) in shares.iter_mut().zip(limits) {
        *share += take(limit - *share);
    }
    shares
}
