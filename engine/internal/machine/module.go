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
	if !goal.is(classCallable) {
		return
	}
	f, args := m.callable(goal)
	if f += word(extra) << 8; !isControl(f) {
		m.checkUse(module, f, syntax.Calling)
		return
	}
	for _, a := range args {
		m.checkGoal(module, a, 0, m.step(p)+nested)
	}
}

// checkAccess is checkGoal for a clause or a head that is about to be added, erased or inspected.
func (m *Machine) checkAccess(clause word) {
	if f := clause.deref().principal(); m.homes == nil && f != functor(atomColon, 2) && f != functor(atomNeck, 2) {
		return
	}
	module, head := m.unqualify(0, clause)
	if head.principal() == functor(atomNeck, 2) {
		module, head = m.unqualify(module, head.arg(0))
	}
	if (module != 0 || m.homes != nil) && head.is(classCallable) {
		f, _ := m.callable(head)
		m.access(module, f)
	}
}

// access checks a change to f. The module is 0 if none was named.
func (m *Machine) access(module, f word) {
	switch {
	case module == 0 && m.homes[f] == "":
		return
	case module == 0:
		module = m.atoms.word(syntax.User)
	case !m.userPred(f).defined() && m.Ops.Home(m.atoms.indicator(f)) == "" && m.atoms.text(module) != syntax.User:
		if m.homes == nil {
			m.homes = map[word]term.Atom{}
		}
		m.homes[f] = m.atoms.text(module)
	}
	m.checkUse(module, f, syntax.Accessing)
}

func (m *Machine) checkUse(module, f word, use syntax.Use) {
	if why := m.hidden(module, f, use); why != "" {
		culprit := term.New(":", m.atoms.text(module), m.atoms.indicator(f).Indicator())
		panic(raised{formal: permissionError("access", "procedure", culprit), message: why})
	}
}

func (m *Machine) hidden(module, f word, use syntax.Use) string {
	if use == syntax.Calling && !m.userPred(f).defined() {
		return ""
	}
	return m.Ops.Hidden(m.atoms.text(module), m.home(f), m.atoms.indicator(f), use)
}

func (m *Machine) home(f word) term.Atom {
	return cmp.Or(m.Ops.Home(m.atoms.indicator(f)), m.homes[f], syntax.User)
}

// checkDeclaration is checkAccess for the predicates of a declaration.
func (m *Machine) checkDeclaration(specs term.Term) {
	syntax.EachSpecified(nil, specs, func(module term.Term, f term.Functor) {
		if name, ok := module.(term.Atom); ok && 0 <= f.Arity && f.Arity < maxRegisters {
			m.access(m.atoms.word(name), m.atoms.functor(f))
		}
	})
}
