//! Which of a role's planners are worth paying for, and in which order.

use std::{cmp::Reverse, collections::VecDeque, sync::Arc};

use bdl_exec::Planner;

/// A planner that has lost so many races in a row sits out ever more of the next ones.
const LOSSES_FORGIVEN: u32 = 3;

/// The planners of one role, with their record on this domain.
pub(super) struct Roster {
    members: Vec<Member>,
}

struct Member {
    planner: Arc<Planner>,
    wins: u32,
    losses_in_a_row: u32,
    sits_out: u32,
}

impl Roster {
    pub(super) fn new(planners: &[Arc<Planner>]) -> Self {
        let member = |planner: &Arc<Planner>| Member {
            planner: planner.clone(),
            wins: 0,
            losses_in_a_row: 0,
            sits_out: 0,
        };
        Self { members: planners.iter().map(member).collect() }
    }

    pub(super) fn everyone(&self) -> VecDeque<Arc<Planner>> {
        self.ranked().map(|member| member.planner.clone()).collect()
    }

    /// Who runs in the next race. The likeliest winner is first, as its time caps the others.
    pub(super) fn line_up(&mut self) -> VecDeque<Arc<Planner>> {
        let runs = |(rank, member): &(usize, &Member)| *rank == 0 || member.sits_out == 0;
        let line_up = self.ranked().enumerate().filter(runs).map(|(_, it)| it.planner.clone());
        let line_up = line_up.collect();
        for member in &mut self.members {
            member.sits_out = member.sits_out.saturating_sub(1);
        }
        line_up
    }

    /// Notes the result of a race that was long enough to tell the planners apart.
    pub(super) fn record<'a>(&mut self, winner: &str, runners: impl Iterator<Item = &'a str>) {
        for name in runners {
            let Some(member) = self.members.iter_mut().find(|it| it.planner.name == name) else {
                continue;
            };
            if name == winner {
                member.wins += 1;
                member.losses_in_a_row = 0;
            } else {
                member.losses_in_a_row += 1;
            }
            // Never for good: a planner that is slow on small tasks may still scale best.
            let excess = member.losses_in_a_row.checked_sub(LOSSES_FORGIVEN);
            member.sits_out = excess.map_or(0, |excess| 4_u32.saturating_pow(excess + 1));
        }
    }

    fn ranked(&self) -> impl Iterator<Item = &Member> {
        let mut ranked: Vec<_> = self.members.iter().collect();
        ranked.sort_by_key(|member| (member.losses_in_a_row, Reverse(member.wins)));
        ranked.into_iter()
    }
}
