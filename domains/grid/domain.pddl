; A robot carries one key at a time. A key opens the neighbouring locks of its shape for good.
(define (domain grid)
  (:requirements :strips)
  (:predicates
    (place ?cell)
    (key ?key)
    (shape ?shape)
    (conn ?here ?there)
    (key-shape ?key ?shape)
    (lock-shape ?cell ?shape)
    (locked ?cell)
    (open ?cell)
    (at-robot ?cell)
    (at ?key ?cell)
    (arm-empty)
    (holding ?key))

  (:action move
    :parameters (?here ?there)
    :precondition (and (place ?here) (place ?there) (conn ?here ?there)
                       (at-robot ?here) (open ?there))
    :effect (and (not (at-robot ?here)) (at-robot ?there)))

  (:action unlock
    :parameters (?here ?lock ?key ?shape)
    :precondition (and (place ?here) (place ?lock) (conn ?here ?lock)
                       (key ?key) (shape ?shape) (key-shape ?key ?shape) (lock-shape ?lock ?shape)
                       (at-robot ?here) (holding ?key) (locked ?lock))
    :effect (and (not (locked ?lock)) (open ?lock)))

  (:action pickup
    :parameters (?here ?key)
    :precondition (and (place ?here) (key ?key) (at-robot ?here) (arm-empty) (at ?key ?here))
    :effect (and (not (arm-empty)) (not (at ?key ?here)) (holding ?key)))

  (:action putdown
    :parameters (?here ?key)
    :precondition (and (place ?here) (key ?key) (at-robot ?here) (holding ?key))
    :effect (and (not (holding ?key)) (arm-empty) (at ?key ?here)))

  ; Exchanges the key in the hand for one on the floor.
  (:action pickup-and-loose
    :parameters (?here ?taken ?left)
    :precondition (and (place ?here) (key ?taken) (key ?left)
                       (at-robot ?here) (at ?taken ?here) (holding ?left))
    :effect (and (not (at ?taken ?here)) (not (holding ?left)) (holding ?taken) (at ?left ?here))))
