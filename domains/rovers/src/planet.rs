//! Where the rovers work, and on what.

use bdl_generate::{Graph, Object, Random};

pub(crate) struct Planet {
    pub(crate) waypoints: Vec<Object>,
    pub(crate) sight: Graph,
    pub(crate) lander: Object,
    /// The lander's waypoint.
    pub(crate) base: usize,
}

/// One kind of work: soil, rock or images.
pub(crate) struct Science {
    /// The rovers that are equipped for it.
    pub(crate) able: Vec<usize>,
    /// How many goals are drawn. Fewer may remain.
    pub(crate) goals: usize,
}

/// One of the seven choices that take at least one of three things.
pub(crate) fn some_of_three(random: &mut Random) -> [bool; 3] {
    let bits = random.between(0b001, 0b111);
    [0b001, 0b010, 0b100].map(|bit| bits & bit != 0)
}
