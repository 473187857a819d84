package explore

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
)

// Where a file says that its processes are interchangeable, a level keeps only the first state
// that it meets of each orbit. That is the state itself and no representative, so runs are real.
// They are shortest if the claim and the steps are symmetric. Those are tested on images of the
// states, and at the first difference the search starts again and keeps every state.

const (
	unreduced = 200 // states of a level, before it is worth looking for their orbits
	// The claim is tested on whole orbits until a level has had firstImages. From then on
	// a state that is not bad has goodImages, which is its whole orbit up to size 3.
	firstImages, goodImages, badImages = 5000, 6, 200
	stepStride                         = 32 // the steps from one state in so many are tested
)

var errLopsided = errors.New("the system tells its processes apart")

// orbits permutes the processes of ground states.
type orbits struct {
	form   *symmetry.Form // nil if there is none to use
	engine *engine.Engine // nil until it is needed
	worker *engine.Worker
	random *rand.Rand
}

func newOrbits(form term.Term) (o orbits) {
	if form != nil {
		if read, err := symmetry.Read(form); err == nil { // check reports the fault
			o.form, o.random = read, rand.New(rand.NewPCG(1, 2))
		}
	}
	return o
}

func (o *orbits) close() {
	if o.worker != nil {
		o.worker.Close()
	}
	if o.engine != nil {
		o.engine.Close()
	}
	*o = orbits{}
}

// pack returns nil for a state whose orbit is not to be had.
func (o *orbits) pack(state term.Term) []byte {
	if o.form == nil || !term.Ground(state) {
		return nil
	}
	if o.engine == nil {
		var err error
		o.engine = engine.New(engine.Options{})
		if o.worker, err = o.engine.NewWorker(); err != nil || symmetry.On(o.worker).SetSymmetry(o.form, false) != nil {
			o.close()
			return nil
		}
	}
	packed, _ := o.worker.Pack(state)
	return packed
}

// Orbit returns a key that the states of one orbit share, or "" if the state is not ground or the system has no symmetry.
func (s *System) Orbit(state term.Term) string {
	packed := s.orbits.pack(state)
	if packed == nil {
		return ""
	}
	s.Charge(1 + term.Size(state)/4)
	key, _ := symmetry.On(s.orbits.worker).Permute(s.ctx, nil, packed, nil)
	return string(key)
}

// images returns other states of an orbit: all, if it has no more than so many, and otherwise a few at random.
func (s *System) images(state term.Term, most, few int) (images []term.Term, err error) {
	o := &s.orbits
	packed, orbit := o.pack(state), symmetry.Orbit(nil)
	if packed == nil {
		return nil, nil
	}
	err = symmetry.On(o.worker).Structure(s.ctx, packed, func(structure *symmetry.Structure) { orbit = structure.Orbit(nil) })
	add := func(p symmetry.Permutation) bool {
		var data []byte
		if err == nil {
			data, err = symmetry.On(o.worker).Permute(s.ctx, nil, packed, p)
		}
		if err == nil && !slices.Equal(data, packed) {
			state, err = o.worker.Unpack(data)
			images = append(images, state)
		}
		return err == nil
	}
	if orbit.Size() <= most {
		orbit.All(add)
		return images, err
	}
	for range few {
		add(symmetry.Shuffled(o.random, nil, len(orbit)))
	}
	return images, err
}

// repeats reports whether l has another state of the orbit of m.
func (s *Search) repeats(l *level, m Move) bool {
	if len(l.nodes) < unreduced || s.whole {
		return false
	}
	key := s.system.Orbit(m.State)
	if key == "" || l.orbits[key] {
		return key != ""
	}
	if l.orbits == nil {
		l.orbits = map[string]bool{}
	}
	l.orbits[key], s.reduced = true, true
	return false
}

// testClaim returns errLopsided if some image of l's last state differs from it in being bad.
func (s *System) testClaim(l *level, state term.Term) error {
	few := 2
	if l.bad {
		few = badImages
	}
	images, err := s.images(state, max(few, goodImages, firstImages-l.images), few)
	l.images += len(images)
	for i := 0; err == nil && i < len(images); i++ {
		var alsoBad bool
		if alsoBad, err = s.breaks(Move{State: images[i]}); err == nil && alsoBad != l.bad {
			return errLopsided
		}
	}
	return err
}

// testMoves returns errLopsided if the moves from an image of a state lead to other orbits than its own.
func (s *System) testMoves(state term.Term, moves []Move) error {
	targets := func(moves []Move) map[string]bool {
		keys := map[string]bool{}
		for _, m := range moves {
			keys[s.Orbit(m.State)] = true
		}
		return keys
	}
	images, err := s.images(state, 2, 1)
	if err != nil || len(images) == 0 {
		return err
	}
	others, err := s.Successors(Move{State: images[0]})
	if err == nil && !maps.Equal(targets(moves), targets(others)) {
		return errLopsided
	}
	return err
}

// startAgain forgets the search, and keeps every state from now on.
func (s *Search) startAgain() { *s = Search{system: s.system, whole: true} }
