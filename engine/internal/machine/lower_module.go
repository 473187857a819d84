package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// exposedBody returns the body of a rule as a goal in user.
func (m *Machine) exposedBody(r *rule) term.Term {
	f, _ := term.FunctorOf(r.head)
	if home := Unflat(f).Module; home != syntax.User && !r.library {
		return m.expose(home, r.body)
	}
	return r.body
}

// expose returns a goal that means in user what the given one means in a module. Control
// constructs and built-ins stay as they are, so that they are compiled in line.
func (m *Machine) expose(module term.Atom, goal term.Term) term.Term {
	module, goal = syntax.Innermost(module, goal)
	f, callable := term.FunctorOf(goal)
	name, args := syntax.Predicate{Module: module, Functor: f}, term.Args(goal)
	switch {
	case !callable || f == term.Functor{Name: ":", Arity: 2}:
		return term.New("call", term.New(":", module, goal))
	case module == syntax.User:
		return goal
	case !syntax.Protected(f) && !(inLine(f) && m.meansLibrary(name) && m.meansLibrary(syntax.Predicate{Module: syntax.User, Functor: f})):
		return term.New(flat(name).Name, args...)
	}
	wasBranch := len(args) > 0 && isBranch(args[0])
	for _, a := range libraryArguments(f) {
		if a.extra == 0 && inLine(f) && builtins[f] == nil {
			args[a.position] = m.expose(module, args[a.position])
		} else {
			args[a.position] = term.New(":", module, args[a.position])
		}
	}
	if (f.Name == ";" || f.Name == "|") && isBranch(args[0]) && !wasBranch { // (m:(If -> Then) ; Other) has no else
		args[0] = term.New(",", trueAtom, args[0])
	}
	return term.New(f.Name, args...)
}

func isBranch(t term.Term) bool {
	f, _ := term.FunctorOf(t)
	return f.Arity == 2 && (f.Name == "->" || f.Name == "*->")
}

// meansLibrary reports whether a call of p means the library's predicate of its name. The
// caller may then compile that in line: the code is forgotten if another is defined.
func (m *Machine) meansLibrary(p syntax.Predicate) bool {
	path := m.Ops.Path(p)
	if isInternal(p.Functor) || path[len(path)-1].Functor != p.Functor || slices.ContainsFunc(path, m.defines) {
		return false
	}
	for _, q := range path {
		m.userPred(m.atoms.functor(q.Functor)).inlined = true
	}
	return true
}
