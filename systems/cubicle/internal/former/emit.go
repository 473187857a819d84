package former

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

func (t *translator) emit() []syntax.Clause {
	invariant := func(i int) term.Atom { return term.Atom(fmt.Sprint("invariant_", i+1)) }
	for i, r := range t.Invariants {
		t.claim(invariant(i), "breaks_"+invariant(i), r)
	}
	t.claim("safe", "unsafe", t.Unsafe[0])
	t.translate("init", t.Init)
	t.instance()
	for i, r := range t.Invariants {
		t.translate("breaks_"+invariant(i), r)
	}
	for _, r := range t.Unsafe {
		t.translate("unsafe", r)
	}
	for _, r := range t.Transitions {
		t.translate("trans", r)
	}
	if t.Transitions == nil {
		t.translate("trans", &model.Block{Name: "none", Pos: t.Init.Pos, Guard: model.False, Next: model.Each(t.Variables, func(v *model.Variable) expr { return v.Own })})
	}
	return append(t.main, t.helpers...)
}

func (t *translator) claim(name, bad term.Atom, r *model.Block) {
	property := term.New("property", name, term.New("ag", term.New("not", bad)))
	t.main = append(t.main, syntax.Clause{Term: term.New(":-", property), Pos: r.Pos})
}

func (t *translator) instance() {
	c := t.newClause()
	n, s, records := c.fresh("N"), c.fresh("S"), c.fresh("Ps")
	c.arguments = []term.Term{n, s}
	c.call("length", records, n)
	c.call("=", s, state(model.Each(t.cellsOf(nil), c.read), records))
	c.call("init", s)
	t.main = append(t.main, c.finish("instance"))
}

func state(globals []term.Term, records term.Term) term.Term {
	return term.New("s", append(slices.Clip(globals), records)...)
}

// translate adds the clauses for one block, and one that fails if it has no other.
func (t *translator) translate(name term.Atom, block *model.Block) {
	t.At, t.prefix = block.Pos, block.Name
	seen := map[string]bool{}
	t.eliminate(t.rule(block), func(r rule) {
		permutations(r.parameters, 0, func(order []term.Var) {
			if c := t.inOrder(r, order, block == t.Init); !c.dead && !seen[key(c)] {
				seen[key(c)] = true
				t.main = append(t.main, c.finish(name))
			}
		})
	})
	if len(seen) == 0 {
		c := t.newClause()
		c.arguments = []term.Term{c.fresh("S")}
		if block.Next != nil {
			c.arguments = append(c.arguments, term.Atom(block.Name), c.fresh("T"))
		}
		c.call("fail")
		t.main = append(t.main, c.finish(name))
	}
}

// permutations visits each order of the items that keeps the first few in place.
func permutations(items []term.Var, fixed int, visit func([]term.Var)) {
	if fixed == len(items) {
		visit(items)
	}
	for i := fixed; i < len(items); i++ {
		swapped := slices.Clone(items)
		swapped[fixed], swapped[i] = swapped[i], swapped[fixed]
		permutations(swapped, fixed+1, visit)
	}
}

// arrange decides the comparisons of processes in e. The parameters are in the
// given order, and this is another process, which has some of them before it.
func (t *translator) arrange(e expr, order []term.Var, before int) expr {
	rank := func(p term.Term) int {
		if p == this {
			return 2 * before
		}
		return 2*slices.Index(order, p.(term.Var)) + 1
	}
	return t.Rewrite(e, func(e expr) expr {
		switch model.Operator(e) {
		case "same": // of two variables, since same(P, P) is folded
			return model.False
		case "less":
			args := term.Args(e)
			return model.Boolean(rank(args[0]) < rank(args[1]))
		}
		return nil
	})
}

// inOrder returns the clause for a rule without quantifiers, whose parameters are in the given order.
func (t *translator) inOrder(r rule, order []term.Var, generate bool) *clause {
	c := t.newClause()
	guard := []expr{r.guard}
	for _, p := range order {
		guard = append(guard, t.Replace(r.all, this, p))
	}
	c.require(t.arrange(model.And(guard...), order, 0))
	if c.dead {
		return c
	}
	// of returns what the rule asks of a parameter, or of this.
	of := func(process term.Var, before int) stretch {
		at := func(e expr) expr { return c.known(t.arrange(t.Replace(e, this, process), order, before)) }
		s := stretch{condition: at(r.all), generate: generate}
		if r.next != nil {
			s.next = model.Each(r.next, at)
		}
		return s
	}

	var records []term.Term
	stretches := []stretch{of(this, 0)}
	for i, p := range order {
		records = append(records, c.records(p, of(p, 0))...)
		stretches = append(stretches, of(this, i+1))
	}
	globals := c.contents(t.cellsOf(nil), stretches[0])
	lists := model.Each([]string{"Ps", "Qs"}[:len(globals)], c.fresh)
	if generate {
		lists[0] = term.New(term.Cons, c.fresh("P"), lists[0])
		for _, p := range t.pointers {
			c.point(p, globals[0], lists[0])
		}
	}
	// In a given state it is the walk that finds the parameters' fields, so their tests come after it.
	tests := c.goals
	if !generate {
		c.goals = nil
	}
	c.follow(t.newWalk(stretches), records, lists)
	if !generate {
		c.goals = append(c.goals, tests...)
	}
	if r.pairs != model.True {
		c.everyPair(c.known(r.pairs), lists[0])
	}

	c.arguments = []term.Term{state(globals[0], lists[0])}
	if r.next != nil {
		c.arguments = append(c.arguments, term.Atom(r.name), state(globals[1], lists[1]))
		for _, p := range t.pointers {
			if r.next[p.Slot] == model.Anything {
				c.point(p, globals[1], lists[1])
			}
		}
	}
	return c
}

// key is the same for two lists of clauses if they differ only in names.
func key(clauses ...*clause) string {
	var k []byte
	for _, c := range clauses {
		t, _ := c.term("")
		k = term.AppendKey(k, t)
	}
	return string(k)
}

// define returns the name of a helper with the given clauses: an earlier one, or a
// new one like the name given.
func (t *translator) define(name string, clauses []*clause) term.Atom {
	clauses = slices.DeleteFunc(clauses, func(c *clause) bool { return c.dead })
	k := key(clauses...)
	if _, old := t.defined[k]; !old {
		t.defined[k] = term.Atom(t.taken.add(name))
		for _, c := range clauses {
			t.helpers = append(t.helpers, c.finish(t.defined[k]))
		}
	}
	return t.defined[k]
}
