; One robot at a time sets off in a direction, and cannot stop until a wall or a robot is in its way.
(define (domain ricochet-robots)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types robot cell direction)
  (:predicates
    (next ?here ?there - cell ?way - direction)
    (blocked ?cell - cell ?way - direction)
    (at ?robot - robot ?cell - cell)
    (free ?cell - cell)
    (is-moving ?robot - robot ?way - direction)
    (nothing-is-moving))
  (:functions (go-cost) (step-cost) (stop-cost) (total-cost) - number)

  (:action go
    :parameters (?robot - robot ?way - direction)
    :precondition (nothing-is-moving)
    :effect (and (not (nothing-is-moving)) (is-moving ?robot ?way)
                 (increase (total-cost) (go-cost))))

  (:action step
    :parameters (?robot - robot ?here ?there - cell ?way - direction)
    :precondition (and (is-moving ?robot ?way) (at ?robot ?here) (not (blocked ?here ?way))
                       (next ?here ?there ?way) (free ?there))
    :effect (and (not (at ?robot ?here)) (at ?robot ?there) (not (free ?there)) (free ?here)
                 (increase (total-cost) (step-cost))))

  (:action stop-at-barrier
    :parameters (?robot - robot ?here - cell ?way - direction)
    :precondition (and (is-moving ?robot ?way) (at ?robot ?here) (blocked ?here ?way))
    :effect (and (not (is-moving ?robot ?way)) (nothing-is-moving)
                 (increase (total-cost) (stop-cost))))

  (:action stop-at-robot
    :parameters (?robot - robot ?here ?ahead - cell ?way - direction)
    :precondition (and (is-moving ?robot ?way) (at ?robot ?here)
                       (next ?here ?ahead ?way) (not (free ?ahead)))
    :effect (and (not (is-moving ?robot ?way)) (nothing-is-moving)
                 (increase (total-cost) (stop-cost)))))
