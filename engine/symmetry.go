package engine

import (
	"context"
	"io"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/internal/symmetry"
)

func init() {
	symmetry.On = func(w io.Closer) symmetry.Renamer { return renamer{w.(*Worker)} }
}

type renamer struct{ *Worker }

func (w renamer) SetSymmetry(form *symmetry.Form, reduce bool) error {
	return w.do(func(m *machine.Machine) error { return m.SetSymmetry(form, reduce) })
}

func (w renamer) Structure(ctx context.Context, packed []byte, use func(*symmetry.Structure)) error {
	return w.do(func(m *machine.Machine) error { return m.Structure(ctx, packed, use) })
}

func (w renamer) Permute(ctx context.Context, out, packed []byte, p symmetry.Permutation) ([]byte, error) {
	err := w.do(func(m *machine.Machine) (err error) {
		out, err = m.Permute(ctx, out, packed, p)
		return err
	})
	return out, err
}
