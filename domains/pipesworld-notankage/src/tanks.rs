//! The tank slots of the variant that has them.

use bdl_generate::{Draft, Object};

/// The slots of one area for one product. They fill from the first on.
pub(crate) struct Tank {
    slots: Vec<Object>,
    occupied: usize,
}

impl Tank {
    /// `owner` is the product and the area.
    pub(crate) fn declare(
        task: &mut Draft,
        prefix: &str,
        owner: [Object; 2],
        slots: usize,
        occupied: usize,
    ) -> Self {
        // If all tanks were just large enough for what they hold, no batch could ever move.
        let slots = if occupied > slots { occupied + 1 } else { slots };
        let slots = task.objects(prefix, slots, "tank-slot");
        for &slot in &slots {
            task.fact("tank-slot-product-location", &[slot, owner[0], owner[1]]);
        }
        task.each("occupied", &slots[..occupied]);
        task.each("not-occupied", &slots[occupied..]);
        Self { slots, occupied }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.occupied == self.slots.len()
    }

    /// Frees a slot, and returns it.
    pub(crate) fn drain(&mut self) -> Object {
        self.occupied -= 1;
        self.slots[self.occupied]
    }

    /// Occupies a slot, and returns it.
    pub(crate) fn fill(&mut self) -> Object {
        self.occupied += 1;
        self.slots[self.occupied - 1]
    }
}
