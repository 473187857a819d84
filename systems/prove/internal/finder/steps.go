package finder

import (
	"context"
	"math/rand/v2"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/internal/lint"
)

// The bounds on the search for the rows of tables of steps.
const (
	stepSymbols = 2_000_000 // of the successors that it looks at
	stepPolls   = 100       // of the engine in one state; it polls every few thousand calls
	stepMemory  = 64 << 20
)

// idleSteps warns of the rows, in tables of steps, that fire neither in some reachable
// states nor in many others beyond them. It says nothing if the engine cannot run the model.
func (p *Finder) idleSteps(ctx context.Context, trans term.Functor, states []term.Term) []systems.Warning {
	steps := lint.Read(p.file).Steps(trans)
	if steps.AllFired() || len(states) == 0 {
		return nil
	}
	e := engine.New(engine.Options{Memory: stepMemory})
	defer e.Close()
	e.Ops().Adopt(p.file.Ops)
	if e.Load(ctx, p.file.Clauses) != nil || e.Load(ctx, steps.Clauses) != nil {
		return nil
	}
	random, seen, symbols := rand.New(rand.NewPCG(1, 2)), map[string]bool{}, 0
	for given := len(states); len(states) > 0 && !steps.AllFired() && (given > 0 || symbols < stepSymbols); given-- {
		// The given states come first. Then the newest are preferred, so as to get far from them.
		i := len(states) - 1 - random.IntN(min(len(states), 8))
		if given > 0 {
			i = given - 1
		} else if random.IntN(100) == 0 {
			i = random.IntN(len(states))
		}
		s := states[i]
		states[i], states = states[len(states)-1], states[:len(states)-1]
		rows, err := e.Solve(budget.Ration(ctx, stepPolls), term.New(lint.MovesName, s, term.Var(0), term.Var(1)))
		if err != nil {
			return nil
		}
		for limit := symbols + stepSymbols; rows.Next(); {
			next := rows.Terms()[0]
			symbols += term.Size(next)
			if symbols > limit || !term.Ground(next) {
				return nil
			}
			used, _ := term.Items(rows.Terms()[1])
			for _, row := range used {
				steps.Fire(int(row.(term.Int)))
			}
			if key := string(term.AppendKey(nil, next)); !seen[key] {
				seen[key], states = true, append(states, next)
			}
		}
		rows.Close()
		if rows.Err() != nil {
			return nil
		}
	}
	return steps.Idle(" in the states that were sampled")
}
