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
// plan, which keeps to the conditions in ending.go, and for goals that it cannot unfold
// to those in goals.go and numbers.go.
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
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/verbatim"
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
	Text  []syntax.Clause
	Taken []term.Functor // no new predicate gets the name of one of these
	// Verbatim is the file's reading by that package, or nil if the predicate depends only on definite clauses.
	Verbatim *verbatim.File
	// Root returns what the kernel starts from. Only in the verbatim reading are goals decided.
	Root func(decided []term.Term) (transform.Root, error)
}

// A Result is a program in which one predicate has the answers that it had.
type Result struct {
	proof.Program
	Tables    map[term.Functor]bool // the predicates that need a table, and whether it is subsumptive
	Decided   []term.Term           // the goals that the root was asked for with
	Trace     io.WriterTo           // writes the steps, for replay
	Unchanged string                // why the program is the source's, if it is
}

// Predicate optimizes p, which must be a predicate of the file that is not refused.
func Predicate(ctx context.Context, in Input, p term.Functor) (*Result, error) {
	root, err := in.Root(nil)
	if err != nil {
		return nil, err
	}
	src := root.Source()
	if err := checkPredicate(in, src, p); err != nil {
		return nil, err
	}
	names, tabled := newNamer(src, in), tables(in.Text)
	if in.Verbatim != nil {
		src.Clauses, tabled = in.Verbatim.Clauses(), nil
	}
	source, err := analyse(ctx, src.Clauses, p, tabled, in.Verbatim)
	if err != nil {
		return nil, err
	}
	left := efforts
	if in.Verbatim != nil && in.Verbatim.Unsettled(p) != nil {
		left = efforts[len(efforts)-1:]
	}
	for ; ; left = left[1:] {
		last := len(left) == 1
		plan, err := makePlan(ctx, source, left[0])
		if err != nil {
			return nil, err
		}
		if plan.bloated() && !last {
			continue
		}
		result, bloated, err := plan.result(ctx, in, names)
		if err != nil {
			return nil, err
		}
		if !bloated || last {
			return result, budget.Err(ctx)
		}
	}
}

// result carries out the plan, and reports whether the program has grown too much.
func (p *plan) result(ctx context.Context, in Input, names namer) (_ *Result, bloated bool, err error) {
	result := &Result{Tables: map[term.Functor]bool{}}
	for _, d := range p.decided() {
		result.Decided = append(result.Decided, d.goal)
	}
	root, err := in.Root(result.Decided)
	if err != nil {
		return nil, false, err
	}
	out, err := p.apply(ctx, root, names)
	if err != nil {
		return nil, false, err
	}
	if result.Program, err = out.recorder.Program(p.root); err != nil {
		return nil, false, err
	}
	result.Trace = out.recorder
	total := 0
	for _, q := range out.live() {
		if how := out.tabled[q]; how != untabled {
			result.Tables[q] = how == bySubsumption
		}
		for _, c := range out.clauses(q) {
			total += size(c.Clause())
		}
	}
	if p.file != nil && p.file.Unsettled(p.root) != nil {
		result.Unchanged = p.file.Unsettled(p.root).Error() + ", so the file stays as it is"
	} else if p.idle() && !out.dropped {
		result.Unchanged = p.whyIdle()
	} else if p.file != nil {
		if written, err := p.file.Write(p.root, result.Theorem.Clauses()); err == nil && written.Rewritten == nil {
			result.Unchanged = "a goal that stays as it is leads to each predicate that could gain, and may depend on the order of its answers"
		}
	}
	return result, total > p.allowance(), nil
}

func checkPredicate(in Input, src transform.Source, p term.Functor) error {
	if why := src.Refused[p]; why != nil && !isHelper(p) {
		return why
	}
	if in.Verbatim != nil && in.Verbatim.Opaque(p) != nil && isHelper(p) {
		return in.Verbatim.Opaque(p)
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
	return fmt.Errorf("%s has no clause for %s%s", in.Name, indicator(p), hint)
}
