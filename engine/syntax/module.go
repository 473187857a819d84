package syntax

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// The reader says which module each clause is in, and notes what the text defines and
// declares (this file) and imports (import.go). resolve.go says from that what a name means.

// User is the module of the text that is in no other.
const User = term.Atom("user")

// System is the module of the built-in predicates, on which user falls back.
const System = term.Atom("system")

// A namespace is what the text read so far says about its modules. Each
// fact has the unit that stated it, so that it can be forgotten: see [Ops.Unit].
type namespace struct {
	modules  map[term.Atom]module
	byFile   map[string]term.Atom // the module that a unit declares
	homes    map[Predicate]home
	imports  map[Predicate][]origin
	metas    map[Predicate]meta
	divided  bool     // the text has more than one name space
	revision int64    // see [Ops.Revision]
	merged   []*Error // see [Ops.Merged]
}

type module struct {
	declared  bool // by a header or by export/1, and not merely named in a clause
	exports   []term.Functor
	operators []*term.Compound // those that it exports
	libraries []libraryImport
	host      term.Atom // of a block of tests: the module that it falls back on
}

// A unit is one reading of a file, with the files that it includes.
type unit struct {
	path   string
	module term.Atom // its own, or else that of the text that loads it
	loaded bool      // by a directive
	later  []Clause  // then its initialization goals, which are due at its end
	scoped bool      // it has a module/2 header, and so operators and flags of its own
}

// A home is where a predicate is defined.
type home struct {
	pos        Pos // of its first definition, and once it has clauses, of the first
	unit       string
	hasClauses bool
	multifile  bool
}

// A meta is a meta_predicate declaration.
type meta struct {
	head term.Term
	unit string
}

// update changes what is known of a module.
func (s *namespace) update(name term.Atom, change func(*module)) {
	if s.modules == nil {
		s.modules, s.byFile, s.homes = map[term.Atom]module{}, map[string]term.Atom{}, map[Predicate]home{}
		s.imports, s.metas = map[Predicate][]origin{}, map[Predicate]meta{}
	}
	m := s.modules[name]
	change(&m)
	s.modules[name], s.divided, s.revision = m, s.divided || name != User, revisions.Add(1)
}

// mention notes that a module exists.
func (s *namespace) mention(name term.Atom) {
	if _, known := s.modules[name]; !known {
		s.update(name, func(*module) {})
	}
}

// Merged returns a fault for each predicate that has clauses in two loaded files
// but is not declared multifile. [Read] yields all those clauses, where other
// Prologs keep the second file's only.
func (o *Ops) Merged() []*Error { return o.space.merged }

// IsHook reports whether the clauses of f rewrite the text that comes after them.
func IsHook(f term.Functor) bool {
	return (f.Name == "term_expansion" || f.Name == "goal_expansion") && (f.Arity == 2 || f.Arity == 4)
}

var errModuleName = errors.New("the name of a module must be an atom")

// define notes that a module declares f or gives it a clause, and lets change say more.
func (r *reader) define(in term.Term, f term.Functor, pos Pos, change func(Predicate, *home)) error {
	name, ok := in.(term.Atom)
	if !ok {
		return errModuleName
	}
	s, p := &r.ops.space, Predicate{name, f}
	h, known := s.homes[p]
	if !known {
		if i := slices.IndexFunc(s.imports[p], func(o origin) bool { return o.listed }); i >= 0 {
			return importedByName(p, s.imports[p][i].Module)
		}
		if early, ok := s.homes[Predicate{User, f}]; ok && early.unit == r.ops.unit && name == r.unit.module && s.byFile[early.unit] == name {
			return fmt.Errorf("%s is also defined at %s, before this file became module %s: put the module's declaration first",
				Format(f.Indicator()), early.pos, Format(name))
		}
		s.mention(name)
		h = home{pos: pos, unit: r.ops.unit, multifile: IsHook(f)}
	}
	change(p, &h)
	s.homes[p] = h
	return nil
}

// noteClause notes a clause that is no directive.
func (r *reader) noteClause(c Clause) error {
	in, head := HeadOf(r.unit.module, c.Term)
	if rule, ok := term.As(head, "=>", 2); ok {
		in, head = Unqualified(in, term.Flatten(",", rule.Arg(0))[0])
	}
	f, callable := term.FunctorOf(head)
	if s := &r.ops.space; !s.divided && len(s.metas) > 0 && s.metas[Predicate{User, f}].head != nil && hasColon(c.Term) {
		s.divided, s.revision = true, revisions.Add(1) // it may take the module off an argument
	}
	if !callable || (run{f, in, r.unit}) == r.last {
		return nil
	}
	r.last = run{f, in, r.unit}
	return r.define(in, f, c.Pos, func(p Predicate, h *home) {
		switch {
		case !h.hasClauses:
			h.hasClauses, h.unit, h.pos = true, r.ops.unit, c.Pos
		case h.unit != r.ops.unit && !h.multifile:
			h.multifile = true // once is enough
			r.ops.space.merged = append(r.ops.space.merged, &Error{Pos: c.Pos, Msg: fmt.Sprintf(
				"%s has clauses in another file, at %s, which these would replace in SWI-Prolog: rename one, or to keep both declare :- multifile %[1]s before them",
				Format(p.Indicator()), h.pos)})
		}
	})
}

