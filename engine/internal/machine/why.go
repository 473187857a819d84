package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A journal is what library/why.pl notes that must outlast backtracking: how
// each tabled answer was derived, and which calls had no answer. Prolog knows its
// entries by their numbers, of which 0 is for one that is not kept.
//
// The tables themselves are the machine's usual ones, so modes, negation and
// completion behave as ever. A derivation can only mention answers that were
// derived before it, which keeps proofs well founded.
type journal struct {
	calls    []*callNote
	tries    []*tryNote
	subgoals []*subgoalNote
	answers  []*answerNote

	current   map[word]int // the newest evaluation of each subgoal
	answerOf  map[answerKey]int
	groups    map[answerKey][]int // the answers that a mode-directed table combines
	undecided []*answerNote
	resolvers map[*pred]*instr
	version   int        // of the dynamic predicates, when the running evaluation began
	charged   uintptr    // to the budget
	earlier   uintptr    // of that, by the end of the last query
	largest   uintptr    // by any one query
	at        syntax.Pos // of the clause being interpreted

	// These are for queries with constraints.
	rows               map[rowKey]int
	derived, delivered int   // the latest such answers
	projecting         int64 // the steps spent on constraints that are shown
}

type answerKey struct {
	subgoal int
	goal    word
}

// A callNote is a call, which has failed unless it exited.
type callNote struct {
	goal        term.Term // abridged
	constraints []term.Term
	kind        term.Atom
	exited      bool
	unsure      []word // its exits that depend on a conditional answer
	key         word   // of the subgoal that it calls or negates
	tries       []*tryNote
	room        *int
}

// A tryNote is a run of a clause's body, a condition or a query.
type tryNote struct {
	pos      syntax.Pos
	calls    []*callNote
	proof    word // frozen, of a query or a negated goal that succeeded
	cut      bool
	overflow bool
	room     *int // how many more calls its query, subgoal or condition may note
}

type subgoalNote struct {
	call    *callNote
	table   *table
	first   *answerNote
	version int
}

type answerNote struct {
	goal    word // frozen, as are the derivations
	key     word // the goal with its constraints
	version int
	// proof is the derivation that shows it true. Until there is one, all the
	// conditional ones are kept.
	proof       word
	conditional []word
	undefined   bool
	denied      bool // some conditional derivation rests on its negation
}

const (
	// maxNotedCalls bounds what is kept to explain one goal's failure.
	maxNotedCalls = 20_000
	// noteCost is roughly what an entry takes on Go's heap.
	noteCost = 200
)

func newJournal() *journal {
	return &journal{
		calls: []*callNote{nil}, tries: []*tryNote{nil}, subgoals: []*subgoalNote{nil}, answers: []*answerNote{nil}, rows: map[rowKey]int{},
		current: map[word]int{}, answerOf: map[answerKey]int{}, groups: map[answerKey][]int{}, resolvers: map[*pred]*instr{},
	}
}

// startJournal drops the tables with constraints, in which any subgoal may answer for another.
func (m *Machine) startJournal() *journal {
	for _, t := range m.tables {
		if t.calls != nil {
			m.abolish(t)
		}
	}
	return newJournal()
}

// interpreterOf returns what stands in for the clauses of a tabled predicate while notes are taken.
func (m *Machine) interpreterOf(p *pred) *instr {
	if m.journal.resolvers[p] == nil {
		head := mostGeneral(m.atoms.indicator(p.functor))
		m.journal.resolvers[p] = m.codeOf(&rule{head: head, body: term.New("$why_tabled", head), library: true})
	}
	return m.journal.resolvers[p]
}

// dropUnnoted is '$why_renew'(Goal). If the goal's subgoal was completed without notes, it
// drops that, to be evaluated again. The other subgoals stay, for the queries that are not explained.
func dropUnnoted(m *Machine, _ *instr) *instr {
	f, _ := m.callable(m.x[0])
	if t := m.userPred(f).table; t != nil && m.journal.current[m.subgoalKey(m.x[0])] == 0 {
		m.spread(0)
		if s := m.findSubgoal(t); s.status == complete {
			m.dropSubgoals([]word{addressOf(s)})
		}
	}
	return m.proceed()
}

// wrapVariableGoals writes call(G) for each variable goal G of a body. The interpreter sees
// a body only after the head has bound its variables, when it could no longer tell whose a cut is.
func wrapVariableGoals(body term.Term) term.Term {
	switch b := body.(type) {
	case term.Var:
		return term.New("call", b)
	case *term.Compound:
		if name := b.Name(); b.Arity() == 2 && (name == "," || name == ";" || name == "->" || name == "*->") {
			return term.New(name, wrapVariableGoals(b.Arg(0)), wrapVariableGoals(b.Arg(1)))
		}
	}
	return body
}

func newRoom() *int { return new(maxNotedCalls) }

func (m *Machine) noteTry(pos syntax.Pos, room *int) (*tryNote, word) {
	m.chargeNotes(noteCost)
	j, t := m.journal, &tryNote{pos: pos, room: room}
	j.tries = append(j.tries, t)
	return t, smallOf(len(j.tries) - 1)
}

func (m *Machine) noteCall(goal word, room *int) (*callNote, word) {
	e := exporter{m: m}
	j, c := m.journal, &callNote{goal: e.abridged(goal), kind: m.kindOf(goal), room: room}
	constraints := e.term(m.constraintsShown(goal))
	c.constraints, _ = term.Items(constraints)
	m.chargeNotes(noteCost + uintptr(term.Size(c.goal)+term.Size(constraints))*exportedCellCost)
	j.calls = append(j.calls, c)
	return c, smallOf(len(j.calls) - 1)
}

