//! The roads, and the areas that are to be guarded.

use std::{cmp::Reverse, iter, mem};

use bdl_generate::{Direction, Graph, Grid, Random};

/// The share of the squares that are obstacles. The competition's maps, which triangulate random
/// points around square obstacles, then have as many roads as ours.
const OBSTACLE_CHANCE: f64 = 1.0 / 6.0;

/// About what one guard sees in the competition's areas.
const PLACES_PER_GUARD: usize = 5;

/// A grid whose last row may be short. Each square that is no obstacle has one of its diagonals.
pub(crate) fn draw(places: usize, random: &mut Random) -> Graph {
    let (grid, mut roads) = (Grid::holding(places), Graph::new(places));
    for place in 0..places {
        let step = |direction| grid.step(place, direction).filter(|&next| next < places);
        let (east, south) = (step(Direction::East), step(Direction::South));
        east.into_iter().chain(south).for_each(|next| roads.link(place, next));
        if let (Some(east), Some(south)) = (east, south)
            && !random.chance(OBSTACLE_CHANCE)
        {
            if south + 1 < places && random.chance(0.5) {
                roads.link(place, south + 1);
            } else {
                roads.link(east, south);
            }
        }
    }
    roads
}

/// Different places that are farther from this one than half of all places, but not the farthest.
/// Uniform ones would make the length of a plan, and so the difficulty, a matter of luck.
pub(crate) fn draw_afar(
    roads: &Graph,
    from: usize,
    amount: usize,
    random: &mut Random,
) -> Vec<usize> {
    let paths = roads.spanning_tree(from);
    let choices = amount.max(roads.nodes() / 4);
    let band = &paths.nodes()[(roads.nodes() / 2).min(roads.nodes() - choices)..];
    random.sample(amount, choices).into_iter().map(|index| band[index]).collect()
}

/// An area round a centre, and at most `guards` posts from which all of it is seen.
pub(crate) fn draw_area(roads: &Graph, centre: usize, guards: usize) -> (Vec<usize>, Vec<usize>) {
    let paths = roads.spanning_tree(centre);
    let near = &paths.nodes()[..roads.nodes().min(PLACES_PER_GUARD * guards)];
    let mut is_wanted = vec![false; roads.nodes()];
    near.iter().for_each(|&place| is_wanted[place] = true);
    let sight = |post: usize| iter::once(post).chain(roads.neighbours(post).iter().copied());

    let (mut area, mut posts) = (Vec::new(), Vec::new());
    while posts.len() < guards && area.len() < near.len() {
        let gain = |post| sight(post).filter(|&place| is_wanted[place]).count();
        let &post = near.iter().min_by_key(|&&post| Reverse(gain(post))).expect("a place");
        area.extend(sight(post).filter(|&place| mem::take(&mut is_wanted[place])));
        posts.push(post);
    }
    (area, posts)
}
