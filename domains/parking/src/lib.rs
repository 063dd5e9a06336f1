//! Parking: shuffled cars fill the first curbs. In the goal they stand in order.

use bdl_generate::{Draft, Object, Random, Result, check_size};

bdl_generate::generator!("parking.bdl", "domain.pddl", draw);

fn draw(params: &Params, random: &mut Random, task: &mut Draft) -> Result {
    check_size(30 * params.curbs)?;
    let cars = task.objects("car", params.cars, "car");
    let curbs = task.objects("curb", params.curbs, "curb");

    let occupied = random.between(cars.len().div_ceil(2), cars.len().min(curbs.len()));
    let mut queues = vec![Vec::new(); curbs.len()];
    for (index, car) in random.permutation(cars.len()).into_iter().enumerate() {
        queues[index % occupied].push(car);
    }
    for (&curb, queue) in curbs.iter().zip(&queues) {
        let (Some(&front), Some(&back)) = (queue.first(), queue.last()) else {
            task.fact("curb-clear", &[curb]);
            continue;
        };
        task.fact("at-curb", &[cars[front]]);
        task.fact("at-curb-num", &[cars[front], curb]);
        if back != front {
            task.fact("behind-car", &[cars[back], cars[front]]);
        }
        task.fact("car-clear", &[cars[back]]);
    }
    for (index, &car) in cars.iter().enumerate() {
        match index.checked_sub(curbs.len()) {
            None => task.goal("at-curb-num", &[car, curbs[index]]),
            Some(front) => task.goal("behind-car", &[car, cars[front]]),
        }
    }

    Street { task, cars: &cars, curbs: &curbs, queues, curb_of: Vec::new() }.sort();
    Ok(())
}

/// The witness. It keeps the last curb empty as a siding, and fills the others with imaginary
/// cars, whose moves are left out. Then two manoeuvres are enough to sort the street.
struct Street<'a> {
    task: &'a mut Draft,
    /// The real cars. Higher numbers are imaginary.
    cars: &'a [Object],
    curbs: &'a [Object],
    /// For each curb its cars, the one at the curb first.
    queues: Vec<Vec<usize>>,
    curb_of: Vec<usize>,
}

impl Street<'_> {
    fn sort(mut self) {
        let siding = self.siding();
        while !self.queues[siding].is_empty() {
            let room = self.queues.iter().position(|queue| queue.len() < 2);
            self.shift(siding, room.expect("two spaces are free"));
        }
        let mut imaginary = self.cars.len()..;
        self.curb_of = vec![0; 2 * siding];
        for (curb, queue) in self.queues[..siding].iter_mut().enumerate() {
            queue.extend(imaginary.by_ref().take(2 - queue.len()));
            queue.iter().for_each(|&car| self.curb_of[car] = curb);
        }
        for curb in 0..siding {
            if self.queues[curb][0] != curb {
                self.bring_to_back(curb, curb);
                self.turn(curb);
            }
            // The siding's own car waits at the curb before it.
            let second = if curb + 1 == siding { siding } else { curb + self.curbs.len() };
            self.bring_to_back(second, curb);
        }
        self.shift(siding - 1, siding);
    }

    fn bring_to_back(&mut self, car: usize, curb: usize) {
        let (source, siding) = (self.curb_of[car], self.siding());
        if self.queues[source][0] == car {
            self.turn(source);
        }
        if source != curb {
            self.curb_of.swap(car, self.queues[curb][1]);
            for (from, to) in [(curb, siding), (source, curb), (siding, source)] {
                self.shift(from, to);
            }
        }
    }

    /// Exchanges the two cars at a curb. Another curb helps, and ends as it began.
    fn turn(&mut self, curb: usize) {
        let (helper, siding) = (usize::from(curb == 0), self.siding());
        let there = [(helper, siding), (curb, helper), (curb, siding)];
        let back = [(helper, curb), (siding, curb), (siding, helper)];
        for (from, to) in there.into_iter().chain(back) {
            self.shift(from, to);
        }
    }

    /// Moves the last car of one queue to the end of another.
    fn shift(&mut self, from: usize, to: usize) {
        let car = self.queues[from].pop().expect("a car to move");
        if let Some(&name) = self.cars.get(car) {
            let [(source_kind, source), (target_kind, target)] = [from, to].map(|curb| {
                let front = self.queues[curb].first().and_then(|&front| self.cars.get(front));
                front.map_or(("curb", self.curbs[curb]), |&front| ("car", front))
            });
            self.task
                .step(&format!("move-{source_kind}-to-{target_kind}"), &[name, source, target]);
        }
        self.queues[to].push(car);
    }

    fn siding(&self) -> usize {
        self.curbs.len() - 1
    }
}
