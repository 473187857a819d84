package example

import (
	"errors"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxMade bounds the elements that a run may allocate at once. A test that runs out of memory ends all the others.
const maxMade = 1 << 30

// observations are what is read from a run beyond its inputs. That is done at once, while the run's meter has steps.
type observations struct {
	variables []global
	calls     []stubbedCall
	witnesses []witness
}

// A global is a package variable that the run may depend on.
type global struct {
	*types.Var
	name  string
	fixed term.Term // its value, if it keeps its first
}

// A stubbedCall is one of a function that is not written, and is not pure.
type stubbedCall struct {
	function      *golang.Function
	args, results []term.Term
	before, after map[*memory.Heap]term.Term
}

// A witness is a number or a string in the value of a quantifier's variable, at which the failing condition's truth is settled.
type witness struct {
	value term.Term
	of    types.Type
}

type observer struct {
	observations
	claim *golang.Claim
	heaps map[*memory.Heap]term.Term // as the latest procedure began

	exprs map[*logic.Expr]bool
	procs map[*logic.Proc]bool
	atoms map[string]bool // of those expressions: among them are the names of static locations
}

func observe(claim *golang.Claim, r *run.Run) observations {
	o := &observer{claim: claim, heaps: map[*memory.Heap]term.Term{}, exprs: map[*logic.Expr]bool{}, procs: map[*logic.Proc]bool{}, atoms: map[string]bool{}}
	for _, c := range claim.Goal.Pre {
		o.expr(c.Formula)
	}
	o.follow(r)
	atoms := slices.Collect(maps.Keys(o.atoms))
	for _, g := range claim.Globals {
		name := g.Var.Pkg().Path() + "." + g.Var.Name()
		// The target of a literal is named &, the variable, and the fields and indices that lead to it.
		target := func(atom string) bool {
			rest, ok := strings.CutPrefix(atom, "&"+name)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		switch {
		case g.Fixed == nil && o.atoms[name]:
			o.variables = append(o.variables, global{g.Var, name, nil})
		case g.Fixed != nil && (memory.IsError(g.Var.Type()) || slices.ContainsFunc(atoms, target)):
			o.variables = append(o.variables, global{g.Var, name, eval(r.State, g.Fixed, nil)})
		}
	}
	return o.observations
}

// eval returns the value of e, or another if it has a variable that the state lacks. Such a part makes no difference to the run.
func eval(s *run.State, e *logic.Expr, otherwise term.Term) term.Term {
	v, err := s.Eval(e)
	switch {
	case err == nil:
		return v
	case otherwise == nil || !errors.Is(err, run.ErrUndecided):
		panic(refusal{err})
	}
	return otherwise
}

// follow goes through the steps that a run has taken, in order.
func (o *observer) follow(r *run.Run) {
	for i, v := range r.Proc.In {
		o.heaps[o.claim.About(v).Heap] = r.In[i]
	}
	events := r.Events
	for i := range r.Proc.Steps[:min(r.Step+1, len(r.Proc.Steps))] {
		step := &r.Proc.Steps[i]
		o.expr(step.When)
		if !run.IsTrue(eval(r.State, step.When, run.Bool(true))) {
			continue
		}
		o.step(step)
		if len(events) > 0 && events[0].Step == step {
			if events[0].Callee != nil {
				o.follow(events[0].Callee)
			}
			events = events[1:]
		}
		call, stubbed := o.claim.Stubs[step.Site]
		switch {
		case stubbed:
			o.addCall(call, r.State)
		case step.Action == logic.Choose && step.Site.Kind == logic.Room:
			room(step.Holds, r.State)
		case step.Action == logic.Check && i == r.Step && strings.Contains(step.Site.Condition, "::"):
			o.addWitnesses(step.Holds, r.State)
		}
	}
}

// room refuses a run that makes too long a slice or string, given the formula that its length is in range.
func room(fits *logic.Expr, s *run.State) {
	if fits.Op != logic.OpLe || fits.Args[1].Int == nil || fits.Args[1].Int.Cmp(memory.Length.Range.Hi) != 0 {
		return
	}
	if n := count(eval(s, fits.Args[0], term.Int(0))); n > maxMade {
		refuse("%d elements do not fit in memory", n)
	}
}

func (o *observer) addCall(call golang.UnwrittenCall, s *run.State) {
	values := func(es []*logic.Expr) (all []term.Term) {
		for _, e := range es {
			all = append(all, eval(s, e, run.Zero(e.Sort)))
		}
		return all
	}
	heaps := func(es map[*memory.Heap]*logic.Expr) map[*memory.Heap]term.Term {
		all := map[*memory.Heap]term.Term{}
		for _, h := range slices.SortedFunc(maps.Keys(es), (*memory.Heap).Compare) {
			all[h] = eval(s, es[h], o.heaps[h])
		}
		return all
	}
	o.calls = append(o.calls, stubbedCall{call.Function, values(call.Args), values(call.Results), heaps(call.Before), heaps(call.After)})
}

func (o *observer) addWitness(v term.Term, s *logic.Sort) {
	switch {
	case s == memory.String:
		o.witnesses = append(o.witnesses, witness{v, types.Typ[types.String]})
	case s.Kind == logic.IntKind && run.BigOf(v).IsInt64():
		o.witnesses = append(o.witnesses, witness{v, types.Typ[types.Int64]})
	case s.Kind == logic.IntKind && run.BigOf(v).IsUint64():
		o.witnesses = append(o.witnesses, witness{v, types.Typ[types.Uint64]})
	default:
		for i, field := range s.Fields {
			o.addWitness(run.Field(v, i), field.Sort)
		}
	}
}

// addWitnesses finds a false instance of each universal formula in e that has one.
func (o *observer) addWitnesses(e *logic.Expr, s *run.State) {
	switch {
	case e.Op == logic.OpForall:
		vars, body := e.Binds(), normal.Body(e)
		values, found := s.Choose(&logic.Step{Action: logic.Choose, Vars: vars, Holds: body.Not()})
		if !found {
			return
		}
		free := logic.Subst{}
		for i, v := range vars {
			o.addWitness(values[i], v.Sort)
			free[v] = v.Builder.Var(v.Name, v.Sort)
			s = s.With([]*logic.Expr{free[v]}, values[i:i+1])
		}
		o.addWitnesses(free.Apply(body), s)
	case e.Sort == logic.Bool:
		for _, arg := range e.Args {
			o.addWitnesses(arg, s)
		}
	}
}

func (o *observer) expr(e *logic.Expr) {
	if e == nil || o.exprs[e] {
		return
	}
	o.exprs[e] = true
	if e.Op == logic.OpConstruct && len(e.Args) == 0 {
		o.atoms[e.Name] = true
	}
	o.proc(e.Proc)
	for _, arg := range e.Args {
		o.expr(arg)
	}
}

func (o *observer) step(s *logic.Step) {
	for _, e := range append([]*logic.Expr{s.When, s.Holds}, s.Args...) {
		o.expr(e)
	}
}

// proc goes through all that a pure function may do.
func (o *observer) proc(p *logic.Proc) {
	if p == nil || o.procs[p] {
		return
	}
	o.procs[p] = true
	for i := range p.Steps {
		o.step(&p.Steps[i])
		o.proc(p.Steps[i].Callee)
	}
}
