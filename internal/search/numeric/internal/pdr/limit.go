package pdr

import (
	"encoding/binary"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/cube"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
)

// A family is a set of lemmas that differ only in their constants.
type family struct {
	pred *step.Predicate
	key  string
}

// A history has the latest cube of a family, and the number of them.
type history struct {
	last  cube.Cube
	count int
}

func familyOf(l *step.Lemma) family {
	var key []byte
	for _, k := range l.Cube {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(k.Form)), k.Among)
	}
	return family{l.Pred, string(key)}
}

// surmise guesses where the family of a new lemma is going, and tries to block that. If its
// constants go on changing at the same rate, all its cubes lie within one, from which time is eliminated.
func (s *Search) surmise(l *step.Lemma) error {
	h := s.families[familyOf(l)]
	if h == nil {
		s.families[familyOf(l)] = &history{l.Cube, 1}
		return nil
	}
	last := h.last
	if slices.Equal(last, l.Cube) || s.surmising {
		return nil
	}
	h.last, h.count = l.Cube, h.count+1
	if h.count&(h.count-1) != 0 { // a guess that fails is not made again until the family has doubled
		return nil
	}
	rate := func(k *cube.Literal) linear.Number { return k.Const.Sub(last[slices.Index(l.Cube, k)].Const) }
	limit, _ := eliminate(l.Pred.Space, l.Cube, rate)
	for _, k := range l.Cube {
		if rate(k).Sign() < 0 {
			limit = append(limit, k)
		}
	}
	limit = l.Pred.Cube(limit...)
	if l.Level == step.Dropped || l.Pred.Excluding(limit, l.Level) != nil {
		return nil
	}
	s.surmising = true
	defer func() { s.surmising = false }()
	_, err := s.block(l.Pred, limit, l.Level)
	return err
}
