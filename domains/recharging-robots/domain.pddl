; A robot's move takes one charge, and robots in one place can hand charges to each other. A robot
; that has stopped guards its place and the neighbouring ones. Once all of an area (a "config") is
; guarded, the area is done and the robots may move on.
(define (domain recharging-robots)
  (:requirements :adl :action-costs)
  (:types robot location battery-level config)
  (:predicates
    (connected ?one ?other - location)
    (battery-predecessor ?lower ?higher - battery-level)
    (guard-config ?area - config ?place - location)
    (at ?robot - robot ?place - location)
    (battery ?robot - robot ?level - battery-level)
    (stopped ?robot - robot)
    (guarded ?place - location)
    (config-fullfilled ?area - config))
  (:functions (move-cost) (recharge-cost) (total-cost) - number)

  (:action move
    :parameters (?robot - robot ?here ?there - location ?old ?new - battery-level)
    :precondition (and (at ?robot ?here) (not (stopped ?robot))
                       (or (connected ?here ?there) (connected ?there ?here))
                       (battery ?robot ?old) (battery-predecessor ?new ?old))
    :effect (and (not (at ?robot ?here)) (at ?robot ?there)
                 (not (battery ?robot ?old)) (battery ?robot ?new)
                 (increase (total-cost) (move-cost))))

  (:action recharge
    :parameters (?giver ?taker - robot ?place - location
                 ?giver-old ?giver-new ?taker-old ?taker-new - battery-level)
    :precondition (and (at ?giver ?place) (at ?taker ?place) (not (= ?giver ?taker))
                       (battery ?giver ?giver-old) (battery-predecessor ?giver-new ?giver-old)
                       (battery ?taker ?taker-old) (battery-predecessor ?taker-old ?taker-new))
    :effect (and (not (battery ?giver ?giver-old)) (battery ?giver ?giver-new)
                 (not (battery ?taker ?taker-old)) (battery ?taker ?taker-new)
                 (increase (total-cost) (recharge-cost))))

  (:action stop-and-guard
    :parameters (?robot - robot ?post - location)
    :precondition (and (at ?robot ?post) (not (stopped ?robot)))
    :effect (and (stopped ?robot) (guarded ?post)
                 (forall (?place - location)
                   (when (or (connected ?post ?place) (connected ?place ?post))
                     (guarded ?place)))))

  (:action verify-guard-config
    :parameters (?area - config)
    :precondition (forall (?place - location)
                    (imply (guard-config ?area ?place) (guarded ?place)))
    :effect (and (config-fullfilled ?area)
                 (forall (?place - location) (not (guarded ?place)))
                 (forall (?robot - robot) (not (stopped ?robot))))))
