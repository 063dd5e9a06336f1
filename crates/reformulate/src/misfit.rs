//! Why a change cannot be made to a domain.

use bdl_pddl::{Action, Domain};

use crate::Pattern;

/// Why a macro or an entanglement does not fit a domain.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    /// It names an action that the domain lacks.
    #[error("the domain has no action `{0}`")]
    UnknownAction(String),
    /// A plan would not say which action a step means.
    #[error("several actions are called `{0}`")]
    Namesakes(String),
    /// It does not give an action one variable for each parameter.
    #[error("the action has the form `{0}`")]
    Arguments(Pattern),
    /// A step has a feature of PDDL that macros are not composed from.
    #[error("`{action}` has {feature}")]
    NotStrips {
        /// The step's name.
        action: String,
        /// With its article.
        feature: &'static str,
    },
    /// A variable stands for parameters of which neither has the narrower type.
    #[error("`{0}` has two types, and neither includes the other")]
    Types(String),
    /// The first step undoes a precondition of the second.
    #[error("the second step can never follow the first")]
    Contradiction,
    /// The sum of the costs would need a value for each pair of the steps' values.
    #[error("the costs of its steps depend on different parameters")]
    Costs,
    /// An entanglement with the initial state names an atom that its action does not need.
    #[error("`{0}` is not a basic atom that the action always needs")]
    NotNeeded(Pattern),
    /// An entanglement with the goal names an atom that its action does not add.
    #[error("`{0}` is not an atom that the action always adds")]
    NotAdded(Pattern),
}

impl Pattern {
    /// The action that this names, and the number of that name.
    pub(crate) fn find_action<'a>(&self, domain: &'a Domain) -> Result<(u32, &'a Action), Misfit> {
        let name = || self.name.clone();
        let id = domain.actions.find(&self.name).ok_or_else(|| Misfit::UnknownAction(name()))?;
        let [action] = &domain.actions[id][..] else { return Err(Misfit::Namesakes(name())) };
        let all_variables = self.arguments.iter().all(|each| each.starts_with('?'));
        if self.arguments.len() != action.parameters.len() || !all_variables {
            return Err(Misfit::Arguments(Self::of_action(&self.name, action)));
        }
        Ok((id, action))
    }
}
