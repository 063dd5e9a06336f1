; Parts are cut from boards, whose wood and surface they inherit, and then finished. A high-speed
; saw is cheaper per cut than a saw, but a board must be loaded first. Varnish needs a smooth
; surface. Planing removes any finish, while grinding leaves traces of varnish.
(define (domain woodworking)
  (:requirements :strips :typing :action-costs)
  (:types
    aboardsize acolour apartsize awood machine surface treatmentstatus woodobj - object
    board part - woodobj
    glazer grinder highspeed-saw immersion-varnisher planer saw spray-varnisher - machine)
  (:constants
    natural - acolour
    small medium large - apartsize
    rough smooth verysmooth - surface
    untreated glazed varnished colourfragments - treatmentstatus)
  (:predicates
    (boardsize-successor ?shorter ?longer - aboardsize)
    (grind-treatment-change ?old ?new - treatmentstatus)
    (is-smooth ?surface - surface)
    (has-colour ?machine - machine ?colour - acolour)
    (goalsize ?part - part ?size - apartsize)
    (contains-part ?board - board ?part - part)
    (empty ?saw - highspeed-saw)
    (in-highspeed-saw ?board - board ?saw - highspeed-saw)
    (boardsize ?board - board ?length - aboardsize)
    (available ?piece - woodobj)
    (wood ?piece - woodobj ?wood - awood)
    (surface-condition ?piece - woodobj ?surface - surface)
    (unused ?part - part)
    (colour ?part - part ?colour - acolour)
    (treatment ?part - part ?finish - treatmentstatus))
  (:functions
    (glaze-cost ?part - part) - number
    (grind-cost ?part - part) - number
    (plane-cost ?part - part) - number
    (spray-varnish-cost ?part - part) - number
    (total-cost) - number)

  (:action load-highspeed-saw
    :parameters (?board - board ?saw - highspeed-saw)
    :precondition (and (available ?board) (empty ?saw))
    :effect (and (not (available ?board)) (not (empty ?saw)) (in-highspeed-saw ?board ?saw)
                 (increase (total-cost) 30)))

  (:action unload-highspeed-saw
    :parameters (?board - board ?saw - highspeed-saw)
    :precondition (in-highspeed-saw ?board ?saw)
    :effect (and (not (in-highspeed-saw ?board ?saw)) (available ?board) (empty ?saw)
                 (increase (total-cost) 10)))

  (:action cut-board-small
    :parameters (?board - board ?part - part ?saw - highspeed-saw ?wood - awood ?surface - surface
                 ?old ?new - aboardsize)
    :precondition (and (goalsize ?part small) (unused ?part) (in-highspeed-saw ?board ?saw)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 10)))

  (:action cut-board-medium
    :parameters (?board - board ?part - part ?saw - highspeed-saw ?wood - awood ?surface - surface
                 ?old ?one-more ?new - aboardsize)
    :precondition (and (goalsize ?part medium) (unused ?part) (in-highspeed-saw ?board ?saw)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?one-more) (boardsize-successor ?one-more ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 10)))

  (:action cut-board-large
    :parameters (?board - board ?part - part ?saw - highspeed-saw ?wood - awood ?surface - surface
                 ?old ?one-more ?two-more ?new - aboardsize)
    :precondition (and (goalsize ?part large) (unused ?part) (in-highspeed-saw ?board ?saw)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?one-more)
                       (boardsize-successor ?one-more ?two-more)
                       (boardsize-successor ?two-more ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 10)))

  (:action do-saw-small
    :parameters (?board - board ?part - part ?saw - saw ?wood - awood ?surface - surface
                 ?old ?new - aboardsize)
    :precondition (and (goalsize ?part small) (unused ?part) (available ?board)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 30)))

  (:action do-saw-medium
    :parameters (?board - board ?part - part ?saw - saw ?wood - awood ?surface - surface
                 ?old ?one-more ?new - aboardsize)
    :precondition (and (goalsize ?part medium) (unused ?part) (available ?board)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?one-more) (boardsize-successor ?one-more ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 30)))

  (:action do-saw-large
    :parameters (?board - board ?part - part ?saw - saw ?wood - awood ?surface - surface
                 ?old ?one-more ?two-more ?new - aboardsize)
    :precondition (and (goalsize ?part large) (unused ?part) (available ?board)
                       (wood ?board ?wood) (surface-condition ?board ?surface)
                       (boardsize ?board ?old)
                       (boardsize-successor ?new ?one-more)
                       (boardsize-successor ?one-more ?two-more)
                       (boardsize-successor ?two-more ?old))
    :effect (and (not (boardsize ?board ?old)) (boardsize ?board ?new)
                 (not (unused ?part)) (available ?part) (wood ?part ?wood)
                 (surface-condition ?part ?surface) (colour ?part natural)
                 (treatment ?part untreated) (increase (total-cost) 30)))

  (:action do-plane
    :parameters (?part - part ?machine - planer ?surface - surface ?colour - acolour
                 ?finish - treatmentstatus)
    :precondition (and (available ?part) (surface-condition ?part ?surface)
                       (colour ?part ?colour) (treatment ?part ?finish))
    :effect (and (not (surface-condition ?part ?surface)) (surface-condition ?part smooth)
                 (not (colour ?part ?colour)) (colour ?part natural)
                 (not (treatment ?part ?finish)) (treatment ?part untreated)
                 (increase (total-cost) (plane-cost ?part))))

  (:action do-grind
    :parameters (?part - part ?machine - grinder ?surface - surface ?colour - acolour
                 ?finish ?remains - treatmentstatus)
    :precondition (and (is-smooth ?surface) (grind-treatment-change ?finish ?remains)
                       (available ?part) (surface-condition ?part ?surface)
                       (colour ?part ?colour) (treatment ?part ?finish))
    :effect (and (not (surface-condition ?part ?surface)) (surface-condition ?part verysmooth)
                 (not (colour ?part ?colour)) (colour ?part natural)
                 (not (treatment ?part ?finish)) (treatment ?part ?remains)
                 (increase (total-cost) (grind-cost ?part))))

  (:action do-glaze
    :parameters (?part - part ?machine - glazer ?colour - acolour)
    :precondition (and (has-colour ?machine ?colour) (available ?part) (treatment ?part untreated))
    :effect (and (not (colour ?part natural)) (colour ?part ?colour)
                 (not (treatment ?part untreated)) (treatment ?part glazed)
                 (increase (total-cost) (glaze-cost ?part))))

  (:action do-immersion-varnish
    :parameters (?part - part ?machine - immersion-varnisher ?colour - acolour ?surface - surface)
    :precondition (and (has-colour ?machine ?colour) (available ?part) (treatment ?part untreated)
                       (is-smooth ?surface) (surface-condition ?part ?surface))
    :effect (and (not (colour ?part natural)) (colour ?part ?colour)
                 (not (treatment ?part untreated)) (treatment ?part varnished)
                 (increase (total-cost) 10)))

  (:action do-spray-varnish
    :parameters (?part - part ?machine - spray-varnisher ?colour - acolour ?surface - surface)
    :precondition (and (has-colour ?machine ?colour) (available ?part) (treatment ?part untreated)
                       (is-smooth ?surface) (surface-condition ?part ?surface))
    :effect (and (not (colour ?part natural)) (colour ?part ?colour)
                 (not (treatment ?part untreated)) (treatment ?part varnished)
                 (increase (total-cost) (spray-varnish-cost ?part)))))
