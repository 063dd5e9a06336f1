; A script computes one data item from two others. All three must be in the memory of one server,
; whose usage is counted with number objects. Items get there from its disk or over the network.
(define (domain data-network)
  (:requirements :strips :typing :negative-preconditions :action-costs)
  (:types data numbers script server)
  (:predicates
    (sum ?left ?right ?total - numbers)
    (less-equal ?smaller ?larger - numbers)
    (connected ?sender ?receiver - server)
    (capacity ?server - server ?memory - numbers)
    (data-size ?item - data ?size - numbers)
    (script-io ?script - script ?first ?second ?output - data)
    (usage ?server - server ?used - numbers)
    (cached ?item - data ?server - server)
    (saved ?item - data ?server - server))
  (:functions
    (io-cost ?server - server ?size - numbers) - number
    (send-cost ?sender ?receiver - server ?size - numbers) - number
    (process-cost ?script - script ?server - server) - number
    (total-cost) - number)

  (:action load
    :parameters (?item - data ?server - server ?size ?memory ?old ?new - numbers)
    :precondition (and (data-size ?item ?size) (capacity ?server ?memory)
                       (usage ?server ?old) (sum ?old ?size ?new) (less-equal ?new ?memory)
                       (saved ?item ?server) (not (cached ?item ?server)))
    :effect (and (not (usage ?server ?old)) (usage ?server ?new) (cached ?item ?server)
                 (increase (total-cost) (io-cost ?server ?size))))

  (:action send
    :parameters (?item - data ?sender ?receiver - server ?size ?memory ?old ?new - numbers)
    :precondition (and (data-size ?item ?size) (capacity ?receiver ?memory)
                       (usage ?receiver ?old) (sum ?old ?size ?new) (less-equal ?new ?memory)
                       (connected ?sender ?receiver)
                       (cached ?item ?sender) (not (cached ?item ?receiver)))
    :effect (and (not (usage ?receiver ?old)) (usage ?receiver ?new) (cached ?item ?receiver)
                 (increase (total-cost) (send-cost ?sender ?receiver ?size))))

  (:action process
    :parameters (?first ?second ?output - data ?script - script ?server - server
                 ?size ?memory ?old ?new - numbers)
    :precondition (and (data-size ?output ?size) (capacity ?server ?memory)
                       (usage ?server ?old) (sum ?old ?size ?new) (less-equal ?new ?memory)
                       (script-io ?script ?first ?second ?output)
                       (cached ?first ?server) (cached ?second ?server)
                       (not (cached ?output ?server)))
    :effect (and (not (usage ?server ?old)) (usage ?server ?new) (cached ?output ?server)
                 (increase (total-cost) (process-cost ?script ?server))))

  (:action save
    :parameters (?item - data ?size - numbers ?server - server)
    :precondition (and (data-size ?item ?size) (cached ?item ?server))
    :effect (and (saved ?item ?server) (increase (total-cost) (io-cost ?server ?size))))

  (:action release
    :parameters (?item - data ?server - server ?size ?old ?new - numbers)
    :precondition (and (data-size ?item ?size) (cached ?item ?server)
                       (usage ?server ?old) (sum ?new ?size ?old))
    :effect (and (not (cached ?item ?server)) (not (usage ?server ?old)) (usage ?server ?new)
                 (increase (total-cost) 0))))
