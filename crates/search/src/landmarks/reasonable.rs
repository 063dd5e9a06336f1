//! Reasonable orderings, after Hoffmann, Porteous and Sebastia: it is in vain to achieve a landmark
//! before another that destroys it, if it is needed again afterwards.

use bdl_ground::{Fact, Lists, Task};

use super::graph::Landmark;

/// For each landmark, those that should be achieved before it.
pub(super) fn predecessors(task: &Task, landmarks: &[Landmark]) -> Lists {
    let variables: Lists = task.variables.iter().cloned().collect();
    let groups: Lists =
        variables.iter().chain(task.mutex_groups.iter()).map(|it| it.iter().copied()).collect();
    let groups_of = groups.inverted(task.facts());
    // For each group, the facts in it that a landmark brings about, each with that landmark.
    let mut setters: Vec<Vec<(Fact, u32)>> = vec![Vec::new(); groups.len()];
    for (id, landmark) in (0..).zip(landmarks) {
        for &fact in &landmark.side_effects {
            groups_of[fact].iter().for_each(|&group| setters[group as usize].push((fact, id)));
        }
    }

    // Each is the latest landmark that is needed after the one at this position.
    let mut needed_after = vec![None; landmarks.len()];
    let mut stack: Vec<u32> = Vec::new();
    let predecessors = |(id, landmark): (u32, &Landmark)| {
        let [fact] = landmark.facts[..] else { return Vec::new() };
        let rivals = groups_of[fact].iter().flat_map(|&group| &setters[group as usize]);
        let mut destroyers: Vec<_> =
            rivals.filter(|rival| rival.0 != fact && rival.1 != id).map(|rival| rival.1).collect();
        if !landmark.is_goal && !destroyers.is_empty() {
            let parents = |&id: &u32| &landmarks[id as usize].parents;
            stack.extend(landmark.enables.iter().flat_map(parents));
            needed_after[id as usize] = Some(id);
            while let Some(earlier) = stack.pop() {
                if needed_after[earlier as usize].replace(id) != Some(id) {
                    stack.extend(parents(&earlier));
                }
            }
            destroyers.retain(|&destroyer| needed_after[destroyer as usize] == Some(id));
        }
        destroyers.sort_unstable();
        destroyers.dedup();
        destroyers
    };
    (0..).zip(landmarks).map(predecessors).collect()
}
