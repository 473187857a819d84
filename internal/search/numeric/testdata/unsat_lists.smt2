; Two lists that differ have one length and one sum.
(set-logic HORN)
(declare-datatypes ((List 0)) (((nil) (cons (head Int) (tail List)))))
(declare-fun sum (List Int Int) Bool)
(assert (sum nil 0 0))
(assert (forall ((x Int) (l List) (n Int) (s Int)) (=> (and (sum l n s) (> x n)) (sum (cons x l) (+ n 1) (+ s x)))))
(assert (forall ((k List) (l List) (m List) (n Int) (s Int)) (=> (and (sum k n s) (sum l n s) (> n 3) (distinct k m)) (= k l))))
(check-sat)
