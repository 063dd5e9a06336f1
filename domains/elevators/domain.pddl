; Lifts of two kinds carry passengers between the floors that they serve. The same objects
; number the floors and count the passengers in a lift. Only moving costs anything.
(define (domain elevators-sequencedstrips)
  (:requirements :strips :typing :action-costs)
  (:types
    count elevator passenger - object
    fast-elevator slow-elevator - elevator)
  (:predicates
    (next ?count ?successor - count)
    (above ?lower ?higher - count)
    (reachable-floor ?lift - elevator ?floor - count)
    (can-hold ?lift - elevator ?load - count)
    (lift-at ?lift - elevator ?floor - count)
    (passengers ?lift - elevator ?load - count)
    (passenger-at ?person - passenger ?floor - count)
    (boarded ?person - passenger ?lift - elevator))
  (:functions
    (travel-fast ?lower ?higher - count) - number
    (travel-slow ?lower ?higher - count) - number
    (total-cost) - number)

  (:action board
    :parameters (?person - passenger ?lift - elevator ?floor ?old ?new - count)
    :precondition (and (next ?old ?new) (can-hold ?lift ?new) (passengers ?lift ?old)
                       (lift-at ?lift ?floor) (passenger-at ?person ?floor))
    :effect (and (not (passengers ?lift ?old)) (passengers ?lift ?new)
                 (not (passenger-at ?person ?floor)) (boarded ?person ?lift)))

  (:action leave
    :parameters (?person - passenger ?lift - elevator ?floor ?old ?new - count)
    :precondition (and (next ?new ?old) (passengers ?lift ?old)
                       (lift-at ?lift ?floor) (boarded ?person ?lift))
    :effect (and (not (passengers ?lift ?old)) (passengers ?lift ?new)
                 (not (boarded ?person ?lift)) (passenger-at ?person ?floor)))

  (:action move-up-slow
    :parameters (?lift - slow-elevator ?here ?there - count)
    :precondition (and (above ?here ?there) (reachable-floor ?lift ?there) (lift-at ?lift ?here))
    :effect (and (not (lift-at ?lift ?here)) (lift-at ?lift ?there)
                 (increase (total-cost) (travel-slow ?here ?there))))

  (:action move-down-slow
    :parameters (?lift - slow-elevator ?here ?there - count)
    :precondition (and (above ?there ?here) (reachable-floor ?lift ?there) (lift-at ?lift ?here))
    :effect (and (not (lift-at ?lift ?here)) (lift-at ?lift ?there)
                 (increase (total-cost) (travel-slow ?there ?here))))

  (:action move-up-fast
    :parameters (?lift - fast-elevator ?here ?there - count)
    :precondition (and (above ?here ?there) (reachable-floor ?lift ?there) (lift-at ?lift ?here))
    :effect (and (not (lift-at ?lift ?here)) (lift-at ?lift ?there)
                 (increase (total-cost) (travel-fast ?here ?there))))

  (:action move-down-fast
    :parameters (?lift - fast-elevator ?here ?there - count)
    :precondition (and (above ?there ?here) (reachable-floor ?lift ?there) (lift-at ?lift ?here))
    :effect (and (not (lift-at ?lift ?here)) (lift-at ?lift ?there)
                 (increase (total-cost) (travel-fast ?there ?here)))))
