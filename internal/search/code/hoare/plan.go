package hoare

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/smt"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	// maxSteps bounds the steps of all cuts together.
	maxSteps = 20000
	// maxFrames bounds the calls that are expanded in one cut. The kernel's work grows with their square.
	maxFrames = 300
	// From so many steps on, a function that has cuts already gets no more for another call.
	maxContextSteps = 2000
)

// ErrTooLarge says that the calls cannot all be expanded. Contracts for some callees may help.
var ErrTooLarge = errors.New("the calls are too many to expand")

// A Cut is a point that has a Spec: the entry of a function, or the head of one of its loops.
// Several cuts may have one Proc, for different calls, and then they share its variables.
type Cut struct {
	Proc   *logic.Proc
	Entry  *Cut // of its function; itself for an entry
	Caller *Cut // from which its function was first called; nil for the goal's function
	// Ghosts are the variables, besides Proc.In, of which its Pre may speak: the entry values
	// that a loop has no input for, those of the goal, and those of [Cut.Remember].
	Ghosts []*logic.Expr
	// Steps are its body, with the callees that need no Spec expanded in place.
	Steps []Step

	proof      *Proof
	loops      []*Cut // of an entry
	frames     int
	body       *frame
	pre, post  conjuncts // only an entry has a Post
	remembered map[*logic.Expr]*logic.Expr
	strains    map[int]*strain // by step
	query      *smt.Query
}

// A Step is like a [logic.Step], but When is its whole path condition, given that no earlier
// step fails. A Choose also stands for any other assumption.
type Step struct {
	Action      logic.Action
	When, Holds *logic.Expr
	Args, Vars  []*logic.Expr
	Callee      *logic.Proc
	Target      *Cut        // of a Jump, and of a Call that has no Contract
	Contract    *logic.Spec // of a Call, which then follows Checks of its Pre and precedes Chooses of its Post
	Site        *logic.Site
	Calls       []*logic.Site // the expanded calls that lead here

	edge   *edge   // of a Return, and of a step with a Target
	reason *reason // of a Check that is proved
}

// A frame is one expansion of a Proc within a cut.
type frame struct {
	proc   *logic.Proc
	copies map[*logic.Expr]*logic.Expr // the cut's variables for those of its steps
	// promises are the hypotheses that come from its Given and from the sorts of its inputs.
	promises []*logic.Expr
	callees  map[int]callee // by step; a call that is never taken has none
}

// A callee is how a call is dealt with. Just one field is set.
type callee struct {
	frame    *frame
	contract *logic.Spec
	target   *Cut
}

// A planner makes the cuts of a proof.
type planner struct {
	*Proof
	meter     *budget.Meter
	contracts map[*logic.Proc]*logic.Spec
	repeats   map[*logic.Proc]bool
	steps     int
	err       error
}

func (p *Proof) plan(m *budget.Meter) error {
	pl := &planner{Proof: p, meter: m, contracts: map[*logic.Proc]*logic.Spec{}, repeats: map[*logic.Proc]bool{}}
	for _, spec := range p.Contracts {
		pl.contracts[spec.Proc] = spec
	}
	goal := pl.newCut(p.Goal.Proc, nil, nil)
	goal.Ghosts = slices.Clone(p.Goal.Ghosts)
	for _, c := range p.Goal.Pre {
		goal.pre.add(c.Formula).state = given
	}
	for i := 0; i < len(p.Cuts) && pl.err == nil; i++ {
		c := p.Cuts[i]
		e := &expansion{planner: pl, cut: c, subst: logic.Subst{}, on: p.builder.True}
		c.body, _ = e.expand(c.Proc)
	}
	return pl.err
}

func (pl *planner) newCut(proc *logic.Proc, entry, caller *Cut) *Cut {
	c := &Cut{Proc: proc, Entry: entry, Caller: caller, proof: pl.Proof, remembered: logic.Subst{}, strains: map[int]*strain{}}
	if entry == nil {
		c.Entry = c
		for _, formula := range proc.Given {
			c.pre.add(formula).state = given
		}
	} else {
		entry.loops = append(entry.loops, c)
		c.Ghosts = slices.DeleteFunc(slices.Concat(entry.Proc.In, entry.Ghosts), func(v *logic.Expr) bool { return slices.Contains(proc.In, v) })
	}
	pl.Cuts = append(pl.Cuts, c)
	return c
}

// needsSpec reports whether a function has a loop or calls itself.
func (pl *planner) needsSpec(proc *logic.Proc) bool {
	if _, known := pl.repeats[proc]; !known {
		jumps := slices.ContainsFunc(proc.Steps, func(s logic.Step) bool { return s.Action == logic.Jump })
		pl.repeats[proc] = jumps || pl.reaches(proc, proc, map[*logic.Proc]bool{})
	}
	return pl.repeats[proc]
}

