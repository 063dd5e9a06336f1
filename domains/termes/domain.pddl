; A robot carries one block, and climbs up or down by one block at a time. It stacks blocks beside
; itself, at its own level. The depot supplies blocks, takes them back, and stays flat.
(define (domain termes)
  (:requirements :strips :typing :negative-preconditions)
  (:types numb position)
  (:predicates
    (succ ?higher ?lower - numb)
    (neighbor ?here ?there - position)
    (is-depot ?cell - position)
    (height ?cell - position ?level - numb)
    (at ?cell - position)
    (has-block))

  (:action create-block
    :parameters (?here - position)
    :precondition (and (is-depot ?here) (at ?here) (not (has-block)))
    :effect (has-block))

  (:action destroy-block
    :parameters (?here - position)
    :precondition (and (is-depot ?here) (at ?here) (has-block))
    :effect (not (has-block)))

  (:action move
    :parameters (?here ?there - position ?level - numb)
    :precondition (and (neighbor ?here ?there) (at ?here)
                       (height ?here ?level) (height ?there ?level))
    :effect (and (not (at ?here)) (at ?there)))

  (:action move-up
    :parameters (?here - position ?lower - numb ?there - position ?higher - numb)
    :precondition (and (neighbor ?here ?there) (succ ?higher ?lower) (at ?here)
                       (height ?here ?lower) (height ?there ?higher))
    :effect (and (not (at ?here)) (at ?there)))

  (:action move-down
    :parameters (?here - position ?higher - numb ?there - position ?lower - numb)
    :precondition (and (neighbor ?here ?there) (succ ?higher ?lower) (at ?here)
                       (height ?here ?higher) (height ?there ?lower))
    :effect (and (not (at ?here)) (at ?there)))

  (:action place-block
    :parameters (?here ?there - position ?lower ?higher - numb)
    :precondition (and (neighbor ?here ?there) (succ ?higher ?lower) (at ?here)
                       (height ?here ?lower) (height ?there ?lower)
                       (has-block) (not (is-depot ?there)))
    :effect (and (not (has-block)) (not (height ?there ?lower)) (height ?there ?higher)))

  (:action remove-block
    :parameters (?here ?there - position ?higher ?lower - numb)
    :precondition (and (neighbor ?here ?there) (succ ?higher ?lower) (at ?here)
                       (height ?here ?lower) (height ?there ?higher) (not (has-block)))
    :effect (and (has-block) (not (height ?there ?higher)) (height ?there ?lower))))
