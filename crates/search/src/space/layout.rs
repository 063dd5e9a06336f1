//! Where each basic variable lies in the words of a packed state.

use bdl_ground::{Fact, Task};

const WORD: usize = u64::BITS as usize;

pub(super) struct Layout {
    /// How to set each fact.
    fields: Vec<Field>,
    /// For each word, the variable that each bit belongs to.
    owners: Vec<[Owner; WORD]>,
}

#[derive(Clone, Copy)]
struct Field {
    word: usize,
    mask: u64,
    bits: u64,
}

#[derive(Clone, Copy, Default)]
struct Owner {
    variable: u32,
    first_fact: Fact,
    mask: u64,
}

impl Layout {
    /// Variables come largest first, so putting each into the first word with room wastes little.
    pub(super) fn new(task: &Task) -> Self {
        let mut layout = Self { fields: Vec::new(), owners: vec![[Owner::default(); WORD]] };
        let mut used = vec![0];
        // For each width, the words before this one are too full.
        let mut first_with_room = [0; WORD];
        for (variable, facts) in (0..).zip(&task.variables[..task.basic_variables]) {
            let width = facts.len().next_power_of_two().ilog2() as usize;
            let word = &mut first_with_room[width];
            while used[*word] + width > WORD {
                *word += 1;
                if *word == used.len() {
                    used.push(0);
                    layout.owners.push([Owner::default(); WORD]);
                }
            }
            let (word, shift) = (*word, used[*word]);
            used[word] += width;
            let mask = ((1 << width) - 1) << shift;
            layout.owners[word][shift..][..width].fill(Owner {
                variable,
                first_fact: facts.start,
                mask,
            });
            let values = 0..facts.len() as u64;
            layout.fields.extend(values.map(|value| Field { word, mask, bits: value << shift }));
        }
        layout
    }

    pub(super) fn words(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub(super) fn set(&self, packed: &mut [u64], fact: Fact) {
        let Field { word, mask, bits } = self.fields[fact as usize];
        packed[word] = packed[word] & !mask | bits;
    }

    /// Changes a state, in both its forms, to `target`. Only variables that differ are decoded.
    #[inline]
    pub(super) fn update(&self, packed: &mut [u64], facts: &mut [Fact], target: &[u64]) {
        for ((word, &new), owners) in packed.iter_mut().zip(target).zip(&self.owners) {
            let mut changed = std::mem::replace(word, new) ^ new;
            while changed != 0 {
                let Owner { variable, first_fact, mask } =
                    owners[changed.trailing_zeros() as usize];
                facts[variable as usize] =
                    first_fact + ((new & mask) >> mask.trailing_zeros()) as Fact;
                changed &= !mask;
            }
        }
    }
}
