//! A part: what is ordered, and what is there at the start.

use bdl_generate::{Draft, Object, Random};

use crate::materials::{LARGEST_PART, Materials};

const UNCUT_CHANCE: f64 = 0.8;
/// How likely an order is to state two, three or all four of a part's properties.
const DETAIL_WEIGHTS: [f64; 5] = [0.0, 0.0, 0.6, 0.2, 0.2];

pub(crate) struct Part {
    pub(crate) name: Object,
    pub(crate) size: usize,
    pub(crate) wood: Object,
    /// Nothing if the part has yet to be cut from a board.
    pub(crate) look: Option<Look>,
    pub(crate) order: Order,
}

#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(crate) surface: Object,
    pub(crate) colour: Object,
    pub(crate) treatment: Object,
}

/// The properties that the goal states.
pub(crate) struct Order {
    pub(crate) surface: Option<Object>,
    pub(crate) colour: Option<Object>,
    pub(crate) treatment: Option<Object>,
    wood: Option<Object>,
}

impl Part {
    pub(crate) fn draw(name: Object, materials: &Materials, random: &mut Random) -> Self {
        let Materials { rough, smooth, very_smooth, varnished, glazed, fragments, .. } = *materials;
        let (size, wood) = (random.between(1, LARGEST_PART), random.pick(&materials.woods));
        let colour = random.below(materials.colours.len());
        let (surface, treatment) =
            (random.pick(&[smooth, very_smooth]), random.pick(&[varnished, glazed]));
        let is_cut = !random.chance(UNCUT_CHANCE);
        loop {
            let detail = random.weighted(&DETAIL_WEIGHTS);
            let stated = random.sample(detail, 4);
            let order = Order {
                surface: stated.contains(&0).then_some(surface),
                colour: stated.contains(&1).then_some(materials.colours[colour]),
                treatment: stated.contains(&2).then_some(treatment),
                wood: stated.contains(&3).then_some(wood),
            };
            let look = is_cut.then(|| Look {
                surface: random.pick(&[rough, smooth, very_smooth]),
                colour: materials.colours[random.other_than(colour, materials.colours.len())],
                treatment: random.pick(&[varnished, glazed, fragments]),
            });
            if !look.is_some_and(|look| order.is_met_by(look)) {
                return Self { name, size, wood, look, order };
            }
        }
    }

    /// Writes the part's costs, state and goals.
    pub(crate) fn describe(&self, task: &mut Draft, materials: &Materials) {
        let Self { name, size, ref order, .. } = *self;
        task.fact("goalsize", &[name, materials.part_sizes[size - 1]]);
        task.value("spray-varnish-cost", &[name], 5 * size);
        task.value("glaze-cost", &[name], 5 * size + 5);
        task.value("grind-cost", &[name], 15 * size);
        task.value("plane-cost", &[name], 10 * size);
        if let Some(look) = self.look {
            task.fact("available", &[name]);
            task.fact("wood", &[name, self.wood]);
            task.fact("surface-condition", &[name, look.surface]);
            task.fact("colour", &[name, look.colour]);
            task.fact("treatment", &[name, look.treatment]);
        } else {
            task.fact("unused", &[name]);
        }
        task.goal("available", &[name]);
        let properties = ["wood", "surface-condition", "colour", "treatment"];
        let wanted = [order.wood, order.surface, order.colour, order.treatment];
        for (property, value) in properties.into_iter().zip(wanted) {
            if let Some(value) = value {
                task.goal(property, &[name, value]);
            }
        }
    }
}

impl Order {
    fn is_met_by(&self, look: Look) -> bool {
        self.surface.is_none_or(|surface| surface == look.surface)
            && self.colour.is_none_or(|colour| colour == look.colour)
            && self.treatment.is_none_or(|treatment| treatment == look.treatment)
    }
}
