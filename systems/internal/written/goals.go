package written

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Goals iterates over the goals of a body, looking through its control constructs.
func Goals(body term.Term) iter.Seq[term.Term] {
	return walk(body, func(t term.Term) (inner []term.Term, wanted bool) {
		switch f, _ := term.FunctorOf(t); f {
		case term.Functor{Name: ":", Arity: 2}:
			return term.Args(t)[1:], false
		case term.Functor{Name: ",", Arity: 2}, term.Functor{Name: ";", Arity: 2}, term.Functor{Name: "->", Arity: 2}, term.Functor{Name: "*->", Arity: 2},
			term.Functor{Name: `\+`, Arity: 1}, term.Functor{Name: "once", Arity: 1}, term.Functor{Name: "forall", Arity: 2}:
			return term.Args(t), false
		}
		return nil, true
	})
}

// Parts iterates over t and all its subterms. Package term's walks visit variables only.
func Parts(t term.Term) iter.Seq[term.Term] {
	return walk(t, func(t term.Term) ([]term.Term, bool) { return term.Args(t), true })
}

// walk goes from left to right, without recursion.
func walk(t term.Term, look func(term.Term) (inner []term.Term, wanted bool)) iter.Seq[term.Term] {
	return func(yield func(term.Term) bool) {
		for todo := []term.Term{t}; len(todo) > 0; {
			last := todo[len(todo)-1]
			inner, wanted := look(last)
			if wanted && !yield(last) {
				return
			}
			slices.Reverse(inner)
			todo = append(todo[:len(todo)-1], inner...)
		}
	}
}

// Altered iterates over the predicates that a body or a directive asserts, declares
// dynamic or tables with modes. Their clauses in the file do not fix their answers.
// One that is not known from the text comes as the zero Functor.
func Altered(body term.Term) iter.Seq[term.Functor] {
	return func(yield func(term.Functor) bool) {
		for part := range Parts(body) {
			c, ok := part.(*term.Compound)
			if !ok {
				continue
			}
			var found []term.Functor
			switch c.Name() {
			case "assert", "asserta", "assertz", "incr_assert", "incr_asserta", "incr_assertz":
				head, _ := split(c.Arg(0))
				f, _ := term.FunctorOf(head)
				found = append(found, f)
			case "dynamic", "thread_local":
				found = Declared(c.Arg(0), true)
			case "table":
				found = Declared(c.Arg(0), Mentions(c.Arg(0), "dynamic"))
			}
			if slices.ContainsFunc(found, func(f term.Functor) bool { return !yield(f) }) {
				return
			}
		}
	}
}

// Declared returns the predicates that a declaration gives modes, and if all is set those that it names as Name/Arity.
func Declared(specs term.Term, all bool) (found []term.Functor) {
	for spec := range walk(specs, func(t term.Term) ([]term.Term, bool) {
		switch f, _ := term.FunctorOf(t); f {
		case term.Functor{Name: ",", Arity: 2}, term.Functor{Name: term.Cons, Arity: 2}:
			return term.Args(t), false
		case term.Functor{Name: "as", Arity: 2}:
			return term.Args(t)[:1], false
		case term.Functor{Name: ":", Arity: 2}:
			return term.Args(t)[1:], false
		}
		return nil, t != term.Nil
	}) {
		f, _ := term.FunctorOf(spec)
		if f.Arity != 2 || f.Name != "/" && f.Name != "//" {
			found = append(found, f)
			continue
		}
		args := term.Args(spec)
		name, _ := unqualified(args[0]).(term.Atom)
		if arity, ok := args[1].(term.Int); ok && all {
			found = append(found, term.Functor{Name: name, Arity: int(arity) + 2*(len(f.Name)-1)})
		}
	}
	return found
}
