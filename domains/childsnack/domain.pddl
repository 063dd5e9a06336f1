; Sandwiches are made in the kitchen and travel to the tables on trays. An allergic child
; takes only one that was made as gluten-free, from gluten-free bread and filling.
(define (domain child-snack)
  (:requirements :strips :typing)
  (:types bread-portion child content-portion place sandwich tray)
  (:constants kitchen - place)
  (:predicates
    (allergic_gluten ?child - child)
    (not_allergic_gluten ?child - child)
    (waiting ?child - child ?place - place)
    (no_gluten_bread ?bread - bread-portion)
    (no_gluten_content ?filling - content-portion)
    (at_kitchen_bread ?bread - bread-portion)
    (at_kitchen_content ?filling - content-portion)
    (notexist ?snack - sandwich)
    (no_gluten_sandwich ?snack - sandwich)
    (at_kitchen_sandwich ?snack - sandwich)
    (ontray ?snack - sandwich ?tray - tray)
    (at ?tray - tray ?place - place)
    (served ?child - child))

  (:action make_sandwich
    :parameters (?snack - sandwich ?bread - bread-portion ?filling - content-portion)
    :precondition (and (notexist ?snack) (at_kitchen_bread ?bread) (at_kitchen_content ?filling))
    :effect (and (not (notexist ?snack)) (not (at_kitchen_bread ?bread))
                 (not (at_kitchen_content ?filling)) (at_kitchen_sandwich ?snack)))

  (:action make_sandwich_no_gluten
    :parameters (?snack - sandwich ?bread - bread-portion ?filling - content-portion)
    :precondition (and (no_gluten_bread ?bread) (no_gluten_content ?filling)
                       (notexist ?snack) (at_kitchen_bread ?bread) (at_kitchen_content ?filling))
    :effect (and (not (notexist ?snack)) (not (at_kitchen_bread ?bread))
                 (not (at_kitchen_content ?filling)) (at_kitchen_sandwich ?snack)
                 (no_gluten_sandwich ?snack)))

  (:action put_on_tray
    :parameters (?snack - sandwich ?tray - tray)
    :precondition (and (at ?tray kitchen) (at_kitchen_sandwich ?snack))
    :effect (and (not (at_kitchen_sandwich ?snack)) (ontray ?snack ?tray)))

  (:action move_tray
    :parameters (?tray - tray ?here ?there - place)
    :precondition (at ?tray ?here)
    :effect (and (not (at ?tray ?here)) (at ?tray ?there)))

  (:action serve_sandwich
    :parameters (?snack - sandwich ?child - child ?tray - tray ?place - place)
    :precondition (and (not_allergic_gluten ?child) (waiting ?child ?place)
                       (at ?tray ?place) (ontray ?snack ?tray))
    :effect (and (not (ontray ?snack ?tray)) (served ?child)))

  (:action serve_sandwich_no_gluten
    :parameters (?snack - sandwich ?child - child ?tray - tray ?place - place)
    :precondition (and (allergic_gluten ?child) (waiting ?child ?place)
                       (at ?tray ?place) (ontray ?snack ?tray) (no_gluten_sandwich ?snack))
    :effect (and (not (ontray ?snack ?tray)) (served ?child))))
