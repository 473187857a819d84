; One cell of a matrix counts the steps, and its neighbour is written freely.
(set-logic HORN)
(declare-fun count ((Array Int (Array Int Int)) Int Int) Bool)
(assert (forall ((m (Array Int (Array Int Int))) (row Int)) (=> (= (select (select m row) 0) 0) (count m row 0))))
(assert (forall ((m (Array Int (Array Int Int))) (row Int) (n Int) (v Int)) (=> (count m row n) (count (store m row (store (store (select m row) 0 (+ (select (select m row) 0) 1)) 1 v)) row (+ n 1)))))
(assert (forall ((m (Array Int (Array Int Int))) (row Int) (n Int)) (=> (and (count m row n) (distinct (select (select m row) 0) n)) false)))
(check-sat)
