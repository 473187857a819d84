package machine

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/engine/internal/clp"
	"github.com/pleat/pleat/internal/linear"
)

// Tabling with constraints. Two calls, or two answers, are compared by entailment if they
// have the same shape: they are identical but for their numbers and variables.
//
// A call takes along the linear constraints on its variables, which may say less than the
// store does, since the caller's store sifts the answers. An answer keeps its constraints exactly.

// A shape is some terms with the numbers and variables taken out of their places.
type shape struct {
	key    []byte
	terms  []word // what was at each place
	places []clp.Place
	free   map[word]int
}

func (m *Machine) shapeOf(terms []word) *shape {
	m.current()
	s := new(shape)
	for _, w := range terms {
		m.addToShape(s, w, 0)
	}
	return s
}

func (m *Machine) addToShape(s *shape, w word, p path) {
	for w = w.deref(); w.is(classCompound); {
		s.key, p = binary.LittleEndian.AppendUint64(s.key, uint64(w.principal())), m.step(p)
		args := w.args()
		for _, a := range args[:len(args)-1] {
			m.addToShape(s, a, p+nested)
		}
		w = args[len(args)-1].deref()
	}
	if !w.is(classVar | classRational) {
		s.key = binary.LittleEndian.AppendUint64(s.key, uint64(m.intern(w)))
		return
	}
	value, isNumeric := m.valueOf(w)
	if !isNumeric && s.free[w] == 0 {
		if s.free == nil {
			s.free = map[word]int{}
		}
		s.free[w] = len(s.free) + 1
	}
	s.key, s.terms, s.places = append(s.key, 0), append(s.terms, w), append(s.places, clp.Place{Value: value, Free: s.free[w]})
}

// zones are those of one shape, each with what it belongs to.
type zones[T any] struct {
	zones  []*clp.Zone
	owners []T
}

func (z *zones[T]) add(zone *clp.Zone, owner T) {
	z.zones, z.owners = append(z.zones, zone), append(z.owners, owner)
}

func (z *zones[T]) drop(unwanted func(*clp.Zone, T) bool) {
	kept := zones[T]{z.zones[:0], z.owners[:0]}
	for i, zone := range z.zones {
		if !unwanted(zone, z.owners[i]) {
			kept.add(zone, z.owners[i])
		}
	}
	*z = kept
}

// A constrainedCall is a subgoal that has constraints. It is not in its table's index.
type constrainedCall struct {
	subgoal *subgoal
	places  []int // the first place of each of its variables
	free    []int // the Free of each place
}

// callZones are a table's constrained calls.
type callZones struct {
	byShape   map[string]*zones[constrainedCall]
	goals     map[*subgoal]word // stored, with the subgoal's numbering of variables
	inspected map[*subgoal]bool
}

// inspected reports whether the call has constraints, and its evaluation has had the effect [Inspection].
func (s *subgoal) inspected() bool { return s.is(constrainedGoal) && s.tableOf().calls.inspected[s] }

// findEntailed is findSubgoal for a call that may have constraints, or may fall under a subgoal that has.
func (m *Machine) findEntailed(t *table) *subgoal {
	args := slices.Clone(m.x[:t.pred.clauses.arity])
	s, view := m.findSubgoal(t), new(outlook)
	if s.status != unevaluated {
		m.inspect(args...) // nobody has watched how s treats its variables
		return s
	}
	store := &m.current().store
	for _, v := range m.template {
		m.see(view, v)
	}
	if view.numbers == nil && t.calls == nil {
		return s
	}
	if !m.constrained {
		m.startMeter()
	}
	sh := m.shapeOf(args)
	if known := t.callsLike(sh); known != nil {
		i := store.Within(sh.places, known.zones, func(i int) bool { return m.mayStandFor(known.owners[i], sh, view) })
		m.checkStore()
		if i >= 0 {
			return m.reuse(known.owners[i], sh)
		}
	}
	if view.numbers == nil {
		return s
	}
	return m.ownSubgoal(s, sh, view)
}

func (t *table) callsLike(sh *shape) *zones[constrainedCall] {
	if t.calls == nil {
		return nil
	}
	return t.calls.byShape[string(sh.key)]
}

// mayStandFor reports whether a subgoal may answer a call that is an instance of it.
func (m *Machine) mayStandFor(general constrainedCall, sh *shape, view *outlook) bool {
	switch s := general.subgoal; {
	case s.status == unevaluated:
		return false
	case s.status != incomplete: // tests of its unconstrained variables have gone unnoticed
		return !s.inspected() && slices.EqualFunc(general.free, sh.places, func(free int, p clp.Place) bool { return free == p.Free })
	case view.numbers == nil: // a negation or a cut cannot wait for an incomplete subgoal
		return !s.inspected() && m.canSuspend()
	}
	return true // the recursion may not end otherwise
}

