package machine

import (
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// An Effect is a set of ways in which a goal's answers may come to depend on more than its arguments.
type Effect uint8

// The effects.
const (
	// Changes are those to clauses, declarations, global variables, flags and operators.
	Changes Effect = 1 << iota
	// Chance is the reading of random numbers, the clock, statistics, or which tables exist.
	Chance
	// Order is the evaluation of subgoals that depend on each other. The order of
	// their answers depends on which was called first, perhaps by an earlier query.
	Order
	// Inspection is treating a variable with constraints as anything but a value that is not yet
	// known. Without it, the answers of a goal are exactly those of its ground instances.
	Inspection
	// Truncation is a restraint's leaving answers out of a table.
	Truncation
)

// A Forbidden is the end of a query that was about to have a forbidden effect.
// Prolog cannot catch it, since the query would then go on as another program.
type Forbidden struct {
	Effect Effect
	What   string     // as in "changes the clauses of p/1"
	Pos    syntax.Pos // of the innermost user's clause that was running, if any
}

func (f *Forbidden) Error() string { return "the program " + f.What }

// Forbid adds to the effects that the program may not have.
func (p *Program) Forbid(e Effect) { p.forbidden |= e }

// Allow is the opposite of [Program.Forbid].
func (p *Program) Allow(e Effect) { p.forbidden &^= e }

// effect is called before the program has one.
func (m *Machine) effect(e Effect, what string) {
	if m.forbidden&e != 0 {
		panic(fatal{&Forbidden{e, what, m.position()}})
	}
}

// changeOf is [Machine.effect] for a change to a named thing. The name is written out only if it is needed.
func (m *Machine) changeOf(kind string, name word) {
	if m.forbidden&Changes != 0 {
		m.effect(Changes, "changes "+kind+" "+m.describe(name))
	}
}

// changeOfPred is called before a change to p's [definition].
func (m *Machine) changeOfPred(p *pred) {
	m.changeOfClauses(p)
	m.reshape(p)
	m.noteDeclarer(p)
}

func (m *Machine) changeOfClauses(p *pred) {
	if m.forbidden&Changes != 0 {
		name := m.predicateOf(p.functor)
		if name.Name == recordName {
			m.effect(Changes, "changes the recorded database")
		}
		m.effect(Changes, "changes the predicate "+syntax.Format(name.Indicator()))
	}
	m.touch(p)
}

func (m *Machine) mindsInspection() bool {
	return m.forbidden&Inspection != 0 || len(m.uninspected) > 0
}

// mindsTestsOf exempts labelling, whose tests decide only the order of its answers, and the interpreter behind --why.
func (m *Machine) mindsTestsOf(r *rule) bool {
	if !m.mindsInspection() {
		return false
	} else if r == nil || !r.library {
		return true
	}
	f, _ := term.FunctorOf(r.head)
	return !strings.HasPrefix(string(f.Name), "$label") && !strings.HasPrefix(string(f.Name), "$why")
}

// noteInspection marks the constrained subgoals in progress, whose answers may now differ from their instances'.
func (m *Machine) noteInspection(what string) {
	for _, s := range m.uninspected {
		s.tableOf().calls.inspected[s] = true
	}
	m.uninspected = m.uninspected[:0]
	m.effect(Inspection, what)
}

// inspect is called before terms are tested, or given to a built-in that is no constraint.
func (m *Machine) inspect(terms ...word) {
	if !m.mindsInspection() {
		return
	}
	m.current()
	for _, w := range terms {
		if !m.eachVar(w, 0, func(v word) bool { return m.attributeOf(v) == nil }) {
			m.noteInspection("tests a number that is not yet known, other than by a constraint")
		}
	}
}

// relyOn is called before an answer is counted or committed to, of a goal that began at a level of the constraints.
func (m *Machine) relyOn(level word) {
	if m.level > level {
		m.noteInspection("has a constraint under a negation, a condition, a cut or findall/3")
	}
}
