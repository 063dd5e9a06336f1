; Run a circuit of CNOT gates on a chip, where a gate needs its two logical qubits on connected
; physical ones. A logical qubit's first gate places it, on a physical qubit that was never used.
; Each gate is an action, and `rcnot` says that it remains to be run. So each task has its own domain.
(define (domain quantum)
  (:requirements :strips :typing :negative-preconditions)
  (:types lqubit pqubit gateid)
  ; <the task's logical qubits and gates>
  (:predicates
    (connected ?here ?there - pqubit)
    (mapped ?qubit - lqubit ?place - pqubit)
    (occupied_pqubit ?place - pqubit)
    (initialized ?place - pqubit)
    (rcnot ?gate - gateid))

  (:action swap
    :parameters (?one ?other - lqubit ?here ?there - pqubit)
    :precondition (and (connected ?here ?there) (mapped ?one ?here) (mapped ?other ?there))
    :effect (and (not (mapped ?one ?here)) (mapped ?one ?there)
                 (not (mapped ?other ?there)) (mapped ?other ?here)))

  (:action swap-ancilary
    :parameters (?qubit - lqubit ?here ?there - pqubit)
    :precondition (and (connected ?here ?there) (mapped ?qubit ?here)
                       (not (occupied_pqubit ?there)))
    :effect (and (not (mapped ?qubit ?here)) (mapped ?qubit ?there) (initialized ?there)
                 (not (occupied_pqubit ?here)) (occupied_pqubit ?there)))
  ; <an action for each gate>
)
