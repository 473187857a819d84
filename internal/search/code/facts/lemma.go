package facts

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/lower"
)

// A subject tells a lemma from all others.
type subject struct {
	name      string
	of, other *logic.Proc
	formula   *logic.Expr
}

// A lemma is a statement, with the way to prove it.
type lemma struct {
	smt.Lemma
	prove     func() error
	proved    bool
	withdrawn bool
	instances map[string]smt.Instance // by their arguments
}

// lemma returns the lemma on a subject, which build states when it is first asked for. It is nil
// if there is none, if it has been withdrawn, and while build is at work.
func (f *Facts) lemma(s subject, build func() *lemma) *lemma {
	l, known := f.lemmas[s]
	if !known {
		f.lemmas[s] = nil
		l = build()
		f.lemmas[s] = l
	}
	if l == nil || l.withdrawn {
		return nil
	}
	return l
}

// state returns a lemma that still lacks its proof.
func (f *Facts) state(vars, witnesses []*logic.Expr, body *logic.Expr) *lemma {
	l := &lemma{Lemma: smt.Lemma{Lemma: lower.Lemma{Vars: vars, Witnesses: witnesses, Body: body}}, instances: map[string]smt.Instance{}}
	f.stated[&l.Lemma] = l
	return l
}

// instance returns l at some arguments. The same ones give the same witnesses.
//
// Its formula takes for granted that arrays meet their sorts. That is true on the paths that
// are taken, and would cost each query a quantifier, so it is left to the certificate.
func (f *Facts) instance(l *lemma, args ...*logic.Expr) smt.Instance {
	var key []byte
	for _, arg := range args {
		key = binary.AppendUvarint(key, uint64(arg.ID))
	}
	if _, known := l.instances[string(key)]; !known {
		l.instances[string(key)] = f.newInstance(l, args)
	}
	return l.instances[string(key)]
}

func (f *Facts) newInstance(l *lemma, args []*logic.Expr) smt.Instance {
	in := smt.Instance{Lemma: &l.Lemma, Args: args, Witnesses: f.copies(l.Witnesses)}
	s := normal.Bind(slices.Concat(l.Vars, l.Witnesses), slices.Concat(args, in.Witnesses))
	for _, promise := range f.promises {
		s[promise] = f.builder.True
	}
	in.Formula = s.Apply(l.Body)
	return in
}

// meets is true if e keeps the promises of a sort.
func (f *Facts) meets(e *logic.Expr, sort *logic.Sort) *logic.Expr {
	switch {
	case !sort.HasArray():
		return e.Meets(sort)
	case sort.Kind == logic.ArrayKind:
		if f.promises[e] == nil {
			f.promises[e] = e.Meets(sort)
		}
		return f.promises[e]
	}
	var parts []*logic.Expr
	for i, field := range sort.Fields {
		parts = append(parts, f.meets(e.Field(i), field.Sort))
	}
	if sort.Where != nil {
		parts = append(parts, sort.Where(e))
	}
	return f.builder.And(parts...)
}

// copies returns new variables like some others.
func (f *Facts) copies(vars []*logic.Expr) []*logic.Expr {
	return normal.Each(vars, func(v *logic.Expr) *logic.Expr { return f.builder.Var(v.Name, v.Sort) })
}

// unknowns returns new variables of the kinds of some expressions, with no promise.
func (f *Facts) unknowns(like []*logic.Expr) []*logic.Expr {
	return normal.Each(like, func(e *logic.Expr) *logic.Expr { return f.builder.Var("some", e.Sort.Bare()) })
}

// equal is true if two lists have identical values.
func (f *Facts) equal(xs, ys []*logic.Expr) *logic.Expr {
	parts := make([]*logic.Expr, len(xs))
	for i, x := range xs {
		parts[i] = normal.Identical(x, ys[i])
	}
	return f.builder.And(parts...)
}
