; McCarthy's function, through a predicate that is inlined within the recursion.
(set-logic HORN)
(declare-fun f (Int Int) Bool)
(declare-fun g (Int Int) Bool)
(assert (forall ((x Int)) (=> (> x 100) (f x (- x 10)))))
(assert (forall ((x Int) (y Int) (z Int)) (=> (and (f (+ x 11) y) (f y z)) (g x z))))
(assert (forall ((x Int) (z Int)) (=> (and (<= x 100) (g x z)) (f x z))))
(assert (forall ((x Int) (z Int)) (=> (and (f x z) (<= x 101)) (= z 91))))
(check-sat)
