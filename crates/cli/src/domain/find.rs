//! The domain that the user names.

use bdl::{
    Result,
    domain::{Domain, Registry},
    exec::Stop,
};

use crate::experiment::worker;

/// These commands have nothing to save, so Ctrl-C just ends them, and with them any generator.
pub(super) fn find(domains: &Registry, name_or_file: &str) -> Result<Domain> {
    Ok(domains.find(name_or_file)?.supervised(&worker()?, &Stop::default()))
}
