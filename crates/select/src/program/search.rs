//! Branch and bound over whole ranges.
//!
//! A node has chosen some ranges and holds the candidates that go with them. It bounds each, and
//! tries them from the lowest bound up. Each branch gets only the later candidates that could still
//! beat the best choice, so no choice is seen twice, the lists shrink fast, and the bounds that are
//! computed from them rise.

use super::{
    Problem, Range, Rule, Strictness, Subsequence,
    bounds::{self, Candidate},
    progress::Progress,
};

/// Steps of a few nanoseconds each. Of 41 real sets of 30 tasks, none needed a third of this.
pub(super) const EFFORT: usize = 300_000_000;

/// Searches until the problem is settled or about `effort` steps are spent.
pub(super) fn run(problem: &Problem, effort: usize) -> Progress {
    let fitting = problem.ranges.iter().enumerate().filter(|it| it.1.steps.len() <= problem.tasks);
    let candidates = fitting.map(|(range, Range { steps, cost, .. })| Candidate {
        range,
        length: steps.len(),
        clashes: 0,
        cost: *cost,
        bound: f64::MIN,
    });
    // Bounds come from rules, so there has to be one.
    let no_rule = [Rule {
        amounts: vec![0; problem.ranges.len()],
        wanted: 0..=0,
        strictness: Strictness::Hard,
    }];
    let mut search = Search {
        problem,
        rules: if problem.rules.is_empty() { &no_rule } else { &problem.rules },
        groups: Groups::new(problem),
        chosen: Vec::new(),
        effort,
        progress: Progress::default(),
    };
    let root = Node { room: problem.tasks, clashes: 0, cost: 0.0 };
    let open = search.complete(root, candidates.collect());
    Progress {
        bound: open.first().map_or(f64::INFINITY, |it| it.bound),
        open: open.iter().map(|it| it.range).collect(),
        ..search.progress
    }
}

struct Search<'a> {
    problem: &'a Problem,
    rules: &'a [Rule],
    groups: Groups<'a>,
    chosen: Vec<usize>,
    /// What is left of it.
    effort: usize,
    progress: Progress,
}

/// What the chosen ranges add up to.
#[derive(Clone, Copy)]
struct Node {
    /// How many tasks are lacking.
    room: usize,
    clashes: usize,
    /// Without what the rules charge.
    cost: f64,
}

impl Search<'_> {
    /// Tries to complete the chosen ranges. Returns the candidates that were left when the effort
    /// ran out, by their bounds.
    fn complete(&mut self, node: Node, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        let steps = bounds::update(&mut candidates, node.room, self.rules, &self.chosen);
        self.spend(steps);
        candidates.retain(|it| self.progress.is_beaten_by(node.cost + it.bound));
        candidates.sort_by(|a, b| a.bound.total_cmp(&b.bound));

        let mut open = &candidates[..];
        while let Some((next, later)) = open.split_first() {
            let is_exhausted = self.branch(node, next, later);
            let rest = if is_exhausted { later } else { open };
            let promising = |it: &Candidate| self.progress.is_beaten_by(node.cost + it.bound);
            open = &rest[..rest.partition_point(promising)];
            if self.effort == 0 {
                break;
            }
        }
        open.to_vec()
    }

    /// Chooses `next`, and others from `later`. Returns whether it tried all that had promise.
    fn branch(&mut self, node: Node, next: &Candidate, later: &[Candidate]) -> bool {
        let node = Node {
            room: node.room - next.length,
            clashes: node.clashes + next.clashes,
            cost: node.cost + next.cost,
        };
        self.chosen.push(next.range);
        let is_exhausted = if node.room == 0 {
            let charges = self.rules.iter().map(|rule| rule.cost(rule.sum(&self.chosen)));
            self.progress.offer(&self.chosen, node.cost + charges.sum::<f64>());
            true
        } else {
            let range = &self.problem.ranges[next.range];
            let steps = self.groups.enter(range);
            self.spend(steps + later.len());
            let candidates = later.iter().filter_map(|it| self.beside(range, node, it)).collect();
            let left = self.complete(node, candidates);
            self.groups.leave(range);
            left.is_empty()
        };
        self.chosen.pop();
        is_exhausted
    }

    /// What becomes of a candidate now that `newest` is chosen.
    fn beside(&self, newest: &Range, node: Node, candidate: &Candidate) -> Option<Candidate> {
        let Problem { ranges, conflicts, .. } = self.problem;
        let range = &ranges[candidate.range];
        if candidate.length > node.room || range.sequence == newest.sequence {
            return None;
        }
        let clashes = candidate.clashes + self.groups.new_clashes(range)?;
        let cost = range.cost + clashes as f64 * conflicts.clash_cost;
        (node.clashes + clashes <= conflicts.most_clashes).then_some(Candidate {
            clashes,
            cost,
            ..*candidate
        })
    }

    fn spend(&mut self, steps: usize) {
        self.effort = self.effort.saturating_sub(steps);
    }
}

/// Which conflict groups the chosen ranges reach into.
struct Groups<'a> {
    all: &'a [Vec<Subsequence>],
    /// For each sequence, its subsequences with the positions of their groups.
    of_sequence: Vec<Vec<(&'a Subsequence, usize)>>,
    /// For each group, how many chosen ranges reach into it.
    loads: Vec<u8>,
    /// For each sequence, its subsequences in the groups that were entered last, with their loads.
    entered: Vec<Vec<(&'a Subsequence, u8)>>,
}

impl<'a> Groups<'a> {
    fn new(problem: &'a Problem) -> Self {
        let all = &problem.conflicts.groups;
        let in_groups = all.iter().flatten().map(|part| part.sequence);
        let sequences = problem.ranges.iter().map(|range| range.sequence).chain(in_groups);
        let mut of_sequence = vec![Vec::new(); sequences.max().map_or(0, |last| last + 1)];
        for (group, subsequences) in all.iter().enumerate() {
            subsequences.iter().for_each(|part| of_sequence[part.sequence].push((part, group)));
        }
        let entered = vec![Vec::new(); of_sequence.len()];
        Self { all, of_sequence, loads: vec![0; all.len()], entered }
    }

    /// Notes that a range is chosen. Returns about how many steps that took.
    fn enter(&mut self, range: &Range) -> usize {
        let mut steps = self.entered.len();
        self.entered.iter_mut().for_each(Vec::clear);
        for &(_, group) in self.of_sequence[range.sequence].iter().filter(|it| range.meets(it.0)) {
            self.loads[group] += 1;
            for part in &self.all[group] {
                self.entered[part.sequence].push((part, self.loads[group]));
            }
            steps += self.all[group].len();
        }
        steps
    }

    fn leave(&mut self, range: &Range) {
        for &(_, group) in self.of_sequence[range.sequence].iter().filter(|it| range.meets(it.0)) {
            self.loads[group] -= 1;
        }
    }

    /// How often a range clashes with the one chosen last, or `None` if it would be a third.
    fn new_clashes(&self, range: &Range) -> Option<usize> {
        let met = self.entered[range.sequence].iter().filter(|(part, _)| range.meets(part));
        met.map(|&(_, load)| (load == 1).then_some(1)).sum()
    }
}
