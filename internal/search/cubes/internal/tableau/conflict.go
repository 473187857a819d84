package tableau

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// conflict closes the branch if its facts plainly contradict each other.
// If they do not, it leaves in each variable of an enumeration the values that it may have.
func (p *Prover) conflict() *step {
	p.epoch, p.solved = p.epoch+1, false
	for _, f := range p.facts[equation] {
		if f.negated && same(f.args[0], f.args[1]) {
			link(f.args[0], f.args[1])
			return end(reach, derive(p.irreflexive(), f))
		}
	}
	for _, k := range [...]kind{set, equation} {
		for _, f := range p.facts[k] {
			if s := p.narrow(f); s != nil {
				return s
			}
		}
	}
	for _, f := range p.facts[order] {
		switch a, b := f.args[0], f.args[1]; {
		case f.negated && p.precedes(a, b):
			return end(clash, p.chain(a, b), f)
		case !f.negated && p.precedes(a, a):
			return end(reach, derive(p.recorder.Law(transform.Irreflexivity), p.chain(a, a)))
		}
	}
	return nil
}

// restriction says which values of an enumeration a literal allows a term. The sort is nil if it is no such literal.
func restriction(f *form, negated bool, a, b *node) (x *node, s *sort, mask values) {
	x, s, mask = a.resolved(), f.sort, f.mask
	if f.kind == equation {
		if b = b.resolved(); b.constant == nil {
			x, b = b, x
		}
		if b.constant != nil {
			s, mask = b.sort, b.mask
		}
	}
	if s != nil && negated {
		mask = s.all.without(mask)
	}
	return x, s, mask
}

func (f *fact) restriction() (x *node, s *sort, mask values) {
	return restriction(f.form, f.negated, f.args[0], f.args[len(f.args)-1])
}

// domain returns the values that x may have.
func (p *Prover) domain(x *node, s *sort) values {
	if x.constant != nil || x.epoch == p.epoch {
		return x.mask
	}
	return s.all
}

func (p *Prover) narrow(f *fact) *step {
	x, s, mask := f.restriction()
	if s == nil {
		return nil
	}
	switch mask = mask.and(p.domain(x, s)); {
	case x.constant == nil && mask.empty():
		return end(reach, p.confine(x, s, nil))
	case x.constant == nil:
		x.mask, x.epoch = mask, p.epoch
	case mask.empty() && !f.negated:
		return p.unfold(f)
	case mask.empty():
		pin(f.args...)
		return end(clash, p.listed(f.form, x), f)
	}
	return nil
}

// listed derives that a constant is in a set.
func (p *Prover) listed(f *form, value *node) *fact {
	rules := p.clauses(f.functor)
	return derive(rules[slices.IndexFunc(rules, func(r *rule) bool { return r.head[0].ground == value })].source)
}

// confine derives a restriction on the variable x from those that are facts, or derives false if goal is nil.
func (p *Prover) confine(x *node, s *sort, goal *fact) *fact {
	claim, left, finite := transform.Clause{Head: transform.False}, s.all, false
	if goal != nil {
		_, _, mask := goal.restriction()
		claim.Head, left, finite = goal.general(), left.without(mask), goal.negated
	}
	var premises []*fact
	for !left.empty() {
		var best *fact
		rest := left
		for _, k := range [...]kind{set, equation} {
			for _, f := range p.facts[k] {
				if y, of, mask := f.restriction(); of != nil && y == x && !left.without(mask).empty() && (best == nil || left.and(mask).empty()) {
					best, rest = f, left.and(mask)
				}
			}
		}
		premises, claim.Body, left, finite = append(premises, best), append(claim.Body, best.general()), rest, finite || !best.negated
	}
	if !finite || premises == nil { // the lemma has to list the values, and to say which term it is about
		premises, claim.Body = append(premises, p.typing(x)), append(claim.Body, term.New(s.test.Name, term.Var(0)))
	}
	return derive(p.byCases(claim), premises...)
}

