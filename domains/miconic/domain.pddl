; One lift goes from any floor to any other. Passengers board at their origin and leave at their
; destination. No action uses the two negated predicates, but some published problems state them.
(define (domain miconic)
  (:requirements :strips :typing)
  (:types floor passenger)
  (:predicates
    (above ?lower ?higher - floor)
    (origin ?rider - passenger ?floor - floor)
    (destin ?rider - passenger ?floor - floor)
    (lift-at ?floor - floor)
    (boarded ?rider - passenger)
    (served ?rider - passenger)
    (not-boarded ?rider - passenger)
    (not-served ?rider - passenger))

  (:action up
    :parameters (?here ?there - floor)
    :precondition (and (above ?here ?there) (lift-at ?here))
    :effect (and (not (lift-at ?here)) (lift-at ?there)))

  (:action down
    :parameters (?here ?there - floor)
    :precondition (and (above ?there ?here) (lift-at ?here))
    :effect (and (not (lift-at ?here)) (lift-at ?there)))

  (:action board
    :parameters (?floor - floor ?rider - passenger)
    :precondition (and (origin ?rider ?floor) (lift-at ?floor))
    :effect (boarded ?rider))

  (:action depart
    :parameters (?floor - floor ?rider - passenger)
    :precondition (and (destin ?rider ?floor) (lift-at ?floor) (boarded ?rider))
    :effect (and (not (boarded ?rider)) (served ?rider))))
