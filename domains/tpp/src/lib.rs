//! TPP: markets form a dense map, and the goal asks for some of the total supply of each product.

use bdl_generate::{Draft, Graph, Journey, Random, Result, Tree, check_size};

bdl_generate::generator!("tpp.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let Params { markets, goods, .. } = *params;
    let per_product = 2 * markets + params.trucks + 2 * goods;
    check_size(markets * markets + params.products * per_product + 2 * params.depots)?;
    let products = task.objects("goods", params.products, "goods");
    let trucks = task.objects("truck", params.trucks, "truck");
    let mut places = task.objects("market", markets, "market");
    places.extend(task.objects("depot", params.depots, "depot"));
    let levels = task.counter("level", goods, "level");

    task.chain_backwards("next", &levels);
    let map = draw_map(markets, params.depots, random);
    task.edges("connected", &map, &places);
    let parked = Journey::draw_origins(&trucks, &places[markets..], random);
    task.journeys("at", &parked, &places[markets..]);
    let sure_seller = random.below(markets);
    let mut supplies = Vec::new();
    let mut demands = Vec::new();
    for &product in &products {
        let supply = draw_supply(markets, goods, sure_seller, random);
        for (&market, &amount) in places.iter().zip(&supply) {
            task.fact("on-sale", &[product, market, levels[amount]]);
            task.fact("ready-to-load", &[product, market, levels[0]]);
        }
        for &truck in &trucks {
            task.fact("loaded", &[product, truck, levels[0]]);
        }
        let demand = random.between(1, supply.iter().sum());
        task.fact("stored", &[product, levels[0]]);
        task.goal("stored", &[product, levels[demand]]);
        supplies.push(supply);
        demands.push(demand);
    }

    // In the witness one truck buys what is missing at each market in turn, and then returns.
    let (truck, home) = (trucks[0], markets + parked[0].position);
    let (roads, mut position) = (map.spanning_tree(home), home);
    let mut drive = |task: &mut Draft, target| {
        for (from, to) in roads.travel(&mut position, target) {
            task.step("drive", &[truck, places[from], places[to]]);
        }
    };
    // A step that moves one unit from the amount `source` to the amount `target`.
    let transfer = |task: &mut Draft, action, [a, b, c]: [_; 3], source: usize, target: usize| {
        let [less, source, target, more] =
            [source - 1, source, target, target + 1].map(|n| levels[n]);
        task.step(action, &[a, b, c, less, source, target, more]);
    };
    let mut loads = vec![0; products.len()];
    for (market, &place) in places[..markets].iter().enumerate() {
        for (index, &product) in products.iter().enumerate() {
            for stock in (1..=supplies[index][market]).rev().take(demands[index] - loads[index]) {
                drive(task, market);
                transfer(task, "buy", [truck, product, place], stock, 0);
                transfer(task, "load", [product, truck, place], 1, loads[index]);
                loads[index] += 1;
            }
        }
    }
    drive(task, home);
    for (&product, load) in products.iter().zip(loads) {
        for stored in 0..load {
            transfer(task, "unload", [product, truck, places[home]], load - stored, stored);
        }
    }
    Ok(())
}

/// The complete graph on the markets, less some random edges. Each depot hangs on one market.
fn draw_map(markets: usize, depots: usize, random: &mut Random) -> Graph {
    let mut linked = vec![vec![true; markets]; markets];
    let attempts = if markets > 2 { random.between(1, markets * (markets - 1) / 2) } else { 0 };
    for _ in 0..attempts {
        let (a, b) = random.distinct_pair(markets);
        (linked[a][b], linked[b][a]) = (false, false);
        let neighbours = |node: usize| {
            let row = &linked[node];
            (0..markets).filter(move |&next| row[next])
        };
        // A third of the edges stay, so a shared neighbour nearly always spares the search.
        let is_bridge = !neighbours(a).any(|node| linked[b][node])
            && !Tree::breadth_first(markets, a, neighbours).contains(b);
        (linked[a][b], linked[b][a]) = (is_bridge, is_bridge);
    }
    let mut map = Graph::new(markets + depots);
    for (a, row) in linked.iter().enumerate() {
        (0..a).filter(|&b| row[b]).for_each(|b| map.link(a, b));
    }
    for depot in markets..markets + depots {
        map.link(depot, random.below(markets));
    }
    map
}

/// What each market has of one product. The first markets may leave nothing for the last.
fn draw_supply(
    markets: usize,
    total: usize,
    sure_seller: usize,
    random: &mut Random,
) -> Vec<usize> {
    let most = total.div_ceil((markets / 2).max(1));
    let mut left = total;
    let draw = |market| {
        let sells = market == sure_seller || random.chance(0.5);
        let amount = if sells { random.between(1, most).min(left) } else { 0 };
        left -= amount;
        amount
    };
    (0..markets).map(draw).collect()
}
