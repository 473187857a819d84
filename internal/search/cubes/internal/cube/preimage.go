package cube

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// ErrTooWide is the error of a case that needs more than MaxProcs processes.
var ErrTooWide = errors.New("a cube has too many processes")

// An action is a transition with its parameters, which are a cube's processes or further ones.
type action struct {
	*model.Transition
	args   []int
	procs  int      // of the cube and the parameters together
	guard  *formula // at those; made on need
	before map[Literal]*formula
	wider  *action // the same with one more process; made on need
}

// actionsOf returns the actions of a transition on a cube with so many processes.
func (s *Space) actionsOf(procs, transition int) []*action {
	actions := slot(&s.actions[procs], transition)
	if *actions != nil {
		return *actions
	}
	t := &s.sys.Transitions[transition]
	var choose func(args []int, n int)
	choose = func(args []int, n int) {
		if len(args) == t.Params {
			*actions = append(*actions, &action{Transition: t, args: args, procs: n})
			return
		}
		for p := range n + 1 {
			if !slices.Contains(args, p) && (p < n || s.sys.Procs == 0) {
				choose(append(slices.Clip(args), p), max(n, p+1))
			}
		}
	}
	choose(nil, procs)
	return *actions
}

// Preimage returns the cases in which a step leads into c, without their covers.
// It leaves out the steps that change nothing that c mentions.
func (x *Context) Preimage(c Cube) ([]Case, error) {
	read := make([]bool, len(x.sys.Vars))
	for _, l := range c.Literals {
		for _, cell := range l.cells() {
			read[cell.Var] = true
		}
	}
	var cases []Case
	var scratch [MaxProcs + 1]formula
	for t := range x.sys.Transitions {
		if !slices.ContainsFunc(x.sys.Transitions[t].Updates, func(u model.Update) bool { return read[u.Var] }) {
			continue
		}
		for _, a := range x.actionsOf(c.Procs, t) {
			err := x.cases(a.procs, func(procs int) *formula { return x.leadsInto(&scratch[procs], a, c, procs) }, func(before Cube) bool {
				cases = append(cases, Case{Transition: t, Args: a.args, Before: before})
				return true
			})
			if err != nil {
				return nil, err
			}
		}
	}
	return cases, nil
}

// cells returns the cells that an atom mentions.
func (a *Atom) cells() []model.Cell {
	var cells []model.Cell
	switch {
	case a.Kind == Sign:
		for _, t := range a.Sum.Terms {
			cells = append(cells, CellOf(t.Var))
		}
	case a.Kind == Compare && a.B.Var != Process:
		cells = append(cells, a.A, a.B)
	case a.A.Var != Process:
		cells = append(cells, a.A)
	}
	return cells
}

// cases calls found in each case of a formula, until it returns false. at makes the formula
// for so many processes, or nil. More are taken while its quantifiers may need witnesses.
func (x *Context) cases(procs int, at func(procs int) *formula, found func(Cube) bool) error {
	for n, most := procs, procs; n <= most; n++ {
		if n > MaxProcs {
			return ErrTooWide
		}
		f := at(n)
		if f == nil {
			break
		}
		most = max(most, procs+f.witnesses)
		x.Load(Cube{Procs: n})
		more := x.satisfy(f, nil, func() bool {
			c := x.stated()
			if x.Others && n < MaxProcs {
				for _, l := range x.ofOthers(at(n + 1)) {
					c.add(l)
				}
			}
			return found(c)
		})
		if !more {
			break
		}
	}
	return x.meter.Err()
}

// leadsInto makes f the condition on which an action leads into c, at so many
// processes. It returns nil if the action never leads there from outside.
func (x *Context) leadsInto(f *formula, a *action, c Cube, procs int) *formula {
	for a.procs < procs {
		if a.wider == nil {
			a.wider = &action{Transition: a.Transition, args: a.args, procs: a.procs + 1}
		}
		a = a.wider
	}
	*f = formula{literals: f.literals[:0], choices: f.choices[:0]}
	changed, literals := false, c.Literals
	if x.Others {
		changed = slices.ContainsFunc(literals, func(l Literal) bool { return l.Universal() && a.update(l.A.Var) != nil })
		literals = x.spread(c, procs)
	}
	for _, l := range literals {
		before := x.before(a, l)
		if before == nil {
			f.require(l)
			continue
		}
		if before.plainlyFalse() && before.witnesses == 0 {
			return nil
		}
		changed = true
		f.conjoin(before)
	}
	if !changed {
		return nil
	}
	if a.guard == nil {
		a.guard = &formula{}
		x.at(a.procs, a.args).ground(a.guard, &a.Guard)
	}
	f.conjoin(a.guard)
	return f
}

func (s *Space) at(procs int, args []int) *grounding {
	return &grounding{Space: s, procs: procs, env: slices.Clone(args)}
}

