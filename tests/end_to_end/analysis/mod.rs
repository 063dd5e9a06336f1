//! Tests of `bdl report`, `bdl compare` and `bdl assess`.

mod assess;
mod attributes;
mod compare;
mod exploring;
mod findings;
mod formats;
mod reference;
mod repetitions;
mod report;

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::sandbox::Sandbox;

/// Small enough to check by hand. `slow` was not run on `tpp:p2`, and `grid:p1` is trivial.
const SMALL: &str = "\
domain,problem,algorithm,coverage,time,cost,expansions,error
grid,p1,fast,1,0,0,1,
grid,p1,slow,1,4,0,100,
grid,p2,fast,1,10,8,1000,
grid,p2,slow,1,100,4,10000,
grid,p3,fast,1,100,9,100000,
grid,p3,slow,0,,,,timeout
tpp,p1,fast,0,,,,segfault
tpp,p1,slow,1,1,5,10,
tpp,p2,fast,0,,,,out-of-memory
";

/// A folder with one table, `runs.csv`.
fn with_runs(table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("runs.csv", table);
    sandbox
}

/// Runs under a limit of 1800 s on two tasks of each size up to 30. Each planner has a name, a
/// start-up time, and `a` and `k` for a time of `2^(a + k size)`, before difficulty and noise.
fn simulated(domains: &[&str], planners: &[(&str, f64, f64, f64)]) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let mut table = "domain,problem,algorithm,size,coverage,time,cost,time_limit\n".to_owned();
    for (domain, task) in itertools::iproduct!(domains, 0..60) {
        let (size, difficulty) = (f64::from(task / 2 + 1), random.random_range(-2.0..2.0));
        for (name, start_up, a, k) in planners {
            let time =
                start_up + (a + k * size + difficulty + random.random_range(-1.0..1.0)).exp2();
            let cost = size + f64::from(random.random_range(0..3));
            let result =
                if time < 1800.0 { format!("1,{time:.3},{cost}") } else { "0,,".to_owned() };
            writeln!(table, "{domain},p{task},{name},{size},{result},1800").unwrap();
        }
    }
    table
}
