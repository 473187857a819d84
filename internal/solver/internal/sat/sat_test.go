package sat

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pleat/pleat/internal/budget"
)

type noTheory struct{}

func (noTheory) Assign(Lit) []Lit                  { return nil }
func (noTheory) Check() ([]Lit, error)             { return nil, nil }
func (noTheory) Explain(_ Lit, clause []Lit) []Lit { return clause }
func (noTheory) Suits(Lit) bool                    { return false }
func (noTheory) Push()                             {}
func (noTheory) Pop(int)                           {}

func reset(s *Solver, variables int) {
	s.Reset(budget.NewMeter(context.Background()), noTheory{}, true)
	for range variables {
		s.NewVar()
	}
}

func randomLits(r *rand.Rand, n, variables int) (ls []Lit) {
	for range n {
		ls = append(ls, Lit(2+r.IntN(2*variables)))
	}
	return ls
}

func satisfies(clauses [][]Lit, holds func(Lit) bool) bool {
	return !slices.ContainsFunc(clauses, func(c []Lit) bool { return !slices.ContainsFunc(c, holds) })
}

func TestAgainstTruthTables(t *testing.T) {
	const variables = 9
	r, s := rand.New(rand.NewPCG(1, 1)), new(Solver)
	holds := func(l Lit) bool { return s.IsRelevant(l.Positive()) != l.Negated() }
	for range 40 {
		reset(s, variables)
		var clauses [][]Lit
		for range 45 {
			clauses = append(clauses, randomLits(r, 2+r.IntN(3), variables))
			s.Add(True, 1, clauses[len(clauses)-1]...)
			assumptions := randomLits(r, r.IntN(4), variables)
			s.Assume(assumptions)
			satisfied, _ := s.Search()
			if satisfied && !satisfies(slices.AppendSeq(slices.Clone(clauses), slices.Chunk(assumptions, 1)), holds) {
				t.Fatalf("%v does not satisfy %v and %v", s.Relevant(), clauses, assumptions)
			}
			core := slices.AppendSeq(slices.Clone(clauses), slices.Chunk(s.Core(), 1))
			for row := 0; !satisfied && row < 2<<variables; row += 2 {
				if satisfies(core, func(l Lit) bool { return row>>l.Var()&1 == int(l&1) }) {
					t.Fatalf("%v is no core of %v", s.Core(), clauses)
				}
			}
		}
	}
}

func TestIrrelevantClausesAreNotDecided(t *testing.T) {
	s := new(Solver)
	reset(s, 0)
	owner, a, b := s.NewVar(), s.NewVar(), s.NewVar()
	s.Add(owner, 1, owner.Not(), a, b)
	for _, assumptions := range [][]Lit{nil, {owner}, nil} {
		s.Assume(assumptions)
		if satisfied, _ := s.Search(); !satisfied || s.IsOpen(a) != (assumptions == nil) || !s.IsOpen(b) {
			t.Errorf("under %v the trail is %v", assumptions, s.trail)
		}
	}
}

// The formula is hard enough that clauses are forgotten on the way.
func TestEachStepOfARefutationFollowsByPropagation(t *testing.T) {
	const variables = 170
	r, s := rand.New(rand.NewPCG(1, 1)), new(Solver)
	reset(s, variables)
	for range 5 * variables {
		s.Add(True, 1, randomLits(r, 3, variables)...)
	}
	s.learnedLimit = 100
	s.Assume(nil)
	if satisfied, _ := s.Search(); satisfied || s.learnedLimit == 100 || len(s.Refutation().Clause) > 0 {
		t.Fatalf("satisfied is %v after %d conflicts", satisfied, s.conflicts)
	}
	seen := map[*Step]bool{}
	for todo := []*Step{s.Refutation()}; len(todo) > 0; todo = todo[1:] {
		step := todo[0]
		if seen[step] || step.Origin == 1 {
			continue
		}
		seen[step], todo = true, append(todo, step.Premises...)
		refuted := slices.Clone(step.Clause)
		for i, premise := range step.Premises {
			open := slices.Compact(slices.DeleteFunc(slices.Clone(premise.Clause), func(l Lit) bool { return slices.Contains(refuted, l) }))
			if len(open) != min(len(step.Premises)-1-i, 1) {
				t.Fatalf("premise %d of %v leaves %v", i, step.Clause, open)
			}
			for _, l := range open {
				refuted = append(refuted, l.Not())
			}
		}
		if step.Premises == nil {
			t.Fatalf("%v has no premise", step.Clause)
		}
	}
}
