// Package facts tells the solver what it needs to know about recursive definitions: pure
// functions, term(x), and the predicates of theories. Nothing here is trusted.
//
// To the solver, Apply is an unknown function. For each query, [Facts.Instances] adds ground
// instances of lemmas about the runs that the query mentions (gather.go). A run is named by
// its Returns expression.
//
//   - A function equals its body, and meets its contract (definition.go). It returns if
//     some integer falls at each call (ending.go).
//   - If two runs differ, as those before and after a write may, then they differ at some
//     innermost call. That call is a witness, which the solver shows cannot exist (compare.go, frame.go).
//     For that it is told what holds of all the calls that a run reaches, and so of all that it
//     reads: they are old, they lie within bounds, they do not come back (reach.go).
//   - A recursion over a range is a quantifier, or a sum to which each element gives a share (fold.go).
//   - The term of a slice is a list, whose elements are the slice's (list.go).
//
// A run under a quantifier is taken at that quantifier's counterexample (quantifier.go).
// A theory's theorems and clauses are rules, which the solver instantiates itself (theory.go).
//
// Most lemmas are true by their form. One that is a guess is offered only once the solver has
// proved its inductive step. The kernel sees a lemma only if a proof uses it (prove.go, induction.go).
package facts

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
)

// Facts has the lemmas of one claim.
type Facts struct {
	meter   *budget.Meter
	claim   *golang.Claim
	builder *logic.Builder
	forms   *normal.Forms
	context *smt.Context
	stands  func(assumption string) bool

	definitions map[*logic.Proc]*definition
	avoiders    map[*logic.Proc]bool
	calls       map[*logic.Expr][]call // by the run that makes them
	lemmas      map[subject]*lemma
	stated      map[*smt.Lemma]*lemma
	promises    map[*logic.Expr]*logic.Expr // that arrays meet their sorts, by the array
	plain       map[*logic.Expr]bool        // whether an expression has no run and no atom
	paid        int                         // for how many of the builder's expressions
	theory      *theory
}

// New returns the facts of a claim. stands says whether a contract or a theorem has a proof.
func New(m *budget.Meter, claim *golang.Claim, context *smt.Context, stands func(assumption string) bool) *Facts {
	return &Facts{meter: m, claim: claim, builder: claim.Builder, forms: normal.New(claim.Builder), context: context, stands: stands,
		definitions: map[*logic.Proc]*definition{}, avoiders: map[*logic.Proc]bool{}, calls: map[*logic.Expr][]call{}, lemmas: map[subject]*lemma{}, stated: map[*smt.Lemma]*lemma{},
		promises: map[*logic.Expr]*logic.Expr{}, plain: map[*logic.Expr]bool{}}
}

// Instances returns what a query about some formulas may assume, of which the first denies its goal. An instance comes after those
// whose witnesses it mentions. More effort, up to 2, gives more. No block may be open.
func (f *Facts) Instances(effort int, formulas ...*logic.Expr) []smt.Instance {
	g := f.gathering(effort)
	f.paid = f.builder.Len()
	for i, formula := range formulas {
		// What a run reaches is of use only with the lemmas that compare runs.
		if f.isPlain(formula) || !normal.Has(formula, func(e *logic.Expr) bool { return f.avoiders[e.Proc] }) {
			continue
		}
		g.effort = max(effort, 1)
		for _, run := range f.survey(formula).runs {
			g.sources[run] = g.sources[run] || i > 0
		}
	}
	g.query(formulas)
	return g.instances
}

// spend pays for some steps, and for the expressions that have been made.
func (f *Facts) spend(steps int) error {
	made := f.builder.Len() - f.paid
	f.paid += made
	return f.meter.Spend(steps + exprCost*made)
}

// Rules returns the rules for a query about some formulas. No block may be open.
func (f *Facts) Rules(formulas ...*logic.Expr) []solver.Rule {
	if len(f.survey(formulas...).atoms) == 0 {
		return nil
	}
	return f.theories().rules
}

// Establish proves the lemmas of some instances, and sees that some rules stand. If one fails,
// it is not offered again. No block may be open.
func (f *Facts) Establish(instances []smt.Instance, rules []solver.Rule) (ok bool, err error) {
	for _, r := range rules {
		if !f.allStand(r.Lemma.Basis()) {
			f.theory.rules = slices.DeleteFunc(slices.Clone(f.theory.rules), func(other solver.Rule) bool { return other.Lemma == r.Lemma })
			return false, nil
		}
	}
	for _, in := range instances {
		if ok, err := f.establish(f.stated[in.Lemma]); !ok {
			return false, err
		}
	}
	return true, nil
}

func (f *Facts) allStand(assumptions []string) bool {
	return !slices.ContainsFunc(assumptions, func(name string) bool { return !f.stands(name) })
}

// A survey has the parts of some formulas that need lemmas, each once and in order.
type survey struct {
	runs  []*logic.Expr // that have no bound variable
	atoms []*logic.Expr
}

func (f *Facts) survey(formulas ...*logic.Expr) (s survey) {
	normal.Walk(func(e *logic.Expr) bool {
		if e.Op == logic.OpAtom {
			s.atoms = append(s.atoms, e)
		}
		if e.Proc != nil && e.Free == nil {
			if run := f.builder.Returns(e.Proc, e.Args...); !slices.Contains(s.runs, run) {
				s.runs = append(s.runs, run)
			}
		}
		return !f.isPlain(e)
	}, formulas...)
	return s
}

func (f *Facts) isPlain(e *logic.Expr) bool {
	plain, known := f.plain[e]
	if !known {
		plain = e.Proc == nil && e.Op != logic.OpAtom && !slices.ContainsFunc(e.Args, func(arg *logic.Expr) bool { return !f.isPlain(arg) })
		f.plain[e] = plain
	}
	return plain
}
