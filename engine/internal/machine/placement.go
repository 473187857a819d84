package machine

import (
	"math"
	"slices"
)

// maxRegisters bounds a clause's registers, and the slots of its frame.
const maxRegisters = math.MaxUint16

// The zeroRegister is beyond them, so it is never written.
const zeroRegister = maxRegisters

// A placement says where the values are, at one point of one path.
type placement struct {
	registers []word // the value in each, or 0
	saved     []savedValue
	slots     int // used so far; a path never uses one twice
	framed    bool
}

type savedValue struct {
	value word
	slot  int
}

// A home is where a value was last put: its indexes in registers and in saved.
// It saves searching them, and holds only if the value is still there.
type home struct{ register, saved int32 }

// resume returns to a placement of an earlier point.
func (e *emitter) resume(p placement) {
	e.placement = p
	for r, v := range p.registers {
		if v != 0 {
			e.homes[v>>3].register = int32(r)
		}
	}
	e.indexSaved()
}

func (e *emitter) indexSaved() {
	for i, s := range e.saved {
		e.homes[s.value>>3].saved = int32(i)
	}
}

// registerOf returns -1 for a value that is in none.
func (e *emitter) registerOf(v word) int {
	if r := int(e.homes[v>>3].register); r < len(e.registers) && e.registers[r] == v {
		return r
	}
	return -1
}

// slotOf returns -1 for a value that has not been saved.
func (e *emitter) slotOf(v word) int {
	if i := int(e.homes[v>>3].saved); i < len(e.saved) && e.saved[i].value == v {
		return e.saved[i].slot
	}
	return -1
}

// usedIn reports whether a step in [from, to) reads v.
func (e *emitter) usedIn(v word, from, to int) bool {
	if v == 0 {
		return false
	}
	uses := e.values[v>>3].uses
	i, _ := slices.BinarySearch(uses, from)
	return i < len(uses) && uses[i] < to
}

func (e *emitter) place(v word, register int) uint16 {
	if register >= maxRegisters {
		e.exceeded("variables_in_clause")
	}
	for len(e.registers) <= register {
		e.registers = append(e.registers, 0)
	}
	e.registers[register] = v
	if v != 0 {
		e.homes[v>>3].register = int32(register)
	}
	return uint16(register)
}

// fewRegisters is how many allocate searches from the start each time.
const fewRegisters = 256

// allocate gives v a register that no step needs from the index from on. It
// prefers the one in which a call wants v, and otherwise keeps out of the calls' way.
func (e *emitter) allocate(v word, from int, pinned []word) uint16 {
	free := func(r int) bool {
		return r >= len(e.registers) || !e.usedIn(e.registers[r], from, e.end) && !slices.Contains(pinned, e.registers[r])
	}
	if r := e.values[v>>3].wanted; r >= 0 && free(r) {
		return e.place(v, r)
	}
	n := len(e.registers) - e.arity
	if n <= fewRegisters {
		r := e.arity
		for !free(r) {
			r++
		}
		return e.place(v, r)
	}
	// Going round, and adding many when all are taken, keeps the search linear in all.
	for range n {
		if e.cursor = (e.cursor + 1) % n; free(e.arity + e.cursor) {
			return e.place(v, e.arity+e.cursor)
		}
	}
	e.cursor = n
	e.place(0, max(e.arity+n, min(e.arity+n+n/4, maxRegisters-2)))
	return e.place(v, e.arity+n)
}
