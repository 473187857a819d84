// Package system sees a transition system in a problem, however that is written.
//
// A linear recursion is a chain: one clause with no call, any number with one, and
// last the claim's own body. The arguments of the calls along the chain are the
// states, and the other goals of a clause are the condition of a step. The chain can
// be read upwards, as reach(T) :- reach(S), trans(S, T) is meant, or downwards, as
// unsafe(S) :- trans(S, T), unsafe(T) is. Each reading is a [View].
//
// loop.go finds the recursion, wrapper.go unfolds the claim as far as that, chain.go reads
// it, and view.go names init, trans and the rest, with the program's own predicates where it has them. bridge.go takes a
// proof about the view back to the claim, and instance.go and refute.go a run.
package system

import (
	"slices"

	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Finder finds the systems in the problems of one file.
type Finder struct {
	recorder *proof.Recorder
	kernel   *transform.Kernel
	program  *program.Program
	cycles   map[*program.Component]*cycle
	cores    map[string]*core // by their clauses, so that claims about one system share its names
}

// NewFinder returns a finder for the program of a recorder.
func NewFinder(recorder *proof.Recorder) *Finder {
	k := recorder.Kernel()
	return &Finder{recorder, k, program.New(program.FromKernel(k)), map[*program.Component]*cycle{}, map[string]*core{}}
}

// Definite reports whether a problem depends on no given literal.
func (f *Finder) Definite(p *statement.Problem) bool { return f.program.Definite(p.Statement) }

// Views returns the readings of a problem as an invariant, the likelier first. loops
// is false if its recursion only takes terms apart, so that induction suits it better.
func (f *Finder) Views(p *statement.Problem) (views []*View, loops bool) {
	c, loops := f.chainOf(p)
	if c == nil {
		return nil, false
	}
	for _, upwards := range []bool{true, false} {
		v := f.view(p, c, upwards)
		if v == nil {
			continue
		}
		views = append(views, v)
		if v.core.native {
			break
		}
	}
	return slices.Clip(views), loops && len(views) > 0 && views[0].forgetsLogs
}
