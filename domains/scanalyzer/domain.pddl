; Every segment holds one car, so cars move only by rotating a cycle of two or four segments.
; On some cycles, a slower rotation also analyses the car that leaves the first segment.
(define (domain scanalyzer3d)
  (:requirements :strips :typing :action-costs)
  (:types car segment)
  (:predicates
    (cycle-2 ?a ?b - segment)
    (cycle-2-with-analysis ?a ?b - segment)
    (cycle-4 ?a ?b ?c ?d - segment)
    (cycle-4-with-analysis ?a ?b ?c ?d - segment)
    (on ?car - car ?segment - segment)
    (analyzed ?car - car))
  (:functions (total-cost) - number)

  (:action rotate-2
    :parameters (?a ?b - segment ?car-a ?car-b - car)
    :precondition (and (cycle-2 ?a ?b) (on ?car-a ?a) (on ?car-b ?b))
    :effect (and (not (on ?car-a ?a)) (on ?car-a ?b)
                 (not (on ?car-b ?b)) (on ?car-b ?a)
                 (increase (total-cost) 1)))

  (:action analyze-2
    :parameters (?a ?b - segment ?car-a ?car-b - car)
    :precondition (and (cycle-2-with-analysis ?a ?b) (on ?car-a ?a) (on ?car-b ?b))
    :effect (and (not (on ?car-a ?a)) (on ?car-a ?b)
                 (not (on ?car-b ?b)) (on ?car-b ?a)
                 (analyzed ?car-a) (increase (total-cost) 3)))

  (:action rotate-4
    :parameters (?a ?b ?c ?d - segment ?car-a ?car-b ?car-c ?car-d - car)
    :precondition (and (cycle-4 ?a ?b ?c ?d)
                       (on ?car-a ?a) (on ?car-b ?b) (on ?car-c ?c) (on ?car-d ?d))
    :effect (and (not (on ?car-a ?a)) (on ?car-a ?d)
                 (not (on ?car-b ?b)) (on ?car-b ?a)
                 (not (on ?car-c ?c)) (on ?car-c ?b)
                 (not (on ?car-d ?d)) (on ?car-d ?c)
                 (increase (total-cost) 1)))

  (:action analyze-4
    :parameters (?a ?b ?c ?d - segment ?car-a ?car-b ?car-c ?car-d - car)
    :precondition (and (cycle-4-with-analysis ?a ?b ?c ?d)
                       (on ?car-a ?a) (on ?car-b ?b) (on ?car-c ?c) (on ?car-d ?d))
    :effect (and (not (on ?car-a ?a)) (on ?car-a ?d)
                 (not (on ?car-b ?b)) (on ?car-b ?a)
                 (not (on ?car-c ?c)) (on ?car-c ?b)
                 (not (on ?car-d ?d)) (on ?car-d ?c)
                 (analyzed ?car-a) (increase (total-cost) 3))))
