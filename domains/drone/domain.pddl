; A drone flies along the axes of a box. Each step and each visit drains its battery, which it recharges at the origin.
(define (domain domain_name)
  (:requirements :typing :fluents)
  (:types location)
  (:predicates
    (visited ?l - location))
  (:functions
    (x) (y) (z)
    (xl ?l - location) (yl ?l - location) (zl ?l - location)
    (min_x) (max_x) (min_y) (max_y) (min_z) (max_z)
    (battery-level)
    (battery-level-full))

  (:action increase_x
    :parameters ()
    :precondition (and (>= (battery-level) 1) (<= (x) (- (max_x) 1)))
    :effect (and (increase (x) 1) (decrease (battery-level) 1)))

  (:action decrease_x
    :parameters ()
    :precondition (and (>= (battery-level) 1) (>= (x) (+ (min_x) 1)))
    :effect (and (decrease (x) 1) (decrease (battery-level) 1)))

  (:action increase_y
    :parameters ()
    :precondition (and (>= (battery-level) 1) (<= (y) (- (max_y) 1)))
    :effect (and (increase (y) 1) (decrease (battery-level) 1)))

  (:action decrease_y
    :parameters ()
    :precondition (and (>= (battery-level) 1) (>= (y) (+ (min_y) 1)))
    :effect (and (decrease (y) 1) (decrease (battery-level) 1)))

  (:action increase_z
    :parameters ()
    :precondition (and (>= (battery-level) 1) (<= (z) (- (max_z) 1)))
    :effect (and (increase (z) 1) (decrease (battery-level) 1)))

  (:action decrease_z
    :parameters ()
    :precondition (and (>= (battery-level) 1) (>= (z) (+ (min_z) 1)))
    :effect (and (decrease (z) 1) (decrease (battery-level) 1)))

  (:action visit
    :parameters (?l - location)
    :precondition (and (>= (battery-level) 1) (= (xl ?l) (x)) (= (yl ?l) (y)) (= (zl ?l) (z)))
    :effect (and (visited ?l) (decrease (battery-level) 1)))

  (:action recharge
    :parameters ()
    :precondition (and (= (x) 0) (= (y) 0) (= (z) 0))
    :effect (and (assign (battery-level) (battery-level-full)))))