// reuse returns an earlier subgoal for a call of some shape, and sets m.template to match.
func (m *Machine) reuse(call constrainedCall, sh *shape) *subgoal {
	m.effect(Order, "calls tabled subgoals with constraints")
	if call.subgoal.inspected() {
		m.inspect(sh.terms...)
	}
	m.template = m.template[:0]
	for _, place := range call.places {
		m.template = append(m.template, sh.terms[place])
	}
	return call.subgoal
}

// ownSubgoal returns a subgoal that is like plain, but has just the current constraints.
func (m *Machine) ownSubgoal(plain *subgoal, sh *shape, view *outlook) *subgoal {
	t, store := plain.tableOf(), &m.constraints.store
	r := store.Relax(view.numbers)
	m.checkStore()
	zone := store.NewZone(sh.places, view.numbers, r)
	if known := t.callsLike(sh); known != nil {
		i := store.Within(sh.places, known.zones, func(i int) bool { return store.Includes(zone, known.zones[i]) })
		m.checkStore()
		if i >= 0 {
			return m.reuse(known.owners[i], sh)
		}
	}
	call, goals := constrainedCall{}, m.goalsOf(r, view)
	for _, p := range sh.places {
		call.free = append(call.free, p.Free)
	}
	for _, v := range m.template {
		m.number(v)
		call.places = append(call.places, slices.Index(sh.terms, v))
	}
	goals = m.intern(goals)
	m.unnumber()

	m.budget.Charge(zone.Bytes())
	if t.calls == nil {
		t.calls = &callZones{map[string]*zones[constrainedCall]{}, map[*subgoal]word{}, map[*subgoal]bool{}}
	}
	if t.calls.byShape[string(sh.key)] == nil {
		t.calls.byShape[string(sh.key)] = new(zones[constrainedCall])
	}
	call.subgoal = m.newSubgoal(t, plain.key().cells(t.pred.clauses.arity))
	call.subgoal.traits |= unifying | constrainedGoal
	t.calls.goals[call.subgoal] = goals
	t.calls.byShape[string(sh.key)].add(zone, call)
	return call.subgoal
}

// forgetCalls is for the subgoals of a table that are being abolished.
func (p *Program) forgetCalls(t *table, abolished []word) {
	if t.calls == nil {
		return
	}
	for _, s := range abolished {
		delete(t.calls.goals, at[subgoal](s))
		delete(t.calls.inspected, at[subgoal](s))
	}
	for key, known := range t.calls.byShape {
		known.drop(func(zone *clp.Zone, call constrainedCall) bool {
			_, kept := t.calls.goals[call.subgoal]
			if !kept {
				p.budget.Refund(zone.Bytes())
			}
			return !kept
		})
		if len(known.zones) == 0 {
			delete(t.calls.byShape, key)
		}
	}
}

// canSuspend reports whether the current continuation could become a consumer.
func (m *Machine) canSuspend() bool {
	e, site := m.e, at[instr](m.cp)
	for site.flags != barrier && site.flags != answerSite {
		e, site = e.callerFrame(), at[instr](e.callerSite())
	}
	return site.flags == answerSite
}

// answerZones are those of an incomplete subgoal's true answers, from the first that has a numeric variable.
type answerZones struct {
	byShape map[string]*shapedAnswers
	bytes   uintptr
}

func (z *answerZones) markRoots(mark func(word)) {
	for key := range z.byShape {
		markString(key, mark)
	}
}

// shapedAnswers have the numbers of answers. Points, which are ground, entail no others.
type shapedAnswers struct {
	regions, points zones[int]
	given           int // regions, counting those since removed
}

// A constrainedAnswer is one on its way into a table.
type constrainedAnswer struct {
	goals word
	key   string
	zone  *clp.Zone // nil if the subgoal has no zones
	// cases, unless it is nil, has the arguments of between/3 for an integer whose values must be tried first.
	cases []word
}

// maxCases is the most values that are tried to rid an answer of an existential variable or a
// product. With one, it entails no other answer, and a recursion may add another each time round.
const maxCases = 256

