//! Spanner: the spanners lie anywhere between the shed and the gate, and all nuts are at the gate.

use bdl_generate::{Draft, Random, Result, check_size};

bdl_generate::generator!("spanner.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(2 * params.spanners + 5 * params.nuts + 2 * params.locations)?;
    let [man] = task.named(["bob"], "man");
    let spanners = task.objects("spanner", params.spanners, "spanner");
    let nuts = task.objects("nut", params.nuts, "nut");
    let [shed, gate] = task.named(["shed", "gate"], "location");
    let path = [vec![shed], task.objects("location", params.locations, "location"), vec![gate]];
    let path = path.concat();

    task.chain("link", &path);
    task.fact("at", &[man, shed]);
    task.each("usable", &spanners);
    task.each("loose", &nuts);
    let mut wanted = vec![Vec::new(); path.len()];
    for (index, &spanner) in spanners.iter().enumerate() {
        let place = random.between(1, params.locations);
        task.fact("at", &[spanner, path[place]]);
        if index < nuts.len() {
            wanted[place].push(spanner);
        }
    }

    for (link, wanted) in path.windows(2).zip(&wanted[1..]) {
        task.step("walk", &[link[0], link[1], man]);
        for &spanner in wanted {
            task.step("pickup_spanner", &[link[1], spanner, man]);
        }
    }
    for (&nut, &spanner) in nuts.iter().zip(&spanners) {
        task.fact("at", &[nut, gate]);
        task.goal("tightened", &[nut]);
        task.step("tighten_nut", &[gate, spanner, man, nut]);
    }
    Ok(())
}
