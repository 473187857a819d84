package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A role is what a recursion does with one of its arguments.
type role int

const (
	parameter role = iota // every step passes it on
	walked                // every step takes one element off it
	filtered              // some steps do, and the others pass it on
	changing              // anything else
)

// A kind says how far a recursion goes.
type kind int

const (
	unrecognised kind = iota
	search            // it may stop within its lists, as member/2 and select/3 do
	sweep             // it goes to their ends, as maplist/3 and length/2 do
)

// A traversal is a call of a linear recursion on lists.
type traversal struct {
	atom     term.Term
	args     []term.Term // all but the parameters are distinct variables
	kind     kind
	roles    []role
	passes   []pass
	counters []counter
	extremes []extreme // nil until they are wanted
	span     int       // beyond the variables of the atom and the passes
}

// A pass is a clause of a traversal, with all else that it calls unfolded.
// It shares no variable with the traversal's atom.
type pass struct {
	head, call []term.Term // call is nil for a base case
	conditions []term.Term
}

// A counter is an argument that changes, and is a number in every recursive call that changes it.
type counter struct {
	arg     int
	test    term.Atom // the type test that it passes
	evident bool      // it passes that in the heads too, so in every true call
	linear  bool      // each step adds to it what depends only on the elements and the parameters
	stride  term.Term // that amount, if it is always the same number
}

func (c counter) typed(t term.Term) term.Term { return term.New(c.test, t) }

// element returns what a pass takes off a list, or nil.
func (p pass) element(arg int) term.Term {
	head, _, ok := uncons(p.head[arg])
	if !ok || p.call != nil && term.Equal(p.head[arg], p.call[arg]) {
		return nil
	}
	return head
}

// traversalOf recognises a call. A sweep keeps its parameters, which may say what it tests.
func (t *Theory) traversalOf(call term.Term) *traversal {
	general := t.analysed(terms.MostGeneral(terms.Functor(call)), nil)
	if general.kind != sweep {
		return general
	}
	args, fresh := term.Args(call), draft.Beyond(call)
	for i, r := range general.roles {
		if r != parameter {
			args[i] = fresh.New()
		}
	}
	instance, _ := term.Renumber(term.New(terms.Functor(call).Name, args...))
	return t.analysed(instance[0], general)
}

func (t *Theory) analysed(call term.Term, general *traversal) *traversal {
	key := terms.Key(call)
	if t.traversals[key] != nil {
		return t.traversals[key]
	}
	tr := &traversal{atom: call, args: term.Args(call), span: term.Span(call)}
	switch {
	case !t.findPasses(tr):
	case general != nil:
		tr.roles, tr.kind = general.roles, general.kind
	default:
		tr.findRoles()
		tr.findKind()
	}
	if tr.kind != unrecognised {
		t.findCounters(tr)
	}
	t.traversals[key] = tr
	return tr
}

// findPasses reports false if some clause calls the predicate twice, or goes round another cycle.
func (t *Theory) findPasses(tr *traversal) bool {
	apart := func(x term.Term) term.Term { return term.Shift(x, term.Span(tr.atom)) }
	for _, g := range t.Sketch(tr.atom).Cases(0) {
		p := pass{head: term.Args(apart(g.Facts[0]))}
		for i, fact := range g.Facts {
			switch {
			case g.Counted(i) && (p.call != nil || terms.Functor(fact) != terms.Functor(tr.atom)):
				return false
			case g.Counted(i):
				p.call = term.Args(apart(fact))
			case g.Live(i):
				p.conditions = append(p.conditions, apart(fact))
			}
		}
		tr.passes, tr.span = append(tr.passes, p), max(tr.span, term.Span(tr.atom)+terms.Span(g.Facts))
	}
	return true
}

func (tr *traversal) steps() []pass {
	return slices.DeleteFunc(slices.Clone(tr.passes), func(p pass) bool { return p.call == nil })
}

func (tr *traversal) bases() []pass {
	return slices.DeleteFunc(slices.Clone(tr.passes), func(p pass) bool { return p.call != nil })
}

func (tr *traversal) findRoles() {
	steps := tr.steps()
	for i := range tr.args {
		var passed, taken int
		for _, p := range steps {
			if _, tail, ok := uncons(p.head[i]); ok && term.Equal(tail, p.call[i]) {
				taken++
			} else if term.Equal(p.head[i], p.call[i]) {
				passed++
			}
		}
		r := changing
		switch len(steps) {
		case passed:
			r = parameter
		case taken:
			r = walked
		case passed + taken:
			r = filtered
		}
		tr.roles = append(tr.roles, r)
	}
}

// having returns the arguments that have one of some roles.
func (tr *traversal) having(roles ...role) (args []int) {
	for i, r := range tr.roles {
		if slices.Contains(roles, r) {
			args = append(args, i)
		}
	}
	return args
}

// lists returns the arguments whose elements a sweep visits.
func (tr *traversal) lists() []int { return tr.having(walked, filtered) }

