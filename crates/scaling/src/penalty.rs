//! How far one planner's times on a sequence are from growing smoothly.

/// The penalty and the published counts are made for sequences and sets of so many tasks.
pub const USUAL_TASKS: usize = 30;

/// Only so many times are judged: the shortest ones that reach the floor.
pub const TIMES_JUDGED: usize = 5;

/// The cost of each judged time that is lacking.
pub const MISSING_PENALTY: f64 = 2.0;

/// Each solved task beyond so many costs 1, since too few would be left to be hard.
pub const MOST_SOLVED: usize = 20;

/// The penalty of one planner on one sequence: 0 is best, and 10 means no usable time.
///
/// `times` are in the sequence's order. `None` is a task that was not solved within the cut-off,
/// and nothing after the first such task counts.
pub fn penalty(times: &[Option<f64>], floor: f64) -> f64 {
    let mut solved: Vec<f64> = times.iter().map_while(|&time| time).collect();
    let surplus = solved.len().saturating_sub(MOST_SOLVED);
    solved.retain(|&time| time >= floor);
    solved.sort_by(f64::total_cmp);
    solved.truncate(TIMES_JUDGED);
    roughness(&solved) + MISSING_PENALTY * (TIMES_JUDGED - solved.len()) as f64 + surplus as f64
}

/// The cost of a time that is `ratio` times the next shorter one: nothing from 1.5 to 2, and up to
/// 1 on either side.
#[inline]
pub fn ratio_penalty(ratio: f64) -> f64 {
    (3.0 - 2.0 * ratio).max(0.0) + (1.0 - 2.0 / ratio).max(0.0)
}

fn roughness(ascending: &[f64]) -> f64 {
    ascending.windows(2).map(|pair| ratio_penalty(pair[1] / pair[0])).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_example() {
        // The slides print 1.62, the sum of the terms cut to two decimals.
        let roughness = roughness(&[10.36, 15.41, 18.9, 28.02, 29.27, 68.01]);
        assert_eq!(format!("{roughness:.3}"), "1.657");
    }

    #[test]
    fn doubling_is_perfect_in_any_order() {
        let times = [1.0, 12.0, 6.0, 24.0, 48.0, 96.0, 97.0].map(Some);
        assert_eq!(penalty(&times, 5.0), 0.0);
    }

    #[test]
    fn nothing_counts_after_a_time_out() {
        assert_eq!(penalty(&[Some(6.0), Some(24.0), None, Some(12.0)], 5.0), 0.5 + 3.0 * 2.0);
    }

    #[test]
    fn a_sequence_that_stays_easy_is_worse_than_one_that_starts_too_hard() {
        assert_eq!(penalty(&[None; 30], 5.0), 10.0);
        assert_eq!(penalty(&[Some(1.0); 30], 5.0), 20.0);
    }
}
