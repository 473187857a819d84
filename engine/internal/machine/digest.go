package machine

import (
	"math/bits"
	"slices"
)

// A call and a clause can match only if they agree wherever both are bound. So a
// call is filed under a hash of that much, and a changed clause finds it by the same.
// The hashes are of content, since a record keeps no atom or stored term alive.

// An outline says how much is known of the first arguments of a call or a head. Each
// has three bits, for its functor, that of its first argument, and its first maxDigested subterms.
// Each bit implies the one before, so what two outlines both know is their intersection.
type outline uint64

const (
	outlineLevels = 3
	outlinedArgs  = 12
	maxDigested   = 32
)

func groundOutline(arity int) outline { return 1<<(outlineLevels*min(arity, outlinedArgs)) - 1 }

// A digest has a hash for each bit of an outline.
type digest struct {
	known  outline
	hashes [outlineLevels * outlinedArgs]uint32
}

// A watch is what a dynamic predicate needs once a table has read it.
type watch struct {
	number uint64
	source sources
	calls  []outline // of the calls that have been filed
	heads  []outline // of ground facts, and of the other clauses that have changed
}

func (p *Program) watchOf(pr *pred) *watch {
	if pr.watch == nil {
		p.watches++
		pr.watch = &watch{number: p.watches, source: firstPredSource << (p.watches % predSources), heads: []outline{groundOutline(pr.clauses.arity)}}
	}
	return pr.watch
}

func (w *watch) noteCall(call outline) {
	if !slices.Contains(w.calls, call) {
		w.calls = append(w.calls, call)
	}
}

// key is where the calls of one outline meet the heads of another. The digest may be of either.
func (d *digest) key(w *watch, call, head outline) read {
	shared := call & head
	hash := mix(mix(w.number<<40, word(call)), word(shared))
	for ; shared != 0; shared &= shared - 1 {
		hash = mix(hash, word(d.hashes[bits.TrailingZeros64(uint64(shared))]))
	}
	return readOfHash(hash)
}

// digest fills d from the arguments of a call, or the keys of a clause.
func (p *Program) digest(d *digest, args []word) {
	d.known = groundOutline(len(args))
	for i, w := range args[:min(len(args), outlinedArgs)] {
		known := p.digestArg(d.hashes[i*outlineLevels:], w)
		d.known &^= (1<<outlineLevels - 1<<known) << (i * outlineLevels)
	}
}

// digestArg returns how many of an argument's hashes are known.
func (p *Program) digestArg(hashes []uint32, w word) int {
	if w == 0 {
		return 0
	}
	if w = w.deref(); isUnbound(w) {
		return 0
	}
	hashes[0] = p.hashPrincipal(w)
	if !w.hasCells() {
		return outlineLevels
	} else if isUnbound(w.arg(0)) {
		return 1
	}
	hashes[1] = p.hashPrincipal(w.arg(0))
	if left := maxDigested; !p.hashSubterms(&hashes[2], w, &left) {
		return 2
	}
	return outlineLevels
}

func isUnbound(w word) bool { return w.isRef() || w.kind() == kindVariable }

// hashSubterms mixes in the next subterms of w, and reports whether none was a variable.
func (p *Program) hashSubterms(hash *uint32, w word, left *int) bool {
	for _, a := range w.args() {
		if *left--; *left < 0 {
			break
		}
		if a = a.deref(); isUnbound(a) {
			return false
		}
		*hash = finish(mix(uint64(*hash)<<32, word(p.hashPrincipal(a))))
		if a.hasCells() && !p.hashSubterms(hash, a, left) {
			return false
		}
	}
	return true
}

func (p *Program) hashPrincipal(w word) uint32 {
	f := w.principal()
	if w.isAtom() || w.hasCells() && f.kind() == kindCompound {
		return uint32(p.atoms.hash(f)) + uint32(f)
	}
	return finish(mix(0, f))
}
