; Boats sail an open sea in a north wind, at one of three speeds. Each person drifts in a square on the y axis.
(define (domain sailing_ln)
  (:requirements :typing :fluents)
  (:types boat person)
  (:predicates
    (saved ?p - person))
  (:functions
    (x ?b - boat)
    (y ?b - boat)
    (v ?b - boat)
    (d ?p - person))

  (:action go_north_east
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) (* (v ?b) 1.5)) (increase (y ?b) (* (v ?b) 1.5))))

  (:action go_north_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) (* (v ?b) 1.5)) (increase (y ?b) (* (v ?b) 1.5))))

  (:action go_est
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) (* (v ?b) 3))))

  (:action go_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) (* (v ?b) 3))))

  (:action go_south_west
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (increase (x ?b) (* (v ?b) 2)) (decrease (y ?b) (* (v ?b) 2))))

  (:action go_south_east
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (x ?b) (* (v ?b) 2)) (decrease (y ?b) (* (v ?b) 2))))

  (:action go_south
    :parameters (?b - boat)
    :precondition (and)
    :effect (and (decrease (y ?b) (* (v ?b) 2))))

  (:action accelerate
    :parameters (?b - boat)
    :precondition (<= (+ (v ?b) 1) 3)
    :effect (and (increase (v ?b) 1)))

  (:action decelerate
    :parameters (?b - boat)
    :precondition (>= (- (v ?b) 1) 1)
    :effect (and (decrease (v ?b) 1)))

  (:action save_person
    :parameters (?b - boat ?p - person)
    :precondition (and (>= (+ (x ?b) (y ?b)) (d ?p))
                       (>= (- (y ?b) (x ?b)) (d ?p))
                       (<= (+ (x ?b) (y ?b)) (+ (d ?p) 25))
                       (<= (- (y ?b) (x ?b)) (+ (d ?p) 25))
                       (<= (v ?b) 1))
    :effect (saved ?p)))
