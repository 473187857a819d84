package numeric

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/numeric/internal/horn"
	"github.com/pleat/pleat/internal/search/numeric/internal/step"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// ErrUncertified says that the solver could not prove in the kernel what it had found to hold.
var ErrUncertified = errors.New("an invariant was found, but one of its cases could not be certified")

// A certifier remembers what a recorder's kernel has proved.
type certifier struct {
	definer
	claims map[*horn.Predicate][]*transform.Rule // each has its shape
	proofs map[*step.Lemma]certified
}

// A lemma is certified by a lemma of the kernel, for the sake of some invariant.
type certified struct {
	rule *transform.Rule
	by   *Invariant
}

func (inv *Invariant) earlier(l *step.Lemma) bool {
	c, ok := inv.prover.proofs[l]
	return ok && c.by != inv
}

// A certificate is the proof of one invariant, and of its claim.
type certificate struct {
	*Invariant
	*certifier
	meter   *budget.Meter
	options solver.Options
	// facts has the hypotheses and lemmas to be used of each call.
	facts map[*horn.Predicate][]*transform.Rule
}

// Certify returns the claim as a lemma of a kernel that has the prover's clauses, and no open block.
func (inv *Invariant) Certify(m *budget.Meter, r *proof.Recorder) (lemma *transform.Rule, err error) {
	known := &inv.prover.certifier
	if known.recorder != r {
		*known = certifier{definer{recorder: r, sets: map[string]term.Atom{}}, map[*horn.Predicate][]*transform.Rule{}, map[*step.Lemma]certified{}}
	}
	c := certificate{inv, known, m, inv.prover.options(), map[*horn.Predicate][]*transform.Rule{}}
	c.options.Program = program.New(program.FromKernel(r.Kernel()))
	if err = c.induction(); err == nil {
		lemma, err = c.conclusion()
	}
	if err != nil {
		r.Abandon()
		if known.err != nil { // it has names for sets that were never defined
			known.recorder = nil
		}
	}
	return lemma, err
}

// induction proves the conjuncts and shapes that the kernel does not have yet, in one block.
func (c *certificate) induction() error {
	fresh := map[*step.Predicate][]*step.Lemma{}
	for _, l := range c.proof.Basis(c.earlier)[1:] {
		if old, ok := c.proofs[l]; !ok {
			fresh[l.Pred] = append(fresh[l.Pred], l)
		} else if !slices.Contains(c.facts[l.Pred.Predicate], old.rule) {
			c.facts[l.Pred.Predicate] = append(c.facts[l.Pred.Predicate], old.rule)
		}
	}
	var open []*step.Predicate
	var claims []*transform.Rule
	var goals []*proof.Goal
	for _, p := range c.preds[1:] {
		if shaped := c.claims[p.Predicate]; shaped != nil && fresh[p] == nil {
			if c.facts[p.Predicate] == nil {
				c.facts[p.Predicate] = shaped[:1:1]
			}
			continue
		}
		clause := c.definer.claim(p, fresh[p])
		if c.err != nil {
			return c.err
		}
		claim, g, err := c.recorder.Claim(clause, 0)
		if err != nil {
			return err
		}
		c.facts[p.Predicate] = append(c.facts[p.Predicate], claim)
		open, claims, goals = append(open, p), append(claims, claim), append(goals, g)
	}
	if len(open) == 0 {
		return nil
	}
	for i, p := range open {
		if err := c.follow(goals[i], p.Plan, []int{0}, nil, true); err != nil {
			return err
		}
	}
	if err := c.recorder.Finish(); err != nil {
		return err
	}
	for i, p := range open {
		c.claims[p.Predicate] = append(c.claims[p.Predicate], claims[i])
		for _, l := range fresh[p] {
			c.proofs[l] = certified{claims[i], c.Invariant}
		}
	}
	return nil
}

func (c *certificate) conclusion() (*transform.Rule, error) {
	lemma, g, err := c.recorder.Claim(c.Invariant.claim)
	if err != nil {
		return nil, err
	}
	if err := c.follow(g, c.preds[0].Plan, positions(0, g.Len()), nil, false); err != nil {
		return nil, err
	}
	return lemma, c.recorder.Finish()
}

func positions(from, to int) (all []int) {
	for i := from; i < to; i++ {
		all = append(all, i)
	}
	return all
}

// follow unfolds some facts of g as the search did, uses what is known of the calls, and leaves the rest to the solver.
// The facts that are spent have been unfolded or have given their invariants, and would only make it expand them again.
func (c *certificate) follow(g *proof.Goal, plan *horn.Plan, facts, spent []int, counted bool) error {
	if plan == nil {
		return c.close(g, spent)
	}
	for i, callee := range plan.Calls {
		if callee != nil && c.options.Rules == nil {
			spent = append(spent, facts[i])
		}
		for _, known := range c.facts[callee] {
			spent = append(spent, g.Len())
			var err error
			if g, err = use(g, known, facts[i]); g == nil {
				return err
			}
		}
	}
	if plan.Cases == nil {
		return c.close(g, spent)
	}
	next, before := facts[len(plan.Calls)], g.Len()
	clauses := c.recorder.Kernel().Clauses(terms.Functor(g.Fact(next)))
	cases, err := g.Unfold(next, counted)
	for _, g := range cases {
		if err == nil {
			rest := append(positions(before, g.Len()), facts[len(plan.Calls)+1:]...)
			err = c.follow(g, plan.Cases[slices.Index(clauses, g.Case())], rest, append(spent, next), counted)
		}
	}
	return err
}

// use applies an invariant to a call, and unfolds it so that the call has its skeleton. It returns nil if that ends the goal.
func use(g *proof.Goal, invariant *transform.Rule, call int) (*proof.Goal, error) {
	fact, err := g.Fold(invariant, []int{call}, nil)
	if err != nil {
		return nil, err
	}
	if invariant.Head() == transform.False {
		return nil, g.Close()
	}
	cases, err := g.Unfold(fact, false)
	if len(cases) == 0 {
		return nil, err
	}
	return cases[0], nil
}

func (c *certificate) close(g *proof.Goal, spent []int) error {
	options := c.options
	options.Facts = slices.DeleteFunc(append([]int{}, positions(0, g.Len())...), func(at int) bool { return slices.Contains(spent, at) })
	closed, err := solver.Close(c.meter, g, options)
	if !closed && err == nil {
		return ErrUncertified
	}
	return err
}
