//! A document: a few sentences, then named tables and figures.

use std::collections::BTreeMap;

use bdl_runs::Contradiction;
use itertools::Itertools;

use crate::{Figure, Table, words::count};

/// A warning spells out this many contradictions.
const MOST_EXAMPLES: usize = 3;

/// What a command has to say, in no particular format.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The heading.
    pub title: String,
    /// Wrong claims in the results. Every format opens with them, whichever items it shows.
    pub contradictions: Vec<Contradiction>,
    /// Paragraphs before the first item. The first is the most important.
    pub lead: Vec<String>,
    /// The tables and figures.
    pub items: Vec<Item>,
    /// The names of the items that were not asked for.
    pub others: Vec<String>,
    /// What LaTeX shows in place of some names and headings. Unlike all other text, it is not escaped.
    pub latex: BTreeMap<String, String>,
}

/// A table or figure with its caption.
#[derive(Clone, Debug)]
pub struct Item {
    /// What flags, links and files call it.
    pub name: String,
    /// The heading.
    pub title: String,
    /// How to read it, and which tasks went into it.
    pub note: String,
    /// The content.
    pub body: Body,
}

/// The content of an [`Item`].
#[derive(Clone, Debug)]
pub enum Body {
    /// Rows and columns.
    Table(Table),
    /// Plots.
    Figure(Figure),
}

/// How much a document tells. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// What fits a terminal.
    Brief,
    /// What belongs in a paper's appendix.
    Full,
    /// Also what grows with the number of tasks.
    Raw,
    /// Also what only repeats another item for scripts.
    Scripts,
}

/// Which items a document gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// All that apply, up to a level of detail.
    UpTo(Detail),
    /// These, in this order.
    Named(Vec<String>),
}

/// An item was asked for that cannot be made.
#[derive(Debug, thiserror::Error)]
#[error("there is no table or figure `{name}` for these results\nhelp: there are {available}")]
pub struct NoSuchItem {
    name: String,
    available: String,
}

/// One line of a document's table of contents. An item is only made if it is wanted, and is
/// absent if the results have nothing for it.
pub(crate) type Part<'a> = (&'a str, Detail, &'a dyn Fn() -> Option<Item>);

/// A part whose name is not fixed.
pub(crate) type OwnedPart<'a> = (String, Detail, Box<dyn Fn() -> Option<Item> + 'a>);

pub(crate) fn borrowed<'a>(parts: &'a [OwnedPart<'a>]) -> Vec<Part<'a>> {
    parts.iter().map(|(name, detail, make)| (name.as_str(), *detail, &**make as _)).collect()
}

impl Document {
    /// The contradictions in brief, if there are any.
    pub fn warning(&self) -> Option<String> {
        let all = &self.contradictions;
        let examples = all.iter().take(MOST_EXAMPLES).join("; ");
        let rest = if all.len() > MOST_EXAMPLES {
            " `bdl report --only contradictions` lists them all."
        } else {
            ""
        };
        let number = count(all.len(), "contradiction");
        (!all.is_empty()).then(|| format!("The results hold {number}: {examples}.{rest}"))
    }

    pub(crate) fn assemble(
        title: impl Into<String>,
        lead: Vec<String>,
        parts: &[Part<'_>],
        contents: &Contents,
    ) -> Result<Self, NoSuchItem> {
        let make = |&(name, _, make): &Part<'_>| Some(make()?.named(name));
        let title = title.into();
        // The first of a name counts, so that an attribute that was asked for replaces the usual table.
        let parts = parts.iter().copied().unique_by(|part| part.0).collect_vec();
        match contents {
            Contents::UpTo(most) => {
                let items = parts.iter().filter(|part| part.1 <= *most).filter_map(make).collect();
                let others = parts
                    .iter()
                    .filter(|part| part.1 > *most)
                    .map(|part| part.0.to_owned())
                    .collect();
                Ok(Self { title, lead, items, others, ..Self::default() })
            }
            Contents::Named(names) => {
                let named = |name: &String| {
                    parts.iter().find(|part| part.0 == name).and_then(make).ok_or_else(|| {
                        let available =
                            parts.iter().filter_map(make).map(|item| item.name).join(", ");
                        NoSuchItem { name: name.clone(), available }
                    })
                };
                let items = names.iter().unique().map(named).try_collect()?;
                Ok(Self { title, items, ..Self::default() })
            }
        }
    }
}

impl Item {
    /// An item without a name.
    pub fn new(title: impl Into<String>, note: impl Into<String>, body: impl Into<Body>) -> Self {
        Self { name: String::new(), title: title.into(), note: note.into(), body: body.into() }
    }

    /// The item under a name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}

impl From<Table> for Body {
    fn from(table: Table) -> Self {
        Self::Table(table)
    }
}

impl From<Figure> for Body {
    fn from(figure: Figure) -> Self {
        Self::Figure(figure)
    }
}
