package solver

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// In a proof, a conjunction is a predicate of one clause, which has only the members that are used.
type conjunction struct {
	members []int
	rule    *transform.Rule
}

// A holder is the fact witness(Xs,Ys) that brings a witness's variables Ys into the goal. Its
// predicate has a clause for each literal of the witness's own clause. It comes of unfolding
// some(Xs), which is defined by some(Xs) :- witness(Xs,Ys), and is proved by cases.
type holder struct {
	*witness
	own  []dag.Node // the variables that the proof uses
	atom dag.Node
	body []Lit // of each clause
	fact int
}

// defineAll defines the conjunctions and introduces the variables that the steps have.
func (p *prover) defineAll(g *proof.Goal) (*proof.Goal, error) {
	var gates []Lit
	var holders []*holder
	for _, step := range p.order {
		switch o := p.origins[step.Origin].(type) {
		case conjunct:
			if p.conjunctions[o.gate] == nil {
				p.conjunctions[o.gate], gates = new(conjunction), append(gates, o.gate)
			}
			p.conjunctions[o.gate].members = append(p.conjunctions[o.gate].members, o.member)
		case *witness:
			if p.holders[o] == nil {
				p.holders[o] = &holder{witness: o}
				holders = append(holders, p.holders[o])
			}
		}
	}
	for _, gate := range gates {
		if err := p.defineConjunction(gate); err != nil {
			return nil, err
		}
	}
	for _, h := range holders {
		h.own = slices.DeleteFunc(p.variablesOf(h.clause()), func(x dag.Node) bool { return p.nodes[x].witness != h.witness })
	}
	holders = slices.DeleteFunc(holders, func(h *holder) bool { return len(h.own) == 0 })
	slices.SortFunc(holders, func(a, b *holder) int { return cmp.Compare(a.own[0], b.own[0]) }) // the older first
	for _, h := range holders {
		var err error
		if g, err = p.introduceHolder(g, h); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (p *prover) variablesOf(ls []Lit) (variables []dag.Node) {
	for _, l := range ls {
		variables = p.table.Variables(variables, p.atoms[l.Var()].node)
	}
	return variables
}

// define makes a predicate over some variables, with a clause for each body. It returns its atom and its clauses.
func (p *prover) define(hint string, variables []dag.Node, bodies ...[]term.Term) (dag.Node, []*transform.Rule, error) {
	f := p.recorder.Fresh(hint, len(variables))
	atom := p.make(p.symbols.Of(terms.MostGeneral(f)), variables...)
	clauses := make([]transform.Clause, len(bodies))
	for i, body := range bodies {
		literals, _ := term.Renumber(append([]term.Term{p.term(atom)}, body...)...)
		clauses[i] = transform.Clause{Head: literals[0], Body: literals[1:]}
	}
	p.work += stepCost * len(bodies)
	err := p.recorder.Define(clauses...)
	return atom, p.recorder.Kernel().Clauses(f), err
}

func (p *prover) defineConjunction(gate Lit) error {
	c, a := p.conjunctions[gate], &p.atoms[gate.Var()]
	slices.Sort(c.members)
	members, body := make([]Lit, len(c.members)), make([]term.Term, len(c.members))
	for i, member := range c.members {
		members[i] = p.gates[a.index][member]
		body[i] = p.literalTerm(members[i])
	}
	atom, rules, err := p.define("case", p.variablesOf(members), body)
	if err == nil {
		a.node, c.rule = atom, rules[0]
	}
	return err
}

func (p *prover) introduceHolder(g *proof.Goal, h *holder) (*proof.Goal, error) {
	h.body = slices.DeleteFunc(h.clause(), func(l Lit) bool { return slices.Contains(h.conditions, l.Not()) && p.has(l.Not()) })
	others := slices.DeleteFunc(p.variablesOf(h.clause()), func(x dag.Node) bool { return slices.Contains(h.own, x) })
	bodies := make([][]term.Term, len(h.body))
	for i, l := range h.body {
		bodies[i] = []term.Term{p.literalTerm(l)}
	}
	atom, rules, err := p.define("witness", slices.Concat(others, h.own), bodies...)
	if err != nil {
		return nil, err
	}
	some, only, err := p.define("some", others, []term.Term{p.term(atom)})
	if err != nil {
		return nil, err
	}
	side, err := g.Split(transform.Negate(p.name(some, p.names)))
	if err != nil {
		return nil, err
	}
	denial := side.Len() - 1
	err = p.byCases(side, h.witness, func(g *proof.Goal, l Lit, at int) error {
		names := map[dag.Node]term.Term{}
		p.locate(names, some, g.Fact(denial))
		p.locate(names, p.atoms[l.Var()].node, g.Fact(at))
		held, err := g.Fold(rules[slices.Index(h.body, l)], []int{at}, p.name(atom, names))
		if err != nil {
			return err
		}
		return foldAndClose(g, only[0], []int{held}, denial)
	})
	if err != nil {
		return nil, err
	}
	cases, err := g.Unfold(g.Len()-1, false)
	if err != nil {
		return nil, err
	}
	h.atom, h.fact = atom, cases[0].Len()-1
	p.locate(p.names, atom, cases[0].Fact(h.fact))
	return cases[0], nil
}

// locate names the variables of n by the parts of a fact, whose atom is an instance of it.
func (p *prover) locate(names map[dag.Node]term.Term, n dag.Node, fact term.Term) {
	var match func(n dag.Node, t term.Term)
	match = func(n dag.Node, t term.Term) {
		if p.table.IsVariable(n) {
			names[n] = t
		}
		for i, arg := range p.table.Args(n) {
			match(arg, t.(*term.Compound).Arg(i))
		}
	}
	atom, _ := transform.AtomOf(fact)
	match(n, atom)
}

// A finisher closes a goal that has, at a position, an instance of a literal of a witness's clause.
type finisher func(g *proof.Goal, l Lit, at int) error

// byCases closes g by the cases in which a condition of w is false, or one of its ways is true.
func (p *prover) byCases(g *proof.Goal, w *witness, finish finisher) error {
	defer p.forget(len(p.known))
	for _, condition := range w.conditions {
		if p.has(condition) {
			continue
		}
		side, err := g.Split(p.termOf(condition.Not()))
		if err != nil {
			return err
		}
		if err := finish(side, condition.Not(), side.Len()-1); err != nil {
			return err
		}
		p.know(condition, g.Len()-1)
	}
	if w.numeral.dividend != 0 {
		return p.byLet(g, w, finish)
	}
	at := p.at(w.conditions[0])
	clauses := p.clausesInKernel(g.Fact(at))
	p.work += (stepCost + 30*g.Len()) * len(clauses)
	cases, err := g.Unfold(at, false)
	for i := 0; i < len(cases) && err == nil; i++ {
		err = p.byClause(cases[i], w, slices.Index(clauses, cases[i].Case()), finish)
	}
	return err
}

func (p *prover) clausesInKernel(atom term.Term) []*transform.Rule {
	return p.recorder.Kernel().Clauses(terms.Functor(atom))
}

func (p *prover) byLet(g *proof.Goal, w *witness, finish finisher) (err error) {
	dividend, members := p.name(w.numeral.dividend, p.names), p.gates[p.atoms[w.ways[0].lit.Var()].index]
	from := g.Len()
	if w.numeral.divisor != 0 {
		_, err = g.Floor(dividend, p.name(w.numeral.divisor, p.names))
		from = g.Len() - len(members)
	} else {
		_, err = g.Let(dividend)
	}
	if p.atoms[members[0].Var()].kind == comparison {
		from++ // the conjunction of a whole value does not say that it is a rational
	}
	if err != nil {
		return err
	}
	return p.finishWay(g, w.ways[0], func(member int) (int, error) { return from + member, nil }, finish)
}

// byClause closes the goal that comes of unfolding w's atom with the clause of some number.
func (p *prover) byClause(g *proof.Goal, w *witness, number int, finish finisher) error {
	i := slices.IndexFunc(w.ways, func(way way) bool { return way.clause.number == number })
	var unsolved, others []int
	for j := range g.Case().Body() {
		if at := g.Len() - len(g.Case().Body()) + j; i < 0 || isIdentity(w.ways[i].clause.Body[j]) {
			unsolved = append(unsolved, at)
		} else {
			others = append(others, at)
		}
	}
	g, err := p.solveEquations(g, unsolved)
	if g == nil || err != nil {
		return err
	}
	if i < 0 {
		return errGap
	}
	way, names := w.ways[i], map[dag.Node]term.Term{}
	p.locate(names, p.atoms[w.conditions[0].Var()].node, g.Fact(p.at(w.conditions[0])))
	return p.finishWay(g, way, func(member int) (int, error) {
		if member >= way.equations {
			return others[member-way.equations], nil
		}
		equation := way.lit
		if p.conjunctions[way.lit] != nil {
			equation = p.gates[p.atoms[way.lit.Var()].index][member]
		}
		// The unifier has made its sides the same, and one of them is a part of the atom.
		side, other := p.table.Sides(p.atoms[equation.Var()].node)
		if slices.ContainsFunc(p.table.Variables(nil, side), func(x dag.Node) bool { return names[x] == nil }) {
			side = other
		}
		return g.Fold(p.reflexivity(), nil, term.New("=", p.name(side, names), p.name(side, names)))
	}, finish)
}

// finishWay makes a way a fact, given where each of its members is.
func (p *prover) finishWay(g *proof.Goal, w way, position func(member int) (int, error), finish finisher) (err error) {
	c, members := p.conjunctions[w.lit], []int{0}
	if c != nil {
		members = c.members
	}
	on := make([]int, len(members))
	for i, member := range members {
		if on[i], err = position(member); err != nil {
			return err
		}
	}
	at := on[0]
	if c != nil {
		if at, err = g.Fold(c.rule, on, nil); err != nil {
			return err
		}
	}
	return finish(g, w.lit, at)
}

func (*witness) isImmediate() bool { return false }

func (w *witness) conclude(p *prover, g *proof.Goal, open Lit) (*proof.Goal, error) {
	h := p.holders[w]
	if len(h.body) != 1 || h.body[0] != open {
		return g, nil
	}
	cases, err := g.Unfold(h.fact, false)
	if err != nil {
		return nil, err
	}
	p.know(open, g.Len())
	return cases[0], nil
}

func (w *witness) refute(p *prover, g *proof.Goal, _ []Lit) error {
	finish := func(g *proof.Goal, l Lit, at int) error { return g.Close(at, p.at(l.Not())) }
	h := p.holders[w]
	if h.atom == 0 {
		return p.byCases(g, w, finish)
	}
	cases, err := g.Unfold(h.fact, false)
	for i := 0; i < len(cases) && err == nil; i++ {
		err = finish(cases[i], h.body[i], g.Len())
	}
	return err
}
