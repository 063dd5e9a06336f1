//! The selection problem as data, and its solution by an integer program.

use std::{collections::BTreeMap, ops};

use bdl_mip::{Failure, Program, Variable};

/// Most problems are decided among this many of their most promising ranges.
const FIRST_SHORTLIST: usize = 250;
/// After a shortlist this long, CBC would need seconds to gain a fraction of a point.
const LONG_SHORTLIST: usize = 1000;
/// Enough for a set to take several of a kind, from different sequences.
const RANGES_OF_A_KIND: usize = 3;
/// Nodes of branch and bound per shortlist. With some thousands, CBC can take minutes.
const NODES: u32 = 400;
/// Costs closer than this are equal.
const TOLERANCE: f64 = 1e-6;

/// Choose ranges, at most one per sequence, with exactly `tasks` tasks and at least cost.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// How many tasks the chosen ranges must hold together.
    pub tasks: usize,
    /// What there is to choose from.
    pub ranges: Vec<Range>,
    /// Bounds on sums over the chosen ranges.
    pub rules: Vec<Rule>,
    /// Ranges that do not go together.
    pub conflicts: Conflicts,
}

/// A stretch of a sequence.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// Which sequence.
    pub sequence: usize,
    /// Which of its tasks.
    pub steps: ops::Range<usize>,
    /// What choosing it costs.
    pub cost: f64,
}

/// A bound on the sum of some amount over the chosen ranges.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The amount of each range, in the order of [`Problem::ranges`].
    pub amounts: Vec<usize>,
    /// Where the sum should lie.
    pub wanted: ops::RangeInclusive<usize>,
    /// What happens if it does not.
    pub strictness: Strictness,
}

/// How binding a [`Rule`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strictness {
    /// It must hold.
    Hard,
    /// Missing it by x costs this weight times x².
    Soft(f64),
}

/// Groups of ranges of which one may be chosen freely. A second is a *clash*; a third is forbidden.
#[derive(Clone, Debug, Default)]
pub struct Conflicts {
    /// Each group lists positions in [`Problem::ranges`].
    pub groups: Vec<Vec<usize>>,
    /// What each clash costs.
    pub clash_cost: f64,
    /// How many clashes there may be in all.
    pub most_clashes: usize,
}

/// The answer to a [`Problem`].
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Positions in [`Problem::ranges`], ascending.
    pub ranges: Vec<usize>,
    /// The value of [`Problem::cost`] for them.
    pub cost: f64,
    /// A better choice can save at most this much. Zero proves that there is none.
    pub gap: f64,
}

impl Problem {
    /// The cheapest choice that keeps all hard rules, if there is one.
    ///
    /// There may be tens of thousands of ranges, of which a handful are chosen. The relaxation
    /// gives each a bound on the cost of any choice that has it, and the integer program sees only
    /// a shortlist of those with the lowest bounds. The ranges left out bound the gap.
    pub fn solve(&self) -> Result<Choice, Failure> {
        if self.ranges.is_empty() {
            return Err(Failure::Infeasible);
        }
        let mut ranked: Vec<usize> = (0..self.ranges.len()).collect();
        let (program, variables) = self.program(&ranked);
        let relaxation = program.relax()?;
        let bounds: Vec<f64> = variables.iter().map(|&v| relaxation.bound_with(v)).collect();
        ranked.sort_by(|&a, &b| bounds[a].total_cmp(&bounds[b]));

        let mut best: Option<Choice> = None;
        let mut length = FIRST_SHORTLIST;
        loop {
            let (shortlist, left_out) = ranked.split_at(length.min(ranked.len()));
            let bound_on_rest = left_out.iter().map(|&it| bounds[it]).fold(f64::INFINITY, f64::min);
            match self.solve_among(shortlist) {
                Ok(choice) => {
                    let bound = bound_on_rest.min(choice.cost - choice.gap);
                    let choice = best.filter(|best| best.cost < choice.cost).unwrap_or(choice);
                    let gap = Some(choice.cost - bound).filter(|&gap| gap > TOLERANCE);
                    best = Some(Choice { gap: gap.unwrap_or(0.0), ..choice });
                }
                Err(failure) if left_out.is_empty() => return best.ok_or(failure),
                Err(_) => {}
            }
            let is_final = |choice: &mut Choice| choice.gap == 0.0 || length >= LONG_SHORTLIST;
            if let Some(choice) = best.take_if(is_final) {
                return Ok(choice);
            }
            length = self.put_variety_first(&mut ranked).max(4 * length);
        }
    }

