; An order takes up a stack from when it is started until it is shipped. Only new stacks cost.
; Products and orders are constants with actions of their own, so each task has its own domain.
(define (domain openstacks-sequencedstrips-nonadl)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types count order product)
  ; <the task's products and orders>
  (:predicates
    (next-count ?count ?successor - count)
    (includes ?order - order ?product - product)
    (stacks-avail ?free - count)
    (waiting ?order - order)
    (started ?order - order)
    (shipped ?order - order)
    (made ?product - product))
  (:functions (total-cost) - number)

  (:action open-new-stack
    :parameters (?old ?new - count)
    :precondition (and (next-count ?old ?new) (stacks-avail ?old))
    :effect (and (not (stacks-avail ?old)) (stacks-avail ?new) (increase (total-cost) 1)))

  (:action start-order
    :parameters (?order - order ?old ?new - count)
    :precondition (and (next-count ?new ?old) (stacks-avail ?old) (waiting ?order))
    :effect (and (not (stacks-avail ?old)) (stacks-avail ?new)
                 (not (waiting ?order)) (started ?order)))
  ; <an action to make each product, and one to ship each order>
)
