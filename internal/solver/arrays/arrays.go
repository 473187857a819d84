// Package arrays is the theory of arrays, as clauses and as lemmas about them.
//
// An array is the term that built it: some write(Array,Index,Value) over a const(Value). A read
// is an atom of a predicate at, and two arrays are equal if they do not differ. The solver needs
// nothing more than the lemmas as its rules. They move reads down and up through writes, and
// across equations, so they make no new terms and their instances come to an end.
//
// A query must say that both sides of each equation or disequation are arrays. The lemmas do
// not give an index that was never written, so they cannot tell const(0) from const(1) unless
// something is read. Elements are compared by =, so they cannot be arrays.
package arrays

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Sort names the predicates of one sort of array.
type Sort struct {
	At, Array, Differ term.Atom // which it defines
	Index, Element    term.Atom // type tests, or predicates of one argument that are not recursive
}

const definitions = `
at(const(V), _, V).
at(write(_,I,V), I, V).
at(write(A,I,_), J, V) :- \+ I = J, at(A,J,V).
array(const(V)) :- element(V).
array(write(A,I,V)) :- index(I), element(V), array(A).
differ(A,B) :- index(I), at(A,I,V), at(B,I,W), \+ V = W.
`

// The lemmas, in groups that are proved alike. An atom of array in a body is what keeps a
// read from being moved to every write that there could be.
const (
	byInduction = `
V = W :- at(A,I,V), at(A,I,W).
element(V) :- at(A,_,V), array(A).
`
	byUnfolding = `
W = V :- at(const(V), _, W).
W = V :- at(write(_,I,V), I, W).
at(A,J,V) :- at(write(A,I,_), J, V), \+ I = J.
array(A) :- array(write(A,_,_)).
index(I) :- array(write(_,I,_)).
`
	byFolding = `
at(write(A,I,V), I, V) :- array(write(A,I,V)).
at(write(A,I,W), J, V) :- array(write(A,I,W)), at(A,J,V), \+ I = J.
`
	byTotality = `
at(B,I,V) :- \+ differ(A,B), at(A,I,V), index(I), array(B).
at(A,I,V) :- \+ differ(A,B), at(B,I,V), index(I), array(A).
`
)

// Clauses returns the definitions of the sort's predicates.
func (s Sort) Clauses() []transform.Clause { return s.read(definitions) }

// Rules returns the lemmas for a search that makes no proof.
func (s Sort) Rules() (rules []solver.Rule) {
	for _, c := range s.read(byInduction + byUnfolding + byFolding + byTotality) {
		rules = append(rules, solver.Rule{Clause: c})
	}
	return rules
}

func (s Sort) read(text string) (clauses []transform.Clause) {
	names := map[term.Atom]term.Atom{"at": s.At, "array": s.Array, "differ": s.Differ, "index": s.Index, "element": s.Element}
	rename := func(literal term.Term) term.Term {
		atom, negated := transform.AtomOf(literal)
		if name, ok := names[terms.Functor(atom).Name]; ok {
			atom = term.New(name, term.Args(atom)...)
		}
		if negated {
			return transform.Negate(atom)
		}
		return atom
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
		read, _ := syntax.Parse(syntax.Pos{}, strings.TrimSuffix(line, "."), syntax.NewOps()) // the texts above are well formed
		var literals []term.Term
		for _, part := range term.Flatten(":-", read.Term) {
			for _, literal := range term.Flatten(",", part) {
				literals = append(literals, rename(literal))
			}
		}
		clauses = append(clauses, transform.Clause{Head: literals[0], Body: literals[1:]})
	}
	return clauses
}

// Prove returns the lemmas, proved in a kernel that has the sort's clauses and no open block.
func (s Sort) Prove(m *budget.Meter, r *proof.Recorder) ([]solver.Rule, error) {
	p := prover{Sort: s, meter: m, recorder: r, at: r.Kernel().Clauses(term.Functor{Name: s.At, Arity: 3})}
	rules := p.proveAll(byInduction, p.induct)
	rules = append(rules, p.proveAll(byUnfolding, p.unfold)...)
	upward := p.proveAll(byFolding, func(_ *transform.Rule, g *proof.Goal) error { return p.close(g, solver.RulesOf(p.at...)) })
	total := p.totality(upward)
	across := p.proveAll(byTotality, func(_ *transform.Rule, g *proof.Goal) error {
		read := term.Args(g.Head())
		if _, err := g.Fold(total, []int{g.Len() - 1}, term.New(terms.Functor(total.Head()).Name, read[0], read[1])); err != nil {
			return err
		}
		return p.close(g, nil)
	})
	return append(append(rules, upward...), across...), p.err
}

