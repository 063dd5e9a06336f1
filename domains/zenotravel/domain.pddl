; Aircraft hold any number of people and fly between any two cities. A flight burns one level of
; fuel, or two at high speed, and fuel can be had in every city.
(define (domain zeno-travel)
  (:requirements :strips :typing)
  (:types aircraft city flevel person)
  (:predicates
    (next ?lower ?higher - flevel)
    (fuel-level ?plane - aircraft ?tank - flevel)
    (at ?traveller - (either person aircraft) ?city - city)
    (in ?person - person ?plane - aircraft))

  (:action board
    :parameters (?person - person ?plane - aircraft ?city - city)
    :precondition (and (at ?plane ?city) (at ?person ?city))
    :effect (and (not (at ?person ?city)) (in ?person ?plane)))

  (:action debark
    :parameters (?person - person ?plane - aircraft ?city - city)
    :precondition (and (at ?plane ?city) (in ?person ?plane))
    :effect (and (not (in ?person ?plane)) (at ?person ?city)))

  (:action refuel
    :parameters (?plane - aircraft ?city - city ?old ?new - flevel)
    :precondition (and (next ?old ?new) (at ?plane ?city) (fuel-level ?plane ?old))
    :effect (and (not (fuel-level ?plane ?old)) (fuel-level ?plane ?new)))

  (:action fly
    :parameters (?plane - aircraft ?here ?there - city ?old ?new - flevel)
    :precondition (and (next ?new ?old) (at ?plane ?here) (fuel-level ?plane ?old))
    :effect (and (not (at ?plane ?here)) (not (fuel-level ?plane ?old))
                 (at ?plane ?there) (fuel-level ?plane ?new)))

  (:action zoom
    :parameters (?plane - aircraft ?here ?there - city ?old ?between ?new - flevel)
    :precondition (and (next ?new ?between) (next ?between ?old)
                       (at ?plane ?here) (fuel-level ?plane ?old))
    :effect (and (not (at ?plane ?here)) (not (fuel-level ?plane ?old))
                 (at ?plane ?there) (fuel-level ?plane ?new))))
