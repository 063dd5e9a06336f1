; A ferry that holds one car sails between any two ports.
(define (domain ferry)
  (:requirements :strips :typing)
  (:types car port)
  (:predicates
    (parked ?car - car ?port - port)
    (aboard ?car - car)
    (moored ?port - port)
    (deck-clear))

  (:action sail
    :parameters (?from ?to - port)
    :precondition (moored ?from)
    :effect (and (not (moored ?from)) (moored ?to)))

  (:action drive-on
    :parameters (?car - car ?port - port)
    :precondition (and (moored ?port) (parked ?car ?port) (deck-clear))
    :effect (and (not (parked ?car ?port)) (not (deck-clear)) (aboard ?car)))

  (:action drive-off
    :parameters (?car - car ?port - port)
    :precondition (and (moored ?port) (aboard ?car))
    :effect (and (not (aboard ?car)) (deck-clear) (parked ?car ?port))))
