//! Every way to name a planner: embedded, preset, in `bdl.toml`, inline, or by a file.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use bdl_runs::Provenance;
use bdl_source::closest;
use bdl_store::Store;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    Building, Config, Error, Factors, Planner, PortfolioFile, Result, Space, Validator, Worker,
    checkout::Checkouts,
    config::resolve,
    declared::Declaration,
    factors,
    identity::Identifier,
    installation::{Installations, RELEASE},
    notation::{split_encoding, split_inline, split_portfolio, takes_a_task},
    presets::{self, DownwardSettings, PRESETS},
    recipe::{Origin, Recipe},
};

/// Turns names into planners.
pub struct Catalog<'a> {
    config: &'a Config,
    worker: Worker,
    installations: Installations,
    identifier: Identifier,
    checkouts: Checkouts,
    /// The `NAME=DEFINITION`s that members of portfolios can go by.
    inline: Vec<String>,
    /// The planners that are being put together, outermost first.
    unfinished: Vec<(String, PathBuf)>,
}

/// What a name means depends on where it is said.
#[derive(Clone, Copy)]
struct Scope<'a> {
    folder: &'a Path,
    config: &'a Config,
}

/// A line in the list of planners.
#[derive(Clone, Debug, Serialize)]
pub struct Availability {
    /// What `--planner` takes.
    pub name: String,
    /// `embedded`, `preset` or `bdl.toml`.
    pub source: &'static str,
    /// Whether its plans are optimal, if that is known.
    pub optimal: Option<bool>,
    /// What it is.
    pub description: String,
    /// Where a preset's program was found.
    pub path: Option<PathBuf>,
    /// Why it cannot run, and what to do about that.
    pub problem: Option<String>,
}

impl<'a> Catalog<'a> {
    /// The store, if there is one, remembers the digests of large files.
    pub fn new(
        config: &'a Config,
        worker: Worker,
        store: Option<Store>,
        building: Building,
    ) -> Self {
        let (installations, inline, unfinished) = Default::default();
        let identifier = Identifier::new(store, worker.path.clone());
        let checkouts = Checkouts::new(building, worker.path.clone());
        Self { config, worker, installations, identifier, checkouts, inline, unfinished }
    }

