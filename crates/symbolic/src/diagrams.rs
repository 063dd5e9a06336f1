//! Operations on binary decision diagrams (BDDs) that count their steps and can be cut short.
//!
//! Bit `b` of a state is the BDD variable `2b`, and its value after a transition is `2b + 1`.

use std::{cell::Cell, rc::Rc};

use biodivine_lib_bdd::{
    Bdd as Diagram, BddNode, BddPartialValuation, BddPointer, BddValuation, BddVariable,
    BddVariableSet, op_function,
};
use itertools::Itertools;

/// A Boolean function. Each has its own nodes, which are freed with it.
pub(crate) type Bdd = Rc<Diagram>;

/// The library asks an operator about both children of a pair of nodes, and mostly does so twice.
const CALLS_PER_STEP: u64 = 4;

type Leaf = Option<bool>;

/// The BDD variable of a bit before or after a transition.
pub(crate) fn variable(bit: u32, is_new: bool) -> BddVariable {
    BddVariable::from_index(2 * bit as usize + usize::from(is_new))
}

pub(crate) struct Diagrams {
    variables: BddVariableSet,
    calls: Cell<u64>,
    /// Past this many calls, operations return at once, and their results mean nothing.
    limit: Cell<u64>,
}

impl Diagrams {
    /// For states of so many bits.
    pub(crate) fn new(bits: u32) -> Self {
        let variables = BddVariableSet::new_anonymous(2 * bits as u16);
        Self { variables, calls: Cell::new(0), limit: Cell::new(u64::MAX) }
    }

    /// The work so far, in pairs of nodes visited.
    pub(crate) fn steps(&self) -> u64 {
        self.calls.get() / CALLS_PER_STEP
    }

    /// The result of some operations, unless they take more steps than the budget. Within another
    /// budget, there is a result if only that one has run out, but it means nothing.
    pub(crate) fn within<T>(&self, budget: u64, work: impl FnOnce() -> T) -> Option<T> {
        let own = self.calls.get().saturating_add(budget.saturating_mul(CALLS_PER_STEP));
        let outer = self.limit.replace(own.min(self.limit.get()));
        let result = work();
        self.limit.set(outer);
        (self.calls.get() <= own).then_some(result)
    }

    /// An operator that counts its calls, and ends every branch once they are over the limit.
    fn metered(&self, operator: impl Fn(Leaf, Leaf) -> Leaf) -> impl Fn(Leaf, Leaf) -> Leaf {
        move |left, right| {
            self.calls.update(|calls| calls + 1);
            if self.calls.get() > self.limit.get() { Some(false) } else { operator(left, right) }
        }
    }

    pub(crate) fn constant(&self, value: bool) -> Bdd {
        Rc::new(if value { self.variables.mk_true() } else { self.variables.mk_false() })
    }

    /// The conjunction of some values of different variables.
    pub(crate) fn cube(&self, values: impl Iterator<Item = (BddVariable, bool)>) -> Bdd {
        let values = BddPartialValuation::from_values(&values.collect_vec());
        Rc::new(self.variables.mk_conjunctive_clause(&values))
    }

    pub(crate) fn and(&self, first: &Bdd, second: &Bdd) -> Bdd {
        Rc::new(Diagram::binary_op(first, second, self.metered(op_function::and)))
    }

    pub(crate) fn or(&self, first: &Bdd, second: &Bdd) -> Bdd {
        if first.is_false() {
            return second.clone();
        }
        Rc::new(Diagram::binary_op(first, second, self.metered(op_function::or)))
    }

    pub(crate) fn and_not(&self, first: &Bdd, second: &Bdd) -> Bdd {
        Rc::new(Diagram::binary_op(first, second, self.metered(op_function::and_not)))
    }

    pub(crate) fn all(&self, parts: impl IntoIterator<Item = Bdd>) -> Bdd {
        let all = parts.into_iter().tree_reduce(|first, second| self.and(&first, &second));
        all.unwrap_or_else(|| self.constant(true))
    }

    pub(crate) fn any(&self, parts: impl IntoIterator<Item = Bdd>) -> Bdd {
        let any = parts.into_iter().tree_reduce(|first, second| self.or(&first, &second));
        any.unwrap_or_else(|| self.constant(false))
    }

    /// The conjunction of two functions, with some variables quantified away.
    pub(crate) fn and_exists(
        &self,
        first: &Diagram,
        second: &Diagram,
        is_quantified: impl Fn(BddVariable) -> bool,
    ) -> Diagram {
        let (and, or) = (self.metered(op_function::and), self.metered(op_function::or));
        Diagram::binary_op_nested(first, second, is_quantified, and, or)
    }

    /// The transitions that keep some bits, which are given in rising order.
    pub(crate) fn frame(&self, bits: impl DoubleEndedIterator<Item = u32>) -> Bdd {
        let mut nodes = self.variables.mk_true().to_nodes();
        for bit in bits.rev() {
            let [rest, zero, one] =
                [0, 1, 2].map(|it| BddPointer::from_index(nodes.len() - 1 + it));
            nodes.push(BddNode::mk_node(variable(bit, true), rest, BddPointer::zero()));
            nodes.push(BddNode::mk_node(variable(bit, true), BddPointer::zero(), rest));
            nodes.push(BddNode::mk_node(variable(bit, false), zero, one));
        }
        Rc::new(Diagram::from_nodes(&nodes).expect("the bits are in order"))
    }

    /// The set of just one state.
    pub(crate) fn singleton(&self, state: &[bool]) -> Bdd {
        self.cube((0..).zip(state).map(|(bit, &value)| (variable(bit, false), value)))
    }
}

/// The bits of some state in a set, unless that is empty.
pub(crate) fn pick(states: &Bdd) -> Option<Vec<bool>> {
    let values = states.first_valuation()?;
    Some((0..u32::from(states.num_vars()) / 2).map(|bit| values[variable(bit, false)]).collect())
}

/// A state in the form in which BDDs evaluate it.
pub(crate) fn valuation(state: &[bool]) -> BddValuation {
    BddValuation::new(state.iter().flat_map(|&value| [value, false]).collect())
}

/// A function with its variables renamed, in a way that keeps their order.
pub(crate) fn renamed(function: Diagram, rename: impl Fn(BddVariable) -> BddVariable) -> Diagram {
    let mut nodes = function.to_nodes();
    nodes.iter_mut().skip(2).for_each(|node| node.var = rename(node.var));
    Diagram::from_nodes(&nodes).expect("the variables keep their order")
}
