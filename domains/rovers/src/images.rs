//! Cameras, objectives and the pictures that the goal asks for.

use std::{collections::BTreeSet, iter};

use bdl_generate::{Draft, Object, Random};

use crate::{
    planet::{Planet, Science, some_of_three},
    rover::Rover,
};

struct Camera {
    name: Object,
    modes: Vec<usize>,
    /// The objective that calibrates it, and a waypoint where its rover sees that.
    target: usize,
    viewpoint: usize,
}

/// A rover is equipped for imaging once it has a camera, and each able one is sure to get one.
pub(crate) fn draw(
    task: &mut Draft,
    [cameras, objectives]: [usize; 2],
    science: Science,
    rovers: &mut [Rover],
    planet: &Planet,
    random: &mut Random,
) {
    let Planet { waypoints, .. } = planet;
    let mut owners: Vec<_> = (0..cameras).map(|_| random.below(rovers.len())).collect();
    let has_camera: BTreeSet<_> = owners.iter().copied().collect();
    owners.extend(science.able.iter().filter(|rover| !has_camera.contains(rover)));
    let modes = task.named(["colour", "high_res", "low_res"], "mode");
    let names = task.objects("camera", owners.len(), "camera");
    let objectives = task.objects("objective", objectives, "objective");

    let mut views: Vec<_> = objectives.iter().map(|_| draw_view(waypoints.len(), random)).collect();
    let mut cameras: Vec<Vec<Camera>> = rovers.iter().map(|_| Vec::new()).collect();
    for (name, owner) in iter::zip(names, owners) {
        let (rover, target) = (&rovers[owner], random.below(objectives.len()));
        let viewpoint = viewpoint(rover, &views[target]).unwrap_or_else(|| {
            let node = random.pick(rover.terrain.nodes());
            views[target].push(node);
            node
        });
        let is_supported = some_of_three(random);
        let supported: Vec<_> = (0..modes.len()).filter(|&mode| is_supported[mode]).collect();
        if cameras[owner].is_empty() {
            task.fact("equipped_for_imaging", &[rover.name]);
        }
        task.fact("on_board", &[name, rover.name]);
        task.fact("calibration_target", &[name, objectives[target]]);
        for &mode in &supported {
            task.fact("supports", &[name, modes[mode]]);
        }
        cameras[owner].push(Camera { name, modes: supported, target, viewpoint });
    }
    // An objective is the likelier a rover's goal, the more of its tracks lead to a view of it.
    let (mut jobs, mut weights) = (Vec::new(), Vec::new());
    for (objective, view) in views.iter().enumerate() {
        for &node in view {
            task.fact("visible_from", &[objectives[objective], waypoints[node]]);
        }
        for owner in (0..rovers.len()).filter(|&owner| !cameras[owner].is_empty()) {
            jobs.push((objective, owner));
            weights.push(view.iter().map(|&node| rovers[owner].tracks[node]).sum::<usize>() as f64);
        }
    }

    let count = science.goals.min(2 * weights.iter().sum::<f64>() as usize);
    let mut wanted = BTreeSet::new();
    for job in random.weighted_draws(count, &weights) {
        let (objective, owner) = jobs[job];
        let (rover, camera) =
            (&mut rovers[owner], &cameras[owner][random.below(cameras[owner].len())]);
        let mode = random.pick(&camera.modes);
        if wanted.insert((objective, mode)) {
            let (subject, target, mode) =
                (objectives[objective], objectives[camera.target], modes[mode]);
            let place = viewpoint(rover, &views[objective]).expect("its weight is not 0");
            task.goal("communicated_image_data", &[subject, mode]);
            rover.navigate(task, camera.viewpoint, planet);
            task.step("calibrate", &[rover.name, camera.name, target, waypoints[camera.viewpoint]]);
            rover.navigate(task, place, planet);
            task.step("take_image", &[rover.name, waypoints[place], subject, camera.name, mode]);
            rover.send(task, "image", &[subject, mode], planet);
        }
    }
}

/// The waypoints that see an objective: a random number of draws, with replacement.
fn draw_view(waypoints: usize, random: &mut Random) -> Vec<usize> {
    let mut sees = vec![false; waypoints];
    for _ in 0..random.between(1, waypoints) {
        sees[random.below(waypoints)] = true;
    }
    (0..waypoints).filter(|&node| sees[node]).collect()
}

fn viewpoint(rover: &Rover, view: &[usize]) -> Option<usize> {
    view.iter().copied().find(|&node| rover.terrain.contains(node))
}
