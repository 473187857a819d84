; A recursion that is 150 calls deep. Only the second query has an answer.
(set-logic HORN)
(declare-fun f (Int Int) Bool)
(assert (f 0 0))
(assert (forall ((n Int) (r Int)) (=> (and (distinct n 0) (f (- n 1) r)) (f n (+ r 2)))))
(assert (forall ((n Int) (r Int)) (=> (f n r) (>= r 0))))
(assert (forall ((n Int) (r Int)) (=> (f n r) (distinct r 300))))
(check-sat)
