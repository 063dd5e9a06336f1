//! Openstacks: which order includes which product is a random matrix, dense near its diagonal.
//! The matrix is compiled into actions, so each task has its own domain file.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("openstacks.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(params.products * params.orders / 20 + 10 * (params.products + params.orders))?;
    let counter = task.counter("n", params.products.max(params.orders), "count");
    let product_names: Vec<_> = (1..=params.products).map(|n| format!("p{n}")).collect();
    let order_names: Vec<_> = (1..=params.orders).map(|n| format!("o{n}")).collect();
    let products: Vec<_> = product_names.iter().map(|name| task.constant(name)).collect();
    let orders: Vec<_> = order_names.iter().map(|name| task.constant(name)).collect();

    let contents = draw_contents(params, random);
    task.set_domain(domain(&product_names, &order_names, &contents));
    task.minimize_cost();
    task.chain("next-count", &counter);
    task.fact("stacks-avail", &[counter[0]]);
    task.each("waiting", &orders);
    for (&order, content) in orders.iter().zip(&contents) {
        for &product in content {
            task.fact("includes", &[order, products[product]]);
        }
        task.goal("shipped", &[order]);
    }

    // The witness opens a stack for every order.
    for &order in &orders {
        task.step("open-new-stack", &[counter[0], counter[1]]);
        task.step("start-order", &[order, counter[1], counter[0]]);
    }
    for product in &product_names {
        task.step(&format!("make-product-{product}"), &[]);
    }
    for (order, free) in order_names.iter().zip(counter.windows(2)) {
        task.step(&format!("ship-order-{order}"), free);
    }
    Ok(())
}

/// For each order, its products. No order is empty and no product is unwanted.
fn draw_contents(params: &Params, random: &mut Random) -> Vec<Vec<usize>> {
    let Params { products, orders, density } = *params;
    // By distance from the diagonal: a bell curve on top of one percent, in whole percents.
    let chance = |distance: usize| {
        let peak = 1.982 * density as f64 / (products as f64).sqrt();
        let bell = libm::exp(-18.0 * (distance * distance) as f64 / (products * products) as f64);
        ((peak * bell).floor() + 1.0).min(100.0) / 100.0
    };
    let chances: Vec<_> = (0..products.max(orders)).map(chance).collect();
    let mut contents = Vec::new();
    let mut is_wanted = vec![false; products];
    for order in 0..orders {
        // Candidates come at the diagonal's rate and are then thinned, so most cells take no draw.
        let mut content = random.subset(products, chances[0]);
        content.retain(|product| random.chance(chances[product.abs_diff(order)] / chances[0]));
        if content.is_empty() {
            content.push(random.below(products));
        }
        content.iter().for_each(|&product| is_wanted[product] = true);
        contents.push(content);
    }
    for product in (0..products).filter(|&product| !is_wanted[product]) {
        contents[random.below(orders)].push(product);
    }
    contents
}

fn domain(products: &[String], orders: &[String], contents: &[Vec<usize>]) -> String {
    let mut all_started = vec![String::new(); products.len()];
    let mut shipping = String::new();
    for (order, content) in orders.iter().zip(contents) {
        let mut all_made = String::new();
        for &product in content {
            all_started[product].extend([" (started ", order, ")"]);
            all_made.extend([" (made ", &products[product], ")"]);
        }
        shipping += &format!(
            "
  (:action ship-order-{order}
    :parameters (?old ?new - count)
    :precondition (and (next-count ?old ?new) (stacks-avail ?old) (started {order}){all_made})
    :effect (and (not (stacks-avail ?old)) (stacks-avail ?new)
                 (not (started {order})) (shipped {order})))
"
        );
    }
    let mut making = String::new();
    for (product, all_started) in products.iter().zip(all_started) {
        making += &format!(
            "
  (:action make-product-{product}
    :parameters ()
    :precondition (and (not (made {product})){all_started})
    :effect (made {product}))
"
        );
    }
    let (products, orders) = (products.join(" "), orders.join(" "));
    let constants = format!("(:constants\n    {products} - product\n    {orders} - order)");
    GENERATOR.domain().replace("; <the task's products and orders>", &constants).replace(
        "  ; <an action to make each product, and one to ship each order>",
        &(making + &shipping),
    )
}
