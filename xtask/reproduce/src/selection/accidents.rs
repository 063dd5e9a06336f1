//! Where Autoscale's program departs from its method or from our specs. The logged numbers depend
//! on each of these, and the product has none of them.

use std::iter;

use bdl::select::program::{Strictness, Subsequence};
use bdl_formats::autoscale::{Line, Sequence, TIME_LIMIT};
use bdl_spec::{Configuration, Excluded, Parameters, Range, Spec, Track, Value};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::records::TASKS;

/// They are meant to be soft, but their slack has the wrong sign.
pub(super) const QUOTAS: Strictness = Strictness::Hard;

/// A task as Autoscale tells it from others: also by values that never reach the generator.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TaskKey {
    pub(super) parameters: Parameters,
    unused: [i64; 2],
}

/// The configuration of a stored sequence, if Autoscale takes it for one of the spec's. It also
/// holds a slope that is switched off to its range, and has a few `restrict`s in other forms.
pub(super) fn admit(stored: &Sequence, spec: &Spec, track: Track) -> Option<Configuration> {
    let configuration = stored.configuration(spec)?;
    for attribute in spec.attributes() {
        if let Range::Linear { slope, .. } | Range::Grid { slope, .. } = &attribute.range {
            let hundredths = (stored.line(&attribute.name)?.slope * 100.0).round() as i64;
            slope.hundredths.contains(&hundredths).then_some(())?;
        }
    }
    let unrounded = |name, step: usize| {
        stored.line(name).map_or(0.0, |line| line.base as f64 + step as f64 * slope(line))
    };
    let is_admitted = match (spec.name(), spec.sequence(&configuration, track, TASKS)) {
        ("logistics", Ok(_) | Err(Excluded::Restrict(_))) => {
            let places = |step| unrounded("num_cities", step) * unrounded("city_size", step);
            unrounded("city_size", 8) >= 5.0
                && (0..TASKS).all(|step| unrounded("num_airplanes", step) <= places(step) / 2.0)
        }
        ("rovers", Ok(_)) => unrounded("rovers", 20) <= 10.0,
        // It has no limit on the length of plans.
        ("termes", Err(Excluded::Restrict(_))) if track == Track::Agile => {
            slope(stored.line("min_height")?) + slope(stored.line("max_height")?) >= 0.3
        }
        (_, ours) => ours.is_ok(),
    };
    is_admitted.then_some(configuration)
}

/// The tasks of an admitted sequence. Slopes are added up in floating point, where ten steps of 0.1
/// fall short of 1. The formulas are the spec's.
pub(super) fn tasks<'a>(
    stored: &'a Sequence,
    spec: &'a Spec,
    configuration: Configuration,
) -> impl Iterator<Item = TaskKey> + 'a {
    let lines = spec.attributes().iter().filter_map(|it| Some((&it.range, stored.line(&it.name)?)));
    let mut lines = Vec::from_iter(lines.map(|(range, line)| {
        offsets(if let Range::Grid { .. } = range { 0 } else { line.base }, slope(line))
    }));
    let steps = iter::repeat_with(move || lines.iter_mut().flat_map(Iterator::next).collect_vec());
    steps.enumerate().dedup_by(|a, b| a.1 == b.1).take(TASKS).map_while(move |(step, offsets)| {
        let parameters = spec.task_at(&configuration, &offsets).ok()?;
        adjusted(parameters, step, stored, spec)
    })
}

/// How far a line is above its start, at each step.
fn offsets(start: i64, slope: f64) -> impl Iterator<Item = u16> {
    let sums = iter::successors(Some(start as f64), move |sum| Some(sum + slope));
    sums.map(move |sum| (sum as i64 - start) as u16)
}

fn slope(line: Line) -> f64 {
    if line.is_off { 0.0 } else { line.slope }
}

/// Adds the unused values, and takes shares of a board in floating point: 0.7 of 90 cells are 62.
fn adjusted(
    parameters: Parameters,
    step: usize,
    stored: &Sequence,
    spec: &Spec,
) -> Option<TaskKey> {
    let param = |name| parameters[spec.param_index(name).ok()?].to_int::<i64>();
    let helper = |name| {
        let line = stored.line(name)?;
        Some(line.base + i64::from(offsets(line.base, slope(line)).nth(step)?))
    };
    let with = |name, value| {
        let params = spec.params().iter().zip(parameters.iter());
        params
            .map(|(it, old)| if it.name == name { Value::Int(value) } else { old.clone() })
            .collect()
    };
    Some(match spec.name() {
        "grid" => {
            let share: f64 = stored.choice("percentage_cells_locked")?.parse().ok()?;
            let locks = ((param("x")? * param("y")?) as f64 * share) as i64;
            let unused = [helper("extra_keys")?, share.to_bits().cast_signed()];
            TaskKey { parameters: with("locks", locks.max(param("shapes")?)), unused }
        }
        "snake" => {
            let percent: f64 =
                stored.choice("num_spawn_apples")?.strip_suffix('%')?.parse().ok()?;
            let apples = ((param("x_grid")? * param("y_grid")?) as f64 * (percent / 100.0)) as i64;
            let apples = apples.min(param("num_initial_apples")?);
            TaskKey { parameters: with("num_initial_apples", apples), unused: [0; 2] }
        }
        "logistics" => TaskKey { unused: [helper("extra_trucks")?, 0], parameters },
        _ => TaskKey { parameters, unused: [0; 2] },
    })
}