// admit returns the constraints of the answer in the current frame, or nil if they have
// no solution or another answer entails this one.
func (m *Machine) admit(s *subgoal) *constrainedAnswer {
	needed, values := clp.Waiting, make([]word, s.width)
	for i := range values {
		values[i] = *m.e.slot(1 + i)
	}
	moded := s.tableOf().moded != nil
	if s.width == 0 || moded { // it has nowhere to keep what is in doubt
		needed = clp.Feasible
	}
	if !m.solvable(m.branchLevel(), needed) {
		return nil
	}
	m.refuseFrozen(m.branchLevel(), "at the end of a tabled clause, and a table cannot keep it")
	c, view := m.constraints, m.outlookOf(values...)
	if moded && len(view.numbers)+len(view.difs) > 0 {
		m.refuseConstrained(m.newList(values, atomNil), "a table with modes")
	}
	if view.numbers == nil && m.answerZones[s] == nil {
		return &constrainedAnswer{goals: m.residue(view, c.doubtful)}
	}
	index, sh := m.zonesOf(s), m.shapeOf(values)
	keys := []string{string(sh.key)}
	if view.difs != nil { // it is compared with those that have no dif/2 goals, or the same ones on the same terms
		difs := m.intern(m.newList(slices.Concat(values, view.difs), atomNil))
		m.unnumber()
		keys = append(keys, string(binary.LittleEndian.AppendUint64(sh.key, uint64(difs))))
	}
	a := new(constrainedAnswer)
	for _, a.key = range keys {
		if known := index.byShape[a.key]; known != nil && c.store.Within(sh.places, known.regions.zones, nil) >= 0 {
			m.checkStore()
			return nil
		}
	}
	r := c.store.Project(view.numbers, c.doubtful)
	m.checkStore()
	if m.pending.At(int(s.depth)).consumers.Len() > 0 {
		if x, d, ok := c.store.Enumerable(r, view.hidden, maxCases); ok {
			a.cases = []word{m.newNumber(d.Low), m.newNumber(d.High), m.newVar()}
			m.change(func(*constraints) bool {
				r := m.newReading(integers)
				return r.add(linear.Equal(r.variable(a.cases[2]), linear.Variable(x)))
			})
			return a
		}
	}
	a.goals, a.zone = m.goalsOf(r, view), c.store.NewZone(sh.places, view.numbers, r)
	return a
}

// branchLevel returns the level of the constraints at which the branch for the newest generator began.
func (m *Machine) branchLevel() word { return at[choice](m.generators.Last().choice).level }

// zonesOf makes a subgoal's zones, if it has none, from the answers that it has.
func (m *Machine) zonesOf(s *subgoal) *answerZones {
	if m.answerZones[s] != nil {
		return m.answerZones[s]
	} else if m.answerZones == nil {
		m.answerZones = map[*subgoal]*answerZones{}
	}
	m.answerZones[s] = &answerZones{byShape: map[string]*shapedAnswers{}}
	for i := range int(s.count) {
		if values, goals := m.loadAnswer(s, i); goals == atomNil && s.mark(i) == markTrue {
			sh := m.shapeOf(values)
			m.noteZone(s, i, constrainedAnswer{key: string(sh.key), zone: clp.Point(sh.places)})
		}
	}
	return m.answerZones[s]
}

// loadAnswer builds the values and the goals of answer i, with new variables.
func (m *Machine) loadAnswer(s *subgoal, i int) (values []word, goals word) {
	m.fresh, goals = m.fresh[:0], atomNil
	for j, w := range m.wideRow(s, i) {
		if j == 0 {
			w, goals = splitGoals(w)
		}
		values = append(values, m.load(w))
	}
	return values, m.load(goals)
}

// noteZone indexes answer i, which is true, and removes the answers that it entails.
func (m *Machine) noteZone(s *subgoal, i int, a constrainedAnswer) {
	index := m.answerZones[s]
	m.budget.Charge(a.zone.Bytes())
	index.bytes += a.zone.Bytes()
	known := index.byShape[a.key]
	if known == nil {
		known = new(shapedAnswers)
		index.byShape[a.key] = known
	}
	if a.zone.IsPoint() {
		known.points.add(a.zone, i)
		return
	}
	known.given++
	if known.given == m.MaxZones+1 && m.MaxZones != 0 {
		throw(resourceError("zones"))
	}
	for _, others := range []*zones[int]{&known.regions, &known.points} {
		others.drop(func(other *clp.Zone, j int) bool {
			entailed := m.constraints.store.Includes(a.zone, other)
			m.checkStore()
			if entailed {
				s.setMark(m.pool, j, markRemoved)
			}
			return entailed
		})
	}
	known.regions.add(a.zone, i)
}

// forgetZones is for a subgoal that is complete or has been given up.
func (m *Machine) forgetZones(s *subgoal) {
	if index := m.answerZones[s]; index != nil {
		m.budget.Refund(index.bytes)
		delete(m.answerZones, s)
	}
}

// consumerGoals returns the constraints on the template and on all that the current continuation holds.
// It returns false if they have no solution.
func (m *Machine) consumerGoals() (goals word, ok bool) {
	if !m.constrained {
		return atomNil, true
	} else if !m.solvable(m.branchLevel(), clp.Undecided) {
		return 0, false
	}
	assignments := m.assignmentGoals()
	terms := slices.Concat(m.frozenSince(m.branchLevel()), m.template, assignments)
	for e, site := m.e, at[instr](m.cp); site.flags != barrier; e, site = e.callerFrame(), at[instr](e.callerSite()) {
		for _, i := range site.list {
			terms = append(terms, *e.slot(int(i)))
		}
		if site.flags == answerSite {
			break
		}
	}
	return m.newList(assignments, m.goalsOn(m.constraints.doubtful, terms...)), true
}
