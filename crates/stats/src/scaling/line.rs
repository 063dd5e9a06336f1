//! A straight line, fitted by least squares.

/// `intercept + slope * x`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    pub(super) intercept: f64,
    pub(super) slope: f64,
}

impl Line {
    /// The points must have at least two different `x`.
    pub(super) fn fit(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut points = points.into_iter().peekable();
        // Sums about a point of the data do not cancel, as those about a distant origin would.
        let origin = points.peek().map_or(0.0, |point| point.0);
        let [mut n, mut sum_x, mut sum_y, mut sum_xx, mut sum_xy] = [0.0; 5];
        for (x, y) in points.map(|(x, y)| (x - origin, y)) {
            n += 1.0;
            sum_x += x;
            sum_y += y;
            sum_xx += x * x;
            sum_xy += x * y;
        }
        let slope = (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x * sum_x);
        Self { intercept: (sum_y - slope * sum_x) / n - slope * origin, slope }
    }

    pub(super) fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

impl std::ops::AddAssign for Line {
    fn add_assign(&mut self, other: Self) {
        self.intercept += other.intercept;
        self.slope += other.slope;
    }
}
