; A bartender measures ingredients in shot glasses, mixes them in a shaker and serves the result.
; Filling, cleaning and shaking take both hands. Costs count only in a problem with a metric.
(define (domain barman)
  (:requirements :strips :typing :action-costs)
  (:types
    beverage container dispenser hand level - object
    cocktail ingredient - beverage
    shaker shot - container)
  (:predicates
    (dispenses ?tap - dispenser ?ingredient - ingredient)
    (cocktail-part1 ?cocktail - cocktail ?ingredient - ingredient)
    (cocktail-part2 ?cocktail - cocktail ?ingredient - ingredient)
    (next ?lower ?higher - level)
    (shaker-empty-level ?shaker - shaker ?level - level)
    (handempty ?hand - hand)
    (holding ?hand - hand ?vessel - container)
    (ontable ?vessel - container)
    (clean ?vessel - container)
    (empty ?vessel - container)
    (contains ?vessel - container ?drink - beverage)
    (used ?vessel - container ?drink - beverage)
    (shaker-level ?shaker - shaker ?level - level)
    (unshaked ?shaker - shaker)
    (shaked ?shaker - shaker))
  (:functions (total-cost) - number)

  (:action grasp
    :parameters (?hand - hand ?vessel - container)
    :precondition (and (handempty ?hand) (ontable ?vessel))
    :effect (and (not (handempty ?hand)) (not (ontable ?vessel)) (holding ?hand ?vessel)
                 (increase (total-cost) 1)))

  (:action leave
    :parameters (?hand - hand ?vessel - container)
    :precondition (holding ?hand ?vessel)
    :effect (and (not (holding ?hand ?vessel)) (handempty ?hand) (ontable ?vessel)
                 (increase (total-cost) 1)))

  (:action fill-shot
    :parameters (?shot - shot ?ingredient - ingredient ?hand ?other - hand ?tap - dispenser)
    :precondition (and (dispenses ?tap ?ingredient) (holding ?hand ?shot) (handempty ?other)
                       (clean ?shot) (empty ?shot))
    :effect (and (not (clean ?shot)) (not (empty ?shot))
                 (contains ?shot ?ingredient) (used ?shot ?ingredient)
                 (increase (total-cost) 10)))

  ; A glass needs no cleaning for more of the same.
  (:action refill-shot
    :parameters (?shot - shot ?ingredient - ingredient ?hand ?other - hand ?tap - dispenser)
    :precondition (and (dispenses ?tap ?ingredient) (holding ?hand ?shot) (handempty ?other)
                       (used ?shot ?ingredient) (empty ?shot))
    :effect (and (not (empty ?shot)) (contains ?shot ?ingredient)
                 (increase (total-cost) 10)))

  (:action empty-shot
    :parameters (?hand - hand ?shot - shot ?drink - beverage)
    :precondition (and (holding ?hand ?shot) (contains ?shot ?drink))
    :effect (and (not (contains ?shot ?drink)) (empty ?shot)
                 (increase (total-cost) 1)))

  (:action clean-shot
    :parameters (?shot - shot ?drink - beverage ?hand ?other - hand)
    :precondition (and (holding ?hand ?shot) (handempty ?other) (used ?shot ?drink) (empty ?shot))
    :effect (and (not (used ?shot ?drink)) (clean ?shot)
                 (increase (total-cost) 1)))

  (:action pour-shot-to-clean-shaker
    :parameters (?shot - shot ?ingredient - ingredient ?shaker - shaker ?hand - hand
                 ?old ?new - level)
    :precondition (and (next ?old ?new) (holding ?hand ?shot) (contains ?shot ?ingredient)
                       (clean ?shaker) (empty ?shaker) (shaker-level ?shaker ?old))
    :effect (and (not (contains ?shot ?ingredient)) (empty ?shot)
                 (not (clean ?shaker)) (not (empty ?shaker))
                 (contains ?shaker ?ingredient) (unshaked ?shaker)
                 (not (shaker-level ?shaker ?old)) (shaker-level ?shaker ?new)
                 (increase (total-cost) 1)))

  (:action pour-shot-to-used-shaker
    :parameters (?shot - shot ?ingredient - ingredient ?shaker - shaker ?hand - hand
                 ?old ?new - level)
    :precondition (and (next ?old ?new) (holding ?hand ?shot) (contains ?shot ?ingredient)
                       (unshaked ?shaker) (shaker-level ?shaker ?old))
    :effect (and (not (contains ?shot ?ingredient)) (empty ?shot) (contains ?shaker ?ingredient)
                 (not (shaker-level ?shaker ?old)) (shaker-level ?shaker ?new)
                 (increase (total-cost) 1)))

  (:action shake
    :parameters (?cocktail - cocktail ?first ?second - ingredient ?shaker - shaker
                 ?hand ?other - hand)
    :precondition (and (cocktail-part1 ?cocktail ?first) (cocktail-part2 ?cocktail ?second)
                       (holding ?hand ?shaker) (handempty ?other) (unshaked ?shaker)
                       (contains ?shaker ?first) (contains ?shaker ?second))
    :effect (and (not (contains ?shaker ?first)) (not (contains ?shaker ?second))
                 (contains ?shaker ?cocktail) (not (unshaked ?shaker)) (shaked ?shaker)
                 (increase (total-cost) 1)))

  (:action pour-shaker-to-shot
    :parameters (?drink - beverage ?shot - shot ?hand - hand ?shaker - shaker
                 ?old ?new - level)
    :precondition (and (next ?new ?old) (holding ?hand ?shaker) (shaked ?shaker)
                       (contains ?shaker ?drink) (shaker-level ?shaker ?old)
                       (clean ?shot) (empty ?shot))
    :effect (and (not (shaker-level ?shaker ?old)) (shaker-level ?shaker ?new)
                 (not (clean ?shot)) (not (empty ?shot))
                 (contains ?shot ?drink) (used ?shot ?drink)
                 (increase (total-cost) 1)))

  (:action empty-shaker
    :parameters (?hand - hand ?shaker - shaker ?cocktail - cocktail ?old ?bottom - level)
    :precondition (and (shaker-empty-level ?shaker ?bottom) (holding ?hand ?shaker)
                       (shaked ?shaker) (contains ?shaker ?cocktail)
                       (shaker-level ?shaker ?old))
    :effect (and (not (shaked ?shaker)) (not (contains ?shaker ?cocktail)) (empty ?shaker)
                 (not (shaker-level ?shaker ?old)) (shaker-level ?shaker ?bottom)
                 (increase (total-cost) 1)))

  (:action clean-shaker
    :parameters (?hand ?other - hand ?shaker - shaker)
    :precondition (and (holding ?hand ?shaker) (handempty ?other) (empty ?shaker))
    :effect (and (clean ?shaker) (increase (total-cost) 1))))
