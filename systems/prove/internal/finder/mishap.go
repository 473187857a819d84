package finder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// mishapSteps bounds the search for the goal that goes wrong in one state.
const mishapSteps = 200_000

// mishap returns the error for a state that refutes a proviso.
func (p *Finder) mishap(ctx context.Context, proviso *statement.Problem, state term.Term) error {
	prog := program.New(program.FromClauses(proviso.Clauses()))
	if err := p.wrongIn(budget.NewMeter(context.WithoutCancel(ctx)), prog, proviso, state); err != nil {
		return err
	}
	return fmt.Errorf("%s: %s goes wrong%s", p.file.Name, proviso.Subject, p.inState(proviso, state))
}

// wrongIn names the goal at which a proviso's subject goes wrong in a state, if it finds one.
func (p *Finder) wrongIn(m *budget.Meter, prog *program.Program, proviso *statement.Problem, state term.Term) error {
	body := proviso.Obligations[0].Body
	s := eval.Solver{Meter: m, Order: eval.Newest}
	s.Reset(term.Span(state), mishapSteps)
	if s.Decide(prog.Atoms(term.New(terms.Functor(body[len(body)-1]).Name, state))) != eval.True {
		return nil
	}
	for fold := range s.Derivation() {
		pred := prog.Of(fold.Head)
		id := transform.ClauseID{Predicate: pred.Functor, Number: 1 + slices.Index(pred.Clauses, fold.Clause)}
		if err := p.theory.Mishap(id); err != nil {
			return fmt.Errorf("%w%s%s", err, p.culprit(fold.Premises[len(fold.Premises)-1]), p.inState(proviso, state))
		}
	}
	return nil
}

// risks returns a further line for a reason: the first few places at which a proviso's subject could go wrong.
func (p *Finder) risks(proviso *statement.Problem) string {
	const most = 4
	var places []string
	numbers := map[term.Functor]int{}
	for _, c := range proviso.Clauses() {
		f := terms.Functor(c.Head)
		numbers[f]++
		mishap, ok := errors.AsType[*syntax.Error](p.theory.Mishap(transform.ClauseID{Predicate: f, Number: numbers[f]}))
		if !ok || slices.Contains(places, mishap.Pos.String()) {
			continue
		}
		if len(places) == most {
			places = append(places, "elsewhere")
			break
		}
		places = append(places, mishap.Pos.String())
	}
	if places == nil {
		return ""
	}
	return "\nthat could be at " + strings.Join(places, " or ")
}

// culprit shows the value in the last literal of a twin's clause, unless that is a zero divisor.
func (p *Finder) culprit(risk term.Term) string {
	atom, _ := transform.AtomOf(risk)
	args := term.Args(atom)
	if terms.Functor(atom).Name == transform.SameValue || !term.Ground(atom) {
		return ""
	}
	return ": " + p.brief(args[len(args)-1])
}

func (p *Finder) inState(proviso *statement.Problem, state term.Term) string {
	if proviso.System == nil {
		return ""
	}
	return "\n  in the reachable state " + p.brief(state)
}

func (p *Finder) brief(t term.Term) string {
	const most = 300
	text := syntax.Style{Ops: p.file.Ops, Quoted: true}.Format(t)
	if len(text) > most {
		return fmt.Sprintf("%.*s...", most, text)
	}
	return text
}
