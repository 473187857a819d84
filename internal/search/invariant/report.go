package invariant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/invariant/internal/pattern"
)

// describe writes the invariant: what is new, and which earlier ones it rests on.
func (s *search) describe(p *inductive) (lines []string, err error) {
	var learned []*pattern.Pattern
	var others []string
	for _, k := range p.patterns {
		line := "the invariant of " + k.claim
		if k.helper != "" {
			line = k.helper
		} else if k.claim == s.problem.Name {
			line = "the property itself"
			if k.pattern != nil {
				learned = append(learned, k.pattern)
				continue
			}
		}
		if !slices.Contains(others, line) {
			others = append(others, line)
		}
	}
	if s.words == nil {
		if s.words, err = pattern.NewVocabulary(s.upkeep, s.clauses); err != nil {
			return nil, err
		}
	}
	lines, err = s.words.Describe(s.upkeep, learned)
	return append(lines, others...), err
}

// explain writes the reason for an outcome without a verdict.
func (s *search) explain(why error) string {
	parts := []string{cmp.Or(budget.Err(s.ctx), why).Error()}
	if s.found() {
		parts = append(parts, "a bad state was reached, but the kernel has not checked the run to it")
	} else if f := s.stuck; f != nil {
		parts = append(parts, "could not show that "+f.says())
		if len(f.states) > 0 {
			parts = append(parts, s.counterexample(f))
		}
	}
	return strings.Join(append(parts, s.bugs.Extent(s.found())), "\n")
}

// counterexample writes the states of a failure. The prover may have found them for
// a weaker goal than the obligation, so they are called a counterexample only if
// the system's clauses confirm them.
func (s *search) counterexample(f *failure) string {
	state := syntax.Format(f.states[0])
	var truth eval.Truth
	var supposed string
	switch {
	case len(f.states) == 2:
		next := syntax.Format(f.states[1])
		truth = s.system.Decide(s.system.Trans(f.states[0], explore.Move{Action: term.Var(0), State: f.states[1]}))
		state, supposed = state+" steps to "+next, "a step from "+state+" to "+next
	case term.Equal(f.atom, s.initAtom()):
		truth, supposed = s.system.Decide(term.Subst(f.states).Apply(f.atom)), "that "+state+" is initial"
	default:
		truth, supposed = s.breaks(f.states[0]), "that "+state+" is bad"
	}
	switch truth {
	case eval.True:
		return "counterexample to induction: " + state
	case eval.False:
		return "the search lost track of the clauses, and wrongly supposed " + supposed
	}
	return "the search supposed " + supposed + ", but could not confirm it"
}

// breaks says whether a state breaks the property.
func (s *search) breaks(state term.Term) eval.Truth {
	concerned := s.system.Decide(term.Subst{state}.Apply(s.ifAtom()))
	then := s.problem.System.Then
	if concerned == eval.False || then.Name == "" {
		return concerned
	}
	switch s.system.Decide(term.New(then.Name, state)) {
	case eval.True:
		return eval.False
	case eval.False:
		return concerned
	}
	return eval.Undecided
}
