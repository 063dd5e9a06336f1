; A robot carries balls between rooms, one in each gripper.
(define (domain gripper-strips)
  (:requirements :strips)
  (:predicates
    (room ?room)
    (ball ?ball)
    (gripper ?gripper)
    (at-robby ?room)
    (at ?ball ?room)
    (free ?gripper)
    (carry ?ball ?gripper))

  (:action move
    :parameters (?here ?there)
    :precondition (and (room ?here) (room ?there) (at-robby ?here))
    :effect (and (not (at-robby ?here)) (at-robby ?there)))

  (:action pick
    :parameters (?ball ?room ?gripper)
    :precondition (and (ball ?ball) (room ?room) (gripper ?gripper)
                       (at-robby ?room) (at ?ball ?room) (free ?gripper))
    :effect (and (not (at ?ball ?room)) (not (free ?gripper)) (carry ?ball ?gripper)))

  (:action drop
    :parameters (?ball ?room ?gripper)
    :precondition (and (ball ?ball) (room ?room) (gripper ?gripper)
                       (at-robby ?room) (carry ?ball ?gripper))
    :effect (and (not (carry ?ball ?gripper)) (at ?ball ?room) (free ?gripper))))
