// Package tupling proves implications of the form
//
//	atoms of the program, states on their variables  =>  a disjunction of states
//
// or finds a counterexample.
//
// A goal is such an implication with a connected left side. One atom, the
// driver, is unfolded, and then every atom that is ready (unfold.go). What is
// left on each branch falls into independent parts, which become goals in turn
// (split.go, cases.go, cut.go). A goal folds when an earlier one has the same left side
// and a right side within its own. The earlier goal may still be open: then it
// is an induction hypothesis, and goals that rest on one another become one
// block of claims for the kernel (emit.go).
//
// When a block is complete, each right side is cut down to the disjuncts that
// its proof needs (core.go). Proofs and counterexamples are kept from one call
// to the next, so adding a pattern costs only the goals that it changes.
package tupling

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/internal/flow"
	"github.com/pleat/pleat/internal/search/invariant/internal/automaton"
)

// ErrDiverges says that a proof was given up, though steps were left.
var ErrDiverges = errors.New("its goals grow without folding")

// Goals that fold stay far below these bounds.
const (
	maxNesting = 500 // open goals
	maxFacts   = 2000
	// A longer chain of calls goes on in a goal of its own, since each step of the kernel copies every fact.
	maxChain = 128
	// A goal's atoms may have this many symbols more than the largest clause.
	maxGrowth = 60
)

// A Literal says that a state accepts a variable.
type Literal struct {
	State *automaton.State
	Var   term.Var
	bound bound // of a counter
}

// A Prover proves goals about one program.
type Prover struct {
	// Types are the states that may describe an accumulator.
	Types []*automaton.State

	meter     *budget.Meter // of the current call
	compile   Compiler
	maxSize   int   // of a goal
	err       error // why the current call is being given up
	premises  map[string]*premise
	key       []byte
	unsettled []*Goal // open goals, and finished ones that rest on them
	nesting   int
	blocks    int
}

// A Compiler returns a state for the values of a variable that satisfy some atoms, or nil.
type Compiler func(m *budget.Meter, about term.Var, atoms ...flow.Atom) (*automaton.State, error)

// New returns a prover for prog.
func New(prog *flow.Program, compile Compiler) *Prover {
	return &Prover{compile: compile, maxSize: prog.Largest() + maxGrowth, premises: map[string]*premise{}}
}

// A premise is a left side, over the variables 0..span-1, and what is known of it.
type premise struct {
	atoms     []flow.Atom
	given     []Literal
	span      int
	goals     []*Goal
	witnesses []witness
}

// A Goal says that its premise implies one of the wanted literals.
type Goal struct {
	*premise
	wanted []Literal
	core   []int // the wanted literals that the proof needs; all, until it is settled
	proof  *step

	// block numbers the settled goals, from 1, so that a goal rests only on its
	// own block and lower ones. Before that, low is the least position in
	// Prover.unsettled of a goal that it rests on.
	block, low int
}

// Conclusion returns the disjuncts that g proves. They may be fewer than were
// asked for; none means that the left side is false.
func (g *Goal) Conclusion() []Literal {
	literals := make([]Literal, len(g.core))
	for i, w := range g.core {
		literals[i] = g.wanted[w]
	}
	return literals
}

// Prove proves that atom and given imply one of wanted. Failing that it returns
// a value for each variable of atom, which must be numbered in order. They
// satisfy given and none of wanted. They need not satisfy atom, if a goal was
// weakened (accumulator.go, forget.go) or cut into stages (cut.go).
func (p *Prover) Prove(m *budget.Meter, atom flow.Atom, given, wanted []Literal) (*Goal, []term.Term, error) {
	p.meter, p.err = m, nil
	given = slices.SortedFunc(slices.Values(given), compareLiterals)
	g, w := p.prove(p.premise([]flow.Atom{atom}, given, term.Span(atom.Term)), wanted)
	if !p.spend(0) {
		return nil, nil, p.err
	}
	var values []term.Term
	for _, v := range w {
		values = append(values, v.term)
	}
	return g, values, nil
}

