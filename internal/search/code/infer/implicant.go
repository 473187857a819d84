package infer

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
)

// implicant returns literals without choices or writes that are true in a model, and that together make a formula true.
func (b *blocker) implicant(model *smt.Query, f *logic.Expr) []*logic.Expr {
	var literals list
	holds := func(f *logic.Expr) bool {
		truth, _ := model.Holds(f)
		return truth
	}
	resolved := logic.Subst{}
	var explain func(f *logic.Expr) bool
	var resolve func(e *logic.Expr) *logic.Expr
	resolve = func(e *logic.Expr) *logic.Expr {
		if resolved[e] != nil || e.Binds() != nil {
			return cmp.Or(resolved[e], e)
		}
		args := slices.Clone(e.Args)
		if e.Op == logic.OpIte {
			if explain(args[0]) {
				args[2] = args[1]
			}
			resolved[e] = resolve(args[2])
			return resolved[e]
		}
		for i, arg := range args {
			args[i] = resolve(arg)
		}
		value := e.With(args)
		for value.Op == logic.OpSelect && value.Args[0].Op == logic.OpStore {
			write, index := value.Args[0], value.Args[1]
			value = write.Args[0].Select(index)
			if explain(write.Args[1].Eq(index)) {
				value = write.Args[2]
			}
		}
		resolved[e] = value
		return value
	}
	done := map[*logic.Expr]bool{}
	explain = func(f *logic.Expr) bool {
		truth := holds(f)
		if done[f] {
			return truth
		}
		done[f] = true
		switch {
		case f.Op == logic.OpNot:
			explain(f.Args[0])
		case f.Op == logic.OpAnd:
			for _, arg := range f.Args {
				if holds(arg) == truth && !explain(arg) {
					break
				}
			}
		case f.Op == logic.OpEq && f.Args[0].Op == logic.OpConstruct && f.Args[1].Op == logic.OpConstruct && len(f.Args[0].Args) == len(f.Args[1].Args):
			var parts []*logic.Expr
			for i, arg := range f.Args[0].Args {
				parts = append(parts, arg.Eq(f.Args[1].Args[i]))
			}
			explain(b.builder.And(parts...))
		case isPlain(f):
			literals.add(b.literals(resolve(f), holds)...)
		}
		return truth
	}
	explain(f)
	return literals.all
}

// literals returns what a model says of an atom. An equation of counters becomes inequalities, which may be dropped one by one.
func (b *blocker) literals(atom *logic.Expr, holds func(*logic.Expr) bool) (literals []*logic.Expr) {
	if unwrapped := b.forms.Unwrapped(atom); holds(unwrapped) == holds(atom) {
		atom = unwrapped
	}
	atoms := []*logic.Expr{atom}
	if atom.Op == logic.OpEq && normal.IsComparison(atom) && !isContent(atom) {
		atoms = []*logic.Expr{atom.Args[0].Le(atom.Args[1]), atom.Args[1].Le(atom.Args[0])}
	}
	for _, atom := range atoms {
		if atom = b.forms.Of(atom); !holds(atom) {
			atom = atom.Not()
		}
		literals = append(literals, atom)
	}
	return literals
}

// pin puts, for each of some variables, a bound that the literals give it and that it reaches in a model.
func (b *blocker) pin(model *smt.Query, literals, vars []*logic.Expr) []*logic.Expr {
	for _, v := range vars {
		for _, literal := range literals {
			if positive(literal).Op != logic.OpLe {
				continue
			}
			gap := b.forms.Difference(positive(literal))
			if literal.Op == logic.OpNot {
				gap = gap.Plus(linear.Int(-1))
			}
			bound := b.forms.Solve(gap, v)
			if bound == nil || mentions(bound, v) || bound.Op == logic.OpInt {
				continue
			}
			if reached, _ := model.Holds(v.Eq(bound)); reached {
				literals = b.normalize([]*logic.Expr{logic.Subst{v: bound}.Apply(b.builder.And(literals...))})
				break
			}
		}
	}
	return literals
}
