//! The areas and pipes, with the batches in them.

use std::collections::VecDeque;

use bdl_generate::{Draft, Graph, Object, Random, spec::Real};

use crate::tanks::Tank;

const PRODUCTS: [&str; 5] = ["lco", "gasoleo", "rat-a", "oca1", "oc1b"];

/// The params of either variant.
pub struct World {
    /// The number of areas.
    pub areas: usize,
    /// The number of pipes.
    pub pipes: usize,
    /// How many batches the pipes hold together.
    pub volume: usize,
    /// The number of batches, in pipes and areas.
    pub batches: usize,
    /// How many batches must end in a given area.
    pub goals: usize,
    /// The share of a product's batches that an area has slots for, if there are slots.
    pub tankage: Option<Real>,
}

pub(crate) struct Network {
    products: [Object; PRODUCTS.len()],
    batches: Vec<Batch>,
    areas: Vec<Area>,
    pipes: Vec<Pipe>,
    has_tanks: bool,
}

#[derive(Clone, Copy)]
struct Batch {
    object: Object,
    product: usize,
}

struct Area {
    object: Object,
    stock: Vec<usize>,
    /// One for each product, or none in the variant without them.
    tanks: Vec<Tank>,
}

struct Pipe {
    object: Object,
    /// The areas at its head and at its tail.
    ends: [usize; 2],
    /// From the head to the tail.
    content: VecDeque<usize>,
}

fn may_touch(one: usize, other: usize) -> bool {
    !matches!([one.min(other), one.max(other)].map(|it| PRODUCTS[it]), ["rat-a", "oca1" | "oc1b"])
}

impl Network {
    /// Draws a network, and writes it as the initial state. Its pipes differ in length by 1 at most.
    pub(crate) fn draw(task: &mut Draft, world: &World, random: &mut Random) -> Self {
        let World { areas, pipes, volume, batches, tankage, .. } = *world;
        let mut links: Vec<_> = Graph::tree_with_chords(areas, pipes, random).edges().collect();
        random.shuffle(&mut links);
        let pipe = |(object, (head, tail))| Pipe { object, ends: [head, tail], content: [].into() };
        let area = |object| Area { object, stock: Vec::new(), tanks: Vec::new() };
        let mut network = Self {
            products: PRODUCTS.map(|name| task.constant(name)),
            batches: Vec::new(),
            areas: task.objects("a", areas, "area").into_iter().map(area).collect(),
            pipes: task.objects("s", pipes, "pipe").into_iter().zip(links).map(pipe).collect(),
            has_tanks: tankage.is_some(),
        };
        for (batch, object) in task.objects("b", batches, "batch-atom").into_iter().enumerate() {
            let mut product = random.below(PRODUCTS.len());
            if batch < volume {
                let content = &mut network.pipes[batch % pipes].content;
                let last = content.back().map(|&last| network.batches[last].product);
                while last.is_some_and(|last| !may_touch(last, product)) {
                    product = random.below(PRODUCTS.len());
                }
                content.push_back(batch);
            } else {
                network.areas[random.below(areas)].stock.push(batch);
            }
            network.batches.push(Batch { object, product });
        }
        network.state(task);
        if let Some(share) = tankage {
            network.add_tanks(task, share);
        }
        network
    }

    fn state(&self, task: &mut Draft) {
        for (one, &object) in self.products.iter().enumerate() {
            for other in (0..PRODUCTS.len()).filter(|&other| may_touch(one, other)) {
                task.fact("may-interface", &[object, self.products[other]]);
            }
        }
        for batch in &self.batches {
            task.fact("is-product", &[batch.object, self.products[batch.product]]);
        }
        for area in &self.areas {
            for &batch in &area.stock {
                task.fact("on", &[self.batches[batch].object, area.object]);
            }
        }
        for &Pipe { object: pipe, ends, ref content } in &self.pipes {
            let content: Vec<_> = content.iter().map(|&it| self.batches[it].object).collect();
            let [head, tail] = ends.map(|area| self.areas[area].object);
            task.fact("connect", &[head, tail, pipe]);
            task.fact(if content.len() == 1 { "unitary" } else { "not-unitary" }, &[pipe]);
            task.fact("normal", &[pipe]);
            task.fact("first", &[content[0], pipe]);
            task.chain_backwards("follow", &content);
            task.fact("last", &[content[content.len() - 1], pipe]);
        }
    }

