package finder

import (
	"context"
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/transform/statement"
)

// initialEffort bounds the clauses that checkInitial tries, and the symbols in its goals.
const initialEffort = 200_000

// checkInitial refuses a system whose init/1 has no answer, since every property
// of it is true. That is undecidable, so it errs towards accepting.
func checkInitial(file string, p *statement.Problem) error {
	meter := func() *budget.Meter { return budget.NewMeter(context.Background()).Sub(initialEffort) }
	prog, init := program.New(program.FromClauses(p.Clauses())), term.New(p.System.Init.Name, term.Var(0))
	truth := eval.BreadthFirst(meter(), prog, init)
	if truth == eval.Undecided && !prog.Of(init).Definite() {
		s := eval.Solver{Meter: meter(), Order: eval.Constrained}
		s.Reset(1, initialEffort)
		truth = s.Decide(prog.Atoms(init))
	}
	if truth != eval.False {
		return nil
	}
	return fmt.Errorf("%s has no initial state: init/1 has no answer, so every property would be true", file)
}
