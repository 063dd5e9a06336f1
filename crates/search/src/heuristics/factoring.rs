//! Fewer rules that give the goal the same cost under h-max and h-add.
//!
//! Grounding multiplies independent choices: any of ten drivers can drive a truck along any of a
//! hundred roads. Rules for one fact that differ in a single condition are therefore replaced by one
//! rule that needs a new fact, a *disjunction* such as "the truck has a driver". All roads share
//! that, so the product becomes a sum. Rules that no cheapest way to the goal needs are left out.

use bdl_ground::{Cost, Fact, Lists, Rules};
use rustc_hash::FxHashMap;

use super::network::Network;

/// Looking for a rule that needs less takes time exponential in the number of conditions.
const MAX_DOMINATED_CONDITIONS: usize = 6;

pub(super) struct Factored {
    pub(super) network: Network,
    /// For each effect of each rule, where it comes from.
    origins: Lists,
    /// For each set of merged rules, its disjunction and then the origin for each member of that.
    merges: Lists,
    original_rules: u32,
}

/// An original rule, or a position in `merges` counted on from the last of those. For a rule that
/// achieves a disjunction, it is the position of the member that the rule needs.
type Origin = u32;

/// One way to achieve a given fact.
#[derive(Default)]
struct Achiever {
    /// Sorted.
    conditions: Vec<Fact>,
    cost: Cost,
    origin: Origin,
}

impl Factored {
    /// `None` if the rules do not become fewer. The original facts keep their numbers.
    pub(super) fn new(original: &Network, variable_of: &[u32]) -> Option<Self> {
        let mut builder = Builder {
            original,
            variable_of,
            disjunctions: FxHashMap::default(),
            merges: Lists::default(),
            rules: FxHashMap::default(),
            effects: Vec::new(),
        };
        for (fact, rules) in (0..).zip(original.rules.effects.inverted(original.facts()).iter()) {
            let mut achievers = undominated(original, useful(original, fact, rules));
            while builder.merge(fact, &mut achievers) {}
            achievers.into_iter().for_each(|achiever| builder.add(fact, achiever));
        }
        let factored = builder.finish();
        (factored.network.size() < original.size()).then_some(factored)
    }

    /// The original rule that achieves an original fact, given the rule here that achieves each fact.
    pub(super) fn original_achiever(&self, fact: Fact, achiever: impl Fn(Fact) -> u32) -> u32 {
        let origin_of = |fact| {
            let rule = achiever(fact);
            let position = self.network.rules.effects[rule].binary_search(&fact);
            self.origins[rule][position.expect("an achiever has the fact as an effect")]
        };
        let mut origin = origin_of(fact);
        while let Some(merge) = origin.checked_sub(self.original_rules) {
            let merge = &self.merges[merge];
            origin = merge[1 + origin_of(merge[0]) as usize];
        }
        origin
    }
}

struct Builder<'a> {
    original: &'a Network,
    variable_of: &'a [u32],
    /// The fact that stands for each set of members.
    disjunctions: FxHashMap<Vec<Fact>, Fact>,
    merges: Lists,
    /// The number of the rule with these conditions and this cost.
    rules: FxHashMap<(Vec<Fact>, Cost), u32>,
    /// Each effect, between its rule and its origin.
    effects: Vec<(u32, Fact, Origin)>,
}

impl Builder<'_> {
    /// Merges the achievers that differ in one condition, and says whether there were any.
    fn merge(&mut self, fact: Fact, achievers: &mut Vec<Achiever>) -> bool {
        let mut counts = FxHashMap::<u64, u32>::default();
        for achiever in &*achievers {
            achiever.remainders().for_each(|(key, _)| *counts.entry(key).or_default() += 1);
        }
        // Each achiever joins the largest group that it fits.
        let joining = achievers.drain(..).map(|achiever| {
            let largest = achiever.remainders().max_by_key(|(group, _)| counts[group]);
            let (group, varying) = largest.expect("each rule has a condition");
            Grouped { group, varying, achiever }
        });
        let mut joining: Vec<_> = joining.collect();
        joining.sort_unstable_by_key(|it| (it.group, it.varying, it.achiever.origin));
        let before = joining.len();
        for group in joining.chunk_by_mut(Grouped::is_alike) {
            if let [alone] = group {
                achievers.push(std::mem::take(&mut alone.achiever));
                continue;
            }
            let members = group.iter().map(|it| (it.varying, it.achiever.origin));
            let (disjunction, origin) = self.disjoin(fact, members.collect());
            let mut conditions: Vec<_> = group[0].other_conditions().collect();
            conditions.insert(conditions.partition_point(|&it| it < disjunction), disjunction);
            achievers.push(Achiever { conditions, cost: group[0].achiever.cost, origin });
        }
        achievers.len() < before
    }

    /// The disjunction of some sorted facts, and the origin of the rule for `fact` that needs it.
    fn disjoin(&mut self, fact: Fact, mut members: Vec<(Fact, Origin)>) -> (Fact, Origin) {
        // "Any other value of the variable" differs from value to value, but "any value" is shared.
        // It does no harm, as a rule that needs its own effect never is that effect's cheapest.
        let variable = |fact: Fact| self.variable_of.get(fact as usize);
        if variable(fact).is_some() && variable(fact) == variable(members[0].0) {
            members.insert(members.partition_point(|it| it.0 < fact), (fact, Origin::MAX));
        }
        let new = (self.original.facts() + self.disjunctions.len()) as Fact;
        let key = members.iter().map(|member| member.0).collect();
        let disjunction = *self.disjunctions.entry(key).or_insert(new);
        if disjunction == new {
            for (origin, &(member, _)) in (0..).zip(&members) {
                self.add(disjunction, Achiever { conditions: vec![member], cost: 0, origin });
            }
        }
        self.merges.push([disjunction].into_iter().chain(members.iter().map(|member| member.1)));
        (disjunction, (self.original.rules.len() + self.merges.len() - 1) as Origin)
    }

    fn add(&mut self, fact: Fact, Achiever { conditions, cost, origin }: Achiever) {
        let new = self.rules.len() as u32;
        self.effects.push((*self.rules.entry((conditions, cost)).or_insert(new), fact, origin));
    }

    fn finish(mut self) -> Factored {
        let mut rules: Vec<_> = self.rules.into_iter().collect();
        rules.sort_unstable_by_key(|rule| rule.1);
        self.effects.sort_unstable();
        let by_rule = || self.effects.chunk_by(|a, b| a.0 == b.0);
        let costs = rules.iter().map(|((_, cost), _)| *cost).collect();
        let rules = Rules {
            conditions: rules.into_iter().map(|((conditions, _), _)| conditions).collect(),
            effects: by_rule().map(|effects| effects.iter().map(|it| it.1)).collect(),
        };
        Factored {
            network: Network::new(rules, costs, self.original.facts() + self.disjunctions.len()),
            origins: by_rule().map(|effects| effects.iter().map(|it| it.2)).collect(),
            merges: self.merges,
            original_rules: self.original.rules.len() as u32,
        }
    }
}

