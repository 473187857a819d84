package verify

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/pleat/pleat/transform/trace"
)

var mutants = flag.Int("mutants", 5, "how many mutants of proved functions to try")

func TestUnwrittenFunctionMayModifyAVariableThatNothingAssigns(t *testing.T) {
	t.Parallel()
	expect(t, `
var count = 0

// @ trusted
// @ modifies count
// @ ensures count == old(count)+1
func step() {}

func F(a []int) int { step(); return a[3] }
`, Options{}, "", "F refuted assuming step")
}

func TestBasisHasAContractThatOnlyARuleLeadsTo(t *testing.T) {
	t.Parallel()
	expect(t, `
//@ assume below: forall x int :: size(x) <= limit(x)
//@ assume natural: forall x int :: size(x) >= 0 && limit(x) >= 0

// @ pure
// @ trusted
func size(x int) int { return 0 }

// @ pure
// @ trusted
// @ ensures result < 8
func limit(x int) int { return 0 }

// @ ensures result < 8
func Small(x int) int { return size(x) }

// @ ensures result >= 0
func Natural(x int) int { return size(x) }
`, Options{}, "", "Small proved assuming below limit size", "Natural proved assuming natural size")
}

// The contract of positive is false of some tables, which only the function in its assert rules out.
func TestContractThatNeedsAnotherPremiseDoesNotStand(t *testing.T) {
	t.Parallel()
	expect(t, `
// @ pure
// @ trusted
func size(x int) int { return 0 }

// @ pure
// @ trusted
// @ ensures result && size(x) > 0
func known(x int) bool { return true }

// @ ensures result > 0
func positive(x int) int {
	//@ assert known(x)
	return size(x)
}

// @ ensures result > 0
func Caller(x int) int { return positive(x) }
`, Options{}, "", "positive proved assuming known size", "Caller refuted assuming size")
}

func TestNewErrorsOfAPureFunctionDiffer(t *testing.T) {
	t.Parallel()
	expect(t, `
import "errors"

// @ pure
func fault() error { return errors.New("fault") }

// @ ensures fault() == fault()
func Same() {}
`, Options{}, "", "fault proved", "Same refuted")
}

func TestContractOutsideTheSubsetCostsNoCallerItsProof(t *testing.T) {
	t.Parallel()
	expect(t, `
// @ ensures float64(result) >= 0
func size(x uint8) uint8 { return x }

func Caller(a *[256]int) bool { return a != nil && a[size(3)] > 0 }
`, Options{}, "", "size unknown", "Caller proved")
}

func TestContradictoryAssumptionsGetWarnings(t *testing.T) {
	t.Parallel()
	program := module(t, `
//@ assume up: size(1) > 0
//@ assume down: size(1) < 0

// @ pure
// @ trusted
func size(x int) int { return 0 }

// @ trusted
// @ ensures result < 0
func never() uint { return 0 }

func Ruled(a []int) int { return a[size(2)] }

func Called(a []int) int { return a[never()] }
`)
	results, _ := decide(t, program, program.Functions(), Options{}, "")
	for i, want := range []string{"Ruled assumes cannot all hold", "the contract of never cannot hold"} {
		if w := results[i].Warnings; len(w) != 1 || !strings.Contains(w[0].Text, want) {
			t.Errorf("%s has the warnings %v", results[i].Function.Name, w)
		}
	}
}

const mutable = `
type Stack struct {
	items []int
	n     int
}

// @ requires 0 <= s.n && s.n < len(s.items)
// @ modifies s.n, s.items[s.n]
// @ ensures s.n == old(s.n) + 1 && s.items[s.n - 1] == x
func (s *Stack) Push(x int) { s.items[s.n] = x; s.n = s.n + 1 }

// @ requires 0 < n && n <= len(a)
// @ ensures 0 <= result && result < n
func Last(a []int, n int) int { return n - 1 }

// @ requires 0 < len(a)
func Top(a []int) int { return a[Last(a, len(a))] }

// @ ensures forall k int :: 0 <= k && k < len(a) ==> a[k] == 1
func Ones(a []int) {
	//@ decreases len(a) - i
	for i := 0; i < len(a); i = i + 1 {
		a[i] = 1
	}
}
`

// A mutant has one operator or constant changed, in its code or in its annotations.
func TestRefutedMutantsRejectTheOldTrace(t *testing.T) {
	t.Parallel()
	text := expect(t, mutable, Options{}, "", "Stack.Push proved", "Last proved", "Top proved", "Ones proved")
	swap := map[string]string{" < ": " <= ", " <= ": " < ", " == ": " != ", " + ": " - ", " - ": " + ", " && ": " || ", "0": "1", "1": "0"}
	sites := regexp.MustCompile(` (<|<=|==|\+|-|&&) |[01]`).FindAllStringIndex(mutable, -1)
	refuted := 0
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(sites))[:min(*mutants, len(sites))] {
		from, to := sites[i][0], sites[i][1]
		mutant := mutable[:from] + swap[mutable[from:to]] + mutable[to:]
		program := module(t, mutant)
		replayed, _ := decide(t, program, program.Functions(), replaying, text)
		decided, _ := decide(t, program, program.Functions(), Options{}, "")
		for j, r := range decided {
			if r.Verdict != trace.Refuted {
				continue
			}
			if refuted++; replayed[j].Verdict == trace.Proved {
				t.Errorf("%s is refuted, but the old trace proves it:%s", r.Function.Name, mutant)
			}
		}
	}
	if refuted == 0 {
		t.Error("no mutant is refuted")
	}
}
