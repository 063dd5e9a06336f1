//! A city: random places in a square, with a road wherever two are close.

use std::f64::consts::PI;

use bdl_generate::{Graph, Grid, Random};

/// How much of a circle around a place lies within the city, as the competition estimated it.
const SHARE_INSIDE: f64 = 0.694;
/// After each city that falls apart, roads may be longer by this share of its side.
const REACH_STEP: f64 = 0.002;
/// In a city of thousands that would multiply the roads, so they lengthen by at most this share.
const LARGEST_STEP: f64 = 0.05;
/// If a place finds no room in this many tries, the city grows by the factor below.
const TRIES_PER_PLACE: usize = 1000;
const GROWTH: f64 = 1.5;

pub(crate) type Point = [f64; 2];

pub(crate) struct City {
    pub(crate) side: f64,
    pub(crate) points: Vec<Point>,
    pub(crate) roads: Graph,
}

/// What a city is drawn from.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) nodes: usize,
    /// The least side of the square on which they lie.
    pub(crate) size: usize,
    pub(crate) least_distance: usize,
    /// How many roads a place should have on average.
    pub(crate) degree: usize,
}

impl City {
    /// Draws whole cities until one is connected.
    pub(crate) fn draw(layout: Layout, random: &mut Random) -> Self {
        let mut side = layout.size as f64;
        // Random places jam before they are as dense as a square lattice, so that is not tried.
        while side < layout.least_distance as f64 * (layout.nodes as f64).sqrt() {
            side *= GROWTH;
        }
        let mut reach = (layout.degree as f64 / (SHARE_INSIDE * PI * layout.nodes as f64)).sqrt();
        loop {
            match Self::scatter(layout, side, reach * side + 1.0, random) {
                None => side *= GROWTH,
                Some(city) if city.roads.spanning_tree(0).nodes().len() == layout.nodes => {
                    return city;
                }
                Some(_) => reach += REACH_STEP.min(LARGEST_STEP * reach),
            }
        }
    }

    fn scatter(layout: Layout, side: f64, longest_road: f64, random: &mut Random) -> Option<Self> {
        let shortest = layout.least_distance as f64;
        // Places are filed by block, and those that matter to a new one are in the nine around it.
        let block_side = longest_road.max(shortest) + 1.0;
        let across = (side / block_side) as usize + 3;
        let grid = Grid { width: across, height: across };
        let mut blocks = vec![Vec::new(); grid.cells()];
        let mut city = Self { side, points: Vec::new(), roads: Graph::new(layout.nodes) };
        for place in 0..layout.nodes {
            let near = |point: Point| {
                let [x, y] = point.map(|coordinate| (coordinate / block_side) as usize);
                let (blocks, points) = (&blocks, &city.points);
                let rows =
                    (y..y + 3).flat_map(move |y| &blocks[grid.cell(x, y)..grid.cell(x + 3, y)]);
                rows.flatten().map(move |&other: &usize| (other, distance(point, points[other])))
            };
            let point = (0..TRIES_PER_PLACE)
                .map(|_| [(); 2].map(|()| random.below(side as usize) as f64))
                .find(|&point| near(point).all(|(_, distance)| distance >= shortest))?;
            for (other, _) in near(point).filter(|&(_, distance)| distance <= longest_road) {
                city.roads.link(other, place);
            }
            let [x, y] = point.map(|coordinate| (coordinate / block_side) as usize + 1);
            blocks[grid.cell(x, y)].push(place);
            city.points.push(point);
        }
        Some(city)
    }

    /// The closest places of this city and another that lies at an offset from it.
    pub(crate) fn closest_pair(&self, other: &Self, offset: Point) -> (usize, usize) {
        // Two places are at least as far apart as they are along the offset.
        let length = (offset[0] * offset[0] + offset[1] * offset[1]).sqrt();
        let ranked = |city: &Self, sign: f64| {
            let along = |&[x, y]: &Point| sign * (x * offset[0] + y * offset[1]) / length;
            let mut places: Vec<_> = city.points.iter().map(along).enumerate().collect();
            places.sort_by(|a, b| a.1.total_cmp(&b.1));
            places
        };
        let theirs = ranked(other, 1.0);
        let (mut shortest, mut pair) = (f64::INFINITY, (0, 0));
        for (a, behind) in ranked(self, -1.0) {
            for &(b, ahead) in &theirs {
                if behind + length + ahead > shortest {
                    break;
                }
                let gap = self.distance_to(a, other, b, offset);
                if gap < shortest {
                    (shortest, pair) = (gap, (a, b));
                }
            }
        }
        pair
    }

    /// From a place of this city to one of another that lies at an offset from it.
    pub(crate) fn distance_to(&self, from: usize, other: &Self, to: usize, offset: Point) -> f64 {
        let [x, y] = other.points[to];
        distance(self.points[from], [x + offset[0], y + offset[1]])
    }
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    let [x, y] = [a[0] - b[0], a[1] - b[1]];
    (x * x + y * y).sqrt().round()
}
