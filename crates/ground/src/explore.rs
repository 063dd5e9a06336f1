//! Finding the instances of all rules that are reachable if nothing is ever deleted.
//!
//! Each new atom is joined with the earlier ones. The join always goes on with the atom of the body
//! that has the fewest candidates, so it needs no plan and adapts to the data.

use bdl_pddl::{Atom, Condition, Facts, ObjectId, Problem, Term};
use rustc_hash::FxHashMap;

use crate::{
    Result,
    budget::Budget,
    schema::{Kind, Part, Program, Schema},
};

const UNBOUND: ObjectId = ObjectId::MAX;

pub(crate) struct Reached {
    /// The facts of the initial state, then all other reachable atoms.
    pub(crate) atoms: Facts,
    /// The instances of each schema.
    pub(crate) instances: Vec<Instances>,
}

/// Values for a schema's variables, one instance after another.
#[derive(Clone, Default)]
pub(crate) struct Instances {
    pub(crate) count: usize,
    values: Vec<ObjectId>,
}

impl Instances {
    /// Writes an instance to a binding.
    pub(crate) fn bind(&self, index: usize, schema: &Schema<'_>, binding: &mut Vec<ObjectId>) {
        binding.resize(schema.slots, UNBOUND);
        let values = &self.values[index * schema.variables.len()..];
        for (variable, &value) in schema.variables.iter().zip(values) {
            binding[variable.slot as usize] = value;
        }
    }
}

pub(crate) fn explore(
    program: &Program<'_>,
    problem: &Problem,
    budget: &mut Budget,
) -> Result<Reached> {
    let mut triggers = vec![Vec::new(); program.symbols as usize];
    for (schema, body) in program.schemas.iter().map(|schema| &schema.atoms).enumerate() {
        for (position, atom) in body.iter().enumerate() {
            triggers[atom.symbol as usize].push((schema, position));
        }
    }
    let mut atoms = problem.init.clone();
    let mut instances = vec![Instances::default(); program.schemas.len()];
    let mut index = Index { by_symbol: vec![Vec::new(); triggers.len()], ..Index::default() };
    let mut scratch = Scratch::default();
    let mut fire = |atoms: &mut Facts, index: &Index, number: usize, trigger| {
        let (schema, found) = (&program.schemas[number], &mut instances[number]);
        let known = found.count;
        let scratch = &mut scratch;
        Join { program, problem, schema, atoms, index, trigger, found, scratch, budget }.run()?;
        let marker = schema.marker.as_ref().filter(|_| schema.kind != Kind::Effect);
        for instance in known..found.count {
            found.bind(instance, schema, &mut scratch.binding);
            for atom in schema.adds.iter().chain(marker) {
                atoms.insert(atom.symbol, atom.arguments(&scratch.binding, &mut scratch.arguments));
            }
        }
        Ok(())
    };

    atoms.iter().for_each(|atom| index.push(atom));
    for schema in 0..program.schemas.len() {
        fire(&mut atoms, &index, schema, None)?;
    }
    while (index.len as usize) < atoms.len() {
        let (symbol, arguments) = atoms.get(index.len);
        index.push((symbol, arguments));
        for &(schema, position) in &triggers[symbol as usize] {
            fire(&mut atoms, &index, schema, Some(position))?;
        }
    }
    Ok(Reached { atoms, instances })
}

/// The first `len` atoms, which are those that a join may use.
#[derive(Default)]
struct Index {
    len: u32,
    by_symbol: Vec<Vec<u32>>,
    /// The key is a symbol, a position, and the object there.
    by_argument: FxHashMap<(u32, u32, ObjectId), Vec<u32>>,
}

impl Index {
    fn push(&mut self, (symbol, arguments): (u32, &[ObjectId])) {
        self.by_symbol[symbol as usize].push(self.len);
        // An atom with one argument is only ever scanned for, or looked up whole.
        if arguments.len() > 1 {
            for (position, &object) in (0..).zip(arguments) {
                self.by_argument.entry((symbol, position, object)).or_default().push(self.len);
            }
        }
        self.len += 1;
    }

    /// A short list that has all atoms with these arguments, of which some are unbound.
    fn candidates(&self, symbol: u32, arguments: &[ObjectId]) -> &[u32] {
        let bound = (0..).zip(arguments).filter(|&(_, &object)| object != UNBOUND);
        bound
            .map(|(position, &object)| self.by_argument.get(&(symbol, position, object)))
            .map(|list| list.map_or(&[][..], Vec::as_slice))
            .min_by_key(|list| list.len())
            .unwrap_or(&self.by_symbol[symbol as usize])
    }
}

#[derive(Default)]
struct Scratch {
    binding: Vec<ObjectId>,
    /// The slots that matches have bound, in order.
    trail: Vec<u32>,
    /// The positions of the body's atoms, with those that are matched in front.
    order: Vec<usize>,
    arguments: Vec<ObjectId>,
}

