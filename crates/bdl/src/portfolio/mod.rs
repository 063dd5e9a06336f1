//! Learning, judging, explaining, running and exporting portfolios.

mod cedalion;
mod definitions;
mod described;
mod evaluate;
mod explain;
mod export;
mod file;
mod names;
mod solve;
mod study;
mod train;
mod trained;

pub use bdl_portfolio::{
    Cedalion, Choice, Contribution, Dataset, Evaluation, Features, Fold, Gap, Goal, Kind, METHODS,
    Method, Mode, Named, Overview, Performance, Portfolio, Recipe, Rule, Schedule, Scope, Setting,
    Slice, SmallestSet, Split, Target, TaskFeatures, Trial,
};

pub use self::{
    cedalion::Configurator,
    described::DescribedTask,
    evaluate::{Findings, Protocol, evaluate},
    explain::{Explanation, explain},
    export::export,
    file::{read, save},
    solve::{Found, MemberRun, Sharing, Solution, Solver, work},
    study::{Sources, Study},
    train::{DEFAULT, train},
    trained::{Effort, Trained},
};
pub(crate) use self::{definitions::record_planners, solve::portfolio_file};
