package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/search/code/hoare"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// A point is a place of which something is guessed: a function's entry, the head of a loop, or a function's exit.
type point struct {
	cut         *hoare.Cut // of an exit, its function's entry
	entry, exit *point     // of its function
	loops       []*point   // of an entry
	vars        []*logic.Expr
	in, out     []*edge
	visits      []visit

	// needed says that an open check can be reached from here.
	needed bool
	// goals are formulas that would help to prove those checks.
	goals list
	// past has the goals of earlier rounds too.
	past list
	// offered are the candidates so far, and stale is how many of them have been weeded.
	offered list
	stale   int
	// derived are the quantified formulas that have been made from goals.
	derived list
	// wishes are those that have been dropped, though they are true in the first weighed visits.
	wishes  []*logic.Expr
	weighed int
	// remembered are the integers whose values on entering the loop are kept in ghosts.
	remembered []*logic.Expr

	known, changing map[*logic.Expr]bool
	heaps           map[*memory.Heap]*logic.Expr
}

// An edge is a call, a jump or a return, which gives values to the variables of a point.
type edge struct {
	from, to *point
	step     int
	back     bool // it closes a loop or a recursion
	forward  logic.Subst
}

func (p *point) isLoop() bool { return p != p.entry && p != p.exit }

// steps returns the code that starts at p.
func (p *point) steps() []hoare.Step {
	if p == p.exit {
		return nil
	}
	return p.cut.Steps
}

// function returns the points at which the code of p's function starts.
func (p *point) function() []*point { return append([]*point{p.entry}, p.entry.loops...) }

// standing returns what has been proved at p.
func (p *point) standing() []*logic.Expr {
	if p == p.exit {
		return p.cut.Post()
	}
	return p.cut.Pre()
}

// dropped reports whether a formula has been offered and has not survived.
func (p *point) dropped(f *logic.Expr) bool {
	return p.offered.has(f) && p.offered.index[f] <= p.stale && !slices.Contains(p.standing(), f)
}

// knows reports whether e has no variables but p's.
func (p *point) knows(e *logic.Expr) bool {
	if e.Op == logic.OpVar {
		return slices.Contains(p.vars, e) || slices.Contains(p.cut.Ghosts, e)
	}
	knows, seen := p.known[e]
	if !seen {
		knows = !slices.ContainsFunc(e.Args, func(arg *logic.Expr) bool { return !p.knows(arg) })
		p.known[e] = knows
	}
	return knows
}

// changes reports whether e may differ between the iterations of a loop. At an exit it reports
// whether e depends on the results, and at an entry everything changes.
func (p *point) changes(e *logic.Expr) bool {
	switch {
	case p == p.entry:
		return true
	case p.entry.knows(e):
		return false
	case p == p.exit:
		return true
	}
	if _, seen := p.changing[e]; !seen {
		p.changing[e] = true
		p.changing[e] = slices.ContainsFunc(p.in, func(way *edge) bool { return way.back && p.origin(way.from, way.forward.Apply(e)) != e })
	}
	return p.changing[e]
}

// origin returns the value that e has at an inner loop, as an expression at p, or nil if there is no one such.
func (p *point) origin(inner *point, e *logic.Expr) (value *logic.Expr) {
	if inner == p {
		return e
	}
	if !inner.isLoop() || !inner.knows(e) || inner.changes(e) {
		return nil
	}
	for _, way := range inner.entering() {
		before := p.origin(way.from, way.forward.Apply(e))
		if before == nil || value != nil && value != before {
			return nil
		}
		value = before
	}
	return value
}

// entering returns the edges by which p is first reached.
func (p *point) entering() []*edge {
	return slices.DeleteFunc(slices.Clone(p.in), func(way *edge) bool { return way.back })
}

// callee returns the exit through which the run comes back if the edge is a call, and otherwise nil.
func (e *edge) callee() *point {
	if e.to == e.to.entry {
		return e.to.exit
	}
	return nil
}

func (e *edge) when() *logic.Expr { return e.from.cut.Steps[e.step].When }

