package machine

import "github.com/pleat/pleat/engine/internal/memory"

// mix folds a word into a hash whose high bits are the good ones.
func mix(hash uint64, w word) uint64 {
	hash = (hash ^ uint64(w)) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func finish(hash uint64) uint32 { return uint32(hash * 0xbf58476d1ce4e5b9 >> 32) }

func hashWords(ws []word) uint32 {
	var hash uint64
	for _, w := range ws {
		hash = mix(hash, w)
	}
	return finish(hash)
}

// A callHash hashes a subgoal's arguments. A recursion on an integer calls the next ones, so those that
// differ only in the low bits of their last integer are neighbours in the index, and share a cache miss.
type callHash struct {
	hash    uint64
	integer word // the last so far, which is not yet in hash
}

func (h callHash) with(w word) callHash {
	if w.isSmall() {
		w, h.integer = h.integer, w
	}
	return callHash{mix(h.hash, w), h.integer}
}

func (h callHash) sum() uint32 {
	n := h.integer >> 3
	return finish(mix(h.hash, n/memory.Neighbours)) ^ uint32(n%memory.Neighbours)
}

func hashCall(args []word) uint32 {
	var h callHash
	for _, w := range args {
		h = h.with(w)
	}
	return h.sum()
}

// sameWords reports whether the cells at p begin with ws.
func sameWords(p word, ws []word) bool {
	for i, w := range ws {
		if *p.cell(i) != w {
			return false
		}
	}
	return true
}
