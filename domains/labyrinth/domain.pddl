; A robot crosses a square of cards with walls on their sides, and leaves southwards from the last
; corner. A row or column without the robot can be pushed by one card, in three stages: the card at
; its front is lifted off, the others move up one by one, and the lifted card fills the gap.
(define (domain labyrinth)
  (:requirements :strips :typing :equality :negative-preconditions :action-costs)
  (:types
    card gridpos direction - object
    directionh directionv - direction)
  (:constants
    e w - directionh
    n s - directionv)
  (:predicates
    (next ?higher ?lower - gridpos)
    (min-pos ?position - gridpos)
    (max-pos ?position - gridpos)
    (blocked ?card - card ?side - direction)
    (card-at ?card - card ?x ?y - gridpos)
    (robot-at ?card - card)
    (left)
    (cards-moving)
    (cards-moving-north)
    (cards-moving-east)
    (cards-moving-south)
    (cards-moving-west)
    (next-moving-card ?card - card)
    (new-headtail-card ?lifted - card))
  (:functions (move-robot-cost) (move-card) (total-cost) - number)

  (:action move-north
    :parameters (?here - card ?x ?y - gridpos ?exit - directionv ?there - card
                 ?new-x ?new-y - gridpos ?entry - directionv)
    :precondition (and (robot-at ?here) (card-at ?here ?x ?y) (card-at ?there ?new-x ?new-y)
                       (next ?y ?new-y) (= ?x ?new-x) (= ?exit n) (not (= ?exit ?entry))
                       (not (blocked ?here ?exit)) (not (blocked ?there ?entry))
                       (not (cards-moving)))
    :effect (and (not (robot-at ?here)) (robot-at ?there)
                 (increase (total-cost) (move-robot-cost))))

  (:action move-east
    :parameters (?here - card ?x ?y - gridpos ?exit - directionh ?there - card
                 ?new-x ?new-y - gridpos ?entry - directionh)
    :precondition (and (robot-at ?here) (card-at ?here ?x ?y) (card-at ?there ?new-x ?new-y)
                       (next ?new-x ?x) (= ?y ?new-y) (= ?exit e) (not (= ?exit ?entry))
                       (not (blocked ?here ?exit)) (not (blocked ?there ?entry))
                       (not (cards-moving)))
    :effect (and (not (robot-at ?here)) (robot-at ?there)
                 (increase (total-cost) (move-robot-cost))))

  (:action move-south
    :parameters (?here - card ?x ?y - gridpos ?exit - directionv ?there - card
                 ?new-x ?new-y - gridpos ?entry - directionv)
    :precondition (and (robot-at ?here) (card-at ?here ?x ?y) (card-at ?there ?new-x ?new-y)
                       (next ?new-y ?y) (= ?x ?new-x) (= ?exit s) (not (= ?exit ?entry))
                       (not (blocked ?here ?exit)) (not (blocked ?there ?entry))
                       (not (cards-moving)))
    :effect (and (not (robot-at ?here)) (robot-at ?there)
                 (increase (total-cost) (move-robot-cost))))

  (:action move-west
    :parameters (?here - card ?x ?y - gridpos ?exit - directionh ?there - card
                 ?new-x ?new-y - gridpos ?entry - directionh)
    :precondition (and (robot-at ?here) (card-at ?here ?x ?y) (card-at ?there ?new-x ?new-y)
                       (next ?x ?new-x) (= ?y ?new-y) (= ?exit w) (not (= ?exit ?entry))
                       (not (blocked ?here ?exit)) (not (blocked ?there ?entry))
                       (not (cards-moving)))
    :effect (and (not (robot-at ?here)) (robot-at ?there)
                 (increase (total-cost) (move-robot-cost))))

  (:action leave
    :parameters (?card - card ?x ?y - gridpos)
    :precondition (and (robot-at ?card) (card-at ?card ?x ?y) (max-pos ?x) (max-pos ?y)
                       (not (blocked ?card s)) (not (cards-moving)))
    :effect (left))

  (:action start-move-card-north
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind - gridpos)
    :precondition (and (not (cards-moving)) (not (cards-moving-north))
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (min-pos ?y)
                       (next ?behind ?y) (card-at ?follower ?x ?behind))
    :effect (and (cards-moving) (cards-moving-north) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (new-headtail-card ?card)
                 (increase (total-cost) (move-card))))

  (:action move-card-north
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind ?ahead - gridpos)
    :precondition (and (cards-moving) (cards-moving-north) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?y ?ahead)
                       (next ?behind ?y) (card-at ?follower ?x ?behind))
    :effect (and (cards-moving) (cards-moving-north)
                 (not (next-moving-card ?card)) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (card-at ?card ?x ?ahead)))

  (:action stop-move-card-north
    :parameters (?card - card ?x ?y ?ahead - gridpos ?lifted - card)
    :precondition (and (cards-moving) (cards-moving-north) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?y ?ahead)
                       (max-pos ?y) (new-headtail-card ?lifted))
    :effect (and (not (cards-moving)) (not (cards-moving-north)) (not (next-moving-card ?card))
                 (not (card-at ?card ?x ?y)) (card-at ?card ?x ?ahead)
                 (not (new-headtail-card ?lifted)) (card-at ?lifted ?x ?y)))

  (:action start-move-card-east
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind - gridpos)
    :precondition (and (not (cards-moving)) (not (cards-moving-east))
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (max-pos ?x)
                       (next ?x ?behind) (card-at ?follower ?behind ?y))
    :effect (and (cards-moving) (cards-moving-east) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (new-headtail-card ?card)
                 (increase (total-cost) (move-card))))

  (:action move-card-east
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind ?ahead - gridpos)
    :precondition (and (cards-moving) (cards-moving-east) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?ahead ?x)
                       (next ?x ?behind) (card-at ?follower ?behind ?y))
    :effect (and (cards-moving) (cards-moving-east)
                 (not (next-moving-card ?card)) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (card-at ?card ?ahead ?y)))

  (:action stop-move-card-east
    :parameters (?card - card ?x ?y ?ahead - gridpos ?lifted - card)
    :precondition (and (cards-moving) (cards-moving-east) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?ahead ?x)
                       (min-pos ?x) (new-headtail-card ?lifted))
    :effect (and (not (cards-moving)) (not (cards-moving-east)) (not (next-moving-card ?card))
                 (not (card-at ?card ?x ?y)) (card-at ?card ?ahead ?y)
                 (not (new-headtail-card ?lifted)) (card-at ?lifted ?x ?y)))

  (:action start-move-card-south
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind - gridpos)
    :precondition (and (not (cards-moving)) (not (cards-moving-south))
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (max-pos ?y)
                       (next ?y ?behind) (card-at ?follower ?x ?behind))
    :effect (and (cards-moving) (cards-moving-south) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (new-headtail-card ?card)
                 (increase (total-cost) (move-card))))

  (:action move-card-south
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind ?ahead - gridpos)
    :precondition (and (cards-moving) (cards-moving-south) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?ahead ?y)
                       (next ?y ?behind) (card-at ?follower ?x ?behind))
    :effect (and (cards-moving) (cards-moving-south)
                 (not (next-moving-card ?card)) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (card-at ?card ?x ?ahead)))

  (:action stop-move-card-south
    :parameters (?card - card ?x ?y ?ahead - gridpos ?lifted - card)
    :precondition (and (cards-moving) (cards-moving-south) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?ahead ?y)
                       (min-pos ?y) (new-headtail-card ?lifted))
    :effect (and (not (cards-moving)) (not (cards-moving-south)) (not (next-moving-card ?card))
                 (not (card-at ?card ?x ?y)) (card-at ?card ?x ?ahead)
                 (not (new-headtail-card ?lifted)) (card-at ?lifted ?x ?y)))

  (:action start-move-card-west
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind - gridpos)
    :precondition (and (not (cards-moving)) (not (cards-moving-west))
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (min-pos ?x)
                       (next ?behind ?x) (card-at ?follower ?behind ?y))
    :effect (and (cards-moving) (cards-moving-west) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (new-headtail-card ?card)
                 (increase (total-cost) (move-card))))

  (:action move-card-west
    :parameters (?card - card ?x ?y - gridpos ?follower - card ?behind ?ahead - gridpos)
    :precondition (and (cards-moving) (cards-moving-west) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?x ?ahead)
                       (next ?behind ?x) (card-at ?follower ?behind ?y))
    :effect (and (cards-moving) (cards-moving-west)
                 (not (next-moving-card ?card)) (next-moving-card ?follower)
                 (not (card-at ?card ?x ?y)) (card-at ?card ?ahead ?y)))

  (:action stop-move-card-west
    :parameters (?card - card ?x ?y ?ahead - gridpos ?lifted - card)
    :precondition (and (cards-moving) (cards-moving-west) (next-moving-card ?card)
                       (card-at ?card ?x ?y) (not (robot-at ?card)) (next ?x ?ahead)
                       (max-pos ?x) (new-headtail-card ?lifted))
    :effect (and (not (cards-moving)) (not (cards-moving-west)) (not (next-moving-card ?card))
                 (not (card-at ?card ?x ?y)) (card-at ?card ?ahead ?y)
                 (not (new-headtail-card ?lifted)) (card-at ?lifted ?x ?y))))
