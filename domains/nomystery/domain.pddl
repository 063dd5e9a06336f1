; A truck of unlimited capacity burns fuel on every road and never gets more.
; The cost of a plan is its length, not its fuel.
(define (domain transport-strips)
  (:requirements :strips :typing :action-costs)
  (:types
    fuellevel locatable location - object
    package truck - locatable)
  (:predicates
    (sum ?left ?right ?total - fuellevel)
    (connected ?here ?there - location)
    (fuelcost ?burnt - fuellevel ?here ?there - location)
    (fuel ?truck - truck ?tank - fuellevel)
    (at ?thing - locatable ?place - location)
    (in ?package - package ?truck - truck))
  (:functions (total-cost) - number)

  (:action drive
    :parameters (?truck - truck ?here ?there - location ?new ?burnt ?old - fuellevel)
    :precondition (and (connected ?here ?there) (fuelcost ?burnt ?here ?there)
                       (sum ?new ?burnt ?old) (at ?truck ?here) (fuel ?truck ?old))
    :effect (and (not (at ?truck ?here)) (not (fuel ?truck ?old))
                 (at ?truck ?there) (fuel ?truck ?new) (increase (total-cost) 1)))

  (:action load
    :parameters (?package - package ?truck - truck ?place - location)
    :precondition (and (at ?package ?place) (at ?truck ?place))
    :effect (and (not (at ?package ?place)) (in ?package ?truck) (increase (total-cost) 1)))

  (:action unload
    :parameters (?package - package ?truck - truck ?place - location)
    :precondition (and (in ?package ?truck) (at ?truck ?place))
    :effect (and (not (in ?package ?truck)) (at ?package ?place) (increase (total-cost) 1))))
