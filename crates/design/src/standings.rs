//! Which of a role's planners are worth paying for in a race, and in which order.

use std::cmp::Reverse;

use itertools::Itertools;

/// The planners of one role, with their record on this domain.
pub(crate) struct Standings {
    members: Vec<Member>,
}

#[derive(Default)]
struct Member {
    planner: usize,
    wins: u32,
    losses_in_a_row: u32,
    /// The races that it is still to miss.
    sits_out: u32,
}

impl Standings {
    pub(crate) fn new(planners: &[usize]) -> Self {
        let member = |&planner: &usize| Member { planner, ..Member::default() };
        Self { members: planners.iter().map(member).collect() }
    }

    /// Who runs in the next race. The likeliest winner is first, as its time caps the others.
    pub(crate) fn line_up(&mut self) -> Vec<usize> {
        self.members.sort_by_key(|member| (member.losses_in_a_row, Reverse(member.wins)));
        let runners =
            self.members.iter().enumerate().filter(|(at, it)| *at == 0 || it.sits_out == 0);
        let line_up = runners.map(|(_, member)| member.planner).collect_vec();
        for member in &mut self.members {
            member.sits_out = member.sits_out.saturating_sub(1);
        }
        line_up
    }

    /// Notes the result of a race that was long enough to tell the planners apart.
    pub(crate) fn record(&mut self, winner: usize, runners: &[usize], forgiven: Option<u32>) {
        for member in self.members.iter_mut().filter(|it| runners.contains(&it.planner)) {
            if member.planner == winner {
                member.wins += 1;
                member.losses_in_a_row = 0;
            } else {
                member.losses_in_a_row += 1;
            }
            // Never for good: a planner that is slow on small tasks may still scale best.
            let excess = forgiven.and_then(|it| member.losses_in_a_row.checked_sub(it));
            member.sits_out = excess.map_or(0, |excess| 2_u32.saturating_pow(excess + 1));
        }
    }
}
