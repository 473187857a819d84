package machine

import (
	"github.com/pleat/pleat/engine/term"
)

// The built-ins by which library/why.pl writes the journal.

func init() {
	note := func(name term.Atom, arity int, run func(m *Machine, j *journal, a []word)) {
		define(name, arity, func(m *Machine, a []word) bool { run(m, m.journal, a); return true })
	}
	// These unify their last argument with a result.
	ask := func(name term.Atom, arity int, run func(m *Machine, j *journal, a []word) word) {
		define(name, arity, func(m *Machine, a []word) bool { return m.unify(a[arity-1], run(m, m.journal, a)) })
	}
	ask("$why_kind", 2, func(m *Machine, _ *journal, a []word) word { return m.atoms.word(m.kindOf(a[0])) })
	ask(whereName, 2, func(m *Machine, _ *journal, a []word) word { return m.where(a[0]) })
	define("$why_constrained", 0, func(m *Machine, _ []word) bool { return m.constrained && m.current().unbound > 0 })
	ask("$why_try", 3, func(m *Machine, j *journal, a []word) word {
		c := j.calls[a[0].int()]
		j.at = m.positionIn(a[1])
		if c == nil {
			return small(0)
		}
		t, id := m.noteTry(j.at, c.room)
		c.tries = append(c.tries, t)
		return id
	})
	ask("$why_scope", 3, func(m *Machine, j *journal, a []word) word {
		if t := j.tries[a[0].int()]; t != nil {
			j.at = t.pos
		}
		_, id := m.scope(a[1])
		return id
	})
	ask("$why_negate", 3, func(m *Machine, j *journal, a []word) word {
		t, id := m.scope(a[1])
		if c := j.calls[a[0].int()]; c != nil && t != nil {
			c.tries = append(c.tries, t)
		}
		return id
	})
	ask("$why_enter", 3, func(m *Machine, j *journal, a []word) word {
		t := j.tries[a[0].int()]
		if t == nil {
			return small(0)
		}
		j.at = t.pos
		if *t.room == 0 {
			t.overflow = true
			return small(0)
		}
		*t.room--
		c, id := m.noteCall(a[1], t.room)
		t.calls = append(t.calls, c)
		return id
	})
	note("$why_exit", 2, func(m *Machine, j *journal, a []word) {
		switch c := j.calls[a[0].int()]; {
		case c == nil || c.exited:
		case m.delays.Len() > m.delayBase() && c.kind != "builtin" && c.kind != "negation":
			c.unsure = append(c.unsure, m.freeze(a[1]))
		default:
			c.exited, c.unsure = true, nil
		}
	})
	// catch/3 looks its goals up as a user's.
	note("$why_expose", 0, func(m *Machine, _ *journal, _ []word) {
		f := m.atoms.functor(term.Functor{Name: "$why_call", Arity: 4})
		m.userPred(f).entry = m.resolverOf(m.libraryPred(f))
	})
	note("$why_cut", 1, func(_ *Machine, j *journal, a []word) {
		if t := j.tries[a[0].int()]; t != nil {
			t.cut = true
		}
	})
	note("$why_keep", 2, func(m *Machine, j *journal, a []word) {
		if t := j.tries[a[0].int()]; t != nil {
			t.proof = m.freeze(a[1])
		}
	})
	// A key is a stored term, which may have variables, so Prolog holds it as a number.
	ask("$why_key", 3, func(m *Machine, j *journal, a []word) word {
		key := m.subgoalKey(a[1])
		if c := j.calls[a[0].int()]; c != nil {
			c.key = key
		}
		return m.newInteger(int64(key))
	})
	defineControl("$why_renew", 1, dropUnnoted)
	ask("$why_subgoal", 2, func(m *Machine, j *journal, a []word) word { return smallOf(j.current[word(m.integerArg(a[0]))]) })
	ask("$why_answer", 3, func(m *Machine, j *journal, a []word) word {
		return smallOf(m.answerUsed(j.current[word(m.integerArg(a[0]))], a[1]))
	})
	define("$why_open", 3, func(m *Machine, a []word) bool {
		subgoal, call := m.noteSubgoal(a[0])
		return m.unify(a[1], subgoal) && m.unify(a[2], call)
	})
	note("$why_derived", 3, func(m *Machine, _ *journal, a []word) { m.noteDerivation(int(a[0].int()), a[1], a[2]) })
}
