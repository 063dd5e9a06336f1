//! Childsnack: there is just enough gluten-free food for the allergic children.

use bdl_generate::{Draft, Random, Result, check_size, hop};

bdl_generate::generator!("childsnack.bdl", "domain.pddl", draw);

const TABLES: usize = 3;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let count = params.num_children;
    let sandwich_count = params.const_ratio.ceil_times(count);
    check_size(10 * count + sandwich_count + params.num_trays)?;
    let mut children = task.objects("child", count, "child");
    let mut breads = task.objects("bread", count, "bread-portion");
    let mut fillings = task.objects("content", count, "content-portion");
    let trays = task.objects("tray", params.num_trays, "tray");
    let tables = task.objects("table", TABLES, "place");
    let sandwiches = task.objects("sandw", sandwich_count, "sandwich");
    let kitchen = task.constant("kitchen");

    for &tray in &trays {
        task.fact("at", &[tray, kitchen]);
    }
    task.each("at_kitchen_bread", &breads);
    task.each("at_kitchen_content", &fillings);
    task.each("notexist", &sandwiches);
    for &child in &children {
        task.goal("served", &[child]);
    }
    // From here on, the children and the food without gluten come first in their lists.
    let allergic = params.gluten_factor.floor_times(count);
    for list in [&mut children, &mut breads, &mut fillings] {
        random.shuffle(list);
    }
    task.each("no_gluten_bread", &breads[..allergic]);
    task.each("no_gluten_content", &fillings[..allergic]);
    task.each("allergic_gluten", &children[..allergic]);
    task.each("not_allergic_gluten", &children[allergic..]);
    let mut seats: Vec<_> = (0..count).map(|child| (random.below(TABLES), child)).collect();
    seats.sort_unstable();
    for &(table, child) in &seats {
        task.fact("waiting", &[children[child], tables[table]]);
    }

    // The witness puts all sandwiches on one tray and takes it round the tables.
    let tray = trays[0];
    for child in 0..count {
        let make = if child < allergic { "make_sandwich_no_gluten" } else { "make_sandwich" };
        task.step(make, &[sandwiches[child], breads[child], fillings[child]]);
        task.step("put_on_tray", &[sandwiches[child], tray]);
    }
    let mut place = kitchen;
    for (table, child) in seats {
        if let Some(left) = hop(&mut place, tables[table]) {
            task.step("move_tray", &[tray, left, place]);
        }
        let serve = if child < allergic { "serve_sandwich_no_gluten" } else { "serve_sandwich" };
        task.step(serve, &[sandwiches[child], children[child], tray, place]);
    }
    Ok(())
}
