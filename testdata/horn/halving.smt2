; A number that is halved when even, and less one when odd, never grows: sat.
(set-logic HORN)
(declare-fun loop (Int Int) Bool)
(assert (forall ((n Int)) (=> (>= n 0) (loop n n))))
(assert (forall ((n Int) (x Int)) (=> (loop n x) (loop n (ite (= (mod x 2) 0) (div x 2) (- x 1))))))
(assert (forall ((n Int) (x Int)) (=> (loop n x) (<= 0 x n))))
(check-sat)
(get-model)
