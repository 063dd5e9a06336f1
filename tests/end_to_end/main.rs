//! End-to-end tests of the `bdl` command, in one binary so that it is linked once.
//!
//! Tests that need an outside program are ignored by default, with that program as the reason.
//! `.ci/run` installs the programs and includes those tests.

mod analysis;
mod architecture;
mod build;
mod datasets;
mod domains;
mod experiments;
mod files;
mod generators;
mod hunt;
mod manual;
mod numeric;
mod page;
mod planning;
mod portfolio;
mod reformulation;
mod released;
mod sandbox;
mod saved_files;
mod terminal;
