//! What a task generator is, and the parts that generators share.
//!
//! A generator is one function. From its parameters and a [`Random`] it writes the objects, the
//! initial state and the goal of a task into a [`Draft`], and with them a plan: the witness that
//! the task is solvable. [`generator!`] joins that function with a spec and a domain file. The
//! resulting [`Generator`] does what all domains need: it checks the parameters, and it draws
//! again when the goal is already true.
//!
//! Nothing here does I/O, reads a clock, iterates over a hash table or calls the platform's
//! mathematics library, so parameters and a seed fix the bytes of a task on every platform.

mod beam;
mod board;
mod draft;
mod graph;
mod grid;
mod journey;
mod random;
mod tree;

use std::sync::OnceLock;

pub use bdl_macros::spec;
use bdl_source::Source;
pub use bdl_spec as spec;
use bdl_spec::{Parameters, Spec, Typed};
pub use beam::{Beam, Puzzle, Trail};
pub use board::Board;
pub use draft::{Draft, Object, Task, UNTYPED};
pub use graph::Graph;
pub use grid::{Direction, Grid};
pub use journey::Journey;
pub use random::Random;
pub use tree::{Tree, hop};

/// Defines `pub static GENERATOR` and the struct `Params` from a spec, a domain file and a
/// function `fn(&Params, &mut Random, &mut Draft) -> Result`.
///
/// Both files are named relative to the crate's manifest.
#[macro_export]
macro_rules! generator {
    ($spec:literal, $domain:literal, $draw:path) => {
        $crate::spec!($spec);

        /// The generator of this domain.
        pub static GENERATOR: $crate::Generator = $crate::Generator::new::<Params>(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $domain)),
            |parameters, random, task| $draw(&$crate::typed(parameters)?, random, task),
        );
    };
}

/// A domain whose tasks are drawn in this process. [`generator!`] makes one.
pub struct Generator {
    name: &'static str,
    file: &'static str,
    source: &'static str,
    spec: OnceLock<Spec>,
    domain: &'static str,
    draw: fn(&Parameters, &mut Random, &mut Draft) -> Result,
}

/// The result of drawing a task.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why there is no task.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The parameters break a `require` of the spec, or make no sense to the generator.
    #[error("{0}")]
    Parameters(String),
    /// The task would pass [`MOST_LINES`] or [`MOST_WORK`], or a parameter passes [`LARGEST_PARAMETER`].
    #[error("the task is too large: {0}")]
    TooLarge(String),
    /// From a generator's function: draw again. From a [`Generator`]: no draw was of use.
    #[error("none of {MOST_DRAWS} draws gave a solvable task whose goal is not already true")]
    Unusable,
}

/// The most facts and plan steps of a task: about a gigabyte of text, and over a hundred times
/// the largest task of the Autoscale sets.
pub const MOST_LINES: usize = 20_000_000;

/// The most elementary steps of a search for a task, which take some ten seconds.
pub const MOST_WORK: usize = 2_000_000_000;

/// The largest number that a parameter may be, so that a product of three cannot overflow.
pub const LARGEST_PARAMETER: usize = 1_000_000;

/// Even the smallest tasks are usable about every other draw, so only hopeless parameters fail.
const MOST_DRAWS: usize = 1000;

impl Generator {
    #[doc(hidden)]
    pub const fn new<P: Typed>(
        domain: &'static str,
        draw: fn(&Parameters, &mut Random, &mut Draft) -> Result,
    ) -> Self {
        Self { name: P::NAME, file: P::FILE, source: P::SPEC, spec: OnceLock::new(), domain, draw }
    }

    /// The name that the spec gives the domain.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The domain's spec.
    pub fn spec(&self) -> &Spec {
        self.spec.get_or_init(|| {
            Spec::parse(&Source::new(self.file, self.source)).expect("checked at compile time")
        })
    }

    /// The domain file. A [`Task`] may bring its own instead.
    pub fn domain(&self) -> &'static str {
        self.domain
    }

    /// Draws a task whose goal is not already true, with a plan for it.
    pub fn generate(&self, parameters: &Parameters, seed: u64) -> Result<Task> {
        self.check(parameters)?;
        let mut random = Random::new(seed);
        for _ in 0..MOST_DRAWS {
            let mut draft = Draft::default();
            match (self.draw)(parameters, &mut random, &mut draft) {
                Ok(()) if !draft.is_trivial() => {
                    return Ok(draft.finish(self.name, declared_name(self.domain)));
                }
                Ok(()) | Err(Error::Unusable) => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::Unusable)
    }

    fn check(&self, parameters: &Parameters) -> Result {
        for (param, value) in self.spec().params().iter().zip(parameters.iter()) {
            if value.to_f64().is_some_and(|number| number > LARGEST_PARAMETER as f64) {
                let name = &param.name;
                return Err(Error::TooLarge(format!("`{name}` is above {LARGEST_PARAMETER}")));
            }
        }
        self.spec().require(parameters).map_err(|error| Error::Parameters(error.to_string()))
    }
}

/// Refuses a task of more than [`MOST_LINES`]. A generator calls this before it does any work,
/// with an estimate of its facts and plan steps.
pub fn check_size(lines: usize) -> Result {
    if lines <= MOST_LINES {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "it would have about {lines} facts and plan steps, and the limit is {MOST_LINES}"
    )))
}

/// Refuses a task whose drawing takes more than [`MOST_WORK`]. A generator that searches calls this
/// before it does, with the factors of an estimate.
pub fn check_work(factors: &[usize]) -> Result {
    let steps = factors.iter().fold(1, |steps: usize, &factor| steps.saturating_mul(factor));
    if steps <= MOST_WORK {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "drawing it would take about {steps} steps of search, and the limit is {MOST_WORK}"
    )))
}

#[doc(hidden)]
pub fn typed<P: Typed>(parameters: &Parameters) -> Result<P> {
    P::from_parameters(parameters)
        .ok_or_else(|| Error::Parameters(format!("these are not parameters of {}", P::NAME)))
}

/// The name in `(define (domain NAME)`, which need not be the spec's.
fn declared_name(domain: &str) -> &str {
    let code = domain.lines().filter_map(|line| line.split(';').next());
    let words = code.flat_map(|line| line.split(['(', ')', ' ', '\t']));
    words.filter(|word| !word.is_empty()).nth(2).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_domain_name_is_found_behind_comments() {
        assert_eq!(declared_name("; (domain no)\r\n( define\n\t(DOMAIN a-b ) ; c\n"), "a-b");
    }
}
