//! Mixed integer programs, solved by CBC.
//!
//! CBC is compiled from source and takes minutes to build, so it has a crate of its own that
//! seldom changes. Every program minimises. Effort is bounded by nodes, not by the clock, so the
//! same program always gets the same answer.

// Nothing of it is named, but linking fails without it.
extern crate cbc_src;

use std::{
    collections::BTreeMap,
    ops::{Bound, RangeBounds},
};

use coin_cbc::{Col, Model, Sense};

/// Variables with costs, and linear constraints on them.
pub struct Program {
    model: Model,
}

/// A variable of one [`Program`].
#[derive(Clone, Copy)]
pub struct Variable(Col);

/// Why a program has no solution to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// There is none.
    Infeasible,
    /// The solver stopped before it found one.
    Stopped,
}

impl Program {
    /// Adds a variable that is 0 or 1.
    pub fn binary(&mut self, cost: f64) -> Variable {
        let variable = self.real(cost, 1.0);
        self.model.set_integer(variable.0);
        variable
    }

    /// Adds a variable that takes any value from 0 to `most`.
    pub fn real(&mut self, cost: f64, most: f64) -> Variable {
        let column = self.model.add_col();
        self.model.set_col_upper(column, most);
        self.model.set_obj_coeff(column, cost);
        Variable(column)
    }

    /// Keeps a weighted sum within `bounds`, both ends included.
    pub fn constrain(
        &mut self,
        terms: impl IntoIterator<Item = (Variable, f64)>,
        bounds: impl RangeBounds<f64>,
    ) {
        let row = self.model.add_row();
        for (variable, weight) in terms {
            self.model.set_weight(row, variable.0, weight);
        }
        if let Bound::Included(&least) | Bound::Excluded(&least) = bounds.start_bound() {
            self.model.set_row_lower(row, least);
        }
        if let Bound::Included(&most) | Bound::Excluded(&most) = bounds.end_bound() {
            self.model.set_row_upper(row, most);
        }
    }

    /// Makes cuts only at the root, and no trial branches. Among many near-equal variables they
    /// cost much and prune little.
    #[must_use]
    pub fn with_cheap_nodes(mut self) -> Self {
        self.model.set_parameter("cuts", "root");
        self.model.set_parameter("strongBranching", "0");
        self
    }

    /// The best solution found within so many nodes of branch and bound.
    pub fn solve(mut self, nodes: u32) -> Result<Solution, Failure> {
        self.model.set_parameter("maxNodes", &nodes.to_string());
        let solution = self.model.solve();
        let report = solution.raw();
        if report.is_proven_infeasible() {
            return Err(Failure::Infeasible);
        }
        // Without a solution, CBC gives a huge objective and fractional values.
        let cost = report.obj_value();
        if cost.abs() > 1e40 {
            return Err(Failure::Stopped);
        }
        let bound = if report.is_proven_optimal() { cost } else { report.best_possible_value() };
        Ok(Solution { values: solution, cost, bound })
    }

    /// Solves the program with fractions allowed, which bounds what any solution can cost.
    pub fn relax(mut self) -> Result<Relaxation, Failure> {
        for column in self.model.cols() {
            self.model.set_continuous(column);
        }
        let solution = self.model.solve();
        let cost = solution.raw().obj_value();
        match solution.raw() {
            report if report.is_proven_optimal() => {
                // Each look at them makes CBC count its variables, so they are copied at once.
                let reduced_costs = self.model.cols().zip(report.reduced_cost());
                let bound = |reduced: f64| cost + reduced.max(0.0);
                Ok(Relaxation(reduced_costs.map(|(column, &it)| (column, bound(it))).collect()))
            }
            report if report.is_proven_infeasible() => Err(Failure::Infeasible),
            _ => Err(Failure::Stopped),
        }
    }
}

impl Default for Program {
    fn default() -> Self {
        let mut model = Model::default();
        model.set_obj_sense(Sense::Minimize);
        // CBC prints to standard output, and each of these silences a different part of it.
        model.set_log_level(0);
        model.set_parameter("log", "0");
        Self { model }
    }
}

/// Values for a program's variables.
pub struct Solution {
    values: coin_cbc::Solution,
    /// What this solution costs.
    pub cost: f64,
    /// No solution costs less. It equals `cost` when this one is proven best.
    pub bound: f64,
}

impl Solution {
    /// Whether a binary variable is 1.
    pub fn is_set(&self, variable: Variable) -> bool {
        self.values.col(variable.0) > 0.5
    }
}

/// The optimum of a program with fractions allowed.
pub struct Relaxation(BTreeMap<Col, f64>);

impl Relaxation {
    /// The least that a solution can cost if it sets this binary variable.
    pub fn bound_with(&self, variable: Variable) -> f64 {
        self.0[&variable.0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cover at least 5 with items of size 3, 3, 4 and 1.
    fn cover(least: f64) -> (Program, [Variable; 4]) {
        let mut program = Program::default();
        let items = [3.0, 3.3, 6.0, 9.0].map(|cost| program.binary(cost));
        program.constrain(items.into_iter().zip([3.0, 3.0, 4.0, 1.0]), least..);
        (program, items)
    }

    #[test]
    fn finds_and_proves_the_optimum() {
        let (program, items) = cover(5.0);
        let solution = program.solve(100).unwrap();
        assert_eq!(items.map(|item| solution.is_set(item)), [true, true, false, false]);
        assert!((solution.cost - 6.3).abs() < 1e-9 && solution.bound == solution.cost);
    }

    #[test]
    fn the_relaxation_bounds_the_cost_of_each_choice() {
        let (program, items) = cover(5.0);
        let relaxation = program.relax().unwrap();
        let bounds = items.map(|item| (relaxation.bound_with(item) * 10.0).round() / 10.0);
        assert_eq!(bounds, [5.2, 5.2, 6.8, 13.1]);
    }

    #[test]
    fn says_when_there_is_no_solution() {
        assert_eq!(cover(12.0).0.solve(100).err(), Some(Failure::Infeasible));
        assert_eq!(cover(12.0).0.relax().err(), Some(Failure::Infeasible));
    }
}
