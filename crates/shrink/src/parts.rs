//! The parts that a task can lose, and the task without some of them.

use std::collections::BTreeSet;

use bdl_pddl::{Action, Atom, Condition, Domain, Effect, Facts, Omitted, Problem, Step, Term};

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Goal,
    Object,
    Action,
    Predicate,
    Fact,
    Precondition,
    Effect,
}

impl Kind {
    /// In the order in which they are tried.
    pub(crate) const ALL: [Self; 7] = [
        Self::Goal,
        Self::Object,
        Self::Action,
        Self::Predicate,
        Self::Fact,
        Self::Precondition,
        Self::Effect,
    ];
    /// The first so many kinds are coarse: removing one never edits the body of an action.
    pub(crate) const COARSE: usize = 3;

    /// For each part of this kind, whether the steps are known to use it.
    pub(crate) fn usage(self, domain: &Domain, problem: &Problem, steps: &[Step]) -> Vec<bool> {
        let actions = || domain.all_actions().map(|(_, action)| action);
        let names: BTreeSet<&str> = steps
            .iter()
            .flat_map(|step| step.arguments.iter().chain([&step.action]))
            .map(|it| &**it)
            .collect();
        let count = match self {
            Self::Object => {
                return problem.objects.names().map(|name| names.contains(name)).collect();
            }
            Self::Action => {
                return domain.actions.names().map(|name| names.contains(name)).collect();
            }
            Self::Goal => problem.goal_count(),
            Self::Predicate => domain.predicates.len(),
            Self::Fact => problem.init.len(),
            Self::Precondition => {
                actions().map(|action| action.precondition.conjuncts().len()).sum()
            }
            Self::Effect => actions().map(|action| action.effects.len()).sum(),
        };
        vec![false; count]
    }

    /// The texts without the parts at these positions, and without what mentions them.
    pub(crate) fn without(
        self,
        domain: &Domain,
        problem: &Problem,
        positions: &[usize],
    ) -> [String; 2] {
        let (mut domain, mut problem, mut omitted) =
            (domain.clone(), problem.clone(), Omitted::default());
        let removed: BTreeSet<u32> = positions.iter().map(|&at| at as u32).collect();
        let mut positions = 0..;
        let mut stays = || positions.next().is_some_and(|at| !removed.contains(&at));
        match self {
            Self::Goal => retain(&mut problem.goal, |_| stays()),
            Self::Action => removed.iter().for_each(|&name| domain.actions[name].clear()),
            Self::Precondition => {
                edit(&mut domain, |action| retain(&mut action.precondition, |_| stays()))
            }
            Self::Effect => edit(&mut domain, |action| action.effects.retain(|_| stays())),
            Self::Fact => {
                let mut init = Facts::default();
                problem
                    .init
                    .iter()
                    .filter(|_| stays())
                    .for_each(|(symbol, objects)| _ = init.insert(symbol, objects));
                problem.init = init;
            }
            Self::Object => {
                let is_gone =
                    |term: &Term| matches!(term, Term::Object(object) if removed.contains(object));
                retain(&mut problem.goal, |goal| {
                    !mentions(goal, &|atom, _| atom.terms.iter().any(is_gone))
                });
                omitted.objects = removed;
            }
            Self::Predicate => {
                let is_gone =
                    |atom: &Atom, is_function: bool| !is_function && removed.contains(&atom.symbol);
                retain(&mut problem.goal, |goal| !mentions(goal, &is_gone));
                domain.axioms.retain(|axiom| {
                    !removed.contains(&axiom.predicate) && !mentions(&axiom.body, &is_gone)
                });
                edit(&mut domain, |action| {
                    retain(&mut action.precondition, |part| !mentions(part, &is_gone));
                    action.effects.retain(|effect| !is_mentioned_by(effect, &is_gone));
                });
                omitted.predicates = removed;
            }
        }
        [domain.to_pddl_without(&omitted), problem.to_pddl_without(&domain, &omitted)]
    }
}

fn edit(domain: &mut Domain, mut change: impl FnMut(&mut Action)) {
    (0..domain.actions.len() as u32)
        .for_each(|name| domain.actions[name].iter_mut().for_each(&mut change));
}

fn retain(condition: &mut Condition, mut stays: impl FnMut(&Condition) -> bool) {
    *condition =
        Condition::And(condition.conjuncts().iter().filter(|part| stays(part)).cloned().collect());
}

/// `test` is also told whether the atom is a function.
fn mentions(condition: &Condition, test: &dyn Fn(&Atom, bool) -> bool) -> bool {
    let mut found = false;
    condition.walk(true, &mut |part, _| match part {
        Condition::Atom(atom) => found |= test(atom, false),
        Condition::Compare(_, sides) => {
            sides.iter().for_each(|side| side.functions(&mut |atom| found |= test(atom, true)))
        }
        _ => {}
    });
    found
}

fn is_mentioned_by(effect: &Effect, test: &dyn Fn(&Atom, bool) -> bool) -> bool {
    let mut found = false;
    effect.walk(&mut |part| match part {
        Effect::Add(atom) | Effect::Delete(atom) => found |= test(atom, false),
        Effect::When(condition, _) => found |= mentions(condition, test),
        _ => {}
    });
    found
}
