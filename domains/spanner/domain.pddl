; A man walks along one-way links and collects spanners, each of which tightens only one nut.
(define (domain spanner)
  (:requirements :strips :typing)
  (:types
    location locatable - object
    man nut spanner - locatable)
  (:predicates
    (link ?here ?there - location)
    (at ?thing - locatable ?place - location)
    (carrying ?man - man ?spanner - spanner)
    (usable ?spanner - spanner)
    (loose ?nut - nut)
    (tightened ?nut - nut))

  (:action walk
    :parameters (?here ?there - location ?man - man)
    :precondition (and (link ?here ?there) (at ?man ?here))
    :effect (and (not (at ?man ?here)) (at ?man ?there)))

  (:action pickup_spanner
    :parameters (?place - location ?spanner - spanner ?man - man)
    :precondition (and (at ?man ?place) (at ?spanner ?place))
    :effect (and (not (at ?spanner ?place)) (carrying ?man ?spanner)))

  (:action tighten_nut
    :parameters (?place - location ?spanner - spanner ?man - man ?nut - nut)
    :precondition (and (at ?man ?place) (at ?nut ?place) (loose ?nut)
                       (carrying ?man ?spanner) (usable ?spanner))
    :effect (and (not (usable ?spanner)) (not (loose ?nut)) (tightened ?nut))))
