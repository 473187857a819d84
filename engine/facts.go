package engine

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Fact is a row for [Engine.AddFacts].
type Fact struct {
	Args []term.Term // ground
	Pos  syntax.Pos  // for explanations; it may be zero
}

// AddFacts adds many facts to a predicate, which becomes dynamic. It does not keep
// their Args, so facts may use the same slice again. After an error, none has been added.
func (e *Engine) AddFacts(ctx context.Context, p term.Functor, facts iter.Seq2[Fact, error]) error {
	return e.write(ctx, func(r *replica, m *machine.Machine) error { return addFacts(r, m, p, facts) })
}

func addFacts(r *replica, m *machine.Machine, p term.Functor, facts iter.Seq2[Fact, error]) error {
	add, err := m.FactAdder(p)
	if err != nil {
		return err
	}
	const batch = 128 // facts, whose atoms are looked up together
	var args []term.Term
	var places []syntax.Pos
	flush := func() error {
		r.Return()
		defer r.pause()
		err := add(args, places)
		args, places = args[:0], places[:0]
		return err
	}
	r.pause() // the source of the facts may be slow
	defer r.Return()
	for fact, err := range facts {
		if err != nil {
			return err
		}
		if len(fact.Args) != p.Arity || slices.ContainsFunc(fact.Args, func(t term.Term) bool { return t == nil || !term.Ground(t) }) {
			return refusal(fact.Pos, fmt.Sprintf("a fact of %s needs %d ground arguments", syntax.Format(p.Indicator()), p.Arity))
		}
		if args, places = append(args, fact.Args...), append(places, fact.Pos); len(places) == batch {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}