impl Achiever {
    /// Each condition, after a hash of the cost and the other conditions.
    fn remainders(&self) -> impl Iterator<Item = (u64, Fact)> {
        let all = hash(self.conditions.iter().copied()).wrapping_add(self.cost.into());
        self.conditions.iter().map(move |&fact| (all.wrapping_sub(hash([fact])), fact))
    }
}

/// An achiever, with the condition in which it differs from the others of its group.
struct Grouped {
    group: u64,
    varying: Fact,
    achiever: Achiever,
}

impl Grouped {
    fn other_conditions(&self) -> impl Iterator<Item = Fact> {
        self.achiever.conditions.iter().copied().filter(|&fact| fact != self.varying)
    }

    /// Groups are hashes, so this compares what they stand for too.
    fn is_alike(&self, other: &Self) -> bool {
        (self.group, self.achiever.cost) == (other.group, other.achiever.cost)
            && self.varying != other.varying
            && self.other_conditions().eq(other.other_conditions())
    }
}

/// The rules for a fact, without those that need the fact itself or all that it leads to. Stacking
/// one block on another, say, is of no use if it only allows unstacking it again.
fn useful(network: &Network, fact: Fact, rules: &[u32]) -> Vec<u32> {
    let Network { rules: Rules { conditions, effects }, users, .. } = network;
    let is_useful = |&rule: &u32| {
        let mut consequences = users[fact].iter().flat_map(|&user| &effects[user]);
        let is_new = |next| !conditions[rule].contains(next);
        // The goal is wanted although no rule needs it.
        is_new(&fact) && (users[fact].is_empty() || consequences.any(is_new))
    };
    rules.iter().copied().filter(is_useful).collect()
}

/// Leaves out each rule that needs all that another needs which is no dearer.
fn undominated(network: &Network, mut rules: Vec<u32>) -> Vec<Achiever> {
    let conditions = &network.rules.conditions;
    rules.sort_by_key(|&rule| (conditions[rule].len(), network.costs[rule as usize]));
    let mut kept: Vec<Achiever> = Vec::new();
    let mut by_conditions = FxHashMap::<u64, usize>::default();
    let mut has_size = [false; MAX_DOMINATED_CONDITIONS + 1];
    for origin in rules {
        let (mut conditions, cost) = (conditions[origin].to_vec(), network.costs[origin as usize]);
        conditions.sort_unstable();
        if conditions.len() <= MAX_DOMINATED_CONDITIONS {
            let subset = |mask: u32| {
                (0..).zip(&conditions).filter(move |it| mask >> it.0 & 1 == 1).map(|it| *it.1)
            };
            let is_better = |mask| {
                let other = by_conditions.get(&hash(subset(mask))).map(|&index| &kept[index]);
                other.is_some_and(|it| {
                    it.cost <= cost && subset(mask).eq(it.conditions.iter().copied())
                })
            };
            if (1..1_u32 << conditions.len())
                .filter(|it| has_size[it.count_ones() as usize])
                .any(is_better)
            {
                continue;
            }
            has_size[conditions.len()] = true;
            by_conditions.insert(hash(conditions.iter().copied()), kept.len());
        }
        kept.push(Achiever { conditions, cost, origin });
    }
    kept
}

/// A sum over the facts, so that one can be taken out again.
fn hash(facts: impl IntoIterator<Item = Fact>) -> u64 {
    let scatter = |fact: Fact| {
        let product = (u64::from(fact) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (product ^ product >> 32).wrapping_mul(product | 1)
    };
    facts.into_iter().map(scatter).fold(0, u64::wrapping_add)
}
