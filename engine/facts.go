package engine

import (
	"context"
	"errors"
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
	return e.AddFactsIn(ctx, "", p, facts)
}

// AddFactsIn is AddFacts for a module's own predicate. The module may be loaded later.
func (e *Engine) AddFactsIn(ctx context.Context, module term.Atom, p term.Functor, facts iter.Seq2[Fact, error]) error {
	return e.write(ctx, func(r *replica, m *machine.Machine) error {
		add, err := m.FactAdder(module, p)
		if err != nil {
			return err
		}
		r.pause() // the source of the facts may be slow
		defer r.Return()
		return inBatches(p, facts, func(args []term.Term, places []syntax.Pos) error {
			r.Return()
			defer r.pause()
			return add(args, places)
		})
	})
}

// AddFacts is [Engine.AddFacts] within the transaction. The facts may come from its own queries.
func (tx *Tx) AddFacts(ctx context.Context, p term.Functor, facts iter.Seq2[Fact, error]) (err error) {
	added := false
	err = errPanic // unless the facts end
	defer func() {
		if err != nil && added {
			tx.turn <- struct{}{}
			defer tx.turn.give()
			tx.spoil(err)
		}
	}()
	return inBatches(p, facts, func(args []term.Term, places []syntax.Pos) error {
		return tx.with(ctx, func(_ *replica, m *machine.Machine) error {
			add, err := m.FactAdder("", p)
			if err != nil {
				return err
			}
			added = true
			return add(args, places)
		})
	})
}

// inBatches checks facts, and adds many at a time, since their atoms are then looked up together.
func inBatches(p term.Functor, facts iter.Seq2[Fact, error], add func(args []term.Term, places []syntax.Pos) error) error {
	if facts == nil {
		return errors.New("the sequence of facts is nil")
	}
	const batch = 128
	var args []term.Term
	var places []syntax.Pos
	for fact, err := range facts {
		if err != nil {
			return err
		}
		if len(fact.Args) != p.Arity || slices.ContainsFunc(fact.Args, isNotGround) {
			return refusal(fact.Pos, fmt.Sprintf("a fact of %s needs %d ground arguments", syntax.Format(p.Indicator()), p.Arity))
		}
		if args, places = append(args, fact.Args...), append(places, fact.Pos); len(places) == batch {
			if err := add(args, places); err != nil {
				return err
			}
			args, places = args[:0], places[:0]
		}
	}
	return add(args, places)
}

func isNotGround(t term.Term) bool {
	switch t.(type) {
	case term.Atom, term.Int: // nearly all cells
		return false
	}
	return new(termCheck).check(t) != nil || !term.Ground(t)
}
