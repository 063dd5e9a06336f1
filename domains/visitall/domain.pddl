; A robot marks every place that it enters.
(define (domain grid-visit-all)
  (:requirements :strips :typing)
  (:types place)
  (:predicates
    (connected ?here ?there - place)
    (at-robot ?place - place)
    (visited ?place - place))

  (:action move
    :parameters (?here ?there - place)
    :precondition (and (connected ?here ?there) (at-robot ?here))
    :effect (and (not (at-robot ?here)) (at-robot ?there) (visited ?there))))
