package engine

import (
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// directive obeys a directive. A conjunction is one goal, unless it has a part
// that only the loader knows.
func (l *loader) directive(pos syntax.Pos, goal term.Term) error {
	parts := term.Flatten(",", goal)
	if !slices.ContainsFunc(parts, func(t term.Term) bool { return l.handler(t) != nil }) {
		return l.run(pos, goal)
	}
	for len(parts) > 0 {
		n := slices.IndexFunc(parts, func(t term.Term) bool { return l.handler(t) != nil })
		var err error
		if n == 0 {
			n, err = 1, l.handler(parts[0])(pos, term.Args(parts[0]))
		} else {
			if n < 0 {
				n = len(parts)
			}
			err = l.run(pos, term.Chain(",", parts[:n-1], parts[n-1]))
		}
		parts = parts[n:]
		if err != nil {
			return err
		}
	}
	return nil
}

// handler returns what obeys a directive that is not a goal, or nil.
func (l *loader) handler(goal term.Term) func(syntax.Pos, []term.Term) error {
	f, _ := term.FunctorOf(goal)
	is := func(name term.Atom, arities ...int) bool { return f.Name == name && slices.Contains(arities, f.Arity) }
	switch {
	case is("property", 2), is("theorem", 2), is("assume", 2), is("fair", 1), // claims
		is("module", 1, 2), is("export", 1), is("public", 1), is("meta_predicate", 1), is("module_transparent", 1), // the reader has noted them
		is("index", 1, 2, 3), is("mode", 1), is("det", 1), is("volatile", 1), is("license", 1, 2), is("compiler_options", 1), // hints
		is("use_variant_tabling", 1), is("use_subsumptive_tabling", 1):
		return func(syntax.Pos, []term.Term) error { return nil }
	case is("weak_fair", 1), is("strong_fair", 1), is("symmetric", 1):
		if d, err := l.describe(f); err == nil && d.Own {
			return nil
		}
		return func(pos syntax.Pos, _ []term.Term) error {
			l.passed = append(l.passed, syntax.Clause{Term: goal, Pos: pos, Module: l.module})
			return nil
		}
	case is("use_module", 1, 2), is("ensure_loaded", 1), is("consult", 1), is("autoload", 1, 2), is("reexport", 1, 2):
		return useLibrary
	case is("table", 1):
		return func(_ syntax.Pos, args []term.Term) error {
			return l.machine.DeclareTables(syntax.Qualified(l.module, args[0]))
		}
	case is("import", 1):
		return l.importFrom
	case is("initialization", 1, 2):
		return l.initialization
	case is("style_check", 1):
		return l.styleCheck
	case is("auto_table", 0):
		return func(pos syntax.Pos, _ []term.Term) error {
			l.autoTabled = append(l.autoTabled, pos.File)
			return nil
		}
	}
	return nil
}

// checkPassed refuses a directive that was taken for a statement about a system, if
// the text went on to define a predicate of its name.
func (l *loader) checkPassed(c syntax.Clause) error {
	f, _ := term.FunctorOf(c.Term)
	d, err := l.machine.Describe(syntax.Predicate{Module: c.In(), Functor: f})
	if err == nil && d.Own {
		return refusal(c.Pos, brief(f.Indicator())+" is defined after this directive: rename the predicate, or call it after its clauses")
	}
	return err
}

func (l *loader) holds(goal term.Term) (bool, error) {
	if l.autoTabled != nil && !isDeclaration(goal) {
		if err := l.tableRecursions(); err != nil {
			return false, err
		}
	}
	if err := l.machine.StartDirective(l.module, goal); err != nil {
		return false, err
	}
	found, err := l.machine.Next()
	if found {
		err = l.machine.Prune()
	}
	return found, err
}

func (l *loader) run(pos syntax.Pos, goal term.Term) error {
	found, err := l.holds(goal)
	if !found && err == nil {
		l.warn(pos, "the directive failed: "+brief(goal))
	}
	if f, ok := term.FunctorOf(goal); ok && err != nil {
		meant, near := syntax.Nearest(brief(f.Indicator()), strings.Fields(commonDirectives))
		if d, failed := l.describe(f); near && failed == nil && !d.Known && meant != brief(f.Indicator()) {
			return refusal(pos, "unknown directive "+brief(f.Indicator())+"; did you mean "+meant+"?")
		}
	}
	return err
}

// commonDirectives are offered for a misspelt one. The machine knows only predicates.
const commonDirectives = "property/2 theorem/2 assume/2 fair/1 weak_fair/1 strong_fair/1 symmetric/1 table/1 module/2 use_module/1 ensure_loaded/1 include/1 initialization/1"

func (l *loader) initialization(pos syntax.Pos, args []term.Term) error {
	if len(args) == 2 && args[1] == term.Atom("now") {
		return l.run(pos, args[0])
	}
	if len(args) == 2 && args[1] != term.Atom("main") && args[1] != term.Atom("after_load") && args[1] != term.Atom("program") {
		return refusal(pos, "initialization/2 takes main, program, after_load or now, not "+brief(args[1]))
	}
	l.later = append(l.later, syntax.Clause{Term: args[0], Pos: pos, Module: l.module})
	return nil
}
