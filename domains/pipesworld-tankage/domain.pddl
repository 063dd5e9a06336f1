; Pipes between areas are always full of batches, and only some products may touch. A push puts a batch
; in at a pipe's head, so that one comes out at its tail; a pop goes the other way. Either takes two
; actions, unless the pipe holds only one batch ("unitary").
; A batch in an area takes up a tank slot, and each slot is for one product.
(define (domain pipesworld_strips)
  (:requirements :strips :typing)
  (:types area pipe product batch-atom tank-slot)
  (:constants gasoleo lco oc1b oca1 rat-a - product)
  (:predicates
    (connect ?head ?tail - area ?pipe - pipe)
    (unitary ?pipe - pipe)
    (not-unitary ?pipe - pipe)
    (is-product ?batch - batch-atom ?product - product)
    (may-interface ?one ?other - product)
    (on ?batch - batch-atom ?area - area)
    (first ?batch - batch-atom ?pipe - pipe)
    (follow ?later ?earlier - batch-atom)
    (last ?batch - batch-atom ?pipe - pipe)
    (normal ?pipe - pipe)
    (push-updating ?pipe - pipe)
    (pop-updating ?pipe - pipe)
    (tank-slot-product-location ?slot - tank-slot ?product - product ?area - area)
    (occupied ?slot - tank-slot)
    (not-occupied ?slot - tank-slot))

  (:action push-start
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?met - batch-atom
                 ?in-product ?met-product - product ?slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (normal ?pipe)
                       (on ?in ?head) (is-product ?in ?in-product)
                       (first ?met ?pipe) (is-product ?met ?met-product)
                       (may-interface ?in-product ?met-product)
                       (tank-slot-product-location ?slot ?in-product ?head) (occupied ?slot))
    :effect (and (not (normal ?pipe)) (push-updating ?pipe) (not (on ?in ?head))
                 (not (first ?met ?pipe)) (first ?in ?pipe) (follow ?met ?in)
                 (not (occupied ?slot)) (not-occupied ?slot)))

  (:action push-end
    :parameters (?pipe - pipe ?head ?tail - area ?out ?inner - batch-atom ?out-product - product
                 ?slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (push-updating ?pipe)
                       (last ?out ?pipe) (follow ?out ?inner) (is-product ?out ?out-product)
                       (tank-slot-product-location ?slot ?out-product ?tail) (not-occupied ?slot))
    :effect (and (not (push-updating ?pipe)) (normal ?pipe) (on ?out ?tail)
                 (not (last ?out ?pipe)) (last ?inner ?pipe) (not (follow ?out ?inner))
                 (not (not-occupied ?slot)) (occupied ?slot)))

  (:action push-unitarypipe
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?out - batch-atom
                 ?in-product ?out-product - product ?head-slot ?tail-slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (unitary ?pipe)
                       (on ?in ?head) (is-product ?in ?in-product)
                       (first ?out ?pipe) (is-product ?out ?out-product)
                       (may-interface ?in-product ?out-product)
                       (tank-slot-product-location ?head-slot ?in-product ?head)
                       (occupied ?head-slot)
                       (tank-slot-product-location ?tail-slot ?out-product ?tail)
                       (not-occupied ?tail-slot))
    :effect (and (not (on ?in ?head)) (first ?in ?pipe) (last ?in ?pipe)
                 (not (first ?out ?pipe)) (not (last ?out ?pipe)) (on ?out ?tail)
                 (not (occupied ?head-slot)) (not-occupied ?head-slot)
                 (not (not-occupied ?tail-slot)) (occupied ?tail-slot)))

  (:action pop-start
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?met - batch-atom
                 ?in-product ?met-product - product ?slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (normal ?pipe)
                       (on ?in ?tail) (is-product ?in ?in-product)
                       (last ?met ?pipe) (is-product ?met ?met-product)
                       (may-interface ?in-product ?met-product)
                       (tank-slot-product-location ?slot ?in-product ?tail) (occupied ?slot))
    :effect (and (not (normal ?pipe)) (pop-updating ?pipe) (not (on ?in ?tail))
                 (not (last ?met ?pipe)) (last ?in ?pipe) (follow ?in ?met)
                 (not (occupied ?slot)) (not-occupied ?slot)))

  ; As in the competition's file, nothing ties the slot's product to the batch here.
  (:action pop-end
    :parameters (?pipe - pipe ?head ?tail - area ?out ?inner - batch-atom ?out-product - product
                 ?slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (pop-updating ?pipe)
                       (first ?out ?pipe) (follow ?inner ?out)
                       (tank-slot-product-location ?slot ?out-product ?head) (not-occupied ?slot))
    :effect (and (not (pop-updating ?pipe)) (normal ?pipe) (on ?out ?head)
                 (not (first ?out ?pipe)) (first ?inner ?pipe) (not (follow ?inner ?out))
                 (not (not-occupied ?slot)) (occupied ?slot)))

  (:action pop-unitarypipe
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?out - batch-atom
                 ?in-product ?out-product - product ?head-slot ?tail-slot - tank-slot)
    :precondition (and (connect ?head ?tail ?pipe) (unitary ?pipe)
                       (on ?in ?tail) (is-product ?in ?in-product)
                       (first ?out ?pipe) (is-product ?out ?out-product)
                       (may-interface ?in-product ?out-product)
                       (tank-slot-product-location ?tail-slot ?in-product ?tail)
                       (occupied ?tail-slot)
                       (tank-slot-product-location ?head-slot ?out-product ?head)
                       (not-occupied ?head-slot))
    :effect (and (not (on ?in ?tail)) (first ?in ?pipe) (last ?in ?pipe)
                 (not (first ?out ?pipe)) (not (last ?out ?pipe)) (on ?out ?head)
                 (not (occupied ?tail-slot)) (not-occupied ?tail-slot)
                 (not (not-occupied ?head-slot)) (occupied ?head-slot))))
