; A ferry with room for one car sails straight from any location to any other.
(define (domain ferry)
  (:requirements :strips :typing :negative-preconditions)
  (:types car location)
  (:predicates
    (at ?car - car ?port - location)
    (on ?car - car)
    (at-ferry ?port - location)
    (empty-ferry))

  (:action board
    :parameters (?car - car ?port - location)
    :precondition (and (at-ferry ?port) (empty-ferry) (at ?car ?port))
    :effect (and (not (empty-ferry)) (not (at ?car ?port)) (on ?car)))

  (:action sail
    :parameters (?here ?there - location)
    :precondition (and (at-ferry ?here) (not (at-ferry ?there)))
    :effect (and (not (at-ferry ?here)) (at-ferry ?there)))

  (:action debark
    :parameters (?car - car ?port - location)
    :precondition (and (at-ferry ?port) (on ?car))
    :effect (and (not (on ?car)) (at ?car ?port) (empty-ferry))))
