; Hoists move crates between stacks and trucks. A truck holds any number and drives anywhere.
(define (domain depots)
  (:requirements :strips :typing)
  (:types
    locatable place - object
    depot distributor - place
    hoist surface truck - locatable
    crate pallet - surface)
  (:predicates
    (at ?thing - locatable ?place - place)
    (clear ?surface - surface)
    (on ?crate - crate ?below - surface)
    (in ?crate - crate ?truck - truck)
    (available ?hoist - hoist)
    (lifting ?hoist - hoist ?crate - crate))

  (:action drive
    :parameters (?truck - truck ?here ?there - place)
    :precondition (at ?truck ?here)
    :effect (and (not (at ?truck ?here)) (at ?truck ?there)))

  (:action lift
    :parameters (?hoist - hoist ?crate - crate ?below - surface ?place - place)
    :precondition (and (at ?hoist ?place) (at ?crate ?place)
                       (available ?hoist) (clear ?crate) (on ?crate ?below))
    :effect (and (not (at ?crate ?place)) (not (available ?hoist)) (not (clear ?crate))
                 (not (on ?crate ?below)) (lifting ?hoist ?crate) (clear ?below)))

  (:action drop
    :parameters (?hoist - hoist ?crate - crate ?below - surface ?place - place)
    :precondition (and (at ?hoist ?place) (at ?below ?place) (lifting ?hoist ?crate) (clear ?below))
    :effect (and (not (lifting ?hoist ?crate)) (not (clear ?below))
                 (at ?crate ?place) (available ?hoist) (clear ?crate) (on ?crate ?below)))

  (:action load
    :parameters (?hoist - hoist ?crate - crate ?truck - truck ?place - place)
    :precondition (and (at ?hoist ?place) (at ?truck ?place) (lifting ?hoist ?crate))
    :effect (and (not (lifting ?hoist ?crate)) (available ?hoist) (in ?crate ?truck)))

  (:action unload
    :parameters (?hoist - hoist ?crate - crate ?truck - truck ?place - place)
    :precondition (and (at ?hoist ?place) (at ?truck ?place) (available ?hoist) (in ?crate ?truck))
    :effect (and (not (available ?hoist)) (not (in ?crate ?truck)) (lifting ?hoist ?crate))))
