; Tiles lie in a row, and two neighbours can change places.
(define (domain swaps)
  (:requirements :strips :typing)
  (:types tile place)
  (:predicates
    (at ?tile - tile ?place - place)
    (next ?left ?right - place))

  (:action swap
    :parameters (?first ?second - tile ?left ?right - place)
    :precondition (and (next ?left ?right) (at ?first ?left) (at ?second ?right))
    :effect (and (not (at ?first ?left)) (not (at ?second ?right))
                 (at ?first ?right) (at ?second ?left))))
