; A sled eats one unit of supplies for each leg, and can leave supplies at waypoints.
(define (domain expedition)
  (:requirements :typing :fluents)
  (:types sled waypoint)
  (:predicates
    (at ?s - sled ?w - waypoint)
    (is_next ?a ?b - waypoint))
  (:functions
    (sled_supplies ?s - sled)
    (sled_capacity ?s - sled)
    (waypoint_supplies ?w - waypoint))

  (:action move_forwards
    :parameters (?s - sled ?from ?to - waypoint)
    :precondition (and (at ?s ?from) (is_next ?from ?to) (>= (sled_supplies ?s) 1))
    :effect (and (not (at ?s ?from)) (at ?s ?to) (decrease (sled_supplies ?s) 1)))

  (:action move_backwards
    :parameters (?s - sled ?from ?to - waypoint)
    :precondition (and (at ?s ?from) (is_next ?to ?from) (>= (sled_supplies ?s) 1))
    :effect (and (not (at ?s ?from)) (at ?s ?to) (decrease (sled_supplies ?s) 1)))

  (:action store_supplies
    :parameters (?s - sled ?w - waypoint)
    :precondition (and (at ?s ?w) (>= (sled_supplies ?s) 1))
    :effect (and (increase (waypoint_supplies ?w) 1) (decrease (sled_supplies ?s) 1)))

  (:action retrieve_supplies
    :parameters (?s - sled ?w - waypoint)
    :precondition (and (at ?s ?w)
                       (>= (waypoint_supplies ?w) 1)
                       (> (sled_capacity ?s) (sled_supplies ?s)))
    :effect (and (decrease (waypoint_supplies ?w) 1) (increase (sled_supplies ?s) 1))))
