package syntax

import "github.com/pleat/pleat/engine/term"

// Unqualified returns t without the modules that are written before it, and the
// innermost of them: the module that it is in, if t is written in module outer.
func Unqualified(outer, t term.Term) (module, plain term.Term) {
	for q, ok := term.As(t, ":", 2); ok; q, ok = term.As(t, ":", 2) {
		outer, t = q.Arg(0), q.Arg(1)
	}
	return outer, t
}

// Innermost is [Unqualified] as far as the modules are atoms.
func Innermost(module term.Atom, t term.Term) (term.Atom, term.Term) {
	for q, ok := term.As(t, ":", 2); ok; q, ok = term.As(t, ":", 2) {
		name, isAtom := q.Arg(0).(term.Atom)
		if !isAtom {
			break
		}
		module, t = name, q.Arg(1)
	}
	return module, t
}

// HeadOf returns the head of a clause that is written in module outer, and the module that it is for.
func HeadOf(outer, clause term.Term) (module, head term.Term) {
	module, head = Unqualified(outer, clause)
	if rule, ok := term.As(head, ":-", 2); ok {
		return Unqualified(module, rule.Arg(0))
	}
	return module, head
}

// EachSpecified visits the predicates that a declaration, or a list of exports or
// imports, names. It passes over what is malformed, which those who obey it report.
func EachSpecified(module, specs term.Term, visit func(module term.Term, f term.Functor)) {
	for todo := [][2]term.Term{{module, specs}}; len(todo) > 0; todo = todo[1:] {
		module, spec := Unqualified(todo[0][0], todo[0][1])
		f, _ := term.FunctorOf(spec)
		switch args := term.Args(spec); {
		case f.Arity == 0:
		case f.Arity == 2 && (f.Name == "," || f.Name == term.Cons):
			todo = append(todo, [2]term.Term{module, args[0]}, [2]term.Term{module, args[1]})
		case f.Arity == 2 && f.Name == "as":
			todo = append(todo, [2]term.Term{module, args[0]})
		case f.Arity == 2 && (f.Name == "/" || f.Name == "//"):
			module, plain := Unqualified(module, args[0])
			name, isAtom := plain.(term.Atom)
			arity, isInt := args[1].(term.Int)
			if f.Name == "//" {
				arity += 2
			}
			if isAtom && isInt {
				visit(module, term.Functor{Name: name, Arity: int(arity)})
			}
		default: // the modes of a table
			visit(module, f)
		}
	}
}
