; A couple walks a leg of the trail together, and only if a tent stands at its end.
; Cars go between any two places, with a driver and perhaps a passenger and a packed tent.
(define (domain hiking)
  (:requirements :strips :typing :equality :negative-preconditions)
  (:types car couple person place tent)
  (:predicates
    (next ?here ?there - place)
    (partners ?couple - couple ?one ?other - person)
    (walked ?couple - couple ?place - place)
    (at_person ?person - person ?place - place)
    (at_car ?car - car ?place - place)
    (at_tent ?tent - tent ?place - place)
    (up ?tent - tent)
    (down ?tent - tent))

  (:action walk_together
    :parameters (?tent - tent ?there - place ?one - person ?here - place ?other - person
                 ?couple - couple)
    :precondition (and (next ?here ?there) (partners ?couple ?one ?other) (not (= ?one ?other))
                       (walked ?couple ?here) (at_person ?one ?here) (at_person ?other ?here)
                       (at_tent ?tent ?there) (up ?tent))
    :effect (and (not (walked ?couple ?here)) (walked ?couple ?there)
                 (not (at_person ?one ?here)) (at_person ?one ?there)
                 (not (at_person ?other ?here)) (at_person ?other ?there)))

  (:action put_up
    :parameters (?person - person ?place - place ?tent - tent)
    :precondition (and (at_person ?person ?place) (at_tent ?tent ?place) (down ?tent))
    :effect (and (not (down ?tent)) (up ?tent)))

  (:action put_down
    :parameters (?person - person ?place - place ?tent - tent)
    :precondition (and (at_person ?person ?place) (at_tent ?tent ?place) (up ?tent))
    :effect (and (not (up ?tent)) (down ?tent)))

  (:action drive
    :parameters (?driver - person ?here ?there - place ?car - car)
    :precondition (and (at_car ?car ?here) (at_person ?driver ?here))
    :effect (and (not (at_car ?car ?here)) (at_car ?car ?there)
                 (not (at_person ?driver ?here)) (at_person ?driver ?there)))

  (:action drive_passenger
    :parameters (?driver - person ?here ?there - place ?car - car ?rider - person)
    :precondition (and (at_car ?car ?here) (at_person ?driver ?here)
                       (at_person ?rider ?here) (not (= ?driver ?rider)))
    :effect (and (not (at_car ?car ?here)) (at_car ?car ?there)
                 (not (at_person ?driver ?here)) (at_person ?driver ?there)
                 (not (at_person ?rider ?here)) (at_person ?rider ?there)))

  (:action drive_tent
    :parameters (?driver - person ?here ?there - place ?car - car ?tent - tent)
    :precondition (and (at_car ?car ?here) (at_person ?driver ?here)
                       (at_tent ?tent ?here) (down ?tent))
    :effect (and (not (at_car ?car ?here)) (at_car ?car ?there)
                 (not (at_person ?driver ?here)) (at_person ?driver ?there)
                 (not (at_tent ?tent ?here)) (at_tent ?tent ?there)))

  (:action drive_tent_passenger
    :parameters (?driver - person ?here ?there - place ?car - car ?tent - tent ?rider - person)
    :precondition (and (at_car ?car ?here) (at_person ?driver ?here)
                       (at_tent ?tent ?here) (down ?tent)
                       (at_person ?rider ?here) (not (= ?driver ?rider)))
    :effect (and (not (at_car ?car ?here)) (at_car ?car ?there)
                 (not (at_person ?driver ?here)) (at_person ?driver ?there)
                 (not (at_tent ?tent ?here)) (at_tent ?tent ?there)
                 (not (at_person ?rider ?here)) (at_person ?rider ?there))))
