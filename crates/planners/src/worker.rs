//! What the worker runs itself: embedded planners, portfolios, and planners with an encoding.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bdl_runs::Provenance;

use crate::{
    Assignment, Error, Planner, Result,
    planner::Lineup,
    reading::{Claim, Reading, Sign},
    recipe::{Origin, Recipe},
    words::{Slot, Word},
};

/// The `bdl` program, and what the crates above this one know about its parts.
pub struct Worker {
    /// As an absolute path.
    pub path: PathBuf,
    /// The embedded planners to list and to suggest, each with a description.
    pub names: Vec<(&'static str, &'static str)>,
    /// Returns `None` for a name that is not an embedded planner's.
    pub embedded: fn(&str) -> Result<Option<Embedded>>,
    /// Reads a portfolio file, with the settings that followed its name and a colon.
    pub portfolio: fn(&Path, &str) -> Result<PortfolioFile>,
    /// Reads an encoding.
    pub encoding: fn(&Path) -> Result<Encoding>,
}

/// An embedded planner.
pub struct Embedded {
    /// The same for all ways of writing it.
    pub text: String,
    /// Whether its plans are optimal.
    pub optimal: bool,
}

/// What it takes to run a portfolio.
pub struct PortfolioFile {
    /// Comes back in each [`Assignment`]. Whatever else decides a run is added to it here.
    pub text: String,
    /// The planners that it may run, each with where its name was given, if that is known.
    pub members: Vec<(String, Option<Provenance>)>,
    /// Whether it is for the optimal track, so that its members must be.
    pub optimal: bool,
    /// Whether the name of a task's folder has a say in what it does.
    pub goes_by_domain: bool,
}

/// What survives when tasks are rewritten.
pub struct Encoding {
    /// Whether a task with a plan still has one.
    pub keeps_solutions: bool,
    /// Whether a cheapest plan maps back to a cheapest one.
    pub keeps_optimality: bool,
}

impl Worker {
    pub(crate) fn embedded_recipe(&self, Embedded { text, optimal }: Embedded) -> Recipe {
        let [domain, problem, plan] = [Slot::Domain, Slot::Problem, Slot::Plan].map(Word::slot);
        let word = Word::text;
        let arguments = [word("plan"), domain, problem, word("--planner"), word(&text)];
        // The supervisor sets the limit.
        let arguments = [&arguments[..], &[word("--plan"), plan, word("--memory-limit=none")]];
        let figures = [
            ("expansions", r"^expansions: (\d+)"),
            ("evaluations", r"^evaluations: (\d+)"),
            ("generated", r"^generated: (\d+)"),
        ];
        let claims = [Claim::Unsolvable, Claim::GaveUp, Claim::Unsupported, Claim::OutOfMemory];
        let says = |claim: Claim| (Sign::Says(format!("result: {}", claim.outcome())), claim);
        Recipe {
            optimal: Some(optimal),
            reading: Reading::built_in(&figures, claims.map(says).into()),
            ..self.recipe(arguments.concat(), Origin::Embedded)
        }
    }

    pub(crate) fn portfolio_recipe(
        &self,
        file: PortfolioFile,
        members: Vec<Arc<Planner>>,
    ) -> Recipe {
        let PortfolioFile { text, optimal, goes_by_domain, .. } = file;
        let optimal = if members.iter().any(|member| member.optimal == Some(false)) {
            Some(false)
        } else {
            (optimal || members.iter().all(|member| member.optimal.is_some())).then_some(true)
        };
        let goes_by_domain = goes_by_domain || members.iter().any(|it| it.goes_by_domain());
        let slots = [Slot::Assignment, Slot::Domain, Slot::Problem, Slot::Plan].map(Word::slot);
        let arguments = ["portfolio", Assignment::COMMAND].map(Word::text).into_iter().chain(slots);
        let lineup = Arc::new(Lineup { text, members, goes_by_domain });
        Recipe {
            optimal,
            reading: Assignment::reading(),
            ..self.recipe(arguments.collect(), Origin::Portfolio(lineup))
        }
    }

    /// The planner works in a folder of its own, on the rewritten task.
    pub(crate) fn encoded_recipe(&self, planner: Planner, file: PathBuf) -> Result<Recipe> {
        const FOLDER: &str = "encoded";
        let Encoding { keeps_solutions, keeps_optimality } = (self.encoding)(&file)?;
        if planner.optimal == Some(true) && !keeps_optimality {
            return Err(Error::Setup(format!(
                "`{}` is optimal, and the encoding can lose the best plan\nhelp: to use it all the \
                 same, declare it in bdl.toml with `optimal = false`",
                planner.name
            )));
        }
        let [domain, problem, plan] = [Slot::Domain, Slot::Problem, Slot::Plan].map(Word::slot);
        let word = Word::text;
        let moved = |word: &Word| word.moved_into(FOLDER, &planner.plan_file);
        let mut arguments = vec![word("reformulation"), word("run"), word("--encoding")];
        arguments.extend([Word::path(&file), domain, problem, word("--plan"), plan]);
        arguments.extend([word("--folder"), moved(&Word::slot(Slot::Folder)), word("--")]);
        arguments.extend(planner.command.iter().map(moved));
        let mut reading = planner.reading.clone();
        for (_, claim) in reading.claims.iter_mut().chain(&mut reading.refinements) {
            if *claim == Claim::Unsolvable && !keeps_solutions {
                *claim = Claim::GaveUp;
            }
        }
        Ok(Recipe {
            optimal: if keeps_optimality { planner.optimal } else { Some(false) },
            environment: planner.environment.iter().map(moved).collect(),
            plan_file: planner.plan_file.clone(),
            reading,
            ..self.recipe(arguments, Origin::Encoded(Box::new(planner), file))
        })
    }

    fn recipe(&self, arguments: Vec<Word>, origin: Origin) -> Recipe {
        let command = [Word::path(&self.path)].into_iter().chain(arguments).collect();
        Recipe { files: Some(vec![self.path.clone()]), ..Recipe::new(command, origin) }
    }
}
