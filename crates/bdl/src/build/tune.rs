//! The loop around the optimiser: ask, run, tell; then select, probe what was selected, and again.

use std::collections::BTreeSet;

use bdl_optimize::{Goal, Method, Observation, Optimizer};
use bdl_scaling::Role;
use bdl_select::{Unmet, Wishes};
use bdl_spec::Parameters;

use super::{
    Stage,
    choose::{Choice, Offer, choose},
    offers::{Stance, USUAL_LENGTH, hardest, offers},
    races::Field,
    recorded::RecordedRun,
    session::Session,
    subject::Subject,
};
use crate::{Error, Result};

/// Tuning gets this share of the budget, or this many time limits if that is more.
const TUNING_SHARE: f64 = 0.2;
const LEAST_TUNING_LIMITS: f64 = 2.0;
/// The smoothest sequences are not always fit for a set. Those that are get this share of tuning.
const REFINING_SHARE: f64 = 0.3;
/// Each round at the frontier gets at least this many time limits.
const LIMITS_PER_ROUND: f64 = 2.5;
/// A smooth sequence that may well get hard enough is worth a try, while there are rounds left to
/// turn to another. If the budget allows fewer rounds, the first ones are left out.
const ROUNDS: [Stance; 3] =
    [Stance::HOPEFUL, Stance { hope: 0.4, handicap: 1.0 }, Stance { hope: 0.0, handicap: 2.0 }];
/// Of all the sequences that were not probed, the one that looks best is likely to be overrated.
const FINAL: Stance = Stance { hope: 0.0, handicap: 6.0 };
/// How often a challenge may halve its way back along a sequence.
const MOST_CHALLENGES: u64 = 3;

/// Spends the budget, and returns the sequences to choose from.
pub(super) fn tune(
    session: &mut Session<'_>,
    recorded: Vec<RecordedRun>,
) -> Result<Vec<Offer<Parameters>>> {
    let (build, spec) = (session.build, session.domain.spec());
    let (options, limit, budget) = (&build.options, session.scale().limit(), session.budget_left());
    let (tuning, refining) = match options.method {
        Method::Model => {
            let tuning = budget.min((TUNING_SHARE * budget).max(LEAST_TUNING_LIMITS * limit));
            (tuning, REFINING_SHARE * tuning)
        }
        Method::Published => (budget, 0.0),
    };
    let settings = bdl_optimize::Settings {
        track: options.track,
        scale: session.scale(),
        memory_limit: build.request.memory_limit,
        length: options.tasks.max(USUAL_LENGTH),
        seed: options.seed,
        budget: tuning - refining,
        method: options.method,
    };
    let mut optimizer = Optimizer::new(spec, settings).map_err(Error::input)?;
    for RecordedRun { role, parameters, ending } in recorded {
        optimizer.learn(role, parameters, ending);
    }
    build.records.configurations(spec).for_each(|it| optimizer.consider(it));
    probe(session, &mut optimizer, Stage::Tuning)?;
    if refining > 0.0 {
        refine(session, &mut optimizer, refining)?;
    }
    let probed = find_frontier(session, &mut optimizer, budget - tuning)?;
    Ok(offers(session, &mut optimizer, FINAL, &probed))
}

/// Spends `budget` on short probes of the sequences that the set is likely to be made of: the best
/// choice if hopes come true, and the best of the others if they do not.
fn refine(session: &mut Session<'_>, optimizer: &mut Optimizer, budget: f64) -> Result<()> {
    let (mut described, mut likely) = (BTreeSet::new(), Vec::new());
    for stance in [Stance::HOPEFUL, Stance::SOBER] {
        let mut offers = offers(session, optimizer, stance, &BTreeSet::new());
        offers.retain(|offer| !described.contains(&offer.description));
        for part in worth_probing(session, offers) {
            likely.push(part.tasks());
            described.insert(part.description);
        }
    }
    optimizer.aim_at(&likely, Goal::Smoothness, budget);
    probe(session, optimizer, Stage::Tuning)
}

