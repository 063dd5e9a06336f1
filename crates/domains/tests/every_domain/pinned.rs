//! A seed fixes the bytes of a task. Published sets rely on that, so a hash that changes here is
//! a breaking change.

use sha2::{Digest, Sha256};

use crate::find;

/// Arguments of `bdl generate`, one task in a line. A domain goes here once others rely on it.
const TASKS: &str = "\
barman num_cocktails=3 num_shots=8 num_ingredients=4
block-grouping side=20 colours=3 blocks=9
blocksworld n=20
childsnack num_children=10 const_ratio=1.3 num_trays=2 gluten_factor=0.4
counters counters=8 max_int=16
data-network network=ring-network layers=3 items=9 scripts=20
delivery rooms=5 items=9 robots=2
depots depots=3 distributors=2 trucks=2 pallets=7 hoists=7 crates=9
driverlog drivers=3 packages=6 roadjunctions=9 trucks=3
drone x=2 y=3 z=4
elevators num_areas=2 area_size=6 passengers=5 fast_elevators=2 slow_elevators=1 fast_cost=3 \
    stop_fast_cost=1 fast_capacity=3 slow_cost=1 stop_slow_cost=5 slow_capacity=2
expedition sleds=2 capacity=4 waypoints=8
ext-plant-watering side=10 plants=5 agents=2 thirst=10
farmland farms=5 workers=100
ferry cars=9 locations=5
floortile num_columns=4 num_rows=5 num_robots=3
fo-counters counters=8 max_int=16
fo-farmland farms=5 workers=100
fo-sailing boats=2 people=4 distance=200
folding folds=11 nodes=15 clockwise=0.75
ged inversions=8 genes=13
grid x=6 y=7 prob_key_in_goal=0.5 shapes=3 keys=6 locks=21
gripper n=9
hiking n_couples=3 n_places=4 n_cars=4
hydropower slots=48 capacity=4 share=0.7
labyrinth side=5 pushes=4
logistics num_airplanes=2 num_cities=3 city_size=4 num_packages=8
miconic passengers=9 floors=7
mprime goals=9 cargos=12 locations=11 vehicles=2 fuel=2
nomystery locations=12 packages=15 edgefactor=1.5 edgeweight=25 constrainedness=1.5
openstacks density=66 products=15 orders=20
parking curbs=7 cars=11
pegsol pegs=30 side=7
pipesworld-notankage goals=5 areas=4 pipes=4 volume=7 batches=16
pipesworld-tankage goals=5 areas=4 pipes=4 volume=7 batches=16 tankage=0.5
quantum-layout qubits=9 gates=30 rows=2 columns=7
recharging-robots robots=4 locations=45 areas=2 guards=3
ricochet-robots side=12 walls=29 moves=12
rovers rovers=3 objectives=4 cameras=3 goals=6 waypoints=12
rubiks-cube turns=15
sailing boats=2 people=4 distance=200
satellite satellites=3 targets=9 modes=7 observations=8
scanalyzer segment_type=ab inout=in size=3
slitherlink x=6 y=8 clues=0.4
snake snake_size=1 num_initial_apples=5 x_grid=5 y_grid=7 num_spawn_apples=55%
sokoban stones=5 cells=40
spanner nuts=4 spanners=7 locations=6
storage crates=9 hoists=3 depots=3 store_areas=35 containers=3
termes x=5 y=5 min_height=1 max_height=4 num_towers=8
tpp products=4 markets=6 trucks=2 depots=2 goods=5
transport size=1000 mindistance=100 nodes=9 packages=5 trucks=2 degree=3 \
    generator=three-cities-generator.py
visitall x=4 y=6 r=0.5
woodworking size=12 num_machines=2 wood_factor=1.25
zenotravel planes=3 people=8 cities=5";

#[test]
fn tasks_keep_their_bytes() {
    let hashes = TASKS.lines().map(|line| {
        let (name, arguments) = line.split_once(' ').unwrap();
        let (generator, parameters) = find(name, arguments);
        let task = generator.generate(&parameters, 1).unwrap();
        let domain = task.domain.as_deref().unwrap_or(generator.domain());
        let hash = Sha256::digest([domain, &task.problem, &task.plan].concat());
        format!("{:016x} {name}\n", u64::from_be_bytes(*hash.first_chunk().unwrap()))
    });
    insta::assert_snapshot!(hashes.collect::<String>());
}
