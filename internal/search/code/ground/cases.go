package ground

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/linear/certify"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/lower"
)

// maxValues is the most values of one variable that get a case each.
const maxValues = 1100

// byCases closes a goal in which no pending operation has all its inputs. It takes the values of a bounded
// variable one by one. To reveal the bounds it unfolds tests whose outcome is known, and to do without
// them it unfolds reads, which gives a case for each cell of the array and one for all the rest.
func (d *denial) byCases(g *proof.Goal, pending []int) error {
	find := func(wanted func(op *lower.Definition, atom *term.Compound) bool) int {
		return slices.IndexFunc(pending, func(at int) bool {
			atom := g.Fact(at)
			return !transform.Given(atom) && wanted(d.lowered.Of(atom), atom.(*term.Compound))
		})
	}
	next := find(func(op *lower.Definition, atom *term.Compound) bool {
		return op != nil && isLook(op) && term.Ground(atom.Arg(0))
	})
	if next >= 0 {
		return d.unfold(g, pending[next], without(pending, next), false)
	}
	if done, err := d.byValues(g, pending); done || err != nil {
		return err
	}
	reads := 0 // and other atoms that are more than tests
	for _, at := range pending {
		atom := g.Fact(at)
		if op := d.lowered.Of(atom); !transform.Given(atom) && (op == nil || op.Kind > lower.Truth || op.Kind == lower.Formula) {
			reads++
		}
	}
	isRead := func(op *lower.Definition, atom *term.Compound) bool {
		return op != nil && op.Kind == lower.Select && term.Ground(atom.Arg(0))
	}
	for _, wanted := range []func(*lower.Definition, *term.Compound) bool{
		func(op *lower.Definition, atom *term.Compound) bool { return reads == 1 && isRead(op, atom) },
		func(op *lower.Definition, atom *term.Compound) bool {
			if op == nil || op.Kind != lower.Truth {
				return false
			}
			outcome := atom.Arg(atom.Arity() - 1)
			return term.Ground(outcome) || g.Find(transform.Negate(term.New("=", outcome, lower.True))) >= 0
		},
		isRead,
		func(op *lower.Definition, _ *term.Compound) bool {
			return op == nil || op.Kind != lower.Apply && op.Kind != lower.Fill && op.Kind != lower.BitAnd
		},
	} {
		if next = find(wanted); next >= 0 && d.guesses > 0 && g.Len() < maxFacts {
			d.guesses--
			return d.unfold(g, pending[next], without(pending, next), false)
		}
	}
	return ErrUncertified
}

// maxFacts ends the unfolding of a theory's predicate whose arguments never become ground.
const maxFacts = 2000

// byValues closes a goal if its comparisons are contradictory, or give some variable few values.
func (d *denial) byValues(g *proof.Goal, pending []int) (done bool, err error) {
	facts := comparisons(g, pending)
	var literals, results, variables []term.Term
	for _, at := range pending {
		literal := g.Fact(at)
		if op := d.lowered.Of(literal); op != nil && !transform.Given(literal) {
			results = append(results, term.Args(literal)[inputs(op):]...)
		} else if isPlain(literal) {
			literals = append(literals, literal)
		}
		if guard, ok := term.As(literal, transform.Integer, 1); ok {
			variables = append(variables, guard.Arg(0))
		}
	}
	if !slices.ContainsFunc(facts, func(at int) bool { return terms.Callee(g.Fact(at)) != terms.Equals }) {
		return false, nil
	}
	decision := certify.Decide(d.meter, literals)
	if decision.Result == linear.Infeasible {
		return certify.Close(d.meter, g, facts)
	}
	for _, x := range variables {
		value, ok := decision.Values[x.(term.Var)]
		if !ok || terms.Contains(term.List(results...), x) {
			continue
		}
		if least, few := d.least(literals, x, value); few {
			return true, d.enumerate(g, pending, x, least)
		}
	}
	return false, d.meter.Err()
}

// least returns the least value that some literals allow a variable, given one that they do, if they allow it few.
func (d *denial) least(literals []term.Term, x term.Term, some linear.Number) (least linear.Number, few bool) {
	excluded := func(a, b term.Term) bool {
		return certify.Contradictory(d.meter, append(slices.Clip(literals), term.New(transform.AtMost, a, b)))
	}
	below := some.Sub(linear.Int(maxValues))
	if !excluded(some.Add(linear.Int(maxValues)).Term(), x) || !excluded(x, below.Term()) {
		return some, false
	}
	for step := linear.Int(1); some.Sub(below).Cmp(linear.Int(1)) > 0; step = some.Sub(below).Div(linear.Int(2)).Floor() {
		if middle := some.Sub(step); excluded(x, middle.Term()) {
			below = middle
		} else {
			some = middle
		}
	}
	return some, true
}

// enumerate closes a goal by a case for each value of x, from the least upwards.
func (d *denial) enumerate(g *proof.Goal, pending []int, x term.Term, value linear.Number) error {
	facts := comparisons(g, pending)
	reasons := facts
	for range 2 * maxValues {
		side, err := g.Split(term.New(transform.AtMost, x, value.Term()))
		if err != nil {
			return err
		}
		bound := g.Len() - 1
		if side, err = d.pin(side, x, value.Term(), append(slices.Clip(reasons), bound)); err != nil {
			return err
		}
		if err := d.exhaust(side, slices.Clone(pending)); err != nil {
			return err
		}
		reasons, value = append(slices.Clip(facts), bound), value.Add(linear.Int(1))
		if closed, err := certify.Close(d.meter, g, reasons); closed || err != nil {
			return err
		}
	}
	return cmp.Or(d.meter.Err(), ErrUncertified)
}
