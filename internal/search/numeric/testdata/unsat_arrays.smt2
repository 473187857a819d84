; The loop stops one cell short.
(set-logic HORN)
(declare-fun p ((Array Int Int) Int) Bool)
(assert (forall ((a (Array Int Int))) (p a 0)))
(assert (forall ((a (Array Int Int)) (i Int)) (=> (and (p a i) (< i 5)) (p (store a i i) (+ i 1)))))
(assert (forall ((a (Array Int Int)) (i Int) (j Int)) (=> (and (p a i) (>= i 5) (<= 0 j 5)) (= (select a j) j))))
(check-sat)
