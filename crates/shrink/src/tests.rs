//! Shrinking under a property that is read off the text.

use super::*;

const DOMAIN: &str = "(define (domain roads) (:predicates (at ?p) (road ?p ?q) (seen ?p))
    (:action go :parameters (?p ?q) :precondition (and (at ?p) (road ?p ?q)) :effect (and (at ?q) (not (at ?p))))
    (:action look :parameters (?p) :precondition (at ?p) :effect (seen ?p)))";

#[test]
fn only_what_the_property_needs_is_left_after_few_tests() {
    let each = |part: &dyn Fn(usize) -> String| (0..200).map(part).collect::<String>();
    let (objects, goals) = (each(&|at| format!(" p{at}")), each(&|at| format!("(seen p{at})")));
    let roads = each(&|at| format!("(road p{at} p{})", (at + 1) % 200));
    let problem = format!(
        "(define (problem ring) (:objects {objects}) (:init (at p0) {roads}) (:goal (and {goals})))"
    );
    let (mut last, mut tests) = (Texts::default(), 0);
    let ended = shrink(read(&[DOMAIN.into(), problem]).unwrap(), Vec::new(), |texts| {
        tests += 1;
        let holds = texts[1].contains("(road p70 p71)") && texts[1].contains("(seen p71)");
        Ok::<_, ()>(holds.then(|| last = texts.clone()).map(|()| vec!["(go p70 p71)".into()]))
    });
    let (domain, problem) = read(&last).unwrap();
    assert_eq!(
        (ended, problem.objects.len(), problem.init.len(), problem.goal_count()),
        (Ok(()), 2, 1, 1)
    );
    assert_eq!((domain.actions.len(), domain.predicates.len()), (1, 3));
    assert!(tests < 50, "{tests}");
}
