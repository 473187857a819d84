package tableau

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/transform"
)

// A node is a term of the goal: a constant, a compound or a variable. Equal constants are one node.
type node struct {
	constant term.Term
	name     term.Atom
	args     []*node

	born     *instance // of a variable: the clause that brought it
	variable term.Var  // its name there
	value    *node     // if it is bound
	by       *step     // that bound it

	// The values of an enumeration that it may have. For a variable they count only in their epoch.
	sort   *sort
	mask   values
	epoch  int
	number linear.Number // for a variable, its value in the latest solution
}

// A fact is a literal of the goal, or one that a fold can add.
type fact struct {
	*form
	negated bool
	done    bool // it has been unfolded on this branch
	args    []*node
	by      *step // that adds it
	at      int   // its position among the kernel's facts, once it is there

	// A derived fact is folded with a rule, or has none and is plainly true.
	// Its form and arguments may be missing, unless the premises do not determine it.
	derived  bool
	rule     *transform.Rule
	premises []*fact
}

func derive(rule *transform.Rule, premises ...*fact) *fact {
	return &fact{derived: true, rule: rule, premises: premises}
}

// giving says which fact f is.
func (f *fact) giving(form *form, args ...*node) *fact {
	f.form, f.args = form, args
	return f
}

// An instance is a clause whose body has become facts.
type instance struct {
	*rule
	by    *step // the unfolding, or nil for the claim
	facts []fact
}

func (n *node) resolved() *node {
	for n.value != nil {
		n = n.value
	}
	return n
}

func (n *node) isVariable() bool { return n.born != nil }

// same reports whether two terms are identical under the bindings.
func same(a, b *node) bool {
	if a, b = a.resolved(), b.resolved(); a == b {
		return true
	}
	return a.args != nil && a.name == b.name && slices.EqualFunc(a.args, b.args, same)
}

// fits is same for a pattern whose variables all have values.
func (t *pattern) fits(values []*node, n *node) bool {
	if t.args == nil {
		return same(t.leaf(values), n)
	}
	n = n.resolved()
	return n.name == t.name && allFit(t.args, values, n.args)
}

func allFit(ts []pattern, values, ns []*node) bool {
	for i := range ts {
		if len(ns) < len(ts) || !ts[i].fits(values, ns[i]) {
			return false
		}
	}
	return true
}

func (t *pattern) leaf(values []*node) *node {
	if t.ground != nil {
		return t.ground
	}
	return values[t.slot]
}

// build makes the term of a pattern. A variable that has no value yet is born in an instance.
func (t *pattern) build(values []*node, in *instance) *node {
	switch {
	case t.ground != nil:
		return t.ground
	case t.args != nil:
		return &node{name: t.name, args: buildAll(t.args, values, in)}
	case t.slot < 0:
		return &node{born: in, variable: t.variable}
	case values[t.slot] == nil:
		values[t.slot] = &node{born: in, variable: t.variable}
	}
	return values[t.slot]
}

func buildAll(ts []pattern, values []*node, in *instance) []*node {
	nodes := make([]*node, len(ts))
	for i := range ts {
		nodes[i] = ts[i].build(values, in)
	}
	return nodes
}

// unifyAll unifies the patterns of an instance with terms. Types rule out cycles.
func (g *goal) unifyAll(ts []pattern, values, ns []*node, in *instance) bool {
	for i := range ts {
		switch t, n := &ts[i], ns[i]; {
		case t.slot < 0:
		case t.args != nil && !n.resolved().isVariable():
			if n = n.resolved(); n.name != t.name || len(n.args) != len(t.args) || !g.unifyAll(t.args, values, n.args, in) {
				return false
			}
		case t.args == nil && t.ground == nil && values[t.slot] == nil:
			values[t.slot] = n
		case !g.unify(t.build(values, in), n, in.by):
			return false
		}
	}
	return true
}

func (g *goal) unify(a, b *node, by *step) bool {
	if a, b = a.resolved(), b.resolved(); a == b {
		return true
	}
	if !a.isVariable() {
		a, b = b, a
	}
	if a.isVariable() {
		a.value, a.by, g.trail = b, by, append(g.trail, a)
		return true
	}
	return a.args != nil && a.name == b.name && slices.EqualFunc(a.args, b.args, func(x, y *node) bool { return g.unify(x, y, by) })
}

// instantiate adds the body of an instance to the facts.
func (g *goal) instantiate(in *instance, values []*node) {
	in.facts = make([]fact, len(in.body))
	for i, l := range in.body {
		in.facts[i] = fact{form: l.form, negated: l.negated, args: buildAll(l.args, values, in), by: in.by}
		g.facts[l.kind] = append(g.facts[l.kind], &in.facts[i])
	}
}

// A mark is how many bindings a goal has, and how many facts of each kind.
type mark struct {
	trail int
	facts [kinds]int
}

func (g *goal) mark() (m mark) {
	m.trail = len(g.trail)
	for k, facts := range g.facts {
		m.facts[k] = len(facts)
	}
	return m
}

func (g *goal) restore(m mark) {
	for _, n := range g.trail[m.trail:] {
		n.value = nil
	}
	g.trail = g.trail[:m.trail]
	for k, n := range m.facts {
		g.facts[k] = g.facts[k][:n]
	}
}

// use marks a step as needed. nil stands for the claim.
func (s *step) use() {
	if s != nil {
		s.used = true
	}
}

// use marks the steps that add f or its premises.
func (f *fact) use() {
	f.by.use()
	for _, premise := range f.premises {
		premise.use()
	}
}

// pin marks all the steps that have made some terms what they are.
func pin(nodes ...*node) {
	for _, n := range nodes {
		for ; n.isVariable(); n = n.value {
			n.born.by.use()
			if n.value == nil {
				break
			}
			n.by.use()
		}
		pin(n.args...)
	}
}

// link marks the steps whose bindings make two terms the same.
func link(a, b *node) {
	for !b.leadsTo(a) && a.value != nil {
		a.by.use()
		a = a.value
	}
	for ; b != a && b.value != nil; b = b.value {
		b.by.use()
	}
	for i := 0; a != b && i < len(a.args); i++ {
		link(a.args[i], b.args[i])
	}
}

func (n *node) leadsTo(m *node) bool {
	for n != m && n != nil {
		n = n.value
	}
	return n == m
}