func (tr *traversal) findKind() {
	lockstep := tr.having(walked)
	if len(lockstep) == 0 {
		return
	}
	tr.kind = sweep
	for _, p := range tr.bases() {
		first, _ := term.Items(p.head[lockstep[0]])
		for _, i := range tr.lists() {
			items, tail := term.Items(p.head[i])
			if tail != term.Nil || len(items) > 1 || tr.roles[i] == walked && len(items) != len(first) {
				tr.kind = search
			}
		}
		for _, i := range tr.having(parameter) { // as last/2 does, it hands out one element
			if len(first) == 1 && draft.Mentions(p.head[i], first[0]) && !slices.ContainsFunc(tr.steps(), func(s pass) bool { return s.conditions != nil }) {
				tr.kind = search
			}
		}
	}
}

func (t *Theory) findCounters(tr *traversal) {
	steps := tr.steps()
	for _, i := range tr.having(changing) {
		always := func(passes []pass, literal func(pass) term.Term) bool {
			return !slices.ContainsFunc(passes, func(p pass) bool {
				passedOn := p.call != nil && term.Equal(p.head[i], p.call[i])
				return !passedOn && !t.Valid(literal(p), without(p.conditions, t.Deep)...)
			})
		}
		for _, test := range []term.Atom{transform.Integer, transform.Rational} {
			c := counter{arg: i, test: test, linear: true}
			if !always(steps, func(p pass) term.Term { return c.typed(p.call[i]) }) {
				continue
			}
			c.evident = always(tr.passes, func(p pass) term.Term { return c.typed(p.head[i]) })
			for n, p := range steps {
				e, ok := tr.increment(p, i)
				c.linear = c.linear && ok
				if ok && e.IsConstant() && (n == 0 || c.stride != nil && term.Equal(c.stride, e.Const.Term())) {
					c.stride = e.Const.Term()
				} else {
					c.stride = nil
				}
			}
			tr.counters = append(tr.counters, c)
			break
		}
	}
}

// given returns the parameters of a pass, and the elements that it takes.
func (tr *traversal) given(p pass) (ts []term.Term) {
	for i, r := range tr.roles {
		if r == parameter {
			ts = append(ts, p.head[i])
		} else if r != changing && p.element(i) != nil {
			ts = append(ts, p.element(i))
		}
	}
	return ts
}

// increment returns by how much an argument in a step's head exceeds that in its call,
// if the step's equations tell that in terms of what it is given.
func (tr *traversal) increment(p pass, arg int) (linear.Expr, bool) {
	reader, given := newReader(), tr.given(p)
	e, ok := reader.Expr(minus(p.head[arg], p.call[arg]))
	inner := func(t linear.Term) bool { return !draft.Mentions(term.Var(t.Var), given...) }
	var equations []linear.Expr
	for _, literal := range p.conditions {
		if c, ok := reader.Constraint(literal); ok && c.Relation == linear.Zero {
			equations = append(equations, c.Expr)
		}
	}
	for n, eq := range equations {
		pivot := slices.IndexFunc(eq.Terms, inner)
		if pivot < 0 {
			continue
		}
		e = eliminate(e, eq, eq.Terms[pivot].Var)
		for k := n + 1; k < len(equations); k++ {
			equations[k] = eliminate(equations[k], eq, eq.Terms[pivot].Var)
		}
	}
	return e, ok && !slices.ContainsFunc(e.Terms, inner)
}

// eliminate subtracts from e the multiple of zero that rids it of x.
func eliminate(e, zero linear.Expr, x linear.Var) linear.Expr {
	return e.AddScaled(e.Coefficient(x).Div(zero.Coefficient(x)).Neg(), zero)
}

func newReader() *linear.Reader {
	return &linear.Reader{Variable: func(v term.Var) (linear.Var, bool) { return linear.Var(v), true }}
}

// countsFrom returns the index of the first element, if tr is a search by index.
func (tr *traversal) countsFrom() (term.Int, bool) {
	bases := tr.bases()
	for _, c := range tr.counters {
		if tr.kind == search && c.stride == term.Int(1) && len(bases) == 1 {
			first, ok := bases[0].head[c.arg].(term.Int)
			return first, ok
		}
	}
	return 0, false
}

// binding returns the equations by which the parameters of tr are those of a pass.
func (tr *traversal) binding(p pass) (equations []term.Term) {
	for _, i := range tr.having(parameter) {
		equations = append(equations, equal(tr.args[i], p.head[i]))
	}
	return equations
}

// premises returns the atom of tr, and the types of those counters that need to be told.
func (tr *traversal) premises(counters []counter, more ...term.Term) []term.Term {
	premises := append([]term.Term{tr.atom}, more...)
	for _, c := range counters {
		if !c.evident {
			premises = append(premises, c.typed(tr.args[c.arg]))
		}
	}
	return premises
}

// advanced returns the equation between a counter with a stride at the start, and its value at a position.
func (t *Theory) advanced(c counter, start, value, position term.Term) term.Term {
	return same(start, plus(value, term.New("*", c.stride, minus(position, t.First))))
}

// numeric returns the counters of a call that are known to be numbers.
func (c *Case) numeric(tr *traversal, call int) []counter {
	return slices.DeleteFunc(slices.Clone(tr.counters), func(n counter) bool {
		return !n.evident && !c.Entails(n.typed(c.Arg(call, n.arg)))
	})
}
