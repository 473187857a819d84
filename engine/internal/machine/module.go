package machine

import (
	"cmp"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// There is one name space, so M:Goal runs Goal. The reader has refused the goals in
// the text for which that is wrong. These checks are for those made as it runs.

func init() {
	// '$in_module'(Module:Goal, Extra), where Goal will be called with Extra more arguments.
	define("$in_module", 2, func(m *Machine, a []word) bool {
		m.checkGoal(atomNil, a[0], int(a[1].int()), 0)
		return true
	})
	// '$home'(Head, Module)
	define("$home", 2, func(m *Machine, a []word) bool {
		f, _ := m.callable(a[0])
		return m.unify(a[1], m.atoms.word(m.home(f)))
	})
	// '$in_sight'(Module:Head) fails if the predicate is another module's.
	define("$in_sight", 1, func(m *Machine, a []word) bool {
		module, head := m.unqualify(0, a[0])
		f, _ := m.callable(head)
		return module == 0 || m.hidden(module, f, syntax.Calling) == ""
	})
}

func (w word) isQualified() bool { return w.deref().principal() == functor(atomColon, 2) }

// unqualify returns w without its modules, and the innermost of them, or else outer.
func (m *Machine) unqualify(outer, w word) (module, plain word) {
	w = w.deref()
	for p := path(0); w.isQualified(); p = m.step(p) {
		if outer, w = w.arg(0), w.arg(1); !outer.isAtom() {
			m.throwType("module", outer)
		}
	}
	return outer, w
}

// checkGoal raises an error if a goal, called in a module, means another predicate than it would get.
func (m *Machine) checkGoal(module, goal word, extra int, p path) {
	module, goal = m.unqualify(module, goal)
	if goal.isRef() || extra < 0 {
		m.checkAny(module, syntax.Naming)
		return
	}
	if !goal.is(classCallable) {
		return
	}
	f, args := m.callable(goal)
	f += word(extra) << 8
	m.checkUse(module, f, syntax.Calling)
	name := m.atoms.indicator(f)
	if use := syntax.ClauseUse(name); use != syntax.Calling && (len(args) == 0 || args[0].deref().isRef()) {
		m.checkAny(module, use)
	} else if use != syntax.Calling {
		m.checkClause(module, args[0], use)
	}
	for _, a := range m.Ops.Goals(name) {
		if a.Position < len(args) {
			m.checkGoal(module, args[a.Position], a.Extra, m.step(p)+nested)
		} else {
			m.checkAny(module, syntax.Naming)
		}
	}
}

// checkAny is checkUse for a predicate that is not known yet.
func (m *Machine) checkAny(module word, use syntax.Use) {
	if why := m.Ops.HiddenAny(m.atoms.text(module), use); why != "" {
		panic(raised{formal: permissionError("access", "module", m.atoms.text(module)), message: why, final: true})
	}
}

// checkAccess is checkGoal for a clause or a head that is about to be added or erased.
func (m *Machine) checkAccess(clause word) {
	if f := clause.deref().principal(); m.homes == nil && f != functor(atomColon, 2) && f != functor(atomNeck, 2) {
		return
	}
	m.checkClause(0, clause, syntax.Changing)
}

// checkClause checks a use of a clause or a head. The module is 0 if none was named.
func (m *Machine) checkClause(module, clause word, use syntax.Use) {
	module, head := m.unqualify(module, clause)
	if head.principal() == functor(atomNeck, 2) {
		if module != 0 {
			m.checkGoal(module, head.arg(1), 0, 0)
		}
		module, head = m.unqualify(module, head.arg(0))
	}
	if !head.is(classCallable) {
		return
	}
	if f, _ := m.callable(head); use == syntax.Changing {
		m.access(module, f)
	} else {
		m.checkUse(module, f, use)
	}
}

// access checks a change to f. The module is 0 if none was named.
func (m *Machine) access(module, f word) {
	switch {
	case module == 0 && m.homes[f] == "":
		return
	case module == 0:
		module = m.atoms.word(m.Ops.Maker())
	case !m.userPred(f).defined() && m.Ops.Home(m.atoms.indicator(f)) == "" && m.atoms.text(module) != m.Ops.Maker():
		if m.homes == nil {
			m.homes = map[word]term.Atom{}
		}
		m.homes[f] = m.atoms.text(module)
	}
	m.checkUse(module, f, syntax.Changing)
}

// checkMade raises an error if the text would take a new dynamic predicate for another.
func (m *Machine) checkMade(f word) {
	if fault := m.Ops.CheckMade(m.home(f), m.atoms.indicator(f)); fault != nil {
		culprit := term.New(":", m.home(f), m.atoms.indicator(f).Indicator())
		panic(raised{formal: permissionError("create", "procedure", culprit), message: fault.Error(), final: true})
	}
}

// CheckMade is checkMade for what directives made before all the text had been read.
func (m *Machine) CheckMade() error {
	for _, p := range m.preds {
		if !p.dynamic {
			continue
		}
		if fault := m.Ops.CheckMade(cmp.Or(m.homes[p.functor], m.home(p.functor)), m.atoms.indicator(p.functor)); fault != nil {
			return fault
		}
	}
	return nil
}

func (m *Machine) checkUse(module, f word, use syntax.Use) {
	if why := m.hidden(module, f, use); why != "" {
		culprit := term.New(":", m.atoms.text(module), m.atoms.indicator(f).Indicator())
		panic(raised{formal: permissionError("access", "procedure", culprit), message: why, final: true})
	}
}

func (m *Machine) hidden(module, f word, use syntax.Use) string {
	if use != syntax.Changing && !m.userPred(f).defined() {
		return ""
	}
	return m.Ops.Hidden(m.atoms.text(module), m.home(f), m.atoms.indicator(f), use)
}

func (m *Machine) home(f word) term.Atom {
	return cmp.Or(m.Ops.Home(m.atoms.indicator(f)), m.homes[f], m.Ops.Maker())
}

// checkDeclaration is checkAccess for the predicates of a declaration.
func (m *Machine) checkDeclaration(specs term.Term) {
	syntax.EachSpecified(nil, specs, func(module term.Term, f term.Functor) {
		if name, ok := module.(term.Atom); ok && 0 <= f.Arity && f.Arity < maxRegisters {
			m.access(m.atoms.word(name), m.atoms.functor(f))
		}
	})
}
