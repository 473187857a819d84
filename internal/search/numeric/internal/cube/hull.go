package cube

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// A Hull keeps the affine equations of the samples that meet a guard, as Karr does. It
// must not outlive a [Space.Forget].
type Hull struct {
	space   *Space
	guard   Cube
	seen    int
	started bool
	zeros   []linear.Expr // each has a field that no other has
}

// NewHull returns the hull under a guard.
func (s *Space) NewHull(guard Cube) *Hull { return &Hull{space: s, guard: guard} }

// Zeros returns expressions that are 0 in all those samples, and span all such.
func (h *Hull) Zeros() []linear.Expr {
	for ; h.seen < len(h.space.samples) && (!h.started || len(h.zeros) > 0); h.seen++ {
		h.space.work += testTime
		if state := h.space.samples[h.seen]; h.guard.Holds(state) {
			h.space.work += testTime * len(h.zeros)
			h.add(state)
		}
	}
	return h.zeros
}

func (h *Hull) add(state shape.State) {
	for i, f := range h.space.Fields {
		x := linear.Var(i)
		switch {
		case f.Sort == shape.NoNumber:
		case !h.started && state.Options[i] != shape.None:
			h.zeros = append(h.zeros, linear.Variable(x).Plus(state.Values[i].Neg()))
		case state.Options[i] == shape.None:
			h.cancel(func(e linear.Expr) linear.Number { return e.Coefficient(x) })
		}
	}
	h.started = true
	h.cancel(func(e linear.Expr) linear.Number { return e.Eval(state.Value) })
}

// cancel keeps the combinations at which a linear function is 0. It gives up the shortest
// expression at which it is not, so that the rest stay short.
func (h *Hull) cancel(f func(linear.Expr) linear.Number) {
	at := -1
	for i, e := range h.zeros {
		if (at < 0 || len(e.Terms) < len(h.zeros[at].Terms)) && !f(e).IsZero() {
			at = i
		}
	}
	if at < 0 {
		return
	}
	pivot := h.zeros[at]
	h.zeros = slices.Delete(slices.Clone(h.zeros), at, at+1)
	for i, e := range h.zeros {
		h.zeros[i] = e.AddScaled(f(e).Div(f(pivot)).Neg(), pivot)
	}
}
