package statement

import (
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
func (f *File) imports(what term.Term, at syntax.Pos) {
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
		} else if own, err := f.declare(p, at); err == nil { // a built-in stays itself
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
