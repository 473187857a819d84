package probe

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/linear"
)

// A line is what the bindings make of an expression: slope*unknown + offset.
type line struct {
	slope, offset linear.Number
	unknown       term.Var // if the slope is not 0
	form          form
}

// A form says whether an expression is a line at all.
type form int

const (
	straight  form = iota
	involved       // it has several unknowns, or a product of them
	senseless      // it has something that is no number
)

// maxBits bounds the numbers that a probe computes with.
const maxBits = 512

func (l line) constant() bool { return l.form == straight && l.slope.IsZero() }

// root returns the value of the unknown at which l is 0.
func (l line) root() linear.Number { return l.offset.Neg().Div(l.slope) }

func (l line) times(k linear.Number) line {
	l.slope, l.offset = l.slope.Mul(k), l.offset.Mul(k)
	return l
}

func (l line) plus(m line) line {
	l.form = max(l.form, m.form)
	if l.slope.IsZero() {
		l.unknown = m.unknown
	} else if !m.slope.IsZero() && m.unknown != l.unknown {
		l.form = max(l.form, involved)
	}
	l.slope, l.offset = l.slope.Add(m.slope), l.offset.Add(m.offset)
	return l
}

func (l line) negated() line { return l.times(linear.Int(-1)) }

func (p *Prober) read(e term.Term) line {
	switch e := p.bindings.Walk(e).(type) {
	case term.Var:
		return line{slope: linear.Int(1), unknown: e}
	case *term.Compound:
		return p.readCompound(e)
	default:
		if n, ok := linear.NumberOf(e); ok {
			return line{offset: n}
		}
	}
	return line{form: senseless}
}

func (p *Prober) readCompound(e *term.Compound) line {
	if e.Name() == "-" && e.Arity() == 1 {
		return p.read(e.Arg(0)).negated()
	}
	if e.Arity() != 2 || e.Name() != "+" && e.Name() != "-" && e.Name() != "*" {
		return line{form: senseless}
	}
	a, b := p.read(e.Arg(0)), p.read(e.Arg(1))
	switch {
	case e.Name() == "+":
		return a.plus(b)
	case e.Name() == "-":
		return a.plus(b.negated())
	case a.constant():
		return b.times(a.offset)
	case b.constant():
		return a.times(b.offset)
	}
	return line{form: max(a.form, b.form, involved)}
}

// excess returns the right side of a comparison less its left.
func (p *Prober) excess(comparison term.Term) line {
	sides := comparison.(*term.Compound)
	p.take(term.Size(sides) / 64)
	return p.read(sides.Arg(1)).plus(p.read(sides.Arg(0)).negated())
}

// compare decides a comparison that has no unknown, and solves an equation that has one.
func (p *Prober) compare(comparison term.Term, equation, negated bool) eval.Truth {
	l := p.excess(comparison)
	switch {
	case l.form == senseless:
		return truth(negated)
	case l.offset.Bits() > maxBits:
		p.cut = true
		return eval.False
	case l.constant():
		return truth((l.offset.IsZero() || !equation && l.offset.Sign() > 0) != negated)
	case l.form == straight && equation && !negated:
		return truth(p.bindings.Unify(l.unknown, l.root().Term()))
	}
	return eval.Undecided
}
