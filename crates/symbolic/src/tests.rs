//! Images and changes of order, beside the same on explicit sets of states.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    diagrams::{Bdd, Diagrams, valuation, variable},
    relation::{Direction, Relation, image, merge},
    sifting::Layered,
};

const BITS: u32 = 10;

type States = BTreeSet<u32>;

fn bits(state: u32) -> Vec<bool> {
    (0..BITS).map(|bit| state >> bit & 1 == 1).collect()
}

fn states(set: &Bdd) -> States {
    (0..1 << BITS).filter(|&state| set.eval_in(&valuation(&bits(state)))).collect()
}

fn set_of(states: &States, diagrams: &Diagrams) -> Bdd {
    diagrams.any(states.iter().map(|&state| diagrams.singleton(&bits(state))))
}

fn random_states(random: &mut ChaCha8Rng) -> States {
    (0..200).map(|_| random.random_range(0..1 << BITS)).collect()
}

#[test]
fn merged_relations_have_the_images_of_their_parts() {
    let (diagrams, mut random) = (Diagrams::new(BITS), ChaCha8Rng::seed_from_u64(0));
    for count in 5..40 {
        let (mut parts, mut pairs) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let mut mask = || random.random_range(0..1 << BITS) & random.random::<u32>();
            let (read, written) = (mask(), mask());
            let (old, new) = (random.random::<u32>() & read, random.random::<u32>() & written);
            let members = |mask: u32| (0..BITS).filter(move |bit| mask >> bit & 1 == 1);
            let before = members(read).map(|bit| (variable(bit, false), old >> bit & 1 == 1));
            let after = members(written).map(|bit| (variable(bit, true), new >> bit & 1 == 1));
            let transitions = diagrams.cube(before.chain(after));
            parts.push(Relation::new(transitions, members(written).collect()));
            let sources = (0..1 << BITS).filter(|state| state & read == old);
            pairs.extend(sources.map(|state| [state, state & !written | new]));
        }
        let (merged, given) = (merge(parts, &diagrams), random_states(&mut random));
        let set = set_of(&given, &diagrams);
        for way in Direction::BOTH {
            let follow = || image(&set, &merged, way, &diagrams);
            assert_eq!(diagrams.within(count, follow), None);
            let moves = pairs.iter().filter(|pair| given.contains(&pair[way as usize]));
            let expected: States = moves.map(|pair| pair[1 - way as usize]).collect();
            assert_eq!(states(&follow()), expected);
            // So small a budget splits the relations, for this image and for the next direction's.
            let parts = merged.iter().map(|it| it.image_in_parts(&set, way, 200, &diagrams));
            assert_eq!(states(&diagrams.any(parts)), expected);
        }
    }
}

#[test]
fn a_change_of_order_only_moves_the_bits() {
    let (diagrams, mut random) = (Diagrams::new(BITS), ChaCha8Rng::seed_from_u64(0));
    let fields = [0..3, 3..4, 4..6, 6..9, 9..10];
    let variables: Vec<_> = (0..).zip(fields.iter().map(|field| field.len())).collect();
    let mut order: Vec<_> = (0..fields.len() as u32).collect();
    let mut budget = u64::MAX;
    for _ in 0..20 {
        let given = random_states(&mut random);
        order.shuffle(&mut random);
        let moved = Layered::rearrange(&set_of(&given, &diagrams), &variables, &order, &mut budget);
        let sources = order.iter().flat_map(|&variable| fields[variable as usize].clone());
        let rearrange =
            |state: &u32| sources.clone().rfold(0, |new, bit: u32| new << 1 | state >> bit & 1);
        assert_eq!(states(&moved.unwrap()), given.iter().map(rearrange).collect());
    }
}

#[test]
fn sifting_brings_equal_bits_together() {
    let half = BITS / 2;
    let doubles = (0..1 << half).map(|low| low << half | low).collect();
    let variables: Vec<_> = (0..BITS).map(|bit| (bit, 1)).collect();
    let mut copy = Layered::new(&[set_of(&doubles, &Diagrams::new(BITS))], &variables);
    assert_eq!(copy.size(), 3 * (1 << half) - 3);
    copy.sift(u64::MAX);
    assert_eq!(copy.size(), 3 * half as usize);
}
