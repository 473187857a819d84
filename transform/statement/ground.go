package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// This file infers, left to right, which terms Prolog has made ground at each step.
//
// A call is cut down to a mode: an atom with distinct variables, and what is known of
// each. A mode's outcome says what is known of those in every instance of every answer.
// That does not depend on when they became known, so an earlier goal is looked at again
// when a later one binds its variables. Outcomes are a greatest fixed point, which is
// sound by induction on the proof of an answer.

// A quality is a set of things known of a term.
type quality uint8

const (
	isGround   quality = 1 << iota // Prolog has bound all of it
	isRational                     // it is a number in every true instance of the steps so far
	isInteger
)

// modeDepth is how deep a mode keeps the shape of an argument that is not ground.
const modeDepth = 4

// A mode is a way of calling a predicate.
type mode struct {
	atom    term.Term
	known   []quality // of its variables, at the call
	outcome []quality // after it
	visit   *visit    // nil until its clauses have been checked
	users   []*mode   // whose outcomes rest on this one's
	open    bool      // it is among [analysis.open]
}

// An analysis holds the modes of a file.
type analysis struct {
	*translator
	modes    map[string]*mode
	ways     map[term.Functor]int // how many modes each predicate has
	copied   int                  // see maxCopied
	beyond   bool                 // a limit has been passed
	open     []*mode              // those that must be lowered again
	lowering []*mode              // those that are being lowered, the innermost last
	noted    dependents           // the predicates that lead to a note that needs or risks something
	checked  map[string][]*visit  // by the name of an entry
	provisos map[string]*Problem  // likewise
	mishaps  map[transform.ClauseID]func() error
	run      term.Functor // see [System]; zero until a property needs it
}

// A frame is what is known at a step of a clause.
type frame struct {
	term.Unifier
	known   map[term.Var]quality
	waiting body // the steps that Prolog has passed, and from which more may follow
	settled int  // how many of those have been looked at since the last news
}

func (f *frame) quality(t term.Term) quality {
	switch t := f.Apply(t).(type) {
	case term.Var:
		return f.known[t]
	case term.Int, term.Big:
		return isGround | isRational | isInteger
	case term.Fraction:
		return isGround | isRational
	default:
		for v := range term.Vars(t) {
			if f.known[v]&isGround == 0 {
				return 0
			}
		}
	}
	return isGround
}

func (f *frame) ground(t term.Term) bool { return f.quality(t)&isGround != 0 }

func (f *frame) learn(t term.Term, q quality) {
	t = f.Apply(t)
	if !isVar(t) {
		q &= isGround
	}
	for v := range term.Vars(t) {
		if f.known[v]&q != q {
			f.known[v], f.settled = f.known[v]|q, 0
		}
	}
}

// passes takes a step, and reports whether Prolog can get past it.
func (a *analysis) passes(f *frame, s step) bool {
	equation, ok := term.As(s.term, "=", 2)
	if !ok || !s.isLiteral() {
		f.waiting = append(f.waiting, s)
		return s.term != transform.False || !s.isLiteral()
	}
	if a.work(len(f.known)) != nil || !f.Unify(equation.Arg(0), equation.Arg(1)) {
		return false
	}
	f.settled = 0
	for v, q := range f.known {
		f.learn(v, q)
	}
	return true
}

// enter returns the frame in which m starts a clause, and the variable there for the
// first of m's. The frame is nil if the head does not match.
func (m *mode) enter(r run) (f *frame, first term.Var) {
	span := term.Span(r.head)
	for _, s := range r.body {
		span = max(span, term.Span(s.term), term.Span(s.given))
	}
	f = &frame{known: map[term.Var]quality{}}
	if !f.Unify(term.Shift(m.atom, span), r.head) {
		return nil, 0
	}
	for i, q := range m.known {
		f.learn(term.Var(span+i), q)
	}
	return f, term.Var(span)
}

