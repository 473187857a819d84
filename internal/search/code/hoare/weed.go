package hoare

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform/golang/logic"
)

// Weed drops candidates until every edge gives those that are left. They then stand for good.
// After an error it may be called again, and goes on.
func (p *Proof) Weed(m *budget.Meter) error {
	if p.order == nil {
		p.orderFunction(p.Cuts[0], map[*Cut]bool{})
	}
	for i := 0; i < len(p.order); i++ {
		changed, err := p.order[i].weed(m)
		if err != nil {
			return err
		}
		if changed {
			i = -1
		}
	}
	p.change(pending, standing)
	return nil
}

func (p *Proof) change(from, to state) {
	for k := range p.conjuncts {
		if k.state == from {
			k.state = to
		}
	}
}

// conjuncts yields those of every Pre and Post.
func (p *Proof) conjuncts(yield func(*conjunct) bool) {
	for _, c := range p.Cuts {
		for _, k := range slices.Concat(c.pre.all, c.post.all) {
			if !yield(k) {
				return
			}
		}
	}
}

// orderFunction lists edges much as a run meets them, and a loop's own before those that
// leave it. So what an edge assumes has mostly been weeded by the time that it is looked at.
func (p *Proof) orderFunction(entry *Cut, seen map[*Cut]bool) {
	if !seen[entry] {
		p.orderCut(entry, seen)
		p.order = append(p.order, entry.post.edges...)
	}
}

func (p *Proof) orderCut(c *Cut, seen map[*Cut]bool) {
	seen[c] = true
	var onward []Step
	for _, s := range c.Steps {
		switch {
		case s.Target == nil:
		case s.Action == logic.Call:
			p.order = append(p.order, s.edge)
			p.orderFunction(s.Target, seen)
		case seen[s.Target]:
			p.order = append(p.order, s.edge)
		default:
			onward = append(onward, s)
		}
	}
	for _, s := range onward {
		p.order = append(p.order, s.edge)
	}
	for _, s := range onward {
		if !seen[s.Target] {
			p.orderCut(s.Target, seen)
		}
	}
}

// weed finds a reason for each pending conjunct of the target, or drops it.
func (e *edge) weed(m *budget.Meter) (changed bool, err error) {
	for {
		var plain, hard []*conjunct
		for _, k := range e.target.all {
			switch {
			case k.state != pending || e.reasons[k].valid():
			case e.keeps(k):
			case e.from.proof.isPlain(k.formula):
				plain = append(plain, k)
			default:
				hard = append(hard, k)
			}
		}
		if plain == nil && hard == nil {
			return changed, m.Spend(20 * len(e.target.all))
		}
		batch := plain
		if plain == nil {
			batch = hard[:1]
		}
		lost, err := e.sift(m, batch, append(plain, hard...))
		if err != nil {
			return changed, err
		}
		changed = changed || lost
	}
}

// keeps reports whether a conjunct passes along the edge unchanged, and records that as its reason.
func (e *edge) keeps(k *conjunct) bool {
	formula := e.subst.Apply(k.formula)
	same := e.from.pre.index[formula]
	if same == nil {
		same = e.from.Entry.pre.index[formula]
	}
	switch {
	case formula == formula.Builder.True:
		e.reasons[k] = &reason{}
	case same != nil && same.state != dropped:
		e.reasons[k] = &reason{used: []hypothesis{{formula: formula, conjunct: same}}}
	default:
		return false
	}
	return true
}

// sift tries to prove a batch of conjuncts at once. A model drops all the plain ones that it breaks.
// If that is none, each is tried alone.
func (e *edge) sift(m *budget.Meter, batch, open []*conjunct) (lost bool, err error) {
	formulas := make([]*logic.Expr, len(batch))
	for i, k := range batch {
		formulas[i] = e.subst.Apply(k.formula)
	}
	c := e.from
	when := c.Steps[e.step].When
	found, err := c.prove(m, e.step, c.hypotheses(e.step, when, pending), when, c.proof.builder.And(formulas...))
	if err != nil {
		return false, err
	}
	if found.reason != nil {
		found.reason.shared = len(batch) > 1
		for _, k := range batch {
			e.reasons[k] = found.reason
		}
		return false, nil
	}
	for _, k := range open {
		if found.model == nil {
			break
		}
		if truth, known := found.model.Holds(e.subst.Apply(k.formula)); known && !truth && c.proof.isPlain(k.formula) {
			k.state, lost = dropped, true
		}
	}
	if len(batch) == 1 {
		batch[0].state, lost = dropped, true
	}
	if lost {
		return true, nil
	}
	for _, k := range batch {
		if k.state != pending {
			continue
		}
		fell, err := e.sift(m, []*conjunct{k}, open)
		lost = lost || fell
		if err != nil {
			return lost, err
		}
	}
	return lost, nil
}
