; A store area holds one crate or one hoist, and a transit area any number of hoists.
; A hoist lifts and drops crates on the store areas next to it.
(define (domain storage-propositional)
  (:requirements :strips :typing)
  (:types
    hoist place surface - object
    container depot - place
    area crate - surface
    storearea transitarea - area)
  (:predicates
    (connected ?here ?there - area)
    (compatible ?one ?other - crate)
    (in ?thing - (either storearea crate) ?site - place)
    (clear ?cell - storearea)
    (on ?crate - crate ?cell - storearea)
    (at ?hoist - hoist ?here - area)
    (available ?hoist - hoist)
    (lifting ?hoist - hoist ?crate - crate))

  (:action move
    :parameters (?hoist - hoist ?here ?there - storearea)
    :precondition (and (connected ?here ?there) (at ?hoist ?here) (clear ?there))
    :effect (and (not (at ?hoist ?here)) (clear ?here) (not (clear ?there)) (at ?hoist ?there)))

  (:action go-in
    :parameters (?hoist - hoist ?here - transitarea ?there - storearea)
    :precondition (and (connected ?here ?there) (at ?hoist ?here) (clear ?there))
    :effect (and (not (at ?hoist ?here)) (not (clear ?there)) (at ?hoist ?there)))

  (:action go-out
    :parameters (?hoist - hoist ?here - storearea ?there - transitarea)
    :precondition (and (connected ?here ?there) (at ?hoist ?here))
    :effect (and (not (at ?hoist ?here)) (clear ?here) (at ?hoist ?there)))

  (:action lift
    :parameters (?hoist - hoist ?crate - crate ?cell - storearea ?here - area ?site - place)
    :precondition (and (connected ?cell ?here) (in ?cell ?site) (at ?hoist ?here)
                       (available ?hoist) (on ?crate ?cell))
    :effect (and (not (available ?hoist)) (not (on ?crate ?cell)) (not (in ?crate ?site))
                 (lifting ?hoist ?crate) (clear ?cell)))

  (:action drop
    :parameters (?hoist - hoist ?crate - crate ?cell - storearea ?here - area ?site - place)
    :precondition (and (connected ?cell ?here) (in ?cell ?site) (at ?hoist ?here)
                       (lifting ?hoist ?crate) (clear ?cell))
    :effect (and (not (lifting ?hoist ?crate)) (not (clear ?cell))
                 (available ?hoist) (on ?crate ?cell) (in ?crate ?site))))
