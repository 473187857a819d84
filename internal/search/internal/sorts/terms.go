package sorts

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// fieldsOf returns the sorts of the arguments of t, if its functor is a constructor of s.
func (s *Sort) fieldsOf(t term.Term) ([]*Sort, bool) {
	at := slices.IndexFunc(s.constructors, func(c Constructor) bool { return c.Functor == terms.Functor(t) })
	if at < 0 {
		return nil, false
	}
	return roots(s.constructors[at].Args), true
}

// EachVariable visits those of the atoms among some literals.
func (sig Signature) EachVariable(literals []term.Term, visit func(term.Var, *Sort)) {
	var walk func(args []term.Term, of []*Sort)
	walk = func(args []term.Term, of []*Sort) {
		for i, arg := range args {
			if v, ok := arg.(term.Var); ok {
				visit(v, of[i])
			} else if fields, ok := of[i].fieldsOf(arg); ok {
				walk(term.Args(arg), fields)
			}
		}
	}
	for _, literal := range literals {
		if !transform.Given(literal) {
			walk(term.Args(literal), sig.Of(terms.Functor(literal)))
		}
	}
}

// A Mender makes ground terms well sorted. It keeps apart what it replaces, as far as a sort has room.
type Mender struct{ replaced []term.Term }

// Mend returns t with a small term of the right sort for each part that is of none. t may be nil.
// A sort without constructors is taken for one of numbers.
func (m *Mender) Mend(t term.Term, s *Sort) term.Term {
	if t == nil {
		t = terms.Opaque
	}
	if fields, ok := s.fieldsOf(t); ok {
		args := term.Args(t)
		for i, field := range fields {
			args[i] = m.Mend(args[i], field)
		}
		return term.New(terms.Functor(t).Name, args...)
	}
	if _, number := linear.NumberOf(t); number && len(s.constructors) == 0 || len(s.constructors) == maxConstructors {
		return t
	}
	at := slices.IndexFunc(m.replaced, func(other term.Term) bool { return term.Equal(other, t) })
	if at < 0 {
		at, m.replaced = len(m.replaced), append(m.replaced, t)
	}
	return cmp.Or(s.nth(at), t)
}

// nth returns a term of s that tends to differ for each n, or nil if s has none.
func (s *Sort) nth(n int) term.Term {
	all, least := s.Constructors(), s.least()
	at := slices.IndexFunc(all, func(c Constructor) bool { return c.Arity > 0 })
	switch {
	case len(all) == 0:
		return term.Int(n)
	case n == 0 || least == nil:
		return least
	case at < 0:
		return all[n%len(all)].Name
	}
	var args []term.Term
	for _, field := range all[at].Args {
		args = append(args, field.least())
	}
	if first := all[at].Args[0]; first.Reaches(s) {
		args[0] = first.nth(n - 1)
	} else {
		args[0] = first.nth(n)
	}
	if slices.Contains(args, nil) {
		return least
	}
	return term.New(all[at].Name, args...)
}

// least returns a term of s that is shallow, or nil if it has none.
func (s *Sort) least() term.Term {
	found, all := map[*Sort]term.Term{}, append(s.Parts(), s)
	for range all {
		for _, part := range all {
			if len(part.constructors) == 0 {
				found[part] = term.Int(0)
			}
			for _, c := range part.Constructors() {
				var args []term.Term
				for _, field := range c.Args {
					args = append(args, found[field])
				}
				if found[part] == nil && !slices.Contains(args, nil) {
					found[part] = term.New(c.Name, args...)
				}
			}
		}
	}
	return found[s]
}
