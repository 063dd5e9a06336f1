//! The rectangles of a `grid`, in order of area.

/// A place in the endless list of the sizes `(x, x + j)` with `x >= base` and `0 <= j <= skew`,
/// ordered by area and then by `x`.
pub(crate) struct Rectangles {
    /// For each `j`, the first `x` that has not been passed. The list is a merge of these rows.
    sides: Vec<i64>,
    position: i64,
}

impl Rectangles {
    pub(crate) fn new(base: i64, skew: i64) -> Self {
        Self { sides: (0..=skew).map(|_| base).collect(), position: 0 }
    }

    /// The entry at `position`, which must not be before the one last asked for.
    pub(crate) fn advance_to(&mut self, position: i64) -> (i64, i64) {
        loop {
            let rows = self.sides.iter_mut().zip(0..);
            let (x, j) = rows.min_by_key(|(x, j)| (**x * (**x + j), **x)).expect("skew >= 0");
            if self.position >= position {
                return (*x, *x + j);
            }
            *x += 1;
            self.position += 1;
        }
    }
}
