; Blocks move freely over a rectangle, and may share a cell.
(define (domain mt-block-grouping)
  (:requirements :typing :fluents :negative-preconditions :disjunctive-preconditions)
  (:types block)
  (:functions
    (x ?b - block)
    (y ?b - block)
    (min_x)
    (max_x)
    (min_y)
    (max_y))

  (:action move_block_up
    :parameters (?b - block)
    :precondition (<= (+ (y ?b) 1) (max_y))
    :effect (and (increase (y ?b) 1)))

  (:action move_block_down
    :parameters (?b - block)
    :precondition (>= (- (y ?b) 1) (min_y))
    :effect (and (decrease (y ?b) 1)))

  (:action move_block_right
    :parameters (?b - block)
    :precondition (<= (+ (x ?b) 1) (max_x))
    :effect (and (increase (x ?b) 1)))

  (:action move_block_left
    :parameters (?b - block)
    :precondition (>= (- (x ?b) 1) (min_x))
    :effect (and (decrease (x ?b) 1))))
