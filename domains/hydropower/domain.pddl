; A reservoir buys and sells power at the price of the hour. Pumping costs 5% more than that.
(define (domain hydropower)
  (:requirements :typing :fluents)
  (:types time turnvalue)
  (:predicates
    (timenow ?t - time)
    (before ?earlier ?later - time)
    (demand ?t - time ?price - turnvalue))
  (:functions
    (funds)
    (stored_units)
    (stored_capacity)
    (value ?price - turnvalue))

  (:action advance_time
    :parameters (?from ?to - time)
    :precondition (and (timenow ?from) (before ?from ?to))
    :effect (and (not (timenow ?from)) (timenow ?to)))

  (:action pump_water_up
    :parameters (?t - time ?price - turnvalue)
    :precondition (and (timenow ?t)
                       (demand ?t ?price)
                       (>= (stored_capacity) 1)
                       (>= (funds) (* 1.05 (value ?price))))
    :effect (and (increase (stored_units) 1)
                 (decrease (stored_capacity) 1)
                 (decrease (funds) (* 1.05 (value ?price)))))

  (:action generate
    :parameters (?t - time ?price - turnvalue)
    :precondition (and (timenow ?t) (demand ?t ?price) (>= (stored_units) 1))
    :effect (and (decrease (stored_units) 1)
                 (increase (stored_capacity) 1)
                 (increase (funds) (value ?price)))))
