package sorts

import (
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

// Repair returns a ground term, or nil, with a least term of the right sort for each part that is of none.
// A sort without constructors is taken for one of numbers.
func (s *Sort) Repair(t term.Term) term.Term {
	if _, number := linear.NumberOf(t); number || len(s.constructors) == maxConstructors && t != nil {
		return t
	}
	fields, ok := s.fieldsOf(t)
	if !ok {
		return s.least()
	}
	args := term.Args(t)
	for i, field := range fields {
		args[i] = field.Repair(args[i])
	}
	return term.New(terms.Functor(t).Name, args...)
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
