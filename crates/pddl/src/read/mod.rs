//! From text to a checked domain or problem.

mod declaration;
mod domain;
mod formula;
mod header;
mod misplaced;
mod problem;
mod strata;
mod syntax;

use std::fmt::Display;

use bdl_source::{Diagnostic, Source, SourceError};
pub use header::Header;
pub use syntax::MAX_BYTES;
pub(crate) use syntax::check_size;
use syntax::{Expr, List, Tree};

use crate::{Domain, Problem};

type Result<T> = std::result::Result<T, ReadError>;

/// Reads a domain and a problem, for callers that need only a message if that fails.
pub fn read_task(
    domain_file: &Source,
    problem_file: &Source,
) -> std::result::Result<(Domain, Problem), SourceError> {
    let domain = Domain::parse(&domain_file.text).map_err(|error| error.locate(domain_file))?;
    let problem = Problem::parse(&domain, &problem_file.text);
    Ok((domain, problem.map_err(|error| error.locate(problem_file))?))
}

/// Whether a task is of a kind of planning that this crate does not read, such as temporal planning.
pub fn is_beyond_reach(domain: &str, problem: &str) -> bool {
    matches!(
        Domain::parse(domain).and_then(|it| Problem::parse(&it, problem)),
        Err(ReadError::Unsupported(_))
    )
}

/// Why a text was not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// It is not PDDL, or does not fit its declarations.
    Malformed(Diagnostic),
    /// It may be good PDDL, but is neither classical nor numeric planning.
    Unsupported(Diagnostic),
}

impl ReadError {
    /// What is wrong, and where.
    pub fn diagnostic(&self) -> &Diagnostic {
        let (Self::Malformed(diagnostic) | Self::Unsupported(diagnostic)) = self;
        diagnostic
    }

    /// Renders the error against the text that was read.
    pub fn locate(&self, source: &Source) -> SourceError {
        self.diagnostic().locate(source)
    }

    fn unsupported(at: Expr<'_>, features: impl Display) -> Self {
        let scope = "bdl reads ADL, derived predicates, action costs and numeric fluents";
        Self::Unsupported(at.error(format!("{features} are not supported")).hint(scope))
    }
}

impl From<Diagnostic> for ReadError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Malformed(diagnostic)
    }
}

/// Sections of PDDL's other fragments, with what they bring.
const UNSUPPORTED_SECTIONS: &[(&str, &str)] = &[
    (":durative-action", "durative actions"),
    (":process", "processes"),
    (":event", "events"),
    (":constraints", "trajectory constraints"),
    (":axiom", "PDDL 1.2 axioms"),
    (":extends", "domain extensions"),
    (":timeless", "timeless facts"),
    (":task", "hierarchical tasks"),
    (":method", "hierarchical tasks"),
    (":htn", "hierarchical tasks"),
];

/// A file's `(define (KIND NAME) SECTION...)`.
struct Definition<'a> {
    name: Expr<'a>,
    /// Each section's keyword and content. They may come in any order.
    sections: Vec<(Expr<'a>, List<'a>)>,
}

impl<'a> Definition<'a> {
    fn read(tree: &'a Tree, kind: &str, keywords: &[&str]) -> Result<Self> {
        let expected = format!("`(define ({kind} NAME) ...)`");
        let mut file = tree.top_level();
        let mut define = file.list(&expected)?;
        // Files of the first competition are Lisp programs, which begin by naming their package.
        if define.next_if(|word| word == "in-package").is_some() {
            define = file.list(&expected)?;
        }
        define.keyword("define")?;
        let mut header = define.list(&format!("`({kind} NAME)`"))?;
        header.keyword(kind).map_err(|error| match error.label.as_deref() {
            Some("found `domain`" | "found `problem`") => {
                error.hint("the domain file comes first, then the problem file")
            }
            _ => error,
        })?;
        let name = header.name(&format!("the {kind}'s name"))?;
        header.end()?;
        if let Some(extra) = file.next() {
            let error = extra.error("text after the end of the definition");
            let is_definition = extra.list("").and_then(|mut list| list.keyword("define")).is_ok();
            let hint = match is_definition {
                true => "a file holds one domain or one problem",
                false => "is there a `)` too many before this?",
            };
            return Err(error.hint(hint).into());
        }

        let mut sections = Vec::new();
        for section in define {
            let mut content = section.list("a section in parentheses")?;
            let keyword = content.word("a section's keyword")?;
            let word = keyword.text();
            if let Some((_, features)) = UNSUPPORTED_SECTIONS.iter().find(|each| each.0 == word) {
                return Err(ReadError::unsupported(keyword, features));
            }
            if !keywords.contains(&word) {
                let error = keyword.error(format!("a {kind} has no section `{word}`"));
                return Err(error.suggest(word, keywords.iter().copied()).into());
            }
            sections.push((keyword, content));
        }
        Ok(Self { name, sections })
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = List<'a>> {
        self.sections.iter().filter(move |(each, _)| each.text() == keyword).map(|each| each.1)
    }

    fn at_most_one(&self, keyword: &str) -> Result<Option<List<'a>>> {
        match self.sections.iter().filter(|(each, _)| each.text() == keyword).nth(1) {
            Some((second, _)) => Err(second.error(format!("a second `{keyword}` section")).into()),
            None => Ok(self.all(keyword).next()),
        }
    }
}

/// A file with the same oddity on every line should not bury the user.
const MAX_WARNINGS: usize = 5;

fn warn(warnings: &mut Vec<Diagnostic>, warning: Diagnostic) {
    if warnings.len() < MAX_WARNINGS {
        warnings.push(warning);
    }
}
