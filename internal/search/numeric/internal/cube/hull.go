package cube

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/numeric/internal/shape"
)

// maxModulus bounds the congruences that are worth a guess.
const maxModulus = 1 << 16

// A Hull keeps the affine equations of the samples that meet a guard, as Karr does, and their
// congruences, as Granger does. It must not outlive a [Space.Forget].
type Hull struct {
	space   *Space
	guard   Cube
	seen    int
	started bool
	zeros   []linear.Expr // each is 0 in all the samples
	wholes  []linear.Expr // each is an integer in all of them, and has only integer fields
	laws    []linear.Constraint
	current bool // the laws are those of the zeros and the wholes
}

// NewHull returns the hull under a guard.
func (s *Space) NewHull(guard Cube) *Hull { return &Hull{space: s, guard: guard} }

// Laws returns equations and congruences that are true of all those samples. The slice must not be changed.
func (h *Hull) Laws() []linear.Constraint {
	h.space.work += testTime * (2 + len(h.laws))
	for ; h.seen < len(h.space.samples) && (!h.started || len(h.zeros)+len(h.wholes) > 0); h.seen++ {
		h.space.work += testTime
		if state := h.space.samples[h.seen]; h.guard.Holds(state) {
			h.space.work += testTime * (len(h.space.Fields)/4 + 3*(len(h.zeros)+len(h.wholes)))
			h.add(state)
			h.current = false
		}
	}
	if !h.current {
		h.laws, h.current = h.write(), true
	}
	return h.laws
}

func (h *Hull) write() (laws []linear.Constraint) {
	h.space.work += 10 * testTime * len(h.wholes)
	for _, e := range h.zeros {
		laws = append(laws, linear.Constraint{Expr: e, Relation: linear.Zero})
	}
	for _, e := range h.wholes {
		if law := h.congruence(e); law.Modulus.Cmp(linear.Int(maxModulus)) <= 0 {
			laws = append(laws, law)
		}
	}
	return laws
}

func (h *Hull) congruence(whole linear.Expr) linear.Constraint {
	return linear.Constraint{Expr: whole, Relation: linear.Divisible, Modulus: linear.Int(1)}.Normal(h.space.IsInteger)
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
			h.wholes = slices.DeleteFunc(h.wholes, func(e linear.Expr) bool { return !e.Coefficient(x).IsZero() })
		}
	}
	h.started = true
	value := func(e linear.Expr) linear.Number { return e.Eval(state.Value) }
	if pivot, found := h.cancel(value); found {
		h.wholes = append(h.wholes, pivot.Scale(linear.Int(1).Div(value(pivot))))
	} else if !h.reduce(value) {
		return
	}
	h.tidy()
}

// cancel gives up the shortest zero at which a linear function is not 0, if there is one, and
// adds multiples of it to all other expressions so that the function is 0 at those.
func (h *Hull) cancel(f func(linear.Expr) linear.Number) (pivot linear.Expr, found bool) {
	at := -1
	for i, e := range h.zeros {
		if (at < 0 || len(e.Terms) < len(h.zeros[at].Terms)) && !f(e).IsZero() {
			at = i
		}
	}
	if at < 0 {
		return pivot, false
	}
	pivot = h.zeros[at]
	h.zeros = slices.Delete(h.zeros, at, at+1)
	for _, list := range [][]linear.Expr{h.zeros, h.wholes} {
		for i, e := range list {
			list[i] = e.AddScaled(f(e).Div(f(pivot)).Neg(), pivot)
		}
	}
	return pivot, true
}

// reduce combines the wholes by Euclid's algorithm until only one has a fraction as its value,
// and multiplies that one by the denominator. It reports whether any had.
func (h *Hull) reduce(value func(linear.Expr) linear.Number) bool {
	at := -1
	for i := range h.wholes {
		if value(h.wholes[i]).IsInt() {
			continue
		}
		for at >= 0 && !value(h.wholes[at]).IsZero() {
			a, b := h.wholes[i], h.wholes[at]
			h.wholes[i], h.wholes[at] = b, a.AddScaled(value(a).Div(value(b)).Floor().Neg(), b)
		}
		at = i
	}
	if at >= 0 {
		h.wholes[at] = h.wholes[at].Scale(value(h.wholes[at]).Denominator())
	}
	return at >= 0
}

// tidy keeps the coefficients of the wholes small, and drops those that say nothing.
func (h *Hull) tidy() {
	kept := h.wholes[:0]
	for _, e := range h.wholes {
		h.space.work += 10 * testTime
		if slices.ContainsFunc(e.Terms, func(t linear.Term) bool { return !h.space.IsInteger(t.Var) }) {
			continue
		}
		if law := h.congruence(e); !law.IsConstant() {
			kept = append(kept, law.Scale(linear.Int(1).Div(law.Modulus)))
		}
	}
	h.wholes = kept
}