// hasColon reports whether some part of t has the form A:B.
func hasColon(t term.Term) bool {
	for todo := []term.Term{t}; len(todo) > 0; todo = todo[1:] {
		if _, found := term.As(todo[0], ":", 2); found {
			return true
		}
		todo = append(todo, term.Args(todo[0])...)
	}
	return false
}

// A run is what consecutive clauses of one predicate have in common.
type run struct {
	predicate term.Functor
	module    term.Term
	unit      *unit
}

// noteDirective notes a directive that the reader leaves to its caller.
func (r *reader) noteDirective(directive term.Term, pos Pos) (err error) {
	for _, part := range term.Flatten(",", directive) {
		in, goal := Unqualified(r.unit.module, part)
		f, _ := term.FunctorOf(goal)
		switch args := term.Args(goal); {
		case f.Arity == 0:
		case slices.Contains([]term.Atom{"dynamic", "discontiguous", "multifile", "table", "thread_local"}, f.Name):
			EachSpecified(in, args[0], func(in term.Term, p term.Functor) {
				err = errors.Join(err, r.define(in, p, pos, func(_ Predicate, h *home) { h.multifile = h.multifile || f.Name == "multifile" }))
			})
		case f == term.Functor{Name: "meta_predicate", Arity: 1}:
			r.noteMetas(in, args[0])
		case f == term.Functor{Name: "module_transparent", Arity: 1}:
			EachSpecified(in, args[0], func(in term.Term, p term.Functor) { r.noteMeta(in, p, Transparent) })
		case isLoading(f) && isLibrary(args[0]):
			err = errors.Join(err, r.useLibrary(f.Name, args))
		case f == term.Functor{Name: "import", Arity: 1}:
			err = errors.Join(err, r.importFrom(args[0]))
		case f == term.Functor{Name: "export", Arity: 1}:
			if r.unit.module == User && !r.unit.scoped { // as in XSB, this makes the file a module
				name := filepath.Base(r.unit.path)
				r.becomeModule(term.Atom(strings.TrimSuffix(name, filepath.Ext(name))))
			}
			r.export(specified(args[0])...)
		}
	}
	return err
}

// noteMetas notes a meta_predicate declaration.
func (r *reader) noteMetas(in, specs term.Term) {
	in, specs = Unqualified(in, specs)
	if f, _ := term.FunctorOf(specs); f.Arity == 2 && (f.Name == "," || f.Name == term.Cons) {
		for _, part := range term.Flatten(f.Name, specs) {
			r.noteMetas(in, part)
		}
	} else if f.Arity > 0 {
		r.noteMeta(in, f, specs)
	}
}

func (r *reader) noteMeta(in term.Term, f term.Functor, head term.Term) {
	if name, ok := in.(term.Atom); ok {
		s := &r.ops.space
		s.update(name, func(*module) {})
		s.metas[Predicate{name, f}] = meta{head, r.ops.unit}
		s.divided = s.divided || slices.Contains(term.Args(head), term.Term(term.Atom(":")))
	}
}

func (r *reader) becomeModule(name term.Atom) {
	r.ops.space.update(name, func(m *module) { m.declared = true })
	r.unit.module, r.ops.space.byFile[r.ops.unit] = name, name
}

func (r *reader) export(predicates ...term.Functor) {
	r.ops.space.update(r.unit.module, func(m *module) { m.exports = append(m.exports, predicates...) })
}

// specified returns the predicates in a list of exports or imports, but not its operators.
func specified(specs term.Term) (found []term.Functor) {
	EachSpecified(nil, specs, func(_ term.Term, f term.Functor) {
		if !Protected(f) {
			found = append(found, f)
		}
	})
	return found
}

// header obeys module/2.
func (r *reader) header(header *term.Compound) error {
	name, ok := header.Arg(0).(term.Atom)
	s := &r.ops.space
	switch {
	case !ok:
		return errModuleName
	case r.unit.scoped:
		return errors.New("a file can be only one module")
	case s.modules[name].declared && name != User && s.byFile[r.ops.unit] != name:
		return fmt.Errorf("another file is also module %s: rename one", Format(name))
	}
	r.becomeModule(name)
	r.unit.scoped = true
	r.ops.enterModule()
	r.export(specified(header.Arg(1))...)
	for _, export := range oneOrMany(header.Arg(1)) {
		if op, ok := term.As(export, "op", 3); ok {
			if err := r.ops.defineAll(op); err != nil {
				return err
			}
			s.update(name, func(m *module) { m.operators = append(m.operators, op) })
		}
	}
	return nil
}
