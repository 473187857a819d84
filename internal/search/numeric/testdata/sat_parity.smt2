; The invariant has a congruence, and there are two queries.
(set-logic HORN)
(declare-fun |count up| (Int Bool) Bool)
(assert (|count up| (- 3) true))
(assert (forall ((x Int) (b Bool)) (=> (|count up| x b) (|count up| (+ x 3) (not b)))))
(assert (forall ((x Int) (b Bool)) (=> (|count up| x b) (= (mod x 3) 0))))
(assert (forall ((x Int)) (=> (|count up| x true) (distinct x 600))))
(check-sat)
