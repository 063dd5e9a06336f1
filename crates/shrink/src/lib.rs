//! Making a task smaller while it keeps some property, by delta debugging (Zeller and Hildebrandt, 2002).
//!
//! The caller tests each candidate, and says which plans show the property. What those plans do not
//! use is tried first and all at once, so a large task loses most of its size in a few tests.

mod parts;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use bdl_pddl::{Domain, Problem, Step, read_plan};
use bdl_source::Source;
use parts::Kind;

/// The text of a domain and of a problem.
pub type Texts = [String; 2];

/// Calls `test` on ever smaller versions of a task, each made from the last that it has accepted. It
/// accepts one by returning the plans that show the property there, which may be none.
pub fn shrink<E>(
    task: (Domain, Problem),
    plans: Vec<String>,
    test: impl FnMut(&Texts) -> Result<Option<Vec<String>>, E>,
) -> Result<(), E> {
    let mut shrinker = Shrinker { task, plans, test, tried: HashSet::new() };
    // The parts of a problem go in few tests, and make all later ones cheaper.
    let (coarse, fine) = Kind::ALL.split_at(Kind::COARSE);
    shrinker.skip_ahead()?;
    while shrinker.remove_each(coarse)? {}
    // Most fine parts are needed, and each costs a test. So they get another turn only in a smaller task.
    while shrinker.remove_each(fine)? {
        shrinker.skip_ahead()?;
        if !shrinker.remove_each(coarse)? {
            break;
        }
    }
    Ok(())
}

struct Shrinker<Test> {
    task: (Domain, Problem),
    plans: Vec<String>,
    test: Test,
    tried: HashSet<Texts>,
}

impl<E, Test: FnMut(&Texts) -> Result<Option<Vec<String>>, E>> Shrinker<Test> {
    fn remove_each(&mut self, kinds: &[Kind]) -> Result<bool, E> {
        kinds.iter().try_fold(false, |any, &kind| Ok(self.remove(kind)? | any))
    }

    /// Removes what it can of one kind, and says whether that was anything.
    fn remove(&mut self, kind: Kind) -> Result<bool, E> {
        let (domain, problem) = self.task.clone();
        let used = kind.usage(&domain, &problem, &self.steps().concat());
        let (used, unused): (Vec<usize>, Vec<usize>) =
            (0..used.len()).partition(|&part| used[part]);
        let (mut removed, mut chunks) = (Vec::new(), vec![&used[..], &unused[..]]);
        while let Some(chunk) = chunks.pop() {
            let more = [&removed, chunk].concat();
            if !chunk.is_empty() && self.offer(kind.without(&domain, &problem, &more))? {
                removed = more;
            } else if chunk.len() > 1 {
                let (first, second) = chunk.split_at(chunk.len() / 2);
                chunks.extend([first, second]);
            }
        }
        Ok(!removed.is_empty())
    }

    /// Starts further along the first plan, which frees the objects that only its beginning needs.
    fn skip_ahead(&mut self) -> Result<(), E> {
        let steps = self.steps().into_iter().next().unwrap_or_default();
        let (domain, problem) = self.task.clone();
        let (mut possible, mut impossible) = (0, steps.len());
        while possible + 1 < impossible {
            let count = usize::midpoint(possible, impossible);
            let beginning: String = steps[..count].iter().map(Step::to_string).collect();
            match problem.after(&domain, &Source::new("", beginning)) {
                Some(later) if self.offer([domain.to_pddl(), later.to_pddl(&domain)])? => {
                    possible = count
                }
                _ => impossible = count,
            }
        }
        Ok(())
    }

    fn steps(&self) -> Vec<Vec<Step>> {
        self.plans
            .iter()
            .filter_map(|plan| read_plan(plan, |name| self.task.0.has_action(name)).ok())
            .collect()
    }

    fn offer(&mut self, texts: Texts) -> Result<bool, E> {
        // Planners fail on an empty task for reasons of their own.
        let is_whole = |(domain, problem): &(Domain, Problem)| {
            problem.goal_count() > 0
                && !domain.actions.is_empty()
                && domain.all_actions().all(|(_, it)| !it.effects.is_empty())
        };
        let Some(task) = read(&texts).filter(is_whole) else { return Ok(false) };
        if self.tried.contains(&texts) {
            return Ok(false);
        }
        let plans = (self.test)(&texts)?;
        self.tried.insert(texts);
        Ok(plans.map(|plans| (self.task, self.plans) = (task, plans)).is_some())
    }
}

fn read([domain, problem]: &Texts) -> Option<(Domain, Problem)> {
    let domain = Domain::parse(domain).ok()?;
    let problem = Problem::parse(&domain, problem).ok()?;
    Some((domain, problem))
}
