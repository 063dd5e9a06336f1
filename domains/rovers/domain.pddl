; Rovers differ in their instruments and in the terrain that they can cross. They radio their
; results from wherever the lander is in sight. Sending deletes and adds the same two facts,
; which keeps two transmissions apart in a parallel plan.
(define (domain rover)
  (:requirements :strips :typing)
  (:types camera lander mode objective rover store waypoint)
  (:predicates
    ; the terrain
    (visible ?here ?there - waypoint)
    (visible_from ?object - objective ?place - waypoint)
    (at_lander ?lander - lander ?place - waypoint)
    (at_rock_sample ?site - waypoint)
    (at_soil_sample ?site - waypoint)
    ; the equipment
    (can_traverse ?rover - rover ?here ?there - waypoint)
    (equipped_for_imaging ?rover - rover)
    (equipped_for_rock_analysis ?rover - rover)
    (equipped_for_soil_analysis ?rover - rover)
    (store_of ?store - store ?rover - rover)
    (on_board ?camera - camera ?rover - rover)
    (supports ?camera - camera ?mode - mode)
    (calibration_target ?camera - camera ?object - objective)
    ; its state
    (at ?rover - rover ?place - waypoint)
    (available ?rover - rover)
    (channel_free ?lander - lander)
    (empty ?store - store)
    (full ?store - store)
    (calibrated ?camera - camera ?rover - rover)
    ; the results
    (have_image ?rover - rover ?object - objective ?mode - mode)
    (have_rock_analysis ?rover - rover ?site - waypoint)
    (have_soil_analysis ?rover - rover ?site - waypoint)
    (communicated_image_data ?object - objective ?mode - mode)
    (communicated_rock_data ?site - waypoint)
    (communicated_soil_data ?site - waypoint))

  (:action navigate
    :parameters (?rover - rover ?here ?there - waypoint)
    :precondition (and (visible ?here ?there) (can_traverse ?rover ?here ?there)
                       (at ?rover ?here) (available ?rover))
    :effect (and (not (at ?rover ?here)) (at ?rover ?there)))

  (:action sample_rock
    :parameters (?rover - rover ?store - store ?site - waypoint)
    :precondition (and (equipped_for_rock_analysis ?rover) (store_of ?store ?rover) (empty ?store)
                       (at ?rover ?site) (at_rock_sample ?site))
    :effect (and (not (at_rock_sample ?site)) (have_rock_analysis ?rover ?site)
                 (not (empty ?store)) (full ?store)))

  (:action sample_soil
    :parameters (?rover - rover ?store - store ?site - waypoint)
    :precondition (and (equipped_for_soil_analysis ?rover) (store_of ?store ?rover) (empty ?store)
                       (at ?rover ?site) (at_soil_sample ?site))
    :effect (and (not (at_soil_sample ?site)) (have_soil_analysis ?rover ?site)
                 (not (empty ?store)) (full ?store)))

  (:action drop
    :parameters (?rover - rover ?store - store)
    :precondition (and (store_of ?store ?rover) (full ?store))
    :effect (and (not (full ?store)) (empty ?store)))

  (:action calibrate
    :parameters (?rover - rover ?camera - camera ?object - objective ?place - waypoint)
    :precondition (and (equipped_for_imaging ?rover) (on_board ?camera ?rover)
                       (calibration_target ?camera ?object)
                       (visible_from ?object ?place) (at ?rover ?place))
    :effect (calibrated ?camera ?rover))

  (:action take_image
    :parameters (?rover - rover ?place - waypoint ?object - objective ?camera - camera ?mode - mode)
    :precondition (and (equipped_for_imaging ?rover) (on_board ?camera ?rover)
                       (supports ?camera ?mode) (calibrated ?camera ?rover)
                       (visible_from ?object ?place) (at ?rover ?place))
    :effect (and (not (calibrated ?camera ?rover)) (have_image ?rover ?object ?mode)))

  (:action communicate_image_data
    :parameters (?rover - rover ?lander - lander ?object - objective ?mode - mode
                 ?here ?base - waypoint)
    :precondition (and (at_lander ?lander ?base) (visible ?here ?base) (at ?rover ?here)
                       (available ?rover) (channel_free ?lander) (have_image ?rover ?object ?mode))
    :effect (and (not (available ?rover)) (available ?rover)
                 (not (channel_free ?lander)) (channel_free ?lander)
                 (communicated_image_data ?object ?mode)))

  (:action communicate_rock_data
    :parameters (?rover - rover ?lander - lander ?site ?here ?base - waypoint)
    :precondition (and (at_lander ?lander ?base) (visible ?here ?base) (at ?rover ?here)
                       (available ?rover) (channel_free ?lander) (have_rock_analysis ?rover ?site))
    :effect (and (not (available ?rover)) (available ?rover)
                 (not (channel_free ?lander)) (channel_free ?lander)
                 (communicated_rock_data ?site)))

  (:action communicate_soil_data
    :parameters (?rover - rover ?lander - lander ?site ?here ?base - waypoint)
    :precondition (and (at_lander ?lander ?base) (visible ?here ?base) (at ?rover ?here)
                       (available ?rover) (channel_free ?lander) (have_soil_analysis ?rover ?site))
    :effect (and (not (available ?rover)) (available ?rover)
                 (not (channel_free ?lander)) (channel_free ?lander)
                 (communicated_soil_data ?site))))
