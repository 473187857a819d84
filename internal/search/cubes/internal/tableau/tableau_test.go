package tableau_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
	"github.com/pleat/pleat/internal/search/cubes/internal/model/modeltest"
	"github.com/pleat/pleat/internal/search/cubes/internal/tableau"
	"github.com/pleat/pleat/internal/search/internal/fixture"
	"github.com/pleat/pleat/transform"
)

const declarations = `type colour = Red | Green | Blue
var P : proc
var N : int
array A[proc] : colour
array B[proc] : bool
array T[proc] : int
array M[proc,proc] : bool
init () { N = 0 }
`

// refute tries to prove that no state meets a formula about x, y and z, and returns how many steps the proof unfolds.
func refute(t *testing.T, formula string) (unfolds int, err error) {
	recorder, problem := modeltest.Problem(t, declarations+"unsafe (x y z) { "+formula+" }", "safe")
	_, layout := model.Lift(recorder, problem)
	state := term.New(layout.State.Name, layout.Shape)
	claim := transform.Clause{Head: transform.False, Body: []term.Term{state, term.New(layout.Bad.Name, layout.Shape)}}
	lemma, err := tableau.New(recorder, layout).Prove(fixture.Meter().Sub(1e8), tableau.Task{Clause: claim, Covers: func(int) []int { return nil }})
	if err != nil {
		return 0, err
	}
	if !slices.EqualFunc(lemma.Body(), claim.Body, term.Equal) {
		t.Errorf("%s: another claim is proved", formula)
	}
	whole, g, _ := recorder.Claim(problem.Obligations[0].Clause)
	g = fixture.Must(fixture.Must(g.Unfold(1, false))[0].Unfold(2, false))[0]
	fixture.Must(g.Fold(lemma, []int{2, 3}, nil))
	if err := errors.Join(g.Close(), recorder.Finish()); err != nil {
		t.Fatal(err)
	}
	return fixture.Must(recorder.Proved("safe", whole)).Unfolds, nil
}

func TestContradictionsAreRefuted(t *testing.T) {
	for _, formula := range []string{
		"P = x && P = y",
		"A[x] <> Red && A[x] <> Green && A[x] <> Blue",
		"B[x] <> B[y] && B[y] <> B[z] && B[z] <> B[x]",
		"x < y && y <= z && z < x",
		"P <= x && x <= P && P <> x",
		"T[x] < T[y] && T[y] < T[x] + 1",
		"T[x] <> N && T[x] <= N && N <= T[x]",
		"A[x] = Red && forall j. (A[j] = Green || A[j] = Blue)",
		"M[x,y] = True && M[y,x] = False && forall i. forall j. M[i,j] = M[j,i]",
		"(exists j. T[j] > N) && forall j. T[j] <= N",
		"B[x] = True && (forall j. (B[j] = True => exists k. A[k] = Red)) && forall j. A[j] = Blue",
	} {
		if _, err := refute(t, formula); err != nil {
			t.Errorf("%s: %v", formula, err)
		}
	}
}

func TestWhatCanHoldStaysOpen(t *testing.T) {
	for _, formula := range []string{
		"P <> x && P <> y && forall j. P <> j",
		"A[x] <> A[y] && A[y] <> A[z] && A[z] <> A[x]",
		"x < y && y <= z",
		"T[x] < T[y] && T[y] < T[x] + 2",
		"A[x] = Red && forall j. (j = x || A[j] = Green)",
	} {
		if _, err := refute(t, formula); !errors.Is(err, tableau.ErrOpen) {
			t.Errorf("%s: %v", formula, err)
		}
	}
}

func TestNeedlessCasesAreLeftOut(t *testing.T) {
	const needed = "A[x] = Red && forall j. A[j] = Green"
	plain := fixture.Must(refute(t, needed))
	if got := fixture.Must(refute(t, "(B[y] = True || P = z) && (T[y] < N || y < z) && P = y && "+needed)); got != plain {
		t.Errorf("the proof has %d unfoldings, and %d without the needless conjuncts", got, plain)
	}
}
