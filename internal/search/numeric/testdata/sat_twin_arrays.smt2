; Two arrays get the same writes.
(set-logic HORN)
(declare-fun start ((Array Int Int)) Bool)
(declare-fun p ((Array Int Int) (Array Int Int) Int) Bool)
(assert (start (store ((as const (Array Int Int)) 0) 1 2)))
(assert (forall ((a (Array Int Int))) (=> (start a) (p a a 0))))
(assert (forall ((a (Array Int Int)) (b (Array Int Int)) (i Int)) (=> (p a b i) (p (store a i (select b 1)) (store b i (select a 1)) (+ i 1)))))
(assert (forall ((a (Array Int Int)) (b (Array Int Int)) (i Int)) (=> (p a b i) (= (select a 7) (select b 7)))))
(check-sat)
