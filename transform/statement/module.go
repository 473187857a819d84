package statement

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// standardModules are the modules of XSB and SWI-Prolog whose predicates mean what
// the library's of the same name do.
var standardModules = map[term.Term]bool{
	term.Atom("basics"): true, term.Atom("lists"): true, term.Atom("listutil"): true,
	term.Atom("apply"): true, term.Atom("swi"): true,
}

// imports refuses the predicates of `import Specs from Module` that pleat would
// take for others of the same name, since it does not read the module.
func (f *File) imports(module term.Atom, what term.Term, at syntax.Pos) {
	from, ok := term.As(what, "from", 2)
	if !ok || renames(what) {
		f.mayAddClauses(at, "this import", "use include/1, and call each predicate by its own name")
		return
	}
	if standardModules[from.Arg(1)] {
		return
	}
	for _, spec := range term.Flatten(",", from.Arg(0)) {
		p, ok := indicated(spec)
		if !ok {
			f.mayAddClauses(at, "this import", "name each predicate as Name/Arity")
		} else if _, loaded := f.Ops.Imported(syntax.Predicate{Module: module, Functor: p}); loaded {
			continue
		} else if own, err := f.declare(module, p, at); err == nil { // a built-in stays itself
			own.refuse(errorAt(at, "%s is imported from %s, whose clauses a proof would not see: use include/1", indicator(p), syntax.Format(from.Arg(1))))
		}
	}
}

// renames reports whether an import has a part `Old as New`.
func renames(t term.Term) bool {
	if _, ok := term.As(t, "as", 2); ok {
		return true
	}
	for _, arg := range term.Args(t) {
		if renames(arg) {
			return true
		}
	}
	return false
}

// find returns the file's predicate that p means in a module, or nil. A claim may name a private one.
func (f *File) find(module term.Atom, p term.Functor, inClaim bool) *predicate {
	name := syntax.Predicate{Module: module, Functor: p}
	if own := f.homes[name]; own != nil || !f.Ops.Divided() && module == syntax.User {
		return own
	}
	resolve := f.Ops.Resolve
	if inClaim {
		resolve = f.Ops.ResolveQuery
	}
	name, _ = resolve(name, func(q syntax.Predicate) bool { return f.homes[q] != nil })
	return f.homes[name]
}

// name gives the predicates their names in the kernel, which has no modules. One keeps its own if a query
// would mean it by that, or would mean none of the file's and no other has it. The others are 'Module:Name'.
func (f *File) name() error {
	namesakes := map[term.Functor]int{}
	for _, own := range f.declared {
		namesakes[own.home.Functor]++
	}
	for _, own := range f.declared {
		own.name = own.home.Functor
		if meant := f.find(syntax.User, own.name, true); meant != own && (meant != nil || namesakes[own.name] > 1) {
			own.name.Name = own.home.Module + ":" + own.name.Name
			for i, r := range own.rules {
				own.rules[i].head = term.New(own.name.Name, term.Args(r.head)...)
			}
		}
		if f.predicates[own.name] != nil {
			return fmt.Errorf("%s: two predicates would be known as %s: rename one", f.Name, indicator(own.name))
		}
		f.predicates[own.name] = own
	}
	return nil
}

// checkSystem refuses a property whose system is not plainly the one that user sees.
func (f *File) checkSystem() error {
	for _, c := range f.Claims {
		for _, p := range []term.Functor{{Name: "init", Arity: 1}, {Name: "instance", Arity: 2}, {Name: "trans", Arity: 2}, {Name: "trans", Arity: 3}} {
			switch own := f.find(syntax.User, p, true); {
			case c.Kind != Property:
			case own != f.find(c.In(), p, true):
				return errorAt(c.Pos, "a property is about the %s that module user sees, but module %s sees another: export it, or rename one", indicator(p), syntax.Format(c.In()))
			case own != nil && (own.name != p || f.Ops.Meta(syntax.User, own.home) != nil):
				return errorAt(c.Pos, "the %s of a system cannot be a meta-predicate, or be imported under another name: define it by a clause", indicator(p))
			}
		}
	}
	return nil
}

// Find returns the file's predicate that p means in a claim in the given module, and its name in the kernel.
func (f *File) Find(module term.Atom, p term.Functor) (home syntax.Predicate, name term.Functor, found bool) {
	if own := f.find(module, p, true); own != nil {
		return own.home, own.name, true
	}
	return home, name, false
}

// qualified translates Module:Goal.
func (t *translator) qualified(goal term.Term, at site) ([]body, error) {
	args := term.Args(goal)
	module, isAtom := args[0].(term.Atom)
	switch {
	case !isAtom && t.definite:
		return nil, errIndefinite
	case !isAtom:
		return t.refuse(at, "calls a goal in a module that is not known from the text: write the module's name"), nil
	}
	at.module, at.inClaim = module, false
	return t.bodies(args[1], at)
}

// ownCall translates a call of one of the file's predicates. As Prolog does, it puts
// the caller's module before each meta-argument that has none.
func (t *translator) ownCall(own *predicate, goal term.Term, at site) ([]body, error) {
	modes := term.Args(t.file.Ops.Meta(at.module, own.home))
	if p, _ := term.FunctorOf(goal); modes != nil || p != own.name {
		args := term.Args(goal)
		for i, mode := range modes {
			if !syntax.Sensitive(mode) {
				continue
			}
			module, plain := syntax.Innermost(at.module, args[i])
			_, unsettled := term.As(plain, ":", 2)
			if unsettled = unsettled || isVar(plain); unsettled && t.definite {
				return nil, errIndefinite
			} else if unsettled {
				return t.refuse(at, unknownClosure), nil
			}
			args[i] = term.New(":", module, plain)
		}
		goal = term.New(own.name.Name, args...)
	}
	if own.impure == nil {
		return t.specialise(goal, own.rules, true, at)
	} else if t.definite {
		return nil, errIndefinite
	}
	return []body{{{role: calls, term: goal}}}, nil
}

// view says what the names in a closure mean in the module of at. A copy of a library
// predicate that was made for one module serves another with the same view.
func (t *translator) view(closure term.Term, at site) (view string) {
	if !t.file.Ops.Divided() && at.module == syntax.User {
		return ""
	}
	eachPart(closure, func(part term.Term) {
		p, callable := term.FunctorOf(part)
		for ; callable && p.Arity <= t.widest; p.Arity++ {
			t.work(1)
			if own := t.own(p, at); own != nil && t.file.Ops.Meta(at.module, own.home) != nil {
				view += syntax.Format(term.List(p.Indicator(), own.name.Name, at.module))
			} else if own != nil {
				view += syntax.Format(term.List(p.Indicator(), own.name.Name))
			}
		}
	})
	return view
}

// withoutModules returns a closure as a helper's name shows it.
func (f *File) withoutModules(t term.Term) term.Term {
	c, ok := t.(*term.Compound)
	if !ok || !f.Ops.Divided() {
		return t
	}
	args := term.Args(c)
	for i, arg := range args {
		args[i] = f.withoutModules(arg)
	}
	if name, _ := args[0].(term.Atom); c.Name() == ":" && len(args) == 2 && (name == syntax.User || slices.Contains(f.Ops.Modules(), name)) {
		return args[1]
	}
	return term.New(c.Name(), args...)
}