// modeOf returns the mode of a call, and the parts of the call that its variables stand for.
func (a *analysis) modeOf(f *frame, atom term.Term) (m *mode, parts []term.Term) {
	var known []quality
	var cut func(t term.Term, depth int) term.Term
	cut = func(t term.Term, depth int) term.Term {
		p, _ := term.FunctorOf(t)
		if q := f.quality(t); depth > 0 && (p.Arity == 0 || q != 0 || depth > modeDepth) {
			parts, known = append(parts, t), append(known, q)
			return term.Var(len(parts) - 1)
		}
		args := term.Args(t)
		for i, arg := range args {
			args[i] = cut(arg, depth+1)
		}
		return term.New(p.Name, args...)
	}
	atom = f.Apply(atom)
	a.work(term.Size(atom))
	atom = cut(atom, 0)
	key := term.AppendKey(nil, atom)
	for _, q := range known {
		key = append(key, byte(q))
	}
	if m = a.modes[string(key)]; m == nil {
		m = &mode{atom: atom, known: known, outcome: slices.Repeat([]quality{isGround | isRational | isInteger}, len(known))}
		a.modes[string(key)] = m
		p, _ := term.FunctorOf(atom)
		a.ways[p]++
		a.beyond = a.beyond || a.ways[p] > maxModes
		a.solve(m)
	}
	if n := len(a.lowering); n > 0 && (m.users == nil || m.users[len(m.users)-1] != a.lowering[n-1]) {
		m.users = append(m.users, a.lowering[n-1])
	}
	return m, parts
}

// solve lowers the outcome of a new mode at once, which spares its caller from working on a
// guess. The outermost call then lowers again whatever has used an outcome that has since fallen.
func (a *analysis) solve(m *mode) {
	if len(a.lowering) == maxLowering {
		a.reopen(m)
		return
	}
	a.lower(m)
	for len(a.lowering) == 0 && len(a.open) > 0 && !a.exhausted() {
		m, a.open = a.open[0], a.open[1:]
		m.open = false
		a.lower(m)
	}
}

func (a *analysis) reopen(m *mode) {
	if !m.open {
		m.open, a.open = true, append(a.open, m)
	}
}

// exhausted reports whether the analysis must stop. Its results are then void.
func (a *analysis) exhausted() bool { return a.work(1) != nil || a.beyond }

// lower keeps of m's outcome what each of its clauses gives.
func (a *analysis) lower(m *mode) {
	a.lowering = append(a.lowering, m)
	fell := false
	p, _ := term.FunctorOf(m.atom)
	for _, r := range a.definitions[p].runs {
		f, first := m.enter(r)
		if f == nil || slices.ContainsFunc(r.body, func(s step) bool { return !a.passes(f, s) }) {
			continue
		}
		a.settle(f)
		for i, old := range m.outcome {
			m.outcome[i] &= f.quality(first + term.Var(i))
			fell = fell || m.outcome[i] != old
		}
	}
	a.lowering = a.lowering[:len(a.lowering)-1]
	if fell {
		for _, user := range m.users {
			a.reopen(user)
		}
		m.users = nil
	}
}

// settle adds to f all that follows from the steps that wait.
func (a *analysis) settle(f *frame) {
	for f.settled < len(f.waiting) && a.work(len(f.waiting)-f.settled) == nil && !a.exhausted() {
		first := f.settled
		f.settled = len(f.waiting)
		rest := slices.DeleteFunc(f.waiting[first:], func(s step) (done bool) {
			p, _ := term.FunctorOf(s.term)
			switch tested, q := guardOf(s.term); {
			case s.role == grounds && !f.ground(s.given):
				return false
			case s.role == grounds:
				f.learn(s.term, isGround)
			case !s.isLiteral():
			case q != 0:
				f.learn(tested, q)
			case a.definitions[p] != nil:
				m, parts := a.modeOf(f, s.term)
				for i, part := range parts {
					f.learn(part, m.outcome[i])
				}
				return f.ground(s.term)
			}
			return true
		})
		f.waiting = f.waiting[:first+len(rest)]
		f.settled = min(f.settled, len(f.waiting))
	}
}
