package optimize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Given literals are carried along as tests. They are opaque, which means only ever
// called, and so are the library's arithmetic and sets, which Prolog has faster.

// isBorrowed reports whether p is the kernel's copy of a library predicate that takes no closure.
func isBorrowed(p term.Functor) bool { return isHelper(p) && !strings.Contains(string(p.Name), "(") }

// mustStay reports whether a literal may divide by zero, so that it must not run ahead of another.
func (s *source) mustStay(literal term.Term) bool {
	p := terms.Callee(literal)
	if p.Arity == 3 && slices.Contains([]term.Atom{"$div", "$mod", "$quot", "$rem"}, p.Name) && !transform.Given(literal) {
		divisor := term.Exact(term.Args(literal)[1])
		return divisor == nil || divisor.Sign() == 0
	}
	return s.predicates[p] != nil && s.predicates[p].divides
}

// checkConditions refuses a condition that may have endless proofs. Prolog stops at
// the first, and the clauses that stand for it would not.
func (s *source) checkConditions(text []syntax.Clause) error {
	for _, c := range text {
		rule, ok := term.As(c.Term, ":-", 2)
		if !ok || !s.owners[terms.Functor(rule.Arg(0)).Name] {
			continue
		}
		for _, goal := range parts(rule.Arg(1)) {
			if p := terms.Functor(goal); p != (term.Functor{Name: "->", Arity: 2}) && p != (term.Functor{Name: "once", Arity: 1}) {
				continue
			}
			for _, call := range parts(term.Args(goal)[0]) {
				if own := s.predicates[terms.Functor(call)]; own != nil && own.unbounded {
					return &syntax.Error{Pos: c.Pos, Msg: indicator(own.Functor) + " may not end after its first answer, so a condition that calls it cannot be rewritten: table it, or make it recurse on a smaller term"}
				}
			}
		}
	}
	return nil
}

// parts returns t and all the terms in it.
func parts(t term.Term) []term.Term {
	all := []term.Term{t}
	for i := 0; i < len(all); i++ {
		all = append(all, term.Args(all[i])...)
	}
	return all
}

// standIn returns what the plan needs to know of a given literal.
func (s *source) standIn(literal term.Term) *predicate {
	p, key := terms.Functor(literal), terms.Callee(literal)
	if p != key {
		key.Arity = -1 - key.Arity
	}
	if s.given[key] == nil {
		negated := cmp.Or(s.predicates[terms.Callee(literal)], &predicate{})
		s.given[key] = &predicate{
			Predicate: &program.Predicate{Functor: p, Component: new(program.Component)}, component: -1, opaque: true,
			inductive: make([]bool, p.Arity), loops: negated.loops, leadsToTable: negated.leadsToTable,
		}
	}
	return s.given[key]
}

// evaluate removes the comparisons and type tests that are plainly true, and the clauses with one that is false.
func (d *derivation) evaluate() error {
	for _, p := range d.live() {
		for _, c := range d.clauses(p) {
			for at := len(c.Body()) - 1; at >= 0 && c != nil; at-- {
				truth, decided := transform.Evaluate(c.Body()[at])
				if !decided {
					continue
				}
				var err error
				if truth {
					c, err = d.removeTrue(c, at)
				} else {
					c, err = nil, d.dropFalse(c, at)
				}
				if err := cmp.Or(err, d.meter.Spend(stepCost)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *derivation) removeTrue(c *transform.Rule, at int) (*transform.Rule, error) {
	lemma, g, err := d.recorder.Claim(transform.Clause{Head: c.Body()[at]})
	if err != nil {
		return nil, err
	}
	_, err = g.Evaluate(g.Head())
	if err := cmp.Or(err, g.Close(), d.recorder.Finish()); err != nil {
		return nil, err
	}
	return d.recorder.Restate(c, at, nil, lemma, nil)
}

func (d *derivation) dropFalse(c *transform.Rule, at int) error {
	lemma, g, err := d.recorder.Claim(transform.Clause{Head: transform.False, Body: c.Body()[at : at+1]})
	if err != nil {
		return err
	}
	return cmp.Or(g.Close(0), d.recorder.Finish(), d.recorder.Drop(c, lemma, []int{at}))
}
