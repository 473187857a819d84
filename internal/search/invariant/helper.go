package invariant

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
	"github.com/pleat/pleat/internal/search/invariant/internal/regular"
	"github.com/pleat/pleat/internal/search/invariant/internal/tupling"
	"github.com/pleat/pleat/transform"
)

// A helper is an assumption or a theorem that is the step of an induction on
// reachability. It is one of
//
//	p(Y) :- trans(X, Y), p(X)    every step keeps p
//	p(X) :- trans(X, Y), p(Y)    no step enters p
//
// Once the initial states are shown to be all in p, or all outside it, the other
// side is forbidden, and needs no further proof.
type helper struct {
	*search
	rule  *transform.Rule
	p     term.Functor
	kept  bool
	trans int // the position of that atom in the rule's body

	language      *regular.Language // of p
	outside       *automaton.State  // to be forbidden
	initial, link *tupling.Goal     // link relates p to the automaton outside
}

// adoptHelpers settles a pattern for each new helper.
func (s *search) adoptHelpers(t *typing, samples []term.Term) error {
	k := s.rec.Kernel()
	for _, rule := range slices.Concat(k.Assumptions(), k.LemmasAfter(0)) {
		h := s.asHelper(rule)
		if h != nil {
			if err := s.write(func() error { return nil }); err != nil { // prepare reads init/1 from the kernel
				return err
			}
		}
		useful := h != nil && s.rec.Trusts(rule.Basis()...) && h.prepare(t, samples)
		if err := s.upkeep.Spend(1); err != nil {
			return err
		}
		if !useful {
			continue
		}
		var never *transform.Rule
		err := s.write(func() (err error) {
			never, err = h.emit()
			return err
		})
		if err != nil {
			return err
		}
		s.settled = append(s.settled, &forbidden{helper: h.String(), state: h.outside, never: never, settled: true})
	}
	return nil
}

// asHelper returns nil if the rule has neither form.
func (s *search) asHelper(rule *transform.Rule) *helper {
	p, _ := term.FunctorOf(rule.Head())
	body := rule.Body()
	if p.Arity != 1 || len(body) != 2 {
		return nil
	}
	from, to := term.New(p.Name, current), term.New(p.Name, s.next())
	for trans := range body {
		form, _ := term.Renumber(body[trans], body[1-trans], rule.Head())
		switch {
		case !term.Equal(form[0], s.transAtom()):
		case term.Equal(form[1], from) && term.Equal(form[2], to):
			return &helper{search: s, rule: rule, p: p, kept: true, trans: trans}
		case term.Equal(form[1], to) && term.Equal(form[2], from):
			return &helper{search: s, rule: rule, p: p, trans: trans}
		}
	}
	return nil
}

func (h *helper) String() string {
	name := syntax.Format(h.p.Indicator())
	if h.kept {
		return "always " + name + ", which every step keeps"
	}
	return "never " + name + ", which no step enters"
}

func (h *helper) atom() term.Term { return term.New(h.p.Name, current) }

// prepare finds the proofs that the helper leaves open. It fails if p is not
// regular, if an initial state or a sample is on the wrong side, if nothing is new,
// or if its steps run out.
func (h *helper) prepare(t *typing, samples []term.Term) bool {
	// The property need not depend on p, so the search's own program may lack it.
	prog, err := flow.New(h.upkeep, definitions(h.rec.Kernel(), h.p, h.problem.System.Init))
	if err != nil {
		return false
	}
	p, init := prog.Atom(h.atom()), prog.Atom(h.initAtom())
	if h.language, err = regular.Compile(h.upkeep, &h.states, current, p); err != nil {
		return false
	}
	m := h.upkeep.Sub(shapeSteps)
	h.outside = h.language.State
	if h.kept && h.outside != nil {
		h.outside, _ = h.states.Difference(m, t.state, nil, h.language.State)
	}
	if !excludes(m, h.outside, samples) || slices.ContainsFunc(h.settled, func(k *forbidden) bool { return k.state == h.outside }) {
		return false
	}
	prover := tupling.New(prog, h.compile)
	prover.Types = h.tupler.Types
	inside := []tupling.Literal{{State: h.language.State, Var: current}}
	outside := []tupling.Literal{{State: h.outside, Var: current}}
	if h.kept {
		h.initial, _, _ = prover.Prove(m, init, nil, inside)
		h.link, _, _ = prover.Prove(m, p, outside, nil)
	} else {
		h.initial, _, _ = prover.Prove(m, init, outside, nil)
		h.link, _, _ = prover.Prove(m, p, nil, outside)
	}
	return h.initial != nil && h.link != nil
}

// definitions returns the kernel's clauses for some predicates and all that they call.
func definitions(k *transform.Kernel, predicates ...term.Functor) (clauses []transform.Clause) {
	p := program.New(program.FromKernel(k))
	var roots []*program.Predicate
	for _, f := range predicates {
		roots = append(roots, p.Predicate(f))
	}
	for _, pred := range program.Reachable(roots...) {
		for _, c := range pred.Clauses {
			clauses = append(clauses, c.Clause)
		}
	}
	return clauses
}
