package numeric

import (
	"fmt"
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

// fill writes n at each index n below 3. Its steps agree on an array only if that is solved for as a whole.
const fill = `
(set-logic HORN)
(declare-fun fill ((Array Int Int) Int) Bool)
(assert (forall ((a (Array Int Int))) (=> (= (select a 7) 5) (fill a 0))))
(assert (forall ((a (Array Int Int)) (n Int)) (=> (and (fill a n) (< n 3)) (fill (store a n n) (+ n 1)))))
`

func TestADerivationGetsArraysThatFitAllItsSteps(t *testing.T) {
	query := `(assert (forall ((a (Array Int Int))) (=> (and (fill a 3) (= (select a 9) 4)) false))) (check-sat)`
	loadScript(fill+query, NewStrategy).expectReplayed(t, trace.Refuted)
}

func TestADerivationThatNoArraysFitLeadsToNewFeatures(t *testing.T) {
	query := `(assert (forall ((a (Array Int Int))) (=> (and (fill a 3) (distinct (+ (select a 7) (select a 1)) 6)) false))) (check-sat)`
	loadScript(fill+query, NewStrategy).expectReplayed(t, trace.Proved)
}

func TestArraysInRecordsHaveFeatures(t *testing.T) {
	const bank = `
(declare-datatypes ((Book 0) (State 0)) (((book (held (Array Int Int)) (size Int))) ((state (books Book) (total Int)))))
(declare-fun bank (State) Bool)
(declare-fun audit (State) Bool)
(assert (bank (state (book ((as const (Array Int Int)) 0) 0) 0)))
(assert (forall ((s State) (who Int) (n Int))
  (=> (and (bank s) (< 0 n)) (bank (state (book (store (held (books s)) who (+ (select (held (books s)) who) n)) 0) (+ (total s) n))))))
(assert (forall ((s State)) (=> (bank s) (audit s))))
(assert (forall ((s State)) (=> (and (audit s) (%s (select (held (books s)) 7) (total s))) false)))
(check-sat)`
	loadScript(fmt.Sprintf(bank, ">"), NewStrategy).expectReplayed(t, trace.Proved)
	loadScript(fmt.Sprintf(bank, "<"), NewStrategy).expectReplayed(t, trace.Refuted)
}
