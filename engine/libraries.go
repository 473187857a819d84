package engine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func useLibrary(pos syntax.Pos, args []term.Term) error {
	if _, ok := term.As(args[0], "library", 1); !ok {
		return refusal(pos, "to load "+brief(args[0])+", give use_module or ensure_loaded a directive of its own")
	}
	if !syntax.HasLibrary(args[0]) {
		return refusal(pos, "there is no "+brief(args[0])+" in pleat")
	}
	return nil
}

// importFrom takes XSB's import p/1, q/2 from Module.
func (l *loader) importFrom(pos syntax.Pos, args []term.Term) error {
	specs := args[0]
	if from, ok := term.As(specs, "from", 2); ok {
		specs = from.Arg(0)
	}
	for _, spec := range term.Flatten(",", specs) {
		if _, ok := term.As(spec, "/", 2); !ok {
			return refusal(pos, "import takes Name/Arity, as in :- import append/3 from basics; found "+brief(spec))
		}
		l.imported = append(l.imported, syntax.Clause{Term: spec, Pos: pos, Module: l.module})
	}
	return nil
}

// checkImport only warns, since a later file may define the predicate, or nothing may call it.
func (l *loader) checkImport(c syntax.Clause) error {
	args := term.Args(c.Term)
	name, _ := args[0].(term.Atom)
	arity, _ := args[1].(term.Int)
	d, err := l.machine.Describe(syntax.Predicate{Module: c.In(), Functor: term.Functor{Name: name, Arity: int(min(max(arity, 0), 1<<10))}})
	if err == nil && !d.Known {
		l.warn(c.Pos, brief(c.Term)+" is not built in, and import loads no file: name that file too, or use ensure_loaded")
	}
	return err
}
