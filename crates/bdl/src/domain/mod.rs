//! Domains: a spec with its generator.

/// The domains that are known by name.
#[derive(Default)]
pub struct Registry;

impl Registry {
    /// The domains that come with `bdl`.
    pub fn built_in() -> Self {
        Self
    }
}
