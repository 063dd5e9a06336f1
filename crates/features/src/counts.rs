//! Further counts and ratios that need only the PDDL. They measure what is used, not what is declared.

use bdl_pddl::{Action, Condition, Domain, Effect, Problem};

use crate::sheet::Sheet;

pub(crate) fn compute(domain: &Domain, problem: &Problem) -> Sheet {
    let mut sheet = Sheet::default();
    let actions = || domain.all_actions().map(|(_, action)| action);
    let predicates = domain.predicates.len();
    let is_static = domain.static_predicates();
    let derived = domain.predicates.iter().filter(|(_, each)| each.stratum.is_some()).count();
    sheet.flag("has_costs", problem.has_costs);
    sheet.count("cost_functions", domain.functions.len() - 1);
    sheet.count("derived_predicates", derived);
    sheet.ratio("static_predicate_share", is_static.iter().filter(|&&is| is).count(), predicates);
    sheet.spread("action_parameters", actions().map(|action| action.parameters.len()));
    sheet.spread(
        "action_adds",
        actions().map(|a| count_effects(a, |e| matches!(e, Effect::Add(_)))),
    );

    let mut share = |name: &str, test: &dyn Fn(&Action) -> bool| {
        let passing = actions().filter(|action| test(action)).count();
        sheet.ratio(format!("{name}_action_share"), passing, actions().count());
    };
    share("negation", &|action| uses(&action.precondition, is_negated_atom));
    share("disjunction", &|action| uses(&action.precondition, is_disjunction));
    share("quantifier", &|action| uses(&action.precondition, is_quantifier));
    share("conditional_effect", &|a| count_effects(a, |e| matches!(e, Effect::When(..))) > 0);
    share("universal_effect", &|a| count_effects(a, |e| matches!(e, Effect::Forall(..))) > 0);

    let (objects, facts, goals) = (problem.objects.len(), problem.init.len(), problem.goal_count());
    let static_facts =
        problem.init.iter().filter(|&(symbol, _)| is_static[symbol as usize]).count();
    let is_met = |goal: &&Condition| match goal {
        Condition::Atom(atom) => {
            problem.init.find(atom.symbol, atom.arguments(&[], &mut Vec::new())).is_some()
        }
        _ => false,
    };
    let met = problem.goal.conjuncts().iter().filter(is_met).count();
    sheet.spread("objects_per_type", domain.types.iter().map(|t| problem.objects_of(&[t.0]).len()));
    sheet.ratio("static_fact_share", static_facts, facts);
    sheet.ratio("facts_per_object", facts, objects);
    sheet.ratio("facts_per_predicate", facts, predicates);
    sheet.ratio("goals_per_object", goals, objects);
    sheet.ratio("goals_per_fact", goals, facts);
    sheet.ratio("initial_goal_share", met, goals);

    // The number of well-typed actions is too large for anything but a logarithm.
    let instances = |action: &Action| -> f64 {
        action.parameters.iter().map(|each| problem.objects_of(&each.types).len() as f64).product()
    };
    let logarithm = actions().map(instances).sum::<f64>().log10();
    sheet.put("typed_actions_log10", logarithm.is_finite().then_some(logarithm));
    sheet
}

/// How many of an action's effects, nested ones included, pass a test.
fn count_effects(action: &Action, test: fn(&Effect) -> bool) -> usize {
    let mut count = 0;
    for effect in &action.effects {
        effect.walk(&mut |effect| count += usize::from(test(effect)));
    }
    count
}

fn uses(condition: &Condition, test: fn(&Condition, bool) -> bool) -> bool {
    let mut found = false;
    condition.walk(true, &mut |inner, positive| found |= test(inner, positive));
    found
}

fn is_negated_atom(condition: &Condition, positive: bool) -> bool {
    !positive && matches!(condition, Condition::Atom(_))
}

fn is_disjunction(condition: &Condition, positive: bool) -> bool {
    matches!((condition, positive), (Condition::Or(_), true) | (Condition::And(_), false))
}

fn is_quantifier(condition: &Condition, _: bool) -> bool {
    matches!(condition, Condition::Exists(..) | Condition::Forall(..))
}