// chart makes the points of a function and of its callees.
func (s *Search) chart(c *hoare.Cut, active map[*point]bool) *point {
	p := &point{cut: c, vars: c.Proc.In, known: map[*logic.Expr]bool{}, changing: map[*logic.Expr]bool{}, heaps: map[*memory.Heap]*logic.Expr{}}
	if c == c.Entry {
		p.exit = &point{cut: c, entry: p, vars: slices.Concat(c.Proc.In, c.Proc.Out), known: map[*logic.Expr]bool{}}
		p.entry, p.exit.exit = p, p.exit
	} else {
		p.entry = s.at[c.Entry]
		p.exit, p.entry.loops = p.entry.exit, append(p.entry.loops, p)
	}
	s.at[c], active[p] = p, true
	for i, step := range c.Steps {
		way := &edge{from: p, step: i}
		switch {
		case step.Action == logic.Return:
			way.to, way.forward = p.exit, normal.Bind(c.Proc.Out, step.Args)
		case step.Target == nil:
			continue
		default:
			if s.at[step.Target] == nil {
				s.chart(step.Target, active)
			}
			way.to, way.forward = s.at[step.Target], normal.Bind(step.Target.Proc.In, step.Args)
			way.back = active[way.to] || step.Action == logic.Call && slices.ContainsFunc(way.to.loops, func(q *point) bool { return active[q] })
		}
		if step.Action == logic.Call {
			for i, v := range step.Vars {
				way.forward[step.Target.Proc.Out[i]] = v
			}
		}
		p.out, way.to.in = append(p.out, way), append(way.to.in, way)
	}
	active[p] = false
	return p
}

// order lists a function's points, and those of its callees, so that only back edges lead to earlier ones.
func (s *Search) order(p *point) {
	waits := func(way *edge) bool { return !slices.Contains(s.points, way.from) }
	if slices.Contains(s.points, p) || p.isLoop() && slices.ContainsFunc(p.entering(), waits) {
		return
	}
	s.points = append(s.points, p)
	for _, action := range []logic.Action{logic.Call, logic.Jump} {
		for _, way := range p.out {
			if p.cut.Steps[way.step].Action == action {
				s.order(way.to)
			}
		}
	}
	if p == p.entry {
		s.points = append(s.points, p.exit)
	}
}

// markNeeded finds the points that bear on some open checks.
func (s *Search) markNeeded(open []hoare.Open) {
	for _, p := range s.points {
		p.needed = false
	}
	var before func(p *point, step int)
	mark := func(p *point) {
		if !p.needed {
			p.needed = true
			for _, way := range p.in {
				before(way.from, way.step)
			}
		}
	}
	before = func(p *point, step int) {
		mark(p)
		for _, way := range p.out {
			if way.step < step && way.callee() != nil {
				mark(way.callee())
			}
		}
	}
	for _, o := range open {
		before(s.at[o.Cut], o.Step)
	}
}

// formulas returns all the expressions in the code that starts at p.
func (p *point) formulas() (exprs []*logic.Expr) {
	for _, step := range p.steps() {
		exprs = append(append(exprs, step.When), step.Args...)
		if step.Action == logic.Check || isPromise(step) {
			exprs = append(exprs, step.Holds)
		}
	}
	return exprs
}

// isPromise reports whether a step assumes what a contract says, rather than what is true of all Go.
func isPromise(step hoare.Step) bool {
	return step.Action == logic.Choose && step.Site != nil && step.Site.Kind != logic.Known && step.Site.Kind != logic.Room
}

// leaves returns the scalars that a value is made of, and its arrays.
func leaves(e *logic.Expr) (parts []*logic.Expr) {
	if e.Sort.Kind != logic.RecordKind || e.Sort == memory.Location {
		return []*logic.Expr{e}
	}
	for _, f := range e.Fields() {
		parts = append(parts, leaves(f)...)
	}
	return parts
}

func isOp(ops ...logic.Op) func(*logic.Expr) bool {
	return func(e *logic.Expr) bool { return slices.Contains(ops, e.Op) }
}

func mentions(e, part *logic.Expr) bool {
	return normal.Has(e, func(x *logic.Expr) bool { return x == part })
}
