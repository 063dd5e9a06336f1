//! Turning a path that jumps between symmetric states into a plan.

use bdl_ground::{Fact, Operator};

use crate::Symmetries;

/// Follows a path from its start, and knows which operator of the plan each of its own stands for.
pub struct Unfolding<'a> {
    symmetries: &'a Symmetries,
    operators: Vec<Operator>,
}

impl<'a> Unfolding<'a> {
    /// At the start, the path and the plan are in the same state.
    pub fn new(symmetries: &'a Symmetries) -> Self {
        Self { symmetries, operators: (0..symmetries.operators as Operator).collect() }
    }

    /// What the plan does where the path next applies this operator.
    pub fn operator(&self, operator: Operator) -> Operator {
        self.operators[operator as usize]
    }

    /// Lets the path jump between two states that have the same canonical state.
    pub fn jump(&mut self, from: &[Fact], to: &[Fact]) {
        if from == to {
            return;
        }
        let (mut from, mut to) = (from.to_vec(), to.to_vec());
        let (mut down, mut up) = (Vec::new(), Vec::new());
        self.symmetries.descend(&mut from, &mut Vec::new(), |generator| down.push(generator));
        self.symmetries.descend(&mut to, &mut Vec::new(), |generator| up.push(generator));
        debug_assert_eq!(from, to);
        for generator in down {
            self.rename(generator.operators.iter().copied());
        }
        for generator in up.into_iter().rev() {
            self.rename(generator.operators.iter().map(|&(operator, image)| (image, operator)));
        }
    }

    /// Gives the second operator of each pair the meaning that the first one had.
    fn rename(&mut self, pairs: impl Iterator<Item = (Operator, Operator)>) {
        let renamed: Vec<_> = pairs.map(|(old, new)| (new, self.operator(old))).collect();
        renamed.into_iter().for_each(|(new, meaning)| self.operators[new as usize] = meaning);
    }
}