    /// Moves back all but the first few of the ranges that the rules cannot tell apart. Where the
    /// relaxation misleads, what the shortlist lacks is another kind of range, not more of the same.
    /// Returns how many stay in front.
    fn put_variety_first(&self, ranked: &mut Vec<usize>) -> usize {
        let mut seen = BTreeMap::<_, usize>::new();
        let (first, rest): (Vec<usize>, Vec<usize>) = ranked.iter().partition(|&&range| {
            let amounts: Vec<_> = self.rules.iter().map(|rule| rule.amounts[range]).collect();
            let count = seen.entry((self.ranges[range].steps.len(), amounts)).or_default();
            *count += 1;
            *count <= RANGES_OF_A_KIND
        });
        let varied = first.len();
        *ranked = [first, rest].concat();
        varied
    }

    /// What choosing these ranges costs, or `None` if that is not allowed.
    pub fn cost(&self, chosen: &[usize]) -> Option<f64> {
        let ranges = || chosen.iter().map(|&range| &self.ranges[range]);
        let tasks: usize = ranges().map(|range| range.steps.len()).sum();
        let alone = |range: &Range| ranges().filter(|r| r.sequence == range.sequence).count() == 1;
        if tasks != self.tasks || !ranges().all(alone) {
            return None;
        }
        let mut cost: f64 = ranges().map(|range| range.cost).sum();
        for rule in &self.rules {
            match (rule.miss(chosen), rule.strictness) {
                (0, _) => {}
                (_, Strictness::Hard) => return None,
                (miss, Strictness::Soft(weight)) => cost += weight * (miss * miss) as f64,
            }
        }
        let mut clashes = 0;
        for group in &self.conflicts.groups {
            match group.iter().filter(|range| chosen.contains(range)).count() {
                0 | 1 => {}
                2 => clashes += 1,
                _ => return None,
            }
        }
        (clashes <= self.conflicts.most_clashes)
            .then_some(cost + clashes as f64 * self.conflicts.clash_cost)
    }

    fn solve_among(&self, shortlist: &[usize]) -> Result<Choice, Failure> {
        let (program, variables) = self.program(shortlist);
        let solution = program.with_cheap_nodes().solve(NODES)?;
        let chosen = shortlist.iter().zip(variables).filter(|&(_, v)| solution.is_set(v));
        let mut ranges: Vec<usize> = chosen.map(|(&range, _)| range).collect();
        ranges.sort_unstable();
        let cost = self.cost(&ranges).ok_or(Failure::Stopped)?;
        Ok(Choice { ranges, cost, gap: cost - solution.bound })
    }

    /// The integer program over some of the ranges, and the variable of each.
    fn program(&self, shortlist: &[usize]) -> (Program, Vec<Variable>) {
        let mut program = Program::default();
        let variables: Vec<Variable> =
            shortlist.iter().map(|&range| program.binary(self.ranges[range].cost)).collect();
        let listed = || shortlist.iter().copied().zip(variables.iter().copied());

        let tasks = self.tasks as f64;
        let lengths = listed().map(|(range, v)| (v, self.ranges[range].steps.len() as f64));
        program.constrain(lengths, tasks..=tasks);

        let mut by_sequence = BTreeMap::<usize, Vec<(Variable, f64)>>::new();
        for (range, variable) in listed() {
            by_sequence.entry(self.ranges[range].sequence).or_default().push((variable, 1.0));
        }
        for alternatives in by_sequence.into_values() {
            program.constrain(alternatives, ..=1.0);
        }

        for rule in &self.rules {
            let mut sum: Vec<_> = listed().map(|(r, v)| (v, rule.amounts[r] as f64)).collect();
            if let Strictness::Soft(weight) = rule.strictness {
                // x² is the sum of the first x odd numbers, and the cheapest slack is used first.
                let odd_costs = (1..).step_by(2).map(|odd| weight * f64::from(odd));
                let reach = self.most_amount(rule);
                let excess = reach.saturating_sub(*rule.wanted.end());
                for (sign, units) in [(1.0, *rule.wanted.start()), (-1.0, excess)] {
                    let slack = odd_costs.clone().take(units);
                    sum.extend(slack.map(|cost| (program.real(cost, 1.0), sign)));
                }
            }
            program.constrain(sum, *rule.wanted.start() as f64..=*rule.wanted.end() as f64);
        }

        let mut variable_of = vec![None; self.ranges.len()];
        listed().for_each(|(range, variable)| variable_of[range] = Some(variable));
        let mut clashes = Vec::new();
        for group in &self.conflicts.groups {
            let members = group.iter().filter_map(|&range| Some((variable_of[range]?, 1.0)));
            if members.clone().nth(1).is_some() {
                let clash = program.real(self.conflicts.clash_cost, 1.0);
                program.constrain(members.chain([(clash, -1.0)]), ..=1.0);
                clashes.push((clash, 1.0));
            }
        }
        program.constrain(clashes, ..=self.conflicts.most_clashes as f64);
        (program, variables)
    }

