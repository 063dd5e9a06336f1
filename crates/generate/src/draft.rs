//! The task that a generator is writing.

use std::fmt::{Display, Write};

use rustc_hash::FxHashSet;

use crate::Graph;

/// A task under construction. Objects, facts, goals and plan steps may come in any order.
#[derive(Default)]
pub struct Draft {
    /// The name of every object, each after a space.
    names: String,
    comments: String,
    objects: String,
    init: String,
    goals: String,
    negative_goals: String,
    plan: String,
    conditions: String,
    has_open_condition: bool,
    metric: Option<String>,
    domain: Option<String>,
}

/// A generated task, as PDDL text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The problem file.
    pub problem: String,
    /// A plan for it, seldom an optimal one.
    pub plan: String,
    /// The task's own domain file, where [`Generator::domain`](crate::Generator::domain) does not serve all tasks.
    pub domain: Option<String>,
}

/// An object of a [`Draft`], or a constant of its domain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    start: u32,
    end: u32,
}

/// The type of the objects in a domain without types.
pub const UNTYPED: &str = "";

const INDENT: &str = "    ";

/// A list of objects goes on in the next line once it has passed this column.
const LINE_WIDTH: usize = 80;

impl Draft {
    /// Declares `count` objects of a type, named `prefix1`, `prefix2` and so on.
    pub fn objects(&mut self, prefix: &str, count: usize, kind: &str) -> Vec<Object> {
        self.numbered(prefix, 1, count, kind)
    }

    /// Declares objects for the numbers `0..=highest`, named `prefix0`, `prefix1` and so on.
    pub fn counter(&mut self, prefix: &str, highest: usize, kind: &str) -> Vec<Object> {
        self.numbered(prefix, 0, highest, kind)
    }

    /// Declares a few objects by name.
    pub fn named<const N: usize>(&mut self, names: [&str; N], kind: &str) -> [Object; N] {
        let objects = names.map(|name| self.name(&name));
        self.list(&objects, kind);
        objects
    }

    /// Declares objects with computed names.
    pub fn declare(&mut self, names: impl Iterator<Item: Display>, kind: &str) -> Vec<Object> {
        let objects: Vec<_> = names.map(|name| self.name(&name)).collect();
        self.list(&objects, kind);
        objects
    }

    /// Refers to a constant, which the domain file declares.
    pub fn constant(&mut self, name: &str) -> Object {
        self.name(&name)
    }

    /// Adds a fact to the initial state.
    pub fn fact(&mut self, predicate: &str, arguments: &[Object]) {
        line(&mut self.init, INDENT, predicate, arguments, &self.names);
    }

    /// Gives a function its initial value.
    pub fn value(&mut self, function: &str, arguments: &[Object], value: impl Display) {
        self.init.push_str(INDENT);
        atom(&mut self.init, "(= ", function, arguments, &self.names);
        writeln!(self.init, " {value})").expect(INFALLIBLE);
    }

    /// Adds a fact to the goal.
    pub fn goal(&mut self, predicate: &str, arguments: &[Object]) {
        line(&mut self.goals, INDENT, predicate, arguments, &self.names);
    }

    /// Adds the negation of a fact to the goal.
    pub fn goal_not(&mut self, predicate: &str, arguments: &[Object]) {
        line(&mut self.negative_goals, INDENT, predicate, arguments, &self.names);
    }

    /// A function of some objects, as it is written within a [condition](Self::condition).
    pub fn term(&self, function: &str, arguments: &[Object]) -> String {
        let mut text = String::new();
        atom(&mut text, "", function, arguments, &self.names);
        text
    }

    /// Adds any condition to the goal, such as a comparison of numbers.
    pub fn condition(&mut self, text: impl Display, holds_initially: bool) {
        writeln!(self.conditions, "{INDENT}{text}").expect(INFALLIBLE);
        self.has_open_condition |= !holds_initially;
    }

    /// Adds a step to the witness plan.
    pub fn step(&mut self, action: &str, arguments: &[Object]) {
        line(&mut self.plan, "", action, arguments, &self.names);
    }

    /// Adds the same step some times in a row.
    pub fn steps(&mut self, times: usize, action: &str, arguments: &[Object]) {
        (0..times).for_each(|_| self.step(action, arguments));
    }

    /// Adds the steps that take a number from one value to another: the first action lowers it by
    /// 1, and the second raises it.
    pub fn count(
        &mut self,
        [from, to]: [usize; 2],
        [lower, raise]: [&str; 2],
        arguments: &[Object],
    ) {
        self.steps(from.abs_diff(to), if to < from { lower } else { raise }, arguments);
    }

    /// Makes `total-cost` the metric. Without one, planners take every action to cost 1.
    pub fn minimize_cost(&mut self) {
        self.minimize("total-cost");
    }

    /// Makes a function without arguments the metric, and lets it start at 0.
    pub fn minimize(&mut self, function: &str) {
        self.value(function, &[], 0);
        self.metric = Some(format!("  (:metric minimize ({function}))\n"));
    }

    /// Adds a line to the comment above the problem.
    pub fn comment(&mut self, text: &str) {
        self.comments.extend(["; ", text, "\n"]);
    }

    /// Gives this task a domain file of its own.
    pub fn set_domain(&mut self, domain: String) {
        self.domain = Some(domain);
    }

    /// States a predicate of each object.
    pub fn each(&mut self, predicate: &str, objects: &[Object]) {
        for &object in objects {
            self.fact(predicate, &[object]);
        }
    }

    /// Relates each object to the one after it.
    pub fn chain(&mut self, predicate: &str, objects: &[Object]) {
        for pair in objects.windows(2) {
            self.fact(predicate, pair);
        }
    }

