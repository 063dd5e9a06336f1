; Boats sail an open sea in a north wind. Each person drifts in a square on the y axis.
(define (domain sailing)
  (:requirements :typing :fluents)
  (:types boat person)
  (:predicates
    (saved ?p - person))
  (:functions
    (x ?b - boat)
    (y ?b - boat)
    (d ?p - person))

  (:action go_north_east
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) 1.5) (increase (y ?b) 1.5)))

  (:action go_north_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) 1.5) (increase (y ?b) 1.5)))

  (:action go_est
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) 3)))

  (:action go_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) 3)))

  (:action go_south_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) 2) (decrease (y ?b) 2)))

  (:action go_south_east
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) 2) (decrease (y ?b) 2)))

  (:action go_south
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (y ?b) 2)))

  (:action save_person
    :parameters (?b - boat ?p - person)
    :precondition (and (>= (+ (x ?b) (y ?b)) (d ?p))
                       (>= (- (y ?b) (x ?b)) (d ?p))
                       (<= (+ (x ?b) (y ?b)) (+ (d ?p) 25))
                       (<= (- (y ?b) (x ?b)) (+ (d ?p) 25)))
    :effect (saved ?p)))
