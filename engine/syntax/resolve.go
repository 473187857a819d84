package syntax

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/pleat/pleat/engine/term"
)

// The engine and the prover both ask here what a name means, so a file means the same to both.

// A Predicate is a name and an arity in a module.
type Predicate struct {
	Module term.Atom
	term.Functor
}

// Indicator returns Module:Name/Arity, without the module if that is user.
func (p Predicate) Indicator() term.Term { return Qualified(p.Module, p.Functor.Indicator()) }

// Qualified returns module:t, or t if the module is user or "".
func Qualified(module term.Atom, t term.Term) term.Term {
	if module == "" || module == User {
		return t
	}
	return term.New(":", module, t)
}

// In returns the module that the clause is written in.
func (c Clause) In() term.Atom { return cmp.Or(c.Module, User) }

// Path lists the predicates that a call of p may mean, starting with p. It means the
// first that is defined, or else the library's predicate with the name of the last.
// The path leads through imports, and from a module that has none for the name to user.
func (o *Ops) Path(p Predicate) (path []Predicate) {
	for !slices.Contains(path, p) {
		path = append(path, p)
		if from, imported := o.Imported(p); imported {
			p = from
		} else if o == nil || o.space.fromLibrary(p) {
			break
		} else if p.Module != User {
			p.Module = cmp.Or(o.space.modules[p.Module].host, User)
		} else if _, named := o.space.modules[System]; named {
			p.Module = System
		}
	}
	return path
}

// Imported returns the predicate that a module imports as p, unless that is a library's under its own name.
func (o *Ops) Imported(p Predicate) (from Predicate, ok bool) {
	if o == nil {
		return p, false
	}
	return o.space.imported(p)
}

func (s *namespace) imported(p Predicate) (Predicate, bool) {
	for _, from := range s.imports[p] {
		if _, known := s.modules[from.Module]; known || from.Module == System { // XSB's import loads nothing
			return from.Predicate, true
		}
	}
	return p, false
}

func (s *namespace) isLibrary(name term.Atom) bool {
	return !s.modules[name].declared && isLibraryModule(name)
}

// fromLibrary reports whether p is in a library's module, or is imported from one.
func (s *namespace) fromLibrary(p Predicate) bool {
	return s.isLibrary(p.Module) || slices.ContainsFunc(s.modules[p.Module].libraries, func(l libraryImport) bool {
		return l.takes(p.Functor) && mayExport(l.library, p.Functor)
	})
}

// Resolve returns the program's predicate that a call of p means, if there is one.
func (o *Ops) Resolve(p Predicate, defined func(Predicate) bool) (Predicate, bool) {
	path := o.Path(p)
	if i := slices.IndexFunc(path, defined); i >= 0 {
		return path[i], true
	}
	return path[len(path)-1], false
}

// ResolveQuery is [Ops.Resolve] for a goal in a query or a claim. If that means nothing
// else, it may mean a module's private predicate, provided that only one has such a name.
func (o *Ops) ResolveQuery(p Predicate, defined func(Predicate) bool) (Predicate, bool) {
	last, found := o.Resolve(p, defined)
	if found || !o.Divided() || autoloads(last.Functor) || last.Module != System && o.space.fromLibrary(last) {
		return last, found
	}
	var private []Predicate
	for name := range o.space.modules {
		if q := (Predicate{name, p.Functor}); defined(q) {
			private = append(private, q)
		}
	}
	if len(private) != 1 {
		return last, false
	}
	return private[0], true
}

// Meta returns the head in the meta_predicate declaration of p, or nil. A call from the
// given module puts that before each argument whose mode is [Sensitive], unless one is
// there. In a program without modules there is no need, and the result is nil.
func (o *Ops) Meta(caller term.Atom, p Predicate) term.Term {
	if o == nil || caller == User && !o.space.divided {
		return nil
	}
	return o.space.metas[p].head
}

// Transparent is what [Ops.Meta] returns for a predicate that is declared module_transparent.
const Transparent = term.Atom("transparent")

// Sensitive reports whether the meaning of an argument with that mode depends on its module.
func Sensitive(mode term.Term) bool {
	_, isCount := mode.(term.Int)
	return isCount || mode == term.Atom(":") || mode == term.Atom("^") || mode == term.Atom("//")
}

// Divided reports whether the text has a module other than user, or imports a
// predicate, or asks for the module of an argument.
func (o *Ops) Divided() bool { return o != nil && o.space.divided }

// Modules returns, sorted, the modules that the text has.
func (o *Ops) Modules() []term.Atom { return slices.Sorted(maps.Keys(o.space.modules)) }

// Exports returns the predicates that a module exports.
func (o *Ops) Exports(module term.Atom) []term.Functor {
	return slices.Clone(o.space.modules[module].exports)
}

var revisions atomic.Int64

// Revision is 0 unless the text is [Ops.Divided]. Two Ops with the same revision give names the same meaning.
func (o *Ops) Revision() int64 {
	if !o.Divided() {
		return 0
	}
	return o.space.revision
}
