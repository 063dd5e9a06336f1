//! The order of the variables to start with. The order decides how large the BDDs get.
//!
//! As in Gamer (Kissmann and Edelkamp, AAAI 2011), variables that depend on each other are put close
//! together: a local search minimises the sum of the squared distances along the causal graph.

use bdl_ground::{Fact, Task};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

const RESTARTS: usize = 20;

/// No restart or sweep begins after this many swaps per variable have been tried.
const SWAPS_PER_VARIABLE: usize = 20_000;

/// The basic variables, from the top of the BDDs down.
pub(crate) fn order(task: &Task) -> Vec<u32> {
    let neighbours = causal_graph(task);
    let count = neighbours.len();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut effort = SWAPS_PER_VARIABLE * count;
    let mut positions: Vec<_> = (0..count as i64).collect();
    let mut best = (i64::MAX, positions.clone());
    for _ in 0..RESTARTS {
        descend(&neighbours, &mut positions, &mut effort);
        let edges =
            neighbours.iter().enumerate().flat_map(|(a, all)| all.iter().map(move |&b| (a, b)));
        let spread = edges.map(|(a, b)| (positions[a] - positions[b]).pow(2)).sum();
        if spread < best.0 {
            best = (spread, positions.clone());
        }
        if effort == 0 {
            break;
        }
        positions.shuffle(&mut random);
    }
    let mut order: Vec<_> = (0..count as u32).collect();
    order.sort_by_key(|&variable| best.1[variable as usize]);
    order
}

/// For each variable, those that an operator reads or writes when it writes the other, sorted.
fn causal_graph(task: &Task) -> Vec<Vec<usize>> {
    let variables = |facts: &[Fact]| -> Vec<_> {
        let basic = facts.iter().filter(|&&fact| task.is_basic(fact));
        basic.map(|&fact| task.variable_of[fact as usize] as usize).collect()
    };
    let rules = task.operators.iter().chain(task.conditional.iter());
    let shapes: FxHashSet<_> =
        rules.map(|(read, written)| (variables(read), variables(written))).collect();
    let mut neighbours = vec![Vec::new(); task.basic_variables];
    for (read, written) in &shapes {
        for &a in written {
            for &b in read.iter().chain(written).filter(|&&b| b != a) {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    neighbours
}

/// Swaps pairs of variables for as long as that brings neighbours closer.
fn descend(neighbours: &[Vec<usize>], positions: &mut [i64], effort: &mut usize) {
    // With the sum of its neighbours' positions, the cost of moving a variable takes no loop.
    let mut sums: Vec<i64> =
        neighbours.iter().map(|all| all.iter().map(|&it| positions[it]).sum()).collect();
    let mut is_neighbour = vec![false; positions.len()];
    let mut has_improved = true;
    while std::mem::take(&mut has_improved) && *effort > 0 {
        for a in 0..positions.len() {
            neighbours[a].iter().for_each(|&b| is_neighbour[b] = true);
            for b in 0..a {
                let (from, to) = (positions[a], positions[b]);
                let shift = to - from;
                let degrees = neighbours[a].len() as i64 - neighbours[b].len() as i64;
                let own_edge = if is_neighbour[b] { 2 * shift } else { 0 };
                if shift * (degrees * (from + to) - 2 * (sums[a] - sums[b]) + own_edge) < 0 {
                    positions.swap(a, b);
                    neighbours[a].iter().for_each(|&it| sums[it] += shift);
                    neighbours[b].iter().for_each(|&it| sums[it] -= shift);
                    *effort =
                        effort.saturating_sub((neighbours[a].len() + neighbours[b].len()) / 2);
                    has_improved = true;
                }
            }
            neighbours[a].iter().for_each(|&b| is_neighbour[b] = false);
            *effort = effort.saturating_sub(a);
        }
    }
}
