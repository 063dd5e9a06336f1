; A genome is a ring of genes, each normal or inverted. Inverting a stretch of it costs 1. Moving a
; stretch elsewhere, inverted or not, costs 2. Each such edit is spelt out in many small actions.
(define (domain genome-edit-distance)
  (:requirements :strips :equality :negative-preconditions :action-costs)
  (:predicates
    ; The ring, clockwise.
    (cw ?gene ?next) (normal ?gene) (inverted ?gene)
    ; The stretch that is cut out.
    (s-first ?gene) (s-next ?gene ?next) (s-last ?gene)
    ; The genes on either side of the open gap, and the one that the stretch used to follow.
    (cut-point-1 ?before) (cut-point-2 ?beyond) (splice-point-1 ?before) (splice-point-2 ?beyond)
    (last-cut-point ?before)
    ; The stages of an edit.
    (idle) (cutting) (have-cut)
    (splicing) (splice-next ?gene) (splicing-last)
    (inverse-splicing) (inverse-splice-next ?gene) (inverse-splicing-last)
    (finished)
    ; No action uses these, but the competition's problems may.
    (present ?gene) (free ?gene) (gone ?gene) (duplicate ?one ?other) (swappable ?one ?other))
  (:functions (total-cost) - number)

  (:action invert-single-gene-a
    :parameters (?gene)
    :precondition (and (idle) (normal ?gene))
    :effect (and (not (normal ?gene)) (inverted ?gene) (increase (total-cost) 1)))

  (:action invert-single-gene-b
    :parameters (?gene)
    :precondition (and (idle) (inverted ?gene))
    :effect (and (not (inverted ?gene)) (normal ?gene) (increase (total-cost) 1)))

  ; Cut a stretch out, gene by gene, and close the ring behind it.
  (:action begin-cut
    :parameters (?before ?first)
    :precondition (and (idle) (cw ?before ?first) (not (= ?before ?first)))
    :effect (and (not (idle)) (cutting) (not (cw ?before ?first))
                 (cut-point-1 ?before) (last-cut-point ?before) (s-first ?first) (s-last ?first)))

  (:action continue-cut
    :parameters (?gene ?next)
    :precondition (and (cutting) (s-last ?gene) (cw ?gene ?next) (not (= ?gene ?next)))
    :effect (and (not (cw ?gene ?next)) (s-next ?gene ?next) (not (s-last ?gene)) (s-last ?next)))

  (:action end-cut-1
    :parameters (?last ?beyond)
    :precondition (and (cutting) (s-last ?last) (cw ?last ?beyond) (not (= ?last ?beyond)))
    :effect (and (not (cw ?last ?beyond)) (cut-point-2 ?beyond)))

  (:action end-cut-2
    :parameters (?before ?beyond)
    :precondition (and (cutting) (cut-point-1 ?before) (cut-point-2 ?beyond))
    :effect (and (not (cutting)) (have-cut) (cw ?before ?beyond)
                 (not (cut-point-1 ?before)) (not (cut-point-2 ?beyond))))

  ; Put the stretch back anywhere, from its first gene on.
  (:action begin-transpose-splice
    :parameters (?before ?beyond)
    :precondition (and (have-cut) (cw ?before ?beyond) (not (= ?before ?beyond)))
    :effect (and (not (have-cut)) (splicing) (not (cw ?before ?beyond))
                 (splice-point-1 ?before) (splice-point-2 ?beyond) (increase (total-cost) 2)))

  (:action continue-splice-1
    :parameters (?gene ?next)
    :precondition (and (splicing) (s-first ?gene) (s-next ?gene ?next))
    :effect (and (not (splicing)) (splice-next ?gene)
                 (not (s-next ?gene ?next)) (not (s-first ?gene)) (s-first ?next)))

  (:action continue-splice-2
    :parameters (?gene ?before)
    :precondition (and (splice-next ?gene) (splice-point-1 ?before))
    :effect (and (not (splice-next ?gene)) (splicing) (cw ?before ?gene)
                 (not (splice-point-1 ?before)) (splice-point-1 ?gene)))

  (:action end-splice-1
    :parameters (?gene ?before)
    :precondition (and (splicing) (s-first ?gene) (s-last ?gene) (splice-point-1 ?before))
    :effect (and (not (splicing)) (splicing-last) (cw ?before ?gene)
                 (not (s-first ?gene)) (not (s-last ?gene))
                 (not (splice-point-1 ?before)) (splice-point-1 ?gene)))

  (:action end-splice-2
    :parameters (?gene ?beyond)
    :precondition (and (splicing-last) (splice-point-1 ?gene) (splice-point-2 ?beyond))
    :effect (and (not (splicing-last)) (finished) (cw ?gene ?beyond)
                 (not (splice-point-1 ?gene)) (not (splice-point-2 ?beyond))))

  ; Put the stretch back from its last gene on, with each gene inverted. That is cheaper where it was.
  (:action begin-transverse-splice
    :parameters (?before ?beyond)
    :precondition (and (have-cut) (cw ?before ?beyond) (not (= ?before ?beyond)))
    :effect (and (not (have-cut)) (inverse-splicing) (not (cw ?before ?beyond))
                 (splice-point-1 ?before) (splice-point-2 ?beyond) (increase (total-cost) 2)))

  (:action begin-inverse-splice
    :parameters (?before ?beyond)
    :precondition (and (have-cut) (cw ?before ?beyond) (not (= ?before ?beyond))
                       (last-cut-point ?before))
    :effect (and (not (have-cut)) (inverse-splicing) (not (cw ?before ?beyond))
                 (splice-point-1 ?before) (splice-point-2 ?beyond) (increase (total-cost) 1)))

  (:action begin-inverse-splice-special-case
    :parameters (?only)
    :precondition (and (have-cut) (cw ?only ?only) (last-cut-point ?only))
    :effect (and (not (have-cut)) (inverse-splicing) (not (cw ?only ?only))
                 (splice-point-1 ?only) (splice-point-2 ?only) (increase (total-cost) 1)))

  (:action continue-inverse-splice-1a
    :parameters (?gene ?previous)
    :precondition (and (inverse-splicing) (s-last ?gene) (s-next ?previous ?gene) (normal ?gene))
    :effect (and (not (inverse-splicing)) (inverse-splice-next ?gene)
                 (not (s-next ?previous ?gene)) (not (s-last ?gene)) (s-last ?previous)
                 (not (normal ?gene)) (inverted ?gene)))

  (:action continue-inverse-splice-1b
    :parameters (?gene ?previous)
    :precondition (and (inverse-splicing) (s-last ?gene) (s-next ?previous ?gene) (inverted ?gene))
    :effect (and (not (inverse-splicing)) (inverse-splice-next ?gene)
                 (not (s-next ?previous ?gene)) (not (s-last ?gene)) (s-last ?previous)
                 (not (inverted ?gene)) (normal ?gene)))

  (:action continue-inverse-splice-2
    :parameters (?gene ?before)
    :precondition (and (inverse-splice-next ?gene) (splice-point-1 ?before))
    :effect (and (not (inverse-splice-next ?gene)) (inverse-splicing) (cw ?before ?gene)
                 (not (splice-point-1 ?before)) (splice-point-1 ?gene)))

  (:action end-inverse-splice-1a
    :parameters (?gene ?before)
    :precondition (and (inverse-splicing) (s-first ?gene) (s-last ?gene) (splice-point-1 ?before)
                       (normal ?gene))
    :effect (and (not (inverse-splicing)) (inverse-splicing-last) (cw ?before ?gene)
                 (not (s-first ?gene)) (not (s-last ?gene))
                 (not (splice-point-1 ?before)) (splice-point-1 ?gene)
                 (not (normal ?gene)) (inverted ?gene)))

  (:action end-inverse-splice-1b
    :parameters (?gene ?before)
    :precondition (and (inverse-splicing) (s-first ?gene) (s-last ?gene) (splice-point-1 ?before)
                       (inverted ?gene))
    :effect (and (not (inverse-splicing)) (inverse-splicing-last) (cw ?before ?gene)
                 (not (s-first ?gene)) (not (s-last ?gene))
                 (not (splice-point-1 ?before)) (splice-point-1 ?gene)
                 (not (inverted ?gene)) (normal ?gene)))

  (:action end-inverse-splice-2
    :parameters (?gene ?beyond)
    :precondition (and (inverse-splicing-last) (splice-point-1 ?gene) (splice-point-2 ?beyond))
    :effect (and (not (inverse-splicing-last)) (finished) (cw ?gene ?beyond)
                 (not (splice-point-1 ?gene)) (not (splice-point-2 ?beyond))))

  (:action reset-1
    :parameters (?before)
    :precondition (and (finished) (last-cut-point ?before))
    :effect (and (not (finished)) (idle) (not (last-cut-point ?before)))))
