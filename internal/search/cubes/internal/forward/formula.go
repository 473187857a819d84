package forward

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// An atom is a cube's atom about the cells of one instance.
type atom struct {
	kind cube.Kind
	a, b *field
	sum  *sum
}

// outcome returns the place of the atom's outcome in a mask.
func (t *atom) outcome(s state) int {
	switch t.kind {
	case cube.Value:
		return int(t.a.get(s))
	case cube.Compare:
		return 1 + cmp.Compare(t.a.get(s), t.b.get(s))
	}
	return 1 + cmp.Compare(t.sum.eval(s), 0)
}

// A sum is a linear expression with whole factors, times its divisor.
type sum struct {
	addends           []addend
	constant, divisor int64
}

type addend struct {
	*field
	factor int64
}

func (e *sum) eval(s state) int64 {
	v := e.constant
	for _, a := range e.addends {
		v += a.factor * int64(s[a.word])
	}
	return v
}

// A formula has no quantifiers: they are written out for the processes of an instance.
// The zero formula is true.
type formula struct {
	op   op
	args []formula
	atom
	mask uint64
}

type op uint8

const (
	and op = iota
	or
	literal
)

func truth(b bool) formula {
	if b {
		return formula{}
	}
	return formula{op: or}
}

func (f *formula) isTrue() bool  { return f.op == and && len(f.args) == 0 }
func (f *formula) isFalse() bool { return f.op == or && len(f.args) == 0 }

func (f *formula) holds(s state) bool {
	if f.op == literal {
		return f.mask>>(f.outcome(s)&63)&1 != 0
	}
	decisive := f.op == or
	for i := range f.args {
		if f.args[i].holds(s) == decisive {
			return decisive
		}
	}
	return !decisive
}

// possible is holds for a state of which only some cells are known. It takes
// each literal about another cell for true.
func (f *formula) possible(s, known state) bool {
	if f.op == literal {
		return !f.within(known) || f.holds(s)
	}
	decisive := f.op == or
	for i := range f.args {
		if f.args[i].possible(s, known) == decisive {
			return decisive
		}
	}
	return !decisive
}

// within reports whether all the cells of t are known.
func (t *atom) within(known state) bool {
	if t.kind != cube.Sign {
		return t.a.in(known) && (t.b == nil || t.b.in(known))
	}
	for _, a := range t.sum.addends {
		if !a.in(known) {
			return false
		}
	}
	return true
}

// reads calls visit for each operand in f.
func (f *formula) reads(visit func(*field)) {
	for i := range f.args {
		f.args[i].reads(visit)
	}
	if f.a != nil {
		visit(f.a)
	}
	if f.b != nil {
		visit(f.b)
	}
	if f.sum != nil {
		for _, a := range f.sum.addends {
			visit(a.field)
		}
	}
}

// join adds an operand to a conjunction or a disjunction. It returns false if that decides f.
func (f *formula) join(g formula) bool {
	switch {
	case g.op == f.op:
		f.args = append(f.args, g.args...)
	case g.op != literal && len(g.args) == 0:
		*f = g
		return false
	default:
		f.args = append(f.args, g)
	}
	return true
}

// conjuncts returns the formulas that must all hold for f to.
func (f *formula) conjuncts() []formula {
	if f.op == and {
		return f.args
	}
	return []formula{*f}
}

// relationMasks has the outcomes that each relation allows.
var relationMasks = [...]uint64{
	model.Equal: cube.Equal, model.Differ: cube.Less | cube.Greater,
	model.Before: cube.Less, model.NotBefore: cube.Equal | cube.Greater,
	model.Zero: cube.Equal, model.NonZero: cube.Less | cube.Greater,
	model.AtMost: cube.Less | cube.Equal, model.Below: cube.Less,
}

// compile returns f for the processes in env, with what they decide left out.
// Nested quantifiers multiply, so once the meter has ended each is taken for false.
func (l *layout) compile(f *model.Formula, env []int) formula {
	var out formula
	if f.Op == model.Or || f.Op == model.Exists {
		out.op = or
	}
	switch f.Op {
	case model.And, model.Or:
		for i := 0; i < len(f.Args) && out.join(l.compile(&f.Args[i], env)); i++ {
		}
	case model.Forall, model.Exists:
		inner := make([]int, f.Bound+1)
		copy(inner, env)
		for p := range l.procs {
			if l.meter.Spend(50) != nil {
				return truth(false)
			}
			inner[f.Bound] = p
			if !out.join(l.compile(&f.Args[0], inner)) {
				break
			}
		}
	case model.In:
		return literalOf(atom{kind: cube.Value, a: l.cell(f.A.Cell, env)}, f.Mask)
	case model.Equal, model.Differ, model.Before, model.NotBefore:
		return literalOf(atom{kind: cube.Compare, a: l.operand(&f.A, env), b: l.operand(&f.B, env)}, relationMasks[f.Op])
	default:
		return literalOf(atom{kind: cube.Sign, sum: l.sum(f.A.Sum, env, 1)}, relationMasks[f.Op])
	}
	if len(out.args) == 1 {
		return out.args[0]
	}
	return out
}

