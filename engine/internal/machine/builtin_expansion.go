package machine

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// What library/expansion.pl needs to know.

// SetLoading says in which module and file the clause is that is being loaded. Both are "" if there is none.
func (p *Program) SetLoading(module term.Atom, file string) {
	p.loadingModule, p.loadingFile = module, file
}

func init() {
	// '$source'(Module, File)
	define("$source", 2, func(m *Machine, a []word) bool {
		return m.unify(a[0], m.atoms.word(cmp.Or(m.loadingModule, syntax.User))) && m.unify(a[1], m.atoms.word(term.Atom(m.loadingFile)))
	})
	// '$grammar_rule'(Rule, Clause)
	define("$grammar_rule", 2, func(m *Machine, a []word) bool {
		vars, parts := m.variables(a[0]), term.Args(m.export(a[0]))
		clause, err := syntax.GrammarRule(parts[0], parts[1], term.Var(len(vars)))
		if err != nil {
			panic(raised{formal: typeError("grammar_rule", m.export(a[0])), message: err.Error()})
		}
		m.fresh = append(m.fresh[:0], vars...)
		return m.unify(a[1], m.build(clause))
	})
	// '$goal_modes'(Module:Goal, Modes) has, for each argument that is called, how many are added to it. It may be [] if none is.
	define("$goal_modes", 2, func(m *Machine, a []word) bool {
		module, goal := m.unqualify(0, a[0])
		f, _ := m.takeApart(goal)
		return m.unify(a[1], m.buildFresh(term.List(m.goalModes(m.predicateOf(m.inModule(module, f)))...)))
	})
}

func (m *Machine) goalModes(p syntax.Predicate) []term.Term {
	home, own := m.Ops.Resolve(p, m.defines)
	if modes := term.Args(m.Ops.Meta("", home)); own || modes != nil {
		for i, mode := range modes {
			if mode == term.Atom("^") {
				modes[i] = term.Int(0)
			}
		}
		return modes
	}
	modes := slices.Repeat([]term.Term{term.Atom("?")}, p.Arity)
	for _, a := range libraryArguments(home.Functor) {
		if a.extra >= 0 {
			modes[a.position] = term.Int(a.extra)
		}
	}
	return modes
}
