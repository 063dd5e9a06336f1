//! The 49 PDDL features of Fawcett et al., under their names so that tables can be exchanged.

use bdl_pddl::{Action, Domain, Effect, Problem};

use crate::sheet::{Sheet, min_mean_max};

/// Each flag's name after `pddlRequires`, and the requirement that sets it.
const REQUIREMENTS: [(&str, &str); 24] = [
    ("ADL", ":adl"),
    ("ActionCosts", ":action-costs"),
    ("ConditionalEffects", ":conditional-effects"),
    ("Constraints", ":constraints"),
    ("ContinuousEffects", ":continuous-effects"),
    ("DerivedPredicates", ":derived-predicates"),
    ("DisjunctivePreconditions", ":disjunctive-preconditions"),
    ("DomainAxioms", ":domain-axioms"),
    ("DurationInequalities", ":duration-inequalities"),
    ("DurativeActions", ":durative-actions"),
    ("Equality", ":equality"),
    ("ExistentialPreconditions", ":existential-preconditions"),
    ("Fluents", ":fluents"),
    ("Negation", ":negation"),
    ("NegativePreconditions", ":negative-preconditions"),
    ("NumericFluents", ":numeric-fluents"),
    ("ObjectFluents", ":object-fluents"),
    ("Preferences", ":preferences"),
    ("QuantifiedPreconditions", ":quantified-preconditions"),
    ("SafetyConstraints", ":safety-constraints"),
    ("Strips", ":strips"),
    ("TimedInitialLiterals", ":timed-initial-literals"),
    ("Typing", ":typing"),
    ("UniversalPreconditions", ":universal-preconditions"),
];

pub(crate) fn compute(domain: &Domain, problem: &Problem) -> Sheet {
    let mut sheet = Sheet::default();
    let actions: Vec<_> = domain.all_actions().map(|(_, action)| action).collect();
    let types = domain.types.iter().map(|(_, each)| each.declarations).sum();
    sheet.count("pddlNumActions", actions.len());
    sheet.count("pddlMarksTotalNumActions", actions.len());
    sheet.count("pddlNumPredicates", domain.predicates.len());
    sheet.count("pddlNumTypes", types);
    sheet.flag("pddlHasTypes", types >= 2);
    sheet.count("pddlNumObjects", problem.objects.len() - domain.constants.len());
    sheet.count("pddlNumConstants", domain.constants.len());
    sheet.count("pddlNumConstantsAndObjects", problem.objects.len());
    sheet.count("pddlNumEqualityInitialConditions", problem.objects.len());
    sheet.count("pddlNumInitialConditions", problem.init.len());
    sheet.count("pddlNumFunctionAssignmentsInInitialConditions", problem.values().len());
    sheet.count("pddlNumGoals", problem.goal_count());

    let each = |count: fn(&Action) -> usize| actions.iter().map(|each| count(each)).collect();
    let deletes: Vec<_> = each(|action| count_effects(action, |e| matches!(e, Effect::Delete(_))));
    let deleting = deletes.iter().filter(|&&count| count > 0).count();
    sheet.ratio("pddlRatioActionsWithNegativeEffectsOverActions", deleting, actions.len());
    let arities = domain.predicates.iter().map(|(_, each)| each.parameters.len()).collect();
    let literals =
        each(|action| count_effects(action, |e| matches!(e, Effect::Add(_) | Effect::Delete(_))));
    for (name, counts) in [
        ("ParamsPerPredicate", arities),
        ("PredicatesPerPrecondition", each(|action| action.precondition.conjuncts().len())),
        ("PredicatesPerEffect", literals),
        ("NegationsPerEffect", deletes),
    ] {
        for (statistic, value) in ["Min", "Mean", "Max"].into_iter().zip(min_mean_max(counts)) {
            sheet.put(format!("pddl{statistic}{name}"), value);
        }
    }
    for (name, keyword) in REQUIREMENTS {
        let is_written = domain.requirements.iter().any(|each| each == keyword);
        sheet.flag(format!("pddlRequires{name}"), is_written);
    }
    sheet
}

/// How many of an action's effects, nested ones included, pass a test.
pub(crate) fn count_effects(action: &Action, test: fn(&Effect) -> bool) -> usize {
    let mut count = 0;
    for effect in &action.effects {
        effect.walk(&mut |effect| count += usize::from(test(effect)));
    }
    count
}
