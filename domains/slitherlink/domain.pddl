; Link neighbouring nodes into a loop. A link uses up one unit of capacity of the cell on either side.
; An action's name gives the degrees that its two nodes have before it. Only the first link may join
; two untouched nodes, so all links form one line.
(define (domain slitherlink)
  (:requirements :strips :typing :negative-preconditions)
  (:types node cell cell-capacity-level)
  (:predicates
    (cell-edge ?one ?other - cell ?a ?b - node)
    (cell-capacity-inc ?level ?successor - cell-capacity-level)
    (cell-capacity ?cell - cell ?level - cell-capacity-level)
    (linked ?a ?b - node)
    (node-degree0 ?node - node)
    (node-degree1 ?node - node)
    (node-degree2 ?node - node)
    (disable-link-0-0))

  (:action link-0-0
    :parameters (?a ?b - node ?one - cell ?one-old ?one-new - cell-capacity-level ?other - cell
                 ?other-old ?other-new - cell-capacity-level)
    :precondition (and (cell-edge ?one ?other ?a ?b) (not (linked ?a ?b))
                       (node-degree0 ?a) (node-degree0 ?b) (not (disable-link-0-0))
                       (cell-capacity ?one ?one-old) (cell-capacity-inc ?one-new ?one-old)
                       (cell-capacity ?other ?other-old) (cell-capacity-inc ?other-new ?other-old))
    :effect (and (linked ?a ?b) (disable-link-0-0)
                 (not (node-degree0 ?a)) (node-degree1 ?a) (not (node-degree0 ?b))
                 (node-degree1 ?b)
                 (not (cell-capacity ?one ?one-old)) (cell-capacity ?one ?one-new)
                 (not (cell-capacity ?other ?other-old)) (cell-capacity ?other ?other-new)))

  (:action link-0-1
    :parameters (?a ?b - node ?one - cell ?one-old ?one-new - cell-capacity-level ?other - cell
                 ?other-old ?other-new - cell-capacity-level)
    :precondition (and (cell-edge ?one ?other ?a ?b) (not (linked ?a ?b))
                       (node-degree0 ?a) (node-degree1 ?b)
                       (cell-capacity ?one ?one-old) (cell-capacity-inc ?one-new ?one-old)
                       (cell-capacity ?other ?other-old) (cell-capacity-inc ?other-new ?other-old))
    :effect (and (linked ?a ?b)
                 (not (node-degree0 ?a)) (node-degree1 ?a) (not (node-degree1 ?b))
                 (node-degree2 ?b)
                 (not (cell-capacity ?one ?one-old)) (cell-capacity ?one ?one-new)
                 (not (cell-capacity ?other ?other-old)) (cell-capacity ?other ?other-new)))

  (:action link-1-0
    :parameters (?a ?b - node ?one - cell ?one-old ?one-new - cell-capacity-level ?other - cell
                 ?other-old ?other-new - cell-capacity-level)
    :precondition (and (cell-edge ?one ?other ?a ?b) (not (linked ?a ?b))
                       (node-degree1 ?a) (node-degree0 ?b)
                       (cell-capacity ?one ?one-old) (cell-capacity-inc ?one-new ?one-old)
                       (cell-capacity ?other ?other-old) (cell-capacity-inc ?other-new ?other-old))
    :effect (and (linked ?a ?b)
                 (not (node-degree1 ?a)) (node-degree2 ?a) (not (node-degree0 ?b))
                 (node-degree1 ?b)
                 (not (cell-capacity ?one ?one-old)) (cell-capacity ?one ?one-new)
                 (not (cell-capacity ?other ?other-old)) (cell-capacity ?other ?other-new)))

  (:action link-1-1
    :parameters (?a ?b - node ?one - cell ?one-old ?one-new - cell-capacity-level ?other - cell
                 ?other-old ?other-new - cell-capacity-level)
    :precondition (and (cell-edge ?one ?other ?a ?b) (not (linked ?a ?b))
                       (node-degree1 ?a) (node-degree1 ?b)
                       (cell-capacity ?one ?one-old) (cell-capacity-inc ?one-new ?one-old)
                       (cell-capacity ?other ?other-old) (cell-capacity-inc ?other-new ?other-old))
    :effect (and (linked ?a ?b)
                 (not (node-degree1 ?a)) (node-degree2 ?a) (not (node-degree1 ?b))
                 (node-degree2 ?b)
                 (not (cell-capacity ?one ?one-old)) (cell-capacity ?one ?one-new)
                 (not (cell-capacity ?other ?other-old)) (cell-capacity ?other ?other-new))))
