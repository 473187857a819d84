package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// The built-ins that are the reader's: operators and grammar bodies.

// OpCalls returns how often op/3 has run.
func (m *Machine) OpCalls() int { return m.opCalls }

func init() {
	// '$op'(Priority, Kind, Name), whose types have been checked.
	define("$op", 3, func(m *Machine, a []word) bool {
		m.changeOf("the operator", a[2])
		m.changeOfSettings()
		m.opCalls++
		m.allStale = m.evaluated // tables may rest on how terms are read and written
		if err := m.Ops.Define(int(a[0].int()), m.atoms.text(a[1]), m.atoms.text(a[2])); err != nil {
			action := term.Atom("create")
			if a[2] == atomComma {
				action = "modify"
			}
			panic(raised{formal: permissionError(action, "operator", m.export(a[2])), message: err.Error()})
		}
		return true
	})
	define("$ops", 1, func(m *Machine, a []word) bool {
		var ops []term.Term
		for op := range m.Ops.All() {
			ops = append(ops, term.New("op", term.Int(op.Priority), op.Kind, op.Name))
		}
		return m.unify(a[0], m.build(term.List(ops...)))
	})
	// '$grammar_body'(Body, List, Rest, Goal)
	define("$grammar_body", 4, func(m *Machine, a []word) bool {
		// Only the body is converted: the lists may be long.
		vars, body := m.variables(a[0]), m.export(a[0])
		next := term.Var(len(vars) + 1)
		goal, err := syntax.GrammarBody(body, next-1, next, func() term.Var { next++; return next })
		if err != nil {
			m.throwType("callable", a[0])
		}
		m.fresh = append(append(m.fresh[:0], vars...), a[1], a[2])
		return m.unify(a[3], m.build(goal))
	})
}
