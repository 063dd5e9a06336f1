//! The macros and entanglements that were tried for one domain.

use std::{collections::BTreeMap, fmt::Display};

use bdl_reformulate::{Candidate, Encoding, Entanglement, Macro};
use serde::Serialize;

/// The encodings that are learned, each into a file of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Macros beside the domain's actions. No plan is lost.
    Macros,
    /// Outer entanglements.
    Entanglements,
    /// The same entanglements, and the macros that are worth having under them.
    Both,
}

impl Kind {
    /// The name of its file.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Macros => "macros.json",
            Self::Entanglements => "entanglements.json",
            Self::Both => "both.json",
        }
    }
}

/// The result of training on one domain.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DomainFindings {
    /// The domain's name in PDDL.
    pub domain: String,
    /// How many training tasks the planner solved.
    pub plans: usize,
    /// The others, each with its outcome. Nothing is learned from them.
    pub unsolved: Vec<String>,
    /// For each action that can be part of no macro, the reason.
    pub unfit_for_macros: Vec<String>,
    /// What was tried for each encoding. For [`Kind::Both`], these are its macros.
    pub findings: BTreeMap<Kind, Vec<Finding>>,
    #[serde(skip)]
    pub(super) encodings: BTreeMap<Kind, Encoding>,
}

/// A macro or an entanglement that was tried.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The macro or entanglement, in words.
    pub change: String,
    /// The steps of the plans that agree with it.
    pub support: usize,
    /// The steps that could have: all of them for a macro, and its action's for an entanglement.
    pub steps: usize,
    /// Why it is not used, if it is not.
    pub rejection: Option<String>,
}

impl DomainFindings {
    /// Whether any of the findings for an encoding is used.
    pub fn accepts_any(&self, kind: Kind) -> bool {
        self.findings.get(&kind).into_iter().flatten().any(|finding| finding.rejection.is_none())
    }

    pub(super) fn add_macros(
        &mut self,
        kind: Kind,
        tried: Vec<Candidate<Macro>>,
        entanglements: &[Entanglement],
    ) {
        let macros = self.note(kind, tried);
        self.encodings.insert(kind, Encoding { macros, entanglements: entanglements.to_vec() });
    }

    /// Returns those that were accepted.
    pub(super) fn add_entanglements(
        &mut self,
        tried: Vec<Candidate<Entanglement>>,
    ) -> Vec<Entanglement> {
        let entanglements = self.note(Kind::Entanglements, tried);
        let encoding = Encoding { entanglements: entanglements.clone(), macros: Vec::new() };
        self.encodings.insert(Kind::Entanglements, encoding);
        entanglements
    }

    fn note<T: Display>(&mut self, kind: Kind, tried: Vec<Candidate<T>>) -> Vec<T> {
        let finding = |Candidate { change, support, steps, rejection }: &Candidate<T>| Finding {
            change: change.to_string(),
            support: *support,
            steps: *steps,
            rejection: rejection.as_ref().map(ToString::to_string),
        };
        self.findings.insert(kind, tried.iter().map(finding).collect());
        tried.into_iter().filter(|each| each.rejection.is_none()).map(|each| each.change).collect()
    }
}
