//! What parts are made of, and how they can look.

use bdl_generate::{Draft, Object, Random};

pub(crate) const LARGEST_PART: usize = 3;
pub(crate) const SIZE_NAMES: [&str; LARGEST_PART] = ["small", "medium", "large"];
const COLOURS: [&str; 6] = ["black", "blue", "green", "mauve", "red", "white"];

const WOODS: [&str; 7] = ["beech", "cherry", "mahogany", "oak", "pine", "teak", "walnut"];

/// The domain's constants, and the task's colours and woods.
pub(crate) struct Materials {
    pub(crate) rough: Object,
    pub(crate) smooth: Object,
    pub(crate) very_smooth: Object,
    pub(crate) untreated: Object,
    pub(crate) glazed: Object,
    pub(crate) varnished: Object,
    pub(crate) fragments: Object,
    pub(crate) natural: Object,
    pub(crate) part_sizes: [Object; LARGEST_PART],
    /// Natural is among them.
    pub(crate) colours: Vec<Object>,
    pub(crate) woods: Vec<Object>,
}

impl Materials {
    pub(crate) fn declare(task: &mut Draft, parts: usize, random: &mut Random) -> Self {
        let [rough, smooth, very_smooth, natural] =
            ["rough", "smooth", "verysmooth", "natural"].map(|name| task.constant(name));
        let [untreated, glazed, varnished, fragments] =
            ["untreated", "glazed", "varnished", "colourfragments"].map(|name| task.constant(name));
        task.each("is-smooth", &[smooth, very_smooth]);
        task.fact("grind-treatment-change", &[varnished, fragments]);
        for treatment in [untreated, glazed, fragments] {
            task.fact("grind-treatment-change", &[treatment, untreated]);
        }
        let mut some_of = |names: &[&str], per_part: f64, kind| {
            let count =
                ((per_part * parts as f64).round_ties_even() as usize).clamp(2, names.len());
            task.declare(
                random.sample(count, names.len()).into_iter().map(|index| names[index]),
                kind,
            )
        };
        let (mut colours, woods) =
            (some_of(&COLOURS, 0.7, "acolour"), some_of(&WOODS, 0.25, "awood"));
        colours.push(natural);
        let part_sizes = SIZE_NAMES.map(|name| task.constant(name));
        Self {
            rough,
            smooth,
            very_smooth,
            untreated,
            glazed,
            varnished,
            fragments,
            natural,
            part_sizes,
            colours,
            woods,
        }
    }
}
