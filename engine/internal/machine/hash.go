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

// hashCall hashes a subgoal's arguments. A recursion on an integer calls the next ones, so
// those that differ only in the low bits of their last integer are neighbours in the index, and share a cache miss.
func hashCall(args []word) uint32 {
	var hash uint64
	low, mask := word(0), word(memory.Neighbours-1)<<3
	for i := len(args) - 1; i >= 0; i-- {
		w := args[i]
		if w.isSmall() {
			low, w, mask = low|w&mask, w&^mask, 0
		}
		hash = mix(hash, w)
	}
	return finish(hash) ^ uint32(low>>3)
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