struct Join<'a> {
    program: &'a Program<'a>,
    problem: &'a Problem,
    schema: &'a Schema<'a>,
    atoms: &'a Facts,
    index: &'a Index,
    /// The position in the body that the newest atom must match.
    trigger: Option<usize>,
    found: &'a mut Instances,
    scratch: &'a mut Scratch,
    budget: &'a mut Budget,
}

impl Join<'_> {
    fn run(&mut self) -> Result<()> {
        let Scratch { binding, trail, order, .. } = &mut *self.scratch;
        binding.clear();
        binding.resize(self.schema.slots, UNBOUND);
        trail.clear();
        order.clear();
        order.extend(0..self.schema.atoms.len());
        let Some(position) = self.trigger else { return self.extend(0) };
        order.swap(0, position);
        if self.unify(&self.schema.atoms[position], self.index.len - 1) {
            self.extend(1)?;
        }
        Ok(())
    }

    /// Finds all ways to complete the binding, under which `matched` atoms of the body hold.
    fn extend(&mut self, mut matched: usize) -> Result<()> {
        self.budget.spend(0)?;
        if !self.schema.filters.iter().all(|&filter| self.may_hold(filter)) {
            return Ok(());
        }
        let mut narrowest: Option<(usize, &[u32])> = None;
        let open = matched..self.scratch.order.len();
        for next in open {
            let position = self.scratch.order[next];
            let atom = &self.schema.atoms[position];
            let arguments = atom.arguments(&self.scratch.binding, &mut self.scratch.arguments);
            if arguments.contains(&UNBOUND) {
                let candidates = self.index.candidates(atom.symbol, arguments);
                if narrowest.is_none_or(|(_, fewest)| candidates.len() < fewest.len()) {
                    narrowest = Some((position, candidates));
                }
            } else if self
                .atoms
                .find(atom.symbol, arguments)
                .is_some_and(|id| self.may_use(position, id))
            {
                self.scratch.order.swap(matched, next);
                matched += 1;
            } else {
                return Ok(());
            }
        }
        let Some((position, candidates)) = narrowest else { return self.enumerate() };
        let place = self.scratch.order.iter().position(|&each| each == position);
        self.scratch.order.swap(matched, place.expect("the order has every position"));
        let bound = self.scratch.trail.len();
        for &id in candidates {
            if self.may_use(position, id) && self.unify(&self.schema.atoms[position], id) {
                self.extend(matched + 1)?;
            }
            for slot in self.scratch.trail.drain(bound..) {
                self.scratch.binding[slot as usize] = UNBOUND;
            }
        }
        Ok(())
    }

    /// Tries all values for the variables that no atom mentions.
    fn enumerate(&mut self) -> Result<()> {
        let (variables, binding) = (&self.schema.variables, &self.scratch.binding);
        let Some(free) = variables.iter().find(|each| binding[each.slot as usize] == UNBOUND)
        else {
            self.found.values.extend(variables.iter().map(|each| binding[each.slot as usize]));
            self.found.count += 1;
            return self.budget.spend(variables.len() + self.schema.adds.len());
        };
        for &object in self.problem.objects_of(&free.types).iter() {
            self.scratch.binding[free.slot as usize] = object;
            self.extend(self.scratch.order.len())?;
        }
        self.scratch.binding[free.slot as usize] = UNBOUND;
        Ok(())
    }

    /// An instance that uses the newest atom twice is found only from the first of the positions.
    fn may_use(&self, position: usize, id: u32) -> bool {
        id + u32::from(self.trigger.is_some_and(|trigger| position < trigger)) < self.index.len
    }

    fn unify(&mut self, atom: &Atom, id: u32) -> bool {
        let pairs = || atom.terms.iter().zip(self.atoms.get(id).1);
        let Scratch { binding, trail, .. } = &mut *self.scratch;
        pairs().all(|(term, &object)| [object, UNBOUND].contains(&term.object(binding)))
            && pairs().all(|(&term, &object)| match term {
                Term::Variable(slot) if binding[slot as usize] == UNBOUND => {
                    binding[slot as usize] = object;
                    trail.push(slot);
                    let variable = self.schema.variables.iter().find(|each| each.slot == slot);
                    let object = &self.problem.objects[object];
                    variable.is_some_and(|each| self.program.domain.is_of_type(object, &each.types))
                }
                _ => term.object(binding) == object,
            })
    }

    fn may_hold(&mut self, (filter, positive): Part<'_>) -> bool {
        let Scratch { binding, arguments, .. } = &mut *self.scratch;
        match filter {
            Condition::Equal(left, right) => {
                let (left, right) = (left.object(binding), right.object(binding));
                left == UNBOUND || right == UNBOUND || (left == right) == positive
            }
            Condition::Atom(atom) => {
                let arguments = atom.arguments(binding, arguments);
                arguments.contains(&UNBOUND)
                    || self.atoms.find(atom.symbol, arguments).is_some() == positive
            }
            _ => true,
        }
    }
}
