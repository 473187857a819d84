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
	anywhere  bool // it is a field that may change in every object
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
			x.locations = slices.DeleteFunc(slices.Clone(stub.Cells[h]), func(at *logic.Expr) bool { return !isOld(at) })
			x.anywhere = len(x.locations) < len(stub.Cells[h])
			for _, read := range normal.Find(isRead, step.Holds) {
				if !slices.Contains(x.locations, read.Args[1]) {
					x.locations = append(x.locations, read.Args[1])
				}
			}
		case about.Type != nil:
			x.shape = s.shape(about.Type)
		}
		c.vars = append(c.vars, x)
	}
	s.calls[step] = c
	return c
}

// hiddenShapes returns those of the references that unwritten functions give out.
func (s *Space) hiddenShapes() (shapes []*shape) {
	for _, p := range s.claim.Procs {
		for _, step := range p.Steps {
			for _, v := range s.claim.Stubs[step.Site].Results {
				if t := s.claim.About(v).Type; t != nil && memory.Points(v.Sort) && !slices.Contains(shapes, s.shape(t)) {
					shapes = append(shapes, s.shape(t))
				}
			}
		}
	}
	return shapes
}

// An effect is what one call does. Its state has the cells of the objects that it makes.
type effect struct {
	*State
	values   []term.Term // for each variable but the heaps and the allocator
	rewrites [][]rewrite // for each heap
}

// A rewrite says whether a cell changes, and to what. The cell is at one of the call's locations, or else one of the state's own.
type rewrite struct {
	location            *logic.Expr
	own, changes, value term.Term
}

// salt returns what is added to the keys of the nth call in a run.
func salt(n int) Key { return callsKey.with(int64(n)) }

// effect makes that of a call which is the nth in its run, and comes after so many allocations.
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
		for _, at := range x.locations {
			e.rewrites[i] = append(e.rewrites[i], rewrite{location: at})
		}
		const most = 6
		for j := 0; x.anywhere && j < min(most, len(st.cells[x.heap])); j++ {
			e.rewrites[i] = append(e.rewrites[i], rewrite{own: st.cells[x.heap][j].Index})
		}
		for j := range e.rewrites[i] {
			w := &e.rewrites[i][j]
			w.changes = e.open(e.gene(Gene{Key: key.with(ofLink).with(int64(j)), Kind: Scalar, Sort: logic.Bool}))
			if x.Sort.Elem.Name == x.shape.sort.Name {
				w.value = e.value(key.with(int64(j)), x.shape)
			} else {
				w.value = e.entries(key.with(int64(j)), x.shape)
			}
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
			st.Genes, st.targets = append(st.Genes, e.Genes...), e.targets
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
		for _, w := range e.rewrites[i] {
			if err == nil && w.own == nil {
				w.own, err = s.Eval(w.location)
			}
			if err == nil && run.IsTrue(w.changes) {
				heap = run.Store(heap, w.own, w.value)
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
			for _, w := range e.rewrites[i] {
				var at *logic.Expr
				if w.own != nil {
					at = own.expr(w.own, memory.Location)
				} else {
					at = value(w.location)
				}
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
