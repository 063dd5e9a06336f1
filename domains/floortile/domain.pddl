; A robot paints the tile above or below it. It walks only on tiles without paint or a robot.
; In the four direction predicates, the first tile lies in that direction from the second.
(define (domain floor-tile)
  (:requirements :strips :typing :action-costs)
  (:types color robot tile)
  (:predicates
    (up ?there ?here - tile)
    (down ?there ?here - tile)
    (left ?there ?here - tile)
    (right ?there ?here - tile)
    (available-color ?paint - color)
    (free-color ?robot - robot)
    (robot-at ?robot - robot ?tile - tile)
    (robot-has ?robot - robot ?paint - color)
    (clear ?tile - tile)
    (painted ?tile - tile ?paint - color))
  (:functions (total-cost) - number)

  (:action change-color
    :parameters (?robot - robot ?old ?new - color)
    :precondition (and (available-color ?new) (robot-has ?robot ?old))
    :effect (and (not (robot-has ?robot ?old)) (robot-has ?robot ?new) (increase (total-cost) 5)))

  (:action paint-up
    :parameters (?robot - robot ?there ?here - tile ?paint - color)
    :precondition (and (up ?there ?here) (robot-at ?robot ?here) (clear ?there)
                       (robot-has ?robot ?paint))
    :effect (and (not (clear ?there)) (painted ?there ?paint) (increase (total-cost) 2)))

  (:action paint-down
    :parameters (?robot - robot ?there ?here - tile ?paint - color)
    :precondition (and (down ?there ?here) (robot-at ?robot ?here) (clear ?there)
                       (robot-has ?robot ?paint))
    :effect (and (not (clear ?there)) (painted ?there ?paint) (increase (total-cost) 2)))

  (:action up
    :parameters (?robot - robot ?here ?there - tile)
    :precondition (and (up ?there ?here) (robot-at ?robot ?here) (clear ?there))
    :effect (and (not (robot-at ?robot ?here)) (robot-at ?robot ?there)
                 (not (clear ?there)) (clear ?here) (increase (total-cost) 3)))

  (:action down
    :parameters (?robot - robot ?here ?there - tile)
    :precondition (and (down ?there ?here) (robot-at ?robot ?here) (clear ?there))
    :effect (and (not (robot-at ?robot ?here)) (robot-at ?robot ?there)
                 (not (clear ?there)) (clear ?here) (increase (total-cost) 1)))

  (:action left
    :parameters (?robot - robot ?here ?there - tile)
    :precondition (and (left ?there ?here) (robot-at ?robot ?here) (clear ?there))
    :effect (and (not (robot-at ?robot ?here)) (robot-at ?robot ?there)
                 (not (clear ?there)) (clear ?here) (increase (total-cost) 1)))

  (:action right
    :parameters (?robot - robot ?here ?there - tile)
    :precondition (and (right ?there ?here) (robot-at ?robot ?here) (clear ?there))
    :effect (and (not (robot-at ?robot ?here)) (robot-at ?robot ?there)
                 (not (clear ?there)) (clear ?here) (increase (total-cost) 1))))
