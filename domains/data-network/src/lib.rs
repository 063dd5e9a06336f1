//! Data network: items form layers, and scripts compute each from two in lower layers. The items
//! that no script reads must be saved on given servers.

mod network;

use bdl_generate::{Draft, Object, Random, Result, check_size};
use network::{HUB, HUB_MEMORY, Network};

bdl_generate::generator!("data-network.bdl", "domain.pddl", draw);

const LARGEST_ITEM: usize = 5;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let network = Network::named(&params.network);
    check_size(15 * params.items + (network.servers.len() + 1) * params.scripts)?;
    let site = Site {
        items: task.objects("data", params.items, "data"),
        scripts: task.objects("script", params.scripts, "script"),
        servers: task.objects("server", network.servers.len(), "server"),
        numbers: task.counter("number", HUB_MEMORY, "numbers"),
        sizes: (0..params.items).map(|_| random.between(1, LARGEST_ITEM)).collect(),
        network,
    };
    site.describe(task, random);

    let mut layers = vec![Vec::new(); params.layers];
    layers[0].push(0);
    for (item, layer) in (1..).zip(random.covering(params.items - 1, params.layers)) {
        layers[layer].push(item);
    }

    // The witness gathers the given items on the hub, and computes the others there.
    for &item in &layers[0] {
        let server = random.below(site.servers.len());
        task.fact("saved", &[site.items[item], site.servers[server]]);
        site.copy(task, item, server, HUB);
    }
    let mut computed =
        (1..layers.len()).flat_map(|layer| layers[layer].iter().map(move |&item| (layer, item)));
    let mut is_read = vec![false; params.items];
    for &script in &site.scripts {
        let uncovered = computed.next();
        let (layer, output) = uncovered.unwrap_or_else(|| {
            let layer = random.between(1, layers.len() - 1);
            (layer, random.pick(&layers[layer]))
        });
        let inputs = draw_inputs(&layers[..layer], random);
        let [first, second] = inputs.map(|input| site.items[input]);
        task.fact("script-io", &[script, first, second, site.items[output]]);
        for input in inputs {
            is_read[input] = true;
        }
        if uncovered.is_some() {
            site.compute(task, script, inputs, output);
        }
    }
    for item in (0..params.items).filter(|&item| !is_read[item]) {
        let server = random.below(site.servers.len());
        task.goal("saved", &[site.items[item], site.servers[server]]);
        site.copy(task, item, HUB, server);
    }
    Ok(())
}

/// One item from the layer just below, and another from any lower layer.
fn draw_inputs(lower_layers: &[Vec<usize>], random: &mut Random) -> [usize; 2] {
    let first = random.pick(&lower_layers[lower_layers.len() - 1]);
    loop {
        let layer = random.below(lower_layers.len());
        let second = random.pick(&lower_layers[layer]);
        if second != first {
            return [first, second];
        }
    }
}

/// The objects of a task. Between two operations of the witness, all memories are empty.
struct Site {
    network: Network,
    items: Vec<Object>,
    sizes: Vec<usize>,
    scripts: Vec<Object>,
    servers: Vec<Object>,
    numbers: Vec<Object>,
}

impl Site {
    /// Writes the arithmetic, the sizes and the costs.
    fn describe(&self, task: &mut Draft, random: &mut Random) {
        let Self { network, numbers, servers, .. } = self;
        task.minimize_cost();
        for (&item, &size) in self.items.iter().zip(&self.sizes) {
            task.fact("data-size", &[item, numbers[size]]);
        }
        let sizes: Vec<_> = (1..=LARGEST_ITEM).filter(|size| self.sizes.contains(size)).collect();
        task.addition_table("sum", numbers, &sizes);
        let mut memories: Vec<_> = network.servers.iter().map(|server| server.memory).collect();
        memories.dedup();
        for memory in memories {
            for &used in &numbers[1..=memory] {
                task.fact("less-equal", &[used, numbers[memory]]);
            }
        }
        for (&name, server) in servers.iter().zip(network.servers) {
            task.fact("capacity", &[name, numbers[server.memory]]);
            task.fact("usage", &[name, numbers[0]]);
            for &size in &sizes {
                task.value("io-cost", &[name, numbers[size]], server.io_rate * size);
            }
            for &script in &self.scripts {
                let cost = random.normal(server.processing.0, server.processing.1).max(1.0);
                task.value("process-cost", &[script, name], cost as usize);
            }
        }
        for &(a, b, rate) in network.links {
            for [from, to] in [[servers[a], servers[b]], [servers[b], servers[a]]] {
                task.fact("connected", &[from, to]);
                for &size in &sizes {
                    task.value("send-cost", &[from, to, numbers[size]], rate * size);
                }
            }
        }
    }

    /// Copies an item from one disk to another, unless they are the same.
    fn copy(&self, task: &mut Draft, item: usize, from: usize, to: usize) {
        if from == to {
            return;
        }
        let (data, size, zero) =
            (self.items[item], self.numbers[self.sizes[item]], self.numbers[0]);
        let (sender, receiver) = (self.servers[from], self.servers[to]);
        task.step("load", &[data, sender, size, self.memory(from), zero, size]);
        task.step("send", &[data, sender, receiver, size, self.memory(to), zero, size]);
        task.step("save", &[data, size, receiver]);
        task.step("release", &[data, sender, size, size, zero]);
        task.step("release", &[data, receiver, size, size, zero]);
    }

    /// Runs a script on the hub, from its disk to its disk.
    fn compute(&self, task: &mut Draft, script: Object, inputs: [usize; 2], output: usize) {
        let (hub, memory) = (self.servers[HUB], self.memory(HUB));
        // Each item with its size, and the usage before and after it is cached.
        let mut used = 0;
        let cached = [inputs[0], inputs[1], output].map(|item| {
            let (size, before) = (self.sizes[item], used);
            used += size;
            [self.items[item], self.numbers[size], self.numbers[before], self.numbers[used]]
        });
        for &[data, size, before, after] in &cached[..2] {
            task.step("load", &[data, hub, size, memory, before, after]);
        }
        let [[first, ..], [second, ..], [data, size, before, after]] = cached;
        task.step("process", &[first, second, data, script, hub, size, memory, before, after]);
        task.step("save", &[data, size, hub]);
        for [data, size, before, after] in cached.into_iter().rev() {
            task.step("release", &[data, hub, size, after, before]);
        }
    }

    fn memory(&self, server: usize) -> Object {
        self.numbers[self.network.servers[server].memory]
    }
}
