package machine

import (
	"slices"
)

type emitter struct {
	*lowerer
	placement
	code   []instr
	end    int    // of the current block's subtree
	labels []int  // where each is in code
	fence  int    // instructions before this may be jumped over, so cannot be extended
	frame  int    // the most slots on any path
	listed int    // the slots in all the sites so far
	homes  []home // of the values, by number
	cursor int    // the register that was last found vacant, among many
}

func (l *lowerer) emit(root *block, arity int) []instr {
	e := emitter{lowerer: l, labels: make([]int, l.labels+1), homes: make([]home, len(l.values)), code: make([]instr, 0, l.steps)}
	for i := range arity {
		e.place(operand(i, operandOld), i)
	}
	e.reserve()
	e.block(root)
	for i := range e.code {
		in := &e.code[i]
		if in.op == opEnter || in.op == opSite {
			in.w = word(e.frame)
		}
		if in.jump != 0 {
			in.jump = int32(e.labels[in.jump] - i)
		}
	}
	return slices.Clone(e.code)
}

func (e *emitter) put(in instr) {
	if n := len(e.code) - 1; n >= e.fence && in.op == e.code[n].op && (in.op == opMove || in.op == opLoad) {
		last := &e.code[n]
		last.op, last.c, last.d = in.op+1, in.a, in.b // opMove2 or opLoad2
		return
	}
	if n := len(e.code) - 1; n >= 0 && in.op == opGetListON && e.code[n].op == opGetListNN && in.b == e.code[n].b && in.b != e.code[n].c {
		e.code[n].op = opCopyHead
	}
	if n := len(e.code) - 1; n >= 0 && in.op == opCompare && in.w == 0 && in.a != in.b {
		fuseSum(&e.code[n], &in)
	}
	in.rule = e.rule
	e.code = append(e.code, in)
}

// fuseSum lets a sum or a difference do the comparison that follows it, if that is with its result.
func fuseSum(sum, test *instr) {
	if sum.op != opAdd && sum.op != opSubtract || sum.c != test.a && sum.c != test.b {
		return
	}
	if sum.c == test.a {
		test.a, test.b = test.b, test.a
		if sides := test.flags & (less | greater); sides == less || sides == greater {
			test.flags ^= less | greater
		}
	}
	if sum.op == opSubtract {
		sum.op = opCompareDifference
	} else {
		sum.op = opCompareSum
	}
}

func (e *emitter) mark(label int) { e.labels[label], e.fence = len(e.code), len(e.code) }

// reserve follows each check of the heap's limit in a clause that may need more than the slack.
func (e *emitter) reserve() {
	if e.cells*cellSize > heapSlack/2 {
		e.put(instr{op: opReserve, w: word(e.cells)})
	}
}

// fetch returns the register of v for step index, loading it if it has none.
func (e *emitter) fetch(v word, index int) uint16 {
	if r := e.registerOf(v); r >= 0 {
		return uint16(r)
	}
	r := e.allocate(v, index, nil)
	e.put(instr{op: opLoad, a: r, b: uint16(e.slotOf(v))})
	return r
}

func (e *emitter) block(b *block) {
	e.end = b.end
	for i := range b.steps {
		if b.first != nil && i == b.guard {
			e.preload(b.steps[i:])
		}
		e.step(&b.steps[i], b)
	}
	if b.first == nil {
		return
	}
	try, before := e.code[len(e.code)-1], e.placement
	before.registers, before.saved = slices.Clone(e.registers), slices.Clone(e.saved)
	e.block(b.first)
	e.resume(before)
	e.end = b.second.end
	if b.guard < 0 && e.framed {
		e.site(b.second.start)
	}
	e.mark(b.label)
	if b.guard < 0 {
		e.put(instr{op: opElse, list: try.list})
	}
	e.block(b.second)
}

// preload fetches what a guard reads, so that values are in the same places
// whichever of its tests jumps.
func (e *emitter) preload(guard []step) {
	for i := range guard {
		for v := range guard[i].eachRead {
			if e.slotOf(v) >= 0 {
				e.fetch(v, guard[0].index)
			}
		}
	}
}

func (e *emitter) step(s *step, b *block) {
	in := s.instr
	in.jump = int32(s.label)
	switch s.op {
	case opLabel:
		e.mark(s.label)
		return
	case opCall, opTailCall:
		e.call(s)
		return
	case opMark:
		if len(e.values[s.def>>3].uses) == 0 {
			return
		}
	case opProceed:
		in.flags = e.frameFlag()
	case opTry:
		in.flags = e.frameFlag()
		for r, v := range e.registers {
			if e.usedIn(v, b.second.start, b.second.end) {
				in.list = append(in.list, word(r))
			}
		}
	}
	if s.x != 0 {
		in.a = e.fetch(s.x, s.index)
	}
	if s.y != 0 {
		in.b = e.fetch(s.y, s.index)
	} else if s.w != 0 {
		in.b = zeroRegister
	}
	if s.list != nil {
		in.list = e.operands(s)
	}
	if e.live != nil {
		e.noteLiveness(s)
	}
	if s.def != 0 && s.x != 0 {
		in.c = e.allocate(s.def, s.index+1, nil)
	} else if s.def != 0 {
		in.a = e.allocate(s.def, s.index+1, nil)
	}
	e.put(specialise(in))
}

