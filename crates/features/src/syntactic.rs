//! The 49 PDDL features of Fawcett et al., under their names so that tables can be exchanged.

use bdl_pddl::{Condition, Domain, Effect, Problem};
use rustc_hash::FxHashSet;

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

    let (literals, deletes): (Vec<_>, Vec<_>) =
        actions.iter().map(|action| literals_and_deletes(&action.effects)).unzip();
    let deleting = deletes.iter().filter(|&&count| count > 0).count();
    sheet.ratio("pddlRatioActionsWithNegativeEffectsOverActions", deleting, actions.len());
    let arities = domain.predicates.iter().map(|(_, each)| each.parameters.len()).collect();
    let parts = actions.iter().map(|action| match &action.precondition {
        Condition::And(parts) | Condition::Or(parts) => parts.len(),
        _ => 1,
    });
    for (name, counts) in [
        ("ParamsPerPredicate", arities),
        ("PredicatesPerPrecondition", parts.collect()),
        ("PredicatesPerEffect", literals),
        ("NegationsPerEffect", deletes),
    ] {
        for (statistic, value) in ["Min", "Mean", "Max"].into_iter().zip(min_mean_max(counts)) {
            sheet.put(format!("pddl{statistic}{name}"), value);
        }
    }
    for (name, keyword) in REQUIREMENTS {
        let is_implied = keyword == ":strips" && domain.requirements.is_empty();
        let is_written = domain.requirements.iter().any(|each| each == keyword);
        sheet.flag(format!("pddlRequires{name}"), is_written || is_implied);
    }
    sheet
}

/// A delete that an add beside it overrides does not count.
fn literals_and_deletes(effects: &[Effect]) -> (usize, usize) {
    let adds: FxHashSet<_> = (effects.iter())
        .filter_map(|effect| if let Effect::Add(atom) = effect { Some(atom) } else { None })
        .collect();
    let counts = effects.iter().map(|effect| match effect {
        Effect::Add(_) => (1, 0),
        Effect::Delete(atom) if !adds.contains(atom) => (1, 1),
        Effect::Delete(_) | Effect::Cost(_) | Effect::Update(..) => (0, 0),
        Effect::When(_, inner) | Effect::Forall(_, inner) => literals_and_deletes(inner),
    });
    counts.fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1))
}
