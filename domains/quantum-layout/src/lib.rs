//! Quantum layout: a random circuit for a chip that is a grid. The circuit is compiled into
//! actions, so each task has its own domain file.

use std::fmt::Write;

use bdl_generate::{Draft, Graph, Grid, Object, Random, Result, check_size};

bdl_generate::generator!("quantum-layout.bdl", "domain.pddl", draw);

/// The control qubit and the target qubit.
type Gate = [usize; 2];

/// The witness uses the chip as one line that winds through it, and fills that from its start. So
/// there is always an unused place behind the last qubit, where a new one can appear.
struct Line {
    places: Vec<Object>,
    qubits: Vec<Object>,
    /// The qubit in each of the first places.
    occupants: Vec<usize>,
    /// The place of each qubit that has one.
    positions: Vec<Option<usize>>,
}

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    let chip = Grid { width: params.columns, height: params.rows };
    check_size(5 * chip.cells() + params.gates * (10 + params.qubits / 3))?;
    let places = chip.declare(task, "p", "pqubit");
    chip.connect(task, "connected", &places);
    let circuit = draw_circuit(params, random);
    task.set_domain(domain(params.qubits, &circuit));

    let mut line = Line {
        places: chip.sweep().map(|cell| places[cell]).collect(),
        qubits: (0..params.qubits).map(|qubit| task.constant(&format!("l{qubit}"))).collect(),
        occupants: Vec::new(),
        positions: vec![None; params.qubits],
    };
    for (number, &gate) in circuit.iter().enumerate() {
        let name = name(number, gate);
        let object = task.constant(&name);
        task.fact("rcnot", &[object]);
        task.goal_not("rcnot", &[object]);
        let places = line.bring_together(task, gate);
        task.step(&format!("apply_cnot_{name}"), &places);
    }
    Ok(())
}

/// In real circuits a qubit meets few others, again and again. So the gates go in random order through
/// the edges of a sparse graph, round after round.
fn draw_circuit(params: &Params, random: &mut Random) -> Vec<Gate> {
    let partners = Graph::tree_with_chords(params.qubits, 3 * (params.qubits - 1) / 2, random);
    let mut pairs: Vec<_> = partners.edges().collect();
    let mut circuit = Vec::new();
    while circuit.len() < params.gates {
        random.shuffle(&mut pairs);
        circuit
            .extend(pairs.iter().map(|&(a, b)| if random.chance(0.5) { [a, b] } else { [b, a] }));
    }
    circuit.truncate(params.gates);
    circuit
}

fn name(number: usize, [control, target]: Gate) -> String {
    format!("l{control}_l{target}_i{number}")
}

fn domain(qubits: usize, circuit: &[Gate]) -> String {
    let mut constants = String::from("(:constants\n   ");
    constants.extend((0..qubits).map(|qubit| format!(" l{qubit}")));
    constants += " - lqubit";
    let mut actions = String::new();
    let mut latest_gates: Vec<Option<String>> = vec![None; qubits];
    for (number, &gate) in circuit.iter().enumerate() {
        let name = name(number, gate);
        let (mut needs, mut effects) = (String::new(), String::new());
        for (qubit, place) in gate.into_iter().zip(["?control", "?target"]) {
            if let Some(earlier) = latest_gates[qubit].replace(name.clone()) {
                needs += &format!("\n      (not (rcnot {earlier})) (mapped l{qubit} {place})");
            } else {
                needs += &format!("\n      (not (initialized {place}))");
                effects += &format!(
                    "\n      (mapped l{qubit} {place}) (initialized {place}) (occupied_pqubit {place})"
                );
            }
        }
        constants.extend(["\n    ", &name, " - gateid"]);
        write!(
            actions,
            "
  (:action apply_cnot_{name}
    :parameters (?control ?target - pqubit)
    :precondition (and (rcnot {name}) (connected ?control ?target){needs})
    :effect (and (not (rcnot {name})){effects}))
"
        )
        .expect("a string takes any text");
    }
    let template = GENERATOR.domain();
    let declared = template.replace("; <the task's logical qubits and gates>", &(constants + ")"));
    declared.replace("  ; <an action for each gate>\n", &actions)
}

impl Line {
    /// Swaps until the gate can be run, and returns its places.
    fn bring_together(&mut self, task: &mut Draft, gate: Gate) -> [Object; 2] {
        match gate.map(|qubit| self.positions[qubit]) {
            [Some(a), Some(b)] => self.shift(task, a.min(b), a.max(b) - 1),
            [Some(old), None] | [None, Some(old)] => {
                self.shift(task, old, self.occupants.len() - 1)
            }
            [None, None] => {}
        }
        gate.map(|qubit| {
            let position = self.positions[qubit].get_or_insert_with(|| {
                self.occupants.push(qubit);
                self.occupants.len() - 1
            });
            self.places[*position]
        })
    }

    /// Swaps a qubit along the line, to a later place.
    fn shift(&mut self, task: &mut Draft, from: usize, to: usize) {
        for here in from..to {
            let [one, other] = [self.occupants[here], self.occupants[here + 1]];
            let places = &self.places[here..];
            task.step("swap", &[self.qubits[one], self.qubits[other], places[0], places[1]]);
            self.occupants.swap(here, here + 1);
            self.positions.swap(one, other);
        }
    }
}