func (pl *planner) reaches(from, to *logic.Proc, seen map[*logic.Proc]bool) bool {
	seen[from] = true
	return slices.ContainsFunc(from.Steps, func(s logic.Step) bool {
		return s.Callee != nil && pl.contracts[s.Callee] == nil && (s.Callee == to || !seen[s.Callee] && pl.reaches(s.Callee, to, seen))
	})
}

// target returns the cut for a call or a jump from a cut.
func (pl *planner) target(from *Cut, proc *logic.Proc) *Cut {
	same := func(c *Cut) bool { return c.Proc == proc }
	if proc.Entry != nil {
		if at := slices.IndexFunc(from.Entry.loops, same); at >= 0 {
			return from.Entry.loops[at]
		}
		return pl.newCut(proc, from.Entry, from.Caller)
	}
	// The goal's Spec serves for a recursive call, unless values for its ghosts would have to be found.
	serves := func(c *Cut) bool { return same(c) && len(c.Ghosts) == 0 }
	for c := from; c != nil; c = c.Caller {
		if serves(c.Entry) {
			return c.Entry
		}
	}
	if at := slices.IndexFunc(pl.Cuts, serves); at >= 0 && pl.steps > maxContextSteps {
		return pl.Cuts[at]
	}
	return pl.newCut(proc, nil, from)
}

// An expansion adds the steps of one run of a Proc to a cut.
type expansion struct {
	*planner
	cut   *Cut
	frame *frame
	subst logic.Subst
	on    *logic.Expr
	calls []*logic.Site
}

func (e *expansion) add(s Step) {
	if s.Holds == e.builder.True && len(s.Vars) == 0 && s.Action != logic.Check || s.When == e.builder.False {
		return
	}
	s.Calls = e.calls
	e.cut.Steps = append(e.cut.Steps, s)
	if e.steps++; e.steps > maxSteps {
		e.err = ErrTooLarge
	} else if e.err == nil {
		e.err = e.meter.Spend(5000)
	}
}

func (e *expansion) assume(when, formula *logic.Expr) {
	e.add(Step{Action: logic.Choose, When: when, Holds: formula})
}

// expand adds the steps of proc, and returns its results if it is not the cut's own.
func (e *expansion) expand(proc *logic.Proc) (f *frame, results []*logic.Expr) {
	f = &frame{proc: proc, callees: map[int]callee{}, copies: logic.Subst{}}
	e.frame = f
	first := len(e.cut.Steps)
	for _, v := range proc.In {
		e.expect(e.on, e.subst.Apply(v), v.Sort)
	}
	for _, given := range proc.Given {
		e.assume(e.on, e.subst.Apply(given))
	}
	for _, s := range e.cut.Steps[first:] {
		f.promises = append(f.promises, s.When.Implies(s.Holds))
	}
	conditions := e.paths(proc)
	for i, s := range proc.Steps {
		when := e.on.And(e.subst.Apply(conditions[i]))
		if when == e.builder.False || e.err != nil {
			for _, v := range s.Vars {
				e.subst[v] = e.builder.Zero(v.Sort)
			}
			continue
		}
		switch s.Action {
		case logic.Check:
			e.add(Step{Action: logic.Check, When: when, Holds: e.subst.Apply(s.Holds), Site: s.Site})
		case logic.Choose:
			vars := e.declare(s.Vars)
			e.add(Step{Action: logic.Choose, When: when, Holds: e.subst.Apply(s.Holds), Vars: vars, Site: s.Site})
		case logic.Call, logic.Jump:
			f.callees[i] = e.call(s, when)
		case logic.Return:
			results = e.leave(s, conditions[i], results)
		}
	}
	end := &logic.Site{Ends: logic.Outside, Pos: proc.Pos, Condition: "the function ends by a return"}
	e.add(Step{Action: logic.Check, When: e.on.And(e.subst.Apply(conditions[len(proc.Steps)])), Holds: e.builder.False, Site: end})
	return f, results
}

// declare returns the cut's variables for those of a step.
func (e *expansion) declare(vars []*logic.Expr) []*logic.Expr {
	if e.calls == nil {
		return vars
	}
	copies := make([]*logic.Expr, len(vars))
	for i, v := range vars {
		copies[i] = e.builder.Var(v.Name, v.Sort)
		e.subst[v], e.frame.copies[v] = copies[i], copies[i]
	}
	return copies
}

