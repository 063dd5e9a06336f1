//! The loop around the optimiser: ask, run, tell; then select, probe the frontier, select again.

use std::collections::BTreeSet;

use bdl_optimize::{Candidate, Method, Observation, Optimizer};
use bdl_scaling::Role;
use bdl_spec::{Parameters, Spec};

use super::{
    Stage,
    choose::{Offer, Step, choose},
    races::Field,
    recorded::RecordedRun,
    session::Session,
    subject::Subject,
};
use crate::{Error, Result};

/// The penalty is made for sequences of this length. Smaller sets take every so many steps.
const USUAL_LENGTH: usize = 30;
/// Tuning gets this share of the budget, or this many time limits if that is more.
const TUNING_SHARE: f64 = 0.2;
const LEAST_TUNING_LIMITS: f64 = 2.0;
/// Each round at the frontier gets at least this many time limits.
const LIMITS_PER_ROUND: f64 = 2.5;
const MOST_ROUNDS: f64 = 3.0;
/// Of all the sequences that were not probed, the one that looks best is likely to be overrated.
const UNPROBED_HANDICAP: f64 = 6.0;
/// How often a challenge may halve its way back along a sequence.
const MOST_CHALLENGES: u64 = 3;
/// A sequence ends before the first task that is more likely than this to be of no use.
const LIKELY_FAILURE: f64 = 0.5;

/// Spends the budget, and returns the sequences to choose from.
pub(super) fn tune(
    session: &mut Session<'_>,
    recorded: Vec<RecordedRun>,
) -> Result<Vec<Offer<Parameters>>> {
    let (build, spec) = (session.build, session.domain.spec());
    let (options, limit, budget) = (&build.options, session.scale().limit(), session.budget_left());
    let tuning = match options.method {
        Method::Model => budget.min((TUNING_SHARE * budget).max(LEAST_TUNING_LIMITS * limit)),
        Method::Published => budget,
    };
    let settings = bdl_optimize::Settings {
        track: options.track,
        scale: session.scale(),
        memory_limit: build.request.memory_limit,
        length: options.tasks.max(USUAL_LENGTH),
        seed: options.seed,
        budget: tuning,
        method: options.method,
    };
    let mut optimizer = Optimizer::new(spec, settings).map_err(Error::input)?;
    for RecordedRun { role, parameters, ending } in recorded {
        optimizer.learn(role, parameters, ending);
    }
    probe(session, &mut optimizer, Stage::Tuning)?;

    let probed = find_frontier(session, &mut optimizer, budget - tuning)?;
    Ok(offers(session, &mut optimizer, &probed))
}

/// Spends `budget` on probes at the full limit. Returns the descriptions of the sequences probed.
fn find_frontier(
    session: &mut Session<'_>,
    optimizer: &mut Optimizer,
    mut budget: f64,
) -> Result<BTreeSet<String>> {
    let (limit, mut probed) = (session.scale().limit(), BTreeSet::new());
    if budget >= limit
        && let offers = offers(session, optimizer, &probed)
        && !choose(&offers, &session.wishes()).is_ok_and(|it| it.scaled_to != Role::Baseline)
        && let Some(hardest) = hardest(offers)
    {
        budget -= challenge(session, optimizer, &hardest, budget)?;
    }
    if budget <= 0.0 {
        return Ok(probed);
    }
    let rounds = (budget / (LIMITS_PER_ROUND * limit)).floor().clamp(1.0, MOST_ROUNDS);
    for _ in 0..rounds as usize {
        let offers = offers(session, optimizer, &probed);
        // If no set seems possible, a forecast may be wrong: test it where it is most extreme.
        let parts = choose(&offers, &session.wishes())
            .map_or_else(|_| Vec::from_iter(hardest(offers)), |choice| choice.parts);
        let tasks =
            |part: &Offer<Parameters>| part.steps.iter().map(|it| it.task.clone()).collect();
        optimizer.aim_at_frontier(&parts.iter().map(tasks).collect::<Vec<_>>(), budget / rounds);
        probed.extend(parts.into_iter().map(|part| part.description));
        probe(session, optimizer, Stage::Frontier)?;
    }
    Ok(probed)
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

/// The optimiser's candidates. Once some have been `probed`, the others have a handicap.
fn offers(
    session: &Session<'_>,
    optimizer: &mut Optimizer,
    probed: &BTreeSet<String>,
) -> Vec<Offer<Parameters>> {
    let with_handicap = |candidate| {
        let offer = offer(session.domain.spec(), candidate, session.build.options.tasks);
        let is_risky = !probed.is_empty() && !probed.contains(&offer.description);
        Offer { handicap: if is_risky { UNPROBED_HANDICAP } else { 0.0 }, ..offer }
    };
    optimizer.candidates().into_iter().map(with_handicap).collect()
}

fn offer(spec: &Spec, candidate: Candidate, set_size: usize) -> Offer<Parameters> {
    let Candidate { configuration, penalty, tasks, .. } = candidate;
    let usable = tasks.iter().take_while(|task| task.chance_failed <= LIKELY_FAILURE).count();
    let stride = ((USUAL_LENGTH - 1) as f64 / (set_size - 1) as f64).max(1.0);
    let positions = (0..).map(|index| (f64::from(index) * stride).round() as usize);
    let steps = positions.map_while(|position| tasks[..usable].get(position)).map(|task| Step {
        task: task.parameters.clone(),
        estimates: task.estimates,
        quotas: (0..spec.quotas().len())
            .map(|quota| spec.satisfies(quota, &configuration, &task.parameters))
            .collect(),
    });
    let description = spec.describe_configuration(&configuration);
    Offer { description, penalty, handicap: 0.0, steps: steps.collect() }
}

fn hardest(offers: Vec<Offer<Parameters>>) -> Option<Offer<Parameters>> {
    let end = |offer: &Offer<_>| {
        offer.steps.last().map_or(0.0, |it| it.estimates.state_of_the_art.effort)
    };
    offers.into_iter().max_by(|a, b| end(a).total_cmp(&end(b)))
}
