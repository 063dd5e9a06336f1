; Vehicles carry a few packages each. A vehicle's capacity counts the room that is still free.
(define (domain transport)
  (:requirements :strips :typing :action-costs)
  (:types
    capacity-number locatable location target - object
    package vehicle - locatable)
  (:predicates
    (capacity-predecessor ?less ?more - capacity-number)
    (road ?here ?there - location)
    (at ?thing - locatable ?place - location)
    (in ?package - package ?truck - vehicle)
    (capacity ?truck - vehicle ?room - capacity-number))
  (:functions
    (road-length ?here ?there - location) - number
    (total-cost) - number)

  (:action drive
    :parameters (?truck - vehicle ?here ?there - location)
    :precondition (and (road ?here ?there) (at ?truck ?here))
    :effect (and (not (at ?truck ?here)) (at ?truck ?there)
                 (increase (total-cost) (road-length ?here ?there))))

  (:action pick-up
    :parameters (?truck - vehicle ?place - location ?package - package
                 ?less ?more - capacity-number)
    :precondition (and (capacity-predecessor ?less ?more) (capacity ?truck ?more)
                       (at ?truck ?place) (at ?package ?place))
    :effect (and (not (capacity ?truck ?more)) (capacity ?truck ?less)
                 (not (at ?package ?place)) (in ?package ?truck) (increase (total-cost) 1)))

  (:action drop
    :parameters (?truck - vehicle ?place - location ?package - package
                 ?less ?more - capacity-number)
    :precondition (and (capacity-predecessor ?less ?more) (capacity ?truck ?less)
                       (at ?truck ?place) (in ?package ?truck))
    :effect (and (not (capacity ?truck ?less)) (capacity ?truck ?more)
                 (not (in ?package ?truck)) (at ?package ?place) (increase (total-cost) 1))))
