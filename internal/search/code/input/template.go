package input

import (
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A Template stands for all the states of one shape. It has a variable for each scalar, length and table.
// The elements beyond the shape's own lengths are zero.
type Template struct {
	In []*logic.Expr
	// Sound is true if the variables give a state. Short is true if no length is greater than the shape's, and Long if none is less.
	Sound, Short, Long *logic.Expr

	state *State
	vars  []*logic.Expr       // for each gene, or nil
	known map[Key]*logic.Expr // its variables. Templates share them, so that those of one shape are identical.
	next  *logic.Expr         // the allocator before a call
}

// Template returns a template in which slices, strings and maps have some size. Only a shared one has nil or aliases near the parameters.
// Unless domain is 0, a table has one value for all the keys that have a number outside 0 to domain-1.
func (s *Space) Template(random *rand.Rand, size, domain int, shared bool) *Template {
	dice := &Dice{Rand: random, size: size, spread: size + 2, full: true}
	if shared {
		dice.nils, dice.aliasing = dice.among(0, 3), dice.among(6, 12)
	}
	st := s.build(Recipe{orderKey: run.Bool(shared && dice.chance(8))}, dice, true)
	t := newTemplate(st, s.variables)
	for i, g := range st.Genes {
		if g.Kind == Table && domain > 0 {
			t.vars[i] = finiteTable(s.claim.Builder, g.Sort, domain)
		}
	}
	for i, v := range s.in {
		t.In = append(t.In, t.expr(st.In[i], v.Sort))
	}
	return t
}

func newTemplate(st *State, known map[Key]*logic.Expr) *Template {
	b := st.space.claim.Builder
	return &Template{Sound: b.True, Short: b.True, Long: b.True, state: st, vars: make([]*logic.Expr, len(st.Genes)), known: known}
}

// relative is the allocation after which those of a call's template come. They count from its next.
const relative = 1 << 40

func (t *Template) expr(v term.Term, sort *logic.Sort) *logic.Expr {
	b := t.state.space.claim.Builder
	if gene, ok := v.(term.Var); ok {
		return t.variable(int(gene))
	}
	f, _ := term.FunctorOf(v)
	args := term.Args(v)
	parts := make([]*logic.Expr, len(args))
	switch {
	case run.IsInteger(v):
		return b.Big(run.BigOf(v))
	case sort.Kind == logic.BoolKind:
		return b.Bool(run.IsTrue(v))
	case f.Name == lower.Const:
		return b.Const(sort, t.expr(args[0], sort.Elem))
	case f.Name == lower.Cell:
		return t.expr(args[0], sort).Store(t.expr(args[1], sort.Index), t.expr(args[2], sort.Elem))
	case sort.Kind == logic.RecordKind:
		for i, field := range sort.Fields {
			parts[i] = t.expr(args[i], field.Sort)
		}
		if sort == memory.Location && args[0].(term.Int) > relative {
			parts[0] = t.next.Plus(int64(args[0].(term.Int)) - relative - 1)
		}
		record := b.Record(sort, parts...)
		if sort.Where != nil {
			t.Sound = t.Sound.And(sort.Where(record))
		}
		return record
	}
	for i, arg := range args {
		parts[i] = t.expr(arg, logic.Term)
	}
	return b.Construct(string(f.Name), parts...)
}

// variable returns that of a gene.
func (t *Template) variable(gene int) *logic.Expr {
	if t.vars[gene] != nil {
		return t.vars[gene]
	}
	s, g := t.state.space, t.state.Genes[gene]
	b, sort := s.claim.Builder, g.Sort
	isCount := g.Kind == Length || g.Kind == Capacity
	if isCount && g.Most <= maxLength {
		sort = memory.Length
	}
	if t.known[g.Key] == nil {
		t.known[g.Key] = b.Var("input", sort)
	}
	v := t.known[g.Key]
	t.vars[gene] = v
	if isCount {
		own := b.Int(min(int64(g.Value.(term.Int)), g.Most))
		t.Sound, t.Short = t.Sound.And(v.Le(b.Int(g.Most))), t.Short.And(v.Le(own))
		t.Long = t.Long.And(b.Bool(g.Kind == Capacity).Or(own.Le(v)))
	}
	return v
}

// finiteTable returns a table with a variable for each key in a domain, and one for all the rest. It returns nil if there are too many.
func finiteTable(b *logic.Builder, s *logic.Sort, domain int) *logic.Expr {
	keys := smallValues(b, s.Index, domain)
	if keys == nil {
		return nil
	}
	table := b.Const(s, b.Var("elsewhere", s.Elem))
	for _, key := range keys {
		table = table.Store(key, b.Var("entry", s.Elem))
	}
	return table
}

func smallValues(b *logic.Builder, s *logic.Sort, domain int) (values []*logic.Expr) {
	const most = 100
	switch s.Kind {
	case logic.BoolKind:
		return []*logic.Expr{b.False, b.True}
	case logic.IntKind:
		for i := range domain {
			values = append(values, b.Int(int64(i)))
		}
	case logic.RecordKind:
		tuples := [][]*logic.Expr{nil}
		for _, f := range s.Fields {
			var longer [][]*logic.Expr
			for _, v := range smallValues(b, f.Sort, domain) {
				for _, tuple := range tuples {
					longer = append(longer, append(slices.Clip(tuple), v))
				}
			}
			if tuples = longer; len(tuples) > most {
				return nil
			}
		}
		for _, tuple := range tuples {
			values = append(values, b.Record(s, tuple...))
		}
	}
	return values
}

// Recipe returns that of the state in which the variables have some values.
func (t *Template) Recipe(value func(*logic.Expr) term.Term) Recipe {
	r := t.state.Recipe()
	for i, v := range t.vars {
		if v != nil {
			r[t.state.Genes[i].Key] = value(v)
		}
	}
	return r
}
