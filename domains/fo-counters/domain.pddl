; Each counter goes up and down by its own rate, which lies between 0 and 10.
(define (domain fn-counters)
  (:requirements :typing :fluents)
  (:types counter)
  (:functions
    (value ?c - counter)
    (rate_value ?c - counter)
    (max_int)
    (total-cost))

  (:action increment
    :parameters (?c - counter)
    :precondition (<= (+ (value ?c) (rate_value ?c)) (max_int))
    :effect (and (increase (value ?c) (rate_value ?c)) (increase (total-cost) 1)))

  (:action decrement
    :parameters (?c - counter)
    :precondition (>= (- (value ?c) (rate_value ?c)) 0)
    :effect (and (decrease (value ?c) (rate_value ?c)) (increase (total-cost) 1)))

  (:action increase_rate
    :parameters (?c - counter)
    :precondition (<= (+ (rate_value ?c) 1) 10)
    :effect (and (increase (rate_value ?c) 1) (increase (total-cost) 1)))

  (:action decrement_rate
    :parameters (?c - counter)
    :precondition (>= (rate_value ?c) 1)
    :effect (and (decrease (rate_value ?c) 1) (increase (total-cost) 1))))
