package tableau

import (
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	// maxDepth ends a branch on which quantifiers keep asking for new processes.
	maxDepth = 2000
	// stepTime is the nanoseconds for planning a step, and for the kernel to take it.
	stepTime = 3000
)

// A step is the plan for a goal.
type step struct {
	verb     verb
	used     bool    // by the branch in hand
	size     int     // the steps of the plan
	facts    []*fact // see [verb]
	branches []branch
}

type verb uint8

const (
	unfold verb = iota // the one fact
	split              // on the two facts, which are a literal and its negation, with a branch for each
	reach              // the one fact, which is false or the head
	clash              // of the two facts, which are an atom and its negation
	sum                // of the facts, which are comparisons and the tests of their variables
)

type branch struct {
	*instance       // of an unfolding
	plan      *step // nil for a cube that is untouched
}

// end returns a step that closes the branch.
func end(v verb, facts ...*fact) *step {
	for _, f := range facts {
		f.use()
	}
	return &step{verb: v, size: 1, facts: facts}
}

// solve plans the rest of the branch. If it has just chosen a cube, the step most likely leaves that cube alone.
func (p *Prover) solve(chosen bool) *step {
	check(p.meter.Spend(stepTime))
	if p.depth++; p.depth > maxDepth {
		check(ErrOpen)
	}
	defer func() { p.depth-- }()
	if s := p.conflict(); s != nil {
		return s
	}
	if chosen && len(p.covers) > 0 {
		m := matcher{Prover: p, best: candidate{cost: 1}}
		if m.cube(p.covers[0]); m.best.rule != nil {
			return p.pursue(m.best)
		}
	}
	if f := p.forced(); f != nil {
		return p.unfold(f)
	}
	if s := p.count(); s != nil {
		return s
	}
	best := p.choose()
	if f := p.pending(); f != nil && best.cost > 0 {
		return p.unfold(f)
	}
	if best.rule != nil {
		return p.pursue(best)
	}
	return p.unfold(p.lastResort())
}

// forced returns a fact to unfold before the others can be compared, or nil.
func (p *Prover) forced() *fact {
	for _, f := range p.facts[equation] {
		if !f.negated && !same(f.args[0], f.args[1]) {
			return f
		}
	}
	reads := p.facts[read]
	for i, f := range reads {
		if !f.args[0].resolved().isVariable() {
			if !f.done {
				return f
			}
			continue
		}
		for _, g := range reads[:i] {
			if same(f.args[0], g.args[0]) && same(f.args[1], g.args[1]) && !same(f.args[2], g.args[2]) {
				return derive(p.functional(), f, g).giving(p.formOf(terms.Equals), f.args[2], g.args[2])
			}
		}
	}
	for _, f := range p.facts[call] {
		if !f.done && !f.negated && f.functor == p.Cubes {
			return f
		}
	}
	for _, f := range p.facts[member] {
		if !f.done && !f.negated && !f.args[1].resolved().isVariable() && f.args[0].resolved().constant == nil {
			return f
		}
	}
	return nil
}

// pending returns a fact that stands for several cases, or nil. The newest is the likeliest to matter.
func (p *Prover) pending() *fact {
	for i := len(p.facts[call]) - 1; i >= 0; i-- {
		if f := p.facts[call][i]; !f.done && !f.negated && f != p.state {
			return f
		}
	}
	for _, f := range p.facts[order] {
		if f.negated && !same(f.args[0], f.args[1]) && !p.precedes(f.args[1], f.args[0]) {
			lemma, form := p.notBefore()
			return derive(lemma, f).giving(form, f.args...)
		}
	}
	return nil
}

// lastResort returns a fact that tells what few cases need: that there is a process, or that an enumeration is finite.
func (p *Prover) lastResort() *fact {
	for _, f := range p.facts[equation] {
		if x := f.args[0].resolved(); f.negated && x.isVariable() && f.args[1].resolved().isVariable() {
			if t := p.typeOf(x); t.Name != "" && p.formOf(t).kind == set {
				return p.typing(x)
			}
		}
	}
	if p.state.done || len(p.facts[member]) > 0 {
		check(ErrOpen)
	}
	return p.state
}

// untouched reports whether a cube says of a state just what it says of the goal's. Most steps leave most cubes so.
func (p *Prover) untouched(cube *rule, state *node) bool {
	parts := cube.head[0].args
	for i := range parts {
		if parts[i].slot >= 0 && state.args[i] != p.parts[i] {
			return false
		}
	}
	return p.Head != transform.False
}

// unfold plans a branch for each clause that unifies with f.
func (p *Prover) unfold(f *fact) *step {
	s := &step{verb: unfold, size: 1, facts: []*fact{f}}
	start, covers, isCube := p.mark(), p.covers, f.functor == p.Cubes
	f.done = true
	defer func() { f.done, p.covers = false, covers }()
	for i, r := range p.clauses(f.functor) {
		if isCube && p.untouched(r, f.args[0]) {
			s.branches, s.size = append(s.branches, branch{}), s.size+1
			continue
		}
		in, values := &instance{rule: r, by: s}, make([]*node, r.slots)
		if !p.unifyAll(r.head, values, f.args, in) {
			p.restore(start)
			continue
		}
		if isCube {
			p.covers = p.Covers(i)
		}
		p.instantiate(in, values)
		s.used = false
		plan := p.solve(isCube)
		p.restore(start)
		if !s.used {
			return plan
		}
		s.branches, s.size = append(s.branches, branch{in, plan}), s.size+plan.size
	}
	f.use()
	pin(f.args...)
	for _, premise := range f.premises {
		if premise != p.state {
			pin(premise.args...)
		}
	}
	return s
}

// split plans a branch for the negation of a literal, and then one for the literal, which is the likelier to end soon.
func (p *Prover) split(l *literal, args []*node) *step {
	s, start := &step{verb: split, size: 1}, p.mark()
	for _, sign := range [...]bool{!l.negated, l.negated} {
		f := &fact{form: l.form, negated: sign, args: args, by: s}
		p.facts[f.kind] = append(p.facts[f.kind], f)
		s.used = false
		plan := p.solve(false)
		p.restore(start)
		if !s.used {
			return plan
		}
		s.facts, s.branches, s.size = append(s.facts, f), append(s.branches, branch{plan: plan}), s.size+plan.size
	}
	pin(args...)
	return s
}
