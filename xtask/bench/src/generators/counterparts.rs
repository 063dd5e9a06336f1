//! For the domains that Autoscale does not scale: the parameters that make a task as large as a given
//! one of a competition. No table has them, so they are read off the task.

use std::collections::BTreeSet;

use bdl::pddl::{Condition, Domain, Problem};
use itertools::Itertools;

pub(super) struct Counterpart {
    pub(super) domain: &'static str,
    /// The competition's folders. Planners run on the first.
    pub(super) folders: &'static [&'static str],
    /// `blind` where free actions leave LM-cut little to go by.
    pub(super) planner: &'static str,
    /// Arguments of `bdl generate`, unless the task is of a kind that we do not draw.
    pub(super) arguments: fn(&Released) -> Option<String>,
}

pub(super) struct Released<'a> {
    pub(super) domain: &'a Domain,
    pub(super) problem: &'a Problem,
    pub(super) file_name: &'a str,
}

pub(super) const ALL: &[Counterpart] = &[
    Counterpart {
        domain: "ferry",
        folders: &["ferry-learning23"],
        planner: "lmcut",
        arguments: |it| {
            Some(format!("cars={} locations={}", it.objects("car"), it.objects("location")))
        },
    },
    Counterpart {
        domain: "folding",
        folders: &["folding-opt23-adl", "folding-sat23-adl"],
        planner: "blind",
        arguments: |it| {
            let shapes = [("zigzag", 0.5), ("bias", 0.75), ("spiral", 1.0)];
            let (_, share) = shapes.into_iter().find(|(name, _)| it.problem.name.contains(name))?;
            let &[nodes, folds, _] = &numbers(&it.problem.name)[..] else { return None };
            Some(format!("nodes={nodes} folds={folds} clockwise={share}"))
        },
    },
    Counterpart {
        domain: "ged",
        folders: &["ged-opt14-strips", "ged-sat14-strips"],
        planner: "blind",
        // No two genes are neighbours in both rings, and an inversion parts two pairs.
        arguments: |it| {
            let genes = it.facts("cw").len();
            Some(format!("genes={genes} inversions={}", genes.div_ceil(2)))
        },
    },
    Counterpart {
        domain: "labyrinth",
        folders: &["labyrinth-opt23-adl", "labyrinth-sat23-adl"],
        planner: "blind",
        arguments: |it| {
            let &[side, pushes, _] = &numbers(&it.problem.name)[..] else { return None };
            Some(format!("side={side} pushes={pushes}"))
        },
    },
    Counterpart {
        domain: "mprime",
        folders: &["mprime"],
        planner: "lmcut",
        arguments: |it| {
            let [locations, vehicles, cargos, levels] =
                ["food", "pleasure", "pain", "province"].map(|kind| it.facts(kind).len());
            let (goals, fuel) = (it.goals("craves"), levels - 1);
            Some(format!(
                "locations={locations} vehicles={vehicles} cargos={cargos} goals={goals} fuel={fuel}"
            ))
        },
    },
    Counterpart {
        domain: "pegsol",
        folders: &["pegsol-08-strips"],
        planner: "blind",
        arguments: |it| Some(format!("side=7 pegs={}", it.facts("occupied").len())),
    },
    Counterpart {
        domain: "pipesworld-notankage",
        folders: &["pipesworld-notankage"],
        planner: "lmcut",
        arguments: |it| Some(pipesworld(it)),
    },
    Counterpart {
        domain: "pipesworld-tankage",
        folders: &["pipesworld-tankage"],
        planner: "lmcut",
        arguments: |it| {
            Some(format!("{} tankage=0.{}", pipesworld(it), numbers(it.file_name).last()?))
        },
    },
    Counterpart {
        domain: "quantum-layout",
        folders: &["quantum-layout-opt23-strips", "quantum-layout-sat23-strips"],
        planner: "lmcut",
        arguments: |it| {
            let links = it.facts("connected");
            let is_two_way = links.iter().all(|link| links.contains(&vec![link[1], link[0]]));
            let (qubits, gates, places) =
                (it.objects("lqubit"), it.objects("gateid"), it.objects("pqubit"));
            // The chips are close to grids of 2 by 7 and 4 by 5.
            let rows = if places == 14 { 2 } else { 4 };
            is_two_way.then(|| {
                format!("qubits={qubits} gates={gates} rows={rows} columns={}", places / rows)
            })
        },
    },
    Counterpart {
        domain: "recharging-robots",
        folders: &["recharging-robots-opt23-adl", "recharging-robots-sat23-adl"],
        planner: "blind",
        arguments: |it| {
            let [robots, locations, areas] =
                ["robot", "location", "config"].map(|kind| it.objects(kind));
            let area = it.facts("guard-config").len() as f64 / areas.max(1) as f64;
            let guards = ((area / 5.0).round() as usize).clamp(1, robots);
            Some(format!("robots={robots} locations={locations} areas={areas} guards={guards}"))
        },
    },
    Counterpart {
        domain: "ricochet-robots",
        folders: &["ricochet-robots-opt23-adl", "ricochet-robots-sat23-adl"],
        planner: "blind",
        arguments: |it| {
            let side = it.objects("cell").isqrt();
            let walls = (it.facts("blocked").len() - 4 * side) / 2;
            // Tasks on random boards do not give their moves. Most need 11 to 13.
            let moves =
                if let &[_, _, moves, _] = &numbers(&it.problem.name)[..] { moves } else { 12 };
            Some(format!("side={side} walls={walls} moves={moves}"))
        },
    },
    Counterpart {
        domain: "rubiks-cube",
        folders: &["rubiks-cube-opt23-adl", "rubiks-cube-sat23-adl"],
        planner: "lmcut",
        arguments: |it| Some(format!("turns={}", numbers(&it.problem.name).first()?)),
    },
    Counterpart {
        domain: "slitherlink",
        folders: &["slitherlink-opt23-adl", "slitherlink-sat23-adl"],
        planner: "blind",
        arguments: |it| {
            let nodes = it.problem.objects.names().filter(|name| name.starts_with("n-"));
            let &[y, x] = &nodes.map(numbers).max()?[..] else { return None };
            let clues = it.goals("cell-capacity") * 1000 / (x * y);
            Some(format!("x={x} y={y} clues={}", clues as f64 / 1000.0))
        },
    },
    Counterpart {
        domain: "sokoban",
        folders: &["sokoban-opt08-strips", "sokoban-sat08-strips"],
        planner: "blind",
        arguments: |it| {
            // Cells outside the walls have steps between them too.
            let (steps, things) = (it.facts("move-dir"), it.facts("at"));
            let mut open = things.iter().map(|thing| thing[1]).collect_vec();
            let mut floor = BTreeSet::new();
            while let Some(cell) = open.pop() {
                if floor.insert(cell) {
                    open.extend(steps.iter().filter(|step| step[0] == cell).map(|step| step[1]));
                }
            }
            Some(format!("stones={} cells={}", it.objects("stone"), floor.len()))
        },
    },
    Counterpart {
        domain: "spanner",
        folders: &["spanner-learning23"],
        planner: "lmcut",
        arguments: |it| {
            let [nuts, spanners, places] =
                ["nut", "spanner", "location"].map(|kind| it.objects(kind));
            Some(format!("nuts={nuts} spanners={spanners} locations={}", places - 2))
        },
    },
];

