package example

import (
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// globals returns the package variables that the run may depend on, with the values that a test must give them.
// One that keeps its first value is among them if that points to something, since its targets hold anything.
func (e *Example) globals(s *state) (roots []root) {
	mentioned := e.mentioned()
	for _, g := range e.Claim.Globals {
		v, name := g.Var, g.Var.Pkg().Path()+"."+g.Var.Name()
		// The target of a literal is named &, the variable, and the fields and indices that lead to it.
		target := func(atom string) bool {
			rest, ok := strings.CutPrefix(atom, "&"+name)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		l := s.static(name)
		switch {
		case g.Fixed == nil && slices.Contains(mentioned, name):
			o := &object{at: l, kind: variable, of: v.Type(), global: v}
			l.objects = append(l.objects, o)
			roots = append(roots, root{variable: v, value: s.contents(o), object: o})
		case g.Fixed == nil:
		case memory.IsError(v.Type()):
			l.objects = append(l.objects, &object{at: l, kind: failure, of: v.Type(), global: v})
		case slices.ContainsFunc(mentioned, target):
			value, err := e.Run.State.Eval(g.Fixed)
			if err != nil {
				refuse("the value of %s is too large", v.Name())
			}
			roots = append(roots, root{variable: v, value: s.decode(value, v.Type())})
		}
	}
	return roots
}

// mentioned returns the names of the static locations in the precondition, in a step that was taken, or in a pure function that those call.
func (e *Example) mentioned() []string {
	m := mentions{map[*logic.Expr]bool{}, map[*logic.Proc]bool{}, map[string]bool{}}
	for _, c := range e.Claim.Goal.Pre {
		m.expr(c.Formula)
	}
	for r := range e.Run.All() {
		for i := range r.Proc.Steps[:min(r.Step+1, len(r.Proc.Steps))] {
			step := &r.Proc.Steps[i]
			m.expr(step.When)
			if taken, err := r.State.Holds(step.When); taken || err != nil {
				m.step(step)
			}
		}
	}
	return slices.Collect(maps.Keys(m.atoms))
}

type mentions struct {
	exprs map[*logic.Expr]bool
	procs map[*logic.Proc]bool
	atoms map[string]bool
}

func (m mentions) expr(e *logic.Expr) {
	if e == nil || m.exprs[e] {
		return
	}
	m.exprs[e] = true
	if e.Op == logic.OpConstruct && len(e.Args) == 0 {
		m.atoms[e.Name] = true
	}
	m.proc(e.Proc)
	for _, arg := range e.Args {
		m.expr(arg)
	}
}

func (m mentions) step(s *logic.Step) {
	for _, e := range append([]*logic.Expr{s.When, s.Holds}, s.Args...) {
		m.expr(e)
	}
}

func (m mentions) proc(p *logic.Proc) {
	if p == nil || m.procs[p] {
		return
	}
	m.procs[p] = true
	for i := range p.Steps {
		m.step(&p.Steps[i])
		m.proc(p.Steps[i].Callee)
	}
}