    /// Relates each object to the one before it.
    pub fn chain_backwards(&mut self, predicate: &str, objects: &[Object]) {
        for pair in objects.windows(2) {
            self.fact(predicate, &[pair[1], pair[0]]);
        }
    }

    /// Relates each object to every later one.
    pub fn total_order(&mut self, predicate: &str, objects: &[Object]) {
        for (index, &earlier) in objects.iter().enumerate() {
            for &later in &objects[index + 1..] {
                self.fact(predicate, &[earlier, later]);
            }
        }
    }

    /// Relates any number, one of the `addends` and their sum, as far as the counter reaches.
    pub fn addition_table(&mut self, predicate: &str, counter: &[Object], addends: &[usize]) {
        for (number, &object) in counter.iter().enumerate() {
            for &addend in addends {
                if let Some(&sum) = counter.get(number + addend) {
                    self.fact(predicate, &[object, counter[addend], sum]);
                }
            }
        }
    }

    /// Relates the ends of every edge, in both directions.
    pub fn edges(&mut self, predicate: &str, graph: &Graph, nodes: &[Object]) {
        for (from, to) in graph.arcs() {
            self.fact(predicate, &[nodes[from], nodes[to]]);
        }
    }

    /// Whether the goal is empty or holds in the initial state.
    pub(crate) fn is_trivial(&self) -> bool {
        let mut unmet: FxHashSet<_> = self.goals.lines().collect();
        let forbidden: FxHashSet<_> = self.negative_goals.lines().collect();
        for fact in self.init.lines() {
            if forbidden.contains(fact) {
                return false;
            }
            unmet.remove(fact);
        }
        unmet.is_empty() && !self.has_open_condition
    }

    pub(crate) fn finish(self, name: &str, domain_name: &str) -> Task {
        let Self { comments, objects, init, mut goals, .. } = self;
        for fact in self.negative_goals.lines() {
            goals.extend([INDENT, "(not ", fact.trim_start(), ")\n"]);
        }
        goals.push_str(&self.conditions);
        let metric = self.metric.as_deref().unwrap_or_default();
        // The initial state is the bulk of a problem, so the rest is added to it.
        let mut problem = init;
        let head = format!(
            "{comments}(define (problem {name}-task)\n  (:domain {domain_name})\n  \
             (:objects\n{objects}  )\n  (:init\n"
        );
        problem.insert_str(0, &head);
        problem.extend(["  )\n  (:goal (and\n", &goals, "  ))\n", metric, ")\n"]);
        Task { problem, plan: self.plan, domain: self.domain }
    }

    fn numbered(&mut self, prefix: &str, first: usize, last: usize, kind: &str) -> Vec<Object> {
        let objects: Vec<_> =
            (first..=last).map(|number| self.name(&format_args!("{prefix}{number}"))).collect();
        self.list(&objects, kind);
        objects
    }

    fn name(&mut self, name: &dyn Display) -> Object {
        let offset = |names: &str| u32::try_from(names.len()).expect("within the size limit");
        let start = offset(&self.names);
        write!(self.names, " {name}").expect(INFALLIBLE);
        Object { start, end: offset(&self.names) }
    }

    fn list(&mut self, objects: &[Object], kind: &str) {
        let mut rest = objects.iter().peekable();
        while rest.peek().is_some() {
            let line_end = self.objects.len() + LINE_WIDTH;
            self.objects.push_str(&INDENT[1..]);
            while let Some(object) = rest.next_if(|_| self.objects.len() < line_end) {
                self.objects.push_str(object.spaced_name(&self.names));
            }
            if kind != UNTYPED {
                self.objects.extend([" - ", kind]);
            }
            self.objects.push('\n');
        }
    }
}

impl Object {
    fn spaced_name(self, names: &str) -> &str {
        &names[self.start as usize..self.end as usize]
    }
}

const INFALLIBLE: &str = "a string takes any text";

fn line(text: &mut String, indent: &str, head: &str, arguments: &[Object], names: &str) {
    atom(text, indent, head, arguments, names);
    text.push('\n');
}

fn atom(text: &mut String, before: &str, head: &str, arguments: &[Object], names: &str) {
    text.push_str(before);
    text.push('(');
    text.push_str(head);
    for argument in arguments {
        text.push_str(argument.spaced_name(names));
    }
    text.push(')');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_becomes_a_problem_and_a_plan() {
        let mut task = Draft::default();
        let levels = task.counter("n", 2, "level");
        task.objects("ghost", 0, "ghost");
        let home = task.constant("home");
        task.comment("small");
        task.chain("next", &levels);
        task.value("toll", &[home], 7);
        task.minimize_cost();
        task.goal("at", &[levels[2]]);
        task.goal_not("tired", &[]);
        task.step("go", &[home, levels[2]]);
        let task = task.finish("hill", "hills");
        let expected = "\
; small
(define (problem hill-task)
  (:domain hills)
  (:objects
    n0 n1 n2 - level
  )
  (:init
    (next n0 n1)
    (next n1 n2)
    (= (toll home) 7)
    (= (total-cost) 0)
  )
  (:goal (and
    (at n2)
    (not (tired))
  ))
  (:metric minimize (total-cost))
)
";
        assert_eq!(task.problem, expected);
        assert_eq!(task.plan, "(go home n2)\n");
    }

    #[test]
    fn a_task_is_trivial_until_a_goal_is_false() {
        let mut task = Draft::default();
        let [a, b] = task.named(["a", "b"], UNTYPED);
        assert!(task.is_trivial());
        task.goal("on", &[a]);
        assert!(!task.is_trivial());
        task.fact("on", &[a]);
        task.goal_not("on", &[b]);
        assert!(task.is_trivial());
        task.fact("on", &[b]);
        assert!(!task.is_trivial());
    }
}
