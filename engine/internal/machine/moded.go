package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A mode-directed subgoal keeps one answer for each value of its other variables.
// A better answer is appended, so that consumers meet it, and the old one removed.
// While there is no consumer it is overwritten, so that a sum or a maximum needs no room for each step.

type modedArg struct {
	index int
	mode  term.Atom
}

// setModes takes the modes from a declaration such as path(_, _, min).
func (t *table) setModes(head term.Term) {
	var moded []modedArg
	var specs []term.Term
	inProlog := false
	for i, spec := range term.Args(head) {
		if _, ok := spec.(term.Var); ok {
			continue
		}
		switch f, _ := term.FunctorOf(spec); f {
		case term.Functor{Name: "index"}, term.Functor{Name: "+"}:
			continue
		case term.Functor{Name: "min"}, term.Functor{Name: "max"}, term.Functor{Name: "first"}, term.Functor{Name: "-"}, term.Functor{Name: "last"}:
			moded = append(moded, modedArg{i, f.Name})
		case term.Functor{Name: "lattice", Arity: 1}:
			moded, inProlog, spec = append(moded, modedArg{i, f.Name}), true, term.New(f.Name, closureOf(term.Args(spec)[0], 3))
		case term.Functor{Name: "po", Arity: 1}:
			moded, inProlog, spec = append(moded, modedArg{i, f.Name}), true, term.New(f.Name, closureOf(term.Args(spec)[0], 2))
		case term.Functor{Name: "sum"}:
			moded, inProlog = append(moded, modedArg{i, f.Name}), true
		default:
			throw(domainError("table_mode", spec))
		}
		specs = append(specs, spec)
	}
	t.moded, t.joinSpec = moded, nil
	if inProlog {
		t.joinSpec = term.List(specs...)
	}
}

// closureOf returns what to call for a predicate that a mode gives by its indicator, its head or its name.
func closureOf(spec term.Term, arity int) term.Term {
	c, ok := spec.(*term.Compound)
	switch {
	case !ok:
	case c.Name() == ":" && c.Arity() == 2:
		return term.New(":", c.Arg(0), closureOf(c.Arg(1), arity))
	case c.Name() == "/" && c.Arity() == 2 && c.Arg(1) == term.Int(arity):
		return c.Arg(0)
	case c.Arity() == arity:
		return c.Name()
	}
	return spec
}

// addModed records the answer in m.row.
func (m *Machine) addModed(s *subgoal) *instr {
	t := s.tableOf()
	if m.delays.Len() > m.delayBase() {
		throw(permissionError("aggregate", "undefined_answer", m.goalOf(s)))
	}
	keyWidth := len(m.row) - len(t.moded)
	i, place := m.findAnswer(s, m.row[:keyWidth])
	if i < 0 {
		m.appendAnswer(s, place)
		return nil
	}
	old := s.row(i).cells(len(m.row))
	if t.joinSpec != nil || slices.ContainsFunc(old, isOpenStored) || slices.ContainsFunc(m.row, isOpenStored) {
		return m.combine(s, old, keyWidth)
	}
	for j, a := range t.moded {
		if was, now := old[keyWidth+j], &m.row[keyWidth+j]; !m.prefers(a.mode, *now, was) {
			*now = was
		}
	}
	m.replaceAnswer(s, i, place)
	return nil
}

func isOpenStored(w word) bool { return !w.isCanonical() }

func (m *Machine) prefers(mode term.Atom, now, was word) bool {
	switch {
	case mode == "max":
		now, was = was, now
	case mode != "min":
		return mode == "last"
	}
	if bothSmall(now, was) {
		return now.int() < was.int()
	}
	return m.compare(now, was, 0) < 0
}

func (m *Machine) replaceAnswer(s *subgoal, i int, place answerPlace) {
	switch {
	case sameWords(s.row(i), m.row):
	case m.journal == nil && m.pending.At(int(s.depth)).consumers.Len() == 0:
		copy(s.row(i).cells(len(m.row)), m.row)
	default:
		s.setMark(m.pool, i, markRemoved)
		m.appendAnswer(s, place)
	}
}

// combine has the library combine an old answer with the one in the current frame.
func (m *Machine) combine(s *subgoal, old []word, keyWidth int) *instr {
	c := m.combinerOf(s.tableOf())
	m.fresh = m.fresh[:0]
	m.x[0], m.x[1], m.x[2], m.x[3] = m.load(c.modes), atomNil, atomNil, m.newVar()
	m.fresh = m.fresh[:0]
	for j := range keyWidth { // the two answers share the variables of their key
		m.unify(m.load(old[j]), *m.e.slot(1 + j))
	}
	for j := len(old) - 1; j >= keyWidth; j-- {
		m.x[1] = m.newTerm(atomCons, m.load(old[j]), m.x[1])
		m.x[2] = m.newTerm(atomCons, *m.e.slot(1 + j), m.x[2])
	}
	m.pushFrame(1)
	*m.e.slot(0), m.cp, m.b0 = m.x[3], addressOf(&routines.joined[0]), m.b
	return c.join.entry
}

// A combiner is what combine needs of a table, in the machine's form.
type combiner struct {
	spec  term.Term // the table's joinSpec when it was made
	modes word
	join  *pred
}

func (m *Machine) combinerOf(t *table) *combiner {
	c, spec := &t.combiner, t.joinSpec
	if spec != nil && spec == c.spec {
		return c
	} else if spec == nil {
		var modes []term.Term
		for _, a := range t.moded {
			modes = append(modes, a.mode)
		}
		spec = term.List(modes...)
	}
	join := m.libraryPred(m.atoms.functor(term.Functor{Name: "$join", Arity: 4}))
	*c = combiner{spec, m.intern(m.buildFresh(spec)), join}
	m.unnumber()
	return c
}

// joined records the result of combine.
func joined(m *Machine, _ *instr) *instr {
	values := m.e.slot(0).deref()
	m.popFrame()
	s := at[subgoal](m.e.slot(0).address())
	keyWidth := int(s.width) - len(s.tableOf().moded)
	m.row = m.row[:0]
	for j := range keyWidth {
		m.row = append(m.row, m.intern(*m.e.slot(1 + j)))
	}
	for ; values != atomNil; values = values.arg(1) {
		m.row = append(m.row, m.intern(values.arg(0)))
	}
	m.unnumber()
	if i, place := m.findAnswer(s, m.row[:keyWidth]); i >= 0 {
		m.replaceAnswer(s, i, place)
	} else { // joining bound a variable of the key
		m.appendAnswer(s, place)
	}
	return nil
}
