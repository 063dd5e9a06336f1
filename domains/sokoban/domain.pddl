; The player walks for free, and pays for pushing a stone one cell ahead. Any stone may end on any
; goal cell.
(define (domain sokoban-sequential)
  (:requirements :strips :typing :action-costs)
  (:types
    location direction thing - object
    player stone - thing)
  (:predicates
    (move-dir ?here ?there - location ?way - direction)
    (is-goal ?cell - location)
    (is-nongoal ?cell - location)
    (at ?thing - thing ?cell - location)
    (clear ?cell - location)
    (at-goal ?stone - stone))
  (:functions (total-cost) - number)

  (:action move
    :parameters (?player - player ?here ?there - location ?way - direction)
    :precondition (and (at ?player ?here) (move-dir ?here ?there ?way) (clear ?there))
    :effect (and (not (at ?player ?here)) (at ?player ?there) (not (clear ?there)) (clear ?here)))

  (:action push-to-goal
    :parameters (?player - player ?stone - stone ?behind ?here ?ahead - location ?way - direction)
    :precondition (and (at ?player ?behind) (move-dir ?behind ?here ?way) (at ?stone ?here)
                       (move-dir ?here ?ahead ?way) (clear ?ahead) (is-goal ?ahead))
    :effect (and (not (at ?player ?behind)) (at ?player ?here) (clear ?behind)
                 (not (at ?stone ?here)) (at ?stone ?ahead) (not (clear ?ahead))
                 (at-goal ?stone) (increase (total-cost) 1)))

  (:action push-to-nongoal
    :parameters (?player - player ?stone - stone ?behind ?here ?ahead - location ?way - direction)
    :precondition (and (at ?player ?behind) (move-dir ?behind ?here ?way) (at ?stone ?here)
                       (move-dir ?here ?ahead ?way) (clear ?ahead) (is-nongoal ?ahead))
    :effect (and (not (at ?player ?behind)) (at ?player ?here) (clear ?behind)
                 (not (at ?stone ?here)) (at ?stone ?ahead) (not (clear ?ahead))
                 (not (at-goal ?stone)) (increase (total-cost) 1))))