func (e *emitter) frameFlag() uint8 {
	if e.framed {
		return hasFrame
	}
	return 0
}

// operands gives registers to the list of a step. It is read and written left
// to right, so a new value must not take the register of a later operand.
func (e *emitter) operands(s *step) []word {
	list := slices.Clone(s.list)
	for _, o := range s.list {
		if o&tagMask == operandOld && e.slotOf(o) >= 0 {
			e.fetch(o, s.index)
		}
	}
	for i, o := range s.list {
		switch v := o&^tagMask | operandOld; {
		case o.isCanonical():
		case o == v:
			list[i] = operand(int(e.fetch(v, s.index)), operandOld)
		case s.w != consFunctor && !e.usedIn(v, s.index, e.end):
			list[i] = operandVoid
		default:
			list[i] = operand(int(e.allocate(v, s.index+1, s.list[i:])), operandNew)
		}
	}
	return list
}

// specialise picks the instruction for a list cell whose operands are both registers.
func specialise(in instr) instr {
	if in.w != consFunctor {
		return in
	}
	switch [3]word{word(in.op), in.list[0] & tagMask, in.list[1] & tagMask} {
	case [3]word{word(opGetCompound), operandNew, operandNew}:
		in.op = opGetListNN
	case [3]word{word(opGetCompound), operandOld, operandNew}:
		in.op = opGetListON
	case [3]word{word(opGetCompound), operandNew, operandOld}:
		in.op = opGetListNO
	case [3]word{word(opGetCompound), operandOld, operandOld}:
		in.op = opGetListOO
	case [3]word{word(opPutCompound), operandOld, operandOld}:
		in.op = opPutList
	}
	in.b, in.c = in.list[0].register(), in.list[1].register()
	return in
}

func (e *emitter) call(s *step) {
	if len(s.list) >= maxRegisters {
		e.exceeded("max_procedure_arity")
	}
	if s.op == opCall {
		e.save(s.index + 1)
	}
	e.arguments(s.list)
	e.put(instr{op: s.op, flags: e.frameFlag(), a: uint16(len(s.list)), pred: s.pred})
	e.registers = e.registers[:0]
	if s.op == opCall {
		e.site(s.index + 1)
		e.reserve()
	}
}

// save puts in the frame the values that are needed from a step on.
func (e *emitter) save(from int) {
	in := instr{op: opSave, a: uint16(e.slots)}
	for r, v := range e.registers {
		if e.usedIn(v, from, e.end) && e.slotOf(v) < 0 {
			in.list = append(in.list, word(r))
			e.homes[v>>3].saved = int32(len(e.saved))
			e.saved = append(e.saved, savedValue{v, e.slots})
			e.slots++
		}
	}
	if e.frame = max(e.frame, e.slots); e.frame > maxRegisters {
		e.exceeded("variables_in_clause")
	}
	if !e.framed {
		in.op, e.framed = opEnter, true
	}
	if in.op == opEnter || in.list != nil {
		e.put(in)
	}
}

// site describes the frame as the steps from one on need it.
func (e *emitter) site(from int) {
	in := instr{op: opSite}
	e.saved = slices.DeleteFunc(e.saved, func(s savedValue) bool { return !e.usedIn(s.value, from, e.end) })
	e.indexSaved()
	if e.listed += len(e.saved); e.listed > maxListed {
		e.exceeded("variables_across_calls")
	}
	for _, s := range e.saved {
		in.list = append(in.list, word(s.slot))
		if e.values[s.value>>3].barrier {
			in.flags = barrier
		}
	}
	e.put(in)
}

// arguments puts operands in the first registers, as if all at once.
func (e *emitter) arguments(args []word) {
	var moves, others []instr
	spare := e.place(0, max(len(e.registers), len(args)))
	readers := make([]int, len(e.registers))
	for i, o := range args {
		if o.isCanonical() {
			others = append(others, instr{op: opConst, a: uint16(i), w: o})
			continue
		}
		switch r := e.registerOf(o); {
		case r < 0:
			others = append(others, instr{op: opLoad, a: uint16(i), b: uint16(e.slotOf(o))})
		case r != i:
			moves = append(moves, instr{op: opMove, a: uint16(i), b: uint16(r)})
			readers[r]++
		}
	}
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(in instr) bool { return readers[in.a] == 0 })
		if i >= 0 {
			e.put(moves[i])
			readers[moves[i].b]--
			moves = slices.Delete(moves, i, i+1)
			continue
		}
		// Only cycles are left. Open one.
		e.put(instr{op: opMove, a: spare, b: moves[0].b})
		readers[moves[0].b]--
		moves[0].b = spare
	}
	slices.SortStableFunc(others, func(a, b instr) int { return int(a.op) - int(b.op) })
	for _, in := range others {
		e.put(in)
	}
}