func (a *action) update(v int) *model.Update {
	for i := range a.Updates {
		if a.Updates[i].Var == v {
			return &a.Updates[i]
		}
	}
	return nil
}

// before returns what makes l true after an action, or nil if that is l itself.
func (x *Context) before(a *action, l Literal) *formula {
	x.meter.Spend(30)
	if l.Kind == Value && a.update(l.A.Var) == nil {
		return nil
	}
	f, ok := a.before[l]
	if ok {
		return f
	}
	x.meter.Spend(500)
	f = &formula{}
	x.at(a.procs, a.args).substitute(f, a, l, l.cells(), nil)
	if f.choices == nil && len(f.literals) == 1 && f.literals[0] == l {
		f = nil
	}
	if a.before == nil {
		a.before = map[Literal]*formula{}
	}
	a.before[l] = f
	return f
}

// A value is what a cell holds after a step, in terms of the state before it.
type value struct {
	constant uint64 // the mask of an enumerated constant, or 0
	operand  model.Cell
	sum      linear.Expr
}

// substitute conjoins to f that l holds of the new values of its cells. Those of
// the first are given, and it splits on the branches of the next one's update.
func (g *grounding) substitute(f *formula, a *action, l Literal, cells []model.Cell, values []value) {
	if len(values) == len(cells) {
		f.require(g.about(l, values))
		return
	}
	cell := cells[len(values)]
	next := func(f *formula, v value) { g.substitute(f, a, l, cells, append(slices.Clip(values), v)) }
	u := a.update(cell.Var)
	if u == nil {
		next(f, contents(l, cell))
		return
	}
	g.either(f, len(u.Cases), func(i int, option *formula) {
		bind := func() {
			*slot(&g.env, a.Params+1) = int(cell.At[1])
			g.env[a.Params] = int(cell.At[0])
		}
		bind()
		g.ground(option, &u.Cases[i].When)
		if option.plainlyFalse() && option.witnesses == 0 {
			return
		}
		bind()
		switch t := &u.Cases[i].Value; t.Kind {
		case model.Constant:
			next(option, value{constant: 1 << t.Value})
		case model.Number:
			next(option, value{sum: g.sum(t.Sum)})
		case model.Any:
			next(option, contents(l, model.Cell{Var: cell.Var + len(g.sys.Vars), At: cell.At}))
		default:
			next(option, value{operand: g.operand(t)})
		}
	})
}

// contents returns the value of a cell, in the form that l needs.
func contents(l Literal, cell model.Cell) value {
	if l.Kind == Sign {
		return value{sum: linear.Variable(VarOf(cell))}
	}
	return value{operand: cell}
}

// about returns l with the values in the place of its cells.
func (s *Space) about(l Literal, values []value) Literal {
	switch {
	case l.Kind == Sign:
		sum := linear.Constant(l.Sum.Const)
		for i, t := range l.Sum.Terms {
			sum = sum.AddScaled(t.Times, values[i].sum)
		}
		return s.Sign(sum, l.Mask)
	case l.Kind == Compare:
		operands := [...]model.Cell{l.A, l.B}
		for i, v := range values {
			operands[i] = v.operand
		}
		return s.Compare(operands[0], operands[1], l.Mask)
	case values[0].constant != 0:
		return s.constant(values[0].constant&l.Mask != 0)
	}
	return s.Value(values[0].operand, l.Mask)
}

// Cases returns the cases in which a block holds, without their covers.
func (x *Context) Cases(b model.Block) ([]Case, error) {
	choices := [][]int{identity(b.Params)}
	if x.sys.Procs > 0 {
		choices = nil
		injections(make([]int, 0, b.Params), x.sys.Procs, func(args []int) bool {
			choices = append(choices, slices.Clone(args))
			return true
		})
	}
	var cases []Case
	for _, args := range choices {
		err := x.cases(max(b.Params, x.sys.Procs), func(procs int) *formula {
			f := &formula{}
			x.at(procs, args).ground(f, &b.Formula)
			return f
		}, func(c Cube) bool {
			cases = append(cases, Case{Args: args, Before: c})
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return cases, nil
}

// MeetsInit reports whether some initial state may lie in c. In doubt it says yes.
func (x *Context) MeetsInit(c Cube) bool {
	meets := false
	err := x.cases(max(c.Procs, 1), func(procs int) *formula {
		if x.initial[procs] == nil {
			x.initial[procs] = &formula{}
			x.at(procs, nil).ground(x.initial[procs], &x.sys.Init)
		}
		f := &formula{literals: x.spread(c, procs)}
		f.conjoin(x.initial[procs])
		return f
	}, func(Cube) bool {
		meets = true
		return false
	})
	return meets || err != nil
}
