; Trucks carry packages along links, but only with a driver. Drivers walk along paths.
(define (domain driverlog)
  (:requirements :strips :typing)
  (:types
    locatable location - object
    driver obj truck - locatable)
  (:predicates
    (link ?here ?there - location)
    (path ?here ?there - location)
    (at ?thing - locatable ?place - location)
    (in ?package - obj ?truck - truck)
    (empty ?truck - truck)
    (driving ?driver - driver ?truck - truck))

  (:action walk
    :parameters (?driver - driver ?here ?there - location)
    :precondition (and (path ?here ?there) (at ?driver ?here))
    :effect (and (not (at ?driver ?here)) (at ?driver ?there)))

  (:action board-truck
    :parameters (?driver - driver ?truck - truck ?place - location)
    :precondition (and (at ?driver ?place) (at ?truck ?place) (empty ?truck))
    :effect (and (not (at ?driver ?place)) (not (empty ?truck)) (driving ?driver ?truck)))

  (:action disembark-truck
    :parameters (?driver - driver ?truck - truck ?place - location)
    :precondition (and (driving ?driver ?truck) (at ?truck ?place))
    :effect (and (not (driving ?driver ?truck)) (empty ?truck) (at ?driver ?place)))

  (:action drive-truck
    :parameters (?truck - truck ?here ?there - location ?driver - driver)
    :precondition (and (link ?here ?there) (driving ?driver ?truck) (at ?truck ?here))
    :effect (and (not (at ?truck ?here)) (at ?truck ?there)))

  (:action load-truck
    :parameters (?package - obj ?truck - truck ?place - location)
    :precondition (and (at ?package ?place) (at ?truck ?place))
    :effect (and (not (at ?package ?place)) (in ?package ?truck)))

  (:action unload-truck
    :parameters (?package - obj ?truck - truck ?place - location)
    :precondition (and (in ?package ?truck) (at ?truck ?place))
    :effect (and (not (in ?package ?truck)) (at ?package ?place))))
