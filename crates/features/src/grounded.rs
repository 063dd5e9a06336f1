//! The sizes of the ground task, and the shape of its causal graph.

use std::time::Instant;

use bdl_ground::{Fact, Lists, Rules, Task};
use rustc_hash::FxHashSet;

use crate::sheet::Sheet;

/// `None` if the deadline passes.
pub(crate) fn compute(task: &Task, deadline: Instant) -> Option<Sheet> {
    let mut sheet = Sheet::default();
    let (variables, operators) = (task.variables.len(), task.operators.len());
    let basic = &task.variables[..task.basic_variables];
    sheet.count("ground_variables", variables);
    sheet.count("ground_derived_variables", variables - basic.len());
    sheet.count("ground_facts", task.facts());
    sheet.count("ground_goals", task.goal.len());
    sheet.count("ground_operators", operators);
    sheet.count("ground_conditional_effects", task.conditional.len());
    sheet.count("ground_axioms", task.axioms.iter().map(Rules::len).sum());
    sheet.ratio("ground_operators_per_fact", operators, task.facts());
    sheet.put(
        "ground_states_log2",
        basic.iter().fold(0.0, |sum, facts| sum + (facts.len() as f64).log2()),
    );
    sheet.spread("ground_variable_size", basic.iter().map(|facts| facts.len()));
    sheet.spread("ground_preconditions", task.operators.conditions.iter().map(<[_]>::len));
    sheet.spread("ground_effects", task.operators.effects.iter().map(<[_]>::len));
    let costs = task.costs.iter().map(|&cost| cost as usize);
    sheet.ratio("ground_free_operator_share", costs.clone().filter(|&c| c == 0).count(), operators);
    sheet.count("ground_distinct_costs", costs.collect::<FxHashSet<_>>().len());

    let successors = causal_graph(task, deadline)?;
    let predecessors = successors.inverted(variables);
    let arcs = successors.items().len();
    let both_ways = (0..).zip(successors.iter()).map(|(variable, after)| {
        after.iter().filter(|&other| predecessors[variable].binary_search(other).is_ok()).count()
    });
    sheet.count("causal_arcs", arcs);
    sheet.ratio("causal_density", arcs, variables * variables.saturating_sub(1));
    sheet.ratio("causal_two_way_share", both_ways.sum(), arcs);
    sheet.ratio("causal_acyclic_share", before_any_cycle(&successors, &predecessors), variables);
    for (direction, ends, lists) in [("in", "roots", &predecessors), ("out", "leaves", &successors)]
    {
        sheet.count(format!("causal_{ends}"), lists.iter().filter(|list| list.is_empty()).count());
        sheet.spread(&format!("causal_{direction}_degree"), lists.iter().map(<[_]>::len));
    }
    Some(sheet)
}

/// For each variable, the others that a rule sets while it reads or sets this one.
fn causal_graph(task: &Task, deadline: Instant) -> Option<Lists> {
    // The variables that each operator or axiom touches, and those that it sets.
    let variable = |&fact: &Fact| task.variable_of[fact as usize];
    let (mut touched, mut set) = (Lists::default(), Lists::default());
    for (operator, (conditions, effects)) in (0..).zip(task.operators.iter()) {
        let nested = |lists| nested(lists, task.conditional_of(operator));
        let effects = effects.iter().chain(nested(&task.conditional.effects));
        let conditions = conditions.iter().chain(nested(&task.conditional.conditions));
        touched.push(conditions.chain(effects.clone()).map(variable));
        set.push(effects.map(variable));
    }
    for (body, head) in task.axioms.iter().flat_map(Rules::iter) {
        touched.push(body.iter().map(variable));
        set.push(head.iter().map(variable));
    }

    let mut graph = Lists::default();
    let mut last_source = vec![u32::MAX; task.variables.len()];
    for (source, rules) in (0..).zip(touched.inverted(task.variables.len()).iter()) {
        last_source[source as usize] = source;
        let targets = rules.chunk_by(u32::eq).flat_map(|same| &set[same[0]]).copied();
        graph.push(
            targets
                .filter(|&to| std::mem::replace(&mut last_source[to as usize], source) != source),
        );
        if Instant::now() > deadline {
            return None;
        }
    }
    Some(graph)
}

fn nested(lists: &Lists, rules: std::ops::Range<u32>) -> impl Iterator<Item = &Fact> + Clone {
    rules.flat_map(|rule| &lists[rule])
}

/// How many variables are neither on a cycle nor after one.
fn before_any_cycle(successors: &Lists, predecessors: &Lists) -> usize {
    let mut waiting: Vec<_> = predecessors.iter().map(<[_]>::len).collect();
    let mut free: Vec<_> =
        (0..waiting.len() as u32).filter(|&v| waiting[v as usize] == 0).collect();
    while let Some(variable) = free.pop() {
        for &next in &successors[variable] {
            waiting[next as usize] -= 1;
            if waiting[next as usize] == 0 {
                free.push(next);
            }
        }
    }
    waiting.iter().filter(|&&count| count == 0).count()
}
