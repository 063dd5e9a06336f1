; A satellite points in one direction and powers one instrument at a time.
; Switching an instrument on undoes its calibration.
(define (domain satellite)
  (:requirements :strips :typing)
  (:types direction instrument mode satellite)
  (:predicates
    (on_board ?device - instrument ?craft - satellite)
    (supports ?device - instrument ?mode - mode)
    (calibration_target ?device - instrument ?target - direction)
    (pointing ?craft - satellite ?target - direction)
    (power_avail ?craft - satellite)
    (power_on ?device - instrument)
    (calibrated ?device - instrument)
    (have_image ?target - direction ?mode - mode))

  (:action turn_to
    :parameters (?craft - satellite ?new ?old - direction)
    :precondition (pointing ?craft ?old)
    :effect (and (not (pointing ?craft ?old)) (pointing ?craft ?new)))

  (:action switch_on
    :parameters (?device - instrument ?craft - satellite)
    :precondition (and (on_board ?device ?craft) (power_avail ?craft))
    :effect (and (not (power_avail ?craft)) (not (calibrated ?device)) (power_on ?device)))

  (:action switch_off
    :parameters (?device - instrument ?craft - satellite)
    :precondition (and (on_board ?device ?craft) (power_on ?device))
    :effect (and (not (power_on ?device)) (power_avail ?craft)))

  (:action calibrate
    :parameters (?craft - satellite ?device - instrument ?target - direction)
    :precondition (and (on_board ?device ?craft) (calibration_target ?device ?target)
                       (power_on ?device) (pointing ?craft ?target))
    :effect (calibrated ?device))

  (:action take_image
    :parameters (?craft - satellite ?target - direction ?device - instrument ?mode - mode)
    :precondition (and (on_board ?device ?craft) (supports ?device ?mode)
                       (power_on ?device) (calibrated ?device) (pointing ?craft ?target))
    :effect (have_image ?target ?mode)))