/// Spends `budget` on probes at the full limit. Returns the descriptions of the sequences probed.
fn find_frontier(
    session: &mut Session<'_>,
    optimizer: &mut Optimizer,
    mut budget: f64,
) -> Result<BTreeSet<String>> {
    let (limit, mut probed) = (session.scale().limit(), BTreeSet::new());
    if budget >= limit
        && let offers = offers(session, optimizer, Stance::SOBER, &probed)
        && !draft(session, &offers).is_ok_and(|it| it.scaled_to != Role::Baseline)
        && let Some(hardest) = hardest(offers)
    {
        budget -= challenge(session, optimizer, &hardest, budget)?;
    }
    if budget <= 0.0 {
        return Ok(probed);
    }
    let rounds = ((budget / (LIMITS_PER_ROUND * limit)) as usize).clamp(1, ROUNDS.len());
    for &stance in &ROUNDS[ROUNDS.len() - rounds..] {
        let parts = worth_probing(session, offers(session, optimizer, stance, &probed));
        let chosen: Vec<_> = parts.iter().map(Offer::tasks).collect();
        optimizer.aim_at(&chosen, Goal::Frontier, budget / rounds as f64);
        probed.extend(parts.into_iter().map(|part| part.description));
        probe(session, optimizer, Stage::Frontier)?;
    }
    Ok(probed)
}

/// The parts of the best set. If none seems possible, a forecast may be wrong, and it is best
/// tested where it is most extreme.
fn worth_probing(session: &Session<'_>, offers: Vec<Offer<Parameters>>) -> Vec<Offer<Parameters>> {
    draft(session, &offers).map_or_else(|_| Vec::from_iter(hardest(offers)), |choice| choice.parts)
}

fn draft(session: &Session<'_>, offers: &[Offer<Parameters>]) -> Result<Choice<Parameters>, Unmet> {
    choose(offers, &Wishes { is_draft: true, ..session.wishes() })
}

/// Tests the forecast that nothing is hard for the state of the art, which rests on short runs of
/// far smaller tasks: on the last task of `offer` and, while that fails, on ever earlier ones.
/// Returns the planner time spent.
fn challenge(
    session: &mut Session<'_>,
    optimizer: &mut Optimizer,
    offer: &Offer<Parameters>,
    budget: f64,
) -> Result<f64> {
    let (role, limit, mut spent) = (Role::StateOfTheArt, session.scale().limit(), 0.0);
    for halvings in 0..MOST_CHALLENGES {
        let step = offer.steps[..offer.steps.len() >> halvings].last();
        let mut free = budget - spent - limit;
        let Some(step) = step.filter(|_| free >= 0.0) else { break };
        let subject =
            Subject::Probe { domain: session.domain, parameters: step.task.clone(), seed: 1 };
        session.races.start(halvings, role, subject, limit, Field::Contenders);
        let afford = |_, seconds| {
            free -= seconds;
            free >= 0.0
        };
        let race = session.races.next(afford)?.expect("a race is under way");
        spent += race.charge();
        optimizer.learn(role, step.task.clone(), race.ending());
        session.book(&race, Stage::Frontier)?;
        if race.decisive().is_solved() {
            break;
        }
    }
    Ok(spent)
}

/// Runs what the optimiser asks for, until it asks for no more.
fn probe(session: &mut Session<'_>, optimizer: &mut Optimizer, stage: Stage) -> Result<()> {
    loop {
        for probe in optimizer.ask(session.races.recorder.room()) {
            let (domain, parameters, seed) = (session.domain, probe.parameters, probe.seed);
            let subject = Subject::Probe { domain, parameters, seed };
            session.races.start(probe.id, probe.role, subject, probe.limit, Field::Contenders);
        }
        let Some(race) = session.races.next(|id, seconds| optimizer.extend(id, seconds))? else {
            return Ok(());
        };
        optimizer.tell(race.id, Observation { charge: race.charge(), ending: race.ending() });
        session.book(&race, stage)?;
    }
}
