package machine

import "github.com/pleat/pleat/engine/term"

// A proof can be millions deep, and its goals share their arguments: each step of
// a walk along a list holds the rest of that list. So these walks, unlike intern
// and export, keep their own stack and visit a shared subterm once.

// frozenVariable is the name of the term that freeze puts for a variable.
const frozenVariable = "$why_variable"

// postOrder calls leave for root and all that is below it and not yet done,
// children first and left to right.
func postOrder[N comparable](root N, done func(N) bool, children func(N) []N, leave func(N)) {
	type visit struct {
		node N
		left []N
	}
	if done(root) {
		return
	}
	for stack := []visit{{root, children(root)}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			leave(top.node)
			stack = stack[:len(stack)-1]
			continue
		}
		next := top.left[0]
		top.left = top.left[1:]
		if !done(next) {
			stack = append(stack, visit{next, children(next)})
		}
	}
}

func subterms(w word) []word {
	if w = w.deref(); w.is(classCompound) {
		return w.args()
	}
	return nil
}

// freeze returns a ground copy of w in the store.
func (m *Machine) freeze(w word) word {
	frozen, variables := map[word]word{}, 0 // 0 while a term is being visited
	result := func(w word) word {
		if w = w.deref(); w.isCanonical() {
			return w
		}
		return frozen[w]
	}
	var args []word
	postOrder(w, func(w word) bool { return result(w) != 0 }, func(w word) []word {
		if _, open := frozen[w.deref()]; open {
			throw(cyclicError())
		}
		m.step(0)
		frozen[w.deref()] = 0
		return subterms(w)
	}, func(w word) {
		top := m.h
		w = w.deref()
		copied := w
		if w.isRef() {
			copied = m.newTerm(m.atoms.word(frozenVariable), smallOf(variables))
			variables++
		} else if w.is(classCompound) {
			args = args[:0]
			for _, a := range w.args() {
				args = append(args, result(a))
			}
			copied = m.newTerm(w.principal().name(), args...)
		}
		frozen[w], m.h = m.intern(copied), top
	})
	return result(w)
}

// thaw returns a frozen word as a term, which it adds to those known.
func (m *Machine) thaw(w word, known map[word]term.Term) term.Term {
	var args []term.Term
	postOrder(w, func(w word) bool { return known[w] != nil }, subterms, func(w word) {
		m.step(0)
		switch {
		case !w.is(classCompound):
			known[w] = m.export(w)
		case m.atoms.text(w.principal()) == frozenVariable && w.arg(0).isSmall():
			known[w] = term.Var(w.arg(0).int())
		default:
			args = args[:0]
			for _, a := range w.args() {
				args = append(args, known[a])
			}
			known[w] = term.New(m.atoms.text(w.principal()), args...)
		}
	})
	return known[w]
}

// maxAbridged is the number of compound terms that abridged keeps of each argument.
const maxAbridged = 24

// abridged exports a goal in bounded time, with the atom ... for what it leaves out.
func (e *exporter) abridged(goal word) term.Term {
	m, room := e.m, 0
	var walk func(w word, top bool) term.Term
	walk = func(w word, top bool) term.Term {
		if w = w.deref(); !w.is(classCompound) {
			return e.term(w)
		}
		if room--; room < 0 && !top {
			return term.Atom("...")
		}
		args := make([]term.Term, len(w.args()))
		for i, a := range w.args() {
			if top {
				room = maxAbridged
			}
			args[i] = walk(a, false)
		}
		return term.New(m.atoms.text(w.principal()), args...)
	}
	return walk(goal, true)
}