// leave deals with a Return. An expanded callee's results are chosen by which one is taken.
func (e *expansion) leave(s logic.Step, condition *logic.Expr, others []*logic.Expr) (results []*logic.Expr) {
	results = applyAll(e.subst, s.Args)
	if e.calls != nil {
		for i, other := range others {
			results[i] = e.subst.Apply(condition).Ite(results[i], other)
		}
		return results
	}
	when, subst := e.subst.Apply(condition), normal.Bind(e.cut.Entry.Proc.Out, results)
	if e.cut.Entry == e.Cuts[0] {
		e.require(when, e.Goal.Post, subst, s.Site)
	}
	e.add(Step{Action: logic.Return, When: when, Args: results, Site: s.Site, edge: e.newEdge(&e.cut.Entry.post, subst)})
	return nil
}

func (e *expansion) require(when *logic.Expr, all []logic.Conjunct, subst logic.Subst, otherwise *logic.Site) {
	for _, c := range all {
		site := c.Site
		if site == nil {
			site = otherwise
		}
		e.add(Step{Action: logic.Check, When: when, Holds: subst.Apply(c.Formula), Site: site})
	}
}

func (e *expansion) call(s logic.Step, when *logic.Expr) callee {
	args := applyAll(e.subst, s.Args)
	subst := normal.Bind(s.Callee.In, args)
	contract := e.contracts[s.Callee]
	if contract == nil && s.Action == logic.Call && !e.needsSpec(s.Callee) {
		return callee{frame: e.inline(s, when, subst)}
	}
	step := Step{Action: s.Action, When: when, Args: args, Vars: e.declare(s.Vars), Callee: s.Callee, Contract: contract, Site: s.Site}
	if contract != nil {
		maps.Copy(subst, normal.Bind(s.Callee.Out, step.Vars))
		e.require(when, contract.Pre, subst, s.Site)
		e.add(step)
		for _, c := range contract.Post {
			e.add(Step{Action: logic.Choose, When: when, Holds: subst.Apply(c.Formula), Site: c.Site})
		}
		return callee{contract: contract}
	}
	step.Target = e.target(e.cut, s.Callee)
	if s.Action == logic.Call {
		maps.Copy(subst, normal.Bind(s.Callee.Out, step.Vars))
	}
	for _, v := range e.cut.Entry.Proc.In {
		if s.Action == logic.Jump && subst.Apply(v) != v {
			e.err = fmt.Errorf("%s changes the entry value of %s", e.cut.Proc.Name, v.Name)
		}
	}
	if step.Target == e.Cuts[0] {
		changed := slices.DeleteFunc(slices.Clone(e.Goal.Pre), func(c logic.Conjunct) bool { return subst.Apply(c.Formula) == c.Formula })
		e.require(when, changed, subst, s.Site)
	}
	step.edge = e.newEdge(&step.Target.pre, subst)
	e.add(step)
	if step.Target == e.Cuts[0] {
		for _, c := range e.Goal.Post {
			e.assume(when, subst.Apply(c.Formula))
		}
	}
	return callee{target: step.Target}
}

func (e *expansion) inline(s logic.Step, when *logic.Expr, subst logic.Subst) *frame {
	if e.cut.frames++; e.cut.frames > maxFrames {
		e.err = ErrTooLarge
	}
	inner := &expansion{planner: e.planner, cut: e.cut, subst: subst, on: when, calls: append(slices.Clip(e.calls), s.Site)}
	f, results := inner.expand(s.Callee)
	for i, v := range s.Vars {
		e.subst[v] = e.builder.Zero(v.Sort)
		if results != nil {
			e.subst[v] = results[i]
			e.expect(when, results[i], v.Sort)
		}
	}
	return f
}

// promise returns what a sort says of a value, but for the elements of its arrays.
func promise(e *logic.Expr, s *logic.Sort) *logic.Expr {
	if !s.HasArray() {
		return e.Meets(s)
	}
	var parts []*logic.Expr
	for i, f := range s.Fields {
		parts = append(parts, promise(e.Field(i), f.Sort))
	}
	if s.Where != nil {
		parts = append(parts, s.Where(e))
	}
	return e.Builder.And(parts...)
}

// expect assumes the promise of a sort, unless the value has been made with that sort.
func (e *expansion) expect(when, value *logic.Expr, s *logic.Sort) {
	if value.Op == logic.OpRecord || value.Sort.Name != s.Name && !(s.Kind == logic.IntKind && value.Range.Within(s.Range)) {
		e.assume(when, promise(value, s))
	}
}

func applyAll(s logic.Subst, exprs []*logic.Expr) []*logic.Expr {
	results := make([]*logic.Expr, len(exprs))
	for i, e := range exprs {
		results[i] = s.Apply(e)
	}
	return results
}
