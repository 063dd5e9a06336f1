; A curb has room for one car, and a second can park behind it and block it in.
; Costs count only in a problem with a metric.
(define (domain parking)
  (:requirements :strips :typing :equality :negative-preconditions :action-costs)
  (:types car curb)
  (:predicates
    (curb-clear ?curb - curb)
    (car-clear ?car - car)
    (at-curb ?car - car)
    (at-curb-num ?car - car ?curb - curb)
    (behind-car ?car ?front - car))
  (:functions (total-cost) - number)

  (:action move-curb-to-curb
    :parameters (?car - car ?from ?to - curb)
    :precondition (and (car-clear ?car) (at-curb-num ?car ?from) (curb-clear ?to)
                       (not (= ?from ?to)))
    :effect (and (not (at-curb-num ?car ?from)) (curb-clear ?from)
                 (not (curb-clear ?to)) (at-curb-num ?car ?to)
                 (increase (total-cost) 1)))

  (:action move-curb-to-car
    :parameters (?car - car ?from - curb ?to - car)
    :precondition (and (car-clear ?car) (at-curb-num ?car ?from) (at-curb ?to) (car-clear ?to)
                       (not (= ?car ?to)))
    :effect (and (not (at-curb-num ?car ?from)) (curb-clear ?from) (not (at-curb ?car))
                 (not (car-clear ?to)) (behind-car ?car ?to)
                 (increase (total-cost) 1)))

  (:action move-car-to-curb
    :parameters (?car ?from - car ?to - curb)
    :precondition (and (car-clear ?car) (behind-car ?car ?from) (curb-clear ?to)
                       (not (= ?car ?from)))
    :effect (and (not (behind-car ?car ?from)) (car-clear ?from)
                 (not (curb-clear ?to)) (at-curb-num ?car ?to) (at-curb ?car)
                 (increase (total-cost) 1)))

  (:action move-car-to-car
    :parameters (?car ?from ?to - car)
    :precondition (and (car-clear ?car) (behind-car ?car ?from) (at-curb ?to) (car-clear ?to)
                       (not (= ?car ?from)) (not (= ?car ?to)) (not (= ?from ?to)))
    :effect (and (not (behind-car ?car ?from)) (car-clear ?from)
                 (not (car-clear ?to)) (behind-car ?car ?to)
                 (increase (total-cost) 1))))
