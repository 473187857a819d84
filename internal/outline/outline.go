// Package outline lays out explanations, as indented text or as flat lists.
package outline

import (
	"cmp"
	"context"
	"io"

	"github.com/pleat/pleat/internal/budget"
)

// maxTreeDepth bounds the indentation, so that a tree's text is linear in its steps.
const maxTreeDepth = 24

// A Walker lays out steps whose reasons may be shared or cyclic. It gives the
// reasons for a step once, however many trees have it.
type Walker[S comparable] struct {
	reasons func(S) []S
	canLead func(S) bool
	ids     map[S]int // of the steps that have been written
}

// NewWalker returns a walker that has met no step. canLead says whether a step makes sense at the top of a tree.
func NewWalker[S comparable](reasons func(S) []S, canLead func(S) bool) *Walker[S] {
	return &Walker[S]{reasons, canLead, map[S]int{}}
}

// A Place is where a step stands in a tree.
type Place[S any] struct {
	Parent    S // zero at the top
	Depth     int
	Elsewhere string // ends the line of a step whose reasons do not follow it
}

// Walk writes trees, top down. What lies too deep follows as a tree of its own.
func (w *Walker[S]) Walk(ctx context.Context, out io.Writer, roots []S, write func(S, Place[S]) error) error {
	var postponed []S
	var visit func(S, Place[S]) error
	visit = func(s S, at Place[S]) error {
		_, seen := w.ids[s]
		switch {
		case ctx.Err() != nil:
			return budget.Cause(ctx)
		case len(w.reasons(s)) == 0:
			return write(s, at)
		case seen:
			at.Elsewhere = ", shown above"
			return write(s, at)
		case at.Depth >= maxTreeDepth && w.canLead(s):
			postponed, at.Elsewhere = append(postponed, s), ", continued below"
			return write(s, at)
		}
		w.ids[s] = len(w.ids)
		err := write(s, at)
		for _, child := range w.reasons(s) {
			err = cmp.Or(err, visit(child, Place[S]{Parent: s, Depth: at.Depth + 1}))
		}
		return err
	}
	for _, s := range roots {
		if err := visit(s, Place[S]{Depth: 1}); err != nil {
			return err
		}
	}
	for i := 0; i < len(postponed); i++ {
		if _, seen := w.ids[postponed[i]]; !seen {
			_, err := io.WriteString(out, "  % continued\n")
			if err := cmp.Or(err, visit(postponed[i], Place[S]{Depth: 1})); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Flat is an explanation as a flat list, since JSON can neither share nor
// nest deeply. It lists only the steps that no earlier tree has.
type Flat[J any] struct {
	Roots []int `json:"roots"`
	Steps []J   `json:"steps"`
}

// Flatten numbers the steps that w has not met, and converts each.
func Flatten[S comparable, J any](w *Walker[S], roots []S, convert func(s S, id int, reasons []int) J) *Flat[J] {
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
	tree := &Flat[J]{Roots: number(roots), Steps: []J{}}
	for i := 0; i < len(todo); i++ {
		s := todo[i]
		tree.Steps = append(tree.Steps, convert(s, w.ids[s], number(w.reasons(s))))
	}
	return tree
}
