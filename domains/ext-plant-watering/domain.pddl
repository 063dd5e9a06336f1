; Agents walk a grid in eight directions, and carry water from taps to plants, a unit at a time.
(define (domain ext-plant-watering)
  (:requirements :typing :fluents)
  (:types agent plant tap - thing)
  (:functions
    (x ?t - thing) (y ?t - thing)
    (minx) (maxx) (miny) (maxy)
    (carrying ?a - agent)
    (max_carry ?a - agent)
    (poured ?p - plant)
    (water_reserve)
    (total_loaded)
    (total_poured))

  (:action move_up
    :parameters (?a - agent)
    :precondition (<= (+ (y ?a) 1) (maxy))
    :effect (and (increase (y ?a) 1)))

  (:action move_down
    :parameters (?a - agent)
    :precondition (>= (- (y ?a) 1) (miny))
    :effect (and (decrease (y ?a) 1)))

  (:action move_right
    :parameters (?a - agent)
    :precondition (<= (+ (x ?a) 1) (maxx))
    :effect (and (increase (x ?a) 1)))

  (:action move_left
    :parameters (?a - agent)
    :precondition (>= (- (x ?a) 1) (minx))
    :effect (and (decrease (x ?a) 1)))

  (:action move_up_left
    :parameters (?a - agent)
    :precondition (and (>= (- (x ?a) 1) (minx)) (<= (+ (y ?a) 1) (maxy)))
    :effect (and (decrease (x ?a) 1) (increase (y ?a) 1)))

  (:action move_up_right
    :parameters (?a - agent)
    :precondition (and (<= (+ (x ?a) 1) (maxx)) (<= (+ (y ?a) 1) (maxy)))
    :effect (and (increase (x ?a) 1) (increase (y ?a) 1)))

  (:action move_down_left
    :parameters (?a - agent)
    :precondition (and (>= (- (x ?a) 1) (minx)) (>= (- (y ?a) 1) (miny)))
    :effect (and (decrease (x ?a) 1) (decrease (y ?a) 1)))

  (:action move_down_right
    :parameters (?a - agent)
    :precondition (and (<= (+ (x ?a) 1) (maxx)) (>= (- (y ?a) 1) (miny)))
    :effect (and (increase (x ?a) 1) (decrease (y ?a) 1)))

  (:action load
    :parameters (?a - agent ?t - tap)
    :precondition (and (= (x ?a) (x ?t))
                       (= (y ?a) (y ?t))
                       (<= (+ (carrying ?a) 1) (max_carry ?a))
                       (>= (water_reserve) 1))
    :effect (and (decrease (water_reserve) 1)
                 (increase (carrying ?a) 1)
                 (increase (total_loaded) 1)))

  (:action pour
    :parameters (?a - agent ?p - plant)
    :precondition (and (= (x ?a) (x ?p)) (= (y ?a) (y ?p)) (>= (carrying ?a) 1))
    :effect (and (decrease (carrying ?a) 1)
                 (increase (poured ?p) 1)
                 (increase (total_poured) 1))))
