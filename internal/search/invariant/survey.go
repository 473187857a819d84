package invariant

import (
	"slices"

	"github.com/pleat/pleat/internal/search/internal/explore"
	"github.com/pleat/pleat/internal/search/invariant/internal/pattern"
	"github.com/pleat/pleat/internal/search/invariant/internal/shape"
)

// A register that counts to ten shows its last value only with ten processes, where a
// full search is out of reach. So tallies are learned from a survey, which goes on
// from a state only if the census finds it striking.

const (
	// The largest size of a survey when there is no register, and when there is a long one.
	plainSurvey, maxSurvey = 10, 64
	// A survey ends when this many sizes in a row have been costly, and added no setting of the globals.
	quietSizes = 2

	surveyStarts = 256     // initial states of one size
	surveyWork   = 600_000 // on one size
)

// A visit is a state that a survey has reached, and how.
type visit struct {
	explore.Move
	value *shape.Value
	from  *visit
	// growth is how many cells the state has, less those of its initial state.
	cells, growth int
	late          bool // it was reached only in the largest size
}

// run returns the moves that led to v.
func (v *visit) run() (moves []explore.Move) {
	for ; v != nil; v = v.from {
		moves = append(moves, v.Move)
	}
	slices.Reverse(moves)
	return moves
}

// takeCensus returns the samples with the states of a survey, and withdraws the patterns
// that hold one of those.
func (l *learner) takeCensus(samples []*shape.Value) (_ []*shape.Value, err error) {
	if l.typing.survey == nil {
		if l.typing.survey, err = l.survey(l.typing.Root, pattern.Register(samples)); err != nil {
			return nil, err
		}
	}
	l.census = new(pattern.Census)
	for _, v := range samples {
		l.census.Add(v, false)
	}
	var found []*shape.Value
	for _, v := range l.typing.survey {
		l.census.Add(v.value, v.late)
		found = append(found, v.value)
	}
	l.known = standing(l.upkeep, l.known, found)
	return slices.Concat(samples, found), l.upkeep.Err()
}

// badRun returns the run to the first bad state among some visits. It waits until a proof has
// failed, since a large state can be costly to test: n calls of select/3 pick in every order.
func (s *search) badRun(visits []*visit) ([]explore.Move, error) {
	for _, v := range visits {
		bad, err := s.system.Bad(v.State)
		if bad {
			return v.run(), err
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// registerSurvey returns the survey of a shape, if there is one. It makes one only for a register.
func (s *search) registerSurvey(t *typing) []*visit {
	if t == nil {
		return nil
	}
	if t.survey == nil {
		samples, _ := s.values(t, s.samples) // an error leaves no survey
		if register := pattern.Register(samples); register > 0 {
			t.survey, _ = s.survey(t.Root, register)
		}
	}
	return t.survey
}

type surveyor struct {
	*search
	root            *shape.Type
	census          pattern.Census
	visits, pending []*visit
}

// survey returns reachable states, no two of which a census takes for one. It goes to the
// size in which a register of that many values, if there is one, can take them all, but
// stops sooner if it grows costly and the globals take no new ones.
func (s *search) survey(root *shape.Type, register int) ([]*visit, error) {
	v := surveyor{search: s, root: root}
	largest := plainSurvey
	if register > 0 {
		largest = min(register+1, maxSurvey)
	}
	var last []*visit
	for size, quiet := 0, 0; size <= largest && quiet < quietSizes; size++ {
		visits, settings, start := len(v.visits), v.census.Settings(), s.system.Work()
		if err := v.cover(size); err != nil {
			return nil, err
		}
		last = v.visits[visits:]
		if settings == v.census.Settings() && s.system.Work()-start > surveyWork/2 {
			quiet++
		} else {
			quiet = 0
		}
	}
	for _, at := range last {
		at.late = true
	}
	return v.visits, nil
}

// cover searches from the initial states of a size. Steps may add cells too, so a
// state that has gained more than that many is left pending for a later size.
func (v *surveyor) cover(size int) error {
	g, err := v.system.Initial(size, surveyStarts)
	if err != nil {
		return err
	}
	for _, state := range g.States {
		if err := v.reach(explore.Move{State: state}, nil); err != nil {
			return err
		}
	}
	var later []*visit
	for end := v.system.Work() + surveyWork; len(v.pending) > 0 && v.system.Work() < end; {
		at := v.pending[0]
		v.pending = v.pending[1:]
		if at.growth >= size {
			later = append(later, at)
			continue
		}
		moves, err := v.system.Moves(at.State)
		for i := 0; err == nil && i < len(moves); i++ {
			v.system.Fired[moves[i].Clause] = true
			err = v.reach(moves[i], at)
		}
		if err != nil {
			return err
		}
	}
	v.pending = later
	return nil
}

func (v *surveyor) reach(m explore.Move, from *visit) error {
	value, err := v.root.Value(v.upkeep, m.State)
	if value == nil || err != nil {
		return err
	}
	fresh, striking := v.census.Add(value, false)
	if !fresh {
		return nil
	}
	at := &visit{Move: m, value: value, from: from, cells: pattern.Cells(value)}
	if from != nil {
		at.growth = from.growth + at.cells - from.cells
	}
	v.visits = append(v.visits, at)
	if striking {
		v.pending = append(v.pending, at)
	}
	return nil
}
