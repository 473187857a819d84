package statement

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A visit is what the notes in some clauses come to, when they are called in one mode.
type visit struct {
	name    string // of the predicate
	arity   int
	faults  []error // of the steps that need what is not ground
	hazards []hazard
	test    *site        // of one of its goals integer/1 and rational/1, or nil
	risky   bool         // it leads to a step that can go wrong
	twin    term.Functor // zero until it is defined
}

// A hazard is a step at which a clause may go wrong: by itself, or in what it calls.
type hazard struct {
	run    // up to the step
	step   step
	callee *mode // nil if the step itself risks something
}

// inspect checks the clauses of a claim's part, called in the mode m, and all that they lead to.
// It returns the visits, the first of them for the part itself.
func (a *analysis) inspect(name string, m *mode, runs []run) []*visit {
	m.visit = a.visit(name, m, runs)
	visits, seen := []*visit{m.visit}, map[*mode]bool{}
	for i := 0; i < len(visits) && !a.exhausted(); i++ {
		for _, h := range visits[i].hazards {
			if h.callee == nil || seen[h.callee] {
				continue
			}
			if h.callee.visit == nil {
				p := predicateOf(h.callee.atom)
				h.callee.visit = a.visit(indicator(p), h.callee, a.definitions[p].runs)
			}
			visits, seen[h.callee] = append(visits, h.callee.visit), true
		}
	}
	for news := true; news && !a.exhausted(); {
		news = false
		for _, v := range slices.Backward(visits) {
			if !v.risky && slices.ContainsFunc(v.hazards, hazard.risky) {
				v.risky, news = true, true
			}
		}
	}
	return visits
}

func (h hazard) risky() bool { return h.callee == nil || h.callee.visit.risky }

func (a *analysis) visit(name string, m *mode, runs []run) *visit {
	v := &visit{name: name, arity: len(term.Args(m.atom))}
	for _, r := range runs {
		f, _ := m.enter(r)
		for i := 0; f != nil && i < len(r.body) && !a.exhausted(); i++ {
			s, before := r.body[i], run{r.head, r.body[:i]}
			enters := (s.role == calls || s.role == probes) && a.noted.has(predicateOf(s.term))
			if enters || a.isCheck(s) {
				a.settle(f)
			}
			if s.why == mendTypeTest {
				v.test = s.at
			}
			switch {
			case enters:
				atom, _ := transform.AtomOf(s.term)
				callee, _ := a.modeOf(f, atom)
				a.note(v, hazard{before, s, callee})
			case s.role == needs && !f.ground(s.term):
				v.faults = append(v.faults, a.unbound(f, s))
				f.learn(s.term, isGround) // one message is enough
			case s.role == needs || !a.isCheck(s) || !f.allows(s.term):
			case f.ground(s.given) || s.why == notAList && f.ground(tail(f.Apply(s.given))):
				a.note(v, hazard{before, s, nil})
			case s.role == reads && !inert(a.suspect[s.at]):
				v.faults = append(v.faults, a.storedError(*s.at, a.suspect[s.at]))
			}
			if !a.passes(f, s) {
				break
			}
		}
	}
	return v
}

// tail returns what follows the cells with which a list starts.
func tail(list term.Term) term.Term {
	for {
		cell, ok := term.As(list, term.Cons, 2)
		if !ok {
			return list
		}
		list = cell.Arg(1)
	}
}

func (a *analysis) note(v *visit, h hazard) {
	v.hazards, a.copied = append(v.hazards, h), a.copied+term.Size(h.head)+len(h.body)
	a.beyond = a.beyond || a.copied > maxCopied
}

// allows reports whether a literal could be true, for all that f knows.
func (f *frame) allows(literal term.Term) bool {
	atom, negated := transform.AtomOf(literal)
	if tested, q := guardOf(atom); negated && q != 0 && f.quality(tested)&q == q {
		return false
	}
	truth, decided := transform.Evaluate(f.Apply(literal))
	return truth || !decided
}

func (a *analysis) unbound(f *frame, s step) error {
	vars := variables(s.term)
	v := vars[slices.IndexFunc(vars, func(v term.Term) bool { return !f.ground(v) })]
	return s.at.errorf("%s may reach %s before %s has a value, and Prolog would then not follow the logical reading: %s",
		s.at.owner, a.quote(s.at.goal, *s.at), a.quote(v, *s.at), s.why)
}

// twin returns a predicate with the arguments of v's, which holds if that call goes wrong:
// the steps before a hazard hold, and so does its risk, or the twin of what it calls.
func (a *analysis) twin(v *visit) term.Functor {
	if v.twin.Name != "" {
		return v.twin
	}
	var d *definition
	v.twin, d = a.helper("wrong("+v.name+")", v.arity)
	for _, h := range v.hazards {
		if !h.risky() {
			continue
		}
		last := step{role: holds, term: h.step.term}
		if h.callee != nil {
			atom, _ := transform.AtomOf(h.step.term)
			last = literal(a.twin(h.callee.visit).Name, term.Args(atom)...)
		} else {
			at := *h.step.at
			what := fmt.Sprintf("%s goes wrong at %s, which %s", at.owner, a.quote(at.goal, at), h.step.why)
			id := transform.ClauseID{Predicate: v.twin, Number: len(d.clauses) + 1}
			a.mishaps[id] = func() error { return errorAt(at.text.Locate(at.goal, at.skip), "%s", what) } // locating is slow
		}
		d.extend(term.New(v.twin.Name, term.Args(h.head)...), append(slices.Clip(h.body), last))
	}
	return v.twin
}
