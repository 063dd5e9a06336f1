//! From instantiated rules to a [`NumericTask`], whose states hold only what matters.

use bdl_pddl::Problem;

use crate::{
    Assignment, Inequality, Linear, NumericEffect, NumericTask, Result, Test,
    fluents::Fluents,
    propositional::{Literal, Propositional, Role, atom_of, is_positive},
};

pub(crate) fn compact(mut source: Propositional, problem: &Problem) -> Result<NumericTask> {
    let metric = match &problem.metric {
        Some(metric) => source
            .fluents
            .linear(&metric.expression, problem, &[])?
            .times(if metric.is_maximized { -1.0 } else { 1.0 }),
        None => Linear::fluent(Fluents::TOTAL_TIME),
    };
    let mut task = NumericTask::default();
    let tests = name_tests(&source, &mut task);
    let conjunction = |literals: &[Literal]| {
        let test = |&literal: &Literal| match tests[atom_of(literal) as usize]
            .expect("every condition has a test")
        {
            Test::Atom(atom, _) => Test::Atom(atom, is_positive(literal)),
            other => other,
        };
        let mut tests: Vec<Test> = literals.iter().map(test).collect();
        tests.sort_unstable();
        tests
    };
    task.goal = conjunction(&source.goal);

    let mut assignments = source.assignments.into_iter().peekable();
    for (rule, ((conditions, effects), role)) in (0..).zip(source.rules.iter().zip(&source.roles)) {
        let mut effect =
            NumericEffect { condition: conjunction(conditions), ..NumericEffect::default() };
        for &literal in effects {
            match tests[atom_of(literal) as usize] {
                Some(Test::Atom(atom, _)) => effect.atoms.push((atom, is_positive(literal))),
                Some(Test::Disjunction(at)) => {
                    task.disjunctions[at as usize].push(effect.condition.clone())
                }
                Some(Test::Inequality(_)) | None => {}
            }
        }
        while let Some((_, assignment)) = assignments.next_if(|it| it.0 == rule) {
            // Even a factor of 0 passes on that the amount has no value.
            effect.cost =
                effect.cost.plus(metric.factor(assignment.fluent), &assignment.difference());
            effect.assignments.push(assignment);
        }
        require_values(&mut effect, &source.fluents.initial);
        match role {
            Role::Operator(_) => {
                effect.cost.constant += metric.factor(Fluents::TOTAL_TIME);
                task.operators.push(vec![effect]);
            }
            Role::Effect(_) => {
                task.operators.last_mut().expect("it follows its operator").push(effect)
            }
            Role::Axiom => {}
        }
    }
    task.steps = source.steps;
    keep_fluents_that_matter(&mut task, &source.fluents.initial);
    Ok(task)
}

/// An amount without a value keeps its operator from applying, also if the fluent that it changes is
/// then dropped. Adding 0 to the fluents in question has just that effect.
fn require_values(effect: &mut NumericEffect, initial: &[f64]) {
    let read = effect.assignments.iter().flat_map(|it| &it.value.terms).map(|term| term.0);
    let checks: Vec<_> = read
        .filter(|&fluent| initial[fluent as usize].is_nan())
        .map(|fluent| Assignment { fluent, is_additive: true, value: Linear::default() })
        .collect();
    effect.assignments.splice(..0, checks);
}

/// For each atom of the source that some condition has, the test of whether it is true.
fn name_tests(source: &Propositional, task: &mut NumericTask) -> Vec<Option<Test>> {
    let mut tests = vec![None; source.atoms()];
    for (atom, inequality) in &source.inequalities {
        tests[*atom as usize] = Some(Test::Inequality(task.inequalities.len() as u32));
        task.inequalities.push(inequality.clone());
    }
    for atom in (0..source.atoms()).filter(|&atom| source.strata[atom].is_some()) {
        tests[atom] = Some(Test::Disjunction(task.disjunctions.len() as u32));
        task.disjunctions.push(Vec::new());
    }
    for atom in source.rules.conditions.items().iter().chain(&source.goal).map(|&it| atom_of(it)) {
        tests[atom as usize].get_or_insert_with(|| {
            task.initial_atoms.push(atom < source.initial);
            Test::Atom(task.initial_atoms.len() as u32 - 1, true)
        });
    }
    tests
}

/// A fluent that no operator changes becomes a constant, and one that nothing reads is dropped.
fn keep_fluents_that_matter(task: &mut NumericTask, initial: &[f64]) {
    let mut writers: Vec<Vec<&Assignment>> = vec![Vec::new(); initial.len()];
    let effects = || task.operators.iter().flatten();
    effects().flat_map(|it| &it.assignments).for_each(|it| writers[it.fluent as usize].push(it));
    let read = task.inequalities.iter().map(|it| &it.surplus).chain(effects().map(|it| &it.cost));
    let mut open: Vec<u32> = read.flat_map(|it| &it.terms).map(|term| term.0).collect();
    // Whether such a one has got a value decides if an operator can increase it.
    open.extend((0..initial.len() as u32).filter(|&it| initial[it as usize].is_nan()));
    let mut matters = vec![false; initial.len()];
    while let Some(fluent) = open.pop() {
        let writers = &writers[fluent as usize];
        if !writers.is_empty() && !std::mem::replace(&mut matters[fluent as usize], true) {
            open.extend(writers.iter().flat_map(|it| &it.value.terms).map(|term| term.0));
        }
    }

    let mut numbers = vec![None; initial.len()];
    for fluent in (0..initial.len()).filter(|&fluent| matters[fluent]) {
        numbers[fluent] = Some(task.initial_values.len() as u32);
        task.initial_values.push(initial[fluent]);
    }
    let renumber = |linear: &mut Linear| {
        let terms = std::mem::take(&mut linear.terms);
        for (fluent, factor) in terms {
            match numbers[fluent as usize] {
                Some(new) => linear.terms.push((new, factor)),
                None => linear.constant += factor * initial[fluent as usize],
            }
        }
    };
    task.inequalities.iter_mut().for_each(|Inequality { surplus, .. }| renumber(surplus));
    for effect in task.operators.iter_mut().flatten() {
        renumber(&mut effect.cost);
        effect.assignments.retain_mut(|assignment| {
            renumber(&mut assignment.value);
            numbers[assignment.fluent as usize].map(|new| assignment.fluent = new).is_some()
        });
    }
}
