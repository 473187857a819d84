// Package hoare proves a Spec from candidate invariants, in the manner of Floyd and Hoare.
//
// A plan (plan.go) expands the calls of the goal's Proc. A callee is taken by its contract if
// the problem has one, is expanded in place if it has no loop and no recursion, and otherwise
// gets cuts of its own: one at its entry, and one at each loop head. Between cuts there is no
// loop, so each Check there is one query, in which the earlier Checks are assumed (query.go, coarse.go).
//
// The caller offers conjuncts for the cuts' Specs. Weeding (weed.go) assumes them all, and drops
// those that a call, a jump or a return does not give, as Houdini does. What is left stands for
// good, given that no Check fails. Each proved condition keeps its reason, the core of its query,
// and is asked again only if a part of that is dropped.
//
// When no Check is open, the reasons tell which conjuncts are needed (needs.go). The kernel proves
// just those Specs, by induction on the runs (certify.go), and takes in each expanded callee by a
// lemma (opening.go). Nothing here is trusted.
package hoare

import (
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A Problem is a Spec to be proved.
type Problem struct {
	Goal *logic.Spec // the statement of the same name
	// Contracts are the assumptions by which callees are taken. All other calls mean the body.
	Contracts []*logic.Spec
	Context   *smt.Context
	Lemmas    Lemmas // may be nil
}

// Lemmas is a source of facts about pure functions and theories.
type Lemmas interface {
	// Instances and Rules return what may help with a query on some formulas.
	Instances(effort int, formulas ...*logic.Expr) []smt.Instance
	Rules(formulas ...*logic.Expr) []solver.Rule
	// Establish proves those that were used. If it cannot, it never offers the failed ones again.
	Establish(used []smt.Instance, rules []solver.Rule) (ok bool, err error)
}

// A Proof has the cuts, their candidates, and the reasons that have been found so far.
type Proof struct {
	Problem
	// Cuts has callers before callees, and the goal's entry first.
	Cuts []*Cut
	// Effort is 0, 1 or 2. It says how hard queries are tried, and may be raised at any time.
	Effort int

	builder    *logic.Builder
	conditions map[*logic.Proc][]*logic.Expr // see paths
	plain      map[*logic.Expr]bool          // see isPlain
	applied    map[*logic.Proc]bool          // those that some formula has as functions
	standIns   logic.Subst                   // see coarsen
	order      []*edge                       // in which they are weeded
}

// New plans a proof. It has no candidates yet.
func New(m *budget.Meter, problem Problem) (*Proof, error) {
	p := &Proof{Problem: problem, builder: problem.Goal.Proc.Status.Builder,
		conditions: map[*logic.Proc][]*logic.Expr{}, plain: map[*logic.Expr]bool{}, applied: map[*logic.Proc]bool{}, standIns: logic.Subst{}}
	if err := p.plan(m); err != nil {
		return nil, err
	}
	return p, nil
}
