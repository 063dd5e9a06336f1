//! Names without meaning, so that a model cannot lean on what it knows of the words.

use std::collections::HashSet;

use bdl_exec::Digest;
use bdl_pddl::{read_plan, read_task};
use bdl_source::Source;
use itertools::Itertools;

use super::draws::Record;
use crate::{Error, Result};

/// A domain may use these as names too, but they must stay where they are keywords.
const KEYWORDS: &str = "and assign decrease define domain either exists forall imply increase maximize minimize not number \
    object or problem scale-down scale-up total-cost total-time when";

impl Record {
    /// Drops the comments and renames everything. What a domain declares gets the same name in all
    /// tasks with this `seed`, and objects get new ones in each task.
    pub fn obfuscate(&mut self, seed: u64) -> Result<()> {
        let (domain, problem) = read_task(
            &Source::new("the domain", &*self.domain),
            &Source::new("the problem", &self.problem),
        )?;
        let declared =
            domain.types.names().chain(domain.predicates.names()).chain(domain.functions.names());
        let declared: HashSet<&str> = declared
            .chain(domain.actions.names())
            .chain(domain.constants.names())
            .chain([&*domain.name])
            .collect();
        let keywords: HashSet<&str> = KEYWORDS.split(' ').collect();
        let rename = |word: &str| match word.strip_prefix('?') {
            Some(variable) => Some(format!("?{}", meaningless(seed, 0, variable))),
            None if keywords.contains(word) || word.parse::<f64>().is_ok() => None,
            None if declared.contains(word) => Some(meaningless(seed, 0, word)),
            None => (problem.objects.find(word).is_some() || word == problem.name)
                .then(|| meaningless(seed, self.seed, word)),
        };
        let translate = |text: &str| {
            let is_gap = |character: char| character.is_whitespace() || "()".contains(character);
            let pieces = text
                .split_inclusive(is_gap)
                .map(|piece| piece.split_at(piece.trim_end_matches(is_gap).len()));
            pieces.fold(String::new(), |text, (word, gap)| {
                text + rename(word).as_deref().unwrap_or(word) + gap
            })
        };
        if let Some(plan) = &self.plan {
            let steps = read_plan(plan, |name| domain.has_action(name))
                .map_err(|it| Error::input(it.locate(&Source::new("the plan", plan))))?;
            self.plan = Some(translate(&steps.iter().map(|step| format!("{step}\n")).join("")));
        }
        (self.domain, self.problem) =
            (translate(&domain.to_pddl()).into(), translate(&problem.to_pddl(&domain)));
        Ok(())
    }
}

/// Six syllables, of which there are so many that no two names meet.
fn meaningless(seed: u64, task: u64, name: &str) -> String {
    let digest = Digest::of_bytes(&[seed.to_le_bytes(), task.to_le_bytes()].concat()).and(name);
    let letters =
        [&b"bcdfghjklmnpqrstvwxz"[..], b"aeiou"].into_iter().cycle().zip(&digest.as_ref()[..12]);
    letters.map(|(letters, &byte)| char::from(letters[usize::from(byte) % letters.len()])).collect()
}
