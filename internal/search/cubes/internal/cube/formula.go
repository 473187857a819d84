package cube

import (
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// A formula has no quantifiers. It is a conjunction of literals and of disjunctions.
type formula struct {
	literals []Literal
	choices  [][]formula
	// witnesses is how many processes its existential quantifiers may need
	// besides those at which they were taken.
	witnesses int
}

func (f *formula) require(l Literal) {
	if l.Mask != l.All {
		f.literals = append(f.literals, l)
	}
}

func (f *formula) conjoin(g *formula) {
	f.literals = append(f.literals, g.literals...)
	f.choices = append(f.choices, g.choices...)
	f.witnesses += g.witnesses
}

// plainlyFalse reports whether the latest literal is false in every state.
func (f *formula) plainlyFalse() bool {
	return len(f.literals) > 0 && f.literals[len(f.literals)-1].Mask == 0
}

// A grounding takes the formulas of a system at the processes 0 to procs-1.
type grounding struct {
	*Space
	procs     int
	env       []int // the process for each variable
	universal bool  // the formula at hand lies within a universal quantifier
}

// either conjoins the disjunction of n formulas, each of which build makes.
func (g *grounding) either(f *formula, n int, build func(i int, option *formula)) {
	var options []formula
	witnesses := 0
	for i := range n {
		var option formula
		build(i, &option)
		witnesses = max(witnesses, option.witnesses)
		switch {
		case option.plainlyFalse():
		case option.literals == nil && option.choices == nil:
			f.witnesses += option.witnesses
			return
		case option.literals == nil && len(option.choices) == 1:
			options = append(options, option.choices[0]...)
		case !merge(options, &option):
			options = append(options, option)
		}
	}
	witnesses += f.witnesses
	switch len(options) {
	case 0:
		f.require(g.constant(false))
	case 1:
		f.conjoin(&options[0])
	default:
		f.choices = append(f.choices, options)
	}
	f.witnesses = witnesses
}

// merge joins an option that is one literal to another on the same atom, if there is one.
func merge(options []formula, f *formula) bool {
	single := func(f *formula) bool { return len(f.literals) == 1 && f.choices == nil }
	for i := range options {
		o := &options[i]
		if single(f) && single(o) && o.literals[0].Atom == f.literals[0].Atom {
			o.literals = []Literal{{o.literals[0].Atom, o.literals[0].Mask | f.literals[0].Mask}}
			return true
		}
	}
	return false
}

// relations are the outcomes that each comparison allows.
var relations = [...]uint64{
	model.Equal: Equal, model.Differ: Less | Greater, model.Before: Less, model.NotBefore: Equal | Greater,
	model.Zero: Equal, model.NonZero: Less | Greater, model.AtMost: Less | Equal, model.Below: Less,
}

// ground conjoins to f what src says of the processes at hand. That is weaker than
// src where it has a universal quantifier.
func (g *grounding) ground(f *formula, src *model.Formula) {
	if f.plainlyFalse() && f.witnesses == 0 {
		return
	}
	switch src.Op {
	case model.And:
		for i := range src.Args {
			g.ground(f, &src.Args[i])
		}
	case model.Or:
		g.either(f, len(src.Args), func(i int, option *formula) { g.ground(option, &src.Args[i]) })
	case model.Forall:
		outer := g.universal
		g.universal = true
		for p := range g.procs {
			*slot(&g.env, int(src.Bound)) = p
			g.ground(f, &src.Args[0])
		}
		g.universal = outer
	case model.Exists:
		if g.sys.Procs == 0 {
			if g.universal {
				return // each witness would call for another
			}
			f.witnesses++
		}
		g.either(f, g.procs, func(p int, option *formula) {
			*slot(&g.env, int(src.Bound)) = p
			g.ground(option, &src.Args[0])
		})
	case model.In:
		f.require(g.Value(g.operand(&src.A), src.Mask))
	case model.Equal, model.Differ, model.Before, model.NotBefore:
		a, b := g.operand(&src.A), g.operand(&src.B)
		if a.Var == Process || g.variable(a.Var).Type.Kind != model.Enumerated {
			f.require(g.Compare(a, b, relations[src.Op]))
			return
		}
		g.either(f, len(g.variable(a.Var).Type.Values), func(v int, option *formula) {
			other := g.Value(b, 1<<v)
			if src.Op == model.Differ {
				other = other.Not()
			}
			option.require(g.Value(a, 1<<v))
			option.require(other)
		})
	default:
		f.require(g.Sign(g.sum(src.A.Sum), relations[src.Op]))
	}
}

func (g *grounding) proc(p model.Proc) int {
	if p < 0 {
		return int(-p - 1)
	}
	return g.env[p]
}

func (g *grounding) cell(c model.Cell) model.Cell {
	for i := range g.sys.Vars[c.Var].Dims {
		c.At[i] = model.Proc(g.proc(c.At[i]))
	}
	return c
}

func (g *grounding) operand(t *model.Term) model.Cell {
	if t.Kind == model.Named {
		return process(g.proc(t.Proc))
	}
	return g.cell(t.Cell)
}

func (g *grounding) sum(s *model.Sum) linear.Expr {
	terms := make([]linear.Term, len(s.Addends))
	for i, a := range s.Addends {
		terms[i] = linear.Term{Var: VarOf(g.cell(a.Cell)), Times: linear.FromRat(a.Factor)}
	}
	return linear.Sum(terms, linear.FromRat(s.Constant))
}

// satisfy calls found in each case in which f can hold with what is known, and with
// that case assumed. It stops, and returns false, when found does or the meter ends.
// pending are further disjunctions that must hold.
func (x *Context) satisfy(f *formula, pending [][]formula, found func() bool) bool {
	if x.meter.Spend(40+20*len(f.literals)) != nil {
		return false
	}
	defer x.Undo(x.Mark())
	for _, l := range f.literals {
		if !x.Assume(l) {
			return true
		}
	}
	// The disjunction with the fewest options left comes first.
	var open [][]formula
	fewest := 0
	for _, choices := range [...][][]formula{pending, f.choices} {
		for _, options := range choices {
			n, holds := x.viable(options)
			if holds {
				continue
			}
			open = append(open, options)
			if len(open) == 1 || n < fewest {
				fewest, open[0], open[len(open)-1] = n, options, open[0]
			}
		}
	}
	if open == nil {
		return found()
	}
	for i := range open[0] {
		if !x.satisfy(&open[0][i], open[1:], found) {
			return false
		}
	}
	return true
}

// viable counts the options that are not plainly excluded, unless one is known to hold.
func (x *Context) viable(options []formula) (n int, holds bool) {
	for i := range options {
		possible, certain := true, options[i].choices == nil
		for _, l := range options[i].literals {
			allowed := x.Allowed(l.Atom)
			possible = possible && allowed&l.Mask != 0
			certain = certain && allowed&^l.Mask == 0
		}
		if certain {
			return 0, true
		}
		if possible {
			n++
		}
	}
	return n, false
}
