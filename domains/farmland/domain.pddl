; Workers walk between neighbouring farms. Of four who hurry, only two arrive.
(define (domain farmland)
  (:requirements :typing :fluents :equality :negative-preconditions)
  (:types farm)
  (:predicates
    (adj ?a ?b - farm))
  (:functions
    (x ?f - farm)
    (cost))

  (:action move-fast
    :parameters (?from ?to - farm)
    :precondition (and (not (= ?from ?to)) (adj ?from ?to) (>= (x ?from) 4))
    :effect (and (decrease (x ?from) 4) (increase (x ?to) 2) (increase (cost) 1)))

  (:action move-slow
    :parameters (?from ?to - farm)
    :precondition (and (not (= ?from ?to)) (adj ?from ?to) (>= (x ?from) 1))
    :effect (and (decrease (x ?from) 1) (increase (x ?to) 1))))
