//! Genome edit distance: the goal is the ring that random inversions make of the initial one.
//!
//! As long as it can, an inversion cuts the ring only between genes that have always been
//! neighbours. No edit mends more than two such cuts for a cost of 1, so the inversions do not
//! cancel, and seeds differ little in what a plan costs.

use bdl_generate::{Draft, Object, Random, Result, UNTYPED, check_size};

bdl_generate::generator!("ged.bdl", "domain.pddl", draw);

#[derive(Clone, Copy)]
struct Gene {
    object: Object,
    /// Its place in the initial ring.
    origin: usize,
    is_inverted: bool,
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(params.genes * (5 + params.inversions))?;
    let objects = task.objects("g", params.genes, UNTYPED);
    let gene = |(origin, &object)| Gene { object, origin, is_inverted: false };
    let mut ring: Vec<_> = objects.iter().enumerate().map(gene).collect();
    task.each("present", &objects);
    task.fact("idle", &[]);
    task.minimize_cost();
    describe(&ring, |predicate, genes| task.fact(predicate, genes));

    for _ in 0..params.inversions {
        let [before, last] = draw_cuts(&ring, random);
        let ends = [before, last + 1].map(|place| ring[place % ring.len()].object);
        let stretch = &mut ring[before + 1..=last];
        cut(task, ends, stretch);
        splice_inverted(task, ends, stretch);
        stretch.reverse();
        stretch.iter_mut().for_each(|gene| gene.is_inverted ^= true);
    }
    describe(&ring, |predicate, genes| task.goal(predicate, genes));
    Ok(())
}

fn describe(ring: &[Gene], mut state: impl FnMut(&str, &[Object])) {
    for (gene, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        state(if gene.is_inverted { "inverted" } else { "normal" }, &[gene.object]);
        state("cw", &[gene.object, next.object]);
    }
}

/// The places of the two genes behind which the ring is cut, in order.
fn draw_cuts(ring: &[Gene], random: &mut Random) -> [usize; 2] {
    let is_intact = |place: usize| {
        let (gene, next) = (ring[place], ring[(place + 1) % ring.len()]);
        let (earlier, later) = if gene.is_inverted { (next, gene) } else { (gene, next) };
        gene.is_inverted == next.is_inverted && (earlier.origin + 1) % ring.len() == later.origin
    };
    let mut places: Vec<_> = (0..ring.len()).collect();
    random.shuffle(&mut places);
    places.sort_by_key(|&place| !is_intact(place));
    [places[0].min(places[1]), places[0].max(places[1])]
}

fn cut(task: &mut Draft, [before, after]: [Object; 2], stretch: &[Gene]) {
    task.step("begin-cut", &[before, stretch[0].object]);
    for pair in stretch.windows(2) {
        task.step("continue-cut", &[pair[0].object, pair[1].object]);
    }
    task.step("end-cut-1", &[stretch[stretch.len() - 1].object, after]);
    task.step("end-cut-2", &[before, after]);
}

fn splice_inverted(task: &mut Draft, [before, after]: [Object; 2], stretch: &[Gene]) {
    if before == after {
        task.step("begin-inverse-splice-special-case", &[before]);
    } else {
        task.step("begin-inverse-splice", &[before, after]);
    }
    let signed =
        |action, gene: Gene| format!("{action}{}", if gene.is_inverted { 'b' } else { 'a' });
    let mut point = before;
    for &[previous, gene] in stretch.array_windows().rev() {
        task.step(&signed("continue-inverse-splice-1", gene), &[gene.object, previous.object]);
        task.step("continue-inverse-splice-2", &[gene.object, point]);
        point = gene.object;
    }
    let first = stretch[0];
    task.step(&signed("end-inverse-splice-1", first), &[first.object, point]);
    task.step("end-inverse-splice-2", &[first.object, after]);
    task.step("reset-1", &[before]);
}
