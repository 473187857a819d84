package machine

import (
	"time"

	"github.com/pleat/pleat/engine/term"
)

// setup_call_cleanup/3 and call_with_time_limit/2 keep their state in choice points, so that it ends with their goals.
//
// A cleaner holds a cleanup, which runs when that choice point goes: by an exit, a failure, a cut or an exception.
// It also holds a variable for which of those it was, or [], and one that is bound while its goal has exited.
// An alarm holds a deadline. A mask puts off the older alarms while a setup or a cleanup runs.

// cleanups are a query's part of this.
type cleanups struct {
	deadline time.Duration // since the program started: no alarm is due sooner, and 0 means that there is none
	lingers  bool          // some cleaner has outlasted an exit of its goal, so cuts must look for it
	owed     []term.Term   // the cleanups that an exception has passed, which run once it is caught
	uncaught *Thrown       // or before it ends the query
}

var cleaning struct {
	cleaner, alarm, mask, prune instr
	exit                        [2]instr // a site
}

func init() {
	discard := control(func(m *Machine, _ *instr) *instr { m.popChoice(); return nil })
	cleaning.alarm, cleaning.mask = discard, discard
	cleaning.cleaner = control(func(m *Machine, _ *instr) *instr {
		fail := m.atoms.word(failAtom)
		return m.cleanUp(m.disarm(m.choice(), fail), fail)
	})
	cleaning.prune = control(func(m *Machine, _ *instr) *instr {
		m.b0 = word(m.choices.Base) // so that its cut removes all
		return m.libraryPred(functor(m.atoms.word("$prune"), 0)).entry
	})
	cleaning.exit = [2]instr{{op: opSite, flags: barrier, w: 2, list: []word{0, 1}}, control(func(m *Machine, _ *instr) *instr {
		last, exited := m.e.slot(0).address() == m.b, *m.e.slot(1)
		if m.popFrame(); last {
			return m.cleanUp(m.disarm(m.choice(), m.atoms.word("exit")), atomTrue)
		}
		m.bind(exited, atomTrue)
		m.careful, m.lingers = true, true
		return m.proceed()
	})}

	defineControl("$mask", 0, func(m *Machine, _ *instr) *instr { m.pushChoice(&cleaning.mask, nil); return m.proceed() })
	defineControl("$unmask", 0, func(m *Machine, _ *instr) *instr { m.popChoice(); return m.proceed() })
	// '$guard'(Goal, Cleanup, How) puts a cleaner in the place of the newest choice point, which is a mask.
	defineControl("$guard", 3, func(m *Machine, _ *instr) *instr {
		m.popChoice()
		m.x[3] = m.newVar()
		m.pushChoice(&cleaning.cleaner, m.x[1:4]).a = 0
		m.pushFrame(2)
		*m.e.slot(0), *m.e.slot(1), m.cp = m.b|tagInt, m.x[3], addressOf(&cleaning.exit[0])
		return m.call(0)
	})
	define("$throw_uncaught", 0, func(m *Machine, _ []word) bool { panic(m.uncaught) })
	// '$alarm'(Seconds)
	defineControl("$alarm", 1, func(m *Machine, _ *instr) *instr {
		const never = 1e9
		m.readingClock()
		due := time.Since(m.started) + time.Duration(min(m.x[0].deref().real(), never)*float64(time.Second))
		m.pushChoice(&cleaning.alarm, nil).a = word(due)
		m.deadline = sooner(m.deadline, due)
		return m.proceed()
	})
}

func (c *choice) isCleaner() bool { return c.alt == addressOf(&cleaning.cleaner) }

// hasExited reports whether the goal of a cleaner or a catcher has exited, and not been resumed.
func (c *choice) hasExited() bool { return !c.saved()[2].deref().isRef() }

// asksHow reports whether a cleaner's cleanup depends on how its goal ends.
func (c *choice) asksHow() bool { return c.saved()[1].deref().isRef() }

// disarm makes a cleaner a mask, and returns its cleanup.
func (m *Machine) disarm(c *choice, how word) word {
	if c.asksHow() {
		m.bind(c.saved()[1].deref(), how)
	}
	c.alt = addressOf(&cleaning.mask)
	return c.saved()[0]
}

// cleanUp calls a cleanup under the newest choice point, which is a mask, and then another goal without that.
func (m *Machine) cleanUp(cleanup, then word) *instr {
	m.x[0], m.x[1], m.b0 = cleanup, then, m.b
	return m.libraryPred(functor(m.atoms.word("$clean_up"), 2)).entry
}

