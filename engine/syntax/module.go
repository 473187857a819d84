package syntax

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// pleat has one name space. That gives a program the meaning that it has in a
// Prolog with modules as long as each predicate belongs to one module, and each
// call would reach it there too. The reader refuses any other program: this file
// notes who defines and imports what, sites.go finds the calls, and reach.go checks them.

// User is the module of the text that is in no other.
const User = term.Atom("user")

// A namespace is what the text read so far says about its modules.
type namespace struct {
	modules map[term.Atom]*module
	byFile  map[string]*module // by the identity of the file that declares it
	homes   map[term.Functor]*home
	order   []term.Functor // the keys of homes
	metas   map[term.Functor][]GoalArgument
	divided bool     // some text is in a module other than user, or names one
	merged  []*Error // see [Ops.Merged]

	rules   []rule
	scanned int // how many of the rules have given their sites
	sites   []site
	first   map[site]Pos
	maker   term.Atom // see [Ops.Maker]
	// looseChange says that an assert or a retract is written as data, so a computed goal may be one.
	looseChange bool
}

type module struct {
	name      term.Atom
	exports   map[term.Functor]bool
	operators []*term.Compound      // those that it exports
	imports   map[term.Functor]bool // from the program's other modules
	libraries []libraryImport
}

type libraryImport struct {
	library string
	takes   func(term.Functor) bool
}

// A unit is one reading of a file, with the files that it includes.
type unit struct {
	path   string
	module *module  // its own, or else that of the text that loads it
	loaded bool     // by a directive
	later  []Clause // then its initialization goals, which are due at its end
	scoped bool     // it has a module/2 header, and so operators and flags of its own
}

// A home is where a predicate is defined.
type home struct {
	module    term.Atom
	pos       Pos   // of its first definition, and once it has clauses, of the first
	unit      *unit // of its clauses
	multifile bool
	dynamic   bool
	changed   Pos // of the first rule that is seen to assert or retract its clauses
}

func (h *home) mayChange() bool { return h.dynamic || h.unit == nil || h.changed != Pos{} }

// A rule is a clause or a directive.
type rule struct {
	module     term.Term
	head, body term.Term // a directive has no head
	pos        Pos
}

func (s *namespace) module(name term.Atom) *module {
	if s.modules == nil {
		s.modules, s.byFile, s.homes = map[term.Atom]*module{}, map[string]*module{}, map[term.Functor]*home{}
		s.metas, s.first = map[term.Functor][]GoalArgument{}, map[site]Pos{}
	}
	if s.modules[name] == nil {
		s.modules[name] = &module{name: name, exports: map[term.Functor]bool{}, imports: map[term.Functor]bool{}}
	}
	return s.modules[name]
}

// Merged returns a fault for each predicate that has clauses in two loaded files
// but is not declared multifile. [Read] yields all those clauses, where other
// Prologs keep the second file's only.
func (o *Ops) Merged() []*Error { return o.space.merged }

// define notes that a module declares f or gives it a clause.
func (s *namespace) define(in term.Term, f term.Functor, pos Pos) (*home, error) {
	name, ok := in.(term.Atom)
	if !ok {
		return nil, errors.New("the name of a module must be an atom")
	}
	h := s.homeOf(f, name, pos)
	if h.module != name {
		return nil, fmt.Errorf("%s is defined here in module %s, and at %s in module %s, but pleat has one name space: rename one",
			Format(f.Indicator()), Format(name), h.pos, Format(h.module))
	}
	return h, nil
}

// homeOf returns the home of f, which is the given module if it had none.
func (s *namespace) homeOf(f term.Functor, module term.Atom, pos Pos) *home {
	if s.homes[f] == nil {
		s.homes[f], s.order, s.divided = &home{module: module, pos: pos}, append(s.order, f), s.divided || module != User
	}
	return s.homes[f]
}

