; The best value so far is at most the first cell, which no later write reaches.
(set-logic HORN)
(declare-fun scan ((Array Int Int) Int Int Int) Bool)
(assert (forall ((a (Array Int Int)) (base Int)) (scan a base 1 (select a (+ base 4)))))
(assert (forall ((a (Array Int Int)) (base Int) (i Int) (best Int) (v Int)) (=> (scan a base i best) (scan (store a (+ base 4 (* 4 i)) v) base (+ i 1) (ite (< v best) v best)))))
(assert (forall ((a (Array Int Int)) (base Int) (i Int) (best Int)) (=> (and (scan a base i best) (< (select a (+ base 4)) best)) false)))
(check-sat)
