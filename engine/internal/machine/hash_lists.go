package machine

import "github.com/pleat/pleat/engine/internal/memory"

// hashLists has a list of numbers for each hash, newest first.
type hashLists struct {
	newest memory.Hash
	links  memory.Vec[listLink] // link 0 ends every list
}

type listLink struct{ value, next uint32 }

func (l *hashLists) slotOf(hash uint32) *memory.Slot {
	slot := l.newest.First(hash)
	for !slot.Empty() && !slot.Has(hash) {
		slot = l.newest.Next(slot)
	}
	return slot
}

// add does nothing if the list already begins with value.
func (l *hashLists) add(pool *memory.Pool, hash, value uint32) {
	l.newest.Reserve(pool)
	if l.links.Len() == 0 {
		l.links.Push(pool, listLink{})
	}
	slot := l.slotOf(hash)
	if slot.Empty() {
		l.newest.Fill(slot, hash, 0)
	}
	if first := slot.Entry(); first == 0 || l.links.At(first).value != value {
		l.links.Push(pool, listLink{value, uint32(first)})
		slot.Replace(l.links.Len() - 1)
	}
}

func (l *hashLists) each(hash uint32, visit func(value uint32)) {
	if l.links.Len() == 0 {
		return
	}
	for i := l.slotOf(hash).Entry(); i > 0; i = int(l.links.At(i).next) {
		visit(l.links.At(i).value)
	}
}

// empty forgets a list. Its links stay until all are freed.
func (l *hashLists) empty(hash uint32) {
	if l.links.Len() == 0 {
		return
	}
	if slot := l.slotOf(hash); !slot.Empty() {
		l.newest.Remove(slot)
	}
}

func (l *hashLists) bytes() uintptr { return l.newest.Bytes() + l.links.Bytes() }

func (l *hashLists) free(pool *memory.Pool) {
	l.newest.Free(pool)
	l.links.Free(pool)
}