// noteClause notes a clause that is no directive.
func (r *reader) noteClause(c Clause) error {
	s := &r.ops.space
	if f, _ := term.FunctorOf(c.Term); (run{f, r.unit.module.name, r.unit}) == r.last && countChanges(c.Term) == 0 {
		return nil // one more fact
	}
	in, head := headOf(r.unit.module.name, c.Term)
	outer, plain := Unqualified(r.unit.module.name, c.Term)
	if neck, ok := term.As(plain, ":-", 2); ok {
		s.rules = append(s.rules, rule{outer, head, neck.Arg(1), c.Pos})
	} else if countChanges(head) > 0 {
		s.rules = append(s.rules, rule{outer, head, term.Atom("true"), c.Pos})
	}
	f, callable := term.FunctorOf(head)
	if !callable || (run{f, in, r.unit}) == r.last {
		return nil
	}
	if !Protected(f) { // or a rule could pass for a fact of :-/2
		r.last = run{f, in, r.unit}
	}
	h, err := s.define(in, f, c.Pos)
	switch {
	case err != nil:
	case h.unit == nil:
		h.unit, h.pos = r.unit, c.Pos
	case h.unit != r.unit && !h.multifile:
		h.multifile = true // once is enough
		s.merged = append(s.merged, &Error{Pos: c.Pos, Msg: fmt.Sprintf(
			"%s has clauses in another file, at %s, which these would replace in SWI-Prolog: rename one, or to keep both declare :- multifile %[1]s before them",
			Format(f.Indicator()), h.pos)})
	}
	return err
}

// A run is what consecutive clauses of one predicate have in common.
type run struct {
	predicate term.Functor
	module    term.Term
	unit      *unit
}

// noteDirective notes a directive that the reader leaves to its caller.
func (r *reader) noteDirective(directive term.Term, pos Pos) (err error) {
	s := &r.ops.space
	for _, part := range term.Flatten(",", directive) {
		in, goal := Unqualified(r.unit.module.name, part)
		f, _ := term.FunctorOf(goal)
		switch args := term.Args(goal); {
		case f.Arity == 0:
			s.rules = append(s.rules, rule{in, nil, goal, pos})
		case slices.Contains([]term.Atom{"dynamic", "discontiguous", "multifile", "table", "thread_local"}, f.Name):
			isDynamic := f.Name == "dynamic" || f.Name == "thread_local" || f.Name == "table" && strings.Contains(Format(args[0]), "dynamic")
			EachSpecified(in, args[0], func(in term.Term, p term.Functor) {
				h, clash := s.define(in, p, pos)
				if clash != nil {
					err = clash
					return
				}
				h.multifile = h.multifile || f.Name == "multifile"
				h.dynamic = h.dynamic || isDynamic
			})
			if f.Name == "table" {
				s.noteJoins(in, args[0], pos)
			}
		case f.Name == "meta_predicate":
			s.noteMetas(args[0])
		case f.Name == "module_transparent": // it may do anything in its caller's module
			EachSpecified(in, args[0], func(_ term.Term, p term.Functor) { s.metas[p] = []GoalArgument{{p.Arity, anyUse}} })
			s.scanned, s.looseChange = 0, true
		case slices.Contains([]term.Atom{"use_module", "ensure_loaded", "consult", "autoload", "reexport"}, f.Name) && isLibrary(args[0]):
			takes, bad := selection(args[1:])
			if bad != nil {
				return bad
			}
			library := Format(term.Args(args[0])[0])
			r.importLibrary(library, takes)
			for _, op := range libraryOperators[library] {
				err = errors.Join(err, r.ops.Define(op.Priority, op.Kind, op.Name))
			}
		case f == term.Functor{Name: "import", Arity: 1}:
			r.importFrom(args[0])
		case f == term.Functor{Name: "export", Arity: 1}:
			if r.unit.module.name == User && !r.unit.scoped { // as in XSB, this makes the file a module
				name := filepath.Base(r.unit.path)
				r.becomeModule(term.Atom(strings.TrimSuffix(name, filepath.Ext(name))))
			}
			r.unit.module.export(args[0])
		case f.Name == "module" && f.Arity <= 2:
		default:
			s.rules = append(s.rules, rule{in, nil, goal, pos})
		}
	}
	return err
}

// noteMetas notes a meta_predicate declaration.
func (s *namespace) noteMetas(specs term.Term) {
	for _, part := range term.Flatten(",", specs) {
		for _, spec := range oneOrMany(part) {
			_, head := Unqualified(nil, spec)
			var goals []GoalArgument
			for i, mode := range term.Args(head) {
				if extra, ok := mode.(term.Int); ok {
					goals = append(goals, GoalArgument{i, int(extra)})
				} else if extra, ok := map[term.Term]int{term.Atom("^"): 0, term.Atom("//"): grammar, term.Atom(":"): anyUse}[mode]; ok {
					goals = append(goals, GoalArgument{i, extra})
				}
			}
			if f, ok := term.FunctorOf(head); ok {
				s.metas[f], s.scanned = goals, 0 // its callers may have been scanned
			}
		}
	}
}

