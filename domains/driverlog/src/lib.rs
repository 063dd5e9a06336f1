//! Driverlog: roads and footpaths are two independent random graphs on the same junctions.

use bdl_generate::{Draft, Graph, Journey, Object, Random, Result, Tree, check_size};

bdl_generate::generator!("driverlog.bdl", "domain.pddl", draw);

const ROAD_DRAWS_PER_JUNCTION: usize = 4;
const PATH_DRAWS_PER_JUNCTION: usize = 2;
const DRIVER_GOAL_CHANCE: f64 = 0.7;
const TRUCK_GOAL_CHANCE: f64 = 0.7;
const PACKAGE_GOAL_CHANCE: f64 = 0.95;

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let junctions = params.roadjunctions;
    check_size(20 * (junctions + params.drivers + params.trucks + params.packages))?;
    let drivers = task.objects("driver", params.drivers, "driver");
    let trucks = task.objects("truck", params.trucks, "truck");
    let packages = task.objects("package", params.packages, "obj");
    let mut places = task.objects("s", junctions, "location");

    task.each("empty", &trucks);
    let mut drivers = Journey::draw_some(&drivers, &places, DRIVER_GOAL_CHANCE, random);
    let mut trucks = Journey::draw_some(&trucks, &places, TRUCK_GOAL_CHANCE, random);
    let packages = Journey::draw_some(&packages, &places, PACKAGE_GOAL_CHANCE, random);
    for journeys in [&drivers, &trucks, &packages] {
        task.journeys("at", journeys, &places);
    }
    let roads = Graph::from_pair_draws(junctions, ROAD_DRAWS_PER_JUNCTION, random);
    let paths = with_midpoints(&Graph::from_pair_draws(junctions, PATH_DRAWS_PER_JUNCTION, random));
    places.extend(task.objects("p", paths.nodes() - junctions, "location"));
    task.edges("link", &roads, &places);
    task.edges("path", &paths, &places);

    // In the witness one driver delivers the packages and parks the trucks. Then all walk home.
    let map = Map { places, roads: roads.spanning_tree(0), paths: paths.spanning_tree(0) };
    let (driver, truck) = (&mut drivers[0], &mut trucks[0]);
    for (package, origin, destination) in Journey::all_pending(&packages) {
        for (stop, action) in [(origin, "load-truck"), (destination, "unload-truck")] {
            map.drive(task, driver, truck, stop);
            task.step(action, &[package, truck.traveller, map.places[stop]]);
        }
    }
    for truck in &mut trucks {
        if let Some(target) = truck.pending() {
            map.drive(task, driver, truck, target);
        }
    }
    for driver in &mut drivers {
        if let Some(target) = driver.pending() {
            map.walk(task, driver, target);
        }
    }
    Ok(())
}

/// The same graph with a new node in the middle of every edge.
fn with_midpoints(graph: &Graph) -> Graph {
    let mut divided = Graph::new(graph.nodes() + graph.edges().count());
    for (midpoint, (a, b)) in (graph.nodes()..).zip(graph.edges()) {
        divided.link(a, midpoint);
        divided.link(midpoint, b);
    }
    divided
}

struct Map {
    places: Vec<Object>,
    roads: Tree,
    paths: Tree,
}

impl Map {
    fn walk(&self, task: &mut Draft, driver: &mut Journey, target: usize) {
        for (from, to) in self.paths.travel(&mut driver.position, target) {
            task.step("walk", &[driver.traveller, self.places[from], self.places[to]]);
        }
    }

    /// The driver walks to the truck, drives it to the target and gets out.
    fn drive(&self, task: &mut Draft, driver: &mut Journey, truck: &mut Journey, target: usize) {
        let (person, vehicle) = (driver.traveller, truck.traveller);
        self.walk(task, driver, truck.position);
        task.step("board-truck", &[person, vehicle, self.places[truck.position]]);
        for (from, to) in self.roads.travel(&mut truck.position, target) {
            task.step("drive-truck", &[vehicle, self.places[from], self.places[to], person]);
        }
        task.step("disembark-truck", &[person, vehicle, self.places[target]]);
        driver.position = target;
    }
}
