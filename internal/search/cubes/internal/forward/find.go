package forward

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
)

// An index has a table for each atom that has been asked about in an instance.
type index struct {
	serials []int32 // the number of each sample among those of all instances
	singles []*table
	pairs   [][]*table
	signs   map[signKey]*table
}

type signKey struct {
	atom  *cube.Atom
	procs uint64 // four bits for each that it mentions
}

// A table has, for each outcome of an atom, the set of the samples with that outcome.
// It is filled only as far as searches have gone.
type table struct {
	atom
	sets   [][]uint64
	filled int
}

func (in *instance) table(t *cube.Atom, env []int) *table {
	if in.singles == nil {
		in.singles, in.pairs, in.signs = make([]*table, in.cells), make([][]*table, len(in.fields)), map[signKey]*table{}
	}
	made := func() *table { return &table{atom: in.atom(t, env), sets: make([][]uint64, bits.Len64(t.All))} }
	if t.Kind == cube.Sign {
		key := signKey{atom: t}
		for uses := t.Uses; uses != 0; uses &= uses - 1 {
			key.procs = key.procs<<4 | uint64(env[bits.TrailingZeros16(uses)])
		}
		found := in.signs[key]
		if found == nil {
			found = made()
			in.signs[key] = found
		}
		return found
	}
	var place **table
	if a := in.cell(t.A, env).id; t.Kind == cube.Value {
		place = &in.singles[a]
	} else {
		if in.pairs[a] == nil {
			in.pairs[a] = make([]*table, len(in.fields))
		}
		place = &in.pairs[a][in.cell(t.B, env).id]
	}
	if *place == nil {
		*place = made()
	}
	return *place
}

// fill extends t to the first n samples.
func (in *instance) fill(t *table, n int) {
	for o, set := range t.sets {
		t.sets[o] = append(set, make([]uint64, (n+63)/64-len(set))...)
	}
	for i := t.filled; i < n; i++ {
		t.sets[t.outcome(in.at(int32(i)))][i>>6] |= 1 << (i & 63)
	}
	in.owner.work += 5 * (n - t.filled)
	t.filled = n
}

// A word holds those of 64 samples that still match.
type word struct {
	at   int
	bits uint64
}

// A finder matches the processes of a cube one by one with those of an instance. Each
// literal is applied as soon as its processes are matched, to the words that are left.
type finder struct {
	in     *instance
	procs  int
	levels [cube.MaxProcs + 1][]cube.Literal // by how many processes they need
	words  [cube.MaxProcs + 1][]word
	env    [cube.Other + 1]int
	end    int // of the samples in hand
}

// Find returns a sample that is in c, if there is one. It skips those that were
// there when Len returned since.
func (s *Samples) Find(c cube.Cube, since int) (Witness, bool) {
	f := &s.finder
	f.procs = c.Procs
	for i := range c.Procs + 1 {
		f.levels[i] = f.levels[i][:0]
	}
	for _, l := range c.Literals {
		level := min(bits.Len16(l.Uses), c.Procs)
		f.levels[level] = append(f.levels[level], l)
	}
	defer s.settle()
	// Most cubes that have a sample have an early one, so the stretches start short.
	for skip, stretch, more := 0, 256, true; more; skip, stretch = skip+stretch, min(4*stretch, 1<<15) {
		more = false
		for _, in := range s.instances[min(c.Procs, len(s.instances)):] {
			if in == nil {
				continue
			}
			start := 0
			if since > 0 {
				start, _ = slices.BinarySearch(in.serials, int32(since))
			}
			from, to := max(start, start&^63+skip), min(start&^63+skip+stretch, in.len())
			if from >= to {
				continue
			}
			more = more || to < in.len()
			if i := f.search(in, from, to); i != none {
				return Witness{in, i, c.Procs, f.env}, true
			}
		}
	}
	return Witness{}, false
}

// search returns a matching sample in a range, or none.
func (f *finder) search(in *instance, from, to int) int32 {
	f.in, f.end = in, to
	words := f.words[0][:0]
	for at := from >> 6; at<<6 < to; at++ {
		words = append(words, word{at, ^uint64(0)})
	}
	words[0].bits <<= from & 63
	words[len(words)-1].bits &= ^uint64(0) >> (-to & 63)
	f.words[0] = words
	return f.match(0, words, 0)
}

// match goes on from where so many processes are matched, with those in used.
func (f *finder) match(level int, words []word, used uint) int32 {
	for _, l := range f.levels[level] {
		if l.Universal() {
			for p := range f.in.procs {
				if f.env[cube.Other] = p; used>>p&1 == 0 {
					words = f.filter(f.words[level], words, l)
				}
			}
		} else {
			words = f.filter(f.words[level], words, l)
		}
		if len(words) == 0 {
			return none
		}
		f.words[level] = words
	}
	if level == f.procs {
		return int32(words[0].at<<6 + bits.TrailingZeros64(words[0].bits))
	}
	for p := range f.in.procs {
		if used>>p&1 != 0 || f.in.sys.Procs > 0 && p != level {
			continue
		}
		f.env[level] = p
		if i := f.match(level+1, words, used|1<<p); i != none {
			return i
		}
	}
	return none
}

// filter writes over out, which may be words itself, the samples of words that meet l.
func (f *finder) filter(out, words []word, l cube.Literal) []word {
	t := f.in.table(l.Atom, f.env[:])
	if t.filled < f.end {
		f.in.fill(t, f.end)
	}
	f.in.owner.work += 25 + 2*len(words)
	mask, flip := l.Mask, uint64(0)
	if rest := l.All &^ mask; bits.OnesCount64(rest) < bits.OnesCount64(mask) {
		mask, flip = rest, ^flip
	}
	out = slices.Grow(out[:0], len(words))[:len(words)]
	n := 0
	if bits.OnesCount64(mask) == 1 {
		set := t.sets[bits.TrailingZeros64(mask)]
		for _, w := range words {
			w.bits &= set[w.at] ^ flip
			out[n] = w
			n += int((w.bits | -w.bits) >> 63)
		}
		return out[:n]
	}
	for _, w := range words {
		var some uint64
		for m := mask; m != 0; m &= m - 1 {
			some |= t.sets[bits.TrailingZeros64(m)][w.at]
		}
		w.bits &= some ^ flip
		out[n] = w
		n += int((w.bits | -w.bits) >> 63)
	}
	return out[:n]
}
