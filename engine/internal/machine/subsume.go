package machine

import "slices"

// In a subsumptive table, a new subgoal that is an instance of another takes its
// answers from that general subgoal, and runs no clause. To the rest of the machine
// it is a subgoal like any other, with its own answers and consumers.
//
// An incomplete general subgoal has one consumer for all its instances, the router,
// which passes each new answer to those that it may match.

// subsumption are the routines of this file.
var subsumption struct {
	retry, nextShared, nextInstance instr
	// These are sites.
	route, ignore [2]instr
}

func init() {
	r := &subsumption
	r.retry, r.nextShared, r.nextInstance = control(retrySubsume), control(nextShared), control(nextInstance)
	r.route, r.ignore = [2]instr{{op: opSite}, control(route)}, [2]instr{{op: opSite}, {op: opFail}}
}

// sharesAnswers reports whether a table's calls may now be answered by more general ones.
// An explanation needs each subgoal's own clauses, and the checker an order of answers
// that does not depend on earlier calls.
func (m *Machine) sharesAnswers(t *table) bool {
	return t.moded == nil && !m.constrained && m.journal == nil && m.forbidden&(Chance|Order|Inspection) == 0
}

// subsume is where a subgoal of a subsumptive table begins, with its arguments in the registers.
func (m *Machine) subsume(s *subgoal) *instr {
	t := s.tableOf()
	if !m.sharesAnswers(t) {
		return m.resolverOf(t.pred)
	}
	if s.isMostGeneral() {
		return m.bottomUpCode(t)
	}
	g := m.findGeneral(s)
	switch {
	case g == nil && m.isCalledBottomUp(t):
		m.beforeDetour()
		for i := range t.pred.clauses.arity {
			m.x[i] = m.newVar()
		}
		return &t.call
	case g == nil:
		t.noteShape(s)
		return m.resolverOf(t.pred)
	case g.status == incomplete && !m.isGeneral(g):
		return m.startRouter(g)
	}
	return m.share(g, s)
}

// isCalledBottomUp reports whether the newest generator, of t, should give way to t's most general subgoal.
func (m *Machine) isCalledBottomUp(t *table) bool {
	if m.generators.Len() < 2 {
		return false
	}
	caller := at[subgoal](m.generators.At(m.generators.Len() - 2).owner)
	if !caller.tableOf().subsumptive || !caller.isMostGeneral() {
		return false
	}
	d := m.bottomUpRules(t)
	return d != nil && d.preds[caller.tableOf().pred] != nil && !d.riskyPreds()[t.pred]
}

// beforeDetour prepares a call whose answers are ignored. Then the subgoal begins again.
func (m *Machine) beforeDetour() {
	s := at[subgoal](m.e.slot(0).address())
	m.pushChoice(&subsumption.retry, m.x[:s.tableOf().pred.clauses.arity])
	m.pushFrame(0)
	m.cp = addressOf(&subsumption.ignore[0])
}

func retrySubsume(m *Machine, _ *instr) *instr {
	copy(m.x[:], m.choice().saved())
	m.popChoice()
	m.b0 = m.b
	return m.subsume(at[subgoal](m.e.slot(0).address()))
}

// startRouter makes a consumer of g that works for g itself, and so lasts as long.
func (m *Machine) startRouter(g *subgoal) *instr {
	m.beforeDetour()
	m.addGeneral(g)
	m.template = m.template[:0]
	for range g.width {
		m.template = append(m.template, m.newVar())
	}
	m.pushAnswerFrame(g, m.template)
	m.pushFrame(0)
	m.cp = addressOf(&subsumption.route[0])
	return m.consume(g)
}

// pushAnswerFrame makes the running branch end in an answer of s.
func (m *Machine) pushAnswerFrame(s *subgoal, values []word) {
	site := m.answerSite(len(values))
	m.pushFrame(1 + len(values))
	*m.e.slot(0), m.cp = addressOf(s)|tagInt, addressOf(site)
	for i, w := range values {
		*m.e.slot(1 + i) = w
	}
}

// share gives s the answers that g has so far, and puts it down for the rest.
func (m *Machine) share(g, s *subgoal) *instr {
	m.noteUse(g)
	g.idle = calledAgain
	if g.status == incomplete {
		m.dependOn(g)
	}
	answers := m.matchingAnswers(g, s)
	if answers == atomNil {
		return nil
	}
	m.fresh = m.fresh[:0]
	for i := range s.tableOf().pred.clauses.arity {
		m.unify(m.load(*g.key().cell(i)), m.x[i])
	}
	m.row = append(append(m.row[:0], answers), m.fresh...)
	m.pushChoice(&subsumption.nextShared, m.row).a = addressOf(g)
	return &subsumption.nextShared
}

// nextItem takes the first of the list that the newest choice point saves, and pops that after the last.
func (m *Machine) nextItem() int {
	list := &m.choice().saved()[0]
	item := int(list.arg(0).int())
	if *list = list.arg(1); *list == atomNil {
		m.popChoice()
	}
	return item
}

// nextShared returns an answer of a general subgoal to an instance. The
// choice point has the numbers of those that are left, and then the template.
func nextShared(m *Machine, _ *instr) *instr {
	g, template := at[subgoal](m.choice().a), m.b+choiceSize+cellSize
	i := m.nextItem()
	if g.mark(i) == markRemoved || !m.unifyAnswer(g.row(i).cells(int(g.width)), template) {
		return nil
	}
	if g.mark(i) != markTrue {
		m.delay(literal{subgoal: addressOf(g), answer: int32(i)})
	}
	return m.proceed()
}

