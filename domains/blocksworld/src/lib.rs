//! Blocksworld: the start and the goal are each uniform over all arrangements of the blocks.

use bdl_generate::{Draft, Random, Result, UNTYPED, check_size};

bdl_generate::generator!("blocksworld.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(6 * params.n)?;
    let blocks = task.objects("b", params.n, UNTYPED);

    // The witness puts every block on the table, and then builds the goal's towers.
    task.fact("arm-empty", &[]);
    for tower in arrangement(&blocks, random) {
        task.fact("clear", &[tower[tower.len() - 1]]);
        for &[below, block] in tower.array_windows().rev() {
            task.fact("on", &[block, below]);
            task.step("unstack", &[block, below]);
            task.step("putdown", &[block]);
        }
        task.fact("on-table", &[tower[0]]);
    }
    for tower in arrangement(&blocks, random) {
        for &[below, block] in tower.array_windows() {
            task.goal("on", &[block, below]);
            task.step("pickup", &[block]);
            task.step("stack", &[block, below]);
        }
    }
    Ok(())
}

/// Towers, each from the bottom up: a shuffled row of the blocks, cut at random gaps.
fn arrangement<T: Copy>(blocks: &[T], random: &mut Random) -> Vec<Vec<T>> {
    let mut row = blocks.to_vec();
    random.shuffle(&mut row);
    let cuts = random.weighted(&arrangements_by_towers(row.len()));
    let mut gaps = random.sample(cuts, row.len() - 1);
    gaps.sort_unstable();
    let mut towers: Vec<_> = gaps.iter().rev().map(|gap| row.split_off(gap + 1)).collect();
    towers.push(row);
    towers
}

/// In proportion, how many arrangements have 1, 2, ... towers: `binomial(n - 1, k - 1) / k!`.
fn arrangements_by_towers(n: usize) -> Vec<f64> {
    let log_factorial = |k: usize| libm::lgamma((k + 1) as f64);
    let log_weight = |k| -log_factorial(k - 1) - log_factorial(n - k) - log_factorial(k);
    // Most arrangements have about √n towers. Scaling by their weight prevents overflow.
    let peak = log_weight(n.isqrt());
    (1..=n).map(|k| libm::exp(log_weight(k) - peak)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn all_73_arrangements_of_four_blocks_are_equally_likely() {
        let mut random = Random::new(0);
        let mut counts = BTreeMap::new();
        for _ in 0..73 * 400 {
            let mut towers = arrangement(&[0, 1, 2, 3], &mut random);
            towers.sort();
            *counts.entry(towers).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), 73);
        assert!(counts.values().all(|count| (320..480).contains(count)), "{counts:?}");
    }
}
