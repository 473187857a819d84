package lower

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/logic"
)

// Select returns the operation that reads the arrays of a sort. Any term is an array: where
// it has no value of the right kind, it has zero.
func (p *Program) Select(array *logic.Sort) *Definition {
	s := p.NewScope()
	a, index, elem := s.variable(), s.variable(), []*logic.Sort{array.Elem.Bare()}
	out := []term.Term{s.Fresh(array.Elem)}
	body := append([]term.Term{p.Look(array.Index).Atom(a, index, out[0])}, p.Guards(elem, out)...)
	name := p.name("$select", p.Zero(array.Elem), term.List(body...))
	return p.operation(name, Select, []*logic.Sort{nil, nil}, elem, func(d *Definition) {
		d.Source = p.Builder.Var("array", array.Bare())
		p.orZero(d, []term.Term{a, index}, out, body)
	})
}

// Look returns the relation between an array, an index of some sort, and the term that is there.
// Indices that hold arrays are compared by a formula, and the others as terms.
func (p *Program) Look(index *logic.Sort) *Definition {
	s := p.NewScope()
	name, i, j := term.Atom("$look"), s.variable(), s.variable()
	same := term.New("=", i, j)
	if index.HasArray() {
		x, y := p.Builder.Var("i", index.Bare()), p.Builder.Var("j", index.Bare())
		i, j = s.Value(x), s.Value(y)
		guards := len(s.Body)
		s.Assume(x.Eq(y))
		same = p.formula("$same", []term.Term{i, j}, s).Atom(i, j)
		name, s.Body = p.name(name, same), s.Body[:guards]
	}
	return p.define(name, 3, Helper, func(d *Definition) {
		a, v, w := s.variable(), s.variable(), s.variable()
		d.add([]term.Term{term.New(Const, v), j, v})
		d.add([]term.Term{term.New(Cell, a, i, v), j, v}, same)
		d.add([]term.Term{term.New(Cell, a, i, w), j, v}, append(s.Body, transform.Negate(same), d.Atom(a, j, v))...)
	})
}

// fill writes one cell after another. The arguments of its operation are the array, the bounds, and what is hoisted.
func (s *Scope) fill(e *logic.Expr) term.Term {
	p, inner := s.program, s.within(e)
	array, lo, hi, rest := inner.variable(), inner.variable(), inner.variable(), inner.variable()
	k := inner.Value(e.Args[3])
	inner.Body = append(inner.Body, term.New(transform.SameValue, k, term.New("-", hi, term.Int(1))), term.New(transform.AtMost, lo, k))
	written := term.New(Cell, rest, inner.Value(e.Args[4]), inner.Value(e.Args[5]))
	params := each(inner.hoisted, inner.Value)
	name := p.name("$fill", term.List(params...), written, term.List(inner.Body...), term.Atom(e.Sort.Bare().Name))
	in := append([]*logic.Sort{nil, logic.Integer, logic.Integer}, sorts(inner.hoisted)...)
	d := p.operation(name, Fill, in, []*logic.Sort{nil}, func(d *Definition) {
		args := func(hi, result term.Term) []term.Term {
			return slices.Concat([]term.Term{array, lo, hi}, params, []term.Term{result})
		}
		d.Source, d.Params = e, inner.hoisted
		guards := slices.DeleteFunc(p.Guards(in, args(hi, rest)), func(guard term.Term) bool { return !transform.Given(guard) })
		inner.Body = slices.Concat(guards, inner.Body, []term.Term{d.Atom(args(k, rest)...)})
		d.addFirst(args(hi, written), inner)
		d.add(args(hi, array), term.New(transform.AtMost, hi, lo))
	})
	return s.operate(d, each(slices.Concat(e.Args[:3], inner.hoisted), s.Value)...)[0]
}
