; One query.
(set-logic HORN)
(declare-datatypes ((Nat 0)) (((z) (s (pred Nat)))))
(declare-fun less (Nat Nat) Bool)
(declare-fun unused (Nat) Bool)
(assert (forall ((n Nat)) (less z (s n))))
(assert (forall ((m Nat) (n Nat) (k Nat)) (=> (and (less m n) (= k (s n))) (less (s m) k))))
(assert (forall ((n Nat)) (=> (or (less n n) (unused n)) false)))
(check-sat)