func compareLiterals(a, b Literal) int {
	return cmp.Or(cmp.Compare(a.Var, b.Var), cmp.Compare(a.State.ID, b.State.ID),
		cmp.Compare(a.bound.base, b.bound.base), cmp.Compare(a.bound.plus, b.bound.plus))
}

// premise returns the one record of a left side in canonical form.
func (p *Prover) premise(atoms []flow.Atom, given []Literal, span int) *premise {
	key := binary.AppendUvarint(p.key[:0], uint64(len(atoms)))
	for _, a := range atoms {
		key = term.AppendKey(key, a.Term)
	}
	for _, l := range given {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(l.Var)), uint64(l.State.ID))
		if l.State.Counts != nil {
			key = binary.AppendVarint(append(key, byte(l.bound.plus)), int64(l.bound.base))
		}
	}
	p.key = key
	pr := p.premises[string(key)]
	if pr == nil {
		pr = &premise{atoms: atoms, given: slices.Clone(given), span: span}
		p.premises[string(key)] = pr
	}
	return pr
}

// prove returns a goal that implies the one asked for, or else a witness
// against it, or neither if p.err is set.
func (p *Prover) prove(pr *premise, wanted []Literal) (*Goal, witness) {
	if !p.spend(flow.UnfoldCost) {
		return nil, nil
	}
	if g := pr.find(wanted); g != nil {
		return g, nil
	}
	for _, w := range slices.Backward(pr.witnesses) {
		refutes := !slices.ContainsFunc(wanted, func(l Literal) bool { return w.satisfies(p.meter, l) })
		if !p.spend(1) {
			return nil, nil
		}
		if refutes {
			return nil, w
		}
	}
	size := 0
	for _, a := range pr.atoms {
		size += term.Size(a.Term)
	}
	if p.nesting == maxNesting || size > p.maxSize {
		p.err = ErrDiverges
		return nil, nil
	}

	position := len(p.unsettled)
	g := &Goal{premise: pr, wanted: slices.Clone(wanted), core: make([]int, len(wanted)), low: position}
	for i := range g.core {
		g.core[i] = i
	}
	pr.goals = append(pr.goals, g)
	p.unsettled = append(p.unsettled, g)
	p.nesting++
	u := unfolding{Prover: p, goal: g}
	g.proof = u.start()
	p.nesting--

	if g.proof != nil && g.low == position {
		p.settle(p.unsettled[position:])
	}
	if !p.spend(0) {
		g.proof, u.witness = nil, nil // work that was cut short shows nothing
	}
	if g.proof == nil {
		// Whatever was finished meanwhile may have assumed g.
		for _, h := range p.unsettled[position:] {
			h.goals = slices.DeleteFunc(h.goals, func(other *Goal) bool { return other == h })
		}
		p.unsettled = p.unsettled[:position]
		if p.err == nil {
			pr.witnesses = append(pr.witnesses, u.witness)
		}
		return nil, u.witness
	}
	if g.low == position {
		p.unsettled = p.unsettled[:position]
	}
	return g, nil
}

// find returns the goal with the smallest core within wanted, or nil.
func (pr *premise) find(wanted []Literal) (best *Goal) {
goals:
	for _, g := range pr.goals {
		if len(g.core) > len(wanted) || best != nil && len(g.core) >= len(best.core) {
			continue
		}
		for _, i := range g.core {
			if !slices.Contains(wanted, g.wanted[i]) {
				continue goals
			}
		}
		best = g
	}
	return best
}

// spend counts steps, and reports whether the search may go on.
func (p *Prover) spend(steps int) bool {
	if p.err == nil {
		p.err = p.meter.Spend(steps)
	}
	return p.err == nil
}

// affords reports whether t may be written out, and spends the steps for that.
func (p *Prover) affords(t term.Term) bool {
	if p.err == nil && term.Size(t) > flow.MaxSymbols {
		p.err = ErrDiverges
	}
	return p.spend(term.Size(t))
}