// general returns a restriction as a literal about the first variable, or about constants.
func (f *fact) general() term.Term {
	pin(f.args...)
	return f.literal(func(n *node) term.Term {
		if n = n.resolved(); n.constant != nil {
			return n.constant
		}
		return term.Var(0)
	})
}

// precedes reports whether the facts, and the order of the fixed processes, put a before b.
func (p *Prover) precedes(a, b *node) bool { return p.path(a, b, new([]*node)) != nil }

// path returns a chain of facts from a to b, the last first. Those between two constants are derived.
func (p *Prover) path(a, b *node, seen *[]*node) []*fact {
	if a = a.resolved(); slices.Contains(*seen, a) {
		return nil
	}
	*seen = append(*seen, a)
	links := p.facts[order]
	if i := slices.Index(p.fixed, a); i >= 0 {
		for _, later := range p.fixed[i+1:] {
			links = append(slices.Clip(links), derive(nil).giving(p.formOf(before), a, later))
		}
	}
	for _, f := range links {
		if !f.negated && same(f.args[0], a) && same(f.args[1], b) {
			return []*fact{f}
		}
	}
	for _, f := range links {
		if !f.negated && same(f.args[0], a) {
			if rest := p.path(f.args[1], b, seen); rest != nil {
				return append(rest, f)
			}
		}
	}
	return nil
}

// chain derives that a precedes b.
func (p *Prover) chain(a, b *node) (whole *fact) {
	pin(a, b)
	for _, f := range p.path(a, b, new([]*node)) {
		pin(f.args...)
		if whole != nil {
			f = derive(p.recorder.Law(transform.Transitivity), f, whole)
		}
		whole = f
	}
	return whole
}

// source finds why x has a type: it is a part of the state, or a fact tests it, or it is read from an array.
func (p *Prover) source(x *node) (t term.Functor, part int, f *fact) {
	for i, t := range p.layout.Tests {
		if t.Name != "" && same(p.parts[i+1], x) {
			return t, i, nil
		}
	}
	for _, k := range [...]kind{test, set} {
		for _, f := range p.facts[k] {
			if !f.negated && same(f.args[0], x) && (k == test || f.functor == f.sort.test) {
				return f.functor, 0, f
			}
		}
	}
	for _, f := range p.facts[read] {
		if same(f.args[2], x) && f.args[0].resolved().isVariable() {
			return p.layout.Elements[p.typeOf(f.args[0])], 0, f
		}
	}
	return t, 0, nil
}

// typedArray derives that an array passes its test, also if it has been written to.
func (p *Prover) typedArray(x *node) *fact {
	write := x.resolved()
	if write.isVariable() {
		return p.typing(x)
	}
	pin(x)
	array := p.typedArray(write.args[0])
	f := derive(p.clause(array.functor, 1), array).giving(array.form, x)
	switch element, value := p.layout.Elements[array.functor], write.args[2].resolved(); {
	case element.Name == "":
	case value.sort != nil:
		f.premises = append(f.premises, p.listed(p.formOf(element), value))
	default:
		f.premises = append(f.premises, p.typing(value))
	}
	return f
}

// typeOf returns the test that x passes, or the zero value.
func (p *Prover) typeOf(x *node) term.Functor {
	t, _, _ := p.source(x)
	return t
}

// typing derives that x passes its test.
func (p *Prover) typing(x *node) *fact {
	t, part, f := p.source(x)
	switch {
	case t.Name == "":
		check(ErrOpen)
	case f == nil:
		link(p.parts[part+1], x)
		return derive(p.typedPart(part), p.state).giving(p.formOf(t), x)
	case f.kind == read:
		link(f.args[2], x)
		array := p.typing(f.args[0])
		return derive(p.typedCell(array.functor), f, array).giving(p.formOf(t), x)
	}
	link(f.args[0], x)
	return f
}
