; Trucks drive within a city and airplanes fly between airports. Both hold any number of packages.
(define (domain logistics-strips)
  (:requirements :strips)
  (:predicates
    (obj ?package)
    (truck ?truck)
    (airplane ?plane)
    (city ?city)
    (location ?place)
    (airport ?place)
    (in-city ?place ?city)
    (at ?thing ?place)
    (in ?package ?vehicle))

  (:action drive-truck
    :parameters (?truck ?here ?there ?city)
    :precondition (and (truck ?truck) (location ?here) (location ?there) (city ?city)
                       (in-city ?here ?city) (in-city ?there ?city) (at ?truck ?here))
    :effect (and (not (at ?truck ?here)) (at ?truck ?there)))

  (:action load-truck
    :parameters (?package ?truck ?place)
    :precondition (and (obj ?package) (truck ?truck) (location ?place)
                       (at ?package ?place) (at ?truck ?place))
    :effect (and (not (at ?package ?place)) (in ?package ?truck)))

  (:action unload-truck
    :parameters (?package ?truck ?place)
    :precondition (and (obj ?package) (truck ?truck) (location ?place)
                       (in ?package ?truck) (at ?truck ?place))
    :effect (and (not (in ?package ?truck)) (at ?package ?place)))

  (:action fly-airplane
    :parameters (?plane ?here ?there)
    :precondition (and (airplane ?plane) (airport ?here) (airport ?there) (at ?plane ?here))
    :effect (and (not (at ?plane ?here)) (at ?plane ?there)))

  (:action load-airplane
    :parameters (?package ?plane ?place)
    :precondition (and (obj ?package) (airplane ?plane) (location ?place)
                       (at ?package ?place) (at ?plane ?place))
    :effect (and (not (at ?package ?place)) (in ?package ?plane)))

  (:action unload-airplane
    :parameters (?package ?plane ?place)
    :precondition (and (obj ?package) (airplane ?plane) (location ?place)
                       (in ?package ?plane) (at ?plane ?place))
    :effect (and (not (in ?package ?plane)) (at ?package ?place))))