    /// Each area has room for a share of each product's batches. If it holds more, it has room for
    /// those and one further batch.
    fn add_tanks(&mut self, task: &mut Draft, share: Real) {
        for (product, name) in PRODUCTS.into_iter().enumerate() {
            let all = self.batches.iter().filter(|batch| batch.product == product).count();
            // Rounded to the nearest number, but a product that exists has a slot everywhere.
            let slots = share.floor_times(2 * all).div_ceil(2).max(all.min(1));
            for (number, area) in (1..).zip(&mut self.areas) {
                let held = area.stock.iter().filter(|&&it| self.batches[it].product == product);
                let (prefix, owner) =
                    (format!("a{number}-{name}-"), [self.products[product], area.object]);
                area.tanks.push(Tank::declare(task, &prefix, owner, slots, held.count()));
            }
        }
    }

    /// The area of each batch that is not in a pipe.
    pub(crate) fn whereabouts(&self) -> Vec<Option<usize>> {
        let mut areas = vec![None; self.batches.len()];
        for (index, area) in self.areas.iter().enumerate() {
            area.stock.iter().for_each(|&batch| areas[batch] = Some(index));
        }
        areas
    }

    /// Writes the goal, given batches with their areas.
    pub(crate) fn demand(&self, task: &mut Draft, orders: impl Iterator<Item = (usize, usize)>) {
        for (batch, area) in orders {
            task.goal("on", &[self.batches[batch].object, self.areas[area].object]);
        }
        // Only the competition's tasks with tankage ask that the last push or pop be finished.
        if self.has_tanks {
            self.pipes.iter().for_each(|pipe| task.goal("normal", &[pipe.object]));
        }
    }

    /// Feeds a random pipe from one end, up to as often as it takes to get a batch through. Single
    /// pushes and pops would mostly undo each other.
    pub(crate) fn pump(&mut self, task: &mut Draft, random: &mut Random) {
        let (pipe, is_push) = (random.below(self.pipes.len()), random.chance(0.5));
        for _ in 0..random.between(1, self.pipes[pipe].content.len() + 1) {
            self.feed(task, pipe, is_push, random);
        }
    }

    /// Pushes or pops a random batch, if the rules allow any.
    fn feed(&mut self, task: &mut Draft, pipe: usize, is_push: bool, random: &mut Random) {
        let Pipe { object: pipe, ends, ref mut content } = self.pipes[pipe];
        let [source, target] = if is_push { ends } else { [ends[1], ends[0]] };
        let last = content.len() - 1;
        let from_source = |depth| content[if is_push { depth } else { last - depth }];
        let [met, inner, out] = [0, last.saturating_sub(1), last].map(from_source);
        let [met, inner, leaving] = [met, inner, out].map(|batch| self.batches[batch]);

        let stock = &self.areas[source].stock;
        let fits = |&index: &usize| may_touch(self.batches[stock[index]].product, met.product);
        let options: Vec<_> = (0..stock.len()).filter(fits).collect();
        let is_full = self.areas[target].tanks.get(leaving.product).is_some_and(Tank::is_full);
        if options.is_empty() || is_full {
            return;
        }
        let fed = self.areas[source].stock.swap_remove(random.pick(&options));
        self.areas[target].stock.push(out);
        if is_push {
            content.pop_back();
            content.push_front(fed);
        } else {
            content.pop_front();
            content.push_back(fed);
        }

        let fed = self.batches[fed];
        let drained = self.areas[source].tanks.get_mut(fed.product).map(Tank::drain);
        let filled = self.areas[target].tanks.get_mut(leaving.product).map(Tank::fill);
        let [head, tail] = ends.map(|area| self.areas[area].object);
        let [fed_product, met_product] = [fed, met].map(|batch| self.products[batch.product]);
        let mut start = vec![pipe, fed.object, head, tail, met.object, fed_product, met_product];
        let verb = if is_push { "push" } else { "pop" };
        if last == 0 {
            let slots = if is_push { [drained, filled] } else { [filled, drained] };
            start.extend(slots.into_iter().flatten());
            task.step(&format!("{verb}-unitarypipe"), &start);
        } else {
            let mut end = vec![pipe, head, tail, leaving.object, inner.object];
            start.extend(drained);
            end.extend(filled.into_iter().flat_map(|slot| [self.products[leaving.product], slot]));
            task.step(&format!("{verb}-start"), &start);
            task.step(&format!("{verb}-end"), &end);
        }
    }
}