// noteJoins notes the calls that a table makes to combine its answers.
func (s *namespace) noteJoins(in, specs term.Term, pos Pos) {
	in, specs = Unqualified(in, specs)
	f, _ := term.FunctorOf(specs)
	extra := map[term.Functor]int{{Name: "lattice", Arity: 1}: 3, {Name: "po", Arity: 1}: 2}[f]
	for _, arg := range term.Args(specs) {
		if extra == 0 {
			s.noteJoins(in, arg, pos)
			continue
		}
		if indicator, ok := term.As(arg, "/", 2); ok {
			arg = indicator.Arg(0)
		}
		in, arg := Unqualified(in, arg)
		join, _ := term.FunctorOf(arg)
		s.rules = append(s.rules, rule{in, nil, term.New(join.Name, slices.Repeat([]term.Term{term.Nil}, extra)...), pos})
	}
}

func (r *reader) becomeModule(name term.Atom) {
	r.unit.module = r.ops.space.module(name)
	r.ops.space.byFile[identity(r.unit.path)] = r.unit.module
}

func (m *module) export(specs term.Term) {
	EachSpecified(m.name, specs, func(_ term.Term, f term.Functor) { m.exports[f] = true })
}

// header obeys module/2.
func (r *reader) header(header *term.Compound) error {
	name, ok := header.Arg(0).(term.Atom)
	if !ok {
		return errors.New("the name of a module must be an atom")
	}
	if r.unit.scoped {
		return errors.New("a file can be only one module")
	}
	s := &r.ops.space
	if m := s.modules[name]; m != nil && name != User && s.byFile[identity(r.unit.path)] != m {
		return fmt.Errorf("another file is also module %s: rename one", Format(name))
	}
	r.becomeModule(name)
	r.unit.scoped, s.divided = true, true
	r.ops.enterModule()
	m := r.unit.module
	m.export(header.Arg(1))
	for _, export := range oneOrMany(header.Arg(1)) {
		if op, ok := term.As(export, "op", 3); ok {
			if err := r.ops.defineAll(op); err != nil {
				return err
			}
			m.operators = append(m.operators, op)
		}
	}
	return nil
}

// selection returns which exports use_module takes, given its arguments after the first.
func selection(rest []term.Term) (takes func(term.Functor) bool, err error) {
	listed, except := map[term.Functor]bool{}, true
	if len(rest) > 0 {
		list := rest[0]
		others, ok := term.As(list, "except", 1)
		except = ok
		if ok {
			list = others.Arg(0)
		}
		for _, item := range oneOrMany(list) {
			if _, renames := term.As(item, "as", 2); renames {
				return nil, fmt.Errorf("importing under another name is not supported: call %s by its own name", brief(Format(term.Args(item)[0])))
			}
		}
		EachSpecified(User, list, func(_ term.Term, f term.Functor) { listed[f] = true })
	}
	return func(f term.Functor) bool { return listed[f] != except }, nil
}

func (r *reader) importLibrary(library string, takes func(term.Functor) bool) {
	m := r.unit.module
	m.libraries = append(m.libraries, libraryImport{library, takes})
}

// importFrom notes XSB's import Specs from Module.
func (r *reader) importFrom(what term.Term) {
	from, ok := term.As(what, "from", 2)
	if !ok {
		return
	}
	specified := map[term.Functor]bool{}
	EachSpecified(User, from.Arg(0), func(_ term.Term, f term.Functor) { specified[f] = true })
	name, _ := from.Arg(1).(term.Atom)
	if r.ops.space.modules[name] == nil && isLibraryModule(name) {
		r.importLibrary(string(name), func(f term.Functor) bool { return specified[f] })
	} else {
		maps.Copy(r.unit.module.imports, specified)
	}
}

// take imports the exports of another module.
func (m *module) take(from *module, takes func(term.Functor) bool) {
	for f := range from.exports {
		if takes(f) {
			m.imports[f] = true
		}
	}
}
