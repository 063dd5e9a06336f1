; A peg jumps over its neighbour into a free hole, and the neighbour leaves the board. A move is a
; run of jumps by one peg, and costs 1 however long it is.
(define (domain pegsolitaire-sequential)
  (:requirements :strips :typing :action-costs)
  (:types location)
  (:predicates
    (in-line ?start ?middle ?end - location)
    (occupied ?hole - location)
    (free ?hole - location)
    (last-visited ?hole - location)
    (move-ended))
  (:functions (total-cost) - number)

  (:action jump-new-move
    :parameters (?start ?middle ?end - location)
    :precondition (and (in-line ?start ?middle ?end) (move-ended)
                       (occupied ?start) (occupied ?middle) (free ?end))
    :effect (and (not (occupied ?start)) (free ?start) (not (occupied ?middle)) (free ?middle)
                 (not (free ?end)) (occupied ?end)
                 (not (move-ended)) (last-visited ?end) (increase (total-cost) 1)))

  (:action jump-continue-move
    :parameters (?start ?middle ?end - location)
    :precondition (and (in-line ?start ?middle ?end) (last-visited ?start)
                       (occupied ?start) (occupied ?middle) (free ?end))
    :effect (and (not (occupied ?start)) (free ?start) (not (occupied ?middle)) (free ?middle)
                 (not (free ?end)) (occupied ?end)
                 (not (last-visited ?start)) (last-visited ?end)))

  (:action end-move
    :parameters (?hole - location)
    :precondition (last-visited ?hole)
    :effect (and (not (last-visited ?hole)) (move-ended))))
