package tableau

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
)

// holds evaluates a comparison in the latest solution.
func (f *form) holds(arg func(int) *node) bool {
	return f.constraint.Holds(func(x linear.Var) linear.Number { return arg(int(x)).resolved().number })
}

// count closes the branch if its comparisons have no solution, and otherwise leaves one in the nodes.
func (p *Prover) count() *step {
	facts := p.facts[comparison]
	p.solved = !slices.ContainsFunc(facts, func(f *fact) bool { return f.holds(func(i int) *node { return f.args[i] }) == f.negated })
	if p.solved {
		return nil
	}
	var variables []*node
	var literals []term.Term
	for _, f := range facts {
		literals = append(literals, f.literal(func(n *node) term.Term {
			if n = n.resolved(); n.constant != nil {
				return n.constant
			}
			if !slices.Contains(variables, n) {
				variables = append(variables, n)
			}
			return term.Var(slices.Index(variables, n))
		}))
	}
	for i, x := range variables {
		literals = append(literals, term.New(p.typeOf(x).Name, term.Var(i)))
	}
	switch d := certify.Decide(p.meter, literals); d.Result {
	case linear.Infeasible:
		return p.sum(d.Core)
	case linear.Feasible:
		for i, x := range variables {
			x.number = d.Values[term.Var(i)]
		}
		p.solved = true
	}
	return nil
}

// sum closes the branch by some of its comparisons.
func (p *Prover) sum(core []int) *step {
	var facts []*fact
	var typed []*node
	for _, i := range core {
		f := p.facts[comparison][i]
		facts = append(facts, f)
		pin(f.args...)
		for _, x := range f.args {
			if x = x.resolved(); x.constant == nil && !slices.Contains(typed, x) {
				facts, typed = append(facts, p.typing(x)), append(typed, x)
			}
		}
	}
	return end(sum, facts...)
}
