; Transport under misleading names. Vehicles (pleasure) carry cargos (pain) between places (food)
; along roads (eats), and a drive burns one unit of the fuel that lies at its start. `craves` is
; "at" and `fears` is "in". `locale` gives a place's fuel (province), and `harmony` a vehicle's free
; space (planet). `attacks` and `orbits` lead from an amount of each to the next higher one.
(define (domain mystery-prime-strips)
  (:requirements :strips :equality :negative-preconditions)
  (:predicates
    (food ?place)
    (pleasure ?vehicle)
    (pain ?cargo)
    (province ?fuel)
    (planet ?space)
    (eats ?here ?there)
    (attacks ?fuel ?more)
    (orbits ?space ?more)
    (craves ?thing ?place)
    (fears ?cargo ?vehicle)
    (locale ?place ?fuel)
    (harmony ?vehicle ?space))

  ; Drive.
  (:action feast
    :parameters (?vehicle ?here ?there ?less ?fuel)
    :precondition (and (pleasure ?vehicle) (food ?here) (food ?there) (eats ?here ?there)
                       (craves ?vehicle ?here) (locale ?here ?fuel) (attacks ?less ?fuel))
    :effect (and (not (craves ?vehicle ?here)) (craves ?vehicle ?there)
                 (not (locale ?here ?fuel)) (locale ?here ?less)))

  ; Load.
  (:action overcome
    :parameters (?cargo ?vehicle ?place ?less ?space)
    :precondition (and (pain ?cargo) (pleasure ?vehicle) (food ?place) (planet ?less) (planet ?space)
                       (craves ?vehicle ?place) (craves ?cargo ?place)
                       (harmony ?vehicle ?space) (orbits ?less ?space))
    :effect (and (not (craves ?cargo ?place)) (fears ?cargo ?vehicle)
                 (not (harmony ?vehicle ?space)) (harmony ?vehicle ?less)))

  ; Unload.
  (:action succumb
    :parameters (?cargo ?vehicle ?place ?space ?more)
    :precondition (and (pain ?cargo) (pleasure ?vehicle) (food ?place)
                       (craves ?vehicle ?place) (fears ?cargo ?vehicle)
                       (harmony ?vehicle ?space) (orbits ?space ?more))
    :effect (and (not (fears ?cargo ?vehicle)) (craves ?cargo ?place)
                 (not (harmony ?vehicle ?space)) (harmony ?vehicle ?more)))

  ; Send one unit of fuel from a place that has at least two to any other.
  (:action drink
    :parameters (?source ?target ?supply ?less ?least ?fuel ?more)
    :precondition (and (locale ?source ?supply) (attacks ?less ?supply) (attacks ?least ?less)
                       (locale ?target ?fuel) (attacks ?fuel ?more) (not (= ?source ?target)))
    :effect (and (not (locale ?source ?supply)) (locale ?source ?less)
                 (not (locale ?target ?fuel)) (locale ?target ?more))))
