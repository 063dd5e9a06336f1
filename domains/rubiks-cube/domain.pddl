; Rubik's cube, with a quarter turn of each face and its reverse. The corners ("cubes") 1 to 4 are on
; the left, 1, 2, 5 and 6 in front, and the odd ones on top. An edge is named after its two corners.
; A piece's arguments are the colours that it shows up or down, to the front or back, and to the left
; or right, in this order. An edge has only two of them.
(define (domain rubiks-cube)
  (:requirements :adl)
  (:predicates
    (cube1 ?a ?b ?c) (cube2 ?a ?b ?c) (cube3 ?a ?b ?c) (cube4 ?a ?b ?c)
    (cube5 ?a ?b ?c) (cube6 ?a ?b ?c) (cube7 ?a ?b ?c) (cube8 ?a ?b ?c)
    (edge12 ?a ?b) (edge13 ?a ?b) (edge15 ?a ?b) (edge24 ?a ?b)
    (edge26 ?a ?b) (edge34 ?a ?b) (edge37 ?a ?b) (edge48 ?a ?b)
    (edge56 ?a ?b) (edge57 ?a ?b) (edge68 ?a ?b) (edge78 ?a ?b))

  (:action u
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube3 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube7 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube5 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube1 ?a ?c ?b))))
      (forall (?a ?b) (when (edge13 ?a ?b) (and (not (edge13 ?a ?b)) (edge37 ?a ?b))))
      (forall (?a ?b) (when (edge37 ?a ?b) (and (not (edge37 ?a ?b)) (edge57 ?a ?b))))
      (forall (?a ?b) (when (edge57 ?a ?b) (and (not (edge57 ?a ?b)) (edge15 ?a ?b))))
      (forall (?a ?b) (when (edge15 ?a ?b) (and (not (edge15 ?a ?b)) (edge13 ?a ?b))))))

  (:action urev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube5 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube7 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube3 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube1 ?a ?c ?b))))
      (forall (?a ?b) (when (edge15 ?a ?b) (and (not (edge15 ?a ?b)) (edge57 ?a ?b))))
      (forall (?a ?b) (when (edge57 ?a ?b) (and (not (edge57 ?a ?b)) (edge37 ?a ?b))))
      (forall (?a ?b) (when (edge37 ?a ?b) (and (not (edge37 ?a ?b)) (edge13 ?a ?b))))
      (forall (?a ?b) (when (edge13 ?a ?b) (and (not (edge13 ?a ?b)) (edge15 ?a ?b))))))

  (:action d
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube6 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube8 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube4 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube2 ?a ?c ?b))))
      (forall (?a ?b) (when (edge26 ?a ?b) (and (not (edge26 ?a ?b)) (edge68 ?a ?b))))
      (forall (?a ?b) (when (edge68 ?a ?b) (and (not (edge68 ?a ?b)) (edge48 ?a ?b))))
      (forall (?a ?b) (when (edge48 ?a ?b) (and (not (edge48 ?a ?b)) (edge24 ?a ?b))))
      (forall (?a ?b) (when (edge24 ?a ?b) (and (not (edge24 ?a ?b)) (edge26 ?a ?b))))))

  (:action drev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube4 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube8 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube6 ?a ?c ?b))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube2 ?a ?c ?b))))
      (forall (?a ?b) (when (edge24 ?a ?b) (and (not (edge24 ?a ?b)) (edge48 ?a ?b))))
      (forall (?a ?b) (when (edge48 ?a ?b) (and (not (edge48 ?a ?b)) (edge68 ?a ?b))))
      (forall (?a ?b) (when (edge68 ?a ?b) (and (not (edge68 ?a ?b)) (edge26 ?a ?b))))
      (forall (?a ?b) (when (edge26 ?a ?b) (and (not (edge26 ?a ?b)) (edge24 ?a ?b))))))

  (:action f
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube5 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube6 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube2 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube1 ?c ?b ?a))))
      (forall (?a ?b) (when (edge15 ?a ?b) (and (not (edge15 ?a ?b)) (edge56 ?b ?a))))
      (forall (?a ?b) (when (edge56 ?a ?b) (and (not (edge56 ?a ?b)) (edge26 ?b ?a))))
      (forall (?a ?b) (when (edge26 ?a ?b) (and (not (edge26 ?a ?b)) (edge12 ?b ?a))))
      (forall (?a ?b) (when (edge12 ?a ?b) (and (not (edge12 ?a ?b)) (edge15 ?b ?a))))))

  (:action frev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube2 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube6 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube5 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube1 ?c ?b ?a))))
      (forall (?a ?b) (when (edge12 ?a ?b) (and (not (edge12 ?a ?b)) (edge26 ?b ?a))))
      (forall (?a ?b) (when (edge26 ?a ?b) (and (not (edge26 ?a ?b)) (edge56 ?b ?a))))
      (forall (?a ?b) (when (edge56 ?a ?b) (and (not (edge56 ?a ?b)) (edge15 ?b ?a))))
      (forall (?a ?b) (when (edge15 ?a ?b) (and (not (edge15 ?a ?b)) (edge12 ?b ?a))))))

  (:action b
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube4 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube8 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube7 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube3 ?c ?b ?a))))
      (forall (?a ?b) (when (edge34 ?a ?b) (and (not (edge34 ?a ?b)) (edge48 ?b ?a))))
      (forall (?a ?b) (when (edge48 ?a ?b) (and (not (edge48 ?a ?b)) (edge78 ?b ?a))))
      (forall (?a ?b) (when (edge78 ?a ?b) (and (not (edge78 ?a ?b)) (edge37 ?b ?a))))
      (forall (?a ?b) (when (edge37 ?a ?b) (and (not (edge37 ?a ?b)) (edge34 ?b ?a))))))

  (:action brev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube7 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube8 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube4 ?c ?b ?a))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube3 ?c ?b ?a))))
      (forall (?a ?b) (when (edge37 ?a ?b) (and (not (edge37 ?a ?b)) (edge78 ?b ?a))))
      (forall (?a ?b) (when (edge78 ?a ?b) (and (not (edge78 ?a ?b)) (edge48 ?b ?a))))
      (forall (?a ?b) (when (edge48 ?a ?b) (and (not (edge48 ?a ?b)) (edge34 ?b ?a))))
      (forall (?a ?b) (when (edge34 ?a ?b) (and (not (edge34 ?a ?b)) (edge37 ?b ?a))))))

  (:action l
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube2 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube4 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube3 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube1 ?b ?a ?c))))
      (forall (?a ?b) (when (edge12 ?a ?b) (and (not (edge12 ?a ?b)) (edge24 ?a ?b))))
      (forall (?a ?b) (when (edge24 ?a ?b) (and (not (edge24 ?a ?b)) (edge34 ?a ?b))))
      (forall (?a ?b) (when (edge34 ?a ?b) (and (not (edge34 ?a ?b)) (edge13 ?a ?b))))
      (forall (?a ?b) (when (edge13 ?a ?b) (and (not (edge13 ?a ?b)) (edge12 ?a ?b))))))

  (:action lrev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube1 ?a ?b ?c) (and (not (cube1 ?a ?b ?c)) (cube3 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube3 ?a ?b ?c) (and (not (cube3 ?a ?b ?c)) (cube4 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube4 ?a ?b ?c) (and (not (cube4 ?a ?b ?c)) (cube2 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube2 ?a ?b ?c) (and (not (cube2 ?a ?b ?c)) (cube1 ?b ?a ?c))))
      (forall (?a ?b) (when (edge13 ?a ?b) (and (not (edge13 ?a ?b)) (edge34 ?a ?b))))
      (forall (?a ?b) (when (edge34 ?a ?b) (and (not (edge34 ?a ?b)) (edge24 ?a ?b))))
      (forall (?a ?b) (when (edge24 ?a ?b) (and (not (edge24 ?a ?b)) (edge12 ?a ?b))))
      (forall (?a ?b) (when (edge12 ?a ?b) (and (not (edge12 ?a ?b)) (edge13 ?a ?b))))))

  (:action r
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube7 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube8 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube6 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube5 ?b ?a ?c))))
      (forall (?a ?b) (when (edge57 ?a ?b) (and (not (edge57 ?a ?b)) (edge78 ?a ?b))))
      (forall (?a ?b) (when (edge78 ?a ?b) (and (not (edge78 ?a ?b)) (edge68 ?a ?b))))
      (forall (?a ?b) (when (edge68 ?a ?b) (and (not (edge68 ?a ?b)) (edge56 ?a ?b))))
      (forall (?a ?b) (when (edge56 ?a ?b) (and (not (edge56 ?a ?b)) (edge57 ?a ?b))))))

  (:action rrev
    :parameters ()
    :precondition (and)
    :effect (and
      (forall (?a ?b ?c) (when (cube5 ?a ?b ?c) (and (not (cube5 ?a ?b ?c)) (cube6 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube6 ?a ?b ?c) (and (not (cube6 ?a ?b ?c)) (cube8 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube8 ?a ?b ?c) (and (not (cube8 ?a ?b ?c)) (cube7 ?b ?a ?c))))
      (forall (?a ?b ?c) (when (cube7 ?a ?b ?c) (and (not (cube7 ?a ?b ?c)) (cube5 ?b ?a ?c))))
      (forall (?a ?b) (when (edge56 ?a ?b) (and (not (edge56 ?a ?b)) (edge68 ?a ?b))))
      (forall (?a ?b) (when (edge68 ?a ?b) (and (not (edge68 ?a ?b)) (edge78 ?a ?b))))
      (forall (?a ?b) (when (edge78 ?a ?b) (and (not (edge78 ?a ?b)) (edge57 ?a ?b))))
      (forall (?a ?b) (when (edge57 ?a ?b) (and (not (edge57 ?a ?b)) (edge56 ?a ?b)))))))
