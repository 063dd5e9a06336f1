; Workers walk between neighbouring farms, or fill all the hired cars, which seat four.
(define (domain farmland_ln)
  (:requirements :typing :fluents :equality :negative-preconditions)
  (:types farm)
  (:predicates
    (adj ?a ?b - farm))
  (:functions
    (x ?f - farm)
    (cost)
    (num-of-cars))

  (:action move-by-car
    :parameters (?from ?to - farm)
    :precondition (and (not (= ?from ?to)) (adj ?from ?to) (>= (x ?from) (* 4 (num-of-cars))))
    :effect (and (decrease (x ?from) (* 4 (num-of-cars)))
                 (increase (x ?to) (* 4 (num-of-cars)))
                 (increase (cost) (* 0.1 (* 4 (num-of-cars))))))

  (:action move-slow
    :parameters (?from ?to - farm)
    :precondition (and (not (= ?from ?to)) (adj ?from ?to) (>= (x ?from) 1))
    :effect (and (decrease (x ?from) 1) (increase (x ?to) 1)))

  (:action hire-car
    :parameters ()
    :precondition (and)
    :effect (and (increase (num-of-cars) 1))))
