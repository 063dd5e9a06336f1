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
        let rounds = (position - self.position) / self.sides.len() as i64;
        if rounds > 1 {
            let shortest = self.sides.iter().min().expect("skew >= 0");
            self.pass_all_smaller_than_square(shortest + rounds);
        }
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

    /// No row gets beyond this `side`, which bounds the number of entries that are passed.
    fn pass_all_smaller_than_square(&mut self, side: i64) {
        for (x, j) in self.sides.iter_mut().zip(0_i64..) {
            // The root of x * (x + j) = side * side, rounded up.
            let below = ((j * j + 4 * side * side).isqrt() - j) / 2;
            let first = below + i64::from(below * (below + j) < side * side);
            self.position += (first - *x).max(0);
            *x = first.max(*x);
        }
    }
}
