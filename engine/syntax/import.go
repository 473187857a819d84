package syntax

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// An origin is the predicate that a module imports under some name.
type origin struct {
	Predicate
	unit   string
	listed bool // use_module/2 names it, so the module may not define its own
}

type libraryImport struct {
	library string
	selection
	unit     string
	exported bool // by reexport
}

// A selection is what a directive takes of a module's exports.
type selection struct {
	all    bool
	except []term.Functor
	listed []alias
}

// An alias is a predicate, and the name that it is imported under.
type alias struct{ from, as term.Functor }

// isLoading reports whether a directive loads a file or a library, and imports from it.
func isLoading(f term.Functor) bool {
	switch f.Name {
	case "use_module", "reexport", "autoload":
		return f.Arity == 1 || f.Arity == 2
	case "ensure_loaded", "consult":
		return f.Arity == 1
	}
	return false
}

// selected reads the arguments of such a directive that come after the first.
func selected(rest []term.Term) (s selection, err error) {
	if len(rest) == 0 {
		return selection{all: true}, nil
	}
	list := rest[0]
	if others, ok := term.As(list, "except", 1); ok {
		s.all, list = true, others.Arg(0)
		s.except = specified(list)
	}
	for _, item := range oneOrMany(list) {
		for _, f := range specified(item) {
			if renaming, ok := term.As(item, "as", 2); ok {
				name, ok := renaming.Arg(1).(term.Atom)
				as := term.Functor{Name: name, Arity: f.Arity}
				if !ok || Protected(as) {
					return s, fmt.Errorf("%s cannot be imported as %s: give an atom that is not the name of a built-in", Format(f.Indicator()), brief(Format(renaming.Arg(1))))
				}
				s.listed = append(s.listed, alias{f, as})
			} else if !s.all {
				s.listed = append(s.listed, alias{f, f})
			}
		}
	}
	return s, nil
}

// takes reports whether an export is imported under its own name.
func (s selection) takes(f term.Functor) bool {
	return s.all && !slices.Contains(s.except, f) || slices.Contains(s.listed, alias{f, f})
}

// importModule gives the module into some exports of another, and if again is set exports them from there.
func (r *reader) importModule(into, from term.Atom, s selection, again bool) error {
	space := &r.ops.space
	source, taken := space.modules[from], slices.Clone(s.listed)
	for _, f := range source.exports {
		if s.all && s.takes(f) {
			taken = append(taken, alias{f, f})
		}
	}
	var errs []error
	for i, a := range taken {
		errs = append(errs, r.importOne(Predicate{into, a.as}, Predicate{from, a.from}, i < len(s.listed)))
		if again {
			r.export(a.as)
		}
	}
	space.update(into, func(m *module) {
		for _, l := range source.libraries {
			if l.exported && s.all {
				l.except, l.unit, l.exported = slices.Concat(l.except, s.except), r.ops.unit, again
				l.listed = slices.DeleteFunc(slices.Clone(l.listed), func(a alias) bool { return !s.takes(a.as) })
				m.libraries = append(m.libraries, l)
			}
		}
		if again {
			m.operators = append(m.operators, source.operators...)
		}
	})
	return errors.Join(errs...)
}

func (r *reader) importOne(p, from Predicate, listed bool) error {
	s := &r.ops.space
	_, own := s.homes[p]
	earlier, imported := r.ops.Imported(p)
	switch {
	case s.source(from) == p:
		return nil
	case own && listed:
		return importedByName(p, from.Module)
	case !own && imported && s.source(earlier) != s.source(from):
		return fmt.Errorf("%s is imported from both %s and %s: leave one out, as in use_module(File, except([%[1]s]))",
			Format(p.Functor.Indicator()), Format(earlier.Module), Format(from.Module))
	}
	s.update(p.Module, func(*module) {})
	if o := (origin{from, r.ops.unit, listed}); !slices.Contains(s.imports[p], o) {
		s.imports[p], s.divided = append(s.imports[p], o), true
	}
	return nil
}

func importedByName(p Predicate, from term.Atom) error {
	return fmt.Errorf("module %s both defines %s and imports it from %s: rename one", Format(p.Module), Format(p.Functor.Indicator()), Format(from))
}

// source follows imports to the module that defines a predicate.
func (s *namespace) source(p Predicate) Predicate {
	for range len(s.imports) { // imports may go round
		from, imported := s.imported(p)
		if _, own := s.homes[p]; own || !imported {
			break
		}
		p = from
	}
	return p
}

// useLibrary notes the directive how(library(L), ...).
func (r *reader) useLibrary(how term.Atom, args []term.Term) error {
	s, err := selected(args[1:])
	library, again := libraryName(term.Args(args[0])[0]), how == "reexport"
	r.importLibrary(library, s, again)
	for _, a := range s.listed {
		if a.as != a.from {
			err = errors.Join(err, r.importOne(Predicate{r.unit.module, a.as}, Predicate{System, a.from}, true))
			if again {
				r.export(a.as)
			}
		}
	}
	for _, op := range libraryOperators[library] {
		err = errors.Join(err, r.ops.Define(op.Priority, op.Kind, op.Name))
	}
	return err
}

func (r *reader) importLibrary(library string, s selection, again bool) {
	r.ops.space.update(r.unit.module, func(m *module) {
		l := libraryImport{library, s, r.ops.unit, again}
		if !slices.ContainsFunc(m.libraries, func(earlier libraryImport) bool { return reflect.DeepEqual(earlier, l) }) {
			m.libraries = append(m.libraries, l)
		}
	})
}

// importFrom notes XSB's import Specs from Module.
func (r *reader) importFrom(what term.Term) (err error) {
	from, ok := term.As(what, "from", 2)
	if !ok {
		return nil
	}
	name, _ := from.Arg(1).(term.Atom)
	var s selection
	for _, f := range specified(from.Arg(0)) {
		s.listed = append(s.listed, alias{f, f})
	}
	if r.ops.space.isLibrary(name) {
		r.importLibrary(string(name), s, false)
		return nil
	}
	for _, a := range s.listed {
		err = errors.Join(err, r.importOne(Predicate{r.unit.module, a.as}, Predicate{name, a.from}, false))
	}
	return err
}
