package tableau

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
)

// record has the kernel take the steps of a plan.
func (p *Prover) record(g *proof.Goal, s *step) {
	for s.verb == split {
		short := 0 // a trace nests the first goal of a split
		if s.branches[1].plan.size < s.branches[0].plan.size {
			short = 1
		}
		s.facts[0].at, s.facts[1].at = g.Len(), g.Len()
		p.record(must(g.Split(literalIn(g, s.facts[short]))), s.branches[short].plan)
		s = s.branches[1-short].plan
	}
	at := positions(g, s.facts)
	switch s.verb {
	case reach:
		check(g.Close())
	case clash:
		check(g.Close(at...))
	case sum:
		if !must(certify.Close(p.meter, g, at)) {
			check(ErrOpen)
		}
	case unfold:
		cases := must(g.Unfold(at[0], false))
		if len(cases) != len(s.branches) {
			check(ErrOpen)
		}
		for i, b := range s.branches {
			if b.plan == nil {
				refold(cases[i], g.Len())
			} else {
				b.place(g.Len())
				p.record(cases[i], b.plan)
			}
			cases[i] = nil // a large proof need not keep all its goals
		}
	}
}

// refold closes g by the clause that has just given it its facts from a position on.
func refold(g *proof.Goal, from int) {
	on := make([]int, g.Len()-from)
	for i := range on {
		on[i] = from + i
	}
	conclude(g, g.Case(), on...)
}

// place notes the positions of the facts of an instance.
func (in *instance) place(first int) {
	for i := range in.facts {
		in.facts[i].at = first + i
	}
}

// positions returns where some facts stand in g, having added those that are derived.
func positions(g *proof.Goal, facts []*fact) []int {
	at := make([]int, len(facts))
	for i, f := range facts {
		switch {
		case !f.derived:
		case f.rule == nil:
			f.at = must(g.Evaluate(literalIn(g, f)))
		case f.form == nil:
			f.at = must(g.Fold(f.rule, positions(g, f.premises), nil))
		default:
			f.at = must(g.Fold(f.rule, positions(g, f.premises), literalIn(g, f)))
		}
		at[i] = f.at
	}
	return at
}

func literalIn(g *proof.Goal, f *fact) term.Term {
	return f.literal(func(n *node) term.Term { return termIn(g, n) })
}

// termIn returns what a node is in the kernel's goal. A variable is found where its clause has it.
func termIn(g *proof.Goal, n *node) term.Term {
	if n.constant != nil {
		return n.constant
	}
	if in := n.born; in != nil {
		for i, literal := range in.Body {
			if t := locate(n.variable, literal, g.Fact(in.facts[i].at)); t != nil {
				return t
			}
		}
		return locate(n.variable, in.Head, g.Fact(in.by.facts[0].at))
	}
	args := make([]term.Term, len(n.args))
	for i, arg := range n.args {
		args[i] = termIn(g, arg)
	}
	return term.New(n.name, args...)
}

// locate returns what stands for v in an instance of a pattern, or nil if the pattern lacks v.
func locate(v term.Var, pattern, instance term.Term) term.Term {
	c, isCompound := pattern.(*term.Compound)
	if !isCompound && pattern == term.Term(v) {
		return instance
	}
	for i := 0; isCompound && i < c.Arity(); i++ {
		if t := locate(v, c.Arg(i), instance.(*term.Compound).Arg(i)); t != nil {
			return t
		}
	}
	return nil
}
