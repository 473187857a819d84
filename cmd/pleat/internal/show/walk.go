package show

import (
	"cmp"
	"context"
	"io"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/internal/budget"
)

// maxTreeDepth bounds the indentation, so that a tree's text is linear in its steps.
const maxTreeDepth = 24

// A walker lays out steps whose reasons may be shared or cyclic. It gives the
// reasons for a step once, however many trees have it.
type walker[S comparable] struct {
	reasons func(S) []S
	canLead func(S) bool // whether a step makes sense at the top of a tree
	ids     map[S]int    // of the steps that have been written
}

// A place is where a step stands in a tree.
type place[S any] struct {
	parent    S // zero at the top
	depth     int
	elsewhere string // ends the line of a step whose reasons do not follow it
}

// walk writes trees, top down. What lies too deep follows as a tree of its own.
func (w *walker[S]) walk(ctx context.Context, out io.Writer, roots []S, write func(S, place[S]) error) error {
	var postponed []S
	var visit func(S, place[S]) error
	visit = func(s S, at place[S]) error {
		_, seen := w.ids[s]
		switch {
		case ctx.Err() != nil:
			return &engine.LimitError{Cause: budget.Cause(ctx)}
		case len(w.reasons(s)) == 0:
			return write(s, at)
		case seen:
			at.elsewhere = ", shown above"
			return write(s, at)
		case at.depth >= maxTreeDepth && w.canLead(s):
			postponed, at.elsewhere = append(postponed, s), ", continued below"
			return write(s, at)
		}
		w.ids[s] = len(w.ids)
		err := write(s, at)
		for _, child := range w.reasons(s) {
			err = cmp.Or(err, visit(child, place[S]{parent: s, depth: at.depth + 1}))
		}
		return err
	}
	for _, s := range roots {
		if err := visit(s, place[S]{depth: 1}); err != nil {
			return err
		}
	}
	for i := 0; i < len(postponed); i++ {
		if _, seen := w.ids[postponed[i]]; !seen {
			_, err := io.WriteString(out, "  % continued\n")
			if err := cmp.Or(err, visit(postponed[i], place[S]{depth: 1})); err != nil {
				return err
			}
		}
	}
	return nil
}

// A flatTree is an explanation as a flat list, since JSON can neither share nor
// nest deeply. It lists only the steps that no earlier tree has.
type flatTree[J any] struct {
	Roots []int `json:"roots"`
	Steps []J   `json:"steps"`
}

func flatten[S comparable, J any](w *walker[S], roots []S, convert func(s S, id int, reasons []int) J) *flatTree[J] {
	var todo []S
	number := func(steps []S) []int {
		ids := []int{}
		for _, s := range steps {
			if _, seen := w.ids[s]; !seen {
				w.ids[s], todo = len(w.ids), append(todo, s)
			}
			ids = append(ids, w.ids[s])
		}
		return ids
	}
	tree := &flatTree[J]{Roots: number(roots), Steps: []J{}}
	for i := 0; i < len(todo); i++ {
		s := todo[i]
		tree.Steps = append(tree.Steps, convert(s, w.ids[s], number(w.reasons(s))))
	}
	return tree
}