/// A time for each task, from some measured ones. They are sorted, so they may move to other tasks.
/// The growth may count the step from the last time to the first, and a growth that was raised to
/// reach the limit stays raised.
pub(super) fn extrapolate(measured: &[f64]) -> Vec<f64> {
    const GROWTH_COUNTS_FROM: f64 = 10.0;
    const ENDLESS: f64 = 1e20;
    let mut times = measured.iter().copied().sorted_by(f64::total_cmp).collect_vec();
    let (count, mut last) = (times.len(), times[times.len() - 1]);
    let first =
        times.partition_point(|&time| time < GROWTH_COUNTS_FROM).min(count.saturating_sub(2));
    let ratios = (first..count).map(|index| times[index] / times[(index + count - 1) % count]);
    let growth = (ratios.sum::<f64>() / (count - first) as f64).max(TIME_LIMIT / last);
    while times.len() < TASKS && last < ENDLESS {
        last *= growth;
        times.push(last);
    }
    times
}

/// Sequences count as equal only if these lists are. CPython keeps up to four small numbers in a
/// table of eight slots, and more in one so large that they come out sorted.
pub(super) fn in_order_of_a_python_set(positions: impl Iterator<Item = usize>) -> Vec<usize> {
    const SLOTS: usize = 8;
    let positions = positions.unique().collect_vec();
    if positions.len() > SLOTS / 2 {
        return positions.into_iter().sorted().collect();
    }
    let mut slots = [None; SLOTS];
    for position in positions {
        let mut slot = position % SLOTS;
        while slots[slot].is_some() {
            slot = (5 * slot + 1) % SLOTS;
        }
        slots[slot] = Some(position);
    }
    slots.into_iter().flatten().collect()
}

/// A conflict group for each two sequences that share a task. Ranges are taken to run to the ends
/// of their sequences, so they overlap if neither starts after the last of its shared tasks.
pub(super) fn overlaps<'a>(
    sequences: impl Iterator<Item = (usize, &'a [usize])>,
) -> Vec<Vec<Subsequence>> {
    let up_to = |sequence, last: usize| Subsequence { sequence, steps: 0..last + 1 };
    let (mut holders, mut groups) =
        (FxHashMap::<usize, Vec<(usize, usize)>>::default(), Vec::new());
    for (sequence, tasks) in sequences {
        let mut last_shared = FxHashMap::<usize, (usize, usize)>::default();
        for (step, &task) in tasks.iter().enumerate() {
            let holders = holders.entry(task).or_default();
            for &(other, its_step) in holders.iter().filter(|holder| holder.0 != sequence) {
                let last = last_shared.entry(other).or_default();
                *last = (step, last.1.max(its_step));
            }
            holders.push((sequence, step));
        }
        let pairs = last_shared.into_iter();
        groups
            .extend(pairs.map(|(other, last)| vec![up_to(sequence, last.0), up_to(other, last.1)]));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_tenths_fall_short_of_one_but_not_from_every_start() {
        assert_eq!([0, 8].map(|start| offsets(start, 0.1).nth(10)), [Some(0), Some(0)]);
        assert_eq!(offsets(1, 0.1).nth(10), Some(1));
    }

    #[test]
    fn small_sets_have_the_order_that_python_prints() {
        let order = |positions: &[usize]| in_order_of_a_python_set(positions.iter().copied());
        assert_eq!(order(&[6, 7, 8, 9, 7]), [8, 9, 6, 7]);
        assert_eq!(order(&[1, 9, 2]), [1, 2, 9]);
        assert_eq!(order(&[7, 8, 9, 10, 6]), [6, 7, 8, 9, 10]);
    }

    #[test]
    fn sequences_overlap_up_to_their_last_shared_tasks() {
        let sequences = [&[1, 2, 3, 4][..], &[3, 2, 5], &[6, 7]];
        let up_to = |sequence, end| Subsequence { sequence, steps: 0..end };
        assert_eq!(overlaps(sequences.into_iter().enumerate()), [[up_to(1, 2), up_to(0, 3)]]);
    }

    #[test]
    fn growth_wraps_around_and_stays_raised() {
        assert_eq!(extrapolate(&[160.0, 40.0])[..4], [40.0, 160.0, 340.0, 722.5]);
        assert_eq!(extrapolate(&[1.0, 2.0])[..4], [1.0, 2.0, 180.0, 16200.0]);
    }
}