// cleanBeforeCut interrupts a cut to b, and returns false, if that would remove a cleaner. The cut is then made again.
func (m *Machine) cleanBeforeCut(in *instr, b word) bool {
	for c := m.choice(); m.lingers && addressOf(c) > b; c = at[choice](c.prev) {
		if c.isCleaner() {
			m.cutTo(addressOf(c))
			return m.interrupt(in, 0, "$clean_up", m.disarm(c, m.atoms.word("!")), atomTrue)
		}
	}
	return true
}

// dropAlternatives is a cut to b that no clause has asked for. It leaves the cleaners to be backtracked into.
func (m *Machine) dropAlternatives(b word) {
	if !m.lingers {
		m.cutTo(b)
	}
	for c := m.choice(); addressOf(c) > b; c = at[choice](c.prev) {
		if !c.isCleaner() {
			c.alt = addressOf(&routines.discard)
		}
	}
}

// passCleaner is called for each choice point that an exception removes, when that is the newest.
// The cleanup runs later on a copy, so it is kept with the constraints on its variables, as Goals-Cleanup.
func (m *Machine) passCleaner(t *Thrown) {
	c := m.choice()
	if !c.isCleaner() {
		return
	} else if c.a != exitedBeforeThrow {
		m.noteExits()
	}
	m.restore()
	how := atomNil
	if c.asksHow() && c.a == exitedBeforeThrow {
		how = m.buildFresh(term.New("external_exception", t.Ball))
	} else if c.asksHow() {
		how = m.buildFresh(term.New("exception", t.Ball))
	}
	cleanup := m.disarm(c, how)
	m.owed = append(m.owed, m.export(m.newTerm(m.atoms.word("-"), m.goalsOn(nil, cleanup), cleanup)))
}

const exitedBeforeThrow = 1

// noteExits keeps the exits that going back to a cleaner would undo, so that a catch/3 that
// has exited catches nothing. Those behind a goal that is still running are not undone.
func (m *Machine) noteExits() {
	for c := range m.eachChoice {
		switch {
		case !c.isCleaner() && c.alt != addressOf(&routines.catcher):
		case !c.hasExited():
			return
		case c.isCleaner():
			c.a = exitedBeforeThrow
		default:
			c.alt = addressOf(&routines.discard)
		}
	}
}

// payOwed runs the cleanups that are owed, and then the recovery in a list, or for [] throws the uncaught exception on.
func (m *Machine) payOwed(recovery word) *instr {
	goals := make([]word, len(m.owed))
	for i, cleanup := range m.owed {
		goals[i] = m.buildFresh(cleanup)
	}
	m.pushChoice(&cleaning.mask, nil)
	m.owed, m.x[0], m.x[1], m.b0 = nil, m.newList(goals, atomNil), recovery, m.b
	return m.libraryPred(functor(m.atoms.word("$clean_up_all"), 2)).entry
}

// giveUp ends the query with an exception that nothing has caught, after the cleanups that it has passed.
func (m *Machine) giveUp(t *Thrown) *instr {
	if t.Ball = m.withHint(t.Ball); m.owed == nil {
		panic(t)
	}
	m.abandonFrom(0)
	m.restore()
	m.truncateBags(0)
	m.dropCaptures()
	m.uncaught = t
	return m.payOwed(atomNil)
}

// MayOweCleanup is false if [Machine.Prune] has nothing to do.
func (m *Machine) MayOweCleanup() bool { return m.lingers && m.HasChoices() }

// Prune gives up the query's other answers, and runs the cleanups that it owes.
func (m *Machine) Prune() error {
	if !m.MayOweCleanup() {
		return nil
	}
	m.start = &cleaning.prune
	_, err := m.Next()
	return err
}

// ringAlarm throws time_limit_exceeded for the oldest alarm that is due and not masked.
func (m *Machine) ringAlarm() {
	now := time.Since(m.started)
	if now < m.deadline {
		return
	}
	var due *choice
	var next time.Duration
	for c := range m.eachChoice {
		if c.alt == addressOf(&cleaning.mask) {
			next = now // the older ones are looked at again
			break
		} else if c.alt != addressOf(&cleaning.alarm) {
			continue
		}
		if next = sooner(next, time.Duration(c.a)); time.Duration(c.a) <= now {
			due = c
		}
	}
	if m.deadline = next; due != nil {
		due.alt = addressOf(&routines.discard)
		panic(&Thrown{Ball: term.Atom("time_limit_exceeded"), Pos: m.position()})
	}
}

// sooner takes 0 for no deadline.
func sooner(deadline, other time.Duration) time.Duration {
	if deadline == 0 {
		return other
	}
	return min(deadline, other)
}
