//! From what a user calls DOMAIN to a [`Domain`].

use std::path::{self, Path, PathBuf};

use bdl_generate::Generator;
use bdl_source::{Diagnostic, Source, closest};
use bdl_spec::{Origin, Spec};
use itertools::Itertools;

use super::{Domain, Outside, Supply};
use crate::{Error, Result};

/// The built-in specs have a few thousand bytes.
const MAX_SPEC_BYTES: u64 = 1 << 20;

/// The generators that are compiled in. Their specs are parsed only when they are asked for.
#[derive(Clone, Default)]
pub struct Registry {
    /// In order of name.
    generators: Vec<&'static Generator>,
}

impl Registry {
    /// The domains that come with `bdl`.
    pub fn built_in() -> Self {
        bdl_domains::ALL
            .iter()
            .fold(Self::default(), |registry, generator| registry.with(generator))
    }

    /// Adds a generator, in place of any that has its name.
    #[must_use]
    pub fn with(mut self, generator: &'static Generator) -> Self {
        match self.position(generator.name()) {
            Ok(index) => self.generators[index] = generator,
            Err(index) => self.generators.insert(index, generator),
        }
        self
    }

    /// The specs of all generators, in order of name.
    pub fn specs(&self) -> impl Iterator<Item = &'static Spec> {
        self.generators.iter().map(|generator| generator.spec())
    }

    /// The domain with this name, or else that of the spec in this file.
    pub fn find(&self, name_or_file: &str) -> Result<Domain> {
        if let Some(generator) = self.generator(name_or_file) {
            let (spec, folder) = (generator.spec().clone(), path::absolute(".")?);
            return Ok(Domain { spec, folder, supply: Supply::Compiled(generator) });
        }
        let file = Path::new(name_or_file);
        let looks_like_file = name_or_file.contains(['.', '/']) || file.is_file();
        if !looks_like_file || file.is_dir() {
            return Err(self.unknown(name_or_file));
        }
        self.restore(Source::read_at_most(file, MAX_SPEC_BYTES)?, file.parent().unwrap_or(file))
    }

    /// The domain of a spec whose `./` means `folder`.
    pub fn restore(&self, source: Source, folder: &Path) -> Result<Domain> {
        let folder: PathBuf = path::absolute(Path::new(".").join(folder))?.components().collect();
        let supplied = self.supply(Spec::parse(&source)?, &folder);
        let (spec, supply) = supplied.map_err(|error| error.locate(&source))?;
        Ok(Domain { spec, folder, supply })
    }

    fn supply(&self, spec: Spec, folder: &Path) -> Result<(Spec, Supply), Diagnostic> {
        let supply = match spec.origin() {
            Origin::BuiltIn => return self.rescale(spec),
            Origin::Command(command) => {
                Supply::Outside(Box::new(Outside::new(&spec, command, folder)?))
            }
            Origin::Pool(pool) => Supply::Pool(pool.clone()),
        };
        Ok((spec, supply))
    }

    /// A spec without `command` or `tasks` gives new ranges to the generator of its name.
    fn rescale(&self, spec: Spec) -> Result<(Spec, Supply), Diagnostic> {
        let name = spec.name();
        let generator = self.generator(name).ok_or_else(|| {
            Diagnostic::new(spec.name_span(), format!("the domain `{name}` has no generator"))
                .label("not a built-in domain")
                .suggest(name, self.names())
                .hint("name your own with `pddl \"domain.pddl\"` and `command \"...\"`")
        })?;
        let copy = format!("`bdl domains {name}` prints the built-in spec, to start from");
        let spec = spec.rescale(generator.spec()).map_err(|error| error.hint(copy))?;
        Ok((spec, Supply::Compiled(generator)))
    }

    fn unknown(&self, name: &str) -> Error {
        let inside = Path::new(name).join(Path::new(name).file_name().unwrap_or_default());
        let files = [Path::new(name), &inside].map(|stem| stem.with_extension("bdl"));
        let file = files.iter().find(|file| file.is_file()).and_then(|file| file.to_str());
        let completed = || self.names().filter(|it| it.starts_with(name)).exactly_one().ok();
        let help = match file.or_else(|| closest(name, self.names())).or_else(completed) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "name a .bdl file, or one of the domains that `bdl domains` lists".to_owned(),
        };
        Error::input(format_args!("unknown domain `{name}`\nhelp: {help}"))
    }

    fn generator(&self, name: &str) -> Option<&'static Generator> {
        self.position(name).ok().map(|index| self.generators[index])
    }

    fn position(&self, name: &str) -> Result<usize, usize> {
        self.generators.binary_search_by_key(&name, |generator| generator.name())
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.generators.iter().map(|generator| generator.name())
    }
}
