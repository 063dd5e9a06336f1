; Pipes between areas are always full of batches, and only some products may touch. A push puts a batch
; in at a pipe's head, so that one comes out at its tail; a pop goes the other way. Either takes two
; actions, unless the pipe holds only one batch ("unitary").
(define (domain pipesworld_strips)
  (:requirements :strips :typing)
  (:types area pipe product batch-atom)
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
    (pop-updating ?pipe - pipe))

  (:action push-start
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?met - batch-atom
                 ?in-product ?met-product - product)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (normal ?pipe)
                       (on ?in ?head) (is-product ?in ?in-product)
                       (first ?met ?pipe) (is-product ?met ?met-product)
                       (may-interface ?in-product ?met-product))
    :effect (and (not (normal ?pipe)) (push-updating ?pipe) (not (on ?in ?head))
                 (not (first ?met ?pipe)) (first ?in ?pipe) (follow ?met ?in)))

  (:action push-end
    :parameters (?pipe - pipe ?head ?tail - area ?out ?inner - batch-atom)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (push-updating ?pipe)
                       (last ?out ?pipe) (follow ?out ?inner))
    :effect (and (not (push-updating ?pipe)) (normal ?pipe) (on ?out ?tail)
                 (not (last ?out ?pipe)) (last ?inner ?pipe) (not (follow ?out ?inner))))

  (:action push-unitarypipe
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?out - batch-atom
                 ?in-product ?out-product - product)
    :precondition (and (connect ?head ?tail ?pipe) (unitary ?pipe)
                       (on ?in ?head) (is-product ?in ?in-product)
                       (first ?out ?pipe) (is-product ?out ?out-product)
                       (may-interface ?in-product ?out-product))
    :effect (and (not (on ?in ?head)) (first ?in ?pipe) (last ?in ?pipe)
                 (not (first ?out ?pipe)) (not (last ?out ?pipe)) (on ?out ?tail)))

  (:action pop-start
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?met - batch-atom
                 ?in-product ?met-product - product)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (normal ?pipe)
                       (on ?in ?tail) (is-product ?in ?in-product)
                       (last ?met ?pipe) (is-product ?met ?met-product)
                       (may-interface ?in-product ?met-product))
    :effect (and (not (normal ?pipe)) (pop-updating ?pipe) (not (on ?in ?tail))
                 (not (last ?met ?pipe)) (last ?in ?pipe) (follow ?in ?met)))

  (:action pop-end
    :parameters (?pipe - pipe ?head ?tail - area ?out ?inner - batch-atom)
    :precondition (and (connect ?head ?tail ?pipe) (not-unitary ?pipe) (pop-updating ?pipe)
                       (first ?out ?pipe) (follow ?inner ?out))
    :effect (and (not (pop-updating ?pipe)) (normal ?pipe) (on ?out ?head)
                 (not (first ?out ?pipe)) (first ?inner ?pipe) (not (follow ?inner ?out))))

  (:action pop-unitarypipe
    :parameters (?pipe - pipe ?in - batch-atom ?head ?tail - area ?out - batch-atom
                 ?in-product ?out-product - product)
    :precondition (and (connect ?head ?tail ?pipe) (unitary ?pipe)
                       (on ?in ?tail) (is-product ?in ?in-product)
                       (last ?out ?pipe) (is-product ?out ?out-product)
                       (may-interface ?in-product ?out-product))
    :effect (and (not (on ?in ?tail)) (first ?in ?pipe) (last ?in ?pipe)
                 (not (first ?out ?pipe)) (not (last ?out ?pipe)) (on ?out ?head))))
