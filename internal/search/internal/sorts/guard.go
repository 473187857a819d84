package sorts

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// Guards returns those of some predicates that only say that a term is of its sort: there is a
// clause for each constructor, which asks no more than that of the fields.
func (sig Signature) Guards(preds []*program.Predicate) program.Set {
	guards := program.Set{}
	for _, pred := range preds {
		if pred.Arity == 1 && covers(pred, sig.Of(pred.Functor)[0]) {
			guards[pred.Functor] = true
		}
	}
	asksMore := func(c *program.Clause) bool {
		fields := term.Args(term.Args(c.Head)[0])
		return slices.ContainsFunc(c.Calls, func(call program.Atom) bool {
			isTest := guards[call.Pred.Functor] || call.Pred.Given == program.Integer || call.Pred.Given == program.Rational
			return !isTest || !slices.Contains(fields, term.Args(call.Term)[0])
		})
	}
	for before := -1; before != len(guards); {
		before = len(guards)
		for _, pred := range preds {
			if guards[pred.Functor] && slices.ContainsFunc(pred.Clauses, asksMore) {
				delete(guards, pred.Functor)
			}
		}
	}
	return guards
}

// covers reports whether the heads of pred are the constructors of s, over distinct variables.
func covers(pred *program.Predicate, s *Sort) bool {
	heads := program.Set{}
	for _, c := range pred.Clauses {
		pattern := term.Args(c.Head)[0]
		f, ok := term.FunctorOf(pattern)
		if !ok || term.Size(pattern) != 1+f.Arity || len(terms.Variables(pattern)) != f.Arity {
			return false
		}
		heads[f] = true
	}
	return len(heads) > 0 && !slices.ContainsFunc(s.constructors, func(c Constructor) bool { return !heads[c.Functor] })
}

// Of returns the signature of some predicates and claims.
func Of(preds []*program.Predicate, claims []transform.Clause) Signature {
	clauses := slices.Clone(claims)
	for _, pred := range preds {
		for _, c := range pred.Clauses {
			clauses = append(clauses, c.Clause)
		}
	}
	return Infer(clauses)
}

// Reaches reports whether a term of sort s can have one of sort part inside it.
func (s *Sort) Reaches(part *Sort) bool { return slices.Contains(s.Parts(), part) }

// Parts returns the sorts of the proper subterms of s.
func (s *Sort) Parts() []*Sort {
	var parts []*Sort
	add := func(whole *Sort) {
		for _, c := range whole.Constructors() {
			for _, field := range c.Args {
				if !slices.Contains(parts, field) {
					parts = append(parts, field)
				}
			}
		}
	}
	add(s)
	for i := 0; i < len(parts); i++ {
		add(parts[i])
	}
	return parts
}

// Unbounded reports whether the terms of s can be of any depth.
func (s *Sort) Unbounded() bool {
	return slices.ContainsFunc(s.Parts(), func(part *Sort) bool { return part.Reaches(part) })
}