    /// No choice has a larger sum under this rule.
    fn most_amount(&self, rule: &Rule) -> usize {
        let ranges = self.ranges.iter().zip(&rule.amounts);
        let if_all_alike = ranges.map(|(range, amount)| amount * self.tasks / range.steps.len());
        if_all_alike.max().unwrap_or(0)
    }
}

impl Rule {
    /// The rule's sum over some ranges.
    pub fn sum(&self, chosen: &[usize]) -> usize {
        chosen.iter().map(|&range| self.amounts[range]).sum()
    }

    /// How far that sum is from where it should lie.
    pub fn miss(&self, chosen: &[usize]) -> usize {
        let sum = self.sum(chosen);
        sum.abs_diff(sum.clamp(*self.wanted.start(), *self.wanted.end()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::subsequence, test_runner::RngSeed};

    use super::*;

    fn problems(ranges: usize, longest: usize) -> impl Strategy<Value = Problem> {
        let range = (0..ranges / 2, 2..=longest, 0.0..20.0)
            .prop_map(|(sequence, length, cost)| Range { sequence, steps: 0..length, cost });
        let strictness = prop_oneof![Just(Strictness::Hard), (0.5..3.0).prop_map(Strictness::Soft)];
        let rule = (vec(0..5usize, ranges), 0..7usize, 0..4usize, strictness).prop_map(
            |(amounts, least, width, strictness)| Rule {
                amounts,
                wanted: least..=least + width,
                strictness,
            },
        );
        let group = subsequence((0..ranges).collect::<Vec<_>>(), 2..=ranges / 2);
        let conflicts = (vec(group, 0..4), 0.0..9.0, 0..3usize).prop_map(
            |(groups, clash_cost, most_clashes)| Conflicts { groups, clash_cost, most_clashes },
        );
        (4..8usize, vec(range, ranges), vec(rule, 0..3), conflicts).prop_map(
            |(tasks, ranges, rules, conflicts)| Problem { tasks, ranges, rules, conflicts },
        )
    }

    /// The least cost of all choices that extend `chosen` with later ranges.
    fn exhaustive(problem: &Problem, chosen: &mut Vec<usize>, tasks: usize) -> Option<f64> {
        if tasks >= problem.tasks {
            return problem.cost(chosen);
        }
        let next = chosen.last().map_or(0, |last| last + 1);
        let costs = (next..problem.ranges.len()).filter_map(|range| {
            chosen.push(range);
            let cost = exhaustive(problem, chosen, tasks + problem.ranges[range].steps.len());
            chosen.pop();
            cost
        });
        costs.min_by(f64::total_cmp)
    }

    fn assert_optimal(problem: &Problem) {
        match (problem.solve(), exhaustive(problem, &mut Vec::new(), 0)) {
            (Ok(choice), Some(best)) => {
                assert!((choice.cost - best).abs() < 1e-4, "{choice:?} is not at {best}");
                assert_eq!(choice.gap, 0.0);
            }
            (answer, best) => assert_eq!((answer, best), (Err(Failure::Infeasible), None)),
        }
    }

    fn cases(cases: u32) -> ProptestConfig {
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() }
    }

    proptest! {
        #![proptest_config(cases(150))]
        #[test]
        fn small_problems_get_the_answer_of_exhaustive_search(problem in problems(14, 5)) {
            assert_optimal(&problem);
        }
    }

    proptest! {
        #![proptest_config(cases(10))]
        #[test]
        fn a_shortlist_loses_nothing(problem in problems(FIRST_SHORTLIST + 100, 7)) {
            assert_optimal(&Problem { tasks: 5, ..problem });
        }
    }

    #[test]
    fn a_soft_rule_costs_the_square_of_its_miss() {
        let range = |sequence, cost| Range { sequence, steps: 0..2, cost };
        let problem = Problem {
            tasks: 4,
            ranges: vec![range(0, 1.0), range(1, 2.0)],
            rules: vec![Rule {
                amounts: vec![1, 0],
                wanted: 4..=9,
                strictness: Strictness::Soft(2.0),
            }],
            conflicts: Conflicts { groups: vec![vec![0, 1]], clash_cost: 100.0, most_clashes: 1 },
        };
        assert_eq!(problem.solve(), Ok(Choice { ranges: vec![0, 1], cost: 121.0, gap: 0.0 }));
    }
}
