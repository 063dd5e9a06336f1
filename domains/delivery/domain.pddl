; Robots pick items up with their arms, and may put them on a tray to free an arm.
(define (domain delivery)
  (:requirements :typing :fluents)
  (:types room item arm bot)
  (:predicates
    (at-bot ?b - bot ?r - room)
    (at ?i - item ?r - room)
    (door ?from ?to - room)
    (mount ?a - arm ?b - bot)
    (free ?a - arm)
    (in-arm ?i - item ?a - arm)
    (in-tray ?i - item ?b - bot))
  (:functions
    (load_limit ?b - bot)
    (current_load ?b - bot)
    (weight ?i - item)
    (cost))

  (:action move
    :parameters (?b - bot ?from ?to - room)
    :precondition (and (at-bot ?b ?from) (door ?from ?to))
    :effect (and (not (at-bot ?b ?from)) (at-bot ?b ?to) (increase (cost) 3)))

  (:action pick
    :parameters (?i - item ?r - room ?a - arm ?b - bot)
    :precondition (and (at ?i ?r)
                       (at-bot ?b ?r)
                       (mount ?a ?b)
                       (free ?a)
                       (<= (+ (current_load ?b) (weight ?i)) (load_limit ?b)))
    :effect (and (not (at ?i ?r))
                 (not (free ?a))
                 (in-arm ?i ?a)
                 (increase (current_load ?b) (weight ?i))
                 (increase (cost) 2)))

  (:action drop
    :parameters (?i - item ?r - room ?a - arm ?b - bot)
    :precondition (and (in-arm ?i ?a) (at-bot ?b ?r) (mount ?a ?b))
    :effect (and (not (in-arm ?i ?a))
                 (at ?i ?r)
                 (free ?a)
                 (decrease (current_load ?b) (weight ?i))
                 (increase (cost) 2)))

  (:action to-tray
    :parameters (?i - item ?a - arm ?b - bot)
    :precondition (and (in-arm ?i ?a) (mount ?a ?b))
    :effect (and (not (in-arm ?i ?a)) (in-tray ?i ?b) (free ?a) (increase (cost) 1)))

  (:action from-tray
    :parameters (?i - item ?a - arm ?b - bot)
    :precondition (and (in-tray ?i ?b) (mount ?a ?b) (free ?a))
    :effect (and (not (in-tray ?i ?b)) (not (free ?a)) (in-arm ?i ?a) (increase (cost) 1))))