fn pipesworld(it: &Released) -> String {
    let [areas, pipes, batches] = ["area", "pipe", "batch-atom"].map(|kind| it.objects(kind));
    let (volume, goals) = (batches - it.facts("on").len(), it.goals("on"));
    format!("areas={areas} pipes={pipes} volume={volume} batches={batches} goals={goals}")
}

fn numbers(name: &str) -> Vec<usize> {
    name.split(|it: char| !it.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

impl Released<'_> {
    fn objects(&self, kind: &str) -> usize {
        self.problem.objects_of(self.domain.types.find(kind).as_slice()).len()
    }

    /// The arguments of the initial facts.
    fn facts(&self, predicate: &str) -> Vec<Vec<u32>> {
        let predicate = self.domain.predicates.find(predicate);
        let facts = self.problem.init.iter().filter(|&(symbol, _)| Some(symbol) == predicate);
        facts.map(|(_, arguments)| arguments.to_vec()).collect()
    }

    fn goals(&self, predicate: &str) -> usize {
        let predicate = self.domain.predicates.find(predicate);
        let is_wanted = |goal: &&Condition| matches!(goal, Condition::Atom(atom) if Some(atom.symbol) == predicate);
        self.problem.goal.conjuncts().iter().filter(is_wanted).count()
    }
}
