//! What long runs add to a model that was fitted to far shorter ones.

use bdl_model::{
    Covariance, Fit, Measurement, NoisePrior, Normal, Point, Shape, TINY, Weight, dot,
};

use crate::{
    ending::Ending,
    extrapolation::Extrapolation,
    priors::Priors,
    runtime::{Runtime, measure},
};

/// A Gaussian process on the error of the [`Extrapolation`]s, given the probes.
///
/// Its weights are those of the Cholesky factor of the probes' covariance, and one more for the
/// error in the gap. That one can explain a probe that is unsolved for no recorded reason.
pub(crate) struct Frontier {
    factor: Cholesky,
    fit: Fit,
    shape: Shape,
    limit: f64,
    /// The levels of extrapolation up to the limit.
    reach: f64,
}

/// What to expect of one task after the probes, in levels.
#[derive(Clone, Copy)]
pub(crate) struct Posterior {
    /// The belief about the median time.
    pub time: Normal,
    /// The belief about the time plus the gap, less the time limit. Above 0, a limit is passed.
    pub excess: Normal,
    /// The level of the median time. As the task comes within one level of a limit, the gap by
    /// which memory runs out before time is added to it gradually.
    pub effort: f64,
    /// The scale of the seeds' noise.
    pub noise: f64,
    pub chance_solved: f64,
}

/// Each probed task, with its row of the factor.
struct Cholesky {
    rows: Vec<(Extrapolation, Vec<f64>)>,
    region: f64,
}

impl Frontier {
    pub(crate) fn fit(
        runtime: &Runtime,
        probes: &[(Extrapolation, Ending)],
        priors: &Priors,
    ) -> Self {
        let (resolution, limit, region) =
            (runtime.resolution, runtime.levels.limit(), priors.region);
        let reach = (limit - runtime.top + priors.onset).max(1.0);
        let mut factor = Cholesky { rows: Vec::new(), region };
        for (task, _) in probes {
            let (mut row, prior) = (factor.project(task), task.covariance(task, region));
            row.push((prior - dot(&row, &row)).max(TINY * prior).sqrt());
            factor.rows.push((task.clone(), row));
        }

        let mut points = Vec::new();
        for (task, ending) in probes {
            let Some(measurement) = measure(*ending, runtime.levels, resolution) else { continue };
            let mut add = |error: &[f64], gap: f64, measurement| {
                let (trend, noise) = ([error, &[gap]].concat(), noise_features(task).into());
                points.push(Point { trend, noise, measurements: vec![measurement] });
            };
            let (error, gap) = (factor.project(task), task.gap);
            match ending {
                Ending::Unsolved { .. } => {
                    add(&error, gap.deviation, measurement.less(task.level + gap.mean))
                }
                _ => add(&error, 0.0, measurement.less(task.level)),
            }
            if let Measurement::Exactly(level) = measurement {
                // Memory lasted that long.
                add(
                    &vec![0.0; error.len()],
                    gap.deviation,
                    Measurement::Below(limit - level - gap.mean),
                );
            }
        }
        let (prior, shape) = (vec![Weight::new(0.0, 1.0); probes.len() + 1], runtime.fit.shape);
        let mut noise = NoisePrior::known(shape);
        noise.weights.push(Normal::new(0.0, priors.noise_slope.max(TINY)));
        let fit = bdl_model::fit(&points, &prior, &noise);
        Self { factor, fit, shape, limit, reach }
    }

    /// The posteriors along a sequence, which never get better.
    pub(crate) fn posteriors(&self, sequence: &[Extrapolation]) -> Vec<Posterior> {
        let mut all: Vec<Posterior> = sequence.iter().map(|task| self.posterior(task)).collect();
        for at in 1..all.len() {
            let (earlier, own) = (all[at - 1], &mut all[at]);
            own.time.mean = own.time.mean.max(earlier.time.mean);
            own.excess.mean = own.excess.mean.max(earlier.excess.mean);
            own.effort = own.effort.max(earlier.effort);
            own.chance_solved = own.chance_solved.min(earlier.chance_solved);
        }
        all
    }

    fn posterior(&self, task: &Extrapolation) -> Posterior {
        let error = self.factor.project(task);
        let unexplained =
            (task.covariance(task, self.factor.region) - dot(&error, &error)).max(0.0).sqrt();
        let [time, with_gap] = [0.0, task.gap.deviation]
            .map(|gap| self.fit.trend.predict(&[&error, &[gap][..]].concat()));
        let level = task.level + time.mean;
        let gap = (task.gap.mean + with_gap.mean - time.mean).max(0.0);
        let excess = Normal::new(level + gap - self.limit, with_gap.deviation.hypot(unexplained));
        // An error in the growth is a factor. Were it a summand, a deviation that grows with the
        // level would leave even the hardest task a chance.
        let beyond = (excess.mean.max(0.0) / self.reach).ln_1p();
        let stretched = excess.mean.min(0.0) + (self.reach + excess.mean) * beyond;
        let noise = self.fit.scale(&noise_features(task));
        Posterior {
            noise,
            time: Normal::new(level, time.deviation.hypot(unexplained)),
            excess,
            effort: level + gap * (1.0 + excess.mean).clamp(0.0, 1.0),
            chance_solved: self.shape.chance_below(
                0.0,
                Normal::new(stretched, excess.deviation),
                noise,
            ),
        }
    }

    /// That of the beliefs about the tasks' excesses, each of which matters by its weight.
    pub(crate) fn covariance(&self, tasks: &[Extrapolation], weights: Vec<f64>) -> Covariance {
        let errors: Vec<Vec<f64>> = tasks.iter().map(|task| self.factor.project(task)).collect();
        let loadings: Vec<Vec<f64>> = (tasks.iter().zip(&errors))
            .map(|(task, error)| {
                self.fit.trend.loadings(&[error, &[task.gap.deviation][..]].concat())
            })
            .collect();
        Covariance::new(weights, |x, y| {
            tasks[x].covariance(&tasks[y], self.factor.region) - dot(&errors[x], &errors[y])
                + dot(&loadings[x], &loadings[y])
        })
    }
}

/// The noise is that of the short runs, times a factor that the probes tell.
fn noise_features(task: &Extrapolation) -> [f64; 2] {
    [task.noise.ln(), 1.0]
}

impl Cholesky {
    /// The row that `task` would add, without its diagonal.
    fn project(&self, task: &Extrapolation) -> Vec<f64> {
        let mut row = Vec::with_capacity(self.rows.len() + 1);
        for (at, (probed, own)) in self.rows.iter().enumerate() {
            row.push((probed.covariance(task, self.region) - dot(&own[..at], &row)) / own[at]);
        }
        row
    }
}
