; Reals beside integers, in a record with a choice.
(set-logic HORN)
(declare-datatypes ((Tank 0)) (((shut) (open (level Real) (turns Int)))))
(declare-fun p (Tank) Bool)
(assert (p shut))
(assert (=> (p shut) (p (open (- 0.5) 0))))
(assert (forall ((x Real) (n Int)) (=> (and (p (open x n)) (< n 9)) (p (open (+ x 0.25) (+ n 1))))))
(assert (forall ((x Real) (n Int)) (=> (p (open x n)) (< x 2.0))))
(check-sat)
