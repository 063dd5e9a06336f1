; Counters go up and down by one, between 0 and a common maximum.
(define (domain fn-counters)
  (:requirements :typing :fluents)
  (:types counter)
  (:functions
    (value ?c - counter)
    (max_int))

  (:action increment
    :parameters (?c - counter)
    :precondition (<= (+ (value ?c) 1) (max_int))
    :effect (and (increase (value ?c) 1)))

  (:action decrement
    :parameters (?c - counter)
    :precondition (>= (value ?c) 1)
    :effect (and (decrease (value ?c) 1))))
