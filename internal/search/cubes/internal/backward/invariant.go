package backward

import (
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
)

// minimise drops each lemma without which the other lemmas in use still cover their
// obligations, since the kernel has to take every lemma through every transition.
func (s *search) minimise() {
	users := map[*lemma][]*obligation{}
	note := func(o *obligation) {
		for _, in := range o.chain {
			if in.lemma != o.owner {
				users[in.lemma] = append(users[in.lemma], o)
			}
		}
	}
	for _, l := range s.lemmas {
		l.dropped = l.round != s.round
	}
	s.eachObligation(note)
	// The early lemmas were guessed when least was known.
	for _, l := range s.lemmas {
		if l.dropped {
			continue
		}
		l.dropped = true
		for _, o := range users[l] {
			if o.owner != nil && o.owner.dropped || !slices.ContainsFunc(o.chain, func(in *instance) bool { return in.lemma == l }) {
				continue
			}
			if !s.cover(o) {
				l.dropped = false
				break
			}
			note(o)
		}
	}
	s.eachObligation(func(o *obligation) {
		if old := o.chain; len(old) > 1 && s.cover(o) && len(o.chain) > len(old) {
			o.chain = old
		}
	})
	s.restart()
	for ; s.next < len(s.needed); s.next++ {
		s.examine(s.needed[s.next].obligations)
	}
}

// eachObligation visits the obligations of the bad blocks and of the lemmas in use.
func (s *search) eachObligation(visit func(*obligation)) {
	for i := range s.bad {
		visit(&s.bad[i])
	}
	for _, l := range s.needed {
		if l.dropped {
			continue
		}
		for i := range l.obligations {
			visit(&l.obligations[i])
		}
	}
}

// invariant returns the lemmas in use, with their covers.
func (s *search) invariant() *cube.Invariant {
	index := make(map[*lemma]int, len(s.needed))
	for i, l := range s.needed {
		index[l] = i
	}
	record := func(o *obligation) cube.Case {
		c := o.Case
		for _, in := range o.chain {
			c.Cover = append(c.Cover, index[in.lemma])
		}
		return c
	}
	result := &cube.Invariant{Lemmas: make([]cube.Lemma, len(s.needed)), Bad: make([][]cube.Case, len(s.sys.Bad))}
	for i := range s.bad {
		o := &s.bad[i]
		result.Bad[o.block] = append(result.Bad[o.block], record(o))
	}
	for i, l := range s.needed {
		steps := make([]cube.Case, len(l.obligations))
		for j := range l.obligations {
			steps[j] = record(&l.obligations[j])
		}
		result.Lemmas[i] = cube.Lemma{Cube: l.Cube, Steps: steps}
	}
	return result
}
