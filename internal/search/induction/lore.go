package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/induction/internal/probe"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Lore is what a search has found out about a program with given literals, by reading and by testing.
type lore struct {
	prober    *probe.Prober
	signature sorts.Signature
	guard     term.Atom // what the program says of a number before it computes with it
	outputs   map[*program.Predicate][]bool
	loops     map[*program.Predicate]bool
	solutions map[string][]term.Subst
	standard  map[standardKey][]*claim
	claims    map[string]*claim     // by the key of the conjecture
	computed  map[string]int        // the steps in which a ground atom was not derived
	suspects  map[string]term.Subst // by obligation, the counterexample that a stuck goal has shown
	offered   map[string]bool       // the counterexamples that have gone to the kernel, and so have failed there
	probes    int                   // made for counterexamples
}

// maxLandmarks bounds the program's numbers near which tests look.
const maxLandmarks = 32

func (s *search) knowledge() *lore {
	if s.lore != nil {
		return s.lore
	}
	l := &lore{
		prober: &probe.Prober{Program: s.program, Meter: s.whole, Tabled: map[*program.Predicate][]bool{}}, guard: transform.Integer,
		outputs: map[*program.Predicate][]bool{}, loops: map[*program.Predicate]bool{}, solutions: map[string][]term.Subst{},
		standard: map[standardKey][]*claim{}, claims: map[string]*claim{}, computed: map[string]int{}, suspects: map[string]term.Subst{}, offered: map[string]bool{},
	}
	var clauses []transform.Clause
	for _, o := range s.obligations {
		clauses = append(clauses, o.Clause)
	}
	for _, pred := range s.scope().all {
		for _, c := range pred.Clauses[:min(len(pred.Clauses), manyCases)] {
			clauses = append(clauses, c.Clause)
		}
	}
	for _, c := range clauses {
		for _, literal := range terms.Atoms(c) {
			l.read(literal)
		}
	}
	l.signature, s.lore = sorts.Infer(clauses), l
	return l
}

// read notes the numbers in a literal, and whether it speaks of fractions.
func (l *lore) read(literal term.Term) {
	if terms.Functor(literal).Name == transform.Rational {
		l.guard = transform.Rational
	}
	eachSubterm(literal, func(t term.Term) {
		n, ok := linear.NumberOf(t)
		marks := l.prober.Landmarks
		if ok && len(marks) < maxLandmarks && !slices.ContainsFunc(marks, n.Equal) {
			l.prober.Landmarks = append(marks, n)
		}
	})
}
