package machine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Suggest returns a hint about a predicate that does not exist, or "".
func (m *Machine) Suggest(unknown syntax.Predicate) string {
	f := unknown.Functor
	if f.Name == "//" {
		return "// does not start a comment in Prolog: use % or /* */"
	}
	if library := m.Ops.Unloaded(f); library != "" {
		return "define it, or add :- use_module(library(" + library + "))"
	}
	var known []term.Functor
	for _, p := range m.preds {
		if !p.defined() {
			continue
		}
		other := m.predicateOf(p.functor)
		if other.Functor == f {
			return fmt.Sprintf("module %s has one: export and import it, or write %[1]s: before the goal", syntax.Format(other.Module))
		}
		known = append(known, other.Functor)
	}
	for _, k := range systemPredicates() {
		if m.Ops.Unloaded(k) == "" {
			known = append(known, k)
		}
	}

	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k.Name)
	}
	name := string(f.Name)
	if !slices.Contains(names, name) {
		var ok bool
		if name, ok = syntax.Nearest(name, names); !ok {
			return ""
		}
	}
	best := known[slices.Index(names, name)]
	if same := (term.Functor{Name: best.Name, Arity: f.Arity}); slices.Contains(known, same) {
		best = same
	}
	return "did you mean " + syntax.Format(best.Indicator()) + "?"
}

// withHint adds a suggestion to the error for an unknown predicate. That is slow, so it waits until nothing has caught the error.
func (m *Machine) withHint(ball term.Term) term.Term {
	e, isError := term.As(ball, "error", 2)
	if !isError {
		return ball
	}
	formal, isMissing := term.As(e.Arg(0), "existence_error", 2)
	context, hasContext := term.As(e.Arg(1), "context", 2)
	if !isMissing || !hasContext || formal.Arg(0) != term.Atom("procedure") || term.Ground(context.Arg(1)) {
		return ball
	}
	syntax.EachSpecified(syntax.User, formal.Arg(1), func(module term.Term, f term.Functor) {
		in, _ := module.(term.Atom)
		if p := (syntax.Predicate{Module: in, Functor: f}); !m.defines(p) {
			if hint := m.Suggest(p); hint != "" {
				ball = term.New("error", formal, term.New("context", context.Arg(0), term.Atom(hint)))
			}
		}
	})
	return ball
}

// systemPredicates lists the built-in and library predicates that a program may call.
var systemPredicates = sync.OnceValue(func() []term.Functor {
	all := slices.Concat(slices.Collect(maps.Keys(builtins)), slices.Collect(maps.Keys(tests)),
		slices.Collect(maps.Keys(macros)), []term.Functor{{Name: "findall", Arity: 3}})
	for name := range libraryIndex() {
		if !isInternal(term.Functor{Name: name}) {
			for arity := range readLibrary(name) {
				all = append(all, term.Functor{Name: name, Arity: arity})
			}
		}
	}
	slices.SortFunc(all, func(a, b term.Functor) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Arity-b.Arity) })
	return slices.DeleteFunc(all, isInternal)
})
