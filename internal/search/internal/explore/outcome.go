package explore

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/internal/search/system"
)

// Refute has the kernel check a bad run of the view whose system s is. The first move
// is the initial state alone.
func (s *System) Refute(alone strategy.Turn, v *system.View, run []Move) (o strategy.Outcome, err error) {
	o.States = []term.Term{run[0].State}
	for _, m := range run[1:] {
		o.States, o.Clauses = append(o.States, m.State), append(o.Clauses, m.Clause)
		if m.Action != nil {
			o.Actions = append(o.Actions, m.Action)
		}
	}
	err = alone(func() (err error) {
		o.Result, err = v.Refuted(s.ctx, o.States, o.Actions)
		return err
	})
	return o, err
}

const (
	// Before a clause is called idle, larger sizes get some turns of work.
	idleTurns     = 4
	largerSamples = 4
)

// Doubts says which clauses of trans stay idle after a few more turns of so much work,
// and adds to some reachable states a few initial ones of larger sizes.
func (s *Search) Doubts(samples []term.Term, work int) (d strategy.Doubts) {
	sys := s.system
	for turn := 0; turn < idleTurns && slices.Contains(sys.Fired, false); turn++ {
		if s.Continue(work) != nil {
			return d
		}
	}
	for i, fired := range sys.Fired {
		if !fired && sys.Doubt == "" {
			d.Idle = append(d.Idle, i)
		}
	}
	sizes := s.Sizes()
	d.Sampled, d.Samples = sys.sizes(sizes), samples
	if !slices.Contains(sys.Fired, true) && !slices.Equal(s.Safe(), sizes) {
		d.Sampled = "the sample from " + d.Sampled // some of their initial states were not tried
	}
	for extra := 1; extra <= 2 && len(sizes) > 0; extra++ {
		larger, _ := sys.Initial(slices.Max(sizes)+extra, largerSamples)
		d.Samples = slices.Concat(d.Samples, slices.DeleteFunc(larger.States, func(t term.Term) bool { return !term.Ground(t) }))
	}
	return d
}

// Extent says how far the search has got. found says that a bad state is known all the same.
func (s *Search) Extent(found bool) string {
	safe := s.Safe()
	text := "no size was searched to the end"
	if len(safe) == 1 {
		text = s.system.sizes(safe) + " is safe"
	} else if len(safe) > 1 {
		text = s.system.sizes(safe) + " are safe"
	}
	partial := slices.DeleteFunc(s.Sizes(), func(size int) bool { return slices.Contains(safe, size) })
	if len(partial) > 0 && !found {
		text += "; a partial search of " + s.system.sizes(partial) + " found no bad state"
	}
	if len(s.levels) == 1 && s.exhausted && !s.system.definite && !found { // sizes would mean nothing
		text = "no run of up to " + strconv.Itoa(s.levels[0].depth) + " steps reaches a bad state"
		if len(safe) == 1 {
			text = "a search of all the reachable states found no bad one"
		}
	}
	return cmp.Or(s.system.Doubt, text)
}

// sizes writes some sizes, with what they count if that is not plain.
func (s *System) sizes(sizes []int) string {
	if len(s.spine) == 0 && !s.definite {
		return "the runs that were searched"
	}
	words := make([]string, len(sizes))
	for i, size := range sizes {
		words[i] = strconv.Itoa(size)
	}
	text := "sizes " + strings.Join(words, ", ")
	if n := len(sizes); n == 1 {
		text = "size " + words[0]
	} else if n > 2 && sizes[n-1]-sizes[0] == n-1 {
		text = "sizes " + words[0] + " to " + words[n-1]
	}
	if unit := s.unit(); len(unit) > 0 {
		text += " (counting " + strings.Join(unit, " and ") + ")"
	}
	return text
}
