package machine

import "math/bits"

// run executes instructions from pc, or backtracks if it is nil, until the query
// has an answer or has none left.
//
// It is one function because every call that the common instructions avoid is
// measurable. Anything rare or long is a method, or an opControl.
func (m *Machine) run(pc *instr) bool {
	x := &m.x
	var cell word   // of the list that is being taken apart
	var addend word // of the sum that is being compared
	if pc == nil {
		goto fail
	}
	goto dispatch
next:
	pc = pc.plus(1)
dispatch:
	switch pc.op {
	case opMove:
		x[pc.a] = x[pc.b]
	case opMove2:
		x[pc.a] = x[pc.b]
		x[pc.c] = x[pc.d]
	case opConst:
		x[pc.a] = pc.w
	case opNewVar:
		h := m.h
		*h.cell(0), x[pc.a], m.h = h, h, h+cellSize
	case opLoad:
		x[pc.a] = *m.e.slot(int(pc.b))
	case opLoad2:
		x[pc.a], x[pc.c] = *m.e.slot(int(pc.b)), *m.e.slot(int(pc.d))
	case opEnter:
		e := max(m.e, m.choice().top) + (frameHeader+pc.w)*cellSize
		if e > word(m.frames.End) {
			m.frames.Grow(uintptr(e))
			goto dispatch
		}
		*e.cell(-1), *e.cell(-2), m.e = m.e, m.cp, e
		for i, r := range pc.list {
			*e.slot(i) = x[uint16(r)]
		}
	case opSave:
		for i, r := range pc.list {
			*m.e.slot(int(pc.a) + i) = x[uint16(r)]
		}
	case opReserve:
		m.reserved = max(m.reserved, pc.w)
		m.growHeap(m.h + pc.w*cellSize)

	case opGetConst:
		if w := x[pc.a].deref(); w.isRef() {
			m.bind(w, pc.w)
		} else if w != pc.w && (w.isCanonical() || !m.unify(w, pc.w)) {
			goto fail
		}
	case opUnify:
		a, b := x[pc.a].deref(), x[pc.b].deref()
		switch {
		case a == b:
		case a.isRef() && !b.isRef():
			m.bind(a, b)
		case b.isRef() && !a.isRef():
			m.bind(b, a)
		case (a & b).isCanonical() || !m.unify(a, b):
			goto fail
		}
	case opGetCompound:
		if w := x[pc.a].deref(); w.isRef() {
			m.bind(w, m.putCompound(pc))
		} else if w.principal() != pc.w || !m.matchArgs(pc, w) {
			goto fail
		}
	case opCopyHead:
		if from := x[pc.a].deref(); from.isList() {
			cell = from.address()
			goto copyHead
		}
		fallthrough
	case opGetListNN:
		if w := x[pc.a].deref(); w.isList() {
			x[pc.b], x[pc.c] = *w.address().cell(0), *w.address().cell(1)
		} else if h := m.h; w.isRef() {
			*h.cell(0), *h.cell(1), x[pc.b], x[pc.c], m.h = h, h+cellSize, h, h+cellSize, h+2*cellSize
			m.bind(w, h|tagList)
		} else {
			goto fail
		}
	case opGetListON:
		if w, h := x[pc.a].deref(), m.h; w.isRef() {
			*h.cell(0), *h.cell(1), m.h = x[pc.b], h+cellSize, h+2*cellSize
			x[pc.c] = h + cellSize
			m.bind(w, h|tagList)
		} else if w.isList() {
			old, head := x[pc.b], *w.address().cell(0)
			x[pc.c] = *w.address().cell(1)
			if old != head && ((old & head).isCanonical() || !m.unify(old, head)) {
				goto fail
			}
		} else {
			goto fail
		}
	case opGetListNO:
		if w, h := x[pc.a].deref(), m.h; w.isRef() {
			x[pc.b] = h
			*h.cell(0), *h.cell(1), m.h = h, x[pc.c], h+2*cellSize
			m.bind(w, h|tagList)
		} else if w.isList() {
			x[pc.b] = *w.address().cell(0)
			if !m.unify(x[pc.c], *w.address().cell(1)) {
				goto fail
			}
		} else {
			goto fail
		}
	case opGetListOO:
		w := x[pc.a].deref()
		if w.isList() {
			head, tail := x[pc.b].deref(), x[pc.c].deref()
			if first, rest := w.address().cell(0).deref(), w.address().cell(1).deref(); head.isRef() && tail.isRef() && head != tail && !first.isRef() && !rest.isRef() {
				m.bind(head, first)
				m.bind(tail, rest)
			} else if !m.matchArgs(pc, w) {
				goto fail
			}
		} else if h := m.h; w.isRef() {
			*h.cell(0), *h.cell(1), m.h = x[pc.b], x[pc.c], h+2*cellSize
			m.bind(w, h|tagList)
		} else {
			goto fail
		}
	case opPutCompound:
		w := m.putCompound(pc)
		x[pc.a] = w
	case opPutList:
		h := m.h
		*h.cell(0), *h.cell(1), m.h = x[pc.b].deref(), x[pc.c], h+2*cellSize // it is read more often than written
		x[pc.a] = h | tagList

	case opCompareSum:
		addend = m.second(pc).deref()
		goto compareSum
	case opCompareDifference:
		addend = 2*tagInt - m.second(pc).deref()
		goto compareSum
	case opAdd:
		a, b := x[pc.a], m.second(pc)
		if !bothShort(a, b) {
			if a, b = a.deref(), b.deref(); !bothShort(a, b) {
				goto function
			}
		}
		x[pc.c] = a + b - tagInt
		goto nextOrCall
	case opSubtract:
		a, b := x[pc.a], m.second(pc)
		if !bothShort(a, b) {
			if a, b = a.deref(), b.deref(); !bothShort(a, b) {
				goto function
			}
		}
		x[pc.c] = a - b + tagInt
		goto nextOrCall
	case opMultiply:
		a, b := x[pc.a].deref(), m.second(pc).deref()
		high, low := bits.Mul64(uint64(a.int()), uint64(b.int()))
		if !bothSmall(a, b) || high != 0 || low > maxSmall {
			goto function
		}
		x[pc.c] = small(int64(low))
	case opDivide:
		a, b := x[pc.a].deref(), m.second(pc).deref()
		if !bothSmall(a, b) || b.int() <= 0 {
			goto function
		}
		x[pc.c] = small(a.int() / b.int())
	case opModulo:
		a, b := x[pc.a].deref(), m.second(pc).deref()
		if !bothSmall(a, b) || b.int() <= 0 || a.int() < 0 {
			goto function
		}
		x[pc.c] = small(int64(uint64(a.int()) % uint64(b.int())))
	case opFunction:
		goto function
	case opEvaluate:
		m.at = addressOf(pc)
		if m.constrained && !m.wakeAt(pc) {
			goto fail
		}
		w := m.evaluate(x[pc.a], 0)
		x[pc.c] = w

	case opCompare:
		a, b := x[pc.a].deref(), m.second(pc).deref()
		result := equal
		if !bothSmall(a, b) {
			m.at = addressOf(pc)
			if m.constrained && !m.wakeAt(pc) {
				goto fail
			}
			result = m.compareValues(a, b)
		} else {
			result = orderOf(a, b)
		}
		if result&pc.flags == 0 {
			goto branch
		}
	case opOrder:
		if m.constrained && !m.beforeTest(pc) {
			goto fail
		}
		if outcomeOf(m.compare(x[pc.a], m.second(pc), 0))&pc.flags == 0 {
			goto branch
		}
	case opIdentical:
		if m.constrained && !m.beforeTest(pc) {
			goto fail
		}
		a, b := x[pc.a].deref(), m.second(pc).deref()
		if same := a == b || !(a&b).isCanonical() && m.identical(a, b); same != (pc.flags&equal != 0) {
			goto branch
		}
	case opClass:
		if m.constrained && !m.beforeTest(pc) {
			goto fail
		}
		if !x[pc.a].deref().is(class(pc.flags)) {
			goto branch
		}

	case opBuiltin:
		if !m.callBuiltin(pc) {
			goto fail
		}
	case opControl:
		if pc = pc.control(m, pc); pc == nil {
			goto fail
		} else if pc.op != opSite || m.fuel <= 0 || m.h >= m.limit {
			goto dispatch
		}
		m.fuel-- // which is all that the site would do
	case opCall:
		m.cp = addressOf(pc.plus(1))
		goto call
	case opTailCall:
		if pc.flags != 0 {
			m.popFrame()
		}
		goto call
	case opProceed:
		if pc.flags != 0 {
			m.popFrame()
			m.fuel-- // one call may be followed by any number of returns
		}
		pc = at[instr](m.cp)
		if m.h < m.limit {
			goto next
		}
		goto dispatch
	case opSite:
		if m.fuel--; (m.fuel < 0 || m.h >= m.limit) && !m.attendReturn(pc) {
			goto fail
		}
	case opFail:
		if m.constrained {
			m.beforeFailing(pc)
		}
		goto fail

	case opSelect:
		goto choose
	case opRetry:
		goto retry
	case opMark:
		x[pc.a] = m.b0 | tagInt
	case opNeckCut:
		if m.careful && !m.beforeCut(pc, m.b0) {
			goto fail
		}
		m.cutTo(m.b0)
	case opCut:
		if m.careful && !m.beforeCut(pc, x[pc.a].address()) {
			goto fail
		}
		m.cutTo(x[pc.a].address())
	case opTry:
		if m.constrained && !m.wakeAt(pc) {
			goto fail
		}
		m.try(pc)
	case opElse:
		for i, r := range pc.list {
			x[uint16(r)] = *(m.b + choiceSize).cell(i)
		}
		m.popChoice()
	case opCommit:
		if m.careful && !m.beforeCut(pc, at[choice](x[pc.a].address()).prev) {
			goto fail
		}
		m.cutTo(at[choice](x[pc.a].address()).prev)
	case opDisarm:
		if m.constrained && !m.beforeCommit(pc, at[choice](x[pc.a].address())) {
			goto fail
		}
		if b := x[pc.a].address(); b == m.b {
			m.popChoice()
		} else {
			at[choice](b).alt = addressOf(&routines.discard)
		}
	case opYield:
		return pc.flags != 0
	}
	goto next

copyHead:
	{
		then, head, h := pc.plus(1), *cell.cell(0), m.h
		x[pc.b], x[pc.c], pc = head, *cell.cell(1), then
		if to := x[then.a].deref(); to.isRef() {
			*h.cell(0), *h.cell(1), x[then.c], m.h = head, h+cellSize, h+cellSize, h+2*cellSize
			m.bind(to, h|tagList)
			goto nextOrCall
		}
		goto dispatch
	}

compareSum:
	{
		test := pc.plus(1)
		a, other := x[pc.a], x[test.a]
		if !allShort(a, addend, other) {
			if a, other = a.deref(), other.deref(); !allShort(a, addend, other) {
				goto function
			}
			x[test.a] = other
		}
		sum := a + addend - tagInt
		x[pc.c], pc = sum, test
		if orderOf(other, sum)&test.flags == 0 {
			goto branch
		}
		pc = pc.plus(1)
		goto dispatch
	}

function:
	m.at = addressOf(pc)
	if m.constrained && !m.wakeAt(pc) {
		goto fail
	}
	m.applyFunction(pc)
	goto next

nextOrCall:
	if pc = pc.plus(1); pc.op != opTailCall || pc.flags != 0 {
		goto dispatch
	}
call:
	m.at = addressOf(pc)
	if m.fuel--; m.fuel < 0 || m.h >= m.limit {
		if !m.attendCall(pc) { // nested, since the compiler makes slower code of one condition
			goto fail
		}
	}
	m.b0 = m.b
	if entry := pc.pred.entry; entry.op != opSelect {
		pc = entry
		goto dispatch
	} else if pc.selector != entry.selector {
		pc.selector = entry.selector // so the processor can go on before it has read the entry
	}
choose:
	{
		s := pc.selector
		candidates := s.all
		if s.probes != nil {
			w, next := x[s.first].deref(), s.onVariable
			if w.isList() {
				if code := s.onList.code; code != nil {
					pc, cell = code, w.address()
					if s.opening == opGetListNN {
						x[pc.b], x[pc.c] = *cell.cell(0), *cell.cell(1)
						pc = pc.plus(1)
					} else if s.opening == opCopyHead {
						goto copyHead
					}
					goto dispatch
				}
				candidates, next = s.onList.clauses, s.onList.next
			} else if !w.isRef() {
				c := s.lookUp(w.principal())
				if c.code != nil {
					pc = c.code
					goto dispatch
				}
				candidates, next = c.clauses, c.next
			}
			if next != nil {
				if candidates = narrow(next, addressOf(&x[0]), w, candidates); candidates == 0 {
					goto fail
				}
			}
		}
		for rest := candidates & (candidates - 1); rest != 0; candidates, rest = rest, rest&(rest-1) {
			if t := s.firstOf(candidates); t.hasTwins {
				a := t.twins[0].in(x[t.twins[0].arg].deref()).deref()
				b := t.twins[1].in(x[t.twins[1].arg].deref()).deref()
				if a.isCanonical() {
					a, b = b, a
				}
				if b.isCanonical() && a != b && !a.isRef() && (a.isCanonical() || clash(a, b)) {
					continue
				}
			}
			m.pushRetry(s, rest)
			break
		}
		pc = s.firstOf(candidates).code
	}
	goto dispatch

branch:
	if pc.jump != 0 {
		pc = pc.plus(pc.jump)
		goto dispatch
	}
fail:
	{
		c := m.choice()
		m.undo(c.tr)
		m.h, m.e, m.cp, m.level, m.scanned = c.h, c.e, c.cp, c.level, c.tr
		m.delays.SetLen(int(c.delays))
		if pc = at[instr](c.alt); pc.op != opRetry {
			goto dispatch
		}
	}
retry:
	{
		c := m.choice()
		saved := m.b + choiceSize
		x[0], x[1], x[2], x[3], x[4], x[5] = *saved.cell(0), *saved.cell(1), *saved.cell(2), *saved.cell(3), *saved.cell(4), *saved.cell(5)
		for i := fewArguments; i < int(c.n); i++ {
			x[uint16(i)] = *saved.cell(i)
		}
		candidates := uint64(c.a)
		m.b0 = c.prev
		if c.a &= c.a - 1; c.a == 0 {
			m.cutTo(c.prev)
		}
		pc = pc.selector.firstOf(candidates).code
	}
	goto dispatch
}

func (m *Machine) try(in *instr) {
	alt := in.plus(in.jump)
	if in.flags == hasFrame { // the frame has its own copy of cp; this site says what the else branch needs
		m.cp = addressOf(alt.plus(-1))
	}
	m.row = m.row[:0]
	for _, r := range in.list {
		m.row = append(m.row, m.x[uint16(r)])
	}
	m.x[in.a] = addressOf(m.pushChoice(alt, m.row)) | tagInt
}

// proceed is how a control routine succeeds.
func (m *Machine) proceed() *instr { return at[instr](m.cp) }

func (m *Machine) proceedIf(ok bool) *instr {
	if ok {
		return m.proceed()
	}
	return nil
}
