package symmetry

import (
	"context"
	"io"
)

// A Renamer renames the processes in the packed states of one of the engine's workers.
type Renamer interface {
	// SetSymmetry gives the form of the states, which the other methods need. If reduce is
	// true, the worker's Pack and Image then give the representative of each state's orbit.
	SetSymmetry(form *Form, reduce bool) error
	// Structure passes the structure of a state to use, unless the state has no process.
	Structure(ctx context.Context, packed []byte, use func(*Structure)) error
	// Permute appends the image of a state to out. If the state has another number
	// of processes than p, it appends its representative.
	Permute(ctx context.Context, out, packed []byte, p Permutation) ([]byte, error)
}

// On returns the renamer of an *engine.Worker. Package engine sets it, so that
// these methods stay out of its public names.
var On func(worker io.Closer) Renamer