func literalOf(t atom, mask uint64) formula {
	f := formula{op: literal, atom: t, mask: mask}
	if t.kind == cube.Compare && t.a.mask == 0 && t.b.mask == 0 || t.kind == cube.Sign && len(t.sum.addends) == 0 {
		var blank [1]uint64
		return truth(f.holds(blank[:]))
	}
	return f
}

func (l *layout) operand(t *model.Term, env []int) *field {
	if t.Kind == model.Named {
		return &l.fields[l.cells+proc(t.Proc, env)]
	}
	return l.cell(t.Cell, env)
}

// sum returns e, as a cell whose 1 is unit would hold it.
func (l *layout) sum(e *model.Sum, env []int, unit int64) *sum {
	terms := make([]linear.Term, len(e.Addends))
	for i, a := range e.Addends {
		terms[i] = l.addend(a.Cell, env, linear.FromRat(a.Factor))
	}
	return l.whole(linear.Sum(terms, linear.FromRat(e.Constant)).Scale(linear.Int(unit)))
}

// addend returns a multiple of a cell, over the variable that is its field's id.
func (l *layout) addend(c model.Cell, env []int, factor linear.Number) linear.Term {
	f := l.cell(c, env)
	return linear.Term{Var: linear.Var(f.id), Times: factor.Div(linear.Int(l.unit(f.typ)))}
}

// whole clears the denominators of e.
func (l *layout) whole(e linear.Expr) *sum {
	divisor := e.Const.Denominator()
	for _, t := range e.Terms {
		divisor = linear.LCM(divisor, t.Times.Denominator())
	}
	out := &sum{make([]addend, len(e.Terms)), clamp(e.Const.Mul(divisor)), clamp(divisor)}
	for i, t := range e.Terms {
		out.addends[i] = addend{&l.fields[t.Var], clamp(t.Times.Mul(divisor))}
	}
	return out
}

// atom returns a cube's atom, with env[i] for its process i.
func (l *layout) atom(t *cube.Atom, env []int) atom {
	switch t.Kind {
	case cube.Value:
		return atom{kind: t.Kind, a: l.cell(t.A, env)}
	case cube.Compare:
		return atom{kind: t.Kind, a: l.cell(t.A, env), b: l.cell(t.B, env)}
	}
	terms := make([]linear.Term, len(t.Sum.Terms))
	for i, a := range t.Sum.Terms {
		terms[i] = l.addend(cube.CellOf(a.Var), env, a.Times)
	}
	return atom{kind: t.Kind, sum: l.whole(linear.Sum(terms, t.Sum.Const))}
}

// cube returns the conjunction of c's literals, with env[i] for its process i.
func (l *layout) cube(c cube.Cube, env []int) (f formula) {
	for _, x := range c.Literals {
		join := func(env []int) bool { return f.join(literalOf(l.atom(x.Atom, env), x.Mask)) }
		if x.Universal() && !l.everyOther(env[:c.Procs], join) || !x.Universal() && !join(env) {
			break
		}
	}
	return f
}

// everyOther reports whether a test holds with each process but the named for cube.Other.
func (l *layout) everyOther(named []int, test func(env []int) bool) bool {
	var env [cube.Other + 1]int
	for p := range l.procs {
		env[cube.Other] = p
		if !slices.Contains(named, p) && !test(env[:]) {
			return false
		}
	}
	return true
}

// tuples calls visit with each list of k distinct processes out of n, in order, until
// it returns false. The list is valid only during the call.
func tuples(n, k int, visit func([]int) bool) {
	tuple := make([]int, k)
	var from func(i int) bool
	from = func(i int) bool {
		if i == k {
			return visit(tuple)
		}
		for p := range n {
			tuple[i] = p
			if !slices.Contains(tuple[:i], p) && !from(i+1) {
				return false
			}
		}
		return true
	}
	if k <= n {
		from(0)
	}
}
