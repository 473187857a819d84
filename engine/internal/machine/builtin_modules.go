package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func init() {
	// '$home'(Head, Module:Name) fails unless Head means one of the program's predicates.
	define("$home", 2, func(m *Machine, a []word) bool {
		m.noteSource(catalogSource)
		f, _ := m.callable(a[0])
		p := m.predicateOf(f)
		return m.userPred(f).defined() && m.unify(a[1], m.build(term.New(":", p.Module, p.Name)))
	})
	// '$predicates'(Indicators) lists, as Module:Name/Arity, those that the program has defined.
	define("$predicates", 1, func(m *Machine, a []word) bool {
		m.noteSource(catalogSource)
		var all []term.Term
		for _, p := range m.preds {
			if name := m.predicateOf(p.functor); p.defined() && name.Name != recordName {
				all = append(all, term.New(":", name.Module, name.Functor.Indicator()))
			}
		}
		return m.unify(a[0], m.build(term.List(all...)))
	})
	define("$modules", 1, func(m *Machine, a []word) bool {
		m.noteSource(catalogSource)
		names := append(m.Ops.Modules(), syntax.User, syntax.System)
		for _, p := range m.preds {
			if p.defined() {
				names = append(names, m.predicateOf(p.functor).Module)
			}
		}
		slices.Sort(names)
		var all []term.Term
		for _, name := range slices.Compact(names) {
			all = append(all, name)
		}
		return m.unify(a[0], m.build(term.List(all...)))
	})
	// '$exports'(Module, Indicators)
	define("$exports", 2, func(m *Machine, a []word) bool {
		var all []term.Term
		for _, f := range m.Ops.Exports(m.atoms.text(a[0])) {
			all = append(all, f.Indicator())
		}
		return m.unify(a[1], m.build(term.List(all...)))
	})
	// '$reach'(Goal, Reached)
	define("$reach", 2, func(m *Machine, a []word) bool { return m.unify(a[1], m.reach(a[0])) })
}

// reach returns a goal as its predicate will get it. That has a module only if it needs one in user.
func (m *Machine) reach(goal word) word {
	module, plain := m.unqualify(0, goal)
	f, args := m.takeApart(plain)
	p := m.userPred(m.inModule(module, f))
	if r := m.relayOf(p); r != nil {
		c := m.target(r)
		if c == nil || c.transparent || c.formats {
			return goal
		}
		p, args = c.pred, slices.Clone(args)
		m.giveModule(r.module, c.sensitive, args)
	} else if m.predicateOf(p.functor).Module == syntax.User {
		return plain
	}
	name := m.predicateOf(p.functor)
	inUser, found := m.Ops.Resolve(syntax.Predicate{Module: syntax.User, Functor: name.Functor}, m.defines)
	switch isLibrary := m.user[p.functor] != p; {
	case isLibrary && (found || inUser.Functor != name.Functor):
		name.Module = syntax.System
	case isLibrary || inUser == name:
		name.Module = syntax.User
	}
	return m.qualify(name.Module, m.putTogether(name.Name, args))
}

// moduleProperties are those of predicate_property/2 for the head of a program's predicate.
func (m *Machine) moduleProperties(head word) (all []term.Term) {
	f, _ := m.callable(head)
	if !m.userPred(f).defined() {
		return nil
	}
	p := m.predicateOf(f)
	if module, _ := m.unqualify(m.atoms.word(syntax.User), head); m.atoms.text(module) != p.Module {
		all = append(all, term.New("imported_from", p.Module))
	} else if slices.Contains(m.Ops.Exports(p.Module), p.Functor) {
		all = append(all, term.Atom("exported"))
	}
	if modes := m.Ops.Meta("", p); modes == syntax.Transparent {
		all = append(all, modes)
	} else if modes != nil {
		all = append(all, term.New("meta_predicate", modes))
	}
	return append(all, term.New("implementation_module", p.Module))
}
