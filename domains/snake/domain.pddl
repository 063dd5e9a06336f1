; The snake's head enters a free neighbouring cell. Its tail follows, unless there was an apple
; (a "point") to eat. Eating puts the next apple of a fixed list on the board, until the list
; reaches its end, the dummy.
(define (domain snake)
  (:requirements :strips :equality :negative-preconditions)
  (:constants dummypoint)
  (:predicates
    (isadjacent ?here ?there)
    (nextspawn ?apple ?later)
    (spawn ?apple)
    (ispoint ?cell)
    (blocked ?cell)
    (headsnake ?cell)
    (tailsnake ?cell)
    (nextsnake ?front ?behind))

  (:action move
    :parameters (?here ?there ?tail ?before-tail)
    :precondition (and (isadjacent ?here ?there) (headsnake ?here) (not (blocked ?there))
                       (not (ispoint ?there)) (tailsnake ?tail) (nextsnake ?before-tail ?tail))
    :effect (and (not (headsnake ?here)) (headsnake ?there)
                 (nextsnake ?there ?here) (blocked ?there)
                 (not (tailsnake ?tail)) (tailsnake ?before-tail)
                 (not (nextsnake ?before-tail ?tail)) (not (blocked ?tail))))

  (:action move-and-eat-spawn
    :parameters (?here ?there ?apple ?later)
    :precondition (and (isadjacent ?here ?there) (headsnake ?here) (not (blocked ?there))
                       (ispoint ?there) (spawn ?apple) (nextspawn ?apple ?later)
                       (not (= ?apple dummypoint)))
    :effect (and (not (headsnake ?here)) (headsnake ?there)
                 (nextsnake ?there ?here) (blocked ?there) (not (ispoint ?there))
                 (not (spawn ?apple)) (ispoint ?apple) (spawn ?later)))

  (:action move-and-eat-no-spawn
    :parameters (?here ?there)
    :precondition (and (isadjacent ?here ?there) (headsnake ?here) (not (blocked ?there))
                       (ispoint ?there) (spawn dummypoint))
    :effect (and (not (headsnake ?here)) (headsnake ?there)
                 (nextsnake ?there ?here) (blocked ?there) (not (ispoint ?there)))))