// A prover does nothing more once it has an error.
type prover struct {
	Sort
	meter    *budget.Meter
	recorder *proof.Recorder
	at       []*transform.Rule
	err      error
}

type tactic func(claim *transform.Rule, g *proof.Goal) error

func (p *prover) proveAll(text string, by tactic) (rules []solver.Rule) {
	for _, c := range p.read(text) {
		rules = append(rules, solver.Rule{Clause: c, Lemma: p.prove(c, by)})
	}
	return rules
}

// prove counts the first atom of c, if there is one to count.
func (p *prover) prove(c transform.Clause, by tactic) *transform.Rule {
	if p.err != nil {
		return nil
	}
	var counted []int
	if !transform.Given(c.Body[0]) {
		counted = []int{0}
	}
	claim, g, err := p.recorder.Claim(c, counted...)
	if err == nil {
		err = by(claim, g)
	}
	if err == nil {
		err = p.recorder.Finish()
	}
	p.err = err
	if err != nil {
		p.recorder.Abandon()
	}
	return claim
}

func (p *prover) close(g *proof.Goal, rules []solver.Rule) error {
	closed, err := solver.Close(p.meter, g, solver.Options{Rules: rules})
	if !closed && err == nil {
		return fmt.Errorf("the clauses of %s are not those of an array", p.At)
	}
	return err
}

func eachCase(g *proof.Goal, fact int, counted bool, prove func(*proof.Goal) error) error {
	cases, err := g.Unfold(fact, counted)
	for i := 0; i < len(cases) && err == nil; i++ {
		err = prove(cases[i])
	}
	return err
}

func (p *prover) unfold(_ *transform.Rule, g *proof.Goal) error {
	return eachCase(g, 0, false, func(g *proof.Goal) error { return p.close(g, nil) })
}

// recurs reports whether the clause that made g ends in a call of the predicate that was unfolded.
func recurs(g *proof.Goal) bool {
	body := g.Case().Body()
	return len(body) > 0 && terms.Functor(body[len(body)-1]) == terms.Functor(g.Case().Head())
}

// induct unfolds both atoms of a claim, and uses the hypothesis where both recur.
func (p *prover) induct(claim *transform.Rule, g *proof.Goal) error {
	return eachCase(g, 0, true, func(first *proof.Goal) error {
		return eachCase(first, 1, false, func(g *proof.Goal) error {
			if recurs(first) && recurs(g) {
				if _, err := g.Fold(claim, []int{first.Len() - 1, g.Len() - 1}, nil); err != nil {
					return err
				}
			}
			return p.close(g, nil)
		})
	})
}

// totality proves that an array has a value at every index.
func (p *prover) totality(upward []solver.Rule) *transform.Rule {
	const a, i, v = term.Var(0), term.Var(1), term.Var(2)
	has := p.recorder.Fresh("has_value", 2).Name
	if p.err == nil {
		p.err = p.recorder.Define(transform.Clause{Head: term.New(has, a, i), Body: []term.Term{term.New(p.At, a, i, v)}})
	}
	return p.prove(transform.Clause{Head: term.New(has, a, i), Body: []term.Term{term.New(p.Array, a)}}, func(claim *transform.Rule, g *proof.Goal) error {
		return eachCase(g, 0, true, func(g *proof.Goal) (err error) {
			array, index := term.Args(g.Head())[0], term.Args(g.Head())[1]
			inner := term.Args(array)[0]
			if recurs(g) {
				_, err = g.Fold(claim, []int{g.Len() - 1}, term.New(has, inner, index))
			} else {
				_, err = g.Fold(p.at[0], nil, term.New(p.At, array, index, inner))
			}
			if err != nil {
				return err
			}
			return p.close(g, upward)
		})
	})
}
