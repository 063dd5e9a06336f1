//! Where a domain's tasks come from: compiled-in code, an outside command, or existing files.

use std::{ffi::OsString, path::Path, time::Duration};

use bdl_source::Span;

use crate::{Parameters, template::Piece};

/// Where a spec says that its tasks come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// It says nothing, so they come from the Rust generator of the domain's name.
    BuiltIn,
    /// `command "..."`
    Command(Command),
    /// `tasks "..."`
    Pool(Pool),
}

impl Origin {
    /// Whether the spec says `solvable`.
    pub fn is_solvable(&self) -> bool {
        match self {
            Self::BuiltIn => false,
            Self::Command(Command { solvable, .. }) | Self::Pool(Pool { solvable, .. }) => {
                *solvable
            }
        }
    }
}

/// Existing tasks to choose from.
#[derive(Clone, Debug)]
pub struct Pool {
    /// The problem files, relative to the spec's folder.
    pub glob: String,
    /// Whether the user vouches that every task has a plan.
    pub solvable: bool,
    /// A regular expression that groups the tasks by name.
    pub group_by: Option<String>,
    /// Where the quoted texts stand.
    pub span: Span,
}

/// An outside generator.
#[derive(Clone, Debug)]
pub struct Command {
    /// The domain file, relative to the spec's folder, and where it is named. Without one, the
    /// command writes [`Output::Domain`].
    pub pddl: Option<(String, Span)>,
    /// The CPU time that one call may take.
    pub time_limit: Duration,
    /// Whether the user vouches that every task has a plan.
    pub solvable: bool,
    /// Where the command stands.
    pub span: Span,
    pub(crate) words: Vec<Vec<Piece<Hole>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hole {
    Param(usize),
    Seed,
    Output(Output),
    /// The start of a path that was written with `./` or `../`.
    Folder,
}

/// A file that a command may write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// `{problem}`. A command without it prints the problem.
    Problem,
    /// `{domain}`
    Domain,
    /// `{plan}`, a witness.
    Plan,
}

impl Output {
    /// The name of this file in the folder of a [`Call`].
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Problem => "problem.pddl",
            Self::Domain => "domain.pddl",
            Self::Plan => "witness.plan",
        }
    }
}

/// What is filled into a [`Command`].
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// A value for each param.
    pub parameters: &'a Parameters,
    /// `{seed}`
    pub seed: u64,
    /// What `./` means.
    pub spec_folder: &'a Path,
    /// Where each [`Output`] goes.
    pub output_folder: &'a Path,
}

impl Command {
    /// The program and its arguments. No value can add a word or split one.
    pub fn fill(&self, call: Call<'_>) -> Vec<OsString> {
        let fill = |piece: &Piece<Hole>| -> OsString {
            match piece {
                Piece::Literal(literal) => literal.into(),
                Piece::Hole(Hole::Param(index)) => call.parameters[*index].filled_in().into(),
                Piece::Hole(Hole::Seed) => call.seed.to_string().into(),
                Piece::Hole(Hole::Output(file)) => call.output_folder.join(file.file_name()).into(),
                Piece::Hole(Hole::Folder) => call.spec_folder.into(),
            }
        };
        self.words.iter().map(|word| word.iter().map(fill).collect()).collect()
    }

    /// Whether the command names this file.
    pub fn writes(&self, output: Output) -> bool {
        self.has(Hole::Output(output))
    }

    /// Whether the command has `{seed}`.
    pub fn takes_seed(&self) -> bool {
        self.has(Hole::Seed)
    }

    /// Whether the command has the param at this position.
    pub fn takes_param(&self, index: usize) -> bool {
        self.has(Hole::Param(index))
    }

    fn has(&self, hole: Hole) -> bool {
        self.words.iter().flatten().any(|piece| *piece == Piece::Hole(hole))
    }
}
