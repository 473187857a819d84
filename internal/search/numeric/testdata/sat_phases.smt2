; Each of three phases has an equation of its own.
(set-logic HORN)
(declare-fun p (Int Int) Bool)
(assert (p 0 0))
(assert (forall ((x Int) (y Int)) (=> (p x y) (p (+ x 1) (ite (< x 3000) (+ y 1) (ite (< x 4000) (+ y 4) (- y 7)))))))
(assert (forall ((x Int) (y Int)) (=> (and (p x y) (= x 5000)) (= y 0))))
(check-sat)
