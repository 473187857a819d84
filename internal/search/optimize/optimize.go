// Package optimize does deforestation, tupling and specialisation by conjunctive
// partial deduction. docs/optimize.md describes it for users.
//
// It first makes a plan, apart from the kernel, whose steps cannot be taken back:
//
//   - Local control (unfold.go) unfolds a clause while that adds no choice.
//   - Global control (abstract.go) cuts each body that is left into conjunctions,
//     and gives each a definition, which is unfolded in its turn. A conjunction
//     that embeds an ancestor is split or generalised (generalise.go), so by Kruskal's
//     theorem the definitions are finitely many.
//   - Definitions that gain nothing are banned, and the plan is made again (gain.go).
//
// The kernel checks only that the answers stay. That a query still ends is up to the
// plan, which keeps to the conditions in ending.go.
//
// Then the kernel takes every step of the plan (apply.go), and of the tidying that
// follows (tidy.go). Nothing here is trusted: the result is read from the kernel.
//
// Two invariants make the kernel accept the plan. A definition has weight 0 and is
// unfolded at least once, so every fold meets the measure condition. And a source
// predicate changes only after all that unfold it, so each unfolding meets the
// clauses that the plan saw.
package optimize

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// The result may have maxGrowth times the symbols of the clauses that it comes
// from, and slack more.
const (
	maxGrowth = 8
	slack     = 200
)

func (s *source) allowance() int { return maxGrowth*s.size + slack }

// An Input is a file, as far as the search may see it.
type Input struct {
	Name  string
	Root  transform.Root
	Text  []syntax.Clause // for its table directives
	Taken []term.Functor  // no new predicate gets the name of one of these
}

// A Result is a program in which one predicate has the answers that it had.
type Result struct {
	proof.Program
	Tables map[term.Functor]bool // the predicates that need a table, and whether it is subsumptive
	Trace  io.WriterTo           // writes the steps, for replay
}

// Predicate optimizes p, which must be a predicate of the file that is not refused.
func Predicate(ctx context.Context, in Input, p term.Functor) (*Result, error) {
	src := in.Root.Source()
	if err := checkPredicate(in.Name, src, p); err != nil {
		return nil, err
	}
	names := newNamer(src, in.Taken)
	source, err := analyse(ctx, src.Clauses, p, tables(in.Text))
	if err != nil {
		return nil, err
	}
	if err := source.checkConditions(in.Text); err != nil {
		return nil, err
	}
	for i := 0; ; i++ {
		plan, err := makePlan(ctx, source, efforts[i])
		if err != nil {
			return nil, err
		}
		last := i == len(efforts)-1
		if plan.bloated() && !last {
			continue
		}
		out, err := plan.apply(ctx, in.Root, names)
		if err != nil {
			return nil, err
		}
		program, err := out.recorder.Program(p)
		if err != nil {
			return nil, err
		}
		if size(program.Theorem.Clauses()...) > source.allowance() && !last {
			continue
		}
		result := &Result{program, map[term.Functor]bool{}, out.recorder}
		tabled := map[term.Functor]tabling{}
		for q, own := range source.predicates {
			tabled[q] = own.table
		}
		maps.Copy(tabled, out.tabled)
		for q, how := range tabled {
			if how != untabled {
				result.Tables[q] = how == bySubsumption
			}
		}
		return result, nil
	}
}

func checkPredicate(file string, src transform.Source, p term.Functor) error {
	if why := src.Refused[p]; why != nil && !isHelper(p) {
		return why
	}
	known := map[term.Functor]bool{}
	for _, c := range src.Clauses {
		known[terms.Functor(c.Head)] = true
	}
	for q := range src.Refused {
		known[q] = true
	}
	var names, namesakes []string
	for q := range known {
		switch {
		case isHelper(q):
		case q == p:
			return nil
		case q.Name == p.Name:
			namesakes = append(namesakes, indicator(q))
		default:
			names = append(names, indicator(q))
		}
	}
	slices.Sort(names)
	hint := statement.Suggest(indicator(p), names)
	slices.Sort(namesakes)
	if namesakes != nil {
		hint = "; did you mean " + strings.Join(namesakes, " or ") + "?"
	}
	return fmt.Errorf("%s has no clause for %s%s", file, indicator(p), hint)
}
