; Goods go one unit at a time from a market's stock to its ramp, on to a truck, and into storage,
; which all depots share. Each transfer counts its source down and its target up.
(define (domain tpp-propositional)
  (:requirements :strips :typing)
  (:types
    level locatable place - object
    goods truck - locatable
    depot market - place)
  (:predicates
    (next ?higher ?lower - level)
    (connected ?here ?there - place)
    (at ?truck - truck ?place - place)
    (on-sale ?product - goods ?market - market ?amount - level)
    (ready-to-load ?product - goods ?market - market ?amount - level)
    (loaded ?product - goods ?truck - truck ?amount - level)
    (stored ?product - goods ?amount - level))

  (:action drive
    :parameters (?truck - truck ?here ?there - place)
    :precondition (and (connected ?here ?there) (at ?truck ?here))
    :effect (and (not (at ?truck ?here)) (at ?truck ?there)))

  (:action buy
    :parameters (?truck - truck ?product - goods ?market - market
                 ?less ?source ?target ?more - level)
    :precondition (and (next ?source ?less) (next ?more ?target) (at ?truck ?market)
                       (on-sale ?product ?market ?source) (ready-to-load ?product ?market ?target))
    :effect (and (not (on-sale ?product ?market ?source)) (on-sale ?product ?market ?less)
                 (not (ready-to-load ?product ?market ?target))
                 (ready-to-load ?product ?market ?more)))

  (:action load
    :parameters (?product - goods ?truck - truck ?market - market
                 ?less ?source ?target ?more - level)
    :precondition (and (next ?source ?less) (next ?more ?target) (at ?truck ?market)
                       (ready-to-load ?product ?market ?source) (loaded ?product ?truck ?target))
    :effect (and (not (ready-to-load ?product ?market ?source))
                 (ready-to-load ?product ?market ?less)
                 (not (loaded ?product ?truck ?target)) (loaded ?product ?truck ?more)))

  (:action unload
    :parameters (?product - goods ?truck - truck ?depot - depot
                 ?less ?source ?target ?more - level)
    :precondition (and (next ?source ?less) (next ?more ?target) (at ?truck ?depot)
                       (loaded ?product ?truck ?source) (stored ?product ?target))
    :effect (and (not (loaded ?product ?truck ?source)) (loaded ?product ?truck ?less)
                 (not (stored ?product ?target)) (stored ?product ?more))))