    /// The planners that the texts name, in order and each once. One with options stands for
    /// its combinations.
    pub fn resolve(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Arc<Planner>>> {
        self.note_inline(texts);
        let mut planners = Vec::new();
        for text in texts.iter().map(AsRef::as_ref) {
            planners.extend(self.resolve_here(text.trim())?);
        }
        let planners =
            planners.into_iter().unique_by(|it| (it.name.clone(), it.identity)).collect_vec();
        match planners.iter().map(|planner| &planner.name).duplicates().next() {
            Some(name) => Err(Error::Setup(format!("two different planners are named `{name}`"))),
            None => Ok(planners.into_iter().map(Arc::new).collect()),
        }
    }

    /// The one planner that a text stands for.
    pub fn resolve_one(&mut self, text: &str) -> Result<Arc<Planner>> {
        only(self.resolve_here(text.trim())?, text).map(Arc::new)
    }

    /// The members of a portfolio, for runs that are not saved. Their identities mean nothing, which
    /// spares reading their files. `inline` has `NAME=DEFINITION`s that come before all others.
    pub fn members_for_once(
        mut self,
        file: &PortfolioFile,
        path: &Path,
        inline: &[String],
    ) -> Result<Vec<Arc<Planner>>> {
        if let Some(text) = inline.iter().find(|text| split_inline(text).is_none()) {
            return Err(Error::Setup(format!("expected NAME=DEFINITION, found `{text}`")));
        }
        self.note_inline(inline);
        self.identifier = Identifier::careless();
        self.members(file, path)
    }

    /// The configurations of a planner: those of its options in `bdl.toml`, or else itself.
    pub fn space(&self, text: &str) -> Result<Space> {
        Ok(Declaration::named(text, self.config)?
            .map_or_else(|| Space::single(text), |it| it.space))
    }

    /// All planners that have a name, whether they can run here or not. None is built.
    pub fn list(mut self) -> Vec<Availability> {
        self.checkouts.building.dry_run = true;
        let line = |name: &str, source, optimal, description: &str| {
            let (name, description) = (name.to_owned(), description.to_owned());
            Availability { name, source, optimal, description, path: None, problem: None }
        };
        let mut list = Vec::new();
        for &(name, description) in &self.worker.names {
            let optimal = (self.worker.embedded)(name).ok().flatten().map(|it| it.optimal);
            list.push(line(name, "embedded", optimal, description));
        }
        for (tool, presets) in &PRESETS.iter().chunk_by(|preset| preset.tool) {
            let found = self.installations.find(tool, self.config, RELEASE);
            list.extend(presets.map(|preset| Availability {
                path: found.as_ref().ok().and_then(|found| found.start.last().cloned()),
                problem: found.as_ref().err().map(Error::to_string),
                ..line(preset.name, "preset", preset.optimal, preset.description)
            }));
        }
        for (name, table) in &self.config.tables.planners {
            let written = table.command.iter().chain(&table.planner).join(" ");
            let mut line = line(name.as_ref(), Config::FILE_NAME, table.optimal, &written);
            match self.resolve_here(name.as_ref()).as_deref() {
                Ok([Planner { optimal, revision, .. }]) => {
                    line.optimal = *optimal;
                    line.description.extend(revision.iter().map(|it| format!(" at {}", it.name)));
                }
                Ok(several) => line.description += &format!(" ({} combinations)", several.len()),
                Err(error) => line.problem = Some(error.to_string()),
            }
            list.push(line);
        }
        list
    }

    fn note_inline(&mut self, texts: &[impl AsRef<str>]) {
        self.inline.extend(texts.iter().map(|text| text.as_ref().trim().to_owned()));
    }

    fn resolve_here(&mut self, text: &str) -> Result<Vec<Planner>> {
        let folder = env::current_dir()?;
        let mut planners = self.resolve_in(text, Scope { folder: &folder, config: self.config })?;
        let config = Some(&self.config.path).filter(|path| path.is_file());
        let is_one = planners.len() == 1;
        let validator = self
            .config
            .tables
            .validator
            .as_ref()
            .map(|it| Validator::new(it, self.config))
            .transpose()?;
        for planner in &mut planners {
            planner.validator = planner.validator.take().or_else(|| validator.clone());
            let text = if is_one { text } else { &planner.name }.to_owned();
            let (folder, config) = (folder.clone(), config.cloned());
            planner.provenance = Some(Provenance { text, folder, config });
        }
        Ok(planners)
    }

    fn resolve_in(&mut self, text: &str, scope: Scope) -> Result<Vec<Planner>> {
        let place = (text.to_owned(), scope.folder.canonicalize().unwrap_or_default());
        if self.unfinished.contains(&place) {
            return Err(Error::Setup(format!("`{text}` is a part of itself")));
        }
        self.unfinished.push(place);
        let planners = self.put_together(text, scope);
        self.unfinished.pop();
        planners
    }

    fn put_together(&mut self, text: &str, scope: Scope) -> Result<Vec<Planner>> {
        if let Some(planners) = self.declared(text, scope.config)? {
            return Ok(planners);
        }
        let inline = split_inline(text);
        let (name, definition) = inline.unwrap_or((text, text));
        if let Some(planners) = self.declared(definition, scope.config)? {
            return Ok(vec![Planner { name: name.to_owned(), ..only(planners, definition)? }]);
        }
        let about = |error| Error::Setup(format!("planner `{name}`: {error}"));
        if let (None, Some((inner, file))) = (inline, split_encoding(text, scope.folder)) {
            let planners = self.resolve_in(inner, scope)?;
            let encode = |planner: Planner| {
                let name = format!("{}{}", planner.name, &text[inner.len()..]);
                let factors = planner.factors.clone();
                let recipe = self.worker.encoded_recipe(planner, file.clone())?;
                self.identifier.identify(name, factors, recipe)
            };
            return planners.into_iter().map(encode).try_collect().map_err(about);
        }
        let is_command = inline.is_some() && takes_a_task(definition);
        let known = if is_command {
            None
        } else {
            self.known(definition, scope, &Default::default()).map_err(about)?
        };
        let recipe = match known {
            Some(recipe) => recipe,
            None if inline.is_some() => {
                command(definition, scope.folder, &Factors::new()).map_err(about)?
            }
            None => return Err(self.unknown(text, scope)),
        };
        Ok(vec![self.identifier.identify(name.to_owned(), Factors::new(), recipe).map_err(about)?])
    }

    /// A planner with an encoding, a preset, a portfolio or an embedded planner.
    fn known(
        &mut self,
        text: &str,
        scope: Scope,
        settings: &DownwardSettings<'_>,
    ) -> Result<Option<Recipe>> {
        if let Some((inner, file)) = split_encoding(text, scope.folder) {
            let planner = only(self.resolve_in(inner, scope)?, inner)?;
            return self.worker.encoded_recipe(planner, file).map(Some);
        }
        // Where a tool is installed is for the present user to say.
        let config = if self.config.tables.presets.is_empty() { scope.config } else { self.config };
        if let Some(recipe) =
            presets::recipe(&self.installations, text, scope.folder, config, settings)?
        {
            return Ok(Some(recipe));
        }
        if let Some((path, settings)) = split_portfolio(text, scope.folder) {
            let file = (self.worker.portfolio)(&path, settings)?;
            let members = self.members(&file, &path)?;
            return Ok(Some(self.worker.portfolio_recipe(file, members)));
        }
        Ok((self.worker.embedded)(text)?.map(|embedded| self.worker.embedded_recipe(embedded)))
    }

    fn declared(&mut self, text: &str, config: &Config) -> Result<Option<Vec<Planner>>> {
        let Some((declaration, combinations)) = Declaration::find(text, config)? else {
            return Ok(None);
        };
        let (written, scope) = (declaration.definition, Scope { folder: &config.folder, config });
        let at_definition = |error| config.error_at(written.span(), error);
        let mut planners = Vec::new();
        for factors::Combination { name, factors, .. } in combinations {
            let checkout = declaration.checkout(&factors, &mut self.checkouts)?;
            let (settings, inputs) = declaration.downward_settings(&factors, checkout.as_ref())?;
            let recipe = if declaration.is_command() {
                command(written.get_ref(), declaration.folder(checkout.as_ref()), &factors)
            } else {
                let filled = factors::fill(written.get_ref(), &factors);
                let known = self.known(&filled, scope, &settings);
                known.and_then(|known| known.ok_or_else(|| self.unknown(&filled, scope)))
            };
            let mut recipe = Recipe { checkout, inputs, ..recipe.map_err(at_definition)? };
            declaration.amend(&mut recipe, &factors)?;
            let planner = self.identifier.identify(name, factors, recipe).map_err(at_definition)?;
            planners.push(Planner { validator: declaration.validator()?, ..planner });
        }
        Ok(Some(planners))
    }

    fn members(&mut self, file: &PortfolioFile, path: &Path) -> Result<Vec<Arc<Planner>>> {
        let path = fs_err::canonicalize(path)?;
        let folder = path.parent().unwrap_or(&path);
        let mut members = Vec::new();
        for (name, provenance) in &file.members {
            let beside = || Provenance {
                text: name.clone(),
                folder: PathBuf::new(),
                config: Some(Config::FILE_NAME.into()),
            };
            let provenance = provenance.clone().unwrap_or_else(beside).seen_from(folder);
            let member = self.member(name, &provenance).map_err(|error| {
                Error::Setup(format!(
                    "cannot use the portfolio's member `{name}`: {error}\nhelp: declare it in \
                     bdl.toml, or add --planner '{name}=DEFINITION'"
                ))
            })?;
            if file.optimal && member.optimal == Some(false) {
                return Err(Error::Setup(format!(
                    "the portfolio's member `{name}` does not find optimal plans, and the track is \
                     optimal\nhelp: train it with --track optimal"
                )));
            }
            members.push(Arc::new(Planner { name: name.clone(), ..member }));
        }
        Ok(members)
    }

    /// What the present command calls so, or else what the name meant in training.
    fn member(&mut self, name: &str, provenance: &Provenance) -> Result<Planner> {
        let defines_it = |text: &&String| split_inline(text).is_some_and(|(its, _)| its == name);
        let planners = if let Some(text) = self.inline.iter().find(defines_it).cloned() {
            self.resolve_here(&text)?
        } else if Declaration::find(name, self.config)?.is_some() {
            self.resolve_in(name, Scope { folder: &self.config.folder, config: self.config })?
        } else {
            let Provenance { text, folder, config } = provenance;
            let config = config.as_deref().filter(|path| path.is_file());
            let config = config.map(|path| Config::read(Some(path))).transpose()?;
            self.resolve_in(text, Scope { folder, config: config.as_ref().unwrap_or(self.config) })?
        };
        only(planners, name)
    }

    fn unknown(&self, text: &str, scope: Scope) -> Error {
        let declared = scope.config.tables.planners.keys().map(|name| name.get_ref().as_str());
        let embedded = self.worker.names.iter().map(|&(name, _)| name);
        let known = declared.chain(embedded).chain(PRESETS.iter().map(|preset| preset.name));
        let program = Path::new(text).file_stem().filter(|_| resolve(scope.folder, text).is_file());
        let hint = match (program, closest(text, known)) {
            (Some(name), _) => {
                let (name, dot) = (name.display(), if text.contains('/') { "" } else { "./" });
                format!("say how to call it: '{name}={dot}{text} {{domain}} {{problem}} {{plan}}'")
            }
            _ if text.contains(',') && !text.contains(['(', '=']) => {
                "repeat --planner for each one".into()
            }
            (_, Some(meant)) if meant != text => format!("did you mean `{meant}`?"),
            _ => {
                "`bdl planners` lists them; your own is 'NAME=./program {domain} {problem} {plan}'"
                    .into()
            }
        };
        Error::Setup(format!("unknown planner `{text}`\nhelp: {hint}"))
    }
}

fn only(planners: Vec<Planner>, text: &str) -> Result<Planner> {
    let first = planners.first().map(|planner| planner.name.clone()).unwrap_or_default();
    let count = planners.len();
    planners.into_iter().exactly_one().map_err(|_| {
        Error::Setup(format!(
            "`{text}` stands for {count} planners, and one is needed here\nhelp: choose one, such as `{first}`"
        ))
    })
}

fn command(text: &str, folder: &Path, factors: &Factors) -> Result<Recipe> {
    Ok(Recipe::new(factors::fill_words(text, factors)?, Origin::User(folder.to_owned())))
}
