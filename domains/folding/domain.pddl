; A chain of nodes lies on a grid, and each node but the last heads towards the next. A fold gives
; all that follows one node a quarter turn. It takes two passes along the chain: the first lifts
; the nodes and turns their headings, and the second lays them down on points that must be free.
(define (domain folding)
  (:requirements :adl :action-costs)
  (:types node coord direction rotation)
  (:constants
    up right down left - direction
    clockwise counterclockwise - rotation)
  (:predicates
    (coord-inc ?coord ?successor - coord)
    (next-direction ?old - direction ?turn - rotation ?new - direction)
    (connected ?node ?next - node)
    (end-node ?node - node)
    (at ?node - node ?x ?y - coord)
    (free ?x ?y - coord)
    (heading ?node - node ?way - direction)
    (rotating)
    (node-first-pass-next ?pivot - node ?turn - rotation ?node - node)
    (node-second-pass-next ?node - node))
  (:functions (rotate-cost) (update-cost) (total-cost) - number)

  (:action rotate
    :parameters (?pivot - node ?turn - rotation ?old ?new - direction)
    :precondition (and (next-direction ?old ?turn ?new) (heading ?pivot ?old) (not (rotating)))
    :effect (and (rotating) (node-first-pass-next ?pivot ?turn ?pivot)
                 (not (heading ?pivot ?old)) (heading ?pivot ?new)
                 (increase (total-cost) (rotate-cost))))

  (:action rotate-first-pass
    :parameters (?pivot - node ?turn - rotation ?node ?next - node ?x ?y - coord
                 ?old ?new - direction)
    :precondition (and (node-first-pass-next ?pivot ?turn ?node) (connected ?node ?next)
                       (at ?next ?x ?y) (heading ?next ?old) (next-direction ?old ?turn ?new))
    :effect (and (not (at ?next ?x ?y)) (free ?x ?y)
                 (not (heading ?next ?old)) (heading ?next ?new)
                 (not (node-first-pass-next ?pivot ?turn ?node))
                 (node-first-pass-next ?pivot ?turn ?next)
                 (increase (total-cost) (update-cost))))

  (:action rotate-first-pass-end
    :parameters (?pivot - node ?turn - rotation ?node ?last - node ?x ?y - coord)
    :precondition (and (node-first-pass-next ?pivot ?turn ?node) (connected ?node ?last)
                       (end-node ?last) (at ?last ?x ?y))
    :effect (and (not (at ?last ?x ?y)) (free ?x ?y)
                 (not (node-first-pass-next ?pivot ?turn ?node)) (node-second-pass-next ?pivot)
                 (increase (total-cost) (update-cost))))

  (:action rotate-second-pass
    :parameters (?node - node ?x ?y - coord ?way - direction ?next - node ?next-x ?next-y - coord)
    :precondition (and (node-second-pass-next ?node) (connected ?node ?next)
                       (at ?node ?x ?y) (heading ?node ?way) (free ?next-x ?next-y)
                       (or (and (= ?way up) (= ?x ?next-x) (coord-inc ?y ?next-y))
                           (and (= ?way right) (coord-inc ?x ?next-x) (= ?y ?next-y))
                           (and (= ?way down) (= ?x ?next-x) (coord-inc ?next-y ?y))
                           (and (= ?way left) (coord-inc ?next-x ?x) (= ?y ?next-y))))
    :effect (and (not (free ?next-x ?next-y)) (at ?next ?next-x ?next-y)
                 (not (node-second-pass-next ?node)) (node-second-pass-next ?next)
                 (increase (total-cost) (update-cost))))

  (:action rotate-second-pass-end
    :parameters (?last - node)
    :precondition (and (node-second-pass-next ?last) (end-node ?last))
    :effect (and (not (rotating)) (not (node-second-pass-next ?last))
                 (increase (total-cost) (update-cost)))))
