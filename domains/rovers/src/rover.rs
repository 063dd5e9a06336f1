//! A rover and the terrain that it can cross.

use bdl_generate::{Draft, Graph, Object, Random, Tree};

use crate::planet::Planet;

/// The chance that a rover can drive to a new waypoint that it sees.
const PASSABLE: f64 = 0.7;

pub(crate) struct Rover {
    pub(crate) name: Object,
    pub(crate) store: Object,
    pub(crate) terrain: Tree,
    /// For each waypoint, the number of tracks that meet there.
    pub(crate) tracks: Vec<usize>,
    position: usize,
    /// A waypoint of the terrain that sees the lander.
    lookout: usize,
}

impl Rover {
    /// Lands a rover. If it could never see the lander, the planet gets one more line of sight.
    pub(crate) fn draw(
        task: &mut Draft,
        name: Object,
        store: Object,
        planet: &mut Planet,
        random: &mut Random,
    ) -> Self {
        let Planet { waypoints, sight, base, .. } = planet;
        let position = random.below(waypoints.len());
        task.fact("at", &[name, waypoints[position]]);
        task.fact("available", &[name]);
        task.fact("store_of", &[store, name]);
        task.fact("empty", &[store]);
        let terrain = draw_terrain(sight, position, random);
        let mut tracks = vec![0; waypoints.len()];
        for &node in &terrain.nodes()[1..] {
            for (from, to) in [(terrain.parent(node), node), (node, terrain.parent(node))] {
                task.fact("can_traverse", &[name, waypoints[from], waypoints[to]]);
                tracks[from] += 1;
            }
        }
        let lookout = sight.neighbours(*base).iter().copied().find(|&node| terrain.contains(node));
        let lookout = lookout.unwrap_or_else(|| {
            let node = random.pick(terrain.nodes());
            sight.link(node, *base);
            node
        });
        Self { name, store, terrain, tracks, position, lookout }
    }

    pub(crate) fn navigate(&mut self, task: &mut Draft, target: usize, planet: &Planet) {
        for (from, to) in self.terrain.travel(&mut self.position, target) {
            task.step("navigate", &[self.name, planet.waypoints[from], planet.waypoints[to]]);
        }
    }

    /// Drives to where the lander is in sight, and radios one result.
    pub(crate) fn send(&mut self, task: &mut Draft, kind: &str, data: &[Object], planet: &Planet) {
        self.navigate(task, self.lookout, planet);
        let ends = [self.lookout, planet.base].map(|node| planet.waypoints[node]);
        let arguments = [&[self.name, planet.lander], data, &ends].concat();
        task.step(&format!("communicate_{kind}_data"), &arguments);
    }
}

/// Grows a tree breadth first along lines of sight, and stops at a random time.
fn draw_terrain(sight: &Graph, start: usize, random: &mut Random) -> Tree {
    let mut terrain = Tree::new(sight.nodes(), start);
    for expanded in 0..sight.nodes() / 3 + random.below(sight.nodes()) {
        let Some(&node) = terrain.nodes().get(expanded) else { break };
        for &next in sight.neighbours(node) {
            if terrain.nodes().len() == 1 || random.chance(PASSABLE) {
                terrain.attach(next, node);
            }
        }
    }
    terrain
}
