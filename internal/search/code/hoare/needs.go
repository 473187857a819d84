package hoare

import (
	"errors"
	"maps"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/transform/golang/logic"
)

// ErrWithdrawn says that a lemma which was used has no proof. What rested on lemmas has
// become open again, so [Proof.Weed] and [Proof.Open] may find a way without it.
var ErrWithdrawn = errors.New("a lemma that the proof uses could not be proved")

// Needs are what the Checks rest on.
type Needs struct {
	Pre, Post map[*Cut][]*logic.Expr // the candidates that are used; Post is by entry
	Given     []*logic.Expr          // the conjuncts of the goal's Pre that are used
	Contracts []*logic.Spec

	reasons map[*Cut][]*reason
	used    map[*logic.Expr]bool // their hypotheses
}

// Needs follows the reasons from every Check, all of which must be proved, and has their lemmas established.
func (p *Proof) Needs(m *budget.Meter) (*Needs, error) {
	n := &Needs{Pre: map[*Cut][]*logic.Expr{}, Post: map[*Cut][]*logic.Expr{}, reasons: map[*Cut][]*reason{}, used: map[*logic.Expr]bool{}}
	for k := range p.conjuncts {
		k.needed = false
	}
	var queue []*conjunct
	var instances []smt.Instance
	var rules []solver.Rule
	use := func(c *Cut, r *reason) {
		n.reasons[c] = append(n.reasons[c], r)
		instances, rules = append(instances, r.instances...), append(rules, r.rules...)
		for _, h := range r.used {
			n.used[h.formula] = true
			if k := h.conjunct; k != nil && !k.needed {
				k.needed, queue = true, append(queue, k)
			}
		}
	}
	// That a callee's contract assumes a rule is no use of the rule, so those Checks come after Given is known.
	for _, ofRules := range []bool{false, true} {
		for _, c := range p.Cuts {
			for _, s := range c.Steps {
				if s.Contract != nil && !slices.Contains(n.Contracts, s.Contract) {
					n.Contracts = append(n.Contracts, s.Contract)
				}
				if s.Action == logic.Check && (s.Site.Kind == logic.Rule) == ofRules {
					use(c, s.reason)
				}
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			k := queue[0]
			if k.state == given {
				continue
			}
			for _, e := range k.owner.edges {
				if err := e.narrow(m, k); err != nil {
					return nil, err
				}
				use(e.from, e.reasons[k])
			}
		}
		if !ofRules {
			n.Given = p.Cuts[0].pre.formulas(func(k *conjunct) bool { return k.needed })
		}
	}
	inferred := func(k *conjunct) bool { return k.needed && k.state == standing }
	for _, c := range p.Cuts {
		n.Pre[c], n.Post[c] = c.pre.formulas(inferred), c.post.formulas(inferred)
	}
	return n, p.establish(instances, rules)
}

// narrow gives a conjunct a reason of its own, if it shares one with others.
func (e *edge) narrow(m *budget.Meter, k *conjunct) error {
	shared := e.reasons[k]
	if !shared.shared {
		return nil
	}
	// A core tends to have the earlier assumptions, so those that are needed anyway go first.
	var first, last []hypothesis
	for _, h := range shared.used {
		if h.conjunct != nil && !h.conjunct.needed {
			last = append(last, h)
		} else {
			first = append(first, h)
		}
	}
	found, err := e.from.prove(m, e.step, append(first, last...), e.from.Steps[e.step].When, e.subst.Apply(k.formula))
	if found.reason != nil {
		e.reasons[k] = found.reason
	}
	return err
}

func (p *Proof) establish(instances []smt.Instance, rules []solver.Rule) error {
	if len(instances)+len(rules) == 0 {
		return nil
	}
	if ok, err := p.Lemmas.Establish(instances, rules); ok || err != nil {
		return err
	}
	p.change(standing, pending)
	isCandidate := func(h hypothesis) bool { return h.conjunct != nil && h.conjunct.state != given }
	for _, c := range p.Cuts {
		c.query = nil // it keeps every rule that it was ever given
		for i := range c.Steps {
			s := &c.Steps[i]
			if s.reason != nil && (s.reason.hasLemmas() || slices.ContainsFunc(s.reason.used, isCandidate)) {
				s.reason = nil
			}
			if s.edge != nil {
				maps.DeleteFunc(s.edge.reasons, func(_ *conjunct, r *reason) bool { return r.hasLemmas() })
			}
		}
	}
	return ErrWithdrawn
}
