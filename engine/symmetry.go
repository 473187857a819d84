package engine

import (
	"context"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/internal/symmetry"
)

// SetSymmetry gives the worker the form of states whose processes are interchangeable. If reduce is
// true, [Worker.Pack] and [Worker.Image] then give the representative of each state's orbit.
// This, [Worker.Structure] and [Worker.Permute] are for pleat's own searches.
func (w *Worker) SetSymmetry(form *symmetry.Form, reduce bool) error {
	return w.do(func(m *machine.Machine) error { return m.SetSymmetry(form, reduce) })
}

// Structure passes the structure of a packed state to use, unless the state has no process. It needs [Worker.SetSymmetry].
func (w *Worker) Structure(ctx context.Context, packed []byte, use func(*symmetry.Structure)) error {
	return w.do(func(m *machine.Machine) error { return m.Structure(ctx, packed, use) })
}

// Permute appends the image of a packed state to out. If the state has another number
// of processes than p, it appends its representative. It needs [Worker.SetSymmetry].
func (w *Worker) Permute(ctx context.Context, out, packed []byte, p symmetry.Permutation) ([]byte, error) {
	err := w.do(func(m *machine.Machine) (err error) {
		out, err = m.Permute(ctx, out, packed, p)
		return err
	})
	return out, err
}
