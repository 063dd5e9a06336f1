//! Recharging robots: the robots have just the charge to meet, share it out, and do their rounds.

mod map;

use bdl_generate::{Draft, Graph, Object, Random, Result, check_size, check_work};

bdl_generate::generator!("recharging-robots.bdl", "domain.pddl", draw);

type Walk = Vec<(usize, usize)>;

/// For some robots, the post that each takes up and its walk there.
type Round = Vec<(usize, usize, Walk)>;

/// The robots as the witness plays them.
struct Team {
    robots: Vec<Object>,
    places: Vec<Object>,
    levels: Vec<Object>,
    charges: Vec<usize>,
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let walks = params.robots * (params.areas + 2);
    check_size(4 * params.locations + 3 * walks * params.locations.isqrt())?;
    check_work(&[walks + 2 * params.areas, 20, params.locations])?;
    let robots = task.objects("robot", params.robots, "robot");
    let places = task.objects("location", params.locations, "location");
    let areas = task.objects("area", params.areas, "config");
    let roads = map::draw(params.locations, random);
    for (one, other) in roads.edges() {
        task.fact("connected", &[places[one], places[other]]);
    }

    // Either the robots spread out from one place, or they gather round it for the first area.
    let mut centre = random.below(params.locations);
    let afar = map::draw_afar(&roads, centre, params.robots, random);
    let (starts, mut posts) =
        if areas.is_empty() { (vec![centre; params.robots], vec![afar]) } else { (afar, vec![]) };
    for &area in &areas {
        let (guarded, guard_posts) = map::draw_area(&roads, centre, params.guards);
        guarded.iter().for_each(|&place| task.fact("guard-config", &[area, places[place]]));
        task.goal("config-fullfilled", &[area]);
        posts.push(guard_posts);
        centre = map::draw_afar(&roads, centre, 1, random)[0];
    }
    let meeting = median(&roads, starts.iter().chain(&posts[0]));
    let paths = roads.spanning_tree(meeting);
    let arrivals: Vec<_> = starts.iter().map(|&start| paths.route(start, meeting)).collect();
    let rounds = assign(&roads, &posts, vec![meeting; params.robots]);
    let mut needs = vec![0; params.robots];
    for (robot, _, walk) in rounds.iter().flatten() {
        needs[*robot] += walk.len();
    }

    // Each robot can get to the meeting. What they need from there on is split at random.
    let shares = random.split(needs.iter().sum(), params.robots);
    let charges: Vec<_> = arrivals.iter().zip(shares).map(|(walk, it)| walk.len() + it).collect();
    let levels = task.counter("battery", charges.iter().sum(), "battery-level");
    task.chain("battery-predecessor", &levels);
    for ((&robot, &start), &charge) in robots.iter().zip(&starts).zip(&charges) {
        task.fact("at", &[robot, places[start]]);
        task.fact("battery", &[robot, levels[charge]]);
    }
    task.value("move-cost", &[], 1);
    task.value("recharge-cost", &[], 1);
    task.minimize_cost();

    let mut team = Team { robots, places, levels, charges };
    arrivals.iter().enumerate().for_each(|(robot, walk)| team.walk(task, robot, walk));
    team.share_out(task, meeting, &needs);
    for (index, round) in rounds.iter().enumerate() {
        for (robot, post, walk) in round {
            team.walk(task, *robot, walk);
            let arguments = [team.robots[*robot], team.places[*post]];
            if areas.is_empty() {
                task.goal("at", &arguments);
            } else {
                task.step("stop-and-guard", &arguments);
            }
        }
        if let Some(&area) = areas.get(index) {
            task.step("verify-guard-config", &[area]);
        }
    }
    Ok(())
}

/// The place whose distances to these have the least sum.
fn median<'a>(roads: &Graph, places: impl Iterator<Item = &'a usize>) -> usize {
    let mut sums = vec![0; roads.nodes()];
    for paths in places.map(|&place| roads.spanning_tree(place)) {
        sums.iter_mut().enumerate().for_each(|(place, sum)| *sum += paths.depth(place));
    }
    (0..roads.nodes()).min_by_key(|&place| sums[place]).expect("a place")
}

/// In each round, sends the nearest free robot to each post.
fn assign(roads: &Graph, posts: &[Vec<usize>], mut positions: Vec<usize>) -> Vec<Round> {
    let round = |posts: &Vec<usize>| {
        let mut free: Vec<_> = (0..positions.len()).collect();
        let send = |&post| {
            let paths = roads.spanning_tree(post);
            let nearest = (0..free.len()).min_by_key(|&index| paths.depth(positions[free[index]]));
            let robot = free.swap_remove(nearest.expect("no more posts than robots"));
            (robot, post, paths.travel(&mut positions[robot], post))
        };
        posts.iter().map(send).collect()
    };
    posts.iter().map(round).collect()
}

impl Team {
    fn walk(&mut self, task: &mut Draft, robot: usize, walk: &Walk) {
        for &(here, there) in walk {
            let [old, new] = self.change(robot, -1);
            task.step(
                "move",
                &[self.robots[robot], self.places[here], self.places[there], old, new],
            );
        }
    }

    /// Hands charges over until each robot has what it needs.
    fn share_out(&mut self, task: &mut Draft, meeting: usize, needs: &[usize]) {
        let mut giver = 0;
        for (taker, &need) in needs.iter().enumerate() {
            while self.charges[taker] < need {
                while self.charges[giver] <= needs[giver] {
                    giver += 1;
                }
                let parties = [self.robots[giver], self.robots[taker], self.places[meeting]];
                let (given, taken) = (self.change(giver, -1), self.change(taker, 1));
                task.step("recharge", &[&parties[..], &given, &taken].concat());
            }
        }
    }

    /// Changes a robot's charge, and returns its old and its new level.
    fn change(&mut self, robot: usize, by: isize) -> [Object; 2] {
        let old = self.charges[robot];
        self.charges[robot] = old.strict_add_signed(by);
        [self.levels[old], self.levels[self.charges[robot]]]
    }
}