// routed returns the general subgoal of the running router, and the frame that has its answer.
func (m *Machine) routed() (g *subgoal, frame word) {
	frame = m.e.callerFrame()
	return at[subgoal](frame.slot(0).address()), frame
}

func route(m *Machine, _ *instr) *instr {
	g, frame := m.routed()
	m.row = m.row[:0]
	for i := range int(g.width) {
		m.row = append(m.row, frame.slot(1+i).deref())
	}
	instances := m.matchingInstances(g, m.row)
	if instances == atomNil {
		return nil
	}
	m.pushChoice(&subsumption.nextInstance, []word{instances})
	return &subsumption.nextInstance
}

// nextInstance makes the router's answer one of an instance. The choice point has their depths.
func nextInstance(m *Machine, _ *instr) *instr {
	s := at[subgoal](m.pending.At(m.nextItem()).subgoal)
	g, frame := m.routed()
	m.fresh = m.fresh[:0]
	for i := range int(g.width) {
		m.fresh = append(m.fresh, *frame.slot(1 + i))
	}
	args := m.x[:g.tableOf().pred.clauses.arity]
	for i := range args {
		args[i] = m.load(*g.key().cell(i))
	}
	m.fresh = m.fresh[:0]
	for i, a := range args {
		if !m.unify(m.load(*s.key().cell(i)), a) {
			return nil
		}
	}
	m.pushAnswerFrame(s, m.fresh)
	return m.proceed()
}

func (s *subgoal) args() []word { return s.key().cells(s.tableOf().pred.clauses.arity) }

func (s *subgoal) isMostGeneral() bool {
	for i, w := range s.args() {
		if w != storedVar(i) {
			return false
		}
	}
	return true
}

// A callShape is the key of a subgoal with 0 for each ground argument.
type callShape []word

func mostGeneralShape(arity int) callShape {
	shape := make(callShape, arity)
	for i := range shape {
		shape[i] = storedVar(i)
	}
	return shape
}

// maxShapes bounds the search for a general subgoal. Datalog needs few.
const maxShapes = 64

func (shape callShape) isOf(s *subgoal) bool {
	return slices.EqualFunc(shape, s.args(), func(w, arg word) bool { return w == arg || w == 0 && arg.isCanonical() })
}

// noteShape lets later calls find a subgoal that runs its own clauses.
func (t *table) noteShape(s *subgoal) {
	if s.width == 0 || slices.ContainsFunc(t.shapes, func(shape callShape) bool { return shape.isOf(s) }) {
		return
	}
	shape := callShape(slices.Clone(s.args()))
	for i, w := range shape {
		if w.isCanonical() {
			shape[i] = 0
		}
	}
	if len(t.shapes) == maxShapes { // the oldest are likely to be the most general
		t.shapes = slices.Delete(t.shapes, maxShapes/2, maxShapes/2+1)
	}
	t.shapes = append(t.shapes, shape)
}

// findGeneral returns a subgoal of which s is an instance, a complete one if it can, or nil.
func (m *Machine) findGeneral(s *subgoal) (general *subgoal) {
	t := s.tableOf()
	if t.shapes == nil { // the first is that of the most general subgoal
		t.shapes = []callShape{mostGeneralShape(len(s.args()))}
	}
	for _, shape := range t.shapes {
		key := append(m.row[:0], shape...)
		for i, w := range key {
			if w == 0 {
				key[i] = *s.key().cell(i)
			}
		}
		m.row = key
		g := t.lookUp(key)
		switch {
		case g == nil || g == s || g.status == unevaluated || !m.matchSubgoal(g, s):
		case g.status == complete:
			return g
		case general == nil && m.recursionOf(t).mayWait:
			general = g
		}
	}
	return general
}

func (t *table) lookUp(key []word) *subgoal {
	hash := hashCall(key)
	for slot := t.index.First(hash); !slot.Empty(); slot = t.index.Next(slot) {
		if s := at[subgoal](*t.subgoals.At(slot.Entry())); slot.Has(hash) && sameWords(s.key(), key) {
			return s
		}
	}
	return nil
}

// matchSubgoal reports whether s is an instance of g. If so, m.fresh has the stored value of each of g's variables.
func (m *Machine) matchSubgoal(g, s *subgoal) bool {
	m.fresh = m.fresh[:0]
	return m.matchStored(g.args(), s.args())
}

func (m *Machine) matchStored(patterns, terms []word) bool {
	for i := 0; i < len(patterns); i++ {
		switch p, w := patterns[i], terms[i]; {
		case p.isCanonical():
			if p != w {
				return false
			}
		case !p.hasCells(): // variables are numbered in the order in which they occur
			if p.varNumber() == len(m.fresh) {
				m.fresh = append(m.fresh, w)
			} else if m.fresh[p.varNumber()] != w {
				return false
			}
		case p.principal() != w.principal():
			return false
		case i == len(patterns)-1:
			patterns, terms, i = p.args(), w.args(), -1
		case !m.matchStored(p.args(), w.args()):
			return false
		}
	}
	return true
}
