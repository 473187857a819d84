package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver/dag"
)

// A Host is a solver for a caller with a theory of its own. That caller makes nodes in the solver's
// table, looks at each model, and adds the lemmas that the model breaks, with their proofs.
//
// A lemma has an owner, and matters only while that is relevant. True and the assumptions are
// relevant, and so is one true literal of each lemma that matters.
type Host struct {
	Table   *dag.Table
	Symbols *dag.Symbols

	s *Solver
}

// NewHost returns a host with no clauses. Only one that is proving keeps the proofs of lemmas.
func NewHost(m *budget.Meter, o Options, proving bool) Host {
	s := new(Solver).reset(m, o, proving)
	s.isHosted = true
	return Host{&s.table, &s.symbols, s}
}

// SetRules replaces the rules by a list that starts with them.
func (h Host) SetRules(rules []Rule) {
	used := h.s.rules
	h.s.options.Rules, h.s.rules = rules, nil
	h.s.loadRules()
	copy(h.s.rules, used)
}

// UsedRules returns the rules that have had an instance.
func (h Host) UsedRules() (rules []Rule) {
	for _, c := range h.s.rules {
		if c.isUsed {
			rules = append(rules, h.s.options.Rules[c.number])
		}
	}
	return rules
}

// Variable returns a new one.
func (h Host) Variable() dag.Node {
	h.s.generation = 0
	return h.s.newVariable(nil)
}

// Make returns the node with a symbol and arguments.
func (h Host) Make(symbol dag.Symbol, args ...dag.Node) dag.Node {
	h.s.generation = 0
	return h.s.make(symbol, args...)
}

// Atom returns the literal of a node.
func (h Host) Atom(n dag.Node) Lit { return h.s.atomOf(n) }

// Node returns the atom of a literal, or 0 if it has none.
func (h Host) Node(l Lit) dag.Node { return h.s.atoms[l.Var()].node }

// Fresh is [Solver.Fresh].
func (h Host) Fresh() Lit { return h.s.Fresh() }

// And is [Solver.And]. A host that is proving has no use for it.
func (h Host) And(ls ...Lit) Lit { return h.s.And(ls...) }

// Marker returns a literal that is always true, and serves only as an owner.
func (h Host) Marker() Lit {
	l := h.s.Fresh()
	h.s.add(False, byTheory, l)
	return l
}

// Need makes one of some literals true and relevant while the owner is. They must be a marker, or a literal and its negation.
func (h Host) Need(owner Lit, among ...Lit) {
	h.s.add(owner, byTheory, among...)
	h.s.clauses[len(h.s.clauses)-1].tautology = true
}

// Join makes a marker relevant while two literals both are.
func (h Host) Join(a, b, marker Lit) { h.s.joins = append(h.s.joins, [3]Lit{a, b, marker}) }

// A Reason is the proof of a lemma.
type Reason interface {
	// Nodes returns those that the goal must have before the proof starts.
	Nodes() []dag.Node
	// Derive makes the head a fact, given the positions of the body's, and returns its own.
	Derive(g *proof.Goal, on []int) (int, error)
}

// Add adds the lemma that some literals imply another. If its owner is False, it only propagates.
// With no reason, it must be true of constructors and numbers, unless the host is not proving.
func (h Host) Add(owner, head Lit, body []Lit, why Reason) {
	origin := byTheory
	if why != nil && h.s.origins != nil {
		origin = note(h.s, derived{why, head, slices.Clone(body)})
	}
	var room [8]Lit
	clause := room[:0]
	for _, l := range body {
		if l != True {
			clause = append(clause, l.Not())
		}
	}
	if head != False {
		clause = append(clause, head)
	}
	h.s.add(owner, origin, clause...)
}

// Check is [Solver.Check]. If a host that is proving refutes a single assumption, it keeps the negation.
func (h Host) Check(assumptions ...Lit) (Result, error) { return h.s.Check(assumptions...) }

// Within is [Solver.Within].
func (h Host) Within(m *budget.Meter) { h.s.Within(m) }

// Core is [Solver.Core].
func (h Host) Core() []Lit { return h.s.Core() }

// Relevant returns the relevant literals of the model. It is not to be changed.
func (h Host) Relevant() []Lit { return h.s.sat.Relevant() }

// IsRelevant reports whether l is among them.
func (h Host) IsRelevant(l Lit) bool { return h.s.sat.IsRelevant(l) }

// IsTrue reports whether the search has made l true.
func (h Host) IsTrue(l Lit) bool { return h.s.sat.IsTrue(l) }

// Number returns the value of a node in the model, if that is a number.
func (h Host) Number(n dag.Node) (linear.Number, bool) { return h.s.number(n) }

// Class returns the node that stands for those which the model's equations make equal to n, and one that is no variable, or 0.
func (h Host) Class(n dag.Node) (root, constructor dag.Node) {
	return h.s.classes.Root(n), h.s.classes.Constructor(n)
}

// Prove closes a goal, after a check with no assumptions has said Unsat. It first has introduce
// bring some nodes into the goal, which returns the goal that goes on and the terms of its variables.
func (h Host) Prove(r *proof.Recorder, introduce func([]dag.Node) (*proof.Goal, map[dag.Node]term.Term, error)) error {
	p := newProver(h.s, r)
	var nodes []dag.Node
	for _, step := range p.order {
		if d, ok := p.origins[step.Origin].(derived); ok {
			nodes = append(nodes, d.Nodes()...)
		}
	}
	g, names, err := introduce(nodes)
	if err != nil {
		return err
	}
	p.names = names
	return p.prove(g)
}

// A derived lemma is a host's.
type derived struct {
	Reason
	head Lit
	body []Lit
}

func (derived) isImmediate() bool { return false }

func (d derived) conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error) {
	if open != d.head || slices.Contains(d.body, open.Not()) {
		return g, nil
	}
	at, err := d.Derive(g, p.denials(negations(d.body)))
	p.know(open, at)
	return g, err
}

func (d derived) refute(p *prover, g *proof.Goal, _ []Lit) error {
	at, err := d.Derive(g, p.denials(negations(d.body)))
	switch {
	case err != nil:
		return err
	case d.head == False:
		return g.Close()
	}
	return g.Close(at, p.at(d.head.Not()))
}
