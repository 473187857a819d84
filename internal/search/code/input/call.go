package input

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A call is a step that chooses what an unwritten function does: its results, and what it leaves in memory.
// Those are made as a state's parameters are, with genes of their own for each call in a run.
type call struct {
	key    Key
	vars   []chosen
	args   []*logic.Expr
	next   *logic.Expr // the allocator before the call, or nil if it allocates nothing
	simple bool        // it has no whole heap
}

// A chosen is one of the step's variables.
type chosen struct {
	*logic.Expr
	shape *shape // of a value or of a heap's cells, or nil
	// A heap has its position among the inputs, its earlier contents, and the locations there of which the contract speaks.
	heap      int
	before    *logic.Expr
	locations []*logic.Expr
}

func (s *Space) call(step *logic.Step) *call {
	if c := s.calls[step]; c != nil {
		return c
	}
	stub := s.claim.Stubs[step.Site]
	c := &call{key: callsKey.with(int64(step.Site.Pos.Line)).with(int64(step.Site.Pos.Column)), args: stub.Args, simple: true}
	isOld := func(e *logic.Expr) bool {
		return len(e.Free) == 0 && !normal.Has(e, func(part *logic.Expr) bool { return slices.Contains(step.Vars, part) })
	}
	for _, v := range step.Vars {
		about := s.claim.About(v)
		x := chosen{Expr: v, heap: -1, before: stub.Before[about.Heap]}
		switch h := about.Heap; {
		case h != nil && h.Kind == memory.Allocator:
			c.next = x.before
		case h != nil:
			x.shape, c.simple = s.shape(h.Type), false
			x.heap = slices.IndexFunc(s.in, func(in *logic.Expr) bool { return s.claim.About(in).Heap == h })
			isRead := func(e *logic.Expr) bool { return e.Op == logic.OpSelect && e.Args[0] == v && isOld(e.Args[1]) }
			for _, read := range normal.Find(isRead, step.Holds) {
				x.locations = append(x.locations, read.Args[1])
			}
		case about.Type != nil:
			x.shape = s.shape(about.Type)
		}
		c.vars = append(c.vars, x)
	}
	s.calls[step] = c
	return c
}

// An effect is what one call does. Its state has the cells of the objects that it makes.
type effect struct {
	*State
	values   []term.Term // for each variable but the heaps and the allocator
	rewrites [][]rewrite // for each heap, at each of its locations
}

type rewrite struct{ changes, value term.Term }

// salt returns what is added to the keys of the nth call in a run.
func salt(n int) Key { return callsKey.with(int64(n)) }

// effect makes one in a state whose allocations so far go up to some number.
func (st *State) effect(c *call, n, allocations int, r Recipe, dice *Dice) effect {
	e := effect{State: &State{
		space: st.space, recipe: r, salt: salt(n), dice: dice, symbolic: st.symbolic, cells: make([][]run.Cell, len(st.In)), allocations: allocations,
	}, values: make([]term.Term, len(c.vars)), rewrites: make([][]rewrite, len(c.vars))}
	for _, t := range st.targets {
		old := *t
		old.grows, e.targets = false, append(e.targets, &old)
	}
	for i, x := range c.vars {
		key := c.key.with(int64(i))
		switch {
		case x.before == nil && x.shape != nil:
			e.values[i] = e.value(key, x.shape)
		case x.before == nil:
			e.values[i] = e.open(e.gene(Gene{Key: key, Kind: Table, Sort: x.Sort}))
		}
		for j := range x.locations {
			w := rewrite{changes: e.open(e.gene(Gene{Key: key.with(ofLink).with(int64(j)), Kind: Scalar, Sort: logic.Bool}))}
			if x.Sort.Elem.Name == x.shape.sort.Name {
				w.value = e.value(key.with(int64(j)), x.shape)
			} else {
				w.value = e.entries(key.with(int64(j)), x.shape)
			}
			e.rewrites[i] = append(e.rewrites[i], w)
		}
	}
	return e
}

// Choose makes the nth choice of a run for an unwritten function: as the recipe says, or by the dice, or by a search.
func (st *State) Choose(n int, s *run.State, step *logic.Step) (values []term.Term, ok bool) {
	const rolls, solutions = 10, 6
	c, allocations := st.space.call(step), 0
	if c.next != nil {
		next, err := s.Eval(c.next)
		if err != nil {
			return nil, false
		}
		allocations = int(next.(term.Int)) - 1
	}
	for i := 0; i < len(c.args) && st.dice != nil; i++ {
		if v, err := s.Eval(c.args[i]); err == nil {
			st.dice.notice(v)
		}
	}
	// The gene that picks a solution is there only if the others have failed.
	pick := Gene{Key: salt(n), Kind: Token, Sort: memory.Length}
	for r, try := st.recipe, 0; st.recipe[pick.Key] == nil && (try == 0 || try < rolls && st.dice != nil); r, try = nil, try+1 {
		e := st.effect(c, n, allocations, r, st.dice)
		if values = e.at(c, s); values != nil && s.Allows(step, values) {
			st.Genes = append(st.Genes, e.Genes...)
			return values, true
		}
	}
	if !c.simple {
		return nil, false
	}
	found := s.Solutions(step, solutions)
	if found == nil {
		return nil, false
	}
	return found[int(st.gene(pick).(term.Int))%len(found)], true
}

// at returns the values of a call's variables, or nil.
func (e effect) at(c *call, s *run.State) []term.Term {
	values := slices.Clone(e.values)
	for i, x := range c.vars {
		if x.before == nil {
			continue
		}
		heap, err := s.Eval(x.before)
		for j := 0; j < len(x.locations) && err == nil; j++ {
			var at term.Term
			if at, err = s.Eval(x.locations[j]); err == nil && run.IsTrue(e.rewrites[i][j].changes) {
				heap = run.Store(heap, at, e.rewrites[i][j].value)
			}
		}
		switch {
		case err != nil:
			return nil
		case x.heap >= 0:
			values[i] = run.StoreAll(heap, e.cells[x.heap])
		default:
			values[i] = term.Int(e.allocations + 1)
		}
	}
	return values
}

// Call returns a template of what an unwritten function does, whose In are the values of the step's
// variables. The function value gives that of an expression at the step.
func (t *Template) Call(step *logic.Step, value func(*logic.Expr) *logic.Expr) *Template {
	c, dice := t.state.space.call(step), *t.state.dice
	dice.lengths = nil
	e := t.state.effect(c, 0, relative, nil, &dice)
	own := newTemplate(e.State, map[Key]*logic.Expr{})
	if c.next != nil {
		own.next = value(c.next)
	}
	for i, x := range c.vars {
		var v *logic.Expr
		switch {
		case x.before == nil:
			v = own.expr(e.values[i], x.Sort)
		case x.heap < 0:
			v = own.next.Plus(int64(e.allocations - relative))
		default:
			v = value(x.before)
			for j, w := range e.rewrites[i] {
				at := value(x.locations[j])
				v = v.Store(at, own.expr(w.changes, logic.Bool).Ite(own.expr(w.value, x.Sort.Elem), v.Select(at)))
			}
			for _, cell := range e.cells[x.heap] {
				v = v.Store(own.expr(cell.Index, memory.Location), own.expr(cell.Value, x.Sort.Elem))
			}
		}
		own.In = append(own.In, v)
	}
	return own
}

// AddCall adds to a recipe what a call does, as the nth of its run, if the variables of its template have some values.
func (r Recipe) AddCall(n int, t *Template, value func(*logic.Expr) term.Term) {
	for key, v := range t.Recipe(value) {
		r[key-salt(0)+salt(n)] = v
	}
}