func (m *Machine) noteAnswer(goal word, s *subgoalNote) int {
	m.chargeNotes(noteCost)
	m.journal.answers = append(m.journal.answers, &answerNote{goal: goal, key: goal, version: s.version})
	return len(m.journal.answers) - 1
}

// kindOf tells how the interpreter runs a goal.
func (m *Machine) kindOf(goal word) term.Atom {
	f, _ := m.callable(goal)
	switch p, name := m.userPred(f), m.atoms.indicator(f); {
	case m.Ops.Divided() && m.Ops.Meta("", Unflat(name)) == syntax.Transparent:
	case p.table != nil:
		return "tabled"
	case p.defined() && p.foreign == nil:
		return "clauses"
	case name.Arity == 1 && (name.Name == `\+` || name.Name == "not"):
		return "negation"
	case name.Arity == 1 && name.Name == "tnot":
		return "tnot"
	}
	return "builtin"
}

// subgoalKey returns one word for all the goals that differ only in the names of
// variables and in mode-directed arguments.
func (m *Machine) subgoalKey(goal word) word {
	f, args := m.callable(goal)
	top := m.h
	args = slices.Clone(args)
	if t := m.userPred(f).table; t != nil {
		for _, a := range t.moded {
			args[a.index] = atomNil
		}
	}
	if len(args) == 0 {
		return f.name()
	}
	key := m.intern(m.newTerm(f.name(), args...))
	m.unnumber()
	m.h = top
	return key
}

// scope begins a goal whose failure will be explained. A built-in's needs no notes.
func (m *Machine) scope(goal word) (*tryNote, word) {
	if goal.is(classCallable) && m.kindOf(goal) == "builtin" {
		if f, _ := m.callable(goal); !isControl(f) && builtinIsPlain(m.atoms.indicator(f)) {
			return nil, small(0)
		}
	}
	return m.noteTry(m.journal.at, newRoom())
}

func builtinIsPlain(f term.Functor) bool {
	return !slices.Contains([]term.Atom{"call", "once", "catch", "phrase", "maplist", "foldl"}, f.Name)
}

func (m *Machine) positionIn(pos word) syntax.Pos {
	return syntax.Pos{File: string(m.atoms.text(pos.arg(0))), Line: int(pos.arg(1).int()), Column: int(pos.arg(2).int())}
}

func (m *Machine) noteSubgoal(goal word) (subgoal, call word) {
	j := m.journal
	if m.generators.Len() == 1 {
		j.version = 0
		for _, p := range m.preds {
			j.version += p.clauses.len() + int(p.clauses.erased)
		}
	}
	c, call := m.noteCall(goal, newRoom())
	f, _ := m.callable(goal)
	j.current[m.subgoalKey(goal)] = len(j.subgoals)
	j.subgoals = append(j.subgoals, &subgoalNote{call: c, table: m.userPred(f).table, version: j.version})
	return smallOf(len(j.subgoals) - 1), call
}

func (s *subgoalNote) sums() bool {
	return slices.ContainsFunc(s.table.moded, func(a modedArg) bool { return a.mode == "sum" })
}

func (m *Machine) noteDerivation(subgoal int, goal, step word) {
	j, s, key := m.journal, m.journal.subgoals[subgoal], answerKey{subgoal, m.freeze(step.arg(0))}
	id, known := j.answerOf[key]
	if !known || s.sums() {
		id = m.noteAnswer(key.goal, s)
		j.answerOf[key] = id
		if m.constrained {
			j.answers[id].goal = m.freeze(goal)
		}
		if s.first == nil {
			s.first = j.answers[id]
		}
		if s.table.moded != nil {
			group := answerKey{subgoal, m.subgoalKey(goal)}
			j.groups[group] = append(j.groups[group], id)
		}
	}
	j.derived = id
	switch a := j.answers[id]; {
	case a.proof != 0:
	case m.delays.Len() == m.delayBase():
		a.proof, a.conditional = m.freeze(step), nil
	default:
		if a.conditional == nil {
			j.undecided = append(j.undecided, a)
		}
		m.chargeNotes(2 * cellSize)
		a.conditional = append(a.conditional, m.freeze(step))
	}
}

// answerUsed returns the number of the answer that a tabled call has returned.
func (m *Machine) answerUsed(subgoal int, goal word) int {
	j, s, key := m.journal, m.journal.subgoals[subgoal], answerKey{subgoal, m.freeze(goal)}
	if s == nil {
		s = &subgoalNote{table: &table{}}
	}
	if m.constrained && j.delivered != 0 {
		return m.instanceUsed(j.delivered, goal, s)
	} else if id, known := j.answerOf[key]; known && !s.sums() {
		return id
	}
	// No one derivation gave it: the table made it of several, or it is an instance of one from an earlier query.
	how := term.Atom("combined")
	if f, _ := m.callable(goal); m.userPred(f).table != nil && m.userPred(f).table.moded == nil {
		how = "entailed"
	}
	parts := atomNil
	for _, id := range slices.Backward(j.groups[answerKey{subgoal, m.subgoalKey(goal)}]) {
		parts = m.newTerm(atomCons, m.newTerm(m.atoms.word("answer"), smallOf(id)), parts)
	}
	id := m.noteAnswer(key.goal, s)
	j.answers[id].proof = m.freeze(m.newTerm(m.atoms.word(how), key.goal, parts))
	if !s.sums() {
		j.answerOf[key] = id
	}
	return id
}
