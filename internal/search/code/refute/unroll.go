package refute

import (
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/input"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

const (
	// maxUnrolled bounds the expressions of one unrolling, each of which takes about exprTime nanoseconds to make.
	maxUnrolled, exprTime = 30_000, 1500
	// maxMade bounds the length of what an unrolled run makes.
	maxMade = 4096
)

// An unrolling states the runs of a procedure up to some depth, as formulas without calls. Each
// iteration of a function's loops is one layer, in which the ways to reach a loop's head are merged.
type unrolling struct {
	*input.Template
	b     *logic.Builder
	meter *budget.Meter
	// depth bounds the layers of a call, and points the values of a quantified index that get instances of their own.
	depth, points int
	first, paid   int // of the builder's expressions
	active        map[*logic.Proc]int
	expanded      map[*logic.Expr]*logic.Expr

	failures []guarded[*logic.Site]     // and the ways out of the subset
	choices  []guarded[*input.Template] // for unwritten functions, in the order in which a run makes them
	// inexact has the conditions under which a pure call goes beyond the depth, and so may have any value.
	inexact []*logic.Expr
}

// A guarded thing happens if a formula is true.
type guarded[T any] struct {
	when *logic.Expr
	what T
}

// An outcome says when a call returns within the depth, with which results, and when it goes beyond.
type outcome struct {
	returns, beyond *logic.Expr
	results         []*logic.Expr
}

// A visit is a way to come to a procedure.
type visit struct {
	proc *logic.Proc
	when *logic.Expr
	args []*logic.Expr
}

func newUnrolling(m *budget.Meter, t *input.Template, depth, points int) *unrolling {
	b := t.Sound.Builder
	return &unrolling{Template: t, b: b, meter: m, depth: depth, points: points, first: b.Len(), paid: b.Len(),
		active: map[*logic.Proc]int{}, expanded: map[*logic.Expr]*logic.Expr{}}
}

func (u *unrolling) full() bool {
	made := u.b.Len() - u.paid
	u.paid += made
	return u.meter.Spend(exprTime*(made+1)) != nil || u.paid-u.first > maxUnrolled
}

func merge(when *logic.Expr, values, others []*logic.Expr) []*logic.Expr {
	if others == nil {
		return values
	}
	merged := make([]*logic.Expr, len(values))
	for i, v := range values {
		merged[i] = when.Ite(v, others[i])
	}
	return merged
}

// call unrolls a function. The failures of one that is called from a formula are not the run's.
func (u *unrolling) call(entry visit, inFormula bool) outcome {
	o, layer := outcome{returns: u.b.False, beyond: u.b.False}, []visit{entry}
	u.active[entry.proc]++
	for n := 0; n <= u.depth && len(layer) > 0 && u.active[entry.proc] <= u.depth && !u.full(); n++ {
		var next []visit
		for _, v := range layer {
			next = u.body(v, inFormula, &o, next)
		}
		layer = next
	}
	u.active[entry.proc]--
	for _, v := range layer {
		o.beyond = o.beyond.Or(v.when)
	}
	for i := len(o.results); i < len(entry.proc.Out); i++ {
		o.results = append(o.results, u.b.Zero(entry.proc.Out[i].Sort))
	}
	return o
}

// body adds the steps of one visit to an outcome, and its jumps to the next layer.
func (u *unrolling) body(v visit, inFormula bool, o *outcome, next []visit) []visit {
	b, subst, alive := u.b, logic.Subst{}, v.when
	bind := func(vars, values []*logic.Expr) {
		for i, x := range vars {
			subst[x] = b.Zero(x.Sort)
			if values != nil {
				subst[x] = values[i]
			}
		}
	}
	value := func(e *logic.Expr) *logic.Expr { return u.expand(subst.Apply(e)) }
	bind(v.proc.In, v.args)
	for i := 0; i < len(v.proc.Steps) && alive != b.False; i++ {
		step := &v.proc.Steps[i]
		when, args := value(step.When), []*logic.Expr(nil)
		taken, goesOn := alive.And(when), b.False
		if taken == b.False {
			bind(step.Vars, nil)
			continue
		}
		for _, arg := range step.Args {
			args = append(args, value(arg))
		}
		switch step.Action {
		case logic.Check:
			goesOn = value(step.Holds)
			if fails := taken.And(goesOn.Not()); !inFormula && fails != b.False {
				u.failures = append(u.failures, guarded[*logic.Site]{fails, step.Site})
			}
		case logic.Choose:
			bind(step.Vars, u.choose(step, taken, value))
			goesOn = value(condition(step))
		case logic.Call:
			called := u.call(visit{step.Callee, taken, args}, inFormula)
			bind(step.Vars, called.results)
			goesOn, o.beyond = called.returns, o.beyond.Or(called.beyond)
		case logic.Return:
			o.returns, o.results = o.returns.Or(taken), merge(taken, args, o.results)
		case logic.Jump:
			bind(step.Vars, nil)
			if j := slices.IndexFunc(next, func(w visit) bool { return w.proc == step.Callee }); j >= 0 {
				next[j] = visit{step.Callee, next[j].when.Or(taken), merge(taken, args, next[j].args)}
			} else {
				next = append(next, visit{step.Callee, taken, args})
			}
		}
		alive = alive.And(when.Implies(goesOn))
	}
	return next
}

// choose returns the values of a step's variables. A slice grows by no more than it must, and heaps do not overlap.
func (u *unrolling) choose(step *logic.Step, taken *logic.Expr, value func(*logic.Expr) *logic.Expr) (values []*logic.Expr) {
	if step.Site.Kind == logic.Capacity && step.Holds.Op == logic.OpLe {
		return []*logic.Expr{value(step.Holds.Args[0])}
	}
	if step.Site.Kind == logic.Sharing {
		return []*logic.Expr{u.b.False, u.b.Zero(step.Vars[1].Sort)}
	}
	if isUnwritten(step) {
		t := u.Call(step, value)
		u.choices = append(u.choices, guarded[*input.Template]{taken, t})
		u.Short = u.Short.And(t.Short)
		u.Sound = u.Sound.And(t.Sound)
		return t.In
	}
	for _, v := range step.Vars {
		values = append(values, u.b.Var(v.Name, v.Sort))
	}
	return values
}

// condition returns what must hold for a run to go past a choice.
func condition(step *logic.Step) *logic.Expr {
	b := step.Holds.Builder
	switch {
	case step.Site.Kind == logic.Known && len(step.Vars) == 0:
		return b.True
	case step.Site.Kind == logic.Room && step.Holds.Op == logic.OpLe && step.Holds.Args[1].Int != nil && step.Holds.Args[1].Int.Cmp(memory.Length.Range.Hi) == 0:
		return step.Holds.Args[0].Le(b.Int(maxMade))
	}
	return step.Holds
}

// expand returns an expression that equals e. Its pure calls are unrolled, and its quantifiers are joined by some of their instances.
func (u *unrolling) expand(e *logic.Expr) *logic.Expr {
	if len(e.Args) == 0 {
		return e
	}
	if u.expanded[e] != nil {
		return u.expanded[e]
	}
	args := make([]*logic.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = u.expand(arg)
	}
	plain := e.With(args)
	result := plain
	switch {
	case len(plain.Free) > 0 || u.expanded[plain] != nil:
	case plain.Op == logic.OpForall && e.Op == logic.OpForall:
		u.expanded[plain] = plain
		result = u.b.And(append(u.instances(plain.Binds(), normal.Body(plain)), plain)...)
	case plain.Proc != nil:
		o := u.call(visit{plain.Proc, u.b.True, plain.Args}, true)
		value := o.returns
		if plain.Op == logic.OpApply {
			value = o.returns.Ite(o.results[plain.Index], u.b.Zero(plain.Sort))
		}
		u.expanded[plain] = plain
		result, u.inexact = o.beyond.Ite(plain, value), append(u.inexact, o.beyond)
	}
	u.expanded[result], u.expanded[e] = result, result
	return result
}

// instances returns a formula at all the small values of a few integer variables.
func (u *unrolling) instances(vars []*logic.Expr, formula *logic.Expr) (instances []*logic.Expr) {
	switch {
	case len(vars) == 0:
		return []*logic.Expr{u.expand(formula)}
	case len(vars) > 2 && u.points > 6 || len(vars) > 3 || vars[0].Sort.Kind != logic.IntKind:
		return nil
	}
	for i := 0; i < u.points && !u.full(); i++ {
		instances = append(instances, u.instances(vars[1:], logic.Subst{vars[0]: u.b.Int(int64(i))}.Apply(formula))...)
	}
	return instances
}
