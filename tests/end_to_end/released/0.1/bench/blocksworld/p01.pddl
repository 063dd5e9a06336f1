(define (problem blocksworld-task)
  (:domain blocksworld)
  (:objects
    b1 b2 b3 b4 b5
  )
  (:init
    (arm-empty)
    (clear b3)
    (on-table b3)
    (clear b5)
    (on b5 b2)
    (on b2 b4)
    (on-table b4)
    (clear b1)
    (on-table b1)
  )
  (:goal (and
    (on b1 b2)
    (on b5 b1)
    (on b4 b5)
  ))
)
