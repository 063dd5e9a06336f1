//! What a STRIPS domain says, whatever its order, its layout and the names of its variables.

use std::collections::BTreeSet;

use bdl::pddl::{Amount, Atom, Condition, Domain, Effect, Term, Variable};
use itertools::Itertools;

/// One line for each declaration, precondition and effect.
pub(super) fn statements(domain: &Domain) -> BTreeSet<String> {
    let types =
        |ids: &[u32]| ids.iter().map(|&id| domain.types.name(id)).sorted().dedup().join("|");
    let signature = |variables: &[Variable]| variables.iter().map(|it| types(&it.types)).join(" ");
    let term = |term: &Term| match *term {
        Term::Variable(slot) => format!("?{slot}"),
        Term::Object(id) => domain.constants.name(id).to_owned(),
    };
    let apply =
        |name: &str, atom: &Atom| format!("({name} {})", atom.terms.iter().map(term).join(" "));
    let fact = |atom: &Atom| apply(domain.predicates.name(atom.symbol), atom);

    let mut lines = BTreeSet::from([format!("domain {}", domain.name)]);
    for (name, (_, kind)) in domain.types.names().zip(domain.types.iter()) {
        lines.insert(format!("type {name}: {}", types(&kind.ancestors)));
    }
    for (name, (_, constant)) in domain.constants.names().zip(domain.constants.iter()) {
        lines.insert(format!("constant {name}: {}", types(&constant.types)));
    }
    for (name, (_, predicate)) in domain.predicates.names().zip(domain.predicates.iter()) {
        lines.insert(format!("predicate {name}: {}", signature(&predicate.parameters)));
    }
    for (name, (_, parameters)) in domain.functions.names().zip(domain.functions.iter()) {
        lines.insert(format!("function {name}: {}", signature(parameters)));
    }
    for (id, action) in domain.all_actions() {
        let name = domain.actions.name(id);
        lines.insert(format!("action {name}: {}", signature(&action.parameters)));
        action.precondition.walk(true, &mut |condition, is_positive| {
            let literal = match condition {
                Condition::Atom(atom) => fact(atom),
                Condition::Equal(a, b) => [a, b].map(term).iter().sorted().join(" = "),
                Condition::And(_) | Condition::Not(_) => return,
                _ => panic!("{name} is not STRIPS"),
            };
            lines.insert(format!("{name} needs {literal} to be {is_positive}"));
        });
        lines.extend(action.effects.iter().map(|effect| match effect {
            Effect::Add(atom) => format!("{name} adds {}", fact(atom)),
            Effect::Delete(atom) => format!("{name} deletes {}", fact(atom)),
            Effect::Cost(Amount::Number(cost)) => format!("{name} costs {cost}"),
            Effect::Cost(Amount::Function(atom)) => {
                format!("{name} costs {}", apply(domain.functions.name(atom.symbol), atom))
            }
            _ => panic!("{name} is not STRIPS"),
        }));
    }
    lines
}
