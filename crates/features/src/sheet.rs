//! Collecting a group's features, each named where it is computed.

/// Names and values. A value is `None` where it is undefined for the task.
#[derive(Default)]
pub(crate) struct Sheet(pub(crate) Vec<(String, Option<f64>)>);

impl Sheet {
    pub(crate) fn put(&mut self, name: impl Into<String>, value: impl Into<Option<f64>>) {
        self.0.push((name.into(), value.into()));
    }

    pub(crate) fn count(&mut self, name: impl Into<String>, count: usize) {
        self.put(name, count as f64);
    }

    pub(crate) fn flag(&mut self, name: impl Into<String>, is_set: bool) {
        self.count(name, is_set.into());
    }

    pub(crate) fn ratio(&mut self, name: impl Into<String>, part: usize, whole: usize) {
        self.put(name, (whole > 0).then(|| part as f64 / whole as f64));
    }

    /// Puts `NAME_min`, `NAME_mean` and `NAME_max`.
    pub(crate) fn spread(&mut self, name: &str, counts: impl IntoIterator<Item = usize>) {
        for (statistic, value) in ["min", "mean", "max"].into_iter().zip(min_mean_max(counts)) {
            self.put(format!("{name}_{statistic}"), value);
        }
    }
}

pub(crate) fn min_mean_max(counts: impl IntoIterator<Item = usize>) -> [Option<f64>; 3] {
    let counts: Vec<_> = counts.into_iter().collect();
    let mean =
        (!counts.is_empty()).then(|| counts.iter().sum::<usize>() as f64 / counts.len() as f64);
    let real = |count: Option<&usize>| count.map(|&count| count as f64);
    [real(counts.iter().min()), mean, real(counts.iter().max())]
}
